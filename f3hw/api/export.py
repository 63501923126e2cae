"""f3hw export"""

from pathlib import Path
from typing import Any

from f3hw import progress
from f3hw.api.folders import replace_core
from f3hw.backends.c_model import c_files
from f3hw.backends.core import Core
from f3hw.backends.gateware.components import component
from f3hw.backends.verilog import core_verilog
from f3hw.circuit.fixed import FixedModel
from f3hw.documents import dumps, obtain
from f3hw.files import Location
from f3hw.options import Hardware, Packaging, split_options
from f3hw.verification.portable import portable_bench
from f3hw.verification.simulation import Exported


def generate(fixed: FixedModel, packaging: Packaging, hardware: Hardware) -> tuple[Exported, dict[str, str | bytes]]:
    """The core, and the files of its folder."""
    with progress.task("Writing Verilog"):
        design = component(fixed, **vars(packaging), **vars(hardware))
        core, verilog = design.core, core_verilog(design, fixed.about).encode()
    files: dict[str, str | bytes] = {"fixed.json": dumps(fixed), "core.json": dumps(core), core.sources[0]: verilog}
    exported = Exported(core, fixed, (verilog,))
    return exported, files | {f"{core.top}_tb.v": portable_bench(exported)} | c_files(fixed, core.top)


def export(fixed: FixedModel | Location, directory: Location, **options: Any) -> Core:
    """Write a core's Verilog, bench, C, core.json and fixed.json. The options are `Packaging`'s and `Hardware`'s."""
    packaging, hardware = split_options(options, Packaging, Hardware)
    exported, files = generate(obtain(fixed, "f3hw-fixed"), packaging, hardware)
    replace_core(Path(directory), files)
    return exported.core
