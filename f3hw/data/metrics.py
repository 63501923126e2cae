"""How well predictions match their targets."""

from dataclasses import dataclass

import numpy as np

from f3hw.arrays import Floats
from f3hw.data.dataset import Signature


@dataclass(frozen=True)
class Score:
    """Errors for each output in its own units, or a classifier's accuracy. `basis` says on which rows."""

    basis: str
    rows: int
    rmse: tuple[float, ...] = ()
    max_error: tuple[float, ...] = ()
    accuracy: float | None = None
    confusion: tuple[tuple[int, ...], ...] = ()  # [true class][predicted class]
    recall: tuple[float | None, ...] = ()  # of each class; None for one that no row has

    @classmethod
    def of(cls, basis: str, targets: Floats, predicted: Floats, signature: Signature | None = None) -> "Score":
        if signature and signature.classes:
            size = len(signature.classes)
            pairs = signature.class_indices(targets) * size + signature.class_indices(predicted)
            return cls._of_confusion(basis, np.bincount(pairs, minlength=size**2).reshape(size, size))
        errors = np.abs(predicted - targets)
        rmse = np.sqrt(np.mean(errors**2, axis=0))
        return cls(basis, len(targets), tuple(rmse.tolist()), tuple(errors.max(axis=0).tolist()))

    @classmethod
    def _of_confusion(cls, basis: str, counts: np.ndarray) -> "Score":
        totals = counts.sum(axis=1)
        recall = [float(hits / total) if total else None for hits, total in zip(counts.diagonal(), totals, strict=True)]
        confusion = tuple(map(tuple, np.rint(counts).astype(int).tolist()))
        accuracy = float(counts.trace() / totals.sum())
        return cls(basis, round(totals.sum()), accuracy=accuracy, confusion=confusion, recall=tuple(recall))

    def joined(self, distance: "Score", basis: str) -> "Score":
        """The error of something that is this `distance` from what was scored, if the two errors are independent."""
        if self.accuracy is None:
            rmse = np.hypot(self.rmse, distance.rmse)
            worst = np.add(self.max_error, distance.max_error)
            return Score(basis, self.rows, tuple(rmse.tolist()), tuple(worst.tolist()))
        changes = np.array(distance.confusion) + 1e-9 * np.eye(len(self.confusion))
        return self._of_confusion(basis, self.confusion @ (changes / changes.sum(axis=1, keepdims=True)))

    def is_worse_than(self, other: "Score") -> bool:
        if self.accuracy is not None:
            return self.accuracy < (other.accuracy or 0)
        return bool(np.greater(self.rmse, other.rmse).any())
