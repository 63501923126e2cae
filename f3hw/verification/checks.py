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


def input_codes(exported: Exported, x: Floats | None) -> Ints | None:
    """The input codes of the rows that have no missing value."""
    if x is None:
        return None
    is_complete = ~np.isnan(x).any(axis=1)
    return exported.fixed.encode(x[is_complete])


def require_possible(checks: Checks, interface: str, hardware: Hardware) -> None:
    if checks.netlist:
        netlists.checkable_device(hardware)
    require(interface == "axis" or not checks.formal, "the interface whose rules --formal proves", "axis", interface)


def check(exported: Exported, x: Floats | None, checks: Checks) -> Verification:
    require_possible(checks, exported.core.interface, exported.core.hardware)
    proof = formal.prove(exported) if checks.formal else None
    data = input_codes(exported, x)
    rtl = simulate(exported, data, checks.vectors)
    netlist = None
    if checks.netlist:
        netlist = netlists.simulate_netlist(exported, netlists.netlist_of(exported), data, checks.vectors)
    return Verification(rtl, netlist, proof)
