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
_LONGEST_RIGHT_SHIFT = 63  # leaves only the sign of a 64-bit integer, as any longer shift would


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
        if self.interval.size > (1 << limits.TABLE_ADDRESS_BITS):
            raise InputError(f"a table would pass the limit of 2^{limits.TABLE_ADDRESS_BITS} entries. Use fewer bits")
        return np.arange(self.interval.low, self.interval.high + 1)

    def values(self, known: dict[int, Ints]) -> Ints:
        """This wire's values, from those of some earlier wires by index. `known` gains those in between."""
        nodes = self.builder.nodes
        needed = set()
        stack = [self.index]
        while stack:
            index = stack.pop()
            if index not in known and index not in needed:
                needed.add(index)
                stack += nodes[index].operands
        for index in sorted(needed):
            node = nodes[index]
            operands = [known[operand] for operand in node.operands]
            if not operands:
                operands = [next(iter(known.values()))]  # tells a constant how many samples there are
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

    __radd__ = __add__
    __rmul__ = __mul__

    def __lshift__(self, places: int) -> "Wire":
        return self.builder.apply(Op.SHIFT, self, argument=max(int(places), -_LONGEST_RIGHT_SHIFT))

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
    """A circuit under construction. Compute with the wires in `inputs`, then call `finish`."""

    def __init__(self, inputs: Sequence[Interval]) -> None:
        self.nodes: list[Node] = []
        self.tables: list[Table] = []
        self.analysis = Analysis(inputs, self.tables)
        self.input_intervals = tuple(inputs)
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
            # Constants go last, and a + b shares the node of b + a.
            wires.sort(key=lambda wire: (wire.constant is not None, wire.index))
        simplified = self._simplify(op, wires, argument)
        return simplified or self._add(Node(op, tuple(wire.index for wire in wires), argument))

    def _simplify(self, op: Op, wires: Sequence[Wire], argument: int) -> Wire | None:
        """A cheaper wire with the same values, if there is one."""
        a = wires[0]
        b = wires[1] if len(wires) > 1 else a
        match op:
            case Op.ADD | Op.SUBTRACT if b.constant == 0:
                return a
            case Op.MULTIPLY if b.constant and b.constant > 0 and b.constant.bit_count() == 1:
                return a << (b.constant.bit_length() - 1)
            case Op.SHIFT if argument == 0:
                return a
            case Op.SHIFT:
                # Two shifts merge, unless the first drops bits that the second would bring back.
                inner = self.nodes[a.index]
                if inner.op is Op.SHIFT and (inner.argument > 0 or argument < 0):
                    return Wire(self, inner.operands[0]) << (inner.argument + argument)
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
        wire = self._wires.get(node)
        if wire is not None:
            return wire
        if len(self.nodes) >= limits.NODES:
            raise InputError(f"the circuit would pass the limit of {limits.NODES:,} operations")
        interval = self.analysis.append(node)
        self.nodes.append(node)
        folds_to_constant = interval.size == 1 and node.operands
        wire = self.wire(interval.low) if folds_to_constant else Wire(self, len(self.nodes) - 1)
        self._wires[node] = wire
        return wire

    def finish(self, outputs: Sequence[Wire], states: int = 0) -> Circuit:
        """The circuit that computes `outputs`, without the nodes and tables that they do not need."""
        live = self._live_nodes(outputs)
        new_index = {index: rank for rank, index in enumerate(live)}
        new_table_number: dict[int, int] = {}
        nodes = []
        for index in live:
            op, operands, argument = self.nodes[index]
            if op is Op.LOOKUP:
                argument = new_table_number.setdefault(argument, len(new_table_number))
            nodes.append(Node(op, tuple(new_index[operand] for operand in operands), argument))
        tables = tuple(self.tables[number] for number in new_table_number)
        output_nodes = tuple(new_index[wire.index] for wire in outputs)
        circuit = Circuit(self.input_intervals, tuple(nodes), tables, output_nodes, states)
        # Fill the cached property, so that the analysis need not run again.
        vars(circuit)["intervals"] = tuple(self.analysis.intervals[index] for index in live)
        return circuit

    def _live_nodes(self, outputs: Sequence[Wire]) -> list[int]:
        live = {wire.index for wire in outputs}
        for index in range(max(live), -1, -1):
            if index in live:
                live.update(self.nodes[index].operands)
        return sorted(live)
