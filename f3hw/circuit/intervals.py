"""Intervals that are sure to hold a node's values. They set every width, so nothing can overflow."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from f3hw import limits
from f3hw.arrays import Ints
from f3hw.circuit.operations import OPCODE_OF, OPERAND_COUNT, Node, Op, Table, execute_now
from f3hw.errors import InputError, require

_ENUMERABLE = 4096
_NO_ENTRIES = np.zeros(0, dtype=np.int64)


class Interval(NamedTuple):
    low: int
    high: int

    @classmethod
    def of_width(cls, width: int, signed: bool = False) -> "Interval":
        return cls(-(1 << width - 1), (1 << width - 1) - 1) if signed else cls(0, (1 << width) - 1)

    @property
    def signed(self) -> bool:
        return self.low < 0

    @property
    def width(self) -> int:
        return max((~min(self.low, -1)).bit_length(), max(self.high, 0).bit_length()) + self.signed or 1

    @property
    def size(self) -> int:
        return self.high - self.low + 1

    def within(self, other: "Interval") -> bool:
        return other.low <= self.low and self.high <= other.high


def evaluate(node: Node, operands: Sequence[Ints], tables: Sequence[Table]) -> Ints:
    """One node's values, from those of its operands."""
    a, b, c = [*operands, operands[0], operands[0]][:3]
    out, argument, entries = np.empty_like(a), node.argument, _NO_ENTRIES
    if node.op is Op.LOOKUP:
        argument, entries = -tables[argument].first, np.array(tables[argument].entries, dtype=np.int64)
    execute_now(OPCODE_OF[node.op], argument, a, b, c, entries, out)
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
            return Interval(*(end << max(node.argument, 0) >> max(-node.argument, 0) for end in a))
        case Op.WRAP:
            require(0 <= node.argument <= limits.SIGNAL_BITS, "a wrap", "within a signal's bits", node.argument)
            mask = (1 << node.argument) - 1
            return Interval(a.low & mask, a.high & mask) if a.low | mask == a.high | mask else Interval(0, mask)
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


class Analysis:
    """Finds the intervals of nodes as they are appended.

    Interval arithmetic forgets that x − x/4, or a table and its correction, have one source. So a node that
    depends on a single narrow signal, its root, is evaluated at every value of that root instead.
    """

    def __init__(self, inputs: Sequence[Interval], tables: Sequence[Table]) -> None:
        self.intervals: list[Interval] = []
        self._inputs, self._tables = inputs, tables
        self._sweeps: list[tuple[int, Ints] | None] = []

    def append(self, node: Node) -> Interval:
        index, sweep = len(self.intervals), None
        sound = len(node.operands) == OPERAND_COUNT[node.op] and all(0 <= at < index for at in node.operands)
        require(sound, f"the operands of node {index}", "earlier nodes, as many as it takes", node.operands)
        if node.op is Op.INPUT:
            require(0 <= node.argument < len(self._inputs), "an input", "one that exists", node.argument)
            interval = self._inputs[node.argument]
        elif node.op is Op.CONSTANT:
            interval = Interval(node.argument, node.argument)
        else:
            interval = _bound(node, [self.intervals[at] for at in node.operands], self._tables)
        if interval.width > limits.SIGNAL_BITS:
            raise InputError(
                f"a signal would need {interval.width} bits, and the limit is {limits.SIGNAL_BITS}. Use fewer bits"
            )
        if node.operands and (sweep := self._sweep(node)):
            interval = Interval(int(sweep[1].min()), int(sweep[1].max()))
        elif 1 < interval.size <= _ENUMERABLE:
            sweep = index, np.arange(interval.low, interval.high + 1)
        self.intervals.append(interval)
        self._sweeps.append(sweep)
        return interval

    def narrow(self, index: int, known: Interval) -> None:
        """Tighten a node's interval by one that is known, from elsewhere, to hold its values."""
        own = self.intervals[index]
        if not own.within(known):
            self.intervals[index] = tight = Interval(max(own.low, known.low), min(own.high, known.high))
            self._sweeps[index] = None if tight.size > _ENUMERABLE else (index, np.arange(tight.low, tight.high + 1))

    def _sweep(self, node: Node) -> tuple[int, Ints] | None:
        varying = [self._sweeps[at] for at in node.operands if self.intervals[at].size > 1]
        first = varying[0] if varying else None
        if first is None or any(sweep is None or sweep[0] != first[0] for sweep in varying):
            return None
        root, like = first
        operands = [
            sweep[1]
            if (sweep := self._sweeps[at]) and self.intervals[at].size > 1
            else np.full_like(like, self.intervals[at].low)
            for at in node.operands
        ]
        return root, evaluate(node, operands, self._tables)
