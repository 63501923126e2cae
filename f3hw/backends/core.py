"""core.json: all that a design needs to know to use a core."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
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
    return -(-field.width // 8) * 8 if interface == "axis" else field.width


def place(fields: Sequence[FixedFormat], interface: Interface) -> tuple[PortField, ...]:
    """Side by side from bit 0. A flip-flop's fields are ports of their own."""
    starts = accumulate((slot_width(field, interface) * (interface != "flipflop") for field in fields), initial=0)
    return tuple(PortField(**vars(field), lsb=start) for field, start in zip(fields, starts, strict=False))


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

    def __post_init__(self) -> None:
        # These names reach tool scripts and paths.
        plain = all(is_identifier(name.removesuffix(".v")) for name in (self.top, *self.sources))
        require(plain and bool(self.sources), "top and sources", "plain identifiers", (self.top, self.sources))
        require(self.latency >= 1 and self.interval >= 1, "latency and interval", "1 or more", self.latency)
        names = [field.name for field in (*self.inputs, *self.outputs)]
        require(self.interface != "flipflop" or {*names} <= {*"jkdq"}, "a flip-flop's ports", "j, k, d and q", names)

    def _bus(self, fields: Sequence[PortField]) -> int:
        return sum(slot_width(field, self.interface) for field in fields)

    def _loading(self, ports: dict[str, int]) -> dict[str, int]:
        return {f"s_axil_{name}": width for name, width in ports.items() if self.address_bits}

    @property
    def input_ports(self) -> dict[str, int]:
        """The width of each input but the clock."""
        if self.interface == "flipflop":
            return {"rst": 1, "en": 1} | {field.name: field.width for field in self.inputs}
        if self.interface == "bare":
            return {"x": self._bus(self.inputs)}
        handshake = dict.fromkeys(("rst", "s_axis_tvalid", "s_axis_tlast", "m_axis_tready"), 1)
        addresses = dict.fromkeys(("awaddr", "araddr"), self.address_bits)
        strobes = dict.fromkeys(("awvalid", "wvalid", "bready", "arvalid", "rready"), 1)
        loading = self._loading(addresses | strobes | {"wdata": 32, "wstrb": 4})
        return handshake | {"s_axis_tdata": self._bus(self.inputs)} | loading

    @property
    def output_ports(self) -> dict[str, int]:
        if self.interface != "axis":
            return {"y" if self.interface == "bare" else "q": self._bus(self.outputs)}
        handshake = dict.fromkeys(("s_axis_tready", "m_axis_tvalid", "m_axis_tlast"), 1)
        strobes = dict.fromkeys(("awready", "wready", "bvalid", "arready", "rvalid"), 1)
        loading = self._loading(strobes | {"bresp": 2, "rresp": 2, "rdata": 32})
        return handshake | {"m_axis_tdata": self._bus(self.outputs)} | loading
