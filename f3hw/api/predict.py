"""f3hw predict"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from f3hw.arrays import Floats
from f3hw.data.columns import inputs_for
from f3hw.data.csv_text import csv_text
from f3hw.data.tables import as_table
from f3hw.documents import obtain
from f3hw.files import Location, write_file
from f3hw.options import Reading, split_options


@dataclass(frozen=True)
class Prediction:
    """`values` is (row, output), with NaN where an input is missing. A class is its index in `classes`."""

    names: tuple[str, ...]
    values: Floats
    classes: tuple[str, ...]
    notes: tuple[str, ...]

    def columns(self) -> dict[str, list]:
        """Numbers or class labels, with None where an input is missing."""
        missing = np.isnan(self.values)
        cells = np.array(self.classes)[np.nan_to_num(self.values).astype(int)] if self.classes else self.values
        return dict(zip(self.names, np.ma.array(cells, mask=missing).T.tolist(), strict=True))

    def csv(self) -> str:
        return csv_text(self.columns())


def predict(model: Any, data: Any, output: Location | None = None, *, serial: Any = None, **options: Any) -> Prediction:
    """Run a float or a fixed-point model on a table, and write a CSV file if `output` is given.

    With `serial`, the board at that port computes the fixed-point model.
    """
    chosen = obtain(model, "f3hw-model", "f3hw-fixed")
    signature = chosen.signature
    x, notes = inputs_for(as_table(data, *split_options(options, Reading)), signature)
    complete, values = ~np.isnan(x).any(axis=1), np.full((len(x), len(signature.outputs)), np.nan)
    if serial is None:
        values[complete] = chosen.predict(x[complete])
    else:
        from f3hw.boards.client import BoardClient  # loads numba, which a float network does not need

        with BoardClient(chosen, serial) as board:
            values[complete] = board.predict(x[complete])
    prediction = Prediction(tuple(v.name for v in signature.outputs), values, signature.classes, tuple(notes))
    if output is not None:
        write_file(output, prediction.csv())
    return prediction
