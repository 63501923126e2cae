"""Finding the table in a file: its separator, its header and its first row."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from f3hw.data.cells import is_missing, is_number

SAMPLE_LINES = 600  # more get past a longer preamble, but each is parsed once for every separator
_SEPARATORS = "\t;|, "  # the earlier wins a tie
_ALL_NUMBERS_VOTES = 4  # prose holds numbers too, so a row of nothing else counts for more
_SCORE_DECIMALS = 1  # coarse, so that a header decides between separators that do about as well
_COMMENT = re.compile(r"\s*(?:#+(?!N/A|DIV/|VALUE!|REF!|NUM!|NAME\?)|%|//)")
_TRAILING_COMMENT = re.compile(r"(?<=\d)\s+#[^,;\t\"]*$")
_WIDE_GAP = re.compile(r"\s{2,}|\t")
_HORIZONTAL_RULE = re.compile(r"[-=+:|_\s]*")
_UNIT = re.compile(r"[\[(].*[\])]|-?|.{0,3}[%°/²³].{0,4}|[mkµuMG]?(?:m|s|g|V|A|W|Hz|Pa|N|J|K|C|F)|deg ?\w?|rpm|days?")


class Row(NamedTuple):
    line: int
    cells: list[str]
    header_only: bool = False  # a comment, or a second way to split the line: it may hold names, but never data


class Layout(NamedTuple):
    width: int
    names: list[str] | None
    first_line: int
    doubtful_line: int  # a line that may be a header or a flawed row of data, or 0
    score: tuple[float, ...]  # the best separator has the highest


class _NumericRow(NamedTuple):
    """A row that holds at least one number."""

    line: int
    cells: list[str]
    is_number: list[bool]


class _Body(NamedTuple):
    """The shape of the rows of data, which a header must match."""

    width: int
    filled_width: int  # without the cells that are empty at the end of every row
    numeric_columns: list[int]


def split(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's line and cells. Comments come out as empty rows."""
    # Few lines have a comment, and a search for its sign is quicker than the patterns.
    uncommented = (_without_comment(line) if "#" in line or "%" in line or "//" in line else line for line in lines)
    if separator == " ":
        uncommented = (line.replace("\t", " ").strip() for line in uncommented)
    reader = csv.reader(uncommented, delimiter=separator, skipinitialspace=True)
    return ((reader.line_num, cells) for cells in reader)


def _without_comment(line: str) -> str:
    return "" if _COMMENT.match(line) else _TRAILING_COMMENT.sub("", line)


def sample_rows(lines: Sequence[str], separator: str) -> list[Row]:
    """The rows of `lines`, and whatever else in them could be a header."""
    rows = []
    for line, cells in split(lines, separator):
        text = lines[line - 1]
        if comment := _COMMENT.match(text):
            content = text[comment.end() :].lstrip("#%/ ")
            rows += [Row(line, words, header_only=True) for _, words in split([content], separator)]
            continue
        rows.append(Row(line, cells))
        if separator == " " and '"' not in text:
            # Names may hold single spaces where wider gaps set the columns apart.
            phrases = _WIDE_GAP.split(text.strip())
            if len(phrases) > 1 and phrases != cells:
                rows.append(Row(line, phrases, header_only=True))
    return rows


def detect_separator(lines: Sequence[str], header: int | None) -> str:
    excel_hint = re.fullmatch(r'"?sep=(.)"?\s*', lines[0]) if lines else None
    if excel_hint:
        return excel_hint[1]

    def score(separator: str) -> tuple[float, ...]:
        layout = find_layout(sample_rows(lines, separator), header)
        return layout.score if layout else ()

    return max(_SEPARATORS, key=score)


def _filled(cells: Sequence[str]) -> int:
    """The number of cells up to the last one that is not empty."""
    return max((index + 1 for index, cell in enumerate(cells) if cell.strip()), default=0)


def find_layout(rows: Sequence[Row], header: int | None) -> Layout | None:
    """The table is the most common kind of row with numbers in it. None if there is no such row."""
    candidates = [row for row in rows if not row.header_only and row.line > (header or 0)]
    table = _rows_of_commonest_width(candidates)
    if not table:
        return None
    width = len(table[0].cells)
    numeric_columns = [column for column in range(width) if _is_mostly_numbers(table, column)]
    flawless = [row for row in table if _is_flawless(row, numeric_columns)]
    if not flawless:
        return None
    body = _Body(width, max(_filled(row.cells) for row in flawless), numeric_columns)

    first_line = flawless[0].line
    names = None
    doubtful_line = 0
    if header is None:
        above = [row for row in rows if row.line < first_line and not _HORIZONTAL_RULE.fullmatch("".join(row.cells))]
        if found := _find_header(above, body):
            names = found.cells
            first_line = found.line + 1
        else:
            doubtful_line = _doubtful_line(above, body)
    elif header:
        names = next((row.cells for row in rows if row.line == header), None)
        first_line = header + 1

    numeric_share = sum(sum(row.is_number) for row in table) / sum(_filled(row.cells) for row in table)
    fit = round(numeric_share * len(table) / len(candidates), _SCORE_DECIMALS)
    score = (fit, names is not None, body.filled_width > 1)
    return Layout(width, names, first_line, doubtful_line, score)


def _rows_of_commonest_width(rows: Sequence[Row]) -> list[_NumericRow]:
    numeric_rows = []
    votes: Counter[int] = Counter()
    for row in rows:
        numbers = [is_number(cell) for cell in row.cells]
        if any(numbers):
            numeric_rows.append(_NumericRow(row.line, row.cells, numbers))
            votes[len(row.cells)] += _ALL_NUMBERS_VOTES if sum(numbers) == _filled(row.cells) else 1
    width = max(votes, key=votes.__getitem__, default=0)
    return [row for row in numeric_rows if len(row.cells) == width]


def _is_mostly_numbers(rows: Sequence[_NumericRow], column: int) -> bool:
    return 2 * sum(row.is_number[column] for row in rows) > len(rows)


def _is_flawless(row: _NumericRow, numeric_columns: Sequence[int]) -> bool:
    return all(row.is_number[column] or is_missing(row.cells[column]) for column in numeric_columns)


def _has_numbers(cells: Sequence[str], body: _Body) -> bool:
    """Whether a number stands in any of the numeric columns."""
    return any(column < len(cells) and is_number(cells[column]) for column in body.numeric_columns)


def _as_names(row: Row, body: _Body) -> list[str] | None:
    """The row's cells without a label such as "Data:", if they have the shape of a header."""
    has_label = _filled(row.cells) == body.width + 1 and row.cells[0].endswith(":")
    cells = row.cells[1:] if has_label else row.cells
    blanks = sum(not cells[column].strip() for column in body.numeric_columns if 0 < column < len(cells))
    mostly_named = 2 * blanks < max(len(body.numeric_columns), 1)
    spans_the_body = body.filled_width <= _filled(cells) <= body.width
    return cells if spans_the_body and mostly_named else None


def _find_header(above: Sequence[Row], body: _Body) -> Row | None:
    """The names nearest above the data, and the header's last line, which may be a row of units."""
    for index, row in reversed(list(enumerate(above))):
        names = _as_names(row, body)
        if names and not _has_numbers(names, body):
            are_units = all(_UNIT.fullmatch(name.strip()) for name in names)
            if are_units and index > 0 and above[index - 1].line == row.line - 1:
                names = _as_names(above[index - 1], body) or names
            return Row(row.line, names)
        # Only comments, and rows of data with a flaw, may stand between a header and the data.
        is_split_twice = any(other.line == row.line and other is not row for other in above)
        if not (row.header_only or is_split_twice or _has_numbers(row.cells, body)):
            break
    return None


def _doubtful_line(above: Sequence[Row], body: _Body) -> int:
    """The line just above the data if it has the data's shape and some numbers, or 0."""
    last = next((row for row in reversed(above) if not row.header_only), None)
    if last is None:
        return 0
    has_same_shape = len(last.cells) == body.width and _filled(last.cells) == body.filled_width
    return last.line if has_same_shape and _has_numbers(last.cells, body) else 0
