"""Choosing the component for a fixed-point model."""

from dataclasses import replace
from typing import Any

from f3hw.backends.gateware.cores import BareCore, CoreComponent, FlipFlopCore, StreamCore
from f3hw.backends.gateware.folded import FoldedCore
from f3hw.circuit.fixed import FixedModel
from f3hw.names import identifier
from f3hw.options import Hardware, Packaging, split_options

_LANES = 4


def component(fixed: FixedModel, **options: Any) -> CoreComponent:
    """A fixed-point model as an Amaranth component. The options are those of `Packaging` and `Hardware`."""
    packaging, hardware = split_options(options, Packaging, Hardware)
    named, hardware = replace(fixed, name=identifier(packaging.name or fixed.name)), hardware.over(fixed.hardware)
    if packaging.arch == "folded":
        return FoldedCore(named, hardware, packaging.lanes or _LANES, packaging.reload)
    kind = FlipFlopCore if fixed.circuit.states else BareCore if packaging.interface == "bare" else StreamCore
    return kind(named, hardware)
