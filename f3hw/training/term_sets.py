"""Term sets from data: the GA chooses each input's number of sets, their overlap and their shape."""

from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats
from f3hw.fuzzy.sets import FuzzySet, fuzzy_set
from f3hw.rules.base import Term
from f3hw.training.algorithms import Genetic
from f3hw.training.black_box import BlackBox
from f3hw.training.search import Search, Stop

_MOST_SETS = 9
_OVERLAPS = (0.8, 1.0, 1.2)  # how far a set reaches, as a share of the way to its neighbour's peak
_SHAPES = ("triangle", "trapezoid", "gaussian")
_NAMES = {
    1: ["any"],
    2: ["low", "high"],
    3: ["low", "medium", "high"],
    5: ["lowest", "low", "medium", "high", "highest"],
}
_BETWEEN_INPUTS = 0.05  # the worth of a link between two inputs, beside one between an input and a target
_OVERLAP_PRICE = 0.1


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
        return [fuzzy_set("ramp", -1e150, -1e150)]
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


def _shares(sets: list[FuzzySet], values: Floats) -> Floats:
    degrees = np.array([own(values) for own in sets])
    return degrees / (degrees.sum(axis=0) + 1e-300)


def _information(first: Floats, second: Floats) -> float:
    """How far the joint activations of two variables' sets are from those of unrelated variables."""
    joint = np.einsum("ar,br->ab", first, second) / first.shape[1] + 1e-12
    return float((joint * np.log(joint / np.outer(joint.sum(axis=1), joint.sum(axis=0)))).sum())


def derive_terms(x: Floats, y: Floats, labels: bool, count: int | None, seed: int) -> list[tuple[Term, ...]]:
    """`y` holds targets, or with `labels` a column of 0 and 1 for each class. `count` fixes the number of sets."""
    rows, inputs = x.shape
    targets = [y.T] if labels else [_shares(sets_for(own, Choice(7, 1.0, "triangle")), own) for own in y.T]

    @cache
    def shares(column: int, choice: Choice) -> Floats:
        return _shares(sets_for(x[:, column], choice), x[:, column])

    @cache
    def merit(column: int, choice: Choice) -> float:
        own = shares(column, choice)
        shared = float(1 - np.square(own).sum(axis=0).mean())
        # A class has sharp borders. A number is interpolated, which needs overlap: a third is that of plain triangles.
        misfit = _OVERLAP_PRICE * shared if labels else 2 * abs(shared - 1 / 3)
        return float(np.mean([_information(own, target) for target in targets])) - misfit

    link = cache(lambda a, b: _information(shares(*a), shares(*b)))

    def choices(genome: Floats) -> list[Choice]:
        genes = genome.reshape(-1, 3).astype(int).tolist()
        return [Choice(count or number, _OVERLAPS[overlap], _SHAPES[shape]) for number, overlap, shape in genes]

    def unfitness(genome: Floats) -> float:
        chosen = list(enumerate(choices(genome)))
        links = sum(link(*pair) for pair in combinations(chosen, 2)) / max(inputs - 1, 1)
        # Each combination of sets may become a rule, and rules need rows.
        crowding = (
            np.prod([float(own.sets) for _, own in chosen]) / rows + 0.01 * sum(own.sets for _, own in chosen) * labels
        )
        return float(0.25 * crowding - sum(merit(*own) for own in chosen) - _BETWEEN_INPUTS * links)

    bounds = np.tile([[1, 0, 0], [_MOST_SETS + 0.999, len(_OVERLAPS) - 0.001, len(_SHAPES) - 0.001]], inputs)
    search = Search(BlackBox(unfitness, bounds), Stop(generations=2 + inputs // 2), seed, 1)
    terms = []
    for values, choice in zip(
        x.T, choices(search.run(Genetic(32, 10, start=bounds[0] + np.tile([1, 1, 0], inputs))).genome), strict=True
    ):
        sets = sets_for(values, choice)
        names = _NAMES.get(len(sets)) or [f"near {peak:.3g}" for peak in _peaks(values, choice.sets)]
        terms.append(tuple(map(Term, names, sets)))
    return terms
