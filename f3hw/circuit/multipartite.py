"""A smooth function as a coarse table plus small corrections, which is far smaller than its full table."""

from functools import cache
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats
from f3hw.circuit.builder import Wire

_MOST_BITS = 14
_MOST_TABLE_BITS = 10
_LEAF_BITS = 4  # a table with fewer address bits is no smaller


class Form(NamedTuple):
    """Of an address of `bits`, the top `base` bits pick a value and the top `slope` bits a slope.

    The other bits times the slope come from `pieces` tables, or with none from a slope table and an adder a bit.
    """

    bits: int
    base: int
    slope: int = 0
    pieces: int = 0

    def pieces_of(self) -> list[tuple[int, int, int]]:
        """For each correction: the top bits that pick its slope, the bits above its own, and its own."""
        low, above, pieces = self.bits - self.base, self.base, []
        for left in range(self.pieces or low, 0, -1):
            own = (self.bits - above) // left
            # A lower piece is smaller, so a coarser slope does for it.
            top = (
                min(max(self.slope - above + self.base, _LEAF_BITS - own, 0), self.base) if self.pieces else self.slope
            )
            pieces.append((top, above, own))
            above += own
        return pieces


@cache
def all_forms() -> tuple[Form, ...]:
    forms = [Form(bits, bits) for bits in range(1, _MOST_TABLE_BITS + 1)]
    for bits in range(5, _MOST_BITS + 1):
        for base in range(_LEAF_BITS, min(bits, _MOST_TABLE_BITS)):
            forms += [Form(bits, base, slope) for slope in range(max(_LEAF_BITS, base - 2), base + 1)]
            for pieces in range(1, min(bits - base, 3) + 1):
                own = (bits - base) // pieces
                slopes = range(max(_LEAF_BITS - own, 0), min(base, 8 - own) + 1)
                forms += [Form(bits, base, slope, pieces) for slope in slopes]
    return tuple(forms)


def split_table(address: Wire, targets: Floats, weights: Floats, form: Form) -> tuple[list[Wire], Wire, Floats]:
    """The corrections, the coarse table's address, and its entries before rounding.

    `targets` has a value for each address from 0, and `weights` says how much each entry of the coarse table matters.
    """
    low = form.bits - form.base
    segments, centred = targets.reshape(-1, 1 << low), np.arange(1 << low) - ((1 << low) - 1) / 2
    own_slopes, corrections = (segments * centred).sum(axis=1) / max((centred**2).sum(), 1e-9), []
    for top, above, bits in form.pieces_of():
        slopes = (own_slopes * weights).reshape(1 << top, -1).sum(axis=1) / weights.reshape(1 << top, -1).sum(axis=1)
        group, below = address >> form.bits - top, form.bits - above - bits
        piece = (address >> below).wrap(bits)
        if form.pieces:
            lines = slopes[:, None] * (np.arange(1 << bits) << below)
            index = (group << bits) + piece
            corrections.append(index.lookup(np.rint(lines - lines.min(axis=1)[:, None]).ravel()[index.addresses]))
        else:
            slope = group.lookup(np.rint(slopes * 2 ** (low - 1))[group.addresses])
            corrections.append(piece.select(slope >> above - form.base, 0))
    # The coarse table comes last, so that it makes up for what the corrections get wrong on average.
    known, coarse = {address.index: np.arange(len(targets)).clip(*address.interval)}, address >> low
    rest = targets - sum(correction.values(known) for correction in corrections)
    return corrections, coarse, rest.reshape(segments.shape).mean(axis=1)[coarse.addresses]
