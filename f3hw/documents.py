"""model.json, fixed.json and core.json: versioned JSON, checked against the classes that it describes."""

import json
import os
import re
from functools import cache
from pathlib import Path
from types import GenericAlias
from typing import Any

from f3hw.errors import InputError, require
from f3hw.files import Location, read_bytes, require_output, write_file
from f3hw.migrations import VERSION, migrate
from f3hw.models.model import Model
from f3hw.models.rules.base import RuleBase

MODEL, FIXED, CORE = FORMATS = ("f3hw-model", "f3hw-fixed", "f3hw-core")
_LINE_LENGTH = 110


def _class_of(format_name: str) -> type:
    """Circuits load numba, which takes longer than a float model's whole prediction, so they load on demand."""
    if format_name == MODEL:
        return Model
    from f3hw.backends.core import Core
    from f3hw.circuit.fixed import FixedModel

    return FixedModel if format_name == FIXED else Core


def _format_of(document: Any, formats: tuple[str, ...]) -> str | None:
    return next((name for name in formats if isinstance(document, _class_of(name))), None)


@cache
def _schema(format_name: str) -> Any:
    from pydantic import ConfigDict, TypeAdapter

    # A tuple of one, because only a container passes its configuration on to plain dataclasses.
    described: Any = GenericAlias(tuple, _class_of(format_name))
    return TypeAdapter(described, config=ConfigDict(extra="forbid", allow_inf_nan=False))


def dumps(document: Any) -> str:
    format_name = _format_of(document, FORMATS)
    (body,) = _schema(format_name).dump_python((document,), mode="json")
    return _layout({"format": format_name, "version": VERSION, **body}, "") + "\n"


def _layout(value: Any, indent: str) -> str:
    """Indented JSON, with whatever is short, or is a list of numbers, on one line."""
    line = json.dumps(value, allow_nan=False)
    is_nested = isinstance(value, dict | list) and re.search(r'[\[{"]', line[1:])
    if len(line) <= _LINE_LENGTH or not is_nested:
        return line
    inner = indent + " "
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + _layout(entry, inner) for entry in value) + f"\n{indent}]"
    members = (f"{inner}{json.dumps(key)}: {_layout(entry, inner)}" for key, entry in value.items())
    return "{\n" + ",\n".join(members) + f"\n{indent}}}"


def is_fis(path: Location) -> bool:
    return Path(path).suffix.lower() == ".fis"


def text_for(document: Any, path: Location) -> str:
    """The contents of a file of that name."""
    if not is_fis(path):
        return dumps(obtain(document, *FORMATS))
    from f3hw.models.rules.fis_writing import fis_text

    return fis_text(obtain(document, MODEL).function_as(RuleBase), Path(path).stem)


def save(document: Any, path: Location) -> None:
    """Write a float or a fixed-point model. A rule base may go to a .fis file."""
    document = obtain(document, *FORMATS)
    text = text_for(document, path)
    if not (Path(path).is_file() and Path(path).read_bytes() == text.encode()):
        require_output(path, None if is_fis(path) else _format_of(document, FORMATS))
    write_file(path, text)


def load(path: Location, *formats: str) -> Any:
    """Read a float or a fixed-point model, a .fis file or a core.json. `formats` limits which."""
    formats = formats or FORMATS
    if not is_fis(path):
        return _load_json(Path(path), formats)
    from f3hw.models.rules.fis_reading import read_fis
    from f3hw.models.rules.written import as_model

    require(MODEL in formats, "the model", "a fixed-point one, from `f3hw quantize`", str(path))
    return as_model(read_fis(Path(path)))


def _load_json(path: Path, formats: tuple[str, ...]) -> Any:
    from pydantic import ValidationError

    content = read_bytes(path)
    try:
        body = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a whole JSON file: {error}") from None
    format_name = str(body.pop("format", "")) if isinstance(body, dict) else ""
    if format_name not in formats:
        found = f"an {format_name} file" if format_name in FORMATS else "not a file of f3hw's"
        raise InputError(f"{path} is {found}, where {' or '.join(formats)} is needed")
    version = body.pop("version", None)
    if version not in range(1, VERSION + 1):
        raise InputError(f"{path} has the format version {version!r}, and this f3hw reads {VERSION}. Upgrade f3hw")
    try:
        body = migrate(body, version)
    except (AttributeError, KeyError, TypeError):
        raise InputError(f"{path} is damaged: it lacks a part of format version {version}") from None
    try:
        return _schema(format_name).validate_python((body,))[0]
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"][1:])) or "its top level"
        raise InputError(f"{path} is damaged at {place}: {first['msg'].removeprefix('Value error, ')}") from None


def obtain(document: Any, *formats: str) -> Any:
    """The document itself, a fitted estimator's model, or what a path holds."""
    if isinstance(document, str | os.PathLike):
        return load(document, *formats)
    document = getattr(document, "model_", document)
    if _format_of(document, formats) is None:
        wanted = " or a ".join(_class_of(name).__name__ for name in formats)
        raise InputError(f"the model must be a path or a {wanted}, but it is {type(document)!r}")
    return document
