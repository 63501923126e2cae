"""f3hw predict"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from f3hw.arrays import Floats
from f3hw.data.columns import inputs_for
from f3hw.data.csv_text import csv_text
from f3hw.data.dataset import Signature, label_numbers
from f3hw.data.tables import as_table
from f3hw.documents import FIXED, MODEL, obtain
from f3hw.files import TABLE, Location, require_output, write_file
from f3hw.options import Reading, split_options


@dataclass(frozen=True)
class Prediction:
    """`values` is (row, output), with NaN where an input is missing. `labels` has the class of each code."""

    names: tuple[str, ...]
    values: Floats
    labels: dict[int, str | float]
    notes: tuple[str, ...]

    def columns(self) -> dict[str, list]:
        """Numbers or class labels, with None where an input is missing."""
        columns = np.ma.masked_invalid(self.values).T.tolist()
        if self.labels:
            columns[0] = [self.labels.get(code) for code in columns[0]]
        return dict(zip(self.names, columns, strict=True))

    def csv(self) -> str:
        return csv_text(self.columns())


def _labels(signature: Signature) -> dict[int, str | float]:
    """Labels that are numbers stay numbers, so that a spreadsheet reads −1 as one."""
    numbers = label_numbers(signature.classes)
    labels: list = list(signature.classes)
    if numbers is not None:
        labels = [int(number) if number.is_integer() else number for number in numbers.tolist()]
    return dict(zip(signature.class_codes, labels, strict=True))


def predict(model: Any, data: Any, output: Location | None = None, *, serial: Any = None, **options: Any) -> Prediction:
    """Run a float or a fixed-point model on a table, and write a CSV file if `output` is given.

    With `serial`, the board at that port computes the fixed-point model.
    """
    require_output(output, TABLE, model, data)
    chosen = obtain(model, MODEL, FIXED)
    signature = chosen.signature
    x, notes = inputs_for(as_table(data, *split_options(options, Reading)), signature)
    names = tuple(port.name for port in getattr(chosen, "outputs", signature.outputs))
    is_complete = ~np.isnan(x).any(axis=1)
    values = np.full((len(x), len(names)), np.nan)
    if serial is None:
        values[is_complete] = chosen.predict(x[is_complete])
    else:
        from f3hw.boards.client import BoardClient  # loads numba, which a float network does not need

        with BoardClient(chosen, serial) as board:
            values[is_complete] = board.predict(x[is_complete])
    prediction = Prediction(names, values, _labels(signature), tuple(notes))
    if output is not None:
        write_file(output, prediction.csv())
    return prediction
