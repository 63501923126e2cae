"""Tuning a given rule base with the GA: its rules' weights, or its sets' peaks."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats
from f3hw.errors import InputError
from f3hw.fuzzy.sets import FuzzySet, fuzzy_set
from f3hw.models.rules.base import Linguistic, RuleBase, Term
from f3hw.models.rules.inference import coverage, strengths_of

# Which of a shape's parameters are its peaks.
_PEAKS = {"triangle": (1,), "trapezoid": (1, 2), "pi": (1, 2), "gaussian": (1,), "two-gaussians": (1, 3), "bell": (2,)}
_COLLAPSED = 0.05  # of the largest weight: a rule this faint is worth trying to drop
_TOLERATED_RISE = 0.02  # the share of the objective that a smaller rule base may cost
_HALF_HEIGHT = float(np.sqrt(2 * np.log(2)))  # sigmas from a Gaussian's centre


class Tunables(NamedTuple):
    """The parameters to tune, and the rule base that any values of them make."""

    start: Floats
    bounds: Floats  # (2, knob)
    apply: Callable[[Floats], RuleBase]


def tunable_weights(base: RuleBase, x: Floats | None) -> Tunables:
    """Rows say nothing of a rule that fires on none of them, so its weight stays."""
    weights = np.array([rule.weight for rule in base.rules])
    unweighted = replace(base, rules=tuple(replace(rule, weight=1.0) for rule in base.rules))
    free = np.arange(len(weights)) if x is None else np.flatnonzero(strengths_of(unweighted, x).any(axis=0))
    if not len(free):
        raise InputError("no rule fires on any row of the table")

    def apply(genome: Floats) -> RuleBase:
        rules = list(base.rules)
        for index, weight in zip(free.tolist(), genome.tolist(), strict=True):
            rules[index] = replace(rules[index], weight=weight)
        return replace(base, rules=tuple(rules))

    return Tunables(weights[free], np.repeat([[0.0], [1.0]], len(free), axis=1), apply)


def _half_cut(membership: FuzzySet) -> tuple[float, float]:
    if membership.corners:
        a, b, c, d = membership.corners
        return (a + b) / 2, (c + d) / 2
    if membership.shape == "bell":
        width, _, centre = membership.parameters
        return centre - abs(width), centre + abs(width)
    left_sigma, left_peak = membership.parameters[:2]
    right_sigma, right_peak = membership.parameters[-2:]
    return left_peak - _HALF_HEIGHT * abs(left_sigma), right_peak + _HALF_HEIGHT * abs(right_sigma)


def _with_peaks(term: Term, peaks: Iterator[float]) -> Term:
    """Takes as many values from `peaks` as the term's set has peaks."""
    membership = term.meaning
    if not isinstance(membership, FuzzySet) or membership.shape not in _PEAKS:
        return term
    indices = _PEAKS[membership.shape]
    parameters = list(membership.parameters)
    for index, peak in zip(indices, sorted(islice(peaks, len(indices))), strict=True):
        parameters[index] = peak
    return Term(term.name, fuzzy_set(membership.shape, *parameters))


def tunable_peaks(base: RuleBase) -> Tunables:
    """Each peak stays inside its set's α = 0.5 cut, so that a term keeps its meaning."""
    meanings = [term.meaning for variable in (*base.inputs, *base.outputs) for term in variable.terms]
    start = []
    bounds = []
    for meaning in meanings:
        if isinstance(meaning, FuzzySet):
            for index in _PEAKS.get(meaning.shape, ()):
                start.append(meaning.parameters[index])
                bounds.append(_half_cut(meaning))
    if not start:
        raise InputError("no set of this rule base has a peak to move")

    def apply(genome: Floats) -> RuleBase:
        peaks = iter(genome.tolist())

        def moved(variable: Linguistic) -> Linguistic:
            return replace(variable, terms=tuple(_with_peaks(term, peaks) for term in variable.terms))

        return replace(base, inputs=tuple(map(moved, base.inputs)), outputs=tuple(map(moved, base.outputs)))

    return Tunables(np.array(start), np.array(bounds).T, apply)


def without_collapsed(
    base: RuleBase, grid: Floats, measure: Callable[[RuleBase], float]
) -> tuple[tuple[int, ...], RuleBase]:
    """The rules that can go, numbered from 1, and the rest.

    A weight cancels where its rule fires alone, so a faint rule stays if it is missed or would leave a gap.
    """
    threshold = _COLLAPSED * max(rule.weight for rule in base.rules)
    faint = [number for number, rule in enumerate(base.rules, 1) if rule.weight < threshold]
    error = measure(base)
    error_limit = error + _TOLERATED_RISE * abs(error)
    covered = coverage(base, grid) > 0
    dropped: list[int] = []
    pruned = base
    for candidate in faint:
        rules = tuple(rule for number, rule in enumerate(base.rules, 1) if number not in (*dropped, candidate))
        trial = replace(base, rules=rules)
        if measure(trial) <= error_limit and coverage(trial, grid)[covered].all():
            dropped.append(candidate)
            pruned = trial
    return tuple(dropped), pruned
