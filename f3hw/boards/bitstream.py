"""From an exported core to a bitstream that was simulated first."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from f3hw import progress
from f3hw.arrays import Ints
from f3hw.backends import serial_frames
from f3hw.backends.gateware.uart import SerialBridge
from f3hw.backends.verilog import to_verilog
from f3hw.boards.client import BoardClient
from f3hw.boards.simulated import SimulatedPort
from f3hw.circuit.stimulus import random_codes
from f3hw.errors import DoesNotFitError, ToolError, VerificationError
from f3hw.options import Hardware
from f3hw.targets.boards import Board
from f3hw.targets.devices import ICE40, target_of
from f3hw.tools.running import run_yowasp, scratch_folder
from f3hw.tools.synthesis import Synthesis, place_and_route, synthesize
from f3hw.verification import netlists
from f3hw.verification.simulation import Exported, Simulation

_SERIAL_BYTES = 1500  # simulated through the pins


@dataclass(frozen=True)
class Bitstream:
    board: str
    file: str
    synthesis: Synthesis  # of the core and its UART
    rows_through_pins: int
    netlist: Simulation | None  # None on an ECP5, whose blocks have no models


def _constraints(board: Board, on_ice40: bool) -> str:
    line = "set_io {0} {1}\n" if on_ice40 else 'LOCATE COMP "{0}" SITE "{1}";\nIOBUF PORT "{0}" IO_TYPE=LVCMOS33;\n'
    return "".join(line.format(*pin) for pin in board.pins.items())


def _check_pins(exported: Exported, top: str, sources: Sequence[bytes], clocks_a_bit: int, flags: Sequence[str]) -> int:
    core, fixed = exported.core, exported.fixed
    rows = max(_SERIAL_BYTES // serial_frames.pace(core, clocks_a_bit), 4)
    codes = random_codes(fixed.circuit.inputs, rows, np.random.default_rng(0))
    with scratch_folder() as folder, progress.task("Simulating the board through its UART"):
        port = SimulatedPort(top, sources, core, clocks_a_bit, folder, flags)
        try:
            wrong = int((BoardClient(fixed, port).run(codes) != fixed.run(codes)).any(axis=1).sum())
        except ToolError as error:
            raise VerificationError(f"in simulation, {error}") from None
    if wrong:
        raise VerificationError(f"{wrong} of {rows} rows came back wrong through the simulated UART")
    return rows


def make_bitstream(
    exported: Exported, board: Board, hardware: Hardware, data: Ints | None = None, count: int | None = None
) -> tuple[Bitstream, dict[str, str | bytes]]:
    """On an iCE40, what is simulated is the very netlist that is placed."""
    core, device = exported.core, replace(target_of(hardware), clock=board.mhz)
    top, on_ice40, clocks_a_bit = f"{core.top}_board", device.family is ICE40, board.mhz * 10**6 // serial_frames.BAUD
    greeting = serial_frames.GREETING.pack(exported.fixed.fingerprint, serial_frames.pace(core, clocks_a_bit))
    bridge = SerialBridge(core, greeting, clocks_a_bit)
    wrapper, constraints = to_verilog(bridge, top, [bridge.rx, bridge.tx], False), _constraints(board, on_ice40)
    pins, routed, packer, suffix = (
        ("pcf", "asc", "icepack", "bin") if on_ice40 else ("lpf", "textcfg", "ecppack", "bit")
    )
    sources, netlist = [*exported.sources, wrapper.encode()], None
    with scratch_folder() as folder:
        (registers, dsps, rams), notes = synthesize(sources, top, device, folder, netlists.WRITE * on_ice40)
        (folder / "pins").write_text(constraints, encoding="utf-8")
        cells, mhz = place_and_route(device, folder, [*board.flags, f"--{pins}", "pins", f"--{routed}", "routed"])
        if (mhz or 0) < board.mhz:
            raise DoesNotFitError(f"the design runs at {mhz} MHz, and the board at {board.mhz}. Raise --clock")
        if on_ice40:
            sources = netlists.written_in(folder)
            netlist = netlists.simulate_netlist(exported, sources, data, count)
        rows = _check_pins(exported, top, sources, clocks_a_bit, netlists.FLAGS * on_ice40)
        run_yowasp(packer, [*["--compress"] * (not on_ice40), "routed", "packed"], folder)
        packed = (folder / "packed").read_bytes()
    synthesis = Synthesis(device.name, cells, device.cells, registers, dsps, rams, mhz, board.mhz, tuple(notes))
    files: dict[str, str | bytes] = {f"{top}.v": wrapper, f"{top}.{pins}": constraints, f"{top}.{suffix}": packed}
    return Bitstream(board.name, f"{top}.{suffix}", synthesis, rows, netlist), files
