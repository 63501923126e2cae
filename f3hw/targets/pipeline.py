"""Where a circuit's pipeline registers go, and how many take a cell to themselves."""

from typing import NamedTuple

from f3hw.circuit.graph import Circuit
from f3hw.circuit.operations import Op
from f3hw.targets import cost
from f3hw.targets.chains import Slot, Turns
from f3hw.targets.family import Family


class Schedule(NamedTuple):
    stages: tuple[int, ...]  # the registers between the inputs and a node's operands
    turns: dict[Slot, int]
    latency: int


def _is_wide_table(circuit: Circuit, index: int, family: Family) -> bool:
    op, operands, _ = circuit.nodes[index]
    return op is Op.LOOKUP and cost.address_layout(circuit.intervals[operands[0]]) > family.logic.lut_inputs


def schedule(
    circuit: Circuit,
    slots: dict[int, Slot],
    delays: list[float],
    registered: dict[int, float],
    period: float,
    family: Family,
) -> Schedule:
    """Each node as soon as possible. `registered` has the delay after a node's register.

    A wide table starts a stage if LUTs make its address. ABC would merge the two for speed, at up to twice the cells.
    """
    turns = Turns.of(period, family)
    turn_of = {}
    stages = []
    arrivals: list[tuple[int, float]] = []  # the stage in which a result is there, and how far into the period
    from_luts: list[bool] = []
    for index, (op, operands, _) in enumerate(circuit.nodes):
        stage, time = max((arrivals[operand] for operand in operands), default=(0, 0.0))
        follows_luts = any(from_luts[operand] and arrivals[operand][0] == stage for operand in operands)
        if index in slots:
            is_late = turns.first_after(time) >= turns.number
        else:
            would_merge = follows_luts and _is_wide_table(circuit, index, family)
            is_late = bool(time and delays[index]) and (would_merge or time + delays[index] > period)
        if is_late:
            stage += 1
            time = 0.0
        stages.append(stage)
        if index in slots:
            turn = turn_of[slots[index]] = turns.first_after(time)
            arrivals.append((stage, turns.end_of(turn)))
        else:
            arrivals.append((stage + 1, registered[index]) if index in registered else (stage, time + delays[index]))
        is_lut = op not in (Op.ADD, Op.SUBTRACT) if delays[index] else follows_luts
        from_luts.append(is_lut and index not in registered)
    ends = [arrivals[output] for output in circuit.outputs]
    return Schedule(tuple(stages), turn_of, max(1, *(stage + (time > 0) for stage, time in ends)))


def lone_registers(circuit: Circuit, cells: list[float], registered: dict[int, float], planned: Schedule) -> int:
    """Bits of the pipeline, and of the registers around the core, that cannot sit behind the LUT that makes them."""
    stages, _, latency = planned
    readings: list[set[int]] = [set() for _ in stages]  # the stages in which a node is read
    dropped = [interval.width for interval in circuit.intervals]  # low bits that nothing reads
    has_luts = [count > 0 for count in cells]
    for index, (op, operands, argument) in enumerate(circuit.nodes):
        for operand in operands:
            readings[operand].add(stages[index])
            dropped[operand] = min(dropped[operand], max(-argument, 0) if op is Op.SHIFT else 0)
            has_luts[index] |= has_luts[operand] and stages[operand] == stages[index]
    for output in circuit.outputs:
        readings[output].add(latency + 1)
        dropped[output] = 0
    bits = 0
    for index, (node, zeros) in enumerate(zip(circuit.nodes, cost.trailing_zeros(circuit), strict=True)):
        if readings[index] and node.op is not Op.CONSTANT:
            ready = stages[index] + (index in registered)
            is_first_free = has_luts[index] and index not in registered and ready not in readings[index]
            depth = max(readings[index]) - ready + (node.op is Op.INPUT) - is_first_free
            bits += depth * max(circuit.intervals[index].width - max(dropped[index], zeros), 0)
    return bits
