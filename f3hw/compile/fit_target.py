"""From a budget to what a search aims at: rows, their targets, and the MSE that a circuit may have on them.

Plenty of clean rows are fitted directly. Noisy or few rows would be overfitted, so there the targets are the float
model's outputs, on and between the rows, and the circuit may stray from them by the slack that the budget leaves.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from f3hw.arrays import Floats
from f3hw.compile.budget import Budget
from f3hw.data.dataset import Dataset
from f3hw.data.metrics import Score
from f3hw.models.model import Model
from f3hw.training.committee import between_neighbours

_MOST_ROWS = 6000
_TAUGHT_ROWS = 2500
_PLENTY = 1000
_CONFIDENCE = 1.5  # standard errors
_FITTED_VALUES = 60  # about how many a search adapts to its rows, which makes them look better than new ones
_PEAK_OVER_RMS = 3.5
_LEVELS = 24  # a column with no more values than this takes none in between


@dataclass(frozen=True)
class FitTarget:
    """`y` is in the user's units, or holds class scores."""

    x: Floats
    y: Floats
    mse_aim: Floats  # for each output: what a search should steer by, whichever limits hold
    mse_limit: Floats | None = None
    unseen_rows: float = np.inf  # that will check `mse_limit`, if it needs a margin for sampling error
    error_limit: float | None = None
    disagreement_limit: float | None = None
    tightness: float = 1.0  # a factor on the budget ratio

    def budget_ratio(self, predicted: Floats) -> float:
        return self.tightness * self._ratio(predicted)

    def _ratio(self, predicted: Floats) -> float:
        """How much of the budget some predictions use, as a ratio of squared errors. At most 1 keeps it."""
        if self.disagreement_limit:
            return float(np.mean(predicted[:, 0] != self.y.argmax(axis=1)) / self.disagreement_limit)
        squares, loads = np.square(predicted - self.y), [0.0]
        if self.mse_limit is not None:
            loads.append((self._mse_bound(squares) / self.mse_limit).max())
        if self.error_limit:
            loads.append(squares.max() / self.error_limit**2)
        return float(max(loads))

    def _mse_bound(self, squares: Floats) -> Floats:
        if self.unseen_rows == np.inf:
            return squares.mean(axis=0)
        margin = _CONFIDENCE * squares.std(axis=0) * np.sqrt(1 / len(squares) + 1 / self.unseen_rows)
        return squares.mean(axis=0) * (1 + _FITTED_VALUES / len(squares)) + margin


def _on_and_between(x: Floats, model: Model, rng: np.random.Generator) -> Floats:
    unit = model.signature.unit_inputs(x)
    between = between_neighbours(unit, max(_TAUGHT_ROWS - len(x), len(x) // 2), rng).clip(0, 1)
    between = between * [v.span for v in model.signature.inputs] + [v.low for v in model.signature.inputs]
    for column, known in zip(between.T, x.T, strict=True):
        if len(levels := np.unique(known)) <= min(_LEVELS, len(x) // 4):
            column[:] = levels[np.abs(column[:, None] - levels).argmin(axis=1)]
    return np.vstack([x, between])


def _room_to_stray(limits: Floats, floats: Floats, rows: int) -> Floats:
    """The MSE d from the float model such that float + d, with the sampling errors of both, stays within the limit."""
    slack = limits - floats
    slack -= np.minimum(_CONFIDENCE * floats * np.sqrt(2 / rows), slack / 4)
    cross = _CONFIDENCE * np.sqrt(floats / rows)
    return (np.sqrt(cross**2 + slack) - cross) ** 2


def fit_target(budget: Budget, model: Model, seen: Dataset, reference: Score, hardest: Sequence[int] = ()) -> FitTarget:
    """`reference` is the float model's score on unseen rows. The `hardest` rows are always among those checked."""
    rng = np.random.default_rng(0)
    rows = seen[np.union1d(rng.permutation(len(seen))[:_MOST_ROWS], hardest).astype(int)]
    if budget.accuracy:
        x = _on_and_between(rows.x, model, rng)
        scores, spare = model.evaluate(x), max((reference.accuracy or 0) - budget.accuracy, 0.005)
        allowance = np.full(scores.shape[1], min(0.01 + spare, 0.1))
        return FitTarget(x, scores - scores[:, :1], allowance, disagreement_limit=spare)
    limits, floats = np.square(budget.rmse) if budget.rmse else None, np.square(reference.rmse)
    is_taught = len(rows) < _PLENTY or (limits is not None and (floats > 0.3 * limits).any())
    if limits is not None and is_taught and (floats < limits).all() and not budget.max_error:
        x, room = _on_and_between(rows.x, model, rng), _room_to_stray(limits, floats, reference.rows)
        return FitTarget(x, model.predict(x), room, room)
    allowance = np.full(len(floats), np.inf) if limits is None else 0.86 * limits
    if budget.max_error:
        misfit = np.abs(model.predict(rows.x) - rows.y)
        spare = np.maximum(budget.max_error - misfit.max(axis=0), 0) / _PEAK_OVER_RMS
        for_peaks = np.maximum((budget.max_error / _PEAK_OVER_RMS) ** 2, 1.1 * np.mean(misfit**2, axis=0) + spare**2)
        allowance = np.minimum(allowance, for_peaks)
    return FitTarget(rows.x, rows.y, allowance, limits, reference.rows, budget.max_error)
