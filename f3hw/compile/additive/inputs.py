"""The inputs as the table search sees them: held to the trained range, from near 0, and of a few bits."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats, Ints
from f3hw.circuit.builder import Wire
from f3hw.circuit.formats import FixedFormat
from f3hw.circuit.intervals import Interval
from f3hw.compile.additive.fields import INPUT_BITS

_BITS_IN_A_SUM = 5  # about how many of an input's bits a field adds up


class Input(NamedTuple):
    """The search's code is (clamp(code, trained) − base) >> dropped."""

    number: int
    port: FixedFormat
    trained: Interval
    base: int
    dropped: int

    @classmethod
    def of(cls, number: int, port: FixedFormat, trained: Interval) -> "Input":
        """The base is the roundest that costs no bit. Only an input's top bits need an adder to take it off."""
        fewest_places = max((trained.size - 1).bit_length() - 1, 0)
        bases = [trained.low >> places << places for places in range(fewest_places, port.width + 1)]
        width = (trained.high - bases[0]).bit_length()
        base = min(base for base in bases if (trained.high - base).bit_length() == width)
        return cls(number, port, trained, base, max(width - INPUT_BITS, 0))

    @property
    def top(self) -> int:
        return (self.trained.high - self.base) >> self.dropped

    @property
    def cells(self) -> float:
        """About what holding it takes: a LUT a bit and a comparison, unless a LUT can see all the bits."""
        clamps = (self.trained.low > self.port.codes.low) + (self.trained.high < self.port.codes.high)
        idle_bits = self.port.width - (self.top << self.dropped).bit_length()
        return (clamps > 0) * (_BITS_IN_A_SUM / 2 + clamps * (1 + idle_bits)) + (self.base != 0)

    def codes(self, values: Floats) -> Ints:
        return (self.port.encode(values).clip(*self.trained) - self.base) >> self.dropped

    def unheld(self, wire: Wire, shift: int) -> tuple[Wire, int, Interval]:
        """A wire, and an offset and limits such that clamp(wire, limits) − offset is the search's code >> shift."""
        places = self.dropped + shift
        remainder = self.base % (1 << places)
        limits = Interval(*((code - remainder) >> places for code in self.trained))
        return (wire - remainder) >> places, self.base >> places, limits


def codes_of(inputs: Sequence[Input], x: Floats) -> np.ndarray:
    """As (input, point)."""
    return np.array([entry.codes(x[:, entry.number]) for entry in inputs], dtype=np.int16)
