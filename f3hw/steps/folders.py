"""A core's folder: what is in it, and replacing it as a whole."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from f3hw.errors import InputError
from f3hw.formats.cores import Core, place
from f3hw.formats.documents import load
from f3hw.formats.files import Location, read_bytes, write_files
from f3hw.verification.checks import Exported

WAVEFORM = "mismatch.vcd"


def read_core(directory: Location) -> tuple[Core, tuple[bytes, ...]]:
    if not Path(directory, "core.json").is_file():
        raise InputError(f"{directory} holds no core.json. Make a core with `f3hw build` or `f3hw export`")
    core = load(Path(directory, "core.json"), "f3hw-core")
    return core, tuple(read_bytes(Path(directory, name)) for name in core.sources)


def read_exported(directory: Location) -> Exported:
    (core, sources), fixed = read_core(directory), load(Path(directory, "fixed.json"), "f3hw-fixed")
    if (core.inputs, core.outputs) != (place(fixed.inputs, core.interface), place(fixed.outputs, core.interface)):
        raise InputError(f"core.json and fixed.json in {directory} describe different ports. Export again")
    return Exported(core, fixed, sources)


def product_names(top: str) -> list[str]:
    """The files that belong to one core, and that a new core in the same folder makes stale."""
    return ["fixed.json", "core.json", "report.html", WAVEFORM, f"{top}.v"]


def replace_core(folder: Path, files: Mapping[str, str | bytes]) -> None:
    stale = product_names("core")
    with suppress(InputError):
        stale = product_names(load(folder / "core.json", "f3hw-core").top)
    write_files(folder, files, stale)
