"""What crosses a board's UART, at 8N1.

A byte with its top bit clear shifts seven bits into the row, low bits first. GO sends the row to the core, and the
board answers with the bytes of `m_axis_tdata`. A lost byte spoils one row and no more. Surplus bytes before a row
are harmless, so the host pads each row to the board's pace, and the board needs no buffer.
"""

from struct import Struct

import numpy as np

from f3hw.backends.core import Core

BAUD = 1_000_000
DATA_BITS = 7
GO, HELLO = 0x80, 0x81
GREETING = Struct("<IH")  # the answer to HELLO: the model's fingerprint, and the pace


def payload_bits(bus_bits: int) -> int:
    return -(-bus_bits // DATA_BITS) * DATA_BITS


def pace(core: Core, clocks_a_bit: int) -> int:
    """How many bytes a row must take, so that neither the core nor the answers fall behind."""
    answer = core.output_ports["m_axis_tdata"] // 8
    slowest = max(answer, core.interval / (10 * clocks_a_bit))
    return max(payload_bits(core.input_ports["s_axis_tdata"]) // DATA_BITS, int(1.05 * slowest)) + 1


def requests(records: np.ndarray, length: int) -> np.ndarray:
    """For each row of `s_axis_tdata` bytes, the `length` bytes that send it."""
    bits = np.unpackbits(records, axis=1, count=payload_bits(8 * records.shape[1]), bitorder="little")
    data = np.packbits(bits.reshape(len(records), -1, DATA_BITS), axis=2, bitorder="little")[:, :, 0]
    return np.pad(data, ((0, 0), (length - 1 - data.shape[1], 1)), constant_values=((0, 0), (0, GO)))
