"""Lattice ECP5."""

from f3hw.targets.family import Delays, Device, Family, Logic, Packer, Placer, Synthesizer

FAMILY = Family(
    "ECP5",
    Logic(
        lut_inputs=4,
        cells_per_lut=1.0,  # a slice has multiplexers of its own
        cells_per_register=0,
        carry_overhead=4,
        carry_granule=2,
        dsp_bits=18,
        ram_shapes=((14, 1), (13, 2), (12, 4), (11, 9), (10, 18), (9, 36)),
    ),
    Delays(),
    Synthesizer(
        "synth_ecp5",
        with_dsp="",
        without_dsp="-nodsp",
        without_ram="-nobram",
        cell_prefixes=("TRELLIS_FF", "MULT18X18D", "DP16KD"),
    ),
    Placer("nextpnr-ecp5", "TRELLIS_COMB", pinless_flags=("--out-of-context",)),
    Packer(
        pin_line='LOCATE COMP "{port}" SITE "{pin}";\nIOBUF PORT "{port}" IO_TYPE=LVCMOS33;\n',
        pin_suffix="lpf",
        routed_flag="--textcfg",
        tool="ecppack",
        flags=("--compress",),
        suffix="bit",
    ),
)
DEVICES = (
    Device("ecp5-12k", FAMILY, "--12k", cells=12144, dsps=28, rams=32, slowness=1.0, clock=100),
    Device("ecp5-25k", FAMILY, "--25k", cells=24288, dsps=28, rams=56, slowness=1.0, clock=100),
    Device("ecp5-45k", FAMILY, "--45k", cells=43848, dsps=72, rams=108, slowness=1.0, clock=100),
    Device("ecp5-85k", FAMILY, "--85k", cells=83640, dsps=156, rams=208, slowness=1.0, clock=100),
)
