"""How a number in the user's units maps to an integer code on a port."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite, log2

import numpy as np
from numpy.typing import ArrayLike

from f3hw import limits
from f3hw.arrays import Floats, Ints
from f3hw.circuit.intervals import Interval
from f3hw.errors import require, require_whole


@dataclass(frozen=True)
class FixedFormat:
    """value = zero + scale × code"""

    name: str
    width: int
    signed: bool
    scale: float
    zero: float

    def __post_init__(self) -> None:
        require_whole(f"the width of {self.name!r}", self.width, 1, limits.PORT_BITS)
        require(isfinite(self.scale) and self.scale > 0, f"the scale of {self.name!r}", "positive", self.scale)

    @property
    def codes(self) -> Interval:
        return Interval.of_width(self.width, self.signed)

    @property
    def range(self) -> tuple[float, float]:
        return self.zero + self.scale * self.codes.low, self.zero + self.scale * self.codes.high

    @property
    def notation(self) -> str | None:
        """Such as s8.4, if it is a plain binary number whose point lies within it."""
        fraction_bits = -log2(self.scale)
        if self.zero or not fraction_bits.is_integer() or not 0 <= fraction_bits <= self.width:
            return None
        whole = f"{'s' if self.signed else 'u'}{self.width - int(fraction_bits)}"
        return f"{whole}.{int(fraction_bits)}" if fraction_bits else whole

    def encode(self, values: ArrayLike) -> Ints:
        """The nearest code."""
        steps = (np.asarray(values, dtype=float) - self.zero) / self.scale
        return np.rint(steps).clip(*self.codes).astype(np.int64)

    def decode(self, codes: ArrayLike) -> Floats:
        return self.zero + self.scale * np.asarray(codes)


def encode(fields: Sequence[FixedFormat], values: Floats) -> Ints:
    return np.column_stack([field.encode(column) for field, column in zip(fields, values.T, strict=True)])


def decode(fields: Sequence[FixedFormat], codes: Ints | Floats) -> Floats:
    return np.column_stack([field.decode(column) for field, column in zip(fields, codes.T, strict=True)])
