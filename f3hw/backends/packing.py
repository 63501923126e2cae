"""Codes as the little-endian records that the C++ harness reads and writes."""

from collections.abc import Sequence

import numpy as np

from f3hw.arrays import Ints
from f3hw.backends.core import Core, Interface, PortField, slot_width


def _words(bits: int) -> int:
    return -(-bits // 32)


def record_bytes(core: Core) -> tuple[int, int]:
    """Of a stimulus and of a response. A flip-flop's stimulus is a word for each port."""
    inputs, outputs = core.input_ports.values(), core.output_ports.values()
    return 4 * (len(inputs) if core.interface == "flipflop" else _words(max(inputs))), 4 * _words(max(outputs))


def pack(codes: Ints, fields: Sequence[PortField], interface: Interface, size: int) -> np.ndarray:
    """Records of `size` bytes. A field's padding is filled from the higher bits of its code."""
    words = np.zeros((size // 4 + 1, len(codes)), dtype=np.int64)
    for column, field in zip(codes.T, fields, strict=True):
        word, place = divmod(field.lsb, 32)
        bits = (column & (1 << slot_width(field, interface)) - 1) << place
        words[word] |= bits
        words[word + 1] |= bits >> 32
    return np.ascontiguousarray(words[:-1].T, dtype="<u4").view(np.uint8)


def as_integers(records: np.ndarray) -> list[int]:
    return [int.from_bytes(bytes(record), "little") for record in records]


def unpack(word: int, fields: Sequence[PortField], interface: Interface) -> list[int]:
    """Each field with its padding, so that wrong padding shows."""
    slots = [(word >> field.lsb, slot_width(field, interface), field.signed) for field in fields]
    return [(bits & (1 << width) - 1) - (signed and bits & 1 << width - 1) * 2 for bits, width, signed in slots]
