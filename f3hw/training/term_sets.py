"""Term sets from data: the GA chooses each input's number of sets, their overlap and their shape."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from f3hw.arrays import Floats
from f3hw.fuzzy.sets import EVERYTHING, FuzzySet, fuzzy_set
from f3hw.models.rules.base import Term
from f3hw.training.algorithms import Genetic
from f3hw.training.black_box import BlackBox
from f3hw.training.search import Search, Stop

_MOST_SETS = 9  # of one input; the rules multiply with them
_OVERLAPS = (1.0, 1.2, 1.4)  # how far a set reaches, as a share of the way to its neighbour's peak
_SHAPES = ("triangle", "trapezoid", "gaussian")
_TRAPEZOID_TOP = 0.15  # of the way to each neighbour's peak: a flat top that leaves most of the way to the slope
_SIGMA_PER_REACH = 0.42  # gives a Gaussian about the width of the triangle at half height
_NAMES = {
    1: ["any"],
    2: ["low", "high"],
    3: ["low", "medium", "high"],
    5: ["lowest", "low", "medium", "high", "highest"],
}

_SCORED_ROWS = 200  # every candidate inverts a matrix of this size
_CACHED_KERNELS = 256  # bounds their memory
_RIDGE = 0.05  # times the kernel's mean diagonal; less would reward sets that fit noise
_RIDGE_FLOOR = 1e-9  # keeps the matrix invertible
_SET_PENALTY = 1.5  # on the log of the loss, over the root of the rows: more gives fewer rules and a coarser fit
# Squared errors alone would favour sharp borders between classes, which predict worse than wide ones. So they only
# break ties in the error rate, and an offset keeps the last few mistakes from buying more sets.
_SQUARES_WEIGHT = 0.1
_ERROR_RATE_OFFSET = 0.05
_LOSS_FLOOR = 1e-3  # of the targets' variance; a closer fit earns no more sets

# A small GA will do, since each gene has few values. More inputs get more generations, up to a limit.
_INDIVIDUALS = 24
_GENE_BITS = 10
_FEWEST_GENERATIONS = 2
_MOST_GENERATIONS = 8
_INPUTS_PER_GENERATION = 2
_START = (2.5, 0.5, 0.5)  # the genes of two triangles with the least overlap
# One set leaves an input out. With many inputs, most must be, so the range of genes that mean one set grows.
_INPUTS_PER_UNUSED_STEP = 3
_BOUND_MARGIN = 1e-3  # keeps a gene at its upper bound from truncating to a choice that does not exist

# These keep a row in no set, and a constant target, from dividing by zero.
_TINY_DEGREE = 1e-300
_TINY_VARIANCE = 1e-30


class Choice(NamedTuple):
    sets: int
    overlap: float
    shape: str


def _peaks(values: Floats, count: int) -> Floats:
    """The mode of each part of equal probability. The outer ones move to the ends, so that no row lies beyond."""
    ordered = np.sort(values)
    modes = [_mode(part) for part in np.array_split(ordered, count) if len(part)]
    if count == 1:
        return np.array(modes)
    return np.unique([ordered[0], *modes[1:-1], ordered[-1]])


def _mode(ordered: Floats) -> float:
    """The middle of the densest half, which needs no bins."""
    half = len(ordered) // 2
    widths = ordered[half:] - ordered[: len(ordered) - half]
    return ordered[int(np.argmin(widths)) + half // 2]


def sets_for(values: Floats, choice: Choice) -> list[FuzzySet]:
    peaks = _peaks(values, choice.sets)
    if len(peaks) == 1:
        return [EVERYTHING]
    gaps = np.diff(peaks)
    top = _TRAPEZOID_TOP if choice.shape == "trapezoid" else 0.0
    sets = []
    for index, peak in enumerate(peaks):
        before = gaps[max(index - 1, 0)]
        after = gaps[min(index, len(gaps) - 1)]
        a, b, c, d = peak + np.array([-choice.overlap * before, -top * before, top * after, choice.overlap * after])
        if choice.shape == "gaussian":
            left_sigma = _SIGMA_PER_REACH * (peak - a)
            right_sigma = _SIGMA_PER_REACH * (d - peak)
            sets.append(fuzzy_set("two-gaussians", left_sigma, peak, right_sigma, peak))
        elif index == 0:
            sets.append(fuzzy_set("ramp", d, c))
        elif index == len(peaks) - 1:
            sets.append(fuzzy_set("ramp", a, b))
        elif choice.shape == "trapezoid":
            sets.append(fuzzy_set("trapezoid", a, b, c, d))
        else:
            sets.append(fuzzy_set("triangle", a, peak, d))
    return sets


def _shares(values: Floats, choice: Choice) -> Floats:
    """Each set's share of each row, as (set, row)."""
    degrees = np.array([membership(values) for membership in sets_for(values, choice)])
    return degrees / (degrees.sum(axis=0) + _TINY_DEGREE)


class _Scorer:
    """Rewards sets whose joint activations predict the targets, and penalises each set past the second.

    The kernel of two rows is how far they activate the same combinations of sets. Kernel ridge regression then
    gives each row's error under the Sugeno system of all other rows, without listing a single rule.
    """

    def __init__(self, x: Floats, y: Floats, labels: bool) -> None:
        self._means = y.mean(axis=0)
        self._y = y - self._means
        self._labels = y.argmax(axis=1) if labels else None

        @lru_cache(_CACHED_KERNELS)
        def kernel(column: int, choice: Choice) -> Floats:
            shares = _shares(x[:, column], choice)
            return np.einsum("sa,sb->ab", shares, shares)

        self._kernel = kernel

    def _leave_one_out_residuals(self, choices: tuple[Choice, ...]) -> Floats:
        rows = len(self._y)
        kernel = np.ones((rows, rows))
        for column, choice in enumerate(choices):
            if choice.sets > 1:
                kernel *= self._kernel(column, choice)
        ridge = _RIDGE * kernel.trace() / rows
        inverse = np.linalg.inv(kernel + ridge * np.eye(rows) + _RIDGE_FLOOR * np.eye(rows))
        return inverse @ self._y / inverse.diagonal()[:, None]

    def cost(self, choices: tuple[Choice, ...]) -> float:
        residuals = self._leave_one_out_residuals(choices)
        loss = np.mean(residuals**2) / (np.mean(self._y**2) + _TINY_VARIANCE)
        if self._labels is not None:
            predicted = (self._y + self._means - residuals).argmax(axis=1)
            loss = _SQUARES_WEIGHT * loss + _ERROR_RATE_OFFSET + np.mean(predicted != self._labels)
        extra_sets = sum(max(choice.sets - 2, 0) for choice in choices)
        return float(np.log(loss + _LOSS_FLOOR) + _SET_PENALTY * extra_sets / np.sqrt(len(self._y)))


def _decode(genome: Floats, count: int | None) -> tuple[Choice, ...]:
    """Each input has three genes, which truncate to its number of sets, its overlap and its shape."""
    genes = genome.reshape(-1, 3).astype(int).tolist()
    return tuple(Choice(count or max(sets, 1), _OVERLAPS[overlap], _SHAPES[shape]) for sets, overlap, shape in genes)


def _named_terms(values: Floats, choice: Choice) -> tuple[Term, ...]:
    sets = sets_for(values, choice)
    names = _NAMES.get(len(sets)) or [f"near {peak:.3g}" for peak in _peaks(values, choice.sets)]
    return tuple(map(Term, names, sets))


def derive_terms(x: Floats, y: Floats, labels: bool, count: int | None, seed: int) -> list[tuple[Term, ...]]:
    """The rows must be in random order. `count` fixes the number of sets."""
    inputs = x.shape[1]
    cost = cache(_Scorer(x[:_SCORED_ROWS], y[:_SCORED_ROWS], labels).cost)
    low = [1 - inputs / _INPUTS_PER_UNUSED_STEP, 0, 0]
    high = np.array([_MOST_SETS + 1, len(_OVERLAPS), len(_SHAPES)]) - _BOUND_MARGIN
    problem = BlackBox(lambda genome: cost(_decode(genome, count)), np.tile([low, high], inputs))
    algorithm = Genetic(_INDIVIDUALS, _GENE_BITS, start=np.tile(_START, inputs))
    generations = min(_FEWEST_GENERATIONS + inputs // _INPUTS_PER_GENERATION, _MOST_GENERATIONS)
    with threadpool_limits(1):
        best = Search(problem, Stop(generations), seed, jobs=1).run(algorithm)
    if best.stopped == "interrupted":
        raise KeyboardInterrupt
    return [_named_terms(values, choice) for values, choice in zip(x.T, _decode(best.genome, count), strict=True)]
