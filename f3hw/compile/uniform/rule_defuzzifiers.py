"""From conclusions and their strengths to an output's code. Each method ends in a quotient, or picks a point."""

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import accumulate
from math import ceil, log2
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats, Ints
from f3hw.circuit.arithmetic import argmax, dot, quotient, rounded, total
from f3hw.circuit.builder import Wire
from f3hw.circuit.formats import FixedFormat
from f3hw.compile.uniform.rule_gates import WireGates
from f3hw.models.rules.base import ALGEBRAIC, Clause, Linear, RuleBase
from f3hw.models.rules.outputs import Samples, cut_polynomials, has_polynomials, position_of, sample

_FRACTION_BITS = 2  # of a position below an output's step, so that rounding it adds little to the output's error
_PITCH_PLACES = 8  # of the distance between sample points, whose error grows with a point's index
_AREA_GUARD_BITS = 2  # that the narrowest set's area has beyond those of a strength
_NARROWEST_SHARE = 1e-4  # of the widest set: a still narrower one does not widen the sums any further
_TINY = 1e-300  # keeps a divisor from 0

Heights = dict[int, Wire]  # of a sampled set, by the index of each point where it may be above 0


class _Ratio(NamedTuple):
    """A position: a value above the port's lowest, in 2^−_FRACTION_BITS of its step. No mass means no rule fires."""

    moment: Wire
    mass: Wire


def _heavier(first: _Ratio, second: _Ratio) -> _Ratio:
    moment = first.mass.less(second.mass).select(second.moment, first.moment)
    return _Ratio(moment, first.mass.max(second.mass))


class WireDefuzzifier:
    """The circuit of one output. Where its sets must be sampled, they are sampled on `cells` equal cells."""

    def __init__(self, base: RuleBase, gates: WireGates, output: int, port: FixedFormat, cells: int) -> None:
        self.base = base
        self.gates = gates
        self.builder = gates.builder
        self.variable = base.outputs[output]
        self.port = port
        self.cells = cells
        self.unit = port.scale / 2**_FRACTION_BITS  # of a position

    def code(self, activations: Sequence[tuple[Clause, Wire]]) -> Wire:
        fallback = int(self.port.encode(self.variable.fallback))
        if not activations:
            return self.builder.wire(fallback)
        clauses, strengths = zip(*activations, strict=True)
        ratio = self._ratio(clauses, strengths)
        return ratio.mass.select(self._steps(ratio) + self.port.codes.low, fallback)

    def _ratio(self, clauses: Sequence[Clause], strengths: Sequence[Wire]) -> _Ratio:
        if self.base.defuzzifier == "weighted-average":
            return self._weighted_average(clauses, strengths)
        if self.base.defuzzifier == "weighted-sum":
            return self._weighted_sum(clauses, strengths)
        if has_polynomials(self.base, self.variable, clauses):
            return self._centre_of_sums(clauses, strengths)
        return self._sampled(sample(self.base, self.variable, clauses, self.cells), strengths)

    def _steps(self, ratio: _Ratio) -> Wire:
        """The nearest whole number of the port's steps."""
        # Adding half the divisor rounds the quotient.
        dividend = (((ratio.moment >> (_FRACTION_BITS - 1)) + ratio.mass) >> 1).max(0)
        if ratio.mass.interval.high <= 1:
            return dividend.min(self.port.codes.size - 1)
        return quotient(dividend, ratio.mass, self.port.width)

    def _position(self, value: Floats | float) -> Floats:
        return (np.asarray(value) - self.port.range[0]) / self.unit

    def _sum(self, wires: Iterable[Wire]) -> Wire:
        return total(self.builder, ((1, wire) for wire in wires))

    def _dot(self, weights: Floats, wires: Iterable[Wire]) -> Wire:
        return dot(self.builder, np.rint(weights).astype(int).tolist(), wires)

    def _consequent(self, linear: Linear, gain: float, origin: float) -> Wire:
        """gain × (linear − origin), in the unit of a position."""
        count = len(linear.slopes)  # none for a constant
        pairs = list(zip(linear.slopes, self.gates.input_formats[:count], strict=True))
        offset = linear.offset + sum(slope * port.zero for slope, port in pairs) - origin
        places = max((port.width for _, port in pairs), default=0)
        scale = gain / self.unit * 2**places
        slopes = [round(slope * port.scale * scale) for slope, port in pairs]
        return rounded(dot(self.builder, slopes, self.gates.input_wires[:count], round(offset * scale)), places)

    def _moment(self, clauses: Sequence[Clause], strengths: Sequence[Wire], gain: float, origin: float) -> Wire:
        """Σ strength × consequent"""
        products = []
        for clause, strength in zip(clauses, strengths, strict=True):
            linear = position_of(self.variable, clause.term)
            products.append(strength * self._consequent(linear, gain, origin))
        return self._sum(products)

    def _weighted_average(self, clauses: Sequence[Clause], strengths: Sequence[Wire]) -> _Ratio:
        moment = self._moment(clauses, strengths, gain=1, origin=self.port.range[0])
        return _Ratio(moment, self._sum(strengths))

    def _weighted_sum(self, clauses: Sequence[Clause], strengths: Sequence[Wire]) -> _Ratio:
        # A sum is not divided, so its consequents take on the 1/top that a strength's code stands for.
        moment = self._moment(clauses, strengths, gain=2**self.gates.bits / self.gates.top, origin=0.0)
        position = rounded(moment, self.gates.bits) + round(float(self._position(0.0)))
        return _Ratio(position, self.builder.wire(1))

    def _centre_of_sums(self, clauses: Sequence[Clause], strengths: Sequence[Wire]) -> _Ratio:
        corners = self._position(np.array([self.variable.set(clause.term).corners for clause in clauses]))
        areas, moments = map(np.array, cut_polynomials(*corners.T))  # coefficients, as (power, conclusion)
        # A narrow set must keep some bits of its area, or its rule would give a wrong value where it fires alone.
        narrowest = max(areas[0].min(), _NARROWEST_SHARE * areas[0].max(), _TINY)
        scale = 2.0 ** ceil(log2(2**self.port.width / narrowest))
        shift = self.port.width - _AREA_GUARD_BITS
        # The same rounded powers of w weigh in both sums, so moments are taken about each set's own centre.
        centres = np.rint(moments[0] / areas[0])
        moments[:2] -= centres * areas

        squares = [self.gates.all_of(ALGEBRAIC, [w, w]) for w in strengths]
        cubes = [self.gates.all_of(ALGEBRAIC, pair) for pair in zip(strengths, squares, strict=True)]
        cut_sets = []
        for index, (w, square, cube) in enumerate(zip(strengths, squares, cubes, strict=True)):
            area = self._dot(areas[:, index] * scale, [w, square]) >> shift
            skew = self._dot(moments[1:, index] * scale / 2**shift, [square, cube])
            mass = area.max(0)
            cut_sets.append(_Ratio(mass * int(centres[index]) + skew, mass))
        return _Ratio(self._sum(cut.moment for cut in cut_sets), self._sum(cut.mass for cut in cut_sets))

    def _sampled(self, samples: Samples, strengths: Sequence[Wire]) -> _Ratio:
        method = self.base.defuzzifier
        implied = [self._implied(strength, curve) for strength, curve in zip(strengths, samples.curves, strict=True)]
        if method == "largest-area":
            return reduce(_heavier, (self._centroid(samples, heights) for heights in implied))
        heights = self._aggregated(implied)
        if method == "centroid" or not heights:
            return self._centroid(samples, heights)
        wires = list(heights.values())
        mass = self._sum(wires)
        if method == "mean-of-maxima":
            peak = reduce(Wire.max, wires).max(1)
            return self._centroid(samples, {point: 1 - height.less(peak) for point, height in heights.items()})
        if method == "bisector":
            chosen = self._bisector(wires, mass)
        elif method == "first-of-maxima":
            chosen = argmax(wires)
        else:
            chosen = len(wires) - 1 - argmax(wires[::-1])
        return _Ratio(chosen.lookup(self._positions(samples, heights)[chosen.addresses]), mass.min(1))

    def _implied(self, strength: Wire, curve: Floats) -> Heights:
        """A conclusion's set, cut or scaled by its strength."""
        implication = self.base.implication
        codes = np.rint(curve * self.gates.top).astype(int)
        points = np.flatnonzero(codes).tolist()
        if implication == ALGEBRAIC:
            return {point: self.gates.weigh(curve[point], strength) for point in points}
        return {point: self.gates.all_of(implication, [strength, self.builder.wire(codes[point])]) for point in points}

    def _aggregated(self, implied: Sequence[Heights]) -> Heights:
        norm = self.base.aggregation
        aggregated = {}
        for point in sorted(set().union(*implied)):
            degrees = [heights[point] for heights in implied if point in heights]
            aggregated[point] = self.gates.any_of(norm, degrees) if norm and len(degrees) > 1 else self._sum(degrees)
        return aggregated

    def _positions(self, samples: Samples, heights: Heights) -> Ints:
        """The position of each height."""
        return np.rint(self._position(samples.points[list(heights)])).astype(int)

    def _centroid(self, samples: Samples, heights: Heights) -> _Ratio:
        mass = self._sum(heights.values())
        if self.variable.terms[0].position:  # singletons, which lie anywhere
            return _Ratio(dot(self.builder, self._positions(samples, heights).tolist(), heights.values()), mass)
        # The points are evenly spaced, and their indices are far cheaper factors than their positions.
        pitch = round(2**_PITCH_PLACES * (samples.widths[0] / self.unit))
        first = round(float(self._position(samples.points[0])))
        by_index = dot(self.builder, heights.keys(), heights.values())
        return _Ratio(rounded(by_index * pitch, _PITCH_PLACES) + mass * first, mass)

    def _bisector(self, heights: Sequence[Wire], mass: Wire) -> Wire:
        """The index of the height with which the running sum reaches half the mass."""
        running_sums = list(accumulate(heights))
        is_short = [(running << 1).less(mass) for running in running_sums]
        return self._sum(is_short).min(len(heights) - 1)
