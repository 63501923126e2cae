"""Choosing the component for a fixed-point model."""

from dataclasses import replace
from typing import Any

from f3hw.backends.gateware.cores import BareCore, CoreComponent, FlipFlopCore, StreamCore
from f3hw.backends.gateware.folded import FoldedCore
from f3hw.circuit.fixed import FixedModel
from f3hw.names import identifier
from f3hw.options import Hardware, Packaging, split_options

_DEFAULT_LANES = 4  # each lane costs a multiplier, and shortens the interval


def component(fixed: FixedModel, **options: Any) -> CoreComponent:
    """A fixed-point model as an Amaranth component. The options are those of `Packaging` and `Hardware`."""
    packaging, hardware = split_options(options, Packaging, Hardware)
    hardware = hardware.over(fixed.hardware)
    fixed = replace(fixed, name=identifier(packaging.name or fixed.name))
    if packaging.arch == "folded":
        return FoldedCore(fixed, hardware, packaging.lanes or _DEFAULT_LANES, packaging.reload)
    if fixed.circuit.states:
        return FlipFlopCore(fixed, hardware)
    if packaging.interface == "bare":
        return BareCore(fixed, hardware)
    return StreamCore(fixed, hardware)
