"""Term sets from data: the GA chooses each input's number of sets, their overlap and their shape."""

from functools import cache, lru_cache, reduce
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from f3hw.arrays import Floats
from f3hw.fuzzy.sets import EVERYTHING, FuzzySet, fuzzy_set
from f3hw.models.rules.base import Term
from f3hw.training.algorithms import Genetic
from f3hw.training.black_box import BlackBox
from f3hw.training.search import Search, Stop

_MOST_SETS = 9
_OVERLAPS = (1.0, 1.2, 1.4)  # how far a set reaches, as a share of the way to its neighbour's peak
_SHAPES = ("triangle", "trapezoid", "gaussian")
_NAMES = {
    1: ["any"],
    2: ["low", "high"],
    3: ["low", "medium", "high"],
    5: ["lowest", "low", "medium", "high", "highest"],
}
_JUDGED_ROWS = 200
_KEPT_LINKS = 256
_RIDGE = 0.05
_SET_PRICE = 1.5


class Choice(NamedTuple):
    sets: int
    overlap: float
    shape: str


def _peaks(values: Floats, count: int) -> Floats:
    """The mode of each part of equal probability. The outer ones move to the ends, so that no row lies beyond."""
    ordered, modes = np.sort(values), []
    for part in (own for own in np.array_split(ordered, count) if len(own)):
        half = len(part) // 2  # the middle of the densest half is a mode that needs no bins
        start = int(np.argmin(part[half:] - part[: len(part) - half]))
        modes.append(part[start + half // 2])
    return np.unique([ordered[0], *modes[1:-1], ordered[-1]][:count] if count > 1 else modes)


def sets_for(values: Floats, choice: Choice) -> list[FuzzySet]:
    peaks, sets = _peaks(values, choice.sets), []
    if len(peaks) == 1:
        return [EVERYTHING]
    gaps = np.diff(peaks)
    for at, peak in enumerate(peaks):
        before, after = gaps[max(at - 1, 0)], gaps[min(at, len(gaps) - 1)]
        top = 0.15 * (choice.shape == "trapezoid")
        a, b, c, d = peak + np.array([-choice.overlap * before, -top * before, top * after, choice.overlap * after])
        if choice.shape == "gaussian":
            sets.append(fuzzy_set("two-gaussians", 0.42 * (peak - a), peak, 0.42 * (d - peak), peak))
        elif at in (0, len(peaks) - 1):
            sets.append(fuzzy_set("ramp", a, b) if at else fuzzy_set("ramp", d, c))
        else:
            sets.append(fuzzy_set("trapezoid", a, b, c, d) if top else fuzzy_set("triangle", a, peak, d))
    return sets


def _shares(values: Floats, choice: Choice) -> Floats:
    """Each set's share of each row, as (set, row)."""
    degrees = np.array([own(values) for own in sets_for(values, choice)])
    return degrees / (degrees.sum(axis=0) + 1e-300)


class _Judge:
    """Rewards sets whose joint activations foretell the targets, and prices each set past the second.

    Two rows are linked as far as they activate the same combinations of sets. From those links, ridge regression
    gives each row's error under the Sugeno system of all other rows, without listing a single rule.
    """

    def __init__(self, x: Floats, y: Floats, labels: bool) -> None:
        self._y, self._labels = y - y.mean(axis=0), y.argmax(axis=1) if labels else None
        self._means = y.mean(axis=0)

        @lru_cache(_KEPT_LINKS)
        def links(column: int, choice: Choice) -> Floats:
            shares = _shares(x[:, column], choice)
            return np.einsum("sa,sb->ab", shares, shares)

        self._links = links

    def unfitness(self, choices: tuple[Choice, ...]) -> float:
        y, rows = self._y, len(self._y)
        links = reduce(
            np.multiply, (self._links(*pair) for pair in enumerate(choices) if pair[1].sets > 1), np.ones((rows, rows))
        )
        inverse = np.linalg.inv(links + _RIDGE * links.trace() / rows * np.eye(rows) + 1e-9 * np.eye(rows))
        misses = inverse @ y / inverse.diagonal()[:, None]
        loss = np.mean(misses**2) / (np.mean(y**2) + 1e-30)
        if self._labels is not None:
            # Squared errors alone would favour sharp borders between classes, which predict worse than wide ones.
            loss = 0.1 * loss + 0.05 + np.mean((y + self._means - misses).argmax(axis=1) != self._labels)
        size = sum(max(own.sets - 2, 0) for own in choices)
        return float(np.log(loss + 1e-3) + _SET_PRICE * size / np.sqrt(rows))


def derive_terms(x: Floats, y: Floats, labels: bool, count: int | None, seed: int) -> list[tuple[Term, ...]]:
    """The rows must be in random order. `count` fixes the number of sets."""
    inputs, unfitness = x.shape[1], cache(_Judge(x[:_JUDGED_ROWS], y[:_JUDGED_ROWS], labels).unfitness)

    def choices(genome: Floats) -> tuple[Choice, ...]:
        genes = genome.reshape(-1, 3).astype(int).tolist()
        return tuple(
            Choice(count or max(sets, 1), _OVERLAPS[overlap], _SHAPES[shape]) for sets, overlap, shape in genes
        )

    # One set leaves an input out. With many inputs, most must be.
    lows, highs = [1 - inputs / 3, 0, 0], np.array([_MOST_SETS + 1, len(_OVERLAPS), len(_SHAPES)]) - 1e-3
    problem = BlackBox(lambda genome: unfitness(choices(genome)), np.tile([lows, highs], inputs))
    algorithm = Genetic(24, 10, start=np.tile([2.5, 0.5, 0.5], inputs))
    with threadpool_limits(1):
        best = Search(problem, Stop(generations=2 + min(inputs, 12) // 2), seed, 1).run(algorithm)
    if best.stopped == "interrupted":
        raise KeyboardInterrupt
    terms = []
    for values, choice in zip(x.T, choices(best.genome), strict=True):
        sets = sets_for(values, choice)
        names = _NAMES.get(len(sets)) or [f"near {peak:.3g}" for peak in _peaks(values, choice.sets)]
        terms.append(tuple(map(Term, names, sets)))
    return terms
