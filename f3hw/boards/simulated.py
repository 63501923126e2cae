"""A serial port with a simulated board at its other end."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from f3hw.backends.core import Core, PortField
from f3hw.backends.gateware.uart import POWER_UP_CLOCKS
from f3hw.backends.serial_frames import FRAME_BITS
from f3hw.verification.simulator import Simulator

_PIN = (PortField("pin", width=1, signed=False, scale=1.0, zero=0.0, lsb=0),)
# To the simulator, a board is a bare core with one bit in and one bit out.
_PINS = Core("f3hw_pins", ("f3hw_pins.v",), "bare", latency=1, interval=1, inputs=_PIN, outputs=_PIN)
_WRAPPER = "module f3hw_pins(input clk, input x, output y); {top} board(.clk(clk), .rx(x), .tx(y)); endmodule\n"
_SPARE_BITS = 100  # simulated after a write, beyond its last result, so that the greeting fits too


def _encode(data: bytes, clocks_per_bit: float) -> np.ndarray:
    """The level of an 8N1 line at each clock."""
    bits = np.unpackbits(np.frombuffer(data, np.uint8)[:, None], axis=1, bitorder="little")
    frames = np.pad(bits, ((0, 0), (1, 1)), constant_values=((0, 0), (0, 1))).ravel()
    clocks = np.arange(int(len(frames) * clocks_per_bit))
    return frames[(clocks / clocks_per_bit).astype(int)]


def _decode(line: np.ndarray, clocks_per_bit: float) -> bytes:
    """The bytes on an 8N1 line, sampled in the middle of each bit. A frame without its start or stop bit is dropped."""
    middles = ((np.arange(FRAME_BITS) + 0.5) * clocks_per_bit).astype(int)
    falling_edges = np.flatnonzero(line[1:] < line[:-1]) + 1
    data = b""
    idle_from = 0
    for edge in falling_edges:
        if idle_from <= edge < len(line) - middles[-1]:
            start, *bits, stop = line[edge + middles]
            if stop > start:
                data += bytes(np.packbits(bits, bitorder="little"))
            idle_from = edge + middles[-1]
    return data


class SimulatedPort:
    """Each write powers the board up and drives its rx pin. `clocks_per_bit` is the host's, and need not be whole."""

    def __init__(
        self,
        top: str,
        sources: Sequence[bytes],
        core: Core,
        clocks_per_bit: float,
        folder: Path,
        flags: Sequence[str] = (),
    ) -> None:
        self._simulator = Simulator(_PINS, [*sources, _WRAPPER.format(top=top).encode()], folder, flags=flags)
        self.clocks_per_bit = clocks_per_bit
        self._received = b""
        answer_bits = 2 * core.output_ports["m_axis_tdata"]  # with room for their start and stop bits
        self._drain_clocks = core.latency + round(clocks_per_bit * (answer_bits + _SPARE_BITS))

    def write(self, data: bytes) -> None:
        line = _encode(data, self.clocks_per_bit)
        rx = np.pad(line, (POWER_UP_CLOCKS, self._drain_clocks), constant_values=1).astype("<u4")
        tx = self._simulator.bulk(rx)[:, 0]
        self._received += _decode(tx, self.clocks_per_bit)

    def read(self, size: int) -> bytes:
        data = self._received[:size]
        self._received = self._received[size:]
        return data

    def reset_input_buffer(self) -> None:
        self._received = b""

    def close(self) -> None:
        """The simulation holds nothing open."""
