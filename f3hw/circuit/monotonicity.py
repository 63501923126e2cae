"""Proving that a circuit's outputs never turn back along one input, whatever the other inputs are."""

from math import prod

import numpy as np

from f3hw.arrays import Ints
from f3hw.circuit.graph import Circuit
from f3hw.circuit.interpreter import run
from f3hw.circuit.intervals import evaluate
from f3hw.circuit.operations import Op
from f3hw.circuit.stimulus import EXHAUSTIVE_BITS, every_code

Trend = frozenset[int]  # the ways in which a value may move as the input rises: 1 for up, and −1 for down
_LEVEL: Trend = frozenset()
_EITHER: Trend = frozenset({1, -1})
_MOST_SWEPT = 1 << 16  # values of a signal


def _product(a: Trend, b: Trend) -> Trend:
    return frozenset(first * second for first in a for second in b)


def _trend_of(values: Ints, axis: int = 0) -> Trend:
    steps = np.diff(values, axis=axis)
    return frozenset(sign for sign in (1, -1) if (sign * steps > 0).any())


def _by_rule(circuit: Circuit, index: int, trends: list[Trend]) -> Trend:
    op, operands, _ = circuit.nodes[index]
    a, b = trends[operands[0]], trends[operands[-1]]
    match op:
        case Op.ADD | Op.MIN | Op.MAX | Op.SHIFT:
            return a | b
        case Op.SUBTRACT:
            return a | _product(b, frozenset({-1}))
        case Op.MULTIPLY:
            a_signs, b_signs = (frozenset(np.sign(circuit.intervals[operand]).tolist()) - {0} for operand in operands)
            return _product(a, b_signs) | _product(b, a_signs)
    return _EITHER if any(trends[operand] for operand in operands) else _LEVEL


def is_monotonic_by_construction(circuit: Circuit, number: int) -> bool:
    """Follows the trend from node to node. A node that depends on one narrow signal is tried at all its values."""
    trends: list[Trend] = []
    sweeps: list[tuple[int, Ints] | None] = []  # that signal, and the node's values
    for index, node in enumerate(circuit.nodes):
        interval = circuit.intervals[index]
        varying = [operand for operand in node.operands if circuit.intervals[operand].size > 1]
        roots = {sweep[0] if (sweep := sweeps[operand]) else None for operand in varying}
        if node.operands:
            trend = _by_rule(circuit, index, trends)
        else:
            trend = frozenset({1}) if node.op is Op.INPUT and node.argument == number else _LEVEL
        if len(roots) == 1 and (root := roots.pop()) is not None:
            size = circuit.intervals[root].size
            swept = {operand: sweep[1] for operand in varying if (sweep := sweeps[operand])}
            operands = [swept.get(operand, np.full(size, circuit.intervals[operand].low)) for operand in node.operands]
            values = evaluate(node, operands, circuit.tables)
            trend &= _product(trends[root], _trend_of(values))
            sweeps.append((root, values))
        else:
            is_narrow = 1 < interval.size <= _MOST_SWEPT
            sweeps.append((index, np.arange(interval.low, interval.high + 1)) if is_narrow else None)
        trends.append(trend)
    return all(trends[output] != _EITHER for output in circuit.outputs)


def is_monotonic(circuit: Circuit, number: int) -> bool:
    """By construction, or else on every code where those can be counted."""
    if is_monotonic_by_construction(circuit, number):
        return True
    sizes = [codes.size for codes in circuit.inputs]
    if prod(sizes) > 1 << EXHAUSTIVE_BITS:
        return False
    results = run(circuit, every_code(circuit.inputs))
    return all(_trend_of(column.reshape(sizes), number) != _EITHER for column in results.T)
