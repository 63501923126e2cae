"""What crosses a board's UART, at 8N1.

A byte with its top bit clear shifts seven bits into the row, low bits first. GO sends the row to the core, and the
board answers with the bytes of `m_axis_tdata`. A lost byte spoils one row and no more. Surplus bytes before a row
are harmless, so the host pads each row to the board's pace, and the board needs no buffer.
"""

from math import ceil
from struct import Struct

import numpy as np

from f3hw.backends.core import Core

BAUD = 1_000_000
DATA_BITS = 7
FRAME_BITS = 10  # a start bit, a byte and a stop bit
GO = 0x80
HELLO = 0x81
GREETING = Struct("<IH")  # the answer to HELLO: the model's fingerprint, and the pace
_PACE_MARGIN = 1.05  # gives up a little throughput for a host whose clock runs fast


def payload_bits(bus_bits: int) -> int:
    return DATA_BITS * ceil(bus_bits / DATA_BITS)


def pace(core: Core, clocks_per_bit: int) -> int:
    """How many bytes a row must take, so that neither the core nor the answers fall behind."""
    request_bytes = payload_bits(core.input_ports["s_axis_tdata"]) // DATA_BITS
    answer_bytes = core.output_ports["m_axis_tdata"] // 8
    interval_bytes = core.interval / (FRAME_BITS * clocks_per_bit)
    slowest = max(answer_bytes, interval_bytes)
    return max(request_bytes, int(_PACE_MARGIN * slowest)) + 1  # and GO


def requests(records: np.ndarray, length: int) -> np.ndarray:
    """For each row of `s_axis_tdata` bytes, the `length` bytes that send it."""
    bits = np.unpackbits(records, axis=1, count=payload_bits(8 * records.shape[1]), bitorder="little")
    groups = bits.reshape(len(records), -1, DATA_BITS)
    payload = np.packbits(groups, axis=2, bitorder="little")[:, :, 0]
    leading_zeros = length - 1 - payload.shape[1]
    return np.pad(payload, ((0, 0), (leading_zeros, 1)), constant_values=((0, 0), (0, GO)))
