"""A circuit as Amaranth logic."""

from collections.abc import Sequence

import numpy as np
from amaranth.hdl import Cat, Const, Module, Mux, Shape, Signal, Value
from amaranth.lib.memory import Memory

from f3hw.circuit.intervals import Interval
from f3hw.circuit.operations import Op
from f3hw.targets import cost
from f3hw.targets.mapping import Mapping


def shape_of(interval: Interval) -> Shape:
    return Shape(interval.width, interval.signed)


def resized(value: Value, width: int) -> Value:
    """The low bits, or the value extended by its sign."""
    filler = value[-1] if value.shape().signed else Const(0, 1)
    return Cat(value, filler.replicate(max(width - len(value), 0)))[:width]


class Datapath:
    """Adds a mapped circuit's nodes and pipeline registers to a module. They move when `advance` is high."""

    def __init__(self, m: Module, mapping: Mapping, inputs: Sequence[Value], advance: Value = 1) -> None:
        self._m, self._mapping, self._circuit, self._advance = m, mapping, mapping.circuit, advance
        self._zeros = cost.trailing_zeros(self._circuit)
        self._inputs = inputs
        self._values: dict[tuple[int, int], Value] = {}
        sums = (Op.ADD, Op.SUBTRACT)
        self._added = {at for node in self._circuit.nodes if node.op in sums for at in node.operands}

    def outputs(self, stage: int) -> list[Value]:
        """The circuit's outputs, as they are `stage` registers after its inputs."""
        for index, own_stage in enumerate(self._mapping.stages):
            self._at(index, own_stage + (index in self._mapping.registered))
        return [self._at(index, stage) for index in self._circuit.outputs]

    def _at(self, index: int, stage: int) -> Value:
        op, _, argument = self._circuit.nodes[index]
        if op is Op.CONSTANT:
            return Const(argument, shape_of(self._circuit.intervals[index]))
        first = self._mapping.stages[index] + (index in self._mapping.registered)
        if (index, first) not in self._values:
            self._values[index, first] = self._compute(index)
        for later in range(first + 1, stage + 1):
            if (index, later) not in self._values:
                self._values[index, later] = self._register(index, self._values[index, later - 1], f"_{later}")
        return self._values[index, stage]

    def _signal(self, index: int, suffix: str = "", keep: bool = False) -> Signal:
        name = f"_{self._circuit.nodes[index].op.name.lower()}{index}{suffix}"
        return Signal(
            shape_of(self._circuit.intervals[index]), name=name, reset_less=True, attrs={"keep": 1} if keep else {}
        )

    def _register(self, index: int, value: Value, suffix: str = "") -> Signal:
        register = self._signal(index, suffix)
        self._m.d.sync += register.eq(value if isinstance(self._advance, int) else Mux(self._advance, value, register))
        return register

    def _compute(self, index: int) -> Value:
        op, operands, argument = self._circuit.nodes[index]
        sources = [self._at(at, self._mapping.stages[index]) for at in operands]
        if index in self._mapping.in_ram:
            value = self._read_ram(index, sources[0])
        else:
            value = self._inputs[argument] if op is Op.INPUT else self._expression(index, *sources)
            if index in self._mapping.registered:
                return self._register(index, value)
        # Yosys would merge adders in a row into a compressor tree, at twice the LUTs of their carry chains.
        wire = self._signal(index, keep=op in (Op.ADD, Op.SUBTRACT) and index in self._added)
        self._m.d.comb += wire.eq(value)
        return wire

    def _expression(self, index: int, a: Value, b: Value = None, c: Value = None) -> Value:
        op, _, argument = self._circuit.nodes[index]
        match op:
            case Op.ADD | Op.SUBTRACT:
                return self._sum(index, a, b)
            case Op.MULTIPLY:
                return a * b
            case Op.SHIFT:
                return a.shift_left(argument)
            case Op.WRAP:
                return resized(a, argument)
            case Op.MIN:
                return Mux(self._less(b, a), b, a)
            case Op.MAX:
                return Mux(self._less(a, b), b, a)
            case Op.LESS:
                return self._less(a, b)
            case Op.SELECT:
                return Mux(a, b, c)
        image, address = self._image(index, a)
        columns = (
            np.packbits(image >> bit & 1, bitorder="little") for bit in range(self._circuit.intervals[index].width)
        )
        # One constant for each output bit, as in a LUT. A case statement would become block RAM, asked or not.
        return Cat(Const(int.from_bytes(bytes(bits), "little"), len(image)).bit_select(address, 1) for bits in columns)

    @staticmethod
    def _less(a: Value, b: Value) -> Value:
        """a < b. Against 0, and against a ceiling of all ones, that is a look at the top bits and no adder."""
        if isinstance(b, Const) and b.value == 0:
            return a[-1] if a.shape().signed else Const(0, 1)
        if isinstance(a, Const) and a.value >= 0 and a.value & (a.value + 1) == 0:
            above = b[a.value.bit_length() :].any()
            return above & ~b[-1] if b.shape().signed else above
        return a < b

    def _sum(self, index: int, a: Value, b: Value) -> Value:
        subtracts, width = self._circuit.nodes[index].op is Op.SUBTRACT, self._circuit.intervals[index].width
        start = cost.adder_start(self._circuit, self._zeros, index)
        if start is None:
            return resized(a, width) ^ resized(b, width) if subtracts else resized(a, width) | resized(b, width)
        high_a, high_b = a.shift_right(start), b.shift_right(start)
        high = high_a - high_b if subtracts else high_a + high_b
        keeps_a = subtracts or self._zeros[self._circuit.nodes[index].operands[1]] >= start
        return resized(high, width) if start == 0 else Cat(resized(a if keeps_a else b, start), resized(high, width))

    def _image(self, index: int, address: Value) -> tuple[np.ndarray, Value]:
        _, (source,), number = self._circuit.nodes[index]
        interval = self._circuit.intervals[source]
        return cost.rom_image(self._circuit.tables[number], interval), resized(address, cost.address_layout(interval))

    def _read_ram(self, index: int, address: Value) -> Value:
        image, address = self._image(index, address)
        memory = Memory(shape=shape_of(self._circuit.intervals[index]), depth=len(image), init=image.tolist())
        self._m.submodules[f"_table{index}"] = memory
        port = memory.read_port()
        self._m.d.comb += [port.addr.eq(address), port.en.eq(self._advance)]
        return port.data
