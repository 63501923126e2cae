"""A rule base at one word length. Every defuzzifier ends in a quotient, or in the choice of a point."""

from collections.abc import Sequence
from functools import reduce
from math import ceil, log2

import numpy as np

from f3hw.arrays import Floats
from f3hw.circuit.arithmetic import argmax, dot, quotient, rounded, total
from f3hw.circuit.builder import Builder, Wire
from f3hw.circuit.formats import FixedFormat, decode, encode
from f3hw.circuit.graph import Circuit
from f3hw.circuit.interpreter import run
from f3hw.compile.uniform.rule_gates import WireGates
from f3hw.models.rules.base import ALGEBRAIC, Clause, RuleBase
from f3hw.models.rules.inference import infer
from f3hw.models.rules.outputs import Samples, cut_polynomials, has_polynomials, position_of, sample

_FRACTION = 2  # bits of a position below an output's step
_CELLS = (8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256)
_STRENGTH_SLACK = 1.5  # a bit of strength costs far more cells than a point on a set
_MOST_DEGREE_BITS = 24
_MOST_TRIGONOMETRIC_BITS = 18
Ratio = tuple[Wire, Wire]  # a numerator, in steps / 2^_FRACTION above the port's lowest code, and a denominator


def _larger(first: Ratio, second: Ratio) -> Ratio:
    return first[1].less(second[1]).select(second[0], first[0]), first[1].max(second[1])


class _Output:
    def __init__(self, base: RuleBase, gates: WireGates, number: int, field: FixedFormat, cells: int) -> None:
        self.base, self.gates, self.builder, self.field, self.cells = base, gates, gates.builder, field, cells
        self.variable, self.step = base.outputs[number], field.scale / 2**_FRACTION

    def _place(self, value: Floats | float) -> Floats:
        return (np.asarray(value) - self.field.range[0]) / self.step

    def _sum(self, wires: Sequence[Wire]) -> Wire:
        return total(self.builder, ((1, wire) for wire in wires))

    def code(self, activations: Sequence[tuple[Clause, Wire]]) -> Wire:
        fallback = int(self.field.encode(self.variable.fallback))
        if not activations:
            return self.builder.wire(fallback)
        clauses, strengths = zip(*activations, strict=True)
        if self.base.is_sugeno:
            numerator, denominator = self._weighted(clauses, strengths)
        elif has_polynomials(self.base, self.variable, clauses):
            numerator, denominator = self._centre_of_sums(clauses, strengths)
        else:
            numerator, denominator = self._sampled(sample(self.base, self.variable, clauses, self.cells), strengths)
        halved = ((numerator >> _FRACTION - 1) + denominator >> 1).max(0)
        steps = (
            halved.min(self.field.codes.size - 1)
            if denominator.interval.high <= 1
            else quotient(halved, denominator, self.field.width)
        )
        return denominator.select(steps + self.field.codes.low, fallback)

    def _weighted(self, clauses: Sequence[Clause], strengths: Sequence[Wire]) -> Ratio:
        averages, fields, terms = self.base.defuzzifier == "weighted-average", self.gates.inputs, []
        # A sum is not divided, so its positions take on the 1/top that a strength's code stands for.
        gain, origin = (1, self.field.range[0]) if averages else (2**self.gates.bits / self.gates.top, 0.0)
        for clause, strength in zip(clauses, strengths, strict=True):
            position = position_of(self.variable, clause.term)
            pairs = list(zip(position.slopes, fields, strict=False))
            offset = position.offset + sum(slope * field.zero for slope, field in pairs) - origin
            places = max((field.width for _, field in pairs), default=0)
            scale = gain / self.step * 2**places
            slopes = [round(slope * field.scale * scale) for slope, field in pairs]
            terms.append(
                strength
                * rounded(dot(self.builder, slopes, self.builder.inputs[: len(pairs)], round(offset * scale)), places)
            )
        if averages:
            return self._sum(terms), self._sum(strengths)
        return rounded(self._sum(terms), self.gates.bits) + round(float(self._place(0.0))), self.builder.wire(1)

    def _centre_of_sums(self, clauses: Sequence[Clause], strengths: Sequence[Wire]) -> Ratio:
        corners = self._place(np.array([self.variable.set(clause.term).corners for clause in clauses]))
        areas, moments = (np.array(side) for side in cut_polynomials(*corners.T))
        # A narrow set must keep some bits of its area, or its rule would give a wrong value where it fires alone.
        narrowest = max(areas[0].min(), 1e-4 * areas[0].max())
        scale = 2.0 ** ceil(log2(2**self.field.width / max(narrowest, 1e-300)))
        squares = [self.gates.all_of(ALGEBRAIC, [w, w]) for w in strengths]
        cubes = [self.gates.all_of(ALGEBRAIC, pair) for pair in zip(strengths, squares, strict=True)]
        # The same rounded powers of w weigh in both sums, so moments are taken about each set's own centre.
        centres = np.rint(moments[0] / areas[0])
        moments[:2] -= centres * areas
        sums = []
        for at, powers in enumerate(zip(strengths, squares, cubes, strict=True)):
            area = (
                dot(self.builder, np.rint(areas[:, at] * scale).astype(int).tolist(), powers[:2])
                >> self.field.width - 2
            )
            skew = dot(
                self.builder,
                np.rint(moments[1:, at] * scale / 2 ** (self.field.width - 2)).astype(int).tolist(),
                powers[1:],
            )
            sums.append((area.max(0) * int(centres[at]) + skew, area.max(0)))
        return self._sum([moment for moment, _ in sums]), self._sum([area for _, area in sums])

    def _implied(self, strength: Wire, curve: Floats) -> dict[int, Wire]:
        """The heights of a conclusion at the points where it has any."""
        codes, gates, implication = np.rint(curve * self.gates.top).astype(int), self.gates, self.base.implication
        return {
            at: gates.weigh(curve[at], strength)
            if implication == ALGEBRAIC
            else gates.all_of(implication, [strength, self.builder.wire(codes[at])])
            for at in np.flatnonzero(codes).tolist()
        }

    def _sampled(self, samples: Samples, strengths: Sequence[Wire]) -> Ratio:
        places, method = np.rint(self._place(samples.points)).astype(int), self.base.defuzzifier
        implied = [self._implied(*pair) for pair in zip(strengths, samples.curves, strict=True)]

        def centroid(heights: dict[int, Wire]) -> Ratio:
            mass = self._sum(list(heights.values()))
            if self.variable.terms[0].position:
                return dot(self.builder, places[list(heights)].tolist(), heights.values()), mass
            # Even points: their numbers are far cheaper factors than their places.
            first, pitch = self._place(samples.points[0]), samples.widths[0] / self.step
            return rounded(dot(self.builder, heights, heights.values()) * round(256 * pitch), 8) + mass * round(
                float(first)
            ), mass

        if method == "largest-area":
            return reduce(_larger, map(centroid, implied))
        heights, norm = {}, self.base.aggregation
        for at in sorted({at for own in implied for at in own}):
            stack = [own[at] for own in implied if at in own]
            heights[at] = self.gates.any_of(norm, stack) if norm and stack[1:] else self._sum(stack)
        if method == "centroid" or not heights:
            return centroid(heights)
        wires, places = list(heights.values()), places[list(heights)]
        mass = self._sum(wires)
        if method == "bisector":
            running = [wires[0]]
            for wire in wires[1:]:
                running.append(running[-1] + wire)
            chosen = self._sum([(own << 1).less(mass) for own in running]).min(len(wires) - 1)
        elif method == "mean-of-maxima":
            peak = reduce(Wire.max, wires).max(1)
            return centroid({at: 1 - wire.less(peak) for at, wire in heights.items()})
        else:
            chosen = argmax(wires) if method == "first-of-maxima" else len(wires) - 1 - argmax(wires[::-1])
        return chosen.lookup(places[chosen.addresses]), mass.min(1)


def _miss(values: Floats, exact: Floats, outputs: Sequence[FixedFormat]) -> float:
    """Nearly the largest error, as a share of each output's reach."""
    return float(
        np.quantile(np.abs(values - exact) / (np.ptp(exact, axis=0) + [16 * own.scale for own in outputs]), 0.999)
    )


def _degree_bits(base: RuleBase, bits: int) -> range:
    norms = (base.conjunction, base.disjunction, base.implication, base.aggregation)
    most = _MOST_TRIGONOMETRIC_BITS if any(own and own.name == "trigonometric" for own in norms) else _MOST_DEGREE_BITS
    return range(min(max(bits, 4), most), min(2 * bits, most) + 1, 2)


def lower_rules(
    base: RuleBase,
    x: Floats,
    inputs: Sequence[FixedFormat],
    outputs: Sequence[FixedFormat],
    bits: int,
    picks_class: bool,
) -> Circuit:
    """With `picks_class`, the outputs are scores, and the circuit picks the best.

    Outputs are ratios of strengths, so rules that fire weakly need more bits than the word length. The circuit gets
    the fewest bits, and the fewest points on its output sets, that keep 70% of it on the rows `x`.
    """
    codes, tolerance = encode(inputs, x), 2 ** (-0.7 * bits)
    exact = infer(base, x := decode(inputs, codes))
    cells = next((own for own in _CELLS if _miss(infer(base, x, own), exact, outputs) <= tolerance), _CELLS[-1])
    tolerance *= _STRENGTH_SLACK
    sampled, tried = infer(base, x, cells).clip(*np.transpose([own.range for own in outputs])), []
    for degree_bits in _degree_bits(base, bits):
        builder = Builder([field.codes for field in inputs])
        gates = WireGates(builder, inputs, degree_bits)
        strengths = base.strengths(gates)
        results = [
            _Output(base, gates, number, field, cells).code(base.activations(gates, strengths, number))
            for number, field in enumerate(outputs)
        ]
        miss = _miss(decode(outputs, run(builder.finish(results), codes)), sampled, outputs)
        tried.append((miss, builder.finish([argmax(results)] if picks_class else results)))
        if miss <= tolerance:
            break
    return next(circuit for miss, circuit in tried if miss <= max(tolerance, 1.25 * min(own for own, _ in tried)))
