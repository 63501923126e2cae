"""A network on a few multipliers, behind AXI4-Stream."""

from typing import Any

from amaranth.hdl import Array, Cat, Module, ResetSignal, Signal, Value

from f3hw.backends.folding import Folding
from f3hw.backends.gateware.cores import CoreComponent, pack, unpack
from f3hw.backends.gateware.datapath import shape_of
from f3hw.backends.gateware.engine import Engine
from f3hw.backends.gateware.loader import add_loader, address_bits
from f3hw.circuit.fixed import FixedModel
from f3hw.options import Hardware
from f3hw.targets.devices import target_of


class FoldedCore(CoreComponent):
    """One sample at a time. A countdown alone drives the handshake, which keeps its proof short."""

    def __init__(self, fixed: FixedModel, hardware: Hardware, lanes: int, reloadable: bool) -> None:
        self.folding = Folding(fixed, lanes, reloadable)
        self._engine = Engine(self.folding, target_of(hardware))
        latency = self._engine.clocks + 1
        interval = latency + 1
        loader_bits = address_bits(self.folding) if reloadable else 0
        super().__init__(fixed, "axis", hardware, latency, interval, self.folding.lanes, loader_bits)

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        remaining = Signal(range(self.latency + 1), name="_remaining")
        sample = Signal(len(self.s_axis_tdata), name="_sample", reset_less=True)
        last = Signal(name="_last", reset_less=True)
        running = ~ResetSignal(allow_reset_less=True)
        start = self.s_axis_tvalid & (remaining == 0)
        busy = remaining[1:].any()
        with m.If(start):
            m.d.sync += [remaining.eq(self.latency), sample.eq(self.s_axis_tdata), last.eq(self.s_axis_tlast)]
        with m.Elif(busy | (remaining[0] & self.m_axis_tready)):
            m.d.sync += remaining.eq(remaining - 1)

        # A reset must not return to a bank that may hold half an image.
        bank = Signal(name="_bank", reset_less=True) if self.folding.reloadable else Cat()
        strobe, value, memories = self._engine.build(m, start, unpack(sample, self.core.inputs), bank)
        if self.folding.reloadable:
            add_loader(m, self, self.folding, memories, bank, busy)

        if self.folding.network.picks_class:
            results = [self._best_class(m, start, strobe & busy, value)]
        else:
            results = self._last_values(m, strobe & busy, value)
        m.d.comb += [
            self.s_axis_tready.eq((remaining == 0) & running),
            self.m_axis_tvalid.eq((remaining == 1) & running),
            self.m_axis_tlast.eq(last),
            self.m_axis_tdata.eq(pack(results, self.core.outputs, "axis")),
        ]
        return m

    def _last_values(self, m: Module, strobe: Value, value: Value) -> list[Value]:
        """The outputs are the last units, so they are what stays in a shift register."""
        fields = self.core.outputs
        history = [Signal(value.shape(), name=f"_result{index}", reset_less=True) for index in range(len(fields))]
        with m.If(strobe):
            m.d.sync += [older.eq(newer) for older, newer in zip(history, [*history[1:], value], strict=True)]
        outputs = [Signal(shape_of(field.codes), name=f"_output{index}") for index, field in enumerate(fields)]
        m.d.comb += [output.eq(result) for output, result in zip(outputs, history, strict=True)]
        return outputs

    def _best_class(self, m: Module, start: Value, strobe: Value, score: Value) -> Value:
        """A running argmax. The index is negative while the hidden units pass."""
        classes = len(self.core.classes)
        hidden = len(self.folding.units) - classes
        index = Signal(range(-hidden - 1, classes + 1), name="_index", reset_less=True)
        best = Signal(score.shape(), name="_best", reset_less=True)
        winner = Signal(range(classes), name="_winner", reset_less=True)
        with m.If(start):
            m.d.sync += index.eq(-hidden)
        with m.Elif(strobe):
            m.d.sync += index.eq(index + 1)
            with m.If((index <= 0) | (score > best)):
                m.d.sync += [best.eq(score), winner.eq(index)]
        if self.core.class_codes == tuple(range(classes)):
            return winner
        code = Signal(shape_of(self.core.outputs[0].codes), name="_class")
        m.d.comb += code.eq(Array(self.core.class_codes)[winner])
        return code
