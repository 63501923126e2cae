"""Writing CSV."""

import csv
import io
from collections.abc import Mapping, Sequence

from f3hw.names import spreadsheet_safe


def _spreadsheet_safe_cells(cells: Sequence) -> Sequence:
    if str not in set(map(type, cells)):  # a quick way past long columns of numbers
        return cells
    return [spreadsheet_safe(cell) if isinstance(cell, str) else cell for cell in cells]


def csv_text(columns: Mapping[str, Sequence]) -> str:
    """Numbers at full precision, None as an empty cell, and text that stays text in a spreadsheet."""
    header = _spreadsheet_safe_cells(list(columns))
    body = [_spreadsheet_safe_cells(column) for column in columns.values()]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(zip(*body, strict=True))
    return text.getvalue()
