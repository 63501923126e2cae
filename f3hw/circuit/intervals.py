"""Intervals that are sure to hold a node's values. They set every width, so nothing can overflow."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from f3hw import limits
from f3hw.arrays import Ints
from f3hw.circuit.operations import OPCODE_OF, OPERAND_COUNT, Node, Op, Table, execute_kernel
from f3hw.errors import InputError, require

_ENUMERABLE = 4096  # the most values of a root: more give tighter intervals, and a slower analysis
_NO_ENTRIES = np.zeros(0, dtype=np.int64)


class Interval(NamedTuple):
    low: int
    high: int

    @classmethod
    def of_width(cls, width: int, signed: bool = False) -> "Interval":
        if signed:
            half = 1 << (width - 1)
            return cls(-half, half - 1)
        return cls(0, (1 << width) - 1)

    @property
    def signed(self) -> bool:
        return self.low < 0

    @property
    def width(self) -> int:
        """Bits, in two's complement if the interval is signed, and at least one."""
        low, high = self
        if low < 0:
            return max(~low, high).bit_length() + 1
        return max(high, 1).bit_length()

    @property
    def size(self) -> int:
        return self.high - self.low + 1

    def within(self, other: "Interval") -> bool:
        return other.low <= self.low and self.high <= other.high


def evaluate(node: Node, operands: Sequence[Ints], tables: Sequence[Table]) -> Ints:
    """One node's values, from those of its operands."""
    a, b, c = [*operands, operands[0], operands[0]][:3]
    argument = node.argument
    entries = _NO_ENTRIES
    if node.op is Op.LOOKUP:
        table = tables[node.argument]
        argument = -table.first
        entries = np.array(table.entries, dtype=np.int64)
    out = np.empty_like(a)
    execute_kernel(OPCODE_OF[node.op], argument, a, b, c, entries, out)
    return out


def _bound(node: Node, operands: Sequence[Interval], tables: Sequence[Table]) -> Interval:
    """Plain interval arithmetic."""
    a, b, c = [*operands, operands[0], operands[0]][:3]
    match node.op:
        case Op.ADD:
            return Interval(a.low + b.low, a.high + b.high)
        case Op.SUBTRACT:
            return Interval(a.low - b.high, a.high - b.low)
        case Op.MULTIPLY:
            corners = [x * y for x in a for y in b]
            is_square = node.operands[0] == node.operands[1]
            return Interval(max(min(corners), 0) if is_square else min(corners), max(corners))
        case Op.SHIFT:
            require(abs(node.argument) < 64, "a shift", "less than 64 places", node.argument)
            if node.argument < 0:
                return Interval(a.low >> -node.argument, a.high >> -node.argument)
            return Interval(a.low << node.argument, a.high << node.argument)
        case Op.WRAP:
            require(0 <= node.argument <= limits.SIGNAL_BITS, "a wrap", "within a signal's bits", node.argument)
            mask = (1 << node.argument) - 1
            same_upper_bits = (a.low | mask) == (a.high | mask)
            return Interval(a.low & mask, a.high & mask) if same_upper_bits else Interval(0, mask)
        case Op.MIN:
            return Interval(min(a.low, b.low), min(a.high, b.high))
        case Op.MAX:
            return Interval(max(a.low, b.low), max(a.high, b.high))
        case Op.LESS:
            return Interval(int(a.high < b.low), int(a.low < b.high))
        case Op.SELECT:
            return Interval(min(b.low, c.low), max(b.high, c.high))
        case _:
            require(0 <= node.argument < len(tables), "a look-up's table", "one that exists", node.argument)
            first, entries = tables[node.argument]
            require(a.within(Interval(first, first + len(entries) - 1)), "an address", "inside its table", a)
            reached = entries[a.low - first : a.high - first + 1]
            return Interval(min(reached), max(reached))


class _Sweep(NamedTuple):
    """A node's value at each value of its root."""

    root: int
    values: Ints


def _root_sweep(index: int, interval: Interval) -> _Sweep:
    return _Sweep(index, np.arange(interval.low, interval.high + 1))


class Analysis:
    """Finds the intervals of nodes as they are appended.

    Interval arithmetic forgets that x − x/4, or a table and its correction, have one source. So a node that
    depends on a single narrow signal, its root, is evaluated at every value of that root instead.
    """

    def __init__(self, inputs: Sequence[Interval], tables: Sequence[Table]) -> None:
        self.intervals: list[Interval] = []
        self._inputs = inputs
        self._tables = tables
        self._sweeps: list[_Sweep | None] = []

    def append(self, node: Node) -> Interval:
        index = len(self.intervals)
        operands = node.operands
        is_valid = len(operands) == OPERAND_COUNT[node.op] and all(0 <= operand < index for operand in operands)
        require(is_valid, f"the operands of node {index}", "earlier nodes, as many as it takes", operands)
        if node.op is Op.INPUT:
            require(0 <= node.argument < len(self._inputs), "an input", "one that exists", node.argument)
            interval = self._inputs[node.argument]
        elif node.op is Op.CONSTANT:
            interval = Interval(node.argument, node.argument)
        else:
            interval = _bound(node, [self.intervals[operand] for operand in operands], self._tables)
        if interval.width > limits.SIGNAL_BITS:
            raise InputError(
                f"a signal would need {interval.width} bits, and the limit is {limits.SIGNAL_BITS}. Use fewer bits"
            )
        sweep = self._sweep(node)
        if sweep is not None:
            interval = Interval(int(sweep.values.min()), int(sweep.values.max()))
        elif 1 < interval.size <= _ENUMERABLE:
            sweep = _root_sweep(index, interval)
        self.intervals.append(interval)
        self._sweeps.append(sweep)
        return interval

    def narrow(self, index: int, known: Interval) -> None:
        """Tighten a node's interval by one that is known, from elsewhere, to hold its values."""
        derived = self.intervals[index]
        if derived.within(known):
            return
        tight = Interval(max(derived.low, known.low), min(derived.high, known.high))
        self.intervals[index] = tight
        self._sweeps[index] = _root_sweep(index, tight) if tight.size <= _ENUMERABLE else None

    def _sweep(self, node: Node) -> _Sweep | None:
        """The node's sweep, if all its operands that vary have the same root."""
        root = None
        varying = {}
        for operand in node.operands:
            if self.intervals[operand].size > 1:
                sweep = self._sweeps[operand]
                if sweep is None or root not in (None, sweep.root):
                    return None
                root, values = sweep
                varying[operand] = values
        if root is None:
            return None
        operands = []
        for operand in node.operands:
            if operand in varying:
                operands.append(varying[operand])
            else:
                operands.append(np.full_like(values, self.intervals[operand].low))
        return _Sweep(root, evaluate(node, operands, self._tables))
