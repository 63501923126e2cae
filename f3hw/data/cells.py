"""From the text of a cell to a number, as people and spreadsheets write them."""

import re
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats, Mask

MISSING = ("", "?", "-", "--", "–", "—", ".", "na", "n/a", "nan", "null", "none", "#n/a", "<na>", "missing")
# The typographic minus, and the spaces and apostrophes that group thousands.
_SPACING = str.maketrans({"−": "-", "\u00a0": " ", "\u202f": " ", "\u2009": " ", "’": " ", "'": " "})


def _number_pattern(mark: str, grouping: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:[{grouping} ]\d{{3}})+|\d+"
    return re.compile(rf"[-+]?(?:(?:{whole})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eEdD][-+]?\d+)?")


_GROUPING = {".": ",", ",": "."}  # by decimal mark
_NUMBER = {mark: _number_pattern(mark, grouping) for mark, grouping in _GROUPING.items()}
_QUANTITY = re.compile(
    r"(?P<currency>[$€£¥]?) ?"
    r"(?P<digits>[-+]?[\d.,][\d., ]*?(?:[eEdD][-+]?\d+)?) ?"
    r"(?P<unit>[%$€£¥]|°[CF]?| [^\W\d]{1,4})?"
)


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


def _split_unit(cell: str) -> tuple[str, str]:
    match = _QUANTITY.fullmatch(cell.translate(_SPACING).strip())
    if not match:
        return cell, ""
    return match["digits"], match["currency"] + (match["unit"] or "")


def marks_that_fit(cell: str) -> list[str]:
    """The decimal marks under which a cell is a number."""
    digits, _ = _split_unit(cell)
    return [mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(digits)]


def is_number(cell: str) -> bool:
    return bool(marks_that_fit(cell)) or cell.strip().lower().lstrip("+-") in ("inf", "infinity")


class Parsed(NamedTuple):
    values: Floats  # NaN where a cell is missing or unreadable
    unreadable: Mask
    unit: str  # a sign such as % that the cells carry, and that was left off


def parse_column(cells: np.ndarray, mark: str) -> Parsed:
    """NumPy converts a column of plain numbers at once. Any other goes cell by cell."""
    if mark == "." or not np.strings.count(cells, ".").any():
        with suppress(ValueError):
            plain = cells if mark == "." else np.strings.replace(cells, ",", ".")
            return Parsed(plain.astype(float), np.zeros(len(cells), dtype=bool), "")
    return _parse_cells(cells.tolist(), mark)


def _parse_cells(texts: list[str], mark: str) -> Parsed:
    """The first number sets the column's unit. A number with another unit is unreadable."""
    to_python = str.maketrans({" ": "", "d": "e", "D": "e", _GROUPING[mark]: "", mark: "."})
    numbers: dict[str, float | None] = dict.fromkeys(texts)
    column_unit = None
    for text in numbers:
        digits, unit = _split_unit(text)
        if _NUMBER[mark].fullmatch(digits) and column_unit in (None, unit):
            numbers[text] = float(digits.translate(to_python))
            column_unit = unit
        elif is_missing(text):
            numbers[text] = np.nan
    values = [numbers[text] for text in texts]
    unreadable = np.array([value is None for value in values])
    return Parsed(np.array(values, dtype=float), unreadable, column_unit or "")
