"""Functions of one wire, as look-up tables."""

from collections.abc import Callable

import numpy as np

from f3hw.arrays import Floats
from f3hw.circuit.builder import Wire

_FULL_BITS = 8
_MOST_SEGMENT_BITS = 12
_GUARD = 3


def tabulate(wire: Wire, function: Callable[[Floats], Floats], top: int | None = None) -> Wire:
    """`function(wire)`, rounded: a full table where that is small, and else lines between a table's entries.

    The lines stay within a quarter of a step of a smooth function. `wire` must not be negative.
    With `top`, the result is the same for every wire that stays within it.
    """
    top = top or wire.interval.high
    width = top.bit_length()
    for low_bits in range(width - 2 if width > _FULL_BITS else 0, 0, -1):
        segment, length = wire >> low_bits, 1 << low_bits
        starts = np.arange(0, top + 1, length)[:, None]
        offsets = np.minimum(np.linspace(0, length - 1, min(length, 17)).round(), top - starts)
        values = function((starts + offsets).astype(float))
        slopes = (values[:, -1] - values[:, 0]) / np.maximum(offsets[:, -1], 1)
        bases = values - slopes[:, None] * offsets
        if np.ptp(bases, axis=1).max() <= 0.5 or width - low_bits >= _MOST_SEGMENT_BITS:
            middles = (bases.max(axis=1) + bases.min(axis=1)) / 2
            base = segment.lookup(np.rint((middles + 0.5) * 2**_GUARD)[segment.addresses])
            slope = segment.lookup(np.rint(slopes * length * 2**_GUARD)[segment.addresses])
            return (base + (slope * wire.wrap(low_bits) >> low_bits)) >> _GUARD
    return wire.lookup(np.rint(function(wire.addresses.astype(float))))
