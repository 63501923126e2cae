"""Finding the table in a file: its separator, its header and its first row."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from f3hw.data.cells import is_missing, is_number

SAMPLE_LINES = 600
_SEPARATORS = "\t;|, "
_COMMENT = re.compile(r"\s*(?:#+(?!N/A|DIV/|VALUE!|REF!|NUM!|NAME\?)|%|//)")
_REMARK = re.compile(r"(?<=\d)\s+#[^,;\t\"]*$")
_RULE = re.compile(r"[-=+:|_\s]*")
_UNIT = re.compile(r"[\[(].*[\])]|-?|.{0,3}[%°/²³].{0,4}|[mkµuMG]?(?:m|s|g|V|A|W|Hz|Pa|N|J|K|C|F)|deg ?\w?|rpm|days?")


class Row(NamedTuple):
    line: int
    cells: list[str]
    commented: bool = False


class Layout(NamedTuple):
    width: int
    names: list[str] | None
    first_line: int
    doubtful_line: int
    score: tuple[float, ...]


def split(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's line and cells. Comments come out as empty rows."""
    uncommented = (_without_comment(line) if "#" in line or "%" in line or "//" in line else line for line in lines)
    if separator == " ":
        uncommented = (line.replace("\t", " ").strip() for line in uncommented)
    reader = csv.reader(uncommented, delimiter=separator, skipinitialspace=True)
    return ((reader.line_num, cells) for cells in reader)


def _without_comment(line: str) -> str:
    return "" if _COMMENT.match(line) else _REMARK.sub("", line)


def sample_rows(lines: Sequence[str], separator: str) -> list[Row]:
    rows = []
    for line, cells in split(lines, separator):
        if comment := _COMMENT.match(lines[line - 1]):
            text = lines[line - 1][comment.end() :].lstrip("#%/ ")
            rows += [Row(line, words, True) for _, words in split([text], separator)]
        elif (
            separator == " "
            and '"' not in lines[line - 1]
            and len(spaced := re.split(r"\s{2,}|\t", lines[line - 1].strip())) > 1
        ):
            # Names may hold single spaces where wider gaps set the columns apart.
            rows += [Row(line, cells)] + ([Row(line, spaced, True)] if spaced != cells else [])
        else:
            rows.append(Row(line, cells))
    return rows


def detect_separator(lines: Sequence[str], header: int | None) -> str:
    hint = re.fullmatch(r'"?sep=(.)"?\s*', lines[0]) if lines else None
    if hint:
        return hint[1]
    layouts = {separator: find_layout(sample_rows(lines, separator), header) for separator in _SEPARATORS}
    return max(layouts, key=lambda separator: layout.score if (layout := layouts[separator]) else ())


def _filled(cells: Sequence[str]) -> int:
    """The number of cells up to the last one that is not empty."""
    return max((index + 1 for index, cell in enumerate(cells) if cell.strip()), default=0)


def find_layout(rows: Sequence[Row], header: int | None) -> Layout | None:
    """The table is the most common kind of row with numbers in it. None if there is no such row."""
    body = [row for row in rows if not row.commented and row.line > (header or 0)]
    numbered = [(row, kinds) for row in body if any(kinds := [is_number(cell) for cell in row.cells])]
    if not numbered:
        return None
    votes: Counter[int] = Counter()
    for row, kinds in numbered:
        votes[len(row.cells)] += 4 if sum(kinds) == _filled(row.cells) else 1  # prose holds numbers too
    width = votes.most_common(1)[0][0]
    alike = [(row, kinds) for row, kinds in numbered if len(row.cells) == width]
    numeric = [column for column in range(width) if 2 * sum(kinds[column] for _, kinds in alike) > len(alike)]
    regular = [row for row, kinds in alike if all(kinds[c] or is_missing(row.cells[c]) for c in numeric)]
    if not regular:
        return None
    used = max(_filled(row.cells) for row in regular)
    if header is None:
        above = [row for row in rows if row.line < regular[0].line]
        names, first_line, doubtful_line = _find_header(above, used, width, numeric)
    else:
        names = next((row.cells for row in rows if row.line == header), None)
        first_line, doubtful_line = header and header + 1, 0
    share = sum(sum(kinds) for _, kinds in alike) / sum(_filled(row.cells) for row, _ in alike)
    score = round(share * len(alike) / len(body), 1), names is not None, used > 1
    return Layout(width, names, first_line or regular[0].line, doubtful_line, score)


def _find_header(
    above: Sequence[Row], width: int, room: int, numeric: Sequence[int]
) -> tuple[list[str] | None, int, int]:
    """The names and the line after them, or None and 0; then a line that may or may not be a header, or 0.

    The data fills `width` cells of the `room` that its rows have.
    """

    def names_of(row: Row) -> list[str] | None:
        labelled = _filled(row.cells) == room + 1 and row.cells[0].endswith(":")
        cells = row.cells[1:] if labelled else row.cells
        blanks = sum(not cells[column].strip() for column in numeric if 0 < column < len(cells))
        return cells if width <= _filled(cells) <= room and 2 * blanks < max(len(numeric), 1) else None

    def numbers_in(cells: Sequence[str]) -> int:
        return sum(column < len(cells) and is_number(cells[column]) for column in numeric)

    written = [row for row in above if not _RULE.fullmatch("".join(row.cells))]
    for index, row in reversed(list(enumerate(written))):
        names = names_of(row)
        if names and not numbers_in(names):
            before = written[index - 1] if index and written[index - 1].line == row.line - 1 else None
            if before and names_of(before) and all(_UNIT.fullmatch(name.strip()) for name in names):
                return names_of(before), row.line + 1, 0
            return names, row.line + 1, 0
        # Only comments, and rows of data with a flaw, may stand between a header and the data.
        twin = any(other.line == row.line and other is not row for other in written)
        if not row.commented and not twin and not numbers_in(row.cells):
            break
    last = next((row for row in reversed(written) if not row.commented), None)
    doubtful = last and len(last.cells) == room and _filled(last.cells) == width and numbers_in(last.cells)
    return None, 0, last.line if last and doubtful else 0
