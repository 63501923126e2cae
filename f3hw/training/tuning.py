"""Tuning a given rule base with the GA: its rules' weights, or its sets' peaks."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats
from f3hw.errors import InputError
from f3hw.fuzzy.sets import FuzzySet, fuzzy_set
from f3hw.models.rules.base import Linguistic, RuleBase, Term
from f3hw.models.rules.inference import coverage, strengths_of

_PEAKS = {"triangle": (1,), "trapezoid": (1, 2), "pi": (1, 2), "gaussian": (1,), "two-gaussians": (1, 3), "bell": (2,)}
_COLLAPSED = 0.05  # of the largest weight
_BEARABLE = 0.02  # a rise of the objective
_HALF_HEIGHT = float(np.sqrt(2 * np.log(2)))  # sigmas from a Gaussian's centre


class Knobs(NamedTuple):
    start: Floats
    bounds: Floats  # (2, knob)
    apply: Callable[[Floats], RuleBase]


def weight_knobs(base: RuleBase, x: Floats | None) -> Knobs:
    """Rows say nothing of a rule that fires on none of them, so its weight stays."""
    weights = np.array([rule.weight for rule in base.rules])
    unweighted = replace(base, rules=tuple(replace(rule, weight=1.0) for rule in base.rules))
    free = np.arange(len(weights)) if x is None else np.flatnonzero(strengths_of(unweighted, x).any(axis=0))
    if not len(free):
        raise InputError("no rule fires on any row of the table")

    def apply(genome: Floats) -> RuleBase:
        chosen = dict(zip(free.tolist(), genome.tolist(), strict=True))
        return replace(
            base, rules=tuple(replace(own, weight=chosen.get(at, own.weight)) for at, own in enumerate(base.rules))
        )

    return Knobs(weights[free], np.repeat([[0.0], [1.0]], len(free), axis=1), apply)


def _half_cut(own: FuzzySet) -> tuple[float, float]:
    if own.corners:
        a, b, c, d = own.corners
        return (a + b) / 2, (c + d) / 2
    if own.shape == "bell":
        return own.parameters[2] - abs(own.parameters[0]), own.parameters[2] + abs(own.parameters[0])
    (left, low), (right, high) = own.parameters[:2], own.parameters[-2:]
    return low - _HALF_HEIGHT * abs(left), high + _HALF_HEIGHT * abs(right)


def peak_knobs(base: RuleBase) -> Knobs:
    """Each peak stays inside its set's α = 0.5 cut, so that a term keeps its meaning."""
    sets = [term.meaning for own in (*base.inputs, *base.outputs) for term in own.terms]
    peaks = [(own, at) for own in sets if isinstance(own, FuzzySet) for at in _PEAKS.get(own.shape, ())]
    if not peaks:
        raise InputError("no set of this rule base has a peak to move")

    def apply(genome: Floats) -> RuleBase:
        values = iter(genome.tolist())

        def moved(term: Term) -> Term:
            if not isinstance(own := term.meaning, FuzzySet) or own.shape not in _PEAKS:
                return term
            chosen = dict(zip(_PEAKS[own.shape], sorted(next(values) for _ in _PEAKS[own.shape]), strict=True))
            return Term(term.name, fuzzy_set(own.shape, *(chosen.get(at, p) for at, p in enumerate(own.parameters))))

        def side(variables: tuple[Linguistic, ...]) -> tuple[Linguistic, ...]:
            return tuple(replace(own, terms=tuple(map(moved, own.terms))) for own in variables)

        return replace(base, inputs=side(base.inputs), outputs=side(base.outputs))

    return Knobs(
        np.array([own.parameters[at] for own, at in peaks]), np.array([_half_cut(own) for own, _ in peaks]).T, apply
    )


def without_collapsed(
    base: RuleBase, grid: Floats, measure: Callable[[RuleBase], float]
) -> tuple[tuple[int, ...], RuleBase]:
    """The rules that can go, numbered from 1, and the rest.

    A weight cancels where its rule fires alone, so a faint rule stays if it is missed or would leave a gap.
    """
    floor, gone, kept = _COLLAPSED * max(rule.weight for rule in base.rules), list[int](), base
    error, covered = measure(base), coverage(base, grid) > 0
    for number in (number for number, rule in enumerate(base.rules, 1) if rule.weight < floor):
        trial = replace(base, rules=tuple(rule for at, rule in enumerate(base.rules, 1) if at not in (*gone, number)))
        if measure(trial) <= error + _BEARABLE * abs(error) and coverage(trial, grid)[covered].all():
            gone, kept = [*gone, number], trial
    return tuple(gone), kept
