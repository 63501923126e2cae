"""A circuit as Amaranth logic."""

from collections.abc import Sequence

import numpy as np
from amaranth.hdl import Cat, Const, Module, Mux, Shape, Signal, Value
from amaranth.lib.memory import Memory

from f3hw.circuit.intervals import Interval
from f3hw.circuit.operations import Op
from f3hw.targets import cost
from f3hw.targets.chains import Chain, Slot
from f3hw.targets.mapping import Mapping

_SUMS = (Op.ADD, Op.SUBTRACT)


def shape_of(interval: Interval) -> Shape:
    return Shape(interval.width, interval.signed)


def resized(value: Value, width: int) -> Value:
    """The low bits, or the value extended by its sign."""
    filler = value[-1] if value.shape().signed else Const(0, 1)
    return Cat(value, filler.replicate(max(width - len(value), 0)))[:width]


def _is_below(value: Value, limit: int) -> Value:
    """As gates, since Yosys would give a comparison a carry chain, at three times the cells."""
    bits = list(value)
    if value.shape().signed:  # offset binary orders as two's complement does
        bits[-1] = ~bits[-1]
        limit += 1 << (len(bits) - 1)
    if not 0 < limit < 1 << len(bits):
        return Const(limit > 0, 1)
    lowest = (limit & -limit).bit_length() - 1
    reaches = bits[lowest]
    for place in range(lowest + 1, len(bits)):
        reaches = bits[place] & reaches if limit >> place & 1 else bits[place] | reaches
    return ~reaches


def _less(a: Value, b: Value) -> Value:
    if isinstance(b, Const):
        return _is_below(a, b.value)
    if isinstance(a, Const):
        return ~_is_below(b, a.value + 1)
    return a < b


def _slot_sum(sums: Value, slot: Slot, subtracts: bool) -> Value:
    if not slot.is_unsigned:
        return sums[: slot.bits].as_signed()
    return Cat(sums[:-1], ~sums[-1]).as_signed() if subtracts and slot.has_guard else sums


class Datapath:
    """Adds a mapped circuit's nodes and pipeline registers to a module. They move when `advance` is high."""

    def __init__(self, m: Module, mapping: Mapping, inputs: Sequence[Value], advance: Value = 1) -> None:
        self._m = m
        self._mapping = mapping
        self._circuit = mapping.circuit
        self._inputs = inputs
        self._advance = advance
        self._zeros = cost.trailing_zeros(self._circuit)
        self._addends = {operand for node in self._circuit.nodes if node.op in _SUMS for operand in node.operands}
        self._values: dict[tuple[int, int], Value] = {}  # by node and stage
        self._slot_sums: dict[int, Value] = {}  # by node
        self._undriven: list[tuple[Chain, Signal]] = []  # a chain's operands may come from its own earlier stages

    def outputs(self, stage: int) -> list[Value]:
        """The circuit's outputs, as they are `stage` registers after its inputs."""
        for index in range(len(self._circuit.nodes)):
            self._value(index, self._ready_stage(index))
        while self._undriven:
            self._drive_chain(*self._undriven.pop())
        return [self._value(index, stage) for index in self._circuit.outputs]

    def _ready_stage(self, index: int) -> int:
        stage = self._mapping.stages[index]
        return stage + 1 if index in self._mapping.registered else stage

    def _value(self, index: int, stage: int) -> Value:
        """A node's result, delayed to a stage. Its logic and its registers are added on first use."""
        op, _, argument = self._circuit.nodes[index]
        if op is Op.CONSTANT:
            return Const(argument, shape_of(self._circuit.intervals[index]))
        ready = self._ready_stage(index)
        if (index, ready) not in self._values:
            self._values[index, ready] = self._compute(index)
        for later in range(ready + 1, stage + 1):
            if (index, later) not in self._values:
                self._values[index, later] = self._register(index, self._values[index, later - 1], f"_{later}")
        return self._values[index, stage]

    def _signal(self, index: int, suffix: str = "", keep: bool = False) -> Signal:
        name = f"_{self._circuit.nodes[index].op.name.lower()}{index}{suffix}"
        attrs = {"keep": 1} if keep else {}
        return Signal(shape_of(self._circuit.intervals[index]), name=name, reset_less=True, attrs=attrs)

    def _register(self, index: int, value: Value, suffix: str = "") -> Signal:
        register = self._signal(index, suffix)
        free_running = isinstance(self._advance, int)
        self._m.d.sync += register.eq(value if free_running else Mux(self._advance, value, register))
        return register

    def _compute(self, index: int) -> Value:
        op, _, argument = self._circuit.nodes[index]
        sources = self._operands(index)
        if index in self._mapping.in_ram:
            value = self._read_ram(index, sources[0])
        else:
            value = self._inputs[argument] if op is Op.INPUT else self._expression(index, *sources)
            if index in self._mapping.registered:
                return self._register(index, value)
        # Yosys would merge adders in a row into a compressor tree, at twice the LUTs of their carry chains.
        wire = self._signal(index, keep=op in _SUMS and index in self._addends)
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
                return Mux(_less(b, self._before_floor(index, a)), b, a)
            case Op.MAX:
                return Mux(_less(a, b), b, a)
            case Op.LESS if index in self._mapping.chains:
                return self._from_chain(index)[-1]
            case Op.LESS:
                return _less(a, b)
            case Op.SELECT:
                return Mux(a, b, c)
        return self._read_luts(index, a)

    def _before_floor(self, index: int, operand: Value) -> Value:
        """What a ceiling compares. If both ends of a clamp look at its input, one LUT a bit serves them both."""
        stages = self._mapping.stages
        floor = self._circuit.nodes[index].operands[0]
        if not cost.is_clamp(self._circuit, index) or stages[floor] != stages[index]:
            return operand
        return self._value(self._circuit.nodes[floor].operands[0], stages[index])

    def _sum(self, index: int, a: Value, b: Value) -> Value:
        """An adder for only those bits that can carry. The ones below them are wired through."""
        node = self._circuit.nodes[index]
        subtracts = node.op is Op.SUBTRACT
        width = self._circuit.intervals[index].width
        start = cost.adder_start(self._circuit, self._zeros, index)
        if start is None:
            a, b = resized(a, width), resized(b, width)
            return a ^ b if subtracts else a | b
        if index in self._mapping.chains:
            high = resized(self._from_chain(index), width)
        else:
            high_a, high_b = a.shift_right(start), b.shift_right(start)
            high = resized(high_a - high_b if subtracts else high_a + high_b, width)
        if start == 0:
            return high
        low_is_from_a = subtracts or self._zeros[node.operands[1]] >= start
        low = resized(a if low_is_from_a else b, start)
        return Cat(low, high)

    def _from_chain(self, index: int) -> Value:
        """A sum or a difference, from its slot's start up."""
        if index not in self._slot_sums:
            chain = self._mapping.chains[index]
            sums = Signal(chain.length, name=f"_chain{chain.slots[0].node}", attrs={"keep": 1})
            self._undriven.append((chain, sums))
            low = 0
            for slot in chain.slots:
                self._slot_sums[slot.node] = _slot_sum(sums[low : low + slot.length], slot, chain.subtracts)
                low += slot.length
        return self._slot_sums[index]

    def _operands(self, index: int) -> list[Value]:
        return [self._value(operand, self._mapping.stages[index]) for operand in self._circuit.nodes[index].operands]

    def _known(self, value: Value) -> Value:
        """The value itself, which costs nothing; but 0 where a four-state simulator has an x in it.

        One x makes a whole sum x. In a chain of several stages it would spoil other samples, and feed itself for ever.
        """
        if isinstance(value, Const):
            return value
        is_known = Signal(name="_is_known")  # by this name, `verilog.py` turns its == into ===
        known = Signal(value.shape(), name="_known")
        self._m.d.comb += [is_known.eq((value ^ value).as_unsigned() == 0), known.eq(Mux(is_known, value, 0))]
        return known

    def _drive_chain(self, chain: Chain, sums: Signal) -> None:
        first = chain.slots[0].node
        values = [self._operands(slot.node) for slot in chain.slots]
        if len({self._mapping.stages[slot.node] for slot in chain.slots}) > 1:
            values = [[self._known(value) for value in pair] for pair in values]
        # Yosys would cut the chain at a constant guard. It finds that this one is 0 only after it has made the chain.
        guard = Signal(name=f"_guard{first}")
        varying = next(value for value in values[0] if not isinstance(value, Const))
        self._m.d.comb += guard.eq(Const(0, 1) >> varying.as_unsigned())
        lefts = []
        rights = []
        for slot, (a, b) in zip(chain.slots, values, strict=True):
            lefts.append(resized(a.shift_right(slot.start), slot.bits))
            rights.append(resized(b.shift_right(slot.start), slot.bits))
            if slot.has_guard:
                lefts.append(Const(chain.subtracts, 1))  # a 1 to borrow from
                rights.append(guard)
        self._m.d.comb += sums.eq(Cat(lefts) - Cat(rights) if chain.subtracts else Cat(lefts) + Cat(rights))

    def _image(self, index: int, address: Value) -> tuple[np.ndarray, Value]:
        """A look-up's ROM image, and the bits of `address` that index it."""
        _, (source,), number = self._circuit.nodes[index]
        interval = self._circuit.intervals[source]
        image = cost.rom_image(self._circuit.tables[number], interval)
        return image, resized(address, cost.address_layout(interval))

    def _read_luts(self, index: int, address: Value) -> Value:
        """One constant for each output bit, as in a LUT. A case statement would become block RAM, asked or not."""
        image, address = self._image(index, address)
        bits = []
        for bit in range(self._circuit.intervals[index].width):
            column = np.packbits((image >> bit) & 1, bitorder="little")
            truth_table = Const(int.from_bytes(bytes(column), "little"), len(image))
            bits.append(truth_table.bit_select(address, 1))
        return Cat(bits)

    def _read_ram(self, index: int, address: Value) -> Value:
        image, address = self._image(index, address)
        memory = Memory(shape=shape_of(self._circuit.intervals[index]), depth=len(image), init=image.tolist())
        self._m.submodules[f"_table{index}"] = memory
        port = memory.read_port()
        self._m.d.comb += [port.addr.eq(address), port.en.eq(self._advance)]
        return port.data
