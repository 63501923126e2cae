"""Reading tables: delimited text and spreadsheets, or columns from Python."""

import csv
import io
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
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
_CHUNK_ROWS = 4096  # rows are packed into arrays as they come, since Python's strings take far more memory
_DECIMAL_MARK_EXAMPLES = 1000  # cells of each column: more settle rarer cases, and take longer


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
        return _from_text(path, reading)
    except csv.Error as error:
        raise InputError(f"{path.name} is not a table, or it has a quote that is never closed: {error}") from None


def _from_text(path: Path, reading: Reading) -> Table:
    lines = io.StringIO(read_text(path), newline=None).readlines()
    sample = lines[: layout.SAMPLE_LINES + (reading.header or 0)]
    separator = reading.separator or layout.detect_separator(sample, reading.header)
    found = layout.find_layout(layout.sample_rows(sample, separator), reading.header)
    if found and reading.decimal != ",":
        table = _from_plain_numbers(path.name, lines, found, separator)
        if table is not None:
            return table
    return _from_rows(path.name, layout.split(lines, separator), found, reading.decimal, separator)


def _from_plain_numbers(source: str, lines: Sequence[str], found: layout.Layout, separator: str) -> Table | None:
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
    names = _distinct_names(_titles(found))
    return Table(source, names, tuple(cells.T), filled + found.first_line, found.names is not None)


def _from_python(data: Any) -> Table:
    has_names = hasattr(data, "keys")
    columns = [np.asarray(data[name]) for name in data] if has_names else list(np.atleast_1d(data).T)
    shapes = sorted({np.shape(column) for column in columns})
    is_valid = len(shapes) == 1 and len(shapes[0]) == 1 and shapes[0] != (0,)
    require(is_valid, "the shape of the data's columns", "one common length", shapes)
    columns = [column.astype(float if column.dtype.kind in "biuf" else TEXT) for column in columns]
    titles = [str(name) for name in data] if has_names else [""] * len(columns)
    lines = np.arange(1, len(columns[0]) + 1)
    return Table("data", _distinct_names(titles), tuple(columns), lines, has_names)


def _from_workbook(path: Path, reading: Reading) -> Table:
    sheets = _read_sheets(path, reading.sheet)
    layouts = {}
    for name, rows in sheets.items():
        sample = [layout.Row(line, cells) for line, cells in _as_text(rows[: layout.SAMPLE_LINES])]
        found = layout.find_layout(sample, reading.header)
        if found and (len(sheets) == 1 or len(rows) > found.first_line):
            layouts[name] = found
    if len(layouts) > 1:
        raise InputError(f"{path.name} has tables on the sheets {', '.join(layouts)}. Choose one with --sheet")
    name = next(iter(layouts or sheets))
    return _from_rows(path.name, _as_text(sheets[name]), layouts.get(name), reading.decimal, "")


def _read_sheets(path: Path, chosen: str | None) -> dict[str, list[list[Any]]]:
    """The rows of the chosen sheet, or of every sheet, by name."""
    from python_calamine import CalamineError, CalamineWorkbook

    sheets = {}
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(read_bytes(path)))
        names = [choose("sheet", chosen, book.sheet_names)] if chosen else book.sheet_names
        for name in names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            sheets[name] = sheet.to_python(skip_empty_area=False)
    except CalamineError as error:
        raise InputError(f"{path.name} is not a readable workbook: {error}") from None
    return sheets


def _as_text(rows: Iterable[Sequence[object]]) -> Iterator[tuple[int, list[str]]]:
    """A sheet's rows in the form that `layout.split` gives a text file's."""
    for line, row in enumerate(rows, 1):
        yield line, [str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell) for cell in row]


def _require_usable(source: str, found: layout.Layout | None) -> layout.Layout:
    if found is None:
        raise InputError(f"{source} holds no table of numbers in its first {layout.SAMPLE_LINES} lines")
    if found.doubtful_line:
        raise InputError(
            f"{source}, line {found.doubtful_line} could be a header or a row with a typing error. "
            f"Mend it, or pass --header {found.doubtful_line} if it names the columns"
        )
    require(found.width <= limits.COLUMNS, f"the width of {source}", f"at most {limits.COLUMNS}", found.width)
    return found


def _from_rows(
    source: str, rows: Iterable[tuple[int, list[str]]], found: layout.Layout | None, decimal: str | None, separator: str
) -> Table:
    found = _require_usable(source, found)
    lines: list[int] = []
    notes: list[str] = []
    body = _rectangular(source, rows, found, separator, lines, notes)
    chunks = []
    while chunk := list(islice(body, _CHUNK_ROWS)):
        chunks.append(np.array(chunk, dtype=TEXT))
    if not chunks:
        raise InputError(f"{source} has no rows below its header")
    cells = np.concatenate(chunks)
    while len(cells) > 1 and _is_footer(cells[-1].tolist(), cells[0].tolist()):
        notes.append(_left_out(source, lines.pop()))
        cells = cells[:-1]
    titles = _titles(found)
    kept = [index for index, title in enumerate(titles) if title or (cells[:, index] != "").any()]
    columns = tuple(cells[:, index] for index in kept)
    decimal = decimal or _decimal_mark(source, columns, separator)
    names = _distinct_names([titles[index] for index in kept])
    return Table(source, names, columns, np.array(lines), found.names is not None, decimal, tuple(notes))


def _left_out(source: str, line: int) -> str:
    return f"line {line} of {source} is not a row of data, and was left out"


def _rectangular(
    source: str,
    rows: Iterable[tuple[int, list[str]]],
    found: layout.Layout,
    separator: str,
    lines: list[int],
    notes: list[str],
) -> Iterator[list[str]]:
    """The rows of the body, all of one width. Appends to `lines` and `notes`."""
    width = found.width
    for line, cells in rows:
        if line < found.first_line or cells == found.names or not "".join(cells).strip():
            continue
        if len(cells) != width:
            if not any(map(is_number, cells)):
                if any(character.isalnum() for character in "".join(cells)):
                    notes.append(_left_out(source, line))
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
    could_be_data = any(map(is_number, cells)) or all(map(is_missing, cells))
    return is_summary or not could_be_data


def _numbers_containing(sign: str, columns: Sequence[np.ndarray]) -> Iterator[tuple[str, list[str]]]:
    """Some cells with `sign` in them, each with the decimal marks under which it is a number."""
    for column in columns:
        examples = column[np.strings.find(column, sign) >= 0][:_DECIMAL_MARK_EXAMPLES]
        for cell in examples.tolist():
            if marks := marks_that_fit(cell):
                yield cell, marks


def _decimal_mark(source: str, columns: Sequence[np.ndarray], separator: str) -> str:
    """The first cell that is a number under only one mark settles it."""
    with_comma = list(_numbers_containing(",", columns))
    if not with_comma:
        return "."
    for _, marks in chain(with_comma, _numbers_containing(".", columns)):
        if len(marks) == 1:
            return marks[0]
    if separator == ";":
        return ","
    example, _ = with_comma[0]
    raise InputError(
        f"{source}: the comma in {example!r} could mark decimals or thousands. Pass --decimal , or --decimal ."
    )


def _titles(found: layout.Layout) -> list[str]:
    """A title for each column, empty where the header has none."""
    titles = [" ".join(name.split()) for name in found.names or []]
    return (titles + [""] * found.width)[: found.width]


def _distinct_names(titles: Sequence[str]) -> tuple[str, ...]:
    names: dict[str, None] = {}  # a set that keeps its order
    for position, title in enumerate(titles, 1):
        name = title or f"column{position}"
        while name in names:
            name = f"{name} ({position})"
        names[name] = None
    return tuple(names)
