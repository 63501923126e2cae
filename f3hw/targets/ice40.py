"""Lattice iCE40."""

from f3hw.targets.family import Delays, Device, Family, Logic, Packer, Placer, Synthesizer

FAMILY = Family(
    "iCE40",
    Logic(
        lut_inputs=4,
        cells_per_lut=1.5,  # its multiplexers are LUTs too
        cells_per_register=1,
        carry_overhead=1,
        carry_granule=1,
        dsp_bits=16,
        ram_shapes=((11, 2), (10, 4), (9, 8), (8, 16)),
    ),
    Delays(),
    Synthesizer(
        "synth_ice40",
        with_dsp="-dsp",
        without_dsp="",
        without_ram="-nobram",
        cell_prefixes=("SB_DFF", "SB_MAC16", "SB_RAM40"),
        cell_models="share/ice40/cells_sim.v",
        model_flags=("-DNO_ICE40_DEFAULT_ASSIGNMENTS",),
    ),
    Placer("nextpnr-ice40", "ICESTORM_LC", pinless_script="delete -port {top}/x:* {top}/w:clk %d"),
    Packer("set_io {port} {pin}\n", pin_suffix="pcf", routed_flag="--asc", tool="icepack", flags=(), suffix="bin"),
)
DEVICES = (
    Device("ice40-hx1k", FAMILY, "--hx1k --package tq144", cells=1280, dsps=0, rams=16, slowness=1.6, clock=50),
    Device("ice40-hx8k", FAMILY, "--hx8k --package ct256", cells=7680, dsps=0, rams=32, slowness=1.6, clock=50),
    Device("ice40-up5k", FAMILY, "--up5k --package sg48", cells=5280, dsps=8, rams=30, slowness=4.0, clock=24),
)
