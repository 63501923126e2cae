"""f3hw verify"""

from pathlib import Path
from typing import Any

from f3hw.api.folders import keeping_waveform, read_exported
from f3hw.data.columns import inputs_for
from f3hw.data.tables import as_table
from f3hw.files import Location
from f3hw.options import Checks, Reading, split_options
from f3hw.verification.checks import Verification, check


def verify(directory: Location, data: Any = None, **options: Any) -> Verification:
    """Simulate the Verilog in a folder against its fixed.json, also on the rows of `data`.

    Raises VerificationError at any difference. The options are those of `Checks` and `Reading`.
    """
    checks, reading = split_options(options, Checks, Reading)
    exported = read_exported(directory)
    x = None
    if data is not None:
        x, _ = inputs_for(as_table(data, reading), exported.fixed.signature)
    with keeping_waveform(Path(directory)):
        return check(exported, x, checks)
