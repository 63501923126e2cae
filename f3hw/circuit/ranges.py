"""What a core does outside the trained range: it holds the value at the edge, and can say so."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from f3hw.circuit.builder import Builder, Wire
from f3hw.circuit.graph import Circuit
from f3hw.circuit.intervals import Interval


def held_inputs(builder: Builder, limits: Sequence[Interval]) -> list[Wire]:
    """Without limits, the inputs as they are."""
    return [wire.clamp(*codes) for wire, codes in zip(builder.inputs, limits or builder.input_intervals, strict=True)]


def with_range_flag(circuit: Circuit, limits: Sequence[Interval]) -> Circuit:
    """With one more output, which is 1 while every input is within its limits."""
    builder = Builder(circuit.inputs)
    outside = [builder.wire(0)]
    for wire, (low, high) in zip(builder.inputs, limits, strict=True):
        outside += [wire.less(low), builder.wire(high).less(wire)]
    flag = builder.finish([1 - reduce(lambda a, b: a.select(1, b), outside)])
    first = len(circuit.nodes)
    nodes = tuple(node._replace(operands=tuple(first + operand for operand in node.operands)) for node in flag.nodes)
    return replace(circuit, nodes=circuit.nodes + nodes, outputs=(*circuit.outputs, first + flag.outputs[0]))
