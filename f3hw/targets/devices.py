"""The FPGAs that f3hw knows."""

from dataclasses import dataclass, replace

from f3hw.errors import choose
from f3hw.options import Hardware


@dataclass(frozen=True)
class Family:
    name: str
    dsp_bits: int
    ram_shapes: tuple[tuple[int, int], ...]  # address bits, data bits
    carry_overhead: int  # cells that a carry chain takes beyond its bits
    cell_types: tuple[str, str, str]  # nextpnr's names for logic, DSP and RAM
    netlist_types: tuple[str, str, str]  # the starts of yosys' names for registers, DSP and RAM


ECP5 = Family(
    "ecp5",
    dsp_bits=18,
    ram_shapes=((14, 1), (13, 2), (12, 4), (11, 9), (10, 18), (9, 36)),
    carry_overhead=4,
    cell_types=("TRELLIS_COMB", "MULT18X18D", "DP16KD"),
    netlist_types=("TRELLIS_FF", "MULT18X18D", "DP16KD"),
)
ICE40 = Family(
    "ice40",
    dsp_bits=16,
    ram_shapes=((11, 2), (10, 4), (9, 8), (8, 16)),
    carry_overhead=1,
    cell_types=("ICESTORM_LC", "ICESTORM_DSP", "ICESTORM_RAM"),
    netlist_types=("SB_DFF", "SB_MAC16", "SB_RAM40"),
)


@dataclass(frozen=True)
class Device:
    name: str
    family: Family
    flags: str  # for nextpnr
    cells: int
    dsps: int
    rams: int
    slowness: float  # delays, beside those of the slowest ECP5
    clock: float  # MHz


DEVICES = {
    device.name: device
    for device in (
        Device("ecp5-12k", ECP5, "--12k", 12144, 28, 32, 1.0, 100),
        Device("ecp5-25k", ECP5, "--25k", 24288, 28, 56, 1.0, 100),
        Device("ecp5-45k", ECP5, "--45k", 43848, 72, 108, 1.0, 100),
        Device("ecp5-85k", ECP5, "--85k", 83640, 156, 208, 1.0, 100),
        Device("ice40-hx1k", ICE40, "--hx1k --package tq144", 1280, 0, 16, 1.6, 50),
        Device("ice40-hx8k", ICE40, "--hx8k --package ct256", 7680, 0, 32, 1.6, 50),
        Device("ice40-up5k", ICE40, "--up5k --package sg48", 5280, 8, 30, 4.0, 24),
    )
}


def target_of(hardware: Hardware) -> Device:
    """The chosen device, with only the blocks that may be used, and the clock to aim at."""
    device = DEVICES[choose("device", hardware.device or "ecp5-25k", DEVICES)]
    dsps, rams = device.dsps * (hardware.dsp is not False), device.rams * (hardware.bram is not False)
    return replace(device, dsps=dsps, rams=rams, clock=hardware.clock or device.clock)
