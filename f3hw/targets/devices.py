"""The FPGAs that f3hw knows."""

from dataclasses import replace

from f3hw.errors import choose
from f3hw.options import Hardware
from f3hw.targets import ecp5, ice40
from f3hw.targets.family import Device

DEVICES = {device.name: device for family in (ecp5, ice40) for device in family.DEVICES}
_DEFAULT = "ecp5-25k"


def target_of(hardware: Hardware) -> Device:
    """The chosen device, with only the blocks that may be used, and the clock to aim at."""
    device = DEVICES[choose("device", hardware.device or _DEFAULT, DEVICES)]
    dsps = 0 if hardware.dsp is False else device.dsps
    rams = 0 if hardware.bram is False else device.rams
    return replace(device, dsps=dsps, rams=rams, clock=hardware.clock or device.clock)
