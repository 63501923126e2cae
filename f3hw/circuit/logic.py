"""The gates of each norm, on wires. A code of all ones is exactly 1.

A logic may compute in a representation of its own, so that a whole flip-flop rounds only once.
`_LOGICS`, at the end, says which logic a norm has and which circuits use it.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats
from f3hw.circuit.arithmetic import quotient, rounded, square_root
from f3hw.circuit.builder import Builder, Wire
from f3hw.circuit.tables import tabulate
from f3hw.errors import InputError
from f3hw.fuzzy.norms import Norm

TABLE_GATE_BITS = 6  # a table of both arguments grows fourfold with each bit
_GUARD_BITS = 2  # below a code's step, so that the errors of several products stay small
_DSP_PLACES = 17  # with its integer bit, a value of this many places fills an 18-bit multiplier
_SINE_TABLE_BITS = 8  # past this word length, a table of sin² is traded for a coarser one and a multiplier
_SINE_GUARD_BITS = 3  # squaring magnifies the error of a sine
_MOST_SINE = 0.75  # above sin(π/4), the largest that occurs, and short of where asin turns steep
_SMOOTH_HAMACHER = 0.5  # from this p up, the divisor stays away from 0
_RECIPROCAL_BITS = 9  # of a reciprocal table's address: its size against its error
_HAMACHER_PLACES = 12  # of the constant 1 − p: adders against its error
_INTERPOLATION_BITS = 5  # of each argument in a table's address: its size against its error


class StandardLogic:
    """Minimum and maximum, on the codes themselves."""

    def __init__(self, builder: Builder, norm: Norm, bits: int) -> None:
        self.builder = builder
        self.norm = norm
        self.bits = bits
        self.top = (1 << bits) - 1  # the code of 1
        self.one = self.top  # 1 as the gates represent it

    def encode(self, code: Wire) -> Wire:
        return code

    def decode(self, value: Wire) -> Wire:
        return value

    def constant(self, value: float) -> Wire:
        return self.builder.wire(round(value * self.one))

    def negate(self, a: Wire) -> Wire:
        return self.one - a

    def t(self, a: Wire, b: Wire) -> Wire:
        return a.min(b)

    def s(self, a: Wire, b: Wire) -> Wire:
        return a.max(b)


class LukasiewiczLogic(StandardLogic):
    """The bounded difference and sum."""

    def t(self, a: Wire, b: Wire) -> Wire:
        excess = a + b - self.one if b.constant is None else a - (self.one - b.constant)
        return excess.max(0)

    def s(self, a: Wire, b: Wire) -> Wire:
        both = a << 1 if a == b else a + b
        return both.min(self.one)


class TableLogic(StandardLogic):
    """Any norm, from a table of both arguments."""

    def _table(self, gate: Callable[[Floats, Floats], Floats], a: Wire, b: Wire) -> Wire:
        if self.bits > TABLE_GATE_BITS:
            raise InputError(
                f"a gate of the {self.norm.name} norm is a table of both inputs, so it has at most "
                f"{TABLE_GATE_BITS} bits, not {self.bits}"
            )
        if a == b:
            address = a
            left = right = address.addresses
        else:
            address = (a << self.bits) + b
            left, right = np.divmod(address.addresses, self.top + 1)
        return address.lookup(np.rint(gate(left / self.top, right / self.top) * self.top))

    def t(self, a: Wire, b: Wire) -> Wire:
        return self._table(self.norm.t, a, b)

    def s(self, a: Wire, b: Wire) -> Wire:
        return self._table(self.norm.s, a, b)


class _DeMorganLogic(StandardLogic):
    """A logic whose OR is made of its AND."""

    def s(self, a: Wire, b: Wire) -> Wire:
        return self.negate(self.t(self.negate(a), self.negate(b)))


class DrasticLogic(_DeMorganLogic):
    """The minimum where either argument is 1, and else 0."""

    def t(self, a: Wire, b: Wire) -> Wire:
        return a.max(b).less(self.one).select(0, a.min(b))


class NilpotentLogic(_DeMorganLogic):
    """The minimum where the arguments sum to more than 1, and else 0."""

    def t(self, a: Wire, b: Wire) -> Wire:
        return (a + b).less(self.one + 1).select(0, a.min(b))


class AlgebraicLogic(_DeMorganLogic):
    """Products, on values whose 1 is a power of two."""

    def __init__(self, builder: Builder, norm: Norm, bits: int) -> None:
        super().__init__(builder, norm, bits)
        self.places = self._places()
        self.one = 1 << self.places

    def _places(self) -> int:
        return self.bits + _GUARD_BITS

    def encode(self, code: Wire) -> Wire:
        if self.bits <= _GUARD_BITS:
            return code.lookup(np.rint(code.addresses * self.one / self.top))
        # code / (2^bits − 1) is the code's bits repeated for ever.
        return (code << _GUARD_BITS) + rounded(code, self.bits - _GUARD_BITS)

    def decode(self, value: Wire) -> Wire:
        return rounded((value << self.bits) - value, self.places).clamp(0, self.top)

    def t(self, a: Wire, b: Wire) -> Wire:
        if self.places <= _DSP_PLACES:
            return (a * b) >> self.places
        # In parts that fit a DSP. The product of the low parts is less than a step.
        low_bits = self.places - _DSP_PLACES
        crossed = (a >> low_bits) * b.wrap(low_bits) + (b >> low_bits) * a.wrap(low_bits)
        high = (a >> low_bits) * (b >> low_bits)
        return (((high << low_bits) + crossed) >> _DSP_PLACES).min(self.one)


class TrigonometricLogic(AlgebraicLogic):
    """The algebraic gates on u = sin²(πx/2), which are exactly the trigonometric gates on x.

    The way back is infinitely steep at both ends. So u has twice the bits, the upper half of the range is
    mirrored onto the lower, and an exact square root leaves only the gentle part of asin to a table.
    """

    def _places(self) -> int:
        return 2 * self.bits + 1

    def constant(self, value: float) -> Wire:
        return super().constant(np.sin(np.pi / 2 * value) ** 2)

    def _sine_squared(self, code: Wire) -> Wire:
        angle = np.pi / 2 / self.top
        if self.bits <= _SINE_TABLE_BITS:
            return code.lookup(np.rint(np.sin(angle * code.addresses) ** 2 * self.one))
        sine_places = self.bits + _SINE_GUARD_BITS
        sine = tabulate(code, lambda x: np.sin(angle * x) * 2**sine_places).max(0)
        return (sine * sine) >> (2 * sine_places - self.places)

    def encode(self, code: Wire) -> Wire:
        is_upper = code >> (self.bits - 1)
        mirrored = is_upper.select(self.top - code, code).wrap(self.bits - 1)
        u = self._sine_squared(mirrored)
        return is_upper.select(self.one - u, u)

    def decode(self, value: Wire) -> Wire:
        def arcsine(root: Floats) -> Floats:
            sine = (root + 0.5) / 2 ** (self.bits + 1)
            return np.arcsin(np.minimum(sine, _MOST_SINE)) * (2 / np.pi * self.top)

        is_upper = (value >> (self.places - 1)).min(1)
        mirrored = is_upper.select(self.one - value, value).min(self.one // 2)
        code = tabulate(square_root(mirrored << 1), arcsine).clamp(0, self.top)
        return is_upper.select(self.top - code, code)


class HamacherLogic(AlgebraicLogic):
    """ab / (p + (1 − p)(a + b − ab))"""

    def t(self, a: Wire, b: Wire) -> Wire:
        p = self.norm.p or 0
        product = super().t(a, b)
        either = a + b - product
        if p >= _SMOOTH_HAMACHER:
            return self._by_reciprocal(product, either, p)
        scaled = rounded(either * round((1 - p) * 2**_HAMACHER_PLACES), _HAMACHER_PLACES)
        divisor = (scaled + round(p * self.one)).max(1)
        return quotient(a * b, divisor, self.places + 1).min(self.one)

    def _by_reciprocal(self, product: Wire, either: Wire, p: float) -> Wire:
        """A table of the divisor's reciprocal is a fraction of a divider's size."""
        address_bits = min(self.places, _RECIPROCAL_BITS)
        address = (either >> (self.places - address_bits)).clamp(0, (1 << address_bits) - 1)
        middles = (address.addresses + 0.5) / 2**address_bits
        places = address_bits + _GUARD_BITS
        reciprocal = address.lookup(np.rint(2**places / (p + (1 - p) * middles)))
        return rounded(product * reciprocal, places).min(self.one)


class InterpolatedLogic(AlgebraicLogic):
    """Any continuous norm, by bilinear interpolation between the four nearest entries of a table."""

    def t(self, a: Wire, b: Wire) -> Wire:
        low_bits = max(self.places - _INTERPOLATION_BITS, 0)
        cells = 1 << (self.places - low_bits)
        row = (a >> low_bits).min(cells - 1)
        column = (b >> low_bits).min(cells - 1)
        down = a - (row << low_bits)
        across = b - (column << low_bits)
        address = row * cells + column

        def corner(below: int, beside: int) -> Wire:
            i, j = np.divmod(address.addresses, cells)
            return address.lookup(np.rint(self.norm.t((i + below) / cells, (j + beside) / cells) * self.one))

        def between(first: Wire, second: Wire, share: Wire) -> Wire:
            return first + rounded((second - first) * share.clamp(0, 1 << low_bits), low_bits)

        upper = between(corner(0, 0), corner(0, 1), across)
        lower = between(corner(1, 0), corner(1, 1), across)
        return between(upper, lower, down).max(0).min(a.min(b))


class _Entry(NamedTuple):
    """A norm's logic. Rule bases always use it, since their degrees are too wide for a table."""

    logic: type[StandardLogic]
    in_flipflops: bool = False  # else a flip-flop's gates are tables of both arguments
    in_neurons: bool = False  # else a neuron is one table of its whole curve


_LOGICS = {
    "standard": _Entry(StandardLogic, in_flipflops=True, in_neurons=True),
    "lukasiewicz": _Entry(LukasiewiczLogic, in_flipflops=True, in_neurons=True),
    "algebraic": _Entry(AlgebraicLogic, in_flipflops=True, in_neurons=True),
    "trigonometric": _Entry(TrigonometricLogic, in_flipflops=True),
    "drastic": _Entry(DrasticLogic),
    "nilpotent": _Entry(NilpotentLogic),
    "hamacher": _Entry(HamacherLogic),
}


def _entry(family: str) -> _Entry:
    return _LOGICS.get(family, _Entry(InterpolatedLogic))


def has_flipflop_logic(family: str) -> bool:
    """Whether a norm's flip-flops need no tables of both arguments, and so may pass `TABLE_GATE_BITS`."""
    return _entry(family).in_flipflops


def has_gate_neurons(family: str) -> bool:
    """Whether a norm's neurons are made of its gates."""
    return _entry(family).in_neurons


def logic_for(builder: Builder, norm: Norm, bits: int) -> StandardLogic:
    """The gates of a flip-flop or of its neuron."""
    logic = _entry(norm.name).logic if has_flipflop_logic(norm.name) else TableLogic
    return logic(builder, norm, bits)


def wide_logic_for(builder: Builder, norm: Norm, bits: int) -> StandardLogic:
    """The gates of a rule base, at any word length."""
    return _entry(norm.name).logic(builder, norm, bits)
