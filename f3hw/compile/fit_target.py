"""What a strategy aims at: some inputs, the values wanted there, and how far a circuit may be from them."""

from dataclasses import dataclass, replace

import numpy as np

from f3hw.arrays import Floats
from f3hw.data.dataset import Signature

_CONFIDENCE = 2.5  # standard errors between a circuit's MSE and its limit, so that test rows seldom fail it
_FITTED_VALUES = 60  # about how many a search adapts to its points, which makes them look better than new ones


@dataclass(frozen=True)
class FitTarget:
    """`y` is in the user's units, or holds class scores. Each limit has an entry for each of its columns."""

    signature: Signature
    x: Floats
    y: Floats
    mse_aim: Floats  # what a search should steer by, whichever limits hold
    mse_limit: Floats | None = None
    error_limit: Floats | None = None
    disagreement_limit: float | None = None  # the share of points that may get another class,
    class_limit: float = 1.0  # and the share of each class's
    typical_points: int | None = None  # these come first. The others were added for being rare or hard.
    test_rows: float | None = None  # that `mse_limit` must hold on too, if it needs a margin for sampling error
    tightness: float = 1.0  # a factor on the budget ratio
    probabilities: Floats | None = None  # with these, a change of class counts only by the accuracy that it loses

    @property
    def coarseness(self) -> float:
        """The finest RMSE aimed at, as a share of its target's deviation."""
        return float(np.sqrt(np.min(self.mse_aim / self.y.var(axis=0).clip(np.finfo(float).tiny ** 0.25))))

    def budget_ratio(self, predicted: Floats) -> float:
        """How much of the budget some outputs at `x` use, as a ratio of squared errors. At most 1 keeps it."""
        return self.tightness * (self._class_ratio if self.signature.classes else self._error_ratio)(predicted)

    def _class_ratio(self, predicted: Floats) -> float:
        wanted = self.y.argmax(axis=1)
        given = self.signature.class_indices(predicted)
        if self.probabilities is None:
            best = np.ones(len(wanted))
            hits = (given == wanted).astype(float)
        else:
            best = self.probabilities.max(axis=1)
            hits = self.probabilities[np.arange(len(given)), given]
        overall = (best - hits)[: self.typical_points].mean() / (self.disagreement_limit or 1e-9)
        possible = np.bincount(wanted, best, self.y.shape[1])
        recall_lost = (possible - np.bincount(given, hits, len(possible))) / np.maximum(possible, 1)
        return float(max(overall, recall_lost.max() / self.class_limit))

    def _error_ratio(self, predicted: Floats) -> float:
        squares = np.square(predicted - self.y)
        ratios = [0.0]
        if self.mse_limit is not None:
            ratios.append((self._mse_bound(squares[: self.typical_points]) / self.mse_limit).max())
        if self.error_limit is not None:
            ratios.append((squares.max(axis=0) / self.error_limit**2).max())
        return float(max(ratios))

    def _mse_bound(self, squares: Floats) -> Floats:
        if self.test_rows is None:
            return squares.mean(axis=0)
        margin = _CONFIDENCE * squares.std(axis=0) * np.sqrt(1 / len(squares) + 1 / self.test_rows)
        return squares.mean(axis=0) * (1 + _FITTED_VALUES / len(squares)) + margin

    def with_points(self, x: Floats, y: Floats) -> "FitTarget":
        typical = self.typical_points or len(self.x)
        return replace(self, x=np.vstack([self.x, x]), y=np.vstack([self.y, y]), typical_points=typical)
