"""Adders that share a carry chain.

Entering and leaving a chain costs an ECP5 four cells, as much as a narrow adder itself. So adders lie end to end in one
chain, with a guard bit wherever a carry could cross from one into the next. No path within a clock may lead from a
chain back into it. A period is therefore cut into turns, and a chain joins adders of one turn, from any stages.
"""

from collections import defaultdict
from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

from f3hw.circuit.graph import Circuit
from f3hw.circuit.intervals import Interval
from f3hw.circuit.operations import Op
from f3hw.targets import cost
from f3hw.targets.family import Family

_TURN_BITS = 28  # of a chain, at least, if the period allows. It then holds about four adders.
_FEWEST_BITS = 3  # of a slot. A narrower adder is as small in LUTs.


class Slot(NamedTuple):
    """One node's part of a chain: `bits` bits of its operands, from `start` up, and then perhaps a guard bit.

    With unsigned operands, the guard's sum is the result's top bit, which a subtraction inverts.
    """

    node: int
    start: int
    bits: int
    has_guard: bool
    is_unsigned: bool

    @property
    def length(self) -> int:
        return self.bits + self.has_guard


class Chain(NamedTuple):
    subtracts: bool
    slots: tuple[Slot, ...]

    @property
    def length(self) -> int:
        return sum(slot.length for slot in self.slots)


class Turns(NamedTuple):
    """In nanoseconds. The time before the first is enough for a small table."""

    start: float
    duration: float
    number: int
    most_bits: int  # of a chain that fits in one

    @classmethod
    def of(cls, period: float, family: Family) -> "Turns":
        delays = family.delays
        start = delays.lut + delays.wide_mux
        number = max(int((period - start) / cost.adder(_TURN_BITS, family).delay), 1)
        duration = (period - start) / number
        return cls(start, duration, number, int((duration - delays.carry_entry) / delays.carry_bit))

    def first_after(self, time: float) -> int:
        return max(ceil(round((time - self.start) / self.duration, 6)), 0)

    def end_of(self, turn: int) -> float:
        return self.start + (turn + 1) * self.duration


def _slot(circuit: Circuit, zeros: list[int], index: int) -> Slot | None:
    op, operands, _ = circuit.nodes[index]
    if op not in (Op.ADD, Op.SUBTRACT, Op.LESS):
        return None
    a, b = (circuit.intervals[operand] for operand in operands)
    if op is Op.LESS:
        start = zeros[operands[1]] if a.size > 1 and b.size > 1 else None  # a constant is compared in gates
        result = Interval(min(a.low - b.high, -1), a.high - b.low)
    else:
        start = cost.adder_start(circuit, zeros, index)
        result = circuit.intervals[index]
    if start is None:
        return None
    if a.signed or b.signed:
        slot = Slot(index, start, result.width - start, has_guard=True, is_unsigned=False)
    else:
        width = max(a.width, b.width)
        slot = Slot(index, start, width - start, has_guard=result.signed or result.width > width, is_unsigned=True)
    return slot if slot.bits > 0 and slot.length >= _FEWEST_BITS else None


def sharing_slots(circuit: Circuit, zeros: list[int], turns: Turns) -> dict[int, Slot]:
    """Of the nodes that would leave room in a chain for another."""
    slots = (_slot(circuit, zeros, index) for index in range(len(circuit.nodes)))
    return {slot.node: slot for slot in slots if slot and slot.length + _FEWEST_BITS <= turns.most_bits}


def _packed(slots: list[Slot], most_bits: int) -> Iterator[tuple[Slot, ...]]:
    """Each chain takes the longest slot that still fits."""
    by_length: list[list[Slot]] = [[] for _ in range(most_bits + 1)]
    for slot in reversed(slots):
        by_length[slot.length].append(slot)
    while any(by_length):
        chain = []
        room = most_bits
        for length in range(most_bits, 0, -1):
            while by_length[length] and length <= room:
                chain.append(by_length[length].pop())
                room -= length
        yield tuple(chain)


def shared_chains(
    circuit: Circuit, turn_of: dict[Slot, int], cells: list[float], most_bits: int, family: Family
) -> list[Chain]:
    """Those that save cells."""
    groups = defaultdict(list)
    for slot, turn in turn_of.items():
        groups[turn, circuit.nodes[slot.node].op is not Op.ADD].append(slot)
    chains = []
    for (_, subtracts), group in groups.items():
        for slots in _packed(group, most_bits):
            chain = Chain(subtracts, slots)
            apart = sum(cells[slot.node] for slot in slots)
            if len(slots) > 1 and cost.adder_cells(chain.length, family) < apart:
                chains.append(chain)
    return chains
