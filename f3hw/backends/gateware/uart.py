"""A stream core behind two pins. `formats.serial_frames` describes what crosses them."""

from typing import Any

from amaranth.hdl import Cat, ClockSignal, Const, Instance, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.cdc import FFSynchronizer
from amaranth.lib.wiring import In, Out

from f3hw.backends import serial_frames
from f3hw.backends.core import Core

POWER_UP_CLOCKS = 256  # an iCE40's block RAM reads as zero for some microseconds after configuration


class SerialBridge(wiring.Component):
    """Instantiates the core's Verilog as a module of its own, so that its netlist can be simulated alone."""

    def __init__(self, core: Core, greeting: bytes, clocks_a_bit: int) -> None:
        self._core, self._greeting, self._clocks_a_bit = core, greeting, clocks_a_bit
        super().__init__({"rx": In(1), "tx": Out(1, init=1)})

    def elaborate(self, platform: Any) -> Module:
        m, core = Module(), self._core
        age = Signal(range(POWER_UP_CLOCKS + 1), name="_age")
        m.d.sync += age.eq(age + ~age[-1])
        byte, arrived = self._receive(m)
        row = Signal(serial_frames.payload_bits(core.input_ports["s_axis_tdata"]), name="_row")
        with m.If(arrived & ~byte[-1]):
            m.d.sync += row.eq(Cat(row, byte)[serial_frames.DATA_BITS :])
        result, done = Signal(core.output_ports["m_axis_tdata"], name="_result"), Signal(name="_done")
        idle = self._transmit(m, result, done, arrived & (byte == serial_frames.HELLO))
        inputs = {name: Const(0, width) for name, width in core.input_ports.items()} | {
            "clk": ClockSignal(),
            "rst": ~age[-1],
            "s_axis_tdata": row[: core.input_ports["s_axis_tdata"]],
            "s_axis_tvalid": arrived & (byte == serial_frames.GO),
            "m_axis_tready": idle,
        }
        m.submodules._core = Instance(
            core.top,
            *(("i", name, value) for name, value in inputs.items()),
            o_m_axis_tdata=result,
            o_m_axis_tvalid=done,
            a_keep_hierarchy=1,
        )
        return m

    def _receive(self, m: Module) -> tuple[Value, Value]:
        """Each byte, and a strobe for it. Bits are sampled in their middle."""
        line, byte, arrived = Signal(init=1, name="_line"), Signal(8, name="_byte"), Signal(name="_arrived")
        timer, bits = Signal(range(self._clocks_a_bit), name="_rx_timer"), Signal(range(11), name="_rx_bits")
        m.submodules._synchronizer = FFSynchronizer(self.rx, line, init=1)
        m.d.sync += [arrived.eq(0), timer.eq(timer - 1)]
        with m.If(bits == 0):
            m.d.sync += [bits.eq(Mux(line, 0, 10)), timer.eq(self._clocks_a_bit // 2 - 1)]
        with m.Elif(timer == 0):
            is_glitch = (bits == 10) & line
            m.d.sync += [bits.eq(Mux(is_glitch, 0, bits - 1)), timer.eq(self._clocks_a_bit - 1)]
            with m.If(bits == 1):
                m.d.sync += arrived.eq(line)
            with m.Else():
                m.d.sync += byte.eq(Cat(byte[1:], line))
        return byte, arrived

    def _transmit(self, m: Module, result: Value, done: Value, greet: Value) -> Value:
        """Send a result or the greeting, low byte first. Returns whether another can be taken."""
        greeting = Const(int.from_bytes(self._greeting, "little"), 8 * len(self._greeting))
        message = Signal(max(len(result), len(greeting)), name="_message")
        left, bit = Signal(range(len(message) // 8 + 1), name="_tx_bytes"), Signal(range(10), name="_tx_bit")
        timer = Signal(range(self._clocks_a_bit), name="_tx_timer")
        with m.If(timer != 0):
            m.d.sync += timer.eq(timer - 1)
        with m.Elif(left != 0):
            m.d.sync += [timer.eq(self._clocks_a_bit - 1), bit.eq(bit + 1)]
            with m.If(bit == 0):
                m.d.sync += self.tx.eq(0)
            with m.Elif(bit == 9):
                m.d.sync += [self.tx.eq(1), bit.eq(0), left.eq(left - 1)]
            with m.Else():
                m.d.sync += [self.tx.eq(message[0]), message.eq(message[1:])]
        with m.If((left == 0) & (done | greet)):
            m.d.sync += message.eq(Mux(done, result, greeting))
            m.d.sync += left.eq(Mux(done, len(result) // 8, len(greeting) // 8))
        return left == 0
