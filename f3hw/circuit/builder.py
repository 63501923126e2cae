"""Writing circuits as arithmetic. The builder folds constants, shares equal nodes and drops dead ones."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from f3hw import limits
from f3hw.arrays import Ints
from f3hw.circuit.graph import Circuit
from f3hw.circuit.intervals import Analysis, Interval, evaluate
from f3hw.circuit.operations import Node, Op, Table
from f3hw.errors import InputError

_COMMUTATIVE = (Op.ADD, Op.MULTIPLY, Op.MIN, Op.MAX)


@dataclass(frozen=True, slots=True)
class Wire:
    """An integer that a circuit computes. Arithmetic is exact, and >> rounds down."""

    builder: "Builder"
    index: int

    @property
    def interval(self) -> Interval:
        return self.builder.analysis.intervals[self.index]

    @property
    def constant(self) -> int | None:
        return self.interval.low if self.interval.size == 1 else None

    @property
    def addresses(self) -> Ints:
        """Every value in the interval, in the order in which `lookup` takes its entries."""
        if self.interval.size > 1 << limits.TABLE_ADDRESS_BITS:
            raise InputError(f"a table would pass the limit of 2^{limits.TABLE_ADDRESS_BITS} entries. Use fewer bits")
        return np.arange(self.interval.low, self.interval.high + 1)

    def values(self, known: dict[int, Ints]) -> Ints:
        """This wire's values, from those of some earlier wires by index. `known` gains those in between."""
        needed, stack = set(), [self.index]
        while stack:
            if (index := stack.pop()) not in known and index not in needed:
                needed.add(index)
                stack += self.builder.nodes[index].operands
        for index in sorted(needed):
            node = self.builder.nodes[index]
            operands = [known[at] for at in node.operands] or [next(iter(known.values()))]
            known[index] = evaluate(node, operands, self.builder.tables)
        return known[self.index]

    def __add__(self, other: "Wire | int") -> "Wire":
        return self.builder.apply(Op.ADD, self, other)

    def __sub__(self, other: "Wire | int") -> "Wire":
        return self.builder.apply(Op.SUBTRACT, self, other)

    def __rsub__(self, other: int) -> "Wire":
        return self.builder.apply(Op.SUBTRACT, other, self)

    def __mul__(self, other: "Wire | int") -> "Wire":
        return self.builder.apply(Op.MULTIPLY, self, other)

    __radd__, __rmul__ = __add__, __mul__

    def __lshift__(self, places: int) -> "Wire":
        return self.builder.apply(Op.SHIFT, self, argument=max(int(places), -63))

    def __rshift__(self, places: int) -> "Wire":
        return self << -places

    def wrap(self, bits: int) -> "Wire":
        """The low bits, unsigned."""
        return self.builder.apply(Op.WRAP, self, argument=bits)

    def min(self, other: "Wire | int") -> "Wire":
        return self.builder.apply(Op.MIN, self, other)

    def max(self, other: "Wire | int") -> "Wire":
        return self.builder.apply(Op.MAX, self, other)

    def clamp(self, low: int, high: int) -> "Wire":
        return self.max(low).min(high)

    def less(self, other: "Wire | int") -> "Wire":
        return self.builder.apply(Op.LESS, self, other)

    def select(self, if_set: "Wire | int", if_zero: "Wire | int") -> "Wire":
        return self.builder.apply(Op.SELECT, self, if_set, if_zero)

    def lookup(self, entries: Iterable[int] | Ints) -> "Wire":
        """A table with one entry for each of `addresses`."""
        table = Table(self.interval.low, tuple(np.asarray(entries, dtype=np.int64).tolist()))
        return self.builder.apply(Op.LOOKUP, self, argument=self.builder.table(table))


class Builder:
    def __init__(self, inputs: Sequence[Interval]) -> None:
        self.nodes: list[Node] = []
        self.tables: list[Table] = []
        self.analysis = Analysis(inputs, self.tables)
        self._input_intervals = tuple(inputs)
        self._wires: dict[Node, Wire] = {}
        self._table_numbers: dict[Table, int] = {}
        self.inputs = [self._add(Node(Op.INPUT, (), number)) for number in range(len(inputs))]

    def wire(self, value: Wire | int) -> Wire:
        return value if isinstance(value, Wire) else self._add(Node(Op.CONSTANT, (), int(value)))

    def table(self, table: Table) -> int:
        number = self._table_numbers.setdefault(table, len(self.tables))
        if number == len(self.tables):
            self.tables.append(table)
        return number

    def apply(self, op: Op, *operands: Wire | int, argument: int = 0) -> Wire:
        wires = [self.wire(operand) for operand in operands]
        if op in _COMMUTATIVE:
            wires.sort(key=lambda wire: (wire.constant is not None, wire.index))
        return self._simpler(op, wires, argument) or self._add(Node(op, tuple(w.index for w in wires), argument))

    def _simpler(self, op: Op, wires: Sequence[Wire], argument: int) -> Wire | None:
        a, b = wires[0], wires[min(1, len(wires) - 1)]
        match op:
            case Op.ADD | Op.SUBTRACT if b.constant == 0:
                return a
            case Op.MULTIPLY if b.constant and b.constant > 0 and b.constant.bit_count() == 1:
                return a << b.constant.bit_length() - 1
            case Op.SHIFT if argument == 0:
                return a
            case Op.SHIFT if (inner := self.nodes[a.index]).op is op and (inner.argument > 0 or argument < 0):
                return Wire(self, inner.operands[0]) << inner.argument + argument
            case Op.WRAP if a.interval.within(Interval.of_width(argument)):
                return a
            case Op.MIN | Op.MAX if a == b or a.interval.high <= b.interval.low:
                return a if op is Op.MIN else b
            case Op.MIN | Op.MAX if b.interval.high <= a.interval.low:
                return b if op is Op.MIN else a
            case Op.SELECT if a.constant is not None or b == wires[2]:
                return wires[2] if a.constant == 0 else b
        return None

    def _add(self, node: Node) -> Wire:
        if node not in self._wires:
            if len(self.nodes) >= limits.NODES:
                raise InputError(f"the circuit would pass the limit of {limits.NODES:,} operations")
            interval = self.analysis.append(node)
            self.nodes.append(node)
            wire = Wire(self, len(self.nodes) - 1)
            self._wires[node] = self.wire(interval.low) if interval.size == 1 and node.operands else wire
        return self._wires[node]

    def finish(self, outputs: Sequence[Wire], states: int = 0) -> Circuit:
        live = {wire.index for wire in outputs}
        for index in range(max(live), -1, -1):
            if index in live:
                live.update(self.nodes[index].operands)
        place = {index: rank for rank, index in enumerate(sorted(live))}
        tables: dict[int, int] = {}
        nodes = [
            Node(op, tuple(place[at] for at in operands), tables.setdefault(n, len(tables)) if op is Op.LOOKUP else n)
            for op, operands, n in (self.nodes[index] for index in place)
        ]
        used, ends = (tuple(self.tables[number] for number in tables), tuple(place[wire.index] for wire in outputs))
        circuit = Circuit(self._input_intervals, tuple(nodes), used, ends, states)
        vars(circuit)["intervals"] = tuple(self.analysis.intervals[index] for index in place)
        return circuit
