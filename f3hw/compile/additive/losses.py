"""The losses of sums of tables. Each holds the sums on every point, and tells a table what its entries would cost."""

from typing import NamedTuple, Protocol

import numpy as np

from f3hw.arrays import Floats
from f3hw.compile.additive.entries import LEVEL_BITS, LEVELS, MOMENTS
from f3hw.compile.additive.model import Term
from f3hw.numerics.jit import jitable, kernel

_NUMBER_PRIOR = 5.0  # in points of average weight
_LEVEL_PRIOR = 0.01  # which settles only the entries that few points reach
_MOST_LEVEL_LOGIT = 2.0  # between two levels. Where a class never occurs, entries would otherwise grow for ever.
BIAS_PLACES = 3  # of a class's bias. The order of a tournament settles its ties, so fractions cost nothing.
_BIAS_STEP = 2.0**-BIAS_PLACES
_MOST_LOGIT = 36  # whose exponential can still be squared in float32
_MOST_ODDS = np.float32(np.exp(_MOST_LOGIT))
_MOST_DRIFT = 8  # of the winning logits, before they are centred again
_LEAST_PROBABILITY = 1e-6  # smaller ones would make denormal products, which are slow
_BLOCK = 256  # points, whose scratch space stays in the first cache


class Grid(NamedTuple):
    """A table's entries are chosen as `offset + (level << shift)`."""

    offset: float
    shift: int
    middle: float  # the level of an entry about which nothing is known


class Loss(Protocol):
    run_length: int
    prior: float
    sums: np.ndarray  # (sum, point)
    free_sums: range  # those that take tables

    def grid_for(self, term: Term, mean: float, rng: np.random.Generator) -> Grid:
        """One that holds the table's present entries, whose `mean` is over the points."""

    def fill_runs(self, number: int, rest: np.ndarray, step: float, runs: np.ndarray, importance: np.ndarray) -> None:
        """For a table of sum `number`, which is `rest` at level 0, and rises by `step` a level."""

    def best_offset(self, number: int, runs: np.ndarray, importance: np.ndarray) -> float:
        """To add to a sum. The arrays are scratch space."""

    def set_sum(self, number: int, values: np.ndarray) -> None: ...

    def total(self) -> float: ...


class SquaredLoss:
    run_length = MOMENTS
    prior = _NUMBER_PRIOR

    def __init__(self, targets: Floats, weights: Floats) -> None:
        """Both are (sum, point)."""
        self._targets = np.ascontiguousarray(targets, dtype=np.float32)
        self._weights = np.ascontiguousarray(weights, dtype=np.float32)
        self.sums = np.zeros_like(self._targets)
        self.free_sums = range(len(targets))

    def grid_for(self, term: Term, mean: float, rng: np.random.Generator) -> Grid:
        return Grid(mean, 0, 0.0)

    def fill_runs(self, number: int, rest: np.ndarray, step: float, runs: np.ndarray, importance: np.ndarray) -> None:
        importance[:] = self._weights[number]
        runs[:, 0] = importance
        runs[:, 1] = importance * (self._targets[number] - rest)

    def best_offset(self, number: int, runs: np.ndarray, importance: np.ndarray) -> float:
        return float(np.average(self._targets[number] - self.sums[number], weights=self._weights[number]))

    def set_sum(self, number: int, values: np.ndarray) -> None:
        self.sums[number] = values

    def total(self) -> float:
        return float(np.sum(self._weights * np.square(self._targets - self.sums), dtype=float))


@jitable
def _fill_level_losses(
    odds: np.ndarray,
    targets: np.ndarray,
    number: int,
    rest_odds: np.ndarray,
    factors: np.ndarray,
    scratch: np.ndarray,
    runs: np.ndarray,
    importance: np.ndarray,
) -> None:
    """Each run starts from its least loss, which keeps the digits of float32 for the differences."""
    dots = scratch[LEVELS]
    squares = scratch[LEVELS + 1]
    least = scratch[LEVELS + 2]
    for first in range(0, len(importance), _BLOCK):
        count = min(_BLOCK, len(importance) - first)
        most = importance[first:]
        for point in range(count):
            dots[point] = squares[point] = least[point] = 0
            most[point] = -1
        for other in range(len(odds)):
            other_odds = odds[other, first:]
            target = targets[other, first:]
            for point in range(count if other != number else 0):
                dots[point] += target[point] * other_odds[point]
                squares[point] += other_odds[point] * other_odds[point]
        target = targets[number, first:]
        lowest_odds = rest_odds[first:]
        for level in range(LEVELS):
            losses = scratch[level]
            factor = factors[level]
            for point in range(count):
                raised = min(lowest_odds[point] * factor, _MOST_ODDS)
                losses[point] = -(dots[point] + target[point] * raised) / np.sqrt(squares[point] + raised * raised)
            for point in range(count):
                least[point] = min(least[point], losses[point])
                most[point] = max(most[point], losses[point])
        block = runs[first:]
        for point in range(count):
            most[point] -= least[point]
            for level in range(LEVELS):
                block[point, level] = scratch[level, point] - least[point]


_level_losses = kernel(_fill_level_losses)


class SphericalLoss:
    """The spherical score of the softmax: 1 − cos of its angle to the true probabilities.

    Like cross-entropy it is least at those probabilities. But it is bounded, so no cells go to points that stay wrong.
    """

    run_length = LEVELS
    prior = _LEVEL_PRIOR

    def __init__(self, probabilities: Floats, logit_step: float) -> None:
        """`probabilities` is (class, point). Of two classes, the first needs no tables."""
        self._targets = np.ascontiguousarray(probabilities.clip(_LEAST_PROBABILITY), dtype=np.float32)
        self._logit_step = np.float32(logit_step)
        self._most_shift = max(int(np.log2(_MOST_LEVEL_LOGIT / logit_step)), 0)
        self._odds = np.ones_like(self._targets)
        self._centre = np.float32(0)
        self._best = float(np.linalg.norm(self._targets, axis=0).sum(dtype=float))
        self.sums = np.zeros_like(self._targets)
        self.free_sums = range(len(probabilities) == 2, len(probabilities))

    def _odds_at(self, values: np.ndarray) -> np.ndarray:
        logits = self._logit_step * values
        return np.exp(logits.clip(-_MOST_LOGIT, _MOST_LOGIT, out=logits), out=logits)

    def grid_for(self, term: Term, mean: float, rng: np.random.Generator) -> Grid:
        if term.width:
            shift = int(
                rng.integers(max(term.shift + term.width - LEVEL_BITS, 0), min(term.shift, self._most_shift) + 1)
            )
            span = ((1 << term.width) - 1) << (term.shift - shift)
            first = int(rng.integers(LEVELS - span))
        else:
            shift = int(rng.integers(self._most_shift + 1))
            first = LEVELS // 2 - int(rng.integers(2))
        return Grid(-(first << shift), shift, first + mean / (1 << shift))

    def fill_runs(self, number: int, rest: np.ndarray, step: float, runs: np.ndarray, importance: np.ndarray) -> None:
        factors = self._odds_at(step * np.arange(LEVELS, dtype=np.float32))
        rest_odds = self._odds_at(rest - self._centre)
        scratch = np.empty((LEVELS + 3, _BLOCK), dtype=np.float32)
        _level_losses(self._odds, self._targets, number, rest_odds, factors, scratch, runs, importance)

    def best_offset(self, number: int, runs: np.ndarray, importance: np.ndarray) -> float:
        lowest = -_BIAS_STEP * (LEVELS // 2)
        self.fill_runs(number, self.sums[number] + lowest, _BIAS_STEP, runs, importance)
        offsets = lowest + _BIAS_STEP * np.arange(LEVELS)
        return float(offsets[np.argmin(np.einsum("pl->l", runs) + self.prior * offsets**2)])

    def set_sum(self, number: int, values: np.ndarray) -> None:
        self.sums[number] = values
        self._odds[number] = self._odds_at(values - self._centre)
        winning = self.sums[:, :_BLOCK].max(axis=0).mean()
        if self._logit_step * abs(winning - self._centre) > _MOST_DRIFT:
            self._centre = winning
            self._odds = self._odds_at(self.sums - winning)

    def total(self) -> float:
        dots = np.einsum("cp,cp->p", self._odds, self._targets)
        lengths = np.sqrt(np.einsum("cp,cp->p", self._odds, self._odds))
        return self._best - float(np.sum(dots / lengths, dtype=float))
