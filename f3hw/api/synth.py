"""f3hw synth"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from f3hw.api.folders import board_names, keeping_waveform, read_core, read_exported
from f3hw.backends.core import Core
from f3hw.boards.bitstream import Bitstream, make_bitstream
from f3hw.files import Location, require_writable, write_files
from f3hw.options import Hardware, split_options
from f3hw.targets.boards import board_named
from f3hw.targets.devices import target_of
from f3hw.tools.synthesis import Synthesis, measure


def measure_core(core: Core, sources: Sequence[bytes], hardware: Hardware) -> Synthesis:
    return measure(sources, core.top, core.input_ports, core.output_ports, target_of(hardware.over(core.hardware)))


def synth(directory: Location, board: str | None = None, **options: Any) -> Synthesis | Bitstream:
    """Synthesize, place and route the core in a folder, or with `board` write a bitstream there.

    The options of `Hardware` default to the core's.
    """
    (hardware,) = split_options(options, Hardware)
    folder = Path(directory)
    if board is None:
        return measure_core(*read_core(folder), hardware)
    exported = read_exported(folder)
    chosen = board_named(board, exported.core.interface)
    names = board_names(exported.core.top)
    require_writable(folder, names)
    with keeping_waveform(folder):
        bitstream, files = make_bitstream(exported, chosen, chosen.fitted(hardware.over(exported.core.hardware)))
    write_files(folder, files, stale=names)
    return bitstream
