"""All the checks on an exported core."""

from dataclasses import dataclass

import numpy as np

from f3hw.arrays import Floats, Ints
from f3hw.errors import require
from f3hw.options import Checks, Hardware
from f3hw.verification import formal, netlists
from f3hw.verification.formal import Proof
from f3hw.verification.simulation import Exported, Simulation, simulate


@dataclass(frozen=True)
class Verification:
    rtl: Simulation
    netlist: Simulation | None = None
    proof: Proof | None = None


def codes_of(exported: Exported, x: Floats | None) -> Ints | None:
    return None if x is None else exported.fixed.encode(x[~np.isnan(x).any(axis=1)])


def require_possible(checks: Checks, interface: str, hardware: Hardware) -> None:
    if checks.netlist:
        netlists.checkable_device(hardware)
    require(interface == "axis" or not checks.formal, "the interface whose rules --formal proves", "axis", interface)


def check(exported: Exported, x: Floats | None, checks: Checks) -> Verification:
    require_possible(checks, exported.core.interface, exported.core.hardware)
    proof, data, count = formal.prove(exported) if checks.formal else None, codes_of(exported, x), checks.vectors
    rtl = simulate(exported, data, count)
    netlist = (
        netlists.simulate_netlist(exported, netlists.netlist_of(exported), data, count) if checks.netlist else None
    )
    return Verification(rtl, netlist, proof)
