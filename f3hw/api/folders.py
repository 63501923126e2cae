"""A core's folder: what is in it, and keeping it of one piece."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path

from f3hw import progress
from f3hw.backends.core import Core, place
from f3hw.circuit.fixed import FixedModel
from f3hw.documents import FIXED, MODEL, load, save, text_for
from f3hw.errors import InputError, VerificationError
from f3hw.files import Location, is_same_file, read_bytes, require_writable, write_file, write_files
from f3hw.models.model import Model
from f3hw.targets.devices import DEVICES
from f3hw.verification.simulation import Exported, Mismatch

WAVEFORM = "mismatch.vcd"
UNFINISHED = ("unfinished.model.json", "unfinished.fixed.json")
_REPLACED = "replaced"  # a folder for models that no longer belong with the others


def read_core(directory: Location) -> tuple[Core, tuple[bytes, ...]]:
    if not Path(directory, "core.json").is_file():
        raise InputError(f"{directory} holds no core.json. Make a core with `f3hw build` or `f3hw export`")
    core = load(Path(directory, "core.json"), "f3hw-core")
    return core, tuple(read_bytes(Path(directory, name)) for name in core.sources)


def read_exported(directory: Location) -> Exported:
    core, sources = read_core(directory)
    fixed = load(Path(directory, "fixed.json"), FIXED)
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


def _present_products(folder: Path) -> Iterator[str]:
    """A generator, so that it looks under the folder's lock, after any other run."""
    yield from product_names("core")
    with suppress(InputError):
        yield from product_names(load(folder / "core.json", "f3hw-core").top)


def _is_made_from(fixed: FixedModel, path: Path) -> bool:
    try:
        model = load(path, MODEL)
    except InputError:
        return True  # it is no model, and so none of our business
    if fixed.model_digest is None:
        return model.signature == fixed.signature
    return model.digest == fixed.model_digest


def _set_aside(folder: Path, names: Sequence[str]) -> None:
    """Copy models that are about to be removed, since they may have taken long to make."""
    present = {name: read_bytes(folder / name) for name in names if (folder / name).is_file()}
    if present:
        require_writable(folder, present)
        write_files(folder / _REPLACED, present)
        progress.log.warning(f"{', '.join(present)} of the earlier build moved to {folder / _REPLACED}")


def replace_core(folder: Path, files: Mapping[str, str | bytes], fixed: FixedModel, *inputs: object) -> None:
    """Write a core's files, and remove those of the one before. Files among the `inputs` stay as they are."""
    given = {name for name in (*files, *UNFINISHED) if any(is_same_file(folder / name, path) for path in inputs)}
    unrelated = []
    has_core = (folder / "core.json").is_file()
    if has_core and "model.json" not in files and not _is_made_from(fixed, folder / "model.json"):
        unrelated = ["model.json"]
    _set_aside(folder, unrelated)
    stale = (name for name in chain(unrelated, UNFINISHED, _present_products(folder)) if name not in given)
    write_files(folder, {name: text for name, text in files.items() if name not in given}, stale)


def save_in_folder(document: Model | FixedModel, path: Path) -> None:
    """As `save`. If that replaces a model of a build, what was made from the old one goes too."""
    folder = path.parent
    is_of_a_build = (folder / "core.json").is_file() and path.name in ("model.json", "fixed.json")
    text = text_for(document, path)
    if not is_of_a_build or (path.is_file() and read_bytes(path) == text.encode()):
        return save(document, path)
    unrelated = []
    if isinstance(document, Model):
        unrelated = ["fixed.json"]
    elif not _is_made_from(document, folder / "model.json"):
        unrelated = ["model.json"]
    _set_aside(folder, unrelated)
    write_files(folder, {path.name: text}, chain(unrelated, _present_products(folder)))
