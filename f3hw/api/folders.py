"""A core's folder: what is in it, and replacing it as a whole."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from f3hw.backends.core import Core, place
from f3hw.documents import load
from f3hw.errors import InputError, VerificationError
from f3hw.files import Location, read_bytes, write_file, write_files
from f3hw.targets.devices import DEVICES
from f3hw.verification.simulation import Exported, Mismatch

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


def board_names(top: str) -> list[str]:
    packers = {device.family.packer for device in DEVICES.values()}
    suffixes = {"v", *(packer.pin_suffix for packer in packers), *(packer.suffix for packer in packers)}
    return [f"{top}_board.{suffix}" for suffix in sorted(suffixes)]


def product_names(top: str) -> list[str]:
    """The files that belong to one core, and that a new core in the same folder makes stale."""
    sources = [top + ending for ending in (".v", "_tb.v", "_model.c", "_model.h")]
    return ["fixed.json", "core.json", "report.html", WAVEFORM, *sources, *board_names(top)]


@contextmanager
def keeping_waveform(folder: Path) -> Iterator[None]:
    try:
        yield
    except Mismatch as mismatch:
        if not mismatch.waveform:
            raise
        write_file(folder / WAVEFORM, mismatch.waveform)
        raise VerificationError(f"{mismatch}. The waveform is in {folder / WAVEFORM}") from None


def replace_core(folder: Path, files: Mapping[str, str | bytes]) -> None:
    def stale() -> Iterator[str]:
        # A generator, so that it looks under the folder's lock, after any other run.
        yield from product_names("core")
        with suppress(InputError):
            yield from product_names(load(folder / "core.json", "f3hw-core").top)

    write_files(folder, files, stale())
