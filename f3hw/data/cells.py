"""From the text of a cell to a number, as people and spreadsheets write them."""

import re
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats, Mask

MISSING = ("", "?", "-", "--", "–", "—", ".", "na", "n/a", "nan", "null", "none", "#n/a", "<na>", "missing")
_SPACING = str.maketrans({"−": "-", "\u00a0": " ", "\u202f": " ", "\u2009": " ", "’": " ", "'": " "})


def _pattern(mark: str, grouping: str) -> str:
    whole = rf"[1-9]\d{{0,2}}(?:[{grouping} ]\d{{3}})+|\d+"
    return rf"[-+]?(?:(?:{whole})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eEdD][-+]?\d+)?"


_NUMBER = {".": re.compile(_pattern(".", ",")), ",": re.compile(_pattern(",", "."))}
_QUANTITY = re.compile(r"([$€£¥]?) ?([-+]?[\d.,][\d., ]*?(?:[eEdD][-+]?\d+)?) ?([%$€£¥]|°[CF]?| [^\W\d]{1,4})?")


def _tidy(cell: str) -> str:
    return cell.translate(_SPACING).strip()


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


def _split_unit(cell: str) -> tuple[str, str]:
    match = _QUANTITY.fullmatch(_tidy(cell))
    return (match[2], match[1] + (match[3] or "")) if match else (cell, "")


def marks_that_fit(cell: str) -> list[str]:
    """The decimal marks under which a cell is a number."""
    digits = _split_unit(cell)[0]
    return [mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(digits)]


def is_number(cell: str) -> bool:
    return bool(marks_that_fit(cell)) or cell.strip().lower().lstrip("+-") in ("inf", "infinity")


class Parsed(NamedTuple):
    values: Floats  # NaN where a cell is missing or unreadable
    unreadable: Mask
    unit: str  # a sign such as % that the cells carry, and that was left off


def parse_column(cells: np.ndarray, mark: str) -> Parsed:
    if mark == "." or not np.strings.count(cells, ".").any():
        try:
            plain = cells if mark == "." else np.strings.replace(cells, ",", ".")
            return Parsed(plain.astype(float), np.zeros(len(cells), dtype=bool), "")
        except ValueError:
            pass
    texts, unit = cells.tolist(), None
    numbers: dict[str, float | None] = dict.fromkeys(texts)
    to_python = str.maketrans({" ": "", "d": "e", "D": "e", "." if mark == "," else ",": "", mark: "."})
    for text in numbers:
        digits, own_unit = _split_unit(text)
        if _NUMBER[mark].fullmatch(digits) and unit in (None, own_unit):
            numbers[text], unit = float(digits.translate(to_python)), own_unit
        elif is_missing(text):
            numbers[text] = np.nan
    values = [numbers[text] for text in texts]
    return Parsed(np.array(values, dtype=float), np.array([value is None for value in values]), unit or "")
