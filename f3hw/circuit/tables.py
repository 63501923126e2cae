"""Smooth functions of one wire, far smaller than their full tables: a value and a slope for each segment.

`tabulate` multiplies the slope by the offset within the segment. `split_table` looks that product up, or adds it up
bit by bit, which needs no multiplier.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats
from f3hw.circuit.arithmetic import partial_product, total
from f3hw.circuit.builder import Wire
from f3hw.numerics.isotonic import rising

_FULL_BITS = 8  # up to here a full table is smaller than two tables and a multiplier
_MOST_SEGMENT_BITS = 12  # a kink never gets straight, so the segments stop shrinking somewhere
_SAMPLES_PER_SEGMENT = 17  # at which a line is checked
_GUARD_BITS = 3  # so that rounding the value, the slope and their product adds under a quarter of a step

_MOST_BITS = 14  # of a split table's address
_MOST_BASE_BITS = 10  # a larger table costs more than any correction
_MOST_CORRECTION_BITS = 8  # of a correction's address, likewise
_MOST_PIECES = 3  # each is an adder
_LEAF_BITS = 4  # a table with fewer address bits is no smaller
_SLOPE_SHARING_BITS = 2  # up to four segments may share an entry of a table of slopes


def tabulate(wire: Wire, function: Callable[[Floats], Floats], top: int | None = None) -> Wire:
    """`function(wire)`, rounded: a full table where that is small, and else lines between a table's entries.

    The lines stay within a quarter of a step of a smooth function. `wire` must not be negative.
    With `top`, the result is the same for every wire that stays within it.
    """
    top = top or wire.interval.high
    width = top.bit_length()
    if width <= _FULL_BITS:
        return wire.lookup(np.rint(function(wire.addresses.astype(float))))
    for low_bits in range(width - 2, 0, -1):
        segment = wire >> low_bits
        length = 1 << low_bits
        starts = np.arange(0, top + 1, length)[:, None]
        offsets = np.linspace(0, length - 1, min(length, _SAMPLES_PER_SEGMENT)).round()
        offsets = np.minimum(offsets, top - starts)
        values = function((starts + offsets).astype(float))
        slopes = (values[:, -1] - values[:, 0]) / np.maximum(offsets[:, -1], 1)
        intercepts = values - slopes[:, None] * offsets
        if np.ptp(intercepts, axis=1).max() <= 0.5 or width - low_bits >= _MOST_SEGMENT_BITS:
            break
    middles = (intercepts.max(axis=1) + intercepts.min(axis=1)) / 2
    base = _at_segment(segment, (middles + 0.5) * 2**_GUARD_BITS)
    slope = _at_segment(segment, slopes * length * 2**_GUARD_BITS)
    return (base + ((slope * wire.wrap(low_bits)) >> low_bits)) >> _GUARD_BITS


def _at_segment(segment: Wire, values: Floats) -> Wire:
    """`values` has an entry for each address from 0."""
    return segment.lookup(np.rint(values)[segment.addresses])


class Correction(NamedTuple):
    """A slope times some bits of the offset within a segment. The counts are of the address's bits."""

    slope_bits: int  # the top ones, which pick the slope
    above: int
    bits: int


class Split(NamedTuple):
    """A multipartite split. Of an address of `bits`, the top `base` bits pick a value and the top `slope` bits a slope.

    The other bits times the slope come from `pieces` tables, or with none from a slope table and an adder a bit.
    """

    bits: int
    base: int
    slope: int = 0
    pieces: int = 0

    @property
    def is_plain(self) -> bool:
        return self.bits == self.base

    def corrections(self) -> list[Correction]:
        corrections = []
        above = self.base
        for remaining in range(self.pieces or self.bits - self.base, 0, -1):
            bits = (self.bits - above) // remaining
            slope_bits = self.slope
            if self.pieces:  # a lower piece is smaller, so a coarser slope does for it
                slope_bits = min(max(self.slope - above + self.base, _LEAF_BITS - bits, 0), self.base)
            corrections.append(Correction(slope_bits, above, bits))
            above += bits
        return corrections


@cache
def all_splits() -> tuple[Split, ...]:
    splits = [Split(bits, bits) for bits in range(1, _MOST_BASE_BITS + 1)]
    for bits in range(_LEAF_BITS + 1, _MOST_BITS + 1):
        for base in range(_LEAF_BITS, min(bits, _MOST_BASE_BITS)):
            slopes = range(max(_LEAF_BITS, base - _SLOPE_SHARING_BITS), base + 1)
            splits += [Split(bits, base, slope) for slope in slopes]
            for pieces in range(1, min(bits - base, _MOST_PIECES) + 1):
                piece_bits = (bits - base) // pieces
                slopes = range(max(_LEAF_BITS - piece_bits, 0), min(base, _MOST_CORRECTION_BITS - piece_bits) + 1)
                splits += [Split(bits, base, slope, pieces) for slope in slopes]
    return tuple(splits)


def split_table(address: Wire, targets: Floats, weights: Floats, split: Split) -> tuple[list[Wire], Wire, Floats]:
    """The corrections, the base table's address, and its entries before rounding.

    `targets` has a value for each address from 0, and `weights` says how much each entry of the base table matters.
    """
    low_bits = split.bits - split.base
    segments = targets.reshape(-1, 1 << low_bits)
    centred = np.arange(1 << low_bits) - ((1 << low_bits) - 1) / 2
    segment_slopes = (segments * centred).sum(axis=1) / max((centred**2).sum(), 1e-9)
    corrections = []
    for slope_bits, above, bits in split.corrections():
        groups = (1 << slope_bits, -1)
        slopes = (segment_slopes * weights).reshape(groups).sum(axis=1) / weights.reshape(groups).sum(axis=1)
        group = address >> (split.bits - slope_bits)
        below = split.bits - above - bits
        piece = (address >> below).wrap(bits)
        if split.pieces:
            lines = slopes[:, None] * (np.arange(1 << bits) << below)
            corrections.append(_at_segment((group << bits) + piece, (lines - lines.min(axis=1)[:, None]).ravel()))
        else:
            slope = _at_segment(group, slopes * 2 ** (low_bits - 1))
            corrections.append(partial_product(address, below, slope, cut=above - split.base))
    # The base table comes last, so that it makes up for what the corrections get wrong on average.
    possible = np.arange(len(targets)).clip(*address.interval)
    known = {address.index: possible}
    segment = address >> low_bits
    rest = targets[possible] - sum(correction.values(known) for correction in corrections)
    return corrections, segment, rest.reshape(segments.shape).mean(axis=1)[segment.addresses]


def monotonic_table(address: Wire, targets: Floats, weights: Floats, split: Split) -> tuple[int, Wire]:
    """A sign, and a wire that never falls as the address rises, whose product follows monotonic `targets`."""
    sign = 1 if targets[-1] >= targets[0] else -1
    targets = sign * targets - (sign * targets).min()
    if split.pieces > 1:  # a carry from one piece into the next could step back, and one between rows of adders cannot
        split = Split(split.bits, split.base, split.base)
    corrections, segment, entries = split_table(address, targets, weights, split)
    known = {address.index: np.arange(len(targets)).clip(*address.interval)}
    offsets = sum((correction.values(known) for correction in corrections), np.zeros(len(targets)))
    offsets = offsets.reshape(1 << split.base, -1)[segment.addresses]
    # Each segment must start no lower than the one before it ends.
    least_rises = np.concatenate([[0], np.cumsum(offsets[:-1, -1] - offsets[1:, 0])])
    entries = np.rint(rising(entries - least_rises)) + least_rises
    return sign, total(address.builder, [(1, wire) for wire in (segment.lookup(entries), *corrections)])
