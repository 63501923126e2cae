"""A circuit as C99 statements, with no undefined or implementation-defined operation in them."""

from collections.abc import Iterable

from f3hw.circuit.graph import Circuit
from f3hw.circuit.intervals import Interval
from f3hw.circuit.operations import Op

_INFIX = {Op.ADD: "+", Op.SUBTRACT: "-", Op.MULTIPLY: "*"}


def c_type(intervals: Iterable[Interval], least: int = 32) -> str:
    """The narrowest signed type that holds them all, and their negatives."""
    largest = max(abs(end) for interval in intervals for end in interval)
    return next(f"int{bits}_t" for bits in (8, 16, 32, 64) if bits >= least and largest < 1 << bits - 1)


def _expression(circuit: Circuit, index: int, names: list[str]) -> str:
    op, operands, argument = circuit.nodes[index]
    if op is Op.INPUT:
        return f"inputs[{argument}]"
    a, b, c = (names[at] for at in (operands * 3)[:3])
    first = circuit.intervals[operands[0]]
    wide = c_type([circuit.intervals[at] for at in (index, *operands)])
    match op:
        case Op.ADD | Op.SUBTRACT | Op.MULTIPLY:
            return f"({wide}){a} {_INFIX[op]} {b}"
        case Op.SHIFT if argument > 0:
            return f"({wide}){a} * {1 << argument}"
        case Op.SHIFT:
            places = min(-argument, first.width - first.signed)
            return f"{a} < 0 ? ~(~{a} >> {places}) : {a} >> {places}" if first.signed else f"{a} >> {places}"
        case Op.WRAP:
            return f"{a} & {(1 << argument) - 1}"
        case Op.MIN | Op.MAX:
            return f"{a} {'<' if op is Op.MIN else '>'} {b} ? {a} : {b}"
        case Op.LESS:
            return f"{a} < {b}"
        case Op.SELECT:
            return f"{a} ? {b} : {c}"
    offset = circuit.tables[argument].first
    return f"table{argument}[{a}{f' - ({offset})' * bool(offset)}]"


def statements(circuit: Circuit) -> list[str]:
    """From the array `inputs` to the array `outputs`. Table n must be an array called table<n>."""
    names, lines = [], []
    for index, (op, _, argument) in enumerate(circuit.nodes):
        names.append((f"({argument})" if argument < 0 else str(argument)) if op is Op.CONSTANT else f"v{index}")
        if op is not Op.CONSTANT:
            kind = c_type([circuit.intervals[index]])
            lines.append(f"const {kind} v{index} = ({kind})({_expression(circuit, index, names)});")
    return lines + [f"outputs[{number}] = {names[at]};" for number, at in enumerate(circuit.outputs)]
