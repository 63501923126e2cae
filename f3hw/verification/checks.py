"""All the checks on an exported core."""

from dataclasses import dataclass

import numpy as np

from f3hw.arrays import Floats
from f3hw.circuit.fields import encode
from f3hw.formats.cores import Core
from f3hw.options import Checks
from f3hw.quantization.fixed import FixedModel
from f3hw.verification.simulation import Simulation, simulate


@dataclass(frozen=True)
class Exported:
    core: Core
    fixed: FixedModel
    sources: tuple[bytes, ...]


@dataclass(frozen=True)
class Verification:
    rtl: Simulation


def check(exported: Exported, x: Floats | None, checks: Checks) -> Verification:
    core, fixed = exported.core, exported.fixed
    data = None if x is None else encode(fixed.inputs, x[~np.isnan(x).any(axis=1)])
    return Verification(simulate(core, fixed, exported.sources, data, checks.vectors))
