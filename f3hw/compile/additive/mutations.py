"""Random changes to a field. Each keeps the window on the same points, so that it has a fair chance."""

from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats
from f3hw.compile.additive.fields import INPUT_BITS, MOST_ADDENDS, Field, Prices, Shared
from f3hw.numerics.jit import jitable

_WINDOW_SPREADS = 3.5  # standard deviations that a new window spans
_THRESHOLD_STEPS = 2.0  # to a standard deviation, of a new threshold
_THRESHOLD_SCATTER = 0.7  # of a new threshold about the mean, in standard deviations
_ADDEND_OCTAVES = (-2.5, 0.5)  # of a new addend's spread, against the largest one's
_MOST_NEW_BITS = 4
_MOST_GUARD_BITS = 3
_SHARING_CHANCE = 0.5  # that a new field takes the adders of another
_PAIR_CHANCE = 0.3  # that it starts with two inputs, whose difference may tell what neither does


class Moments(NamedTuple):
    """Of each input, over the points that matter to the table."""

    means: Floats
    spreads: Floats


@jitable
def _coin() -> int:
    return 2 * np.random.randint(2) - 1


@jitable
def _mean(field: Field, moments: Moments) -> float:
    """Of the sum, in steps of the digit. A shift rounds down."""
    mean = 0.0
    for addend in range(field.addends):
        exact = (moments.means[field.inputs[addend]] + 0.5) * 0.5 ** field.shifts[addend]
        mean += field.signs[addend] * (exact - 0.5 ** (field.guard + 1))
    return mean + 0.5 ** (field.guard + 1)


@jitable
def _spread(field: Field, addend: int, moments: Moments) -> float:
    return moments.spreads[field.inputs[addend]] * 0.5 ** field.shifts[addend]


@jitable
def _largest_spread(field: Field, moments: Moments) -> float:
    largest = 0.0
    for addend in range(field.addends):
        largest = max(largest, _spread(field, addend, moments))
    return largest


@jitable
def _draw_addend(field: Field, addend: int, spread: float, moments: Moments) -> None:
    number = np.random.randint(len(moments.means))
    field.inputs[addend] = number
    field.shifts[addend] = max(np.floor(np.log2(moments.spreads[number] / spread) + np.random.random()), field.guard)
    field.signs[addend] = _coin()


@jitable
def _zoom(field: Field, octaves: int) -> None:
    """Make the digit's step finer. The adders stay as they are while there are guard bits to give up."""
    for addend in range(field.addends):
        field.shifts[addend] -= octaves
    if field.addends > 1 and np.random.randint(2):
        field.guard = max(field.guard - octaves, 0)


@jitable
def _place(field: Field, offset: float, moments: Moments) -> None:
    """Put the window's middle this many steps above the mean."""
    field.low = np.floor(_mean(field, moments) + offset - (1 << field.bits) / 2 + np.random.random())


@jitable
def _remove_addend(field: Field, addend: int) -> None:
    field.addends -= 1
    field.inputs[addend] = field.inputs[field.addends]
    field.shifts[addend] = field.shifts[field.addends]
    field.signs[addend] = field.signs[field.addends]


@jitable
def draw_field(fields: np.ndarray, slot: int, spare_bits: int, shared: Shared, moments: Moments) -> None:
    field = fields[slot]
    bits = 1 + np.random.randint(min(spare_bits, _MOST_NEW_BITS))
    if len(shared.fields) and np.random.random() < _SHARING_CHANCE:
        fields[slot] = shared.fields[np.random.randint(len(shared.fields))]
        if field.bits > spare_bits or np.random.randint(2):
            octaves = min(bits - field.bits, field.guard) if bits > 1 else 0
            for addend in range(field.addends):
                field.shifts[addend] -= octaves
            field.guard -= octaves
            field.bits = bits
            _place(field, _THRESHOLD_SCATTER * _largest_spread(field, moments) * np.random.standard_normal(), moments)
        return
    spread = _THRESHOLD_STEPS if bits == 1 else (1 << bits) / _WINDOW_SPREADS
    field.bits = bits
    field.addends = 1 + (np.random.random() < _PAIR_CHANCE)
    field.guard = np.random.randint(field.addends)
    for addend in range(field.addends):
        _draw_addend(field, addend, spread, moments)
    _place(field, _THRESHOLD_SCATTER * spread * np.random.standard_normal() if bits == 1 else 0.0, moments)
    if bits > 1 and field.addends == 1 and np.random.randint(2):
        field.signs[0] = 1
        field.low = 0  # an input's top bits need no clamp


@jitable
def mutate_field(field: Field, moments: Moments) -> None:
    offset = field.low + (1 << field.bits) / 2 - _mean(field, moments)
    addend = np.random.randint(field.addends)
    step = _coin()
    kind = np.random.randint(10)
    if kind == 0:
        field.low += step
        return
    if kind <= 2 and field.addends < MOST_ADDENDS:
        spread = _largest_spread(field, moments) * 2 ** np.random.uniform(*_ADDEND_OCTAVES)
        field.guard += field.addends == 1 and step > 0
        _draw_addend(field, field.addends, spread, moments)
        field.addends += 1
    elif kind == 3 and field.addends > 1:
        _remove_addend(field, addend)
    elif kind <= 4:
        _draw_addend(field, addend, _spread(field, addend, moments), moments)
    elif kind == 5 and field.addends > 1:
        field.shifts[addend] += step
    elif kind == 6 and field.addends > 1:
        field.guard += step
    elif kind <= 7:
        _zoom(field, step)
        offset *= 2.0**step
    elif kind == 8:
        field.bits += step
        _zoom(field, step)
        offset *= 2.0**step
    else:
        field.bits += step
        offset += _coin() * np.random.randint(2) * (1 << field.bits) / 4
    _place(field, offset, moments)


@jitable
def normalize(field: Field, prices: Prices) -> bool:
    """Write the field in its one standard way. Returns whether it can be built."""
    if not field.bits:
        return True
    if field.addends == 1:
        field.guard = 0
    has_positive = False
    for addend in range(field.addends):
        shift = field.shifts[addend] - field.guard
        if not 0 <= shift < INPUT_BITS or not prices.input_tops[field.inputs[addend]] >> shift:
            return False
        has_positive |= field.signs[addend] > 0
    if not has_positive:  # the table can as well be mirrored
        for addend in range(field.addends):
            field.signs[addend] = 1
        field.low = 1 - field.low - (1 << field.bits)
    return 0 <= field.guard <= _MOST_GUARD_BITS and abs(field.low) < 1 << INPUT_BITS
