"""Reading tables: delimited text and spreadsheets, or columns from Python."""

import csv
import io
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from f3hw import limits
from f3hw.arrays import Ints
from f3hw.data import layout
from f3hw.data.cells import is_missing, is_number, marks_that_fit
from f3hw.errors import InputError, choose, require
from f3hw.files import read_bytes, read_text
from f3hw.options import Reading, split_options

TEXT = np.dtypes.StringDType()
_SPREADSHEETS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
_SUMMARY = re.compile(r"\s*(grand )?(totals?|sum|mean|average)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Table:
    """Columns of text or of numbers, and for each row the line of the file that it came from."""

    source: str
    names: tuple[str, ...]
    columns: tuple[np.ndarray, ...] = field(repr=False)
    lines: Ints = field(repr=False)
    has_header: bool = True
    decimal: str = "."
    notes: tuple[str, ...] = ()


def read_table(data: Any, **options: Any) -> Table:
    """Read a file, or take a mapping of columns, a data frame or a 2-D array. See `options.Reading`."""
    return as_table(data, *split_options(options, Reading))


def as_table(data: Any, reading: Reading) -> Table:
    if isinstance(data, Table):
        return data
    if not isinstance(data, str | os.PathLike):
        return _from_python(data)
    path = Path(data)
    try:
        if path.suffix.lower() in _SPREADSHEETS:
            return _from_workbook(path, reading)
        lines = io.StringIO(read_text(path), newline=None).readlines()
        sample = lines[: layout.SAMPLE_LINES + (reading.header or 0)]
        separator = reading.separator or layout.detect_separator(sample, reading.header)
        found = layout.find_layout(layout.sample_rows(sample, separator), reading.header)
        if found and reading.decimal != "," and (table := _all_numbers(path.name, lines, found, separator)):
            return table
        return _gather(path.name, layout.split(lines, separator), found, reading.decimal, separator)
    except csv.Error as error:
        raise InputError(f"{path.name} is not a table, or it has a quote that is never closed: {error}") from None


def _all_numbers(source: str, lines: Sequence[str], found: layout.Layout, separator: str) -> Table | None:
    """Long files are mostly a block of plain numbers, which NumPy reads ten times sooner."""
    body = lines[found.first_line - 1 :]
    filled = np.flatnonzero([not line.isspace() for line in body])
    if found.doubtful_line or found.width > limits.COLUMNS or not len(filled):
        return None
    try:
        cells = np.loadtxt(body, delimiter=separator.strip(" ") or None, comments=None, ndmin=2)
    except ValueError:
        return None
    if cells.shape != (len(filled), found.width):
        return None
    names = _distinct([" ".join(name.split()) for name in found.names or []], found.width)
    return Table(source, names, tuple(cells.T), filled + found.first_line, found.names is not None)


def _from_python(data: Any) -> Table:
    named = hasattr(data, "keys")
    columns = [np.asarray(data[name]) for name in data] if named else list(np.atleast_1d(data).T)
    shapes = {np.shape(column) for column in columns}
    sound = len(shapes) == 1 and len(min(shapes)) == 1 and min(shapes) > (0,)
    require(sound, "the shape of the data's columns", "one common length", sorted(shapes))
    columns = [column.astype(float if column.dtype.kind in "biuf" else TEXT) for column in columns]
    names = _distinct([str(name) for name in data] if named else [], len(columns))
    return Table("data", names, tuple(columns), np.arange(1, len(columns[0]) + 1), named)


def _from_workbook(path: Path, reading: Reading) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    def text(cell: object) -> str:
        return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(read_bytes(path)))
        names = [choose("sheet", reading.sheet, book.sheet_names)] if reading.sheet else book.sheet_names
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in names
        }
    except CalamineError as error:
        raise InputError(f"{path.name} is not a readable workbook: {error}") from None
    layouts = {}
    for name, rows in sheets.items():
        sample = [layout.Row(line, list(map(text, row))) for line, row in enumerate(rows[: layout.SAMPLE_LINES], 1)]
        found = layout.find_layout(sample, reading.header)
        if found and (len(sheets) == 1 or len(rows) > found.first_line):
            layouts[name] = found
    if len(layouts) > 1:
        raise InputError(f"{path.name} has tables on the sheets {', '.join(layouts)}. Choose one with --sheet")
    name = next(iter(layouts), names[0])
    cells = ((line, list(map(text, row))) for line, row in enumerate(sheets[name], 1))
    return _gather(path.name, cells, layouts.get(name), reading.decimal, "")


def _gather(
    source: str, rows: Iterable[tuple[int, list[str]]], found: layout.Layout | None, decimal: str | None, separator: str
) -> Table:
    if found is None:
        raise InputError(f"{source} holds no table of numbers in its first {layout.SAMPLE_LINES} lines")
    if found.doubtful_line:
        raise InputError(
            f"{source}, line {found.doubtful_line} could be a header or a row with a typing error. "
            f"Mend it, or pass --header {found.doubtful_line} if it names the columns"
        )
    require(found.width <= limits.COLUMNS, f"the width of {source}", f"at most {limits.COLUMNS}", found.width)
    lines: list[int] = []
    notes: list[str] = []
    body = _rectangular(source, rows, found, separator, lines, notes)
    chunks = [np.array(chunk, dtype=TEXT) for chunk in iter(lambda: list(islice(body, 4096)), [])]
    if not chunks:
        raise InputError(f"{source} has no rows below its header")
    cells = np.concatenate(chunks)
    while len(cells) > 1 and _is_footer(cells[-1].tolist(), cells[0].tolist()):
        notes.append(f"line {lines.pop()} of {source} is not a row of data, and was left out")
        cells = cells[:-1]
    titles = [" ".join(name.split()) for name in found.names or []] + [""] * found.width
    kept = [index for index in range(found.width) if titles[index] or (cells[:, index] != "").any()]
    columns = tuple(cells[:, index] for index in kept)
    decimal = decimal or _decimal_mark(source, columns, separator)
    names = _distinct([titles[index] for index in kept], len(kept))
    return Table(source, names, columns, np.array(lines), found.names is not None, decimal, tuple(notes))


def _rectangular(
    source: str,
    rows: Iterable[tuple[int, list[str]]],
    found: layout.Layout,
    separator: str,
    lines: list[int],
    notes: list[str],
) -> Iterator[list[str]]:
    """The rows of the body, all of one width. Appends to `lines` and `notes`."""
    width, first_line, names = found.width, found.first_line, found.names
    for line, cells in rows:
        if line < first_line or cells == names or not (any(cells) and "".join(cells).strip()):
            continue
        if len(cells) != width:
            if not any(map(is_number, cells)):
                if any(character.isalnum() for character in "".join(cells)):
                    notes.append(f"line {line} of {source} is not a row of data, and was left out")
                continue
            if "".join(cells[width:]).strip() or separator == " ":
                raise InputError(
                    f"{source}, line {line} has {len(cells)} cells where the other rows have {width}. "
                    "Mend it, or name the right --separator"
                )
            cells = (cells + [""] * width)[:width]
        lines.append(line)
        yield cells


def _is_footer(cells: Sequence[str], typical: Sequence[str]) -> bool:
    is_summary = any(map(_SUMMARY.match, cells)) and not any(map(_SUMMARY.match, typical))
    return is_summary or not (any(map(is_number, cells)) or all(map(is_missing, cells)))


def _decimal_mark(source: str, columns: Sequence[np.ndarray], separator: str) -> str:
    def examples(mark: str) -> Iterator[str]:
        return (cell for column in columns for cell in column[np.strings.find(column, mark) >= 0][:1000].tolist())

    with_comma = [(cell, marks) for cell in examples(",") if (marks := marks_that_fit(cell))]
    if not with_comma:
        return "."
    proofs = [marks for _, marks in with_comma if len(marks) == 1]
    proofs = proofs or [marks for cell in examples(".") if len(marks := marks_that_fit(cell)) == 1]
    if proofs or separator == ";":
        return proofs[0][0] if proofs else ","
    raise InputError(
        f"{source}: the comma in {with_comma[0][0]!r} could mark decimals or thousands. Pass --decimal , or --decimal ."
    )


def _distinct(titles: Sequence[str], count: int) -> tuple[str, ...]:
    names: dict[str, str] = {}
    for position, title in enumerate([*titles, *[""] * count][:count], 1):
        name = title or f"column{position}"
        while name in names:
            name = f"{name} ({position})"
        names[name] = title
    return tuple(names)
