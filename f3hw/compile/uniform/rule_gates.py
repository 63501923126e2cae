"""Memberships, hedges and norms on wires, at any word length. A code of all ones is exactly 1."""

from collections.abc import Sequence
from functools import reduce
from math import ceil, floor, isfinite

import numpy as np

from f3hw.circuit.arithmetic import rounded
from f3hw.circuit.builder import Builder, Wire
from f3hw.circuit.formats import FixedFormat
from f3hw.circuit.intervals import Interval
from f3hw.circuit.logic import wide_logic_for
from f3hw.circuit.ranges import held_inputs
from f3hw.circuit.tables import tabulate
from f3hw.fuzzy.norms import Norm
from f3hw.fuzzy.operations import Complement, Hedge
from f3hw.fuzzy.sets import FuzzySet
from f3hw.models.rules.base import ALGEBRAIC

_MANTISSA_BITS = 13  # of a degree that is raised to a power: the table's size against its error
_SLOPE_GUARD_BITS = 2  # keep the error of a rounded slope, over a whole edge, well below a step
_ON_A_CODE = 1e-9  # in steps: a foot this near a code is on it, but for floating-point error
_VERTICAL = 1e-6  # in steps: a shorter edge is a comparison, not a product
_PRODUCT_POWERS = (2, 3)  # hedges that are a multiplier or two, and need no table


class WireGates:
    """The `Gates` of a circuit, on degrees of `bits` bits."""

    def __init__(
        self, builder: Builder, inputs: Sequence[FixedFormat], bits: int, limits: Sequence[Interval] = ()
    ) -> None:
        self.builder = builder
        self.input_formats = inputs
        self.input_wires = held_inputs(builder, limits)
        self.bits = bits
        self.top = (1 << bits) - 1

    def _edge(self, variable: int, foot: float, shoulder: float, sign: int) -> Wire:
        """One side of a trapezoid, not yet clamped. `sign` is 1 for the rising one, and −1 mirrors the falling one."""
        port = self.input_formats[variable]
        code = self.input_wires[variable]
        start = sign * (foot - port.zero) / port.scale
        length = abs(shoulder - foot) / port.scale
        lowest, highest = sorted(sign * end for end in port.codes)
        if start > highest:
            return self.builder.wire(0)
        if not isfinite(foot) or start + length <= lowest:
            return self.builder.wire(self.top)
        first = max(ceil(start - _ON_A_CODE), lowest)
        steps = code - first if sign > 0 else -first - code
        if length < _VERTICAL:
            return steps.less(0).select(0, self.top)
        places = _SLOPE_GUARD_BITS + min(ceil(length), port.codes.size).bit_length()
        slope = self.top * 2**places / length
        # A product is cheaper on only the steps that matter, and these are 1 more than those from the foot.
        steps = (steps + 1).clamp(0, min(floor(length) + 2, port.codes.size))
        offset = round(slope * (first - start)) - round(slope)
        return rounded(steps * round(slope) + offset, places)

    def member(self, variable: int, fuzzy_set: FuzzySet) -> Wire:
        if fuzzy_set.is_trapezoid and fuzzy_set.corners:
            a, b, c, d = fuzzy_set.corners
            rising = self._edge(variable, a, b, 1).clamp(0, self.top)
            falling = self._edge(variable, d, c, -1).clamp(0, self.top)
            return rising.min(falling)
        port = self.input_formats[variable]
        steps = self.input_wires[variable] - port.codes.low
        curve = tabulate(steps, lambda step: fuzzy_set(port.decode(step + port.codes.low)) * self.top)
        return curve.clamp(0, self.top)

    def _normalized(self, degree: Wire) -> tuple[Wire, Wire]:
        """`degree` shifted left until its top bit is set, and its count of leading zeros."""
        mantissa = degree
        zeros = self.builder.wire(0)
        for stage in reversed(range((self.bits - 1).bit_length())):
            shift = 1 << stage
            leading = mantissa >> (self.bits - shift)
            mantissa = leading.select(mantissa, (mantissa << shift).wrap(self.bits))
            zeros += leading.select(0, shift)
        return mantissa, zeros

    def _power(self, degree: Wire, power: float) -> Wire:
        """As in floating point, since a root is too steep at 0 for a table and a small degree matters as much."""
        mantissa, zeros = self._normalized(degree)
        kept = min(self.bits, _MANTISSA_BITS)
        fraction = (mantissa >> (self.bits - kept)).wrap(kept - 1)
        raised = tabulate(fraction, lambda code: ((code + 2 ** (kept - 1)) / (2**kept - 1)) ** power * 2**kept)
        scale = zeros.lookup(np.rint(self.top * 2.0 ** (-power * zeros.addresses)))
        return degree.select(rounded(raised * scale, kept).clamp(0, self.top), 0)

    def _intensify(self, degree: Wire) -> Wire:
        """2μ² up to ½, and its mirror image above."""
        is_low = degree.less(self.top // 2 + 1)
        mirrored = is_low.select(degree, self.top - degree).wrap(self.bits - 1)
        parabola = self.hedge(2, mirrored << 1) >> 1
        return is_low.select(parabola, self.top - parabola)

    def hedge(self, hedge: Hedge, degree: Wire) -> Wire:
        if hedge == "intensify":
            return self._intensify(degree)
        if hedge in _PRODUCT_POWERS:
            return self.all_of(ALGEBRAIC, [degree] * int(hedge))
        return self._power(degree, hedge)

    def negate(self, complement: Complement, degree: Wire) -> Wire:
        if complement == Complement():
            return self.top - degree
        curve = tabulate(degree, lambda code: complement(np.minimum(code / self.top, 1)) * self.top)
        return degree.less(self.top).select(curve.clamp(0, self.top), 0)

    def all_of(self, norm: Norm, degrees: Sequence[Wire]) -> Wire:
        logic = wide_logic_for(self.builder, norm, self.bits)
        return logic.decode(reduce(logic.t, map(logic.encode, degrees)))

    def any_of(self, norm: Norm, degrees: Sequence[Wire]) -> Wire:
        logic = wide_logic_for(self.builder, norm, self.bits)
        return logic.decode(reduce(logic.s, map(logic.encode, degrees)))

    def weigh(self, weight: float, degree: Wire) -> Wire:
        return rounded(degree * round(weight * 2**self.bits), self.bits)
