"""Memberships, hedges and norms on wires, at any word length. A code of all ones is exactly 1."""

from collections.abc import Sequence
from functools import reduce
from math import ceil, floor, isfinite

import numpy as np

from f3hw.circuit.arithmetic import quotient, rounded
from f3hw.circuit.builder import Builder, Wire
from f3hw.circuit.formats import FixedFormat
from f3hw.circuit.logic import AlgebraicLogic, StandardLogic, has_own_logic, logic_for
from f3hw.circuit.tables import tabulate
from f3hw.fuzzy.norms import Norm
from f3hw.fuzzy.operations import Complement, Hedge
from f3hw.fuzzy.sets import FuzzySet
from f3hw.models.rules.base import ALGEBRAIC

_CELL_BITS = 5
_MANTISSA_BITS = 13
_SLOPE_GUARD = 2
_SMOOTH_HAMACHER = 0.5
_RECIPROCAL_BITS = 9


class _DrasticLogic(StandardLogic):
    def t(self, a: Wire, b: Wire) -> Wire:
        return a.max(b).less(self.one).select(0, a.min(b))

    def s(self, a: Wire, b: Wire) -> Wire:
        return self.negate(self.t(self.negate(a), self.negate(b)))


class _NilpotentLogic(_DrasticLogic):
    def t(self, a: Wire, b: Wire) -> Wire:
        return (a + b).less(self.one + 1).select(0, a.min(b))


class _HamacherLogic(AlgebraicLogic):
    def t(self, a: Wire, b: Wire) -> Wire:
        p, product = self.norm.p or 0, super().t(a, b)
        either = a + b - product
        if p >= _SMOOTH_HAMACHER:
            # The divisor stays away from 0, so a table of its reciprocal does, at a fraction of a divider's size.
            kept = min(self.places, _RECIPROCAL_BITS)
            address = (either >> self.places - kept).clamp(0, (1 << kept) - 1)
            middles = (address.addresses + 0.5) / 2**kept
            reciprocal = address.lookup(np.rint(2 ** (kept + 2) / (p + (1 - p) * middles)))
            return rounded(product * reciprocal, kept + 2).min(self.one)
        divisor = (round(p * self.one) + rounded(either * round((1 - p) * 4096), 12)).max(1)
        return quotient(a * b, divisor, self.places + 1).min(self.one)


class _InterpolatedLogic(AlgebraicLogic):
    """Any continuous norm, between the four nearest entries of a table."""

    def t(self, a: Wire, b: Wire) -> Wire:
        low = max(self.places - _CELL_BITS, 0)
        cells = 1 << self.places - low
        row, column = ((own >> low).min(cells - 1) for own in (a, b))
        down, across, address = a - (row << low), b - (column << low), row * cells + column

        def corner(below: int, beside: int) -> Wire:
            i, j = np.divmod(address.addresses, cells)
            return address.lookup(np.rint(self.norm.t((i + below) / cells, (j + beside) / cells) * self.one))

        def between(first: Wire, second: Wire, share: Wire) -> Wire:
            return first + rounded((second - first) * share.clamp(0, 1 << low), low)

        upper, lower = (between(corner(below, 0), corner(below, 1), across) for below in (0, 1))
        return between(upper, lower, down).max(0).min(a.min(b))


_LOGICS = {"drastic": _DrasticLogic, "nilpotent": _NilpotentLogic, "hamacher": _HamacherLogic}


class WireGates:
    def __init__(self, builder: Builder, inputs: Sequence[FixedFormat], bits: int) -> None:
        self.builder, self.inputs, self.bits, self.top = builder, inputs, bits, (1 << bits) - 1

    def _edge(self, variable: int, foot: float, shoulder: float, sign: int) -> Wire:
        """One side of a trapezoid, not yet clamped. `sign` is 1 for the rising one."""
        field, code = self.inputs[variable], self.builder.inputs[variable]
        start, length = sign * (foot - field.zero) / field.scale, abs(shoulder - foot) / field.scale
        lowest, highest = sorted(sign * end for end in field.codes)
        if not isfinite(foot) or start + length <= lowest or start > highest:
            return self.builder.wire(self.top * (start <= highest))
        first = max(ceil(start - 1e-9), lowest)
        steps = code - first if sign > 0 else -first - code
        if length < 1e-6:
            return steps.less(0).select(0, self.top)
        places = _SLOPE_GUARD + min(ceil(length), field.codes.size).bit_length()
        unit = self.top * 2**places / length
        # A product is cheaper on only the steps that matter, and these are 1 more than those from the foot.
        steps = (steps + 1).clamp(0, min(floor(length) + 2, field.codes.size))
        return rounded(steps * round(unit) + (round(unit * (first - start)) - round(unit)), places)

    def member(self, variable: int, fuzzy_set: FuzzySet) -> Wire:
        field = self.inputs[variable]
        if fuzzy_set.is_trapezoid and fuzzy_set.corners:
            a, b, c, d = fuzzy_set.corners
            return (
                self._edge(variable, a, b, 1).clamp(0, self.top).min(self._edge(variable, d, c, -1).clamp(0, self.top))
            )
        steps = self.builder.inputs[variable] - field.codes.low
        return tabulate(steps, lambda at: fuzzy_set(field.decode(at + field.codes.low)) * self.top).clamp(0, self.top)

    def _power(self, degree: Wire, power: float) -> Wire:
        """As in floating point, since a root is too steep at 0 for a table and a small degree matters as much."""
        mantissa, zeros = degree, self.builder.wire(0)
        for places in (1 << bit for bit in reversed(range((self.bits - 1).bit_length()))):
            has_one = mantissa >> self.bits - places
            mantissa, zeros = (
                has_one.select(mantissa, (mantissa << places).wrap(self.bits)),
                zeros + has_one.select(0, places),
            )
        kept = min(self.bits, _MANTISSA_BITS)
        fraction = (mantissa >> self.bits - kept).wrap(kept - 1)
        raised = tabulate(fraction, lambda code: ((code + 2 ** (kept - 1)) / (2**kept - 1)) ** power * 2**kept)
        scale = zeros.lookup(np.rint(self.top * 2.0 ** (-power * zeros.addresses)))
        return degree.select(rounded(raised * scale, kept).clamp(0, self.top), 0)

    def hedge(self, hedge: Hedge, degree: Wire) -> Wire:
        if hedge != "intensify":
            return self.all_of(ALGEBRAIC, [degree] * int(hedge)) if hedge in (2, 3) else self._power(degree, hedge)
        is_low = degree.less(self.top // 2 + 1)
        bend = self.hedge(2, is_low.select(degree, self.top - degree).wrap(self.bits - 1) << 1) >> 1
        return is_low.select(bend, self.top - bend)

    def negate(self, complement: Complement, degree: Wire) -> Wire:
        if complement == Complement():
            return self.top - degree
        curve = tabulate(degree, lambda code: complement(np.minimum(code / self.top, 1)) * self.top)
        return degree.less(self.top).select(curve.clamp(0, self.top), 0)

    def _fold(self, norm: Norm, gate: str, degrees: Sequence[Wire]) -> Wire:
        make = logic_for if has_own_logic(norm.name) else _LOGICS.get(norm.name, _InterpolatedLogic)
        logic = make(self.builder, norm, self.bits)
        return logic.decode(reduce(getattr(logic, gate), map(logic.encode, degrees)))

    def all_of(self, norm: Norm, degrees: Sequence[Wire]) -> Wire:
        return self._fold(norm, "t", degrees)

    def any_of(self, norm: Norm, degrees: Sequence[Wire]) -> Wire:
        return self._fold(norm, "s", degrees)

    def weigh(self, weight: float, degree: Wire) -> Wire:
        return rounded(degree * round(weight * 2**self.bits), self.bits)
