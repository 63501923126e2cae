"""Codes as the little-endian records that the C++ harness reads and writes."""

from collections.abc import Sequence
from math import ceil

import numpy as np

from f3hw.arrays import Ints
from f3hw.backends.core import Core, Interface, PortField, slot_width


def padded_bytes(bits: int) -> int:
    """A record is made of whole 32-bit words."""
    return 4 * ceil(bits / 32)


def record_bytes(core: Core) -> tuple[int, int]:
    """Of a stimulus and of a response. A flip-flop's stimulus is a word for each port."""
    if core.interface == "flipflop":
        stimulus = 4 * len(core.input_ports)
    else:
        stimulus = padded_bytes(max(core.input_ports.values()))
    response = padded_bytes(max(core.output_ports.values()))
    return stimulus, response


def pack(codes: Ints, fields: Sequence[PortField], interface: Interface, size: int) -> np.ndarray:
    """Records of `size` bytes. A field's padding is filled from the higher bits of its code."""
    words = np.zeros((size // 4 + 1, len(codes)), dtype=np.int64)
    for column, field in zip(codes.T, fields, strict=True):
        word, offset = divmod(field.lsb, 32)
        mask = (1 << slot_width(field, interface)) - 1
        bits = (column & mask) << offset
        words[word] |= bits
        words[word + 1] |= bits >> 32
    return np.ascontiguousarray(words[:-1].T, dtype="<u4").view(np.uint8)


def as_integers(records: np.ndarray) -> list[int]:
    return [int.from_bytes(bytes(record), "little") for record in records]


def unpack(word: int, fields: Sequence[PortField], interface: Interface) -> list[int]:
    """Each field with its padding, so that wrong padding shows."""
    codes = []
    for field in fields:
        width = slot_width(field, interface)
        code = (word >> field.lsb) & ((1 << width) - 1)
        if field.signed and code >> (width - 1):
            code -= 1 << width
        codes.append(code)
    return codes
