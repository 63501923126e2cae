"""Adders that share a carry chain.

Entering and leaving a chain costs an ECP5 four cells, as much as a narrow adder itself. So adders that do not depend on
each other lie end to end in one chain, with a guard bit wherever a carry could cross from one into the next.
"""

from collections import defaultdict
from typing import NamedTuple

from f3hw.circuit.graph import Circuit
from f3hw.circuit.intervals import Interval
from f3hw.circuit.operations import Op
from f3hw.targets import cost
from f3hw.targets.family import Family

MOST_BITS = 48  # of a chain. Two of these fit in a period at the usual clocks.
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


def _levels(circuit: Circuit, slots: dict[int, Slot]) -> list[int]:
    """For each node, a level above that of every adder before it. An adder with slack waits for others of its kind."""
    earliest: list[int] = []
    for index, node in enumerate(circuit.nodes):
        earliest.append(max((earliest[operand] for operand in node.operands), default=0) + (index in slots))
    latest = [max(earliest)] * len(earliest)
    for index in reversed(range(len(earliest))):
        for operand in circuit.nodes[index].operands:
            latest[operand] = min(latest[operand], latest[index] - (index in slots))

    subtracts = {index: circuit.nodes[index].op is not Op.ADD for index in slots}
    in_use = {(earliest[index], subtracts[index]) for index in slots if earliest[index] == latest[index]}
    levels: list[int] = []
    for index, node in enumerate(circuit.nodes):
        level = max((levels[operand] for operand in node.operands), default=0)
        if index in slots:
            possible = range(level + 1, latest[index] + 1)
            level = next((later for later in possible if (later, subtracts[index]) in in_use), level + 1)
            in_use.add((level, subtracts[index]))
        levels.append(level)
    return levels


def _packed(subtracts: bool, slots: list[Slot], most_bits: int) -> list[Chain]:
    """The longest first, since short ones fill a chain best."""
    chains = [Chain(subtracts, ())]
    for slot in sorted(slots, key=lambda slot: -slot.length):
        if chains[-1].length + slot.length > most_bits:
            chains.append(Chain(subtracts, ()))
        chains[-1] = Chain(subtracts, (*chains[-1].slots, slot))
    return chains


def shared_chains(
    circuit: Circuit, zeros: list[int], cells: list[float], most_bits: int, family: Family
) -> tuple[list[Chain], list[int]]:
    """The chains that save cells, and an order of the nodes in which a chain's operands all come before it."""
    slots = {index: slot for index in range(len(circuit.nodes)) if (slot := _slot(circuit, zeros, index))}
    levels = _levels(circuit, slots)
    groups = defaultdict(list)
    for index, slot in slots.items():
        groups[levels[index], circuit.nodes[index].op is not Op.ADD].append(slot)
    chains = []
    for (_, subtracts), group in groups.items():
        for chain in _packed(subtracts, group, most_bits):
            apart = sum(cells[slot.node] for slot in chain.slots)
            if len(chain.slots) > 1 and cost.adder_cells(chain.length, family) < apart:
                chains.append(chain)
    return chains, sorted(range(len(levels)), key=lambda index: (levels[index], index not in slots))
