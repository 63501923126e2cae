"""Reading within limits, and writing that is atomic and never replaces a file that f3hw did not write."""

import hashlib
import json
import os
import re
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from f3hw import limits
from f3hw.errors import InputError

Location = str | os.PathLike[str]
# Each output folder lists the files that f3hw wrote there, with their digests. An edited file is the user's.
LEDGER = ".f3hw-written.json"
# The kinds of file that f3hw writes: JSON by its format, these by their ending, and otherwise a table.
_FORMAT_TAG = re.compile(rb'\{\s*"format": "(f3hw-\w+)"')
_PRODUCT_SUFFIX = re.compile(r"\.(v|c|h|html|fis|hex|vcd|png|svg|pdf|bin|bit|pcf|lpf)")
TABLE = "table"


def cache_folder(*parts: str) -> Path:
    from platformdirs import user_cache_path

    folder = Path(os.environ.get("F3HW_CACHE") or user_cache_path("f3hw")).absolute().joinpath(*parts)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > limits.FILE_BYTES:
            raise InputError(f"{path} is larger than the limit of {limits.FILE_BYTES >> 20} MiB")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def read_text(path: Path) -> str:
    from charset_normalizer import from_bytes

    text = from_bytes(read_bytes(path), cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if text is None:
        raise InputError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8")
    return str(text)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _read_ledger(folder: Path) -> dict[str, list[str]]:
    try:
        return {name: list(digests) for name, digests in json.loads((folder / LEDGER).read_bytes()).items()}
    except (OSError, ValueError, AttributeError, TypeError):
        return {}


def _is_ours(path: Path, ledger: Mapping[str, list[str]]) -> bool:
    return path.is_file() and path.name in ledger and _digest(path.read_bytes()) in ledger[path.name]


def _kind_of_file(path: Path) -> str:
    with path.open("rb") as file:
        tag = _FORMAT_TAG.match(file.read(100))
    return tag[1].decode() if tag else _kind_of_name(path.name)


def _kind_of_name(name: str) -> str:
    suffix = Path(name).suffix.lower()
    return suffix if _PRODUCT_SUFFIX.fullmatch(suffix) else TABLE


def _require_folder(folder: Path) -> None:
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise InputError(f"cannot write into {folder}: it is not a folder")
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise InputError(f"cannot write into {folder}: {error.strerror}") from None


def _require_ours(paths: Iterable[Path], ledger: Mapping[str, list[str]]) -> None:
    for path in paths:
        if os.path.lexists(path) and not _is_ours(path, ledger):
            raise InputError(
                f"{path} exists, and f3hw did not write it or it was edited since. "
                "Move it away, or choose another output"
            )


def require_writable(folder: Path, names: Iterable[str]) -> None:
    """Fail now, before any work, if these files cannot be written, or would replace something of the user's."""
    _require_folder(folder)
    _require_ours((folder / name for name in names), _read_ledger(folder))


def is_same_file(path: Location, other: object) -> bool:
    """`other` is whatever a command was given, which need not be a path."""
    if not isinstance(other, str | os.PathLike):
        return False
    return Path(path).exists() and Path(other).exists() and Path(path).samefile(other)


def require_output(output: Location | None, kind: str | None, *inputs: object) -> None:
    """Fail now if writing `output` would replace an input, or a file of another kind.

    `kind` is a format's name or `TABLE`, or None for what the name's ending says.
    """
    if output is None:
        return
    path = Path(output)
    if any(is_same_file(path, given) for given in inputs):
        raise InputError(f"{path} is an input of this command, and would be lost. Choose another output")
    require_writable(path.parent, [path.name])
    if path.exists() and _kind_of_file(path) != (kind or _kind_of_name(path.name)):
        raise InputError(f"{path} is a file of another kind, and would be lost. Choose another output")


def _stage(staging: str, name: str, content: bytes) -> Path:
    path = Path(staging, name)
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    return path


def write_files(folder: Path, contents: Mapping[str, str | bytes], stale: Iterable[str] = ()) -> None:
    """Write all of `contents` or none, and remove those of the `stale` files that f3hw wrote."""
    from filelock import FileLock

    files = {name: text.encode() if isinstance(text, str) else text for name, text in contents.items()}
    with FileLock(cache_folder("locks") / _digest(bytes(folder.resolve()))):
        same = {name for name in files if (folder / name).is_file() and (folder / name).read_bytes() == files[name]}
        require_writable(folder, files.keys() - same)
        folder.mkdir(parents=True, exist_ok=True)
        ledger = _read_ledger(folder)
        obsolete = {name for name in stale if name not in files and _is_ours(folder / name, ledger)}
        with tempfile.TemporaryDirectory(prefix=".f3hw-", dir=folder) as staging:
            staged = [_stage(staging, name, content) for name, content in files.items()]
            new = {name: [_digest(content)] for name, content in files.items()}
            # Until the last rename the ledger owns both versions, so a crash orphans neither.
            during = ledger | {name: ledger.get(name, []) + digests for name, digests in new.items()}
            after = {name: digests for name, digests in (ledger | new).items() if name not in obsolete}
            _stage(staging, LEDGER, json.dumps(during).encode()).replace(folder / LEDGER)
            staged.append(_stage(staging, LEDGER, json.dumps(after, indent=1, sort_keys=True).encode()))
            try:
                _publish(staged, folder, obsolete)
            except KeyboardInterrupt:
                _publish(staged, folder, obsolete)
                raise


def _publish(staged: Iterable[Path], folder: Path, obsolete: Iterable[str]) -> None:
    for name in obsolete:
        (folder / name).unlink(missing_ok=True)
    for path in staged:
        if path.exists():
            path.replace(folder / path.name)


def write_file(path: Location, content: str | bytes) -> None:
    write_files(Path(path).parent, {Path(path).name: content})
