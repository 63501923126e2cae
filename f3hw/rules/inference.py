"""Running a rule base on rows."""

from collections.abc import Callable, Sequence
from functools import lru_cache, reduce

import numpy as np

from f3hw.arrays import Floats
from f3hw.rules.base import Clause, RuleBase
from f3hw.rules.defuzzifiers import defuzzify
from f3hw.rules.gates import FloatGates
from f3hw.rules.outputs import cut_polynomials, has_polynomials, position_of, sample

_DEGREES_AT_ONCE = 1 << 17  # what fits a core's cache
TRACE = 0.01  # a strength below this is a trace


Finisher = Callable[[Floats, Floats], Floats]  # from (conclusion, row) strengths and (input, row) columns


def _finisher(base: RuleBase, number: int, clauses: Sequence[Clause], cells: int | None) -> Finisher:
    output = base.outputs[number]
    if base.is_sugeno:
        positions = [position_of(output, clause.term) for clause in clauses]
        offsets, sloped = np.array([own.offset for own in positions]), any(own.slopes for own in positions)
        slopes = np.array([own.slopes or [0.0] * len(base.inputs) for own in positions])

        def weighted(strengths: Floats, columns: Floats) -> Floats:
            total = np.einsum("c,cr->r", offsets, strengths)
            if sloped:
                total += (np.einsum("ci,cr->ir", slopes, strengths) * columns).sum(axis=0)
            return total if base.defuzzifier == "weighted-sum" else total / strengths.sum(axis=0)

        return weighted
    if has_polynomials(base, output, clauses):
        middle = (output.low + output.high) / 2
        corners = np.array([output.set(clause.term).corners for clause in clauses]) - middle
        areas, moments = (np.array(side)[:, :, None] for side in cut_polynomials(*corners.T))

        def centre_of_sums(w: Floats, _: Floats) -> Floats:
            moment = (w * (moments[0] + w * (moments[1] + w * moments[2]))).sum(axis=0)
            return middle + moment / (w * (areas[0] + w * areas[1])).sum(axis=0)

        return centre_of_sums
    samples = sample(base, output, clauses, cells)
    return lambda strengths, _: defuzzify(base, samples, strengths)


def _over_chunks(base: RuleBase, x: Floats, width: int, compute: Callable[[FloatGates], Sequence[Floats]]) -> Floats:
    result, size = np.empty((len(x), width)), max(_DEGREES_AT_ONCE // (len(base.rules) + 8), 1024)
    for start in range(0, len(x), size):
        result[start : start + size].T[:] = compute(
            FloatGates(np.ascontiguousarray(x[start : start + size].T, dtype=float))
        )
    return result


def infer(base: RuleBase, x: Floats, cells: int | None = None) -> Floats:
    """Outputs as (row, output). `cells` samples the output sets as coarsely as a circuit would."""
    finisher = lru_cache(lambda number, clauses: _finisher(base, number, clauses, cells))

    def outputs(gates: FloatGates) -> list[Floats]:
        strengths, columns = base.strengths(gates), []
        for number, output in enumerate(base.outputs):
            values = np.full(gates.columns.shape[1], np.nan)
            if activations := base.activations(gates, strengths, number):
                clauses, degrees = zip(*activations, strict=True)
                with np.errstate(invalid="ignore", divide="ignore"):
                    values = finisher(number, clauses)(np.array(degrees), gates.columns)
            values[~np.isfinite(values)] = output.fallback
            columns.append(values)
        return columns

    return _over_chunks(base, x, len(base.outputs), outputs)


def strengths_of(base: RuleBase, x: Floats) -> Floats:
    """How strongly each rule fires, as (row, rule)."""
    return _over_chunks(base, x, len(base.rules), base.strengths)


def coverage(base: RuleBase, x: Floats) -> Floats:
    """For each row, the strength of the strongest conclusion on the output that is worst served."""

    def weakest(gates: FloatGates) -> list[Floats]:
        strengths, none = base.strengths(gates), np.zeros(gates.columns.shape[1])
        by_output = [base.activations(gates, strengths, number) for number in range(len(base.outputs))]
        return [np.min([reduce(np.maximum, (w for _, w in own), none) for own in by_output], axis=0).clip(0, 1)]

    return _over_chunks(base, x, 1, weakest)[:, 0]
