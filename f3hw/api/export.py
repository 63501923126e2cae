"""f3hw export"""

from dataclasses import replace
from pathlib import Path
from typing import Any

from f3hw import progress
from f3hw.api.folders import replace_core
from f3hw.backends.c_model import c_files
from f3hw.backends.core import Core
from f3hw.backends.gateware.components import component
from f3hw.backends.verilog import core_verilog
from f3hw.circuit.fixed import FixedModel
from f3hw.documents import FIXED, dumps, obtain
from f3hw.files import Location, require_writable
from f3hw.names import identifier
from f3hw.options import Hardware, Packaging, split_options
from f3hw.verification.portable import portable_bench
from f3hw.verification.simulation import Exported


def named(fixed: FixedModel, packaging: Packaging) -> FixedModel:
    """With the core's name, so that a later export remembers it."""
    return replace(fixed, name=identifier(packaging.name)) if packaging.name else fixed


def generate(fixed: FixedModel, packaging: Packaging, hardware: Hardware) -> tuple[Exported, dict[str, str | bytes]]:
    """The core, and the files of its folder."""
    with progress.task("Writing Verilog"):
        design = component(fixed, **vars(packaging), **vars(hardware))
        verilog = core_verilog(design, fixed.about).encode()
    core = design.core
    exported = Exported(core, fixed, (verilog,))
    files: dict[str, str | bytes] = {"fixed.json": dumps(fixed), "core.json": dumps(core), core.sources[0]: verilog}
    files[f"{core.top}_tb.v"] = portable_bench(exported)
    return exported, files | c_files(fixed, core.top)


def export(fixed: FixedModel | Location, directory: Location, **options: Any) -> Core:
    """Write a core's Verilog, bench, C, core.json and fixed.json. The options are `Packaging`'s and `Hardware`'s."""
    packaging, hardware = split_options(options, Packaging, Hardware)
    folder = Path(directory)
    require_writable(folder, [])
    exported, files = generate(named(obtain(fixed, FIXED), packaging), packaging, hardware)
    replace_core(folder, files, exported.fixed, fixed)
    return exported.core
