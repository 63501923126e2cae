"""Writing CSV."""

import csv
import io
from collections.abc import Mapping, Sequence

from f3hw.names import spreadsheet_safe


def csv_text(columns: Mapping[str, Sequence]) -> str:
    """Numbers at full precision, None as an empty cell, and text that stays text in a spreadsheet."""

    def safe(column: Sequence) -> Sequence:
        if str not in set(map(type, column)):
            return column
        return [spreadsheet_safe(cell) if isinstance(cell, str) else cell for cell in column]

    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(safe(list(columns)))
    writer.writerows(zip(*map(safe, columns.values()), strict=True))
    return text.getvalue()
