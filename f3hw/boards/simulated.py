"""A serial port with a simulated board at its other end."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from f3hw.backends.core import Core, PortField
from f3hw.backends.gateware.uart import POWER_UP_CLOCKS
from f3hw.verification.simulator import Simulator

_PIN = (PortField("pin", 1, False, 1.0, 0.0, 0),)
# To the simulator, a board is a bare core with one bit in and one bit out.
_PINS = Core("f3hw_pins", ("f3hw_pins.v",), "bare", 1, 1, _PIN, _PIN)
_WRAPPER = "module f3hw_pins(input clk, input x, output y); {top} board(.clk(clk), .rx(x), .tx(y)); endmodule\n"


class SimulatedPort:
    """Each write powers the board up and wiggles its rx pin. `clocks_a_bit` is the host's, and need not be whole."""

    def __init__(
        self,
        top: str,
        sources: Sequence[bytes],
        core: Core,
        clocks_a_bit: float,
        folder: Path,
        flags: Sequence[str] = (),
    ) -> None:
        self._simulator = Simulator(_PINS, [*sources, _WRAPPER.format(top=top).encode()], folder, flags=flags)
        self.clocks_a_bit, self._received = clocks_a_bit, b""
        self._quiet = core.latency + round(clocks_a_bit * (2 * core.output_ports["m_axis_tdata"] + 100))

    def write(self, data: bytes) -> None:
        bits = np.unpackbits(np.frombuffer(data, np.uint8)[:, None], axis=1, bitorder="little")
        frames = np.pad(bits, ((0, 0), (1, 1)), constant_values=((0, 0), (0, 1))).ravel()
        line = frames[(np.arange(int(len(frames) * self.clocks_a_bit)) / self.clocks_a_bit).astype(int)]
        rx = np.pad(line, (POWER_UP_CLOCKS, self._quiet), constant_values=1).astype("<u4")
        tx = self._simulator.bulk(rx)[:, 0]
        middles, free_from = ((np.arange(10) + 0.5) * self.clocks_a_bit).astype(int), 0
        for edge in np.flatnonzero(tx[1:] < tx[:-1]) + 1:
            if free_from <= edge < len(tx) - middles[-1]:
                start, *byte, stop = tx[edge + middles]
                self._received += bytes(np.packbits(byte, bitorder="little")) if stop > start else b""
                free_from = edge + middles[-1]

    def read(self, size: int) -> bytes:
        data, self._received = self._received[:size], self._received[size:]
        return data

    def reset_input_buffer(self) -> None:
        self._received = b""

    def close(self) -> None:
        """The simulation holds nothing open."""
