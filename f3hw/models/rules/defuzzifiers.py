"""From conclusions and their strengths to one number, on sampled sets."""

from enum import IntEnum

import numpy as np

from f3hw.arrays import Floats, Ints
from f3hw.models.rules.base import ALGEBRAIC, STANDARD, RuleBase
from f3hw.models.rules.outputs import Samples
from f3hw.numerics.jit import jitable, kernel

_TIE = 1 - 1e-12  # a value within this share of another equals it, but for rounding
_ROWS_AT_ONCE = 64  # of heights in NumPy: the cost of a call against the size of its temporaries


class _Method(IntEnum):
    CENTROID = 0
    BISECTOR = 1
    FIRST_OF_MAXIMA = 2
    MEAN_OF_MAXIMA = 3
    LAST_OF_MAXIMA = 4


@jitable
def _add_implied(heights: Floats, curve: Floats, strength: float, scales: bool, sums: bool) -> None:
    """Cut or scale `curve` by `strength`, and aggregate it into `heights` by the maximum or the sum."""
    for point in range(len(heights)):
        implied = strength * curve[point] if scales else min(strength, curve[point])
        heights[point] = heights[point] + implied if sums else max(heights[point], implied)


@jitable
def _mark_maxima(heights: Floats) -> None:
    """Leave 1 at the peaks and 0 elsewhere."""
    peak = 0.0
    for height in heights:
        peak = max(peak, height)
    for point in range(len(heights)):
        heights[point] = heights[point] >= _TIE * peak > 0


@jitable
def _reduce(heights: Floats, points: Floats, widths: Floats, method: int) -> tuple[float, float]:
    """The value of one aggregated set, and a mass that is 0 if the set is empty. Spoils `heights`."""
    if method >= _Method.FIRST_OF_MAXIMA.value:
        _mark_maxima(heights)
    mass = moment = 0.0
    for point in range(len(heights)):
        mass += heights[point] * widths[point]
        moment += heights[point] * widths[point] * points[point]
    if method == _Method.CENTROID.value or method == _Method.MEAN_OF_MAXIMA.value or mass == 0:
        return moment / mass, mass
    # The other methods walk in from one end, until they have passed half the mass or any of it.
    share = 0.5 * _TIE if method == _Method.BISECTOR.value else 0.0
    passed = 0.0
    for step in range(len(heights)):
        point = len(heights) - 1 - step if method == _Method.LAST_OF_MAXIMA.value else step
        passed += heights[point] * widths[point]
        if passed > share * mass:
            break
    return points[point], mass


@jitable
def _defuzzify(
    strengths: Floats,
    samples: Samples,
    supports: Ints,
    scales: bool,
    sums: bool,
    method: int,
    heights: Floats,
    out: Floats,
) -> None:
    """`heights` holds each row's aggregated set so far, or is one row of scratch space."""
    for row in range(len(out)):
        aggregated = heights[row if len(heights) > 1 else 0]
        for conclusion in range(len(supports)):
            strength = strengths[conclusion, row]
            if strength > 0:
                start, end = supports[conclusion, 0], supports[conclusion, 1]
                _add_implied(aggregated[start:end], samples.curves[conclusion, start:end], strength, scales, sums)
        out[row, 0], out[row, 1] = _reduce(aggregated, samples.points, samples.widths, method)
        for point in range(len(aggregated)):
            aggregated[point] = 0.0


_defuzzify_kernel = kernel(_defuzzify)


def _supports(curves: Floats) -> Ints:
    """The start and the end of the points where each curve is above 0, as (conclusion, 2)."""
    is_positive = curves > 0
    starts = is_positive.argmax(axis=1)
    ends = curves.shape[1] - is_positive[:, ::-1].argmax(axis=1)
    return np.column_stack([starts, ends])


def _aggregated(base: RuleBase, curves: Floats, strengths: Floats) -> Floats:
    """Heights as (row, point), for norms that the kernel lacks."""
    heights = np.zeros((strengths.shape[1], curves.shape[1]))
    for strength, curve in zip(strengths, curves, strict=True):
        implied = base.implication.t(strength[:, None], curve)
        heights = base.aggregation.s(heights, implied) if base.aggregation else heights + implied
    return heights


def _values_and_masses(base: RuleBase, samples: Samples, strengths: Floats, method: _Method) -> Floats:
    """As (row, 2)."""
    out = np.empty((strengths.shape[1], 2))
    supports = _supports(samples.curves)
    scales = base.implication == ALGEBRAIC
    sums = base.aggregation is None
    if base.implication in (STANDARD, ALGEBRAIC) and base.aggregation in (STANDARD, None):
        scratch = np.zeros((1, len(samples.points)))
        _defuzzify_kernel(strengths, samples, supports, scales, sums, method.value, scratch, out)
        return out
    for start in range(0, len(out), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        heights = _aggregated(base, samples.curves, strengths[:, rows])
        # Given no supports, the kernel adds nothing to the heights.
        _defuzzify_kernel(strengths, samples, supports[:0], scales, sums, method.value, heights, out[rows])
    return out


def _largest_area(base: RuleBase, samples: Samples, strengths: Floats) -> Floats:
    """The centroid of the conclusion whose implied set is largest."""
    centroids = []
    for curve, strength in zip(samples.curves, strengths, strict=True):
        alone = samples._replace(curves=curve[None])
        centroids.append(_values_and_masses(base, alone, strength[None], _Method.CENTROID))
    values, areas = np.transpose(centroids, (2, 0, 1))
    return values[areas.argmax(axis=0), np.arange(values.shape[1])]


def defuzzify(base: RuleBase, samples: Samples, strengths: Floats) -> Floats:
    """`strengths` is (conclusion, row). NaN where the aggregated set is empty."""
    if base.defuzzifier == "largest-area":
        return _largest_area(base, samples, strengths)
    method = _Method[base.defuzzifier.upper().replace("-", "_")]
    return _values_and_masses(base, samples, strengths, method)[:, 0]
