"""A fixed-point model as an Amaranth component, behind each of its interfaces."""

from collections.abc import Sequence
from typing import Any

from amaranth.hdl import Cat, Module, ResetSignal, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from f3hw.backends.core import Core, Interface, PortField, place, slot_width
from f3hw.backends.gateware.datapath import Datapath, resized, shape_of
from f3hw.circuit.fixed import FixedModel
from f3hw.circuit.formats import FixedFormat
from f3hw.options import Hardware
from f3hw.targets.devices import target_of
from f3hw.targets.mapping import map_circuit


def unpack(bus: Value, fields: Sequence[PortField]) -> list[Value]:
    values = []
    for field in fields:
        bits = bus[field.lsb : field.lsb + field.width]
        values.append(bits.as_signed() if field.signed else bits)
    return values


def pack(values: Sequence[Value], fields: Sequence[FixedFormat], interface: Interface) -> Value:
    return Cat(resized(value, slot_width(field, interface)) for value, field in zip(values, fields, strict=True))


class CoreComponent(wiring.Component):
    """The ports are those of the exported Verilog. `core` describes them, as core.json does."""

    def __init__(
        self,
        fixed: FixedModel,
        interface: Interface,
        hardware: Hardware,
        latency: int,
        interval: int = 1,
        lanes: int = 0,
        address_bits: int = 0,
    ) -> None:
        self.core = Core(
            top=fixed.name,
            sources=(f"{fixed.name}.v",),
            interface=interface,
            latency=latency,
            interval=interval,
            inputs=place(fixed.inputs, interface),
            outputs=place(fixed.outputs, interface),
            classes=fixed.signature.classes,
            class_codes=fixed.signature.class_codes,
            hardware=hardware,
            lanes=lanes,
            address_bits=address_bits,
        )
        self.latency = latency
        self.interval = interval
        inputs = {name: In(width) for name, width in self.core.input_ports.items() if name != "rst"}
        outputs = {name: Out(width) for name, width in self.core.output_ports.items()}
        super().__init__(inputs | outputs)


class _Unrolled(CoreComponent):
    _interface: Interface

    def __init__(self, fixed: FixedModel, hardware: Hardware) -> None:
        self.mapping = map_circuit(fixed.circuit, target_of(hardware))
        super().__init__(fixed, self._interface, hardware, self.mapping.latency)


class BareCore(_Unrolled):
    """A free-running pipeline: `y` answers the `x` of `latency` clocks ago."""

    _interface = "bare"

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        inputs = unpack(self.x, self.core.inputs)
        results = Datapath(m, self.mapping, inputs).outputs(self.latency)
        m.d.comb += self.y.eq(pack(results, self.core.outputs, "bare"))
        return m


class StreamCore(_Unrolled):
    """The pipeline behind AXI4-Stream. A stall freezes all of it, which needs no buffer."""

    _interface = "axis"

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        valid = Signal(self.latency, name="_valid")
        last = Signal(self.latency, name="_last", reset_less=True)
        advance = Signal(name="_advance")
        running = ~ResetSignal(allow_reset_less=True)
        m.d.comb += advance.eq(self.m_axis_tready | ~valid[-1])
        with m.If(advance):
            m.d.sync += valid.eq(Cat(self.s_axis_tvalid, valid))
            m.d.sync += last.eq(Cat(self.s_axis_tlast, last))
        inputs = unpack(self.s_axis_tdata, self.core.inputs)
        results = Datapath(m, self.mapping, inputs, advance).outputs(self.latency)
        m.d.comb += [
            self.s_axis_tready.eq(advance & running),
            self.m_axis_tvalid.eq(valid[-1] & running),
            self.m_axis_tlast.eq(last[-1]),
            self.m_axis_tdata.eq(pack(results, self.core.outputs, "axis")),
        ]
        return m


class FlipFlopCore(_Unrolled):
    """`q` takes its next state at each clock while `en` is high. A reset makes it 0."""

    _interface = "flipflop"

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        state = Signal(shape_of(self.mapping.circuit.inputs[-1]), name="_state")
        inputs = [getattr(self, field.name) for field in self.core.inputs]
        (next_state,) = Datapath(m, self.mapping, [*inputs, state]).outputs(0)
        with m.If(self.en):
            m.d.sync += state.eq(next_state)
        m.d.comb += self.q.eq(state)
        return m
