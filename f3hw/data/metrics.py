"""How well predictions match their targets."""

from dataclasses import dataclass

import numpy as np

from f3hw.arrays import Floats


@dataclass(frozen=True)
class Score:
    """Errors for each output in its own units, or a classifier's accuracy. `basis` says on which rows."""

    basis: str
    rows: int
    rmse: tuple[float, ...] = ()
    max_error: tuple[float, ...] = ()
    accuracy: float | None = None
    confusion: tuple[tuple[int, ...], ...] = ()  # [true class][predicted class]

    @classmethod
    def of(cls, basis: str, targets: Floats, predicted: Floats, classes: int = 0) -> "Score":
        if classes:
            pairs = (targets[:, 0] * classes + predicted[:, 0]).astype(int)
            counts = np.bincount(pairs, minlength=classes**2).reshape(classes, classes)
            confusion = tuple(map(tuple, counts.tolist()))
            return cls(basis, len(targets), accuracy=float(counts.trace() / len(targets)), confusion=confusion)
        errors = np.abs(predicted - targets)
        rmse = np.sqrt(np.mean(errors**2, axis=0))
        return cls(basis, len(targets), tuple(rmse.tolist()), tuple(errors.max(axis=0).tolist()))
