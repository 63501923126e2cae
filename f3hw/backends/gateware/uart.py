"""A stream core behind two pins. `backends.serial_frames` describes what crosses them."""

from typing import Any

from amaranth.hdl import Cat, ClockSignal, Const, Instance, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.cdc import FFSynchronizer
from amaranth.lib.wiring import In, Out

from f3hw.backends.core import Core
from f3hw.backends.serial_frames import DATA_BITS, FRAME_BITS, GO, HELLO, payload_bits

POWER_UP_CLOCKS = 256  # an iCE40's block RAM reads as zero for some microseconds after configuration


class SerialBridge(wiring.Component):
    """Instantiates the core's Verilog as a separate module, so that its netlist can be simulated alone."""

    def __init__(self, core: Core, greeting: bytes, clocks_per_bit: int) -> None:
        self._core = core
        self._greeting = greeting
        self._clocks_per_bit = clocks_per_bit
        super().__init__({"rx": In(1), "tx": Out(1, init=1)})

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        core = self._core
        age = Signal(range(POWER_UP_CLOCKS + 1), name="_age")
        m.d.sync += age.eq(age + ~age[-1])  # stops at its top bit, which ends the reset

        byte, arrived = self._receive(m)
        row_bits = core.input_ports["s_axis_tdata"]
        row = Signal(payload_bits(row_bits), name="_row")
        with m.If(arrived & ~byte[-1]):
            m.d.sync += row.eq(Cat(row, byte)[DATA_BITS:])

        result = Signal(core.output_ports["m_axis_tdata"], name="_result")
        done = Signal(name="_done")
        idle = self._transmit(m, result, done, greet=arrived & (byte == HELLO))

        inputs = {name: Const(0, width) for name, width in core.input_ports.items()}
        inputs |= {
            "clk": ClockSignal(),
            "rst": ~age[-1],
            "s_axis_tdata": row[:row_bits],
            "s_axis_tvalid": arrived & (byte == GO),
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
        line = Signal(init=1, name="_line")
        byte = Signal(8, name="_byte")
        arrived = Signal(name="_arrived")
        timer = Signal(range(self._clocks_per_bit), name="_rx_timer")
        bits_left = Signal(range(FRAME_BITS + 1), name="_rx_bits")
        m.submodules._synchronizer = FFSynchronizer(self.rx, line, init=1)
        m.d.sync += [arrived.eq(0), timer.eq(timer - 1)]
        with m.If(bits_left == 0):
            m.d.sync += bits_left.eq(Mux(line, 0, FRAME_BITS))
            m.d.sync += timer.eq(self._clocks_per_bit // 2 - 1)
        with m.Elif(timer == 0):
            is_glitch = (bits_left == FRAME_BITS) & line
            m.d.sync += bits_left.eq(Mux(is_glitch, 0, bits_left - 1))
            m.d.sync += timer.eq(self._clocks_per_bit - 1)
            with m.If(bits_left == 1):  # the stop bit
                m.d.sync += arrived.eq(line)
            with m.Else():
                m.d.sync += byte.eq(Cat(byte[1:], line))
        return byte, arrived

    def _transmit(self, m: Module, result: Value, done: Value, greet: Value) -> Value:
        """Send a result or the greeting, low byte first. Returns whether another can be taken."""
        greeting = Const(int.from_bytes(self._greeting, "little"), 8 * len(self._greeting))
        message = Signal(max(len(result), len(greeting)), name="_message")
        bytes_left = Signal(range(len(message) // 8 + 1), name="_tx_bytes")
        bit = Signal(range(FRAME_BITS), name="_tx_bit")
        timer = Signal(range(self._clocks_per_bit), name="_tx_timer")
        with m.If(timer != 0):
            m.d.sync += timer.eq(timer - 1)
        with m.Elif(bytes_left != 0):
            m.d.sync += [timer.eq(self._clocks_per_bit - 1), bit.eq(bit + 1)]
            with m.If(bit == 0):  # the start bit
                m.d.sync += self.tx.eq(0)
            with m.Elif(bit == FRAME_BITS - 1):  # the stop bit
                m.d.sync += [self.tx.eq(1), bit.eq(0), bytes_left.eq(bytes_left - 1)]
            with m.Else():
                m.d.sync += [self.tx.eq(message[0]), message.eq(message[1:])]
        with m.If((bytes_left == 0) & (done | greet)):
            m.d.sync += message.eq(Mux(done, result, greeting))
            m.d.sync += bytes_left.eq(Mux(done, len(result) // 8, len(greeting) // 8))
        return bytes_left == 0
