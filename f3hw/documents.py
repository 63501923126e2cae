"""model.json, fixed.json and core.json: versioned JSON, checked against the classes that it describes."""

import json
import os
import re
from functools import cache
from importlib import import_module
from pathlib import Path
from types import GenericAlias
from typing import Any

from f3hw.errors import InputError, require
from f3hw.files import Location, read_bytes, write_file

VERSION = 1
# Classes load on demand, so that reading a float model does not load numba.
_KINDS = {
    "f3hw-model": ("f3hw.models.model", "Model"),
    "f3hw-fixed": ("f3hw.circuit.fixed", "FixedModel"),
    "f3hw-core": ("f3hw.backends.core", "Core"),
}


@cache
def _schema(kind: str) -> Any:
    from pydantic import ConfigDict, TypeAdapter

    module, name = _KINDS[kind]
    # A tuple of one, because only a container passes its configuration on to plain dataclasses.
    described: Any = GenericAlias(tuple, getattr(import_module(module), name))
    return TypeAdapter(described, config=ConfigDict(extra="forbid", allow_inf_nan=False))


def dumps(document: Any) -> str:
    kind = next(kind for kind, (_, name) in _KINDS.items() if type(document).__name__ == name)
    (body,) = _schema(kind).dump_python((document,), mode="json")
    return _layout({"format": kind, "version": VERSION, **body}, "") + "\n"


def _layout(value: Any, indent: str) -> str:
    """Indented JSON, with whatever is short, or is a list of numbers, on one line."""
    line = json.dumps(value, allow_nan=False)
    if len(line) <= 110 or not isinstance(value, dict | list) or not re.search(r'[\[{"]', line[1:]):
        return line
    inner = indent + " "
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + _layout(entry, inner) for entry in value) + f"\n{indent}]"
    members = (f"{inner}{json.dumps(key)}: {_layout(entry, inner)}" for key, entry in value.items())
    return "{\n" + ",\n".join(members) + f"\n{indent}}}"


def is_fis(path: Location) -> bool:
    return Path(path).suffix.lower() == ".fis"


def save(document: Any, path: Location) -> None:
    """Write a float or a fixed-point model. A rule base may go to a .fis file."""
    if is_fis(path):
        from f3hw.models.rules.fis_writing import fis_text

        return write_file(path, fis_text(obtain(document, "f3hw-model").rules, Path(path).stem))
    write_file(path, dumps(obtain(document, *_KINDS)))


def load(path: Location, *kinds: str) -> Any:
    """Read a float or a fixed-point model, a .fis file or a core.json. `kinds` limits which."""
    if is_fis(path):
        from f3hw.models.rules.fis_reading import read_fis
        from f3hw.models.rules.written import as_model

        require("f3hw-model" in (kinds or _KINDS), "the model", "a fixed-point one, from `f3hw quantize`", str(path))
        return as_model(read_fis(Path(path)))

    from pydantic import ValidationError

    try:
        body = json.loads(read_bytes(Path(path)))
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a whole JSON file: {error}") from None
    kind = str(body.pop("format", "")) if isinstance(body, dict) else ""
    if kind not in (kinds or _KINDS):
        found = f"an {kind} file" if kind in _KINDS else "not a file of f3hw's"
        raise InputError(f"{path} is {found}, where {' or '.join(kinds or _KINDS)} is needed")
    if (version := body.pop("version", None)) != VERSION:
        raise InputError(f"{path} has the format version {version!r}, and this f3hw reads {VERSION}. Upgrade f3hw")
    try:
        return _schema(kind).validate_python((body,))[0]
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"][1:])) or "its top level"
        raise InputError(f"{path} is damaged at {place}: {first['msg'].removeprefix('Value error, ')}") from None


def obtain(document: Any, *kinds: str) -> Any:
    """The document itself, a fitted estimator's model, or what a path holds."""
    if isinstance(document, str | os.PathLike):
        return load(document, *kinds)
    document, wanted = getattr(document, "model_", document), [_KINDS[kind][1] for kind in kinds]
    require(type(document).__name__ in wanted, "the model", f"a path or a {' or a '.join(wanted)}", type(document))
    return document
