"""A field is a few bits of a table's address: a sum of shifted inputs, clamped to a window."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from f3hw.arrays import Floats, Ints
from f3hw.numerics.jit import jitable, kernel

MOST_ADDENDS = 8
INPUT_BITS = 12  # so that a sum of that many fits in 16 bits

# With sum = Σ sign × (input >> (shift − guard)), its digit is clamp((sum >> guard) − low, 0, 2^bits − 1).
# A field of one bit is a threshold, and one of no bits is an empty slot.
FIELD = np.dtype(
    [
        ("bits", np.int32),
        ("low", np.int32),
        ("guard", np.int32),
        ("addends", np.int32),
        ("inputs", np.int32, MOST_ADDENDS),
        ("shifts", np.int32, MOST_ADDENDS),
        ("signs", np.int32, MOST_ADDENDS),
    ]
)
Field = Any  # one record of FIELD


class Prices(NamedTuple):
    """In cells."""

    input_tops: Ints  # each input's highest code
    inputs: Floats  # of holding each input to its trained range, which a sum needs and a window does by itself
    adder_overhead: float  # beyond a cell for each bit
    compared_bit: float  # of a comparison with a constant
    table_bits: Floats  # of one output bit, by the bits of the address
    # These two only keep a layer within its size.
    neuron: float = 0.0  # in a group
    digit: float = 0.0  # where each is a neuron


class Shared(NamedTuple):
    """The fields of the rest of the circuit, which cost nothing to use again."""

    fields: np.ndarray
    keys: Ints  # (field, 2): of its sum and of its digit
    uses_input: np.ndarray


@jitable
def bit_length(value: int) -> int:
    length = 0
    while value >> length:
        length += 1
    return length


@jitable
def add_digits(field: Field, codes: np.ndarray, count: int, sums: np.ndarray, addresses: np.ndarray) -> None:
    """Append the field's digit to each address. `codes` is (input, point), and `sums` is scratch space."""
    for point in range(count):
        sums[point] = 0
    for addend in range(field.addends):
        column = codes[field.inputs[addend]]
        shift = np.int16((field.shifts[addend] - field.guard) & 15)
        sign = np.int16(field.signs[addend])
        for point in range(count):
            sums[point] += sign * np.int16(column[point] >> shift)
    guard = np.int16(field.guard & 15)
    low = np.int16(field.low)
    top = np.int16((1 << field.bits) - 1)
    size = np.int16(1 << field.bits)
    for point in range(count):
        digit = min(max(np.int16(np.int16(sums[point] >> guard) - low), np.int16(0)), top)
        addresses[point] = addresses[point] * size + digit


@jitable
def fill_addresses(fields: np.ndarray, codes: np.ndarray, count: int, sums: np.ndarray, addresses: np.ndarray) -> None:
    """The first field is the highest digit."""
    for point in range(count):
        addresses[point] = 0
    for slot in range(len(fields)):
        if fields[slot].bits:
            add_digits(fields[slot], codes, count, sums, addresses)


@jitable
def address_bits(fields: np.ndarray) -> int:
    bits = 0
    for slot in range(len(fields)):
        bits += fields[slot].bits
    return bits


@jitable
def _mixed(key: int) -> int:
    key = (key ^ (key >> 29)) * 0x3F58476D1CE4E5B9
    return key ^ (key >> 32)


@jitable
def sum_key(field: Field) -> int:
    """Equal for fields with the same adders."""
    key = 0
    for addend in range(field.addends):
        shift = field.shifts[addend] - field.guard
        key += _mixed(_mixed(64 * field.inputs[addend] + 4 * shift + field.signs[addend] + 2))
    return key


@jitable
def digit_key(field: Field) -> int:
    return _mixed(sum_key(field) + 256 * field.low + 16 * field.guard + field.bits)


@jitable
def _addend_top(field: Field, addend: int, prices: Prices) -> int:
    return prices.input_tops[field.inputs[addend]] >> (field.shifts[addend] - field.guard)


@jitable
def _adder_cells(field: Field, prices: Prices) -> float:
    """The addends of each sign are summed from the narrowest up, and one subtraction joins the two sums."""
    cells = (field.addends - 1) * prices.adder_overhead
    positive = negative = 0
    for addend in range(field.addends):
        top = _addend_top(field, addend, prices)
        narrower = 0
        for other in range(field.addends):
            other_top = _addend_top(field, other, prices)
            if field.signs[other] == field.signs[addend] and (other_top, other) < (top, addend):
                narrower += other_top
        if narrower:
            cells += bit_length(narrower + top)
        if field.signs[addend] > 0:
            positive += top
        else:
            negative += top
    if positive and negative:
        cells += bit_length(max(positive, negative)) + 1
    return cells


@jitable
def _comparison_cells(limit: int, width: int, prices: Prices) -> float:
    """Bits below the limit's lowest 1 do not matter, and a single bit needs no gate."""
    ignored = bit_length(limit & -limit) - 1 if limit else width
    return max(width - ignored - 1, 0) * prices.compared_bit


@jitable
def _window_cells(field: Field, prices: Prices) -> float:
    lowest = highest = 0
    for addend in range(field.addends):
        if field.signs[addend] > 0:
            highest += _addend_top(field, addend, prices)
        else:
            lowest -= _addend_top(field, addend, prices)
    lowest >>= field.guard
    highest >>= field.guard
    width = bit_length(max(highest, ~lowest)) + (lowest < 0)
    end = field.low + (1 << field.bits)
    if field.low <= lowest and highest < end:
        return 0.0
    if field.bits == 1:
        return np.ceil(_comparison_cells(field.low + 1, width, prices))
    cells = float(field.bits)
    if prices.table_bits[min(width, len(prices.table_bits) - 1)] > 1:  # or else one LUT a bit does it all
        cells += _comparison_cells(field.low, width, prices) if lowest < field.low else 0
        cells += _comparison_cells(end, width, prices) if highest >= end else 0
    return cells


@jitable
def field_cells(field: Field, shared: Shared, prices: Prices) -> float:
    """What it adds to the rest of the circuit."""
    if not field.bits:
        return 0.0
    adders = sum_key(field)
    digit = digit_key(field)
    has_adders = has_digit = False
    for other in range(len(shared.keys)):
        has_adders |= shared.keys[other, 0] == adders
        has_digit |= shared.keys[other, 1] == digit
    if has_digit:
        return 0.0
    cells = _window_cells(field, prices) + prices.digit
    if field.addends > 1 and not has_adders:
        cells += _adder_cells(field, prices)
        for addend in range(field.addends):
            if not shared.uses_input[field.inputs[addend]]:
                cells += prices.inputs[field.inputs[addend]]
    return cells


@jitable
def cells_of_fields(fields: np.ndarray, shared: Shared, prices: Prices) -> float:
    cells = 0.0
    for slot in range(len(fields)):
        cells += field_cells(fields[slot], shared, prices)
    return cells


@jitable
def _register(shared: Shared, prices: Prices) -> float:
    cells = 0.0
    for index in range(len(shared.fields)):
        field = shared.fields[index]
        cells += field_cells(field, Shared(shared.fields, shared.keys[:index], shared.uses_input), prices)
        shared.keys[index, 0] = sum_key(field)
        shared.keys[index, 1] = digit_key(field)
        for addend in range(field.addends):
            shared.uses_input[field.inputs[addend]] |= field.addends > 1
    return cells


_register_kernel = kernel(_register)
_addresses_kernel = kernel(fill_addresses)


def share(tables: Iterable[np.ndarray], prices: Prices) -> tuple[Shared, float]:
    """The fields of these tables as the rest of a circuit, and their cells."""
    # Joined as bytes, since NumPy takes a hundred times as long over records.
    fields = np.frombuffer(bytearray().join(table.tobytes() for table in tables), dtype=FIELD)
    fields = fields[fields["bits"] > 0]
    shared = Shared(fields, np.empty((len(fields), 2), dtype=np.int64), np.zeros(len(prices.inputs), dtype=bool))
    return shared, _register_kernel(shared, prices)


def field_identity(field: Field) -> tuple:
    """Equal for fields with the same digit."""
    bits, low, guard, count, *columns = field.item()
    return bits, low, guard, *sorted(zip(*(column[:count].tolist() for column in columns), strict=True))


def addresses_of(fields: np.ndarray, codes: np.ndarray) -> np.ndarray:
    count = codes.shape[1]
    addresses = np.empty(count, dtype=np.int16)
    _addresses_kernel(fields, codes, count, np.empty_like(addresses), addresses)
    return addresses
