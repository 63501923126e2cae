"""From conclusions and their strengths to one number, on sampled sets."""

from enum import IntEnum

import numpy as np

from f3hw.arrays import Floats, Ints
from f3hw.models.rules.base import ALGEBRAIC, STANDARD, RuleBase
from f3hw.models.rules.outputs import Samples
from f3hw.numerics.jit import jitable, kernel

_TIE = 1 - 1e-12
_ROWS_AT_ONCE = 64


class _Method(IntEnum):
    CENTROID = 0
    BISECTOR = 1
    FIRST_OF_MAXIMA = 2
    MEAN_OF_MAXIMA = 3
    LAST_OF_MAXIMA = 4


@jitable
def _add_implied(heights: Floats, curve: Floats, strength: float, scales: bool, sums: bool) -> None:
    for at in range(len(heights)):
        implied = strength * curve[at] if scales else min(strength, curve[at])
        heights[at] = heights[at] + implied if sums else max(heights[at], implied)


@jitable
def _reduce(heights: Floats, points: Floats, widths: Floats, method: int) -> tuple[float, float]:
    """The value of one aggregated set, and a mass that is 0 if the set is empty. Spoils `heights`."""
    if method >= _Method.FIRST_OF_MAXIMA.value:
        peak = 0.0
        for height in heights:
            peak = max(peak, height)
        for at in range(len(heights)):
            heights[at] = heights[at] >= _TIE * peak > 0
    mass = moment = 0.0
    for at in range(len(heights)):
        mass += heights[at] * widths[at]
        moment += heights[at] * widths[at] * points[at]
    if method == _Method.CENTROID.value or method == _Method.MEAN_OF_MAXIMA.value or mass == 0:
        return moment / mass, mass
    passed, share = 0.0, 0.5 * _TIE if method == _Method.BISECTOR.value else 0.0
    for step in range(len(heights)):
        at = len(heights) - 1 - step if method == _Method.LAST_OF_MAXIMA.value else step
        passed += heights[at] * widths[at]
        if passed > share * mass:
            break
    return points[at], mass


@jitable
def _defuzzify(
    strengths: Floats,
    samples: Samples,
    spans: Ints,
    scales: bool,
    sums: bool,
    method: int,
    heights: Floats,
    out: Floats,
) -> None:
    """`heights` holds each row's aggregated set so far, or is one row of scratch space."""
    for row in range(len(out)):
        own = heights[row if len(heights) > 1 else 0]
        for conclusion in range(len(spans)):
            if strengths[conclusion, row] > 0:
                start, end = spans[conclusion, 0], spans[conclusion, 1]
                _add_implied(
                    own[start:end], samples.curves[conclusion, start:end], strengths[conclusion, row], scales, sums
                )
        out[row, 0], out[row, 1] = _reduce(own, samples.points, samples.widths, method)
        for at in range(len(own)):
            own[at] = 0.0


_defuzzify_kernel = kernel(_defuzzify)


def _values_and_masses(base: RuleBase, samples: Samples, strengths: Floats, method: _Method) -> Floats:
    out, present = np.empty((strengths.shape[1], 2)), samples.curves > 0
    spans = np.column_stack([present.argmax(axis=1), present.shape[1] - present[:, ::-1].argmax(axis=1)])
    options = base.implication == ALGEBRAIC, base.aggregation is None, method.value
    if base.implication in (STANDARD, ALGEBRAIC) and base.aggregation in (STANDARD, None):
        _defuzzify_kernel(strengths, samples, spans, *options, np.zeros((1, present.shape[1])), out)
        return out
    for start in range(0, len(out), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        heights = np.zeros((len(out[rows]), present.shape[1]))
        for strength, curve in zip(strengths[:, rows], samples.curves, strict=True):
            implied = base.implication.t(strength[:, None], curve)
            heights = base.aggregation.s(heights, implied) if base.aggregation else heights + implied
        _defuzzify_kernel(strengths, samples, spans[:0], *options, heights, out[rows])
    return out


def defuzzify(base: RuleBase, samples: Samples, strengths: Floats) -> Floats:
    """`strengths` is (conclusion, row). NaN where the aggregated set is empty."""
    if base.defuzzifier != "largest-area":
        return _values_and_masses(base, samples, strengths, _Method[base.defuzzifier.upper().replace("-", "_")])[:, 0]
    alone = [
        _values_and_masses(base, samples._replace(curves=curve[None]), strength[None], _Method.CENTROID)
        for curve, strength in zip(samples.curves, strengths, strict=True)
    ]
    values, areas = np.transpose(alone, (2, 0, 1))
    return values[areas.argmax(axis=0), np.arange(values.shape[1])]
