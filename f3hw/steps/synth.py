"""f3hw synth"""

from collections.abc import Sequence
from typing import Any

from f3hw.flow.devices import target_of
from f3hw.flow.synthesis import Synthesis, measure
from f3hw.formats.cores import Core
from f3hw.formats.files import Location
from f3hw.options import Hardware, split_options
from f3hw.steps.folders import read_core


def measure_core(core: Core, sources: Sequence[bytes], hardware: Hardware) -> Synthesis:
    return measure(sources, core.top, core.input_ports, core.output_ports, target_of(hardware.over(core.hardware)))


def synth(directory: Location, **options: Any) -> Synthesis:
    """Synthesize, place and route the core in a folder. The options of `Hardware` default to the core's."""
    return measure_core(*read_core(directory), *split_options(options, Hardware))
