"""core.json: all that a design needs to know to use a core."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Literal

from f3hw.circuit.formats import FixedFormat
from f3hw.errors import require
from f3hw.names import is_identifier
from f3hw.options import Hardware

Interface = Literal["axis", "bare", "flipflop"]


@dataclass(frozen=True)
class PortField(FixedFormat):
    lsb: int


def slot_width(field: FixedFormat, interface: Interface) -> int:
    """AXI4-Stream pads each field to whole bytes."""
    return 8 * ceil(field.width / 8) if interface == "axis" else field.width


def bus_width(fields: Sequence[FixedFormat], interface: Interface) -> int:
    return sum(slot_width(field, interface) for field in fields)


def place(fields: Sequence[FixedFormat], interface: Interface) -> tuple[PortField, ...]:
    """Side by side from bit 0. A flip-flop's fields are separate ports."""
    placed = []
    lsb = 0
    for field in fields:
        placed.append(PortField(**vars(field), lsb=lsb))
        if interface != "flipflop":
            lsb += slot_width(field, interface)
    return tuple(placed)


@dataclass(frozen=True)
class Core:
    top: str
    sources: tuple[str, ...]
    interface: Interface
    latency: int
    interval: int
    inputs: tuple[PortField, ...]
    outputs: tuple[PortField, ...]
    classes: tuple[str, ...] = ()
    hardware: Hardware = Hardware()
    lanes: int = 0  # a folded core's multipliers
    address_bits: int = 0  # of the AXI4-Lite port that loads its weights
    class_codes: tuple[int, ...] = ()  # what the output gives for each of `classes`

    def __post_init__(self) -> None:
        # These names reach tool scripts and paths.
        plain = all(is_identifier(name.removesuffix(".v")) for name in (self.top, *self.sources))
        require(plain and bool(self.sources), "top and sources", "plain identifiers", (self.top, self.sources))
        require(self.latency >= 1 and self.interval >= 1, "latency and interval", "1 or more", self.latency)
        names = [field.name for field in (*self.inputs, *self.outputs)]
        require(self.interface != "flipflop" or {*names} <= {*"jkdq"}, "a flip-flop's ports", "j, k, d and q", names)

    @property
    def input_ports(self) -> dict[str, int]:
        """The width of each input but the clock."""
        if self.interface == "flipflop":
            return {"rst": 1, "en": 1} | {field.name: field.width for field in self.inputs}
        width = bus_width(self.inputs, self.interface)
        if self.interface == "bare":
            return {"x": width}
        ports = {"rst": 1, "s_axis_tvalid": 1, "s_axis_tlast": 1, "m_axis_tready": 1, "s_axis_tdata": width}
        if self.address_bits:
            ports |= _axi_lite(awaddr=self.address_bits, araddr=self.address_bits)
            ports |= _axi_lite(awvalid=1, wvalid=1, bready=1, arvalid=1, rready=1, wdata=32, wstrb=4)
        return ports

    @property
    def output_ports(self) -> dict[str, int]:
        width = bus_width(self.outputs, self.interface)
        if self.interface == "flipflop":
            return {"q": width}
        if self.interface == "bare":
            return {"y": width}
        ports = {"s_axis_tready": 1, "m_axis_tvalid": 1, "m_axis_tlast": 1, "m_axis_tdata": width}
        if self.address_bits:
            ports |= _axi_lite(awready=1, wready=1, bvalid=1, arready=1, rvalid=1, bresp=2, rresp=2, rdata=32)
        return ports


def _axi_lite(**widths: int) -> dict[str, int]:
    return {f"s_axil_{name}": width for name, width in widths.items()}
