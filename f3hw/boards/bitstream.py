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
from f3hw.targets.devices import target_of
from f3hw.tools.running import run_yowasp, scratch_folder
from f3hw.tools.synthesis import Synthesis, place_and_route, synthesize
from f3hw.verification import netlists
from f3hw.verification.simulation import Exported, Simulation

_SERIAL_BYTES = 1500  # simulated through the pins, at hundreds of clocks each
_FEWEST_ROWS = 4  # enough for one row to follow another


@dataclass(frozen=True)
class Bitstream:
    board: str
    file: str
    synthesis: Synthesis  # of the core and its UART
    rows_through_pins: int
    netlist: Simulation | None  # None where the family's blocks have no models


def _check_pins(
    exported: Exported, top: str, sources: Sequence[bytes], clocks_per_bit: int, flags: Sequence[str]
) -> int:
    core = exported.core
    fixed = exported.fixed
    rows = max(_SERIAL_BYTES // serial_frames.pace(core, clocks_per_bit), _FEWEST_ROWS)
    codes = random_codes(fixed.circuit.inputs, rows, np.random.default_rng(0))
    with scratch_folder() as folder, progress.task("Simulating the board through its UART"):
        port = SimulatedPort(top, sources, core, clocks_per_bit, folder, flags)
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
    """Where the family's cells have models, what is simulated is the very netlist that is placed."""
    core = exported.core
    device = replace(target_of(hardware), clock=board.mhz)
    synthesizer = device.family.synthesizer
    packer = device.family.packer
    top = f"{core.top}_board"
    clocks_per_bit = board.mhz * 10**6 // serial_frames.BAUD
    greeting = serial_frames.GREETING.pack(exported.fixed.fingerprint, serial_frames.pace(core, clocks_per_bit))
    bridge = SerialBridge(core, greeting, clocks_per_bit)
    wrapper = to_verilog(bridge, top, [bridge.rx, bridge.tx], False)
    constraints = "".join(packer.pin_line.format(port=port, pin=pin) for port, pin in board.pins.items())
    sources = [*exported.sources, wrapper.encode()]
    netlist = None
    with scratch_folder() as folder:
        used, notes = synthesize(sources, top, device, folder, netlists.WRITE if synthesizer.cell_models else "")
        (folder / "pins").write_text(constraints, encoding="utf-8")
        flags = [*board.flags, f"--{packer.pin_suffix}", "pins", packer.routed_flag, "routed"]
        cells, mhz = place_and_route(device, folder, flags)
        if (mhz or 0) < board.mhz:
            raise DoesNotFitError(f"the design runs at {mhz} MHz, and the board at {board.mhz}. Raise --clock")
        if synthesizer.cell_models:
            sources = netlists.written_in(folder, device)
            placed = replace(exported, core=replace(core, hardware=hardware))
            netlist = netlists.simulate_netlist(placed, sources, data, count)
        rows = _check_pins(exported, top, sources, clocks_per_bit, synthesizer.model_flags)
        run_yowasp(packer.tool, [*packer.flags, "routed", "packed"], folder)
        packed = (folder / "packed").read_bytes()
    synthesis = Synthesis(device.name, cells, device.cells, *used, mhz, board.mhz, tuple(notes))
    file = f"{top}.{packer.suffix}"
    files: dict[str, str | bytes] = {f"{top}.v": wrapper, f"{top}.{packer.pin_suffix}": constraints, file: packed}
    return Bitstream(board.name, file, synthesis, rows, netlist), files
