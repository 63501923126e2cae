"""The gates of each norm, on wires. A code of all ones is exactly 1.

A logic may compute in a representation of its own, so that a whole flip-flop rounds only once.
"""

import numpy as np

from f3hw.circuit.arithmetic import rounded, square_root
from f3hw.circuit.builder import Builder, Wire
from f3hw.circuit.tables import tabulate
from f3hw.errors import InputError
from f3hw.fuzzy.norms import Norm

TABLE_GATE_BITS = 6
_DSP_PLACES = 17


class StandardLogic:
    """Minimum and maximum, on the codes themselves."""

    def __init__(self, builder: Builder, norm: Norm, bits: int) -> None:
        self.builder, self.norm, self.bits = builder, norm, bits
        self.top = self.one = (1 << bits) - 1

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
    def t(self, a: Wire, b: Wire) -> Wire:
        return (a + b - self.one if b.constant is None else a - (self.one - b.constant)).max(0)

    def s(self, a: Wire, b: Wire) -> Wire:
        return (a + b if a != b else a << 1).min(self.one)


class TableLogic(StandardLogic):
    """Any norm, from a table of both arguments."""

    def _table(self, gate: str, a: Wire, b: Wire) -> Wire:
        if self.bits > TABLE_GATE_BITS:
            raise InputError(
                f"a gate of the {self.norm.name} norm is a table of both inputs, so it has at most "
                f"{TABLE_GATE_BITS} bits, not {self.bits}"
            )
        address = a if a == b else (a << self.bits) + b
        left, right = (address.addresses,) * 2 if a == b else np.divmod(address.addresses, self.top + 1)
        return address.lookup(np.rint(getattr(self.norm, gate)(left / self.top, right / self.top) * self.top))

    def t(self, a: Wire, b: Wire) -> Wire:
        return self._table("t", a, b)

    def s(self, a: Wire, b: Wire) -> Wire:
        return self._table("s", a, b)


class AlgebraicLogic(StandardLogic):
    """Products, on values whose 1 is a power of two."""

    def __init__(self, builder: Builder, norm: Norm, bits: int) -> None:
        super().__init__(builder, norm, bits)
        self.places = self._places()
        self.one = 1 << self.places

    def _places(self) -> int:
        return self.bits + 2

    def encode(self, code: Wire) -> Wire:
        # code / (2^bits − 1) is the code's bits repeated for ever.
        return (
            (code << 2) + rounded(code, self.bits - 2)
            if self.bits > 2
            else code.lookup(np.rint(code.addresses * self.one / self.top))
        )

    def decode(self, value: Wire) -> Wire:
        return rounded((value << self.bits) - value, self.places).clamp(0, self.top)

    def t(self, a: Wire, b: Wire) -> Wire:
        if self.places <= _DSP_PLACES:
            return a * b >> self.places
        # In parts that fit a DSP. The product of the low parts is less than a step.
        low = self.places - _DSP_PLACES
        crossed = (a >> low) * b.wrap(low) + (b >> low) * a.wrap(low)
        return ((((a >> low) * (b >> low) << low) + crossed) >> _DSP_PLACES).min(self.one)

    def s(self, a: Wire, b: Wire) -> Wire:
        return self.negate(self.t(self.negate(a), self.negate(b)))


class TrigonometricLogic(AlgebraicLogic):
    """The algebraic gates on u = sin²(πx/2), which are exactly the trigonometric gates on x.

    The way back is infinitely steep at both ends. So u has twice the bits, the upper half of the range is
    mirrored onto the lower, and an exact square root leaves only the gentle part of asin to a table.
    """

    def _places(self) -> int:
        return 2 * self.bits + 1

    def constant(self, value: float) -> Wire:
        return super().constant(np.sin(np.pi / 2 * value) ** 2)

    def encode(self, code: Wire) -> Wire:
        upper, angle = code >> self.bits - 1, np.pi / 2 / self.top
        mirrored = upper.select(self.top - code, code).wrap(self.bits - 1)
        if self.bits <= 8:
            u = mirrored.lookup(np.rint(np.sin(angle * mirrored.addresses) ** 2 * self.one))
        else:
            sine = tabulate(mirrored, lambda x: np.sin(angle * x) * 2 ** (self.bits + 3)).max(0)
            u = sine * sine >> 2 * (self.bits + 3) - self.places
        return upper.select(self.one - u, u)

    def decode(self, value: Wire) -> Wire:
        upper = (value >> self.places - 1).min(1)
        sine = square_root(upper.select(self.one - value, value).min(self.one // 2) << 1)
        scale = 2 / np.pi * self.top
        half = tabulate(sine, lambda x: np.arcsin(np.minimum((x + 0.5) / 2 ** (self.bits + 1), 0.75)) * scale)
        half = half.clamp(0, self.top)
        return upper.select(self.top - half, half)


_LOGICS = {
    "standard": StandardLogic,
    "lukasiewicz": LukasiewiczLogic,
    "algebraic": AlgebraicLogic,
    "trigonometric": TrigonometricLogic,
}


def has_own_logic(family: str) -> bool:
    return family in _LOGICS


def logic_for(builder: Builder, norm: Norm, bits: int) -> StandardLogic:
    return _LOGICS.get(norm.name, TableLogic)(builder, norm, bits)
