"""f3hw verify"""

from pathlib import Path
from typing import Any

from f3hw.errors import VerificationError
from f3hw.formats.datasets import inputs_for
from f3hw.formats.files import Location, write_file
from f3hw.formats.tables import as_table
from f3hw.options import Checks, Reading, split_options
from f3hw.steps.folders import WAVEFORM, read_exported
from f3hw.verification.checks import Verification, check
from f3hw.verification.simulation import Mismatch


def with_waveform(mismatch: Mismatch, folder: Path) -> VerificationError:
    if not mismatch.waveform:
        return VerificationError(str(mismatch))
    write_file(folder / WAVEFORM, mismatch.waveform)
    return VerificationError(f"{mismatch}. The waveform is in {folder / WAVEFORM}")


def verify(directory: Location, data: Any = None, **options: Any) -> Verification:
    """Simulate the Verilog in a folder against its fixed.json, also on the rows of `data`.

    Raises VerificationError at any difference. The options are those of `Checks` and `Reading`.
    """
    checks, reading = split_options(options, Checks, Reading)
    exported = read_exported(directory)
    x = None if data is None else inputs_for(as_table(data, reading), exported.fixed.signature)[0]
    try:
        return check(exported, x, checks)
    except Mismatch as mismatch:
        raise with_waveform(mismatch, Path(directory)) from None
