"""All that f3hw needs to know about a family of FPGAs. Each family fills this in, in a file of its own."""

from dataclasses import dataclass
from typing import NamedTuple


class Logic(NamedTuple):
    """What the cost model needs."""

    lut_inputs: int
    cells_per_lut: float  # in a table of several LUTs, with each one's share of the multiplexers that join them
    cells_per_register: int  # of one that no LUT feeds, or whose LUT has other readers
    carry_overhead: int  # cells that a carry chain takes beyond its bits
    carry_granule: int  # a carry chain grows by this many cells at a time
    dsp_bits: int  # of a signed factor
    ram_shapes: tuple[tuple[int, int], ...]  # address bits, data bits


class Delays(NamedTuple):
    """In nanoseconds, with typical routing. The defaults are those of the slowest ECP5."""

    register: float = 1.0
    lut: float = 0.9
    wide_mux: float = 0.55  # for each address bit of a table beyond a LUT's
    long_route: float = 0.5  # for each address bit of a table that outgrows a cluster of LUTs
    carry_entry: float = 1.7
    carry_bit: float = 0.04
    dsp: float = 6.0
    ram_address: float = 1.5
    ram_data: float = 6.0


class Synthesizer(NamedTuple):
    """Yosys."""

    command: str
    with_dsp: str  # flags
    without_dsp: str
    without_ram: str
    cell_prefixes: tuple[str, str, str]  # the starts of its names for registers, DSPs and RAMs
    cell_models: str | None = None  # a file that comes with Yosys, if every cell can be simulated
    model_flags: tuple[str, ...] = ()  # for Verilator


class Placer(NamedTuple):
    """nextpnr."""

    tool: str
    logic_cell: str  # its name for what f3hw calls a cell
    # To place a core whose ports take no pins: flags, or else a Yosys script that turns those of {top} into wires.
    pinless_flags: tuple[str, ...] = ()
    pinless_script: str = ""


class Packer(NamedTuple):
    """From a board's pins to a bitstream."""

    pin_line: str  # of the constraints file, with {port} and {pin}
    pin_suffix: str  # of that file, which is also nextpnr's flag for it
    routed_flag: str  # nextpnr's, for the file that the packer reads
    tool: str
    flags: tuple[str, ...]
    suffix: str


@dataclass(frozen=True)
class Family:
    name: str
    logic: Logic
    delays: Delays
    synthesizer: Synthesizer
    placer: Placer
    packer: Packer


@dataclass(frozen=True)
class Device:
    name: str
    family: Family
    flags: str  # for nextpnr
    cells: int
    dsps: int
    rams: int
    slowness: float  # a factor on its family's delays
    clock: float  # the usual target, in MHz
