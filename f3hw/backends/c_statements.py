"""A circuit as C99 statements, with no undefined or implementation-defined operation in them."""

from collections.abc import Iterable

from f3hw.circuit.graph import Circuit
from f3hw.circuit.intervals import Interval
from f3hw.circuit.operations import Op

_INFIX = {Op.ADD: "+", Op.SUBTRACT: "-", Op.MULTIPLY: "*"}


def c_type(intervals: Iterable[Interval], min_bits: int = 32) -> str:
    """The narrowest signed type that holds them all, and their negatives."""
    largest = max(abs(end) for interval in intervals for end in interval)
    return next(f"int{bits}_t" for bits in (8, 16, 32, 64) if bits >= min_bits and largest < (1 << (bits - 1)))


def _shift_right(name: str, interval: Interval, places: int) -> str:
    """C defines neither a shift by a type's whole width nor the shift of a negative number."""
    places = min(places, interval.width - interval.signed)
    if interval.signed:
        return f"{name} < 0 ? ~(~{name} >> {places}) : {name} >> {places}"
    return f"{name} >> {places}"


def _expression(circuit: Circuit, index: int, names: list[str]) -> str:
    op, operands, argument = circuit.nodes[index]
    wide = c_type(circuit.intervals[node] for node in (index, *operands))
    match op, [names[operand] for operand in operands]:
        case Op.INPUT, []:
            return f"inputs[{argument}]"
        case Op.ADD | Op.SUBTRACT | Op.MULTIPLY, [a, b]:
            return f"({wide}){a} {_INFIX[op]} {b}"
        case Op.SHIFT, [a] if argument > 0:
            return f"({wide}){a} * {1 << argument}"
        case Op.SHIFT, [a]:
            return _shift_right(a, circuit.intervals[operands[0]], -argument)
        case Op.WRAP, [a]:
            return f"{a} & {(1 << argument) - 1}"
        case Op.MIN, [a, b]:
            return f"{a} < {b} ? {a} : {b}"
        case Op.MAX, [a, b]:
            return f"{a} > {b} ? {a} : {b}"
        case Op.LESS, [a, b]:
            return f"{a} < {b}"
        case Op.SELECT, [a, b, c]:
            return f"{a} ? {b} : {c}"
    address = names[operands[0]]
    offset = circuit.tables[argument].first
    return f"table{argument}[{address} - ({offset})]" if offset else f"table{argument}[{address}]"


def statements(circuit: Circuit) -> list[str]:
    """From the array `inputs` to the array `outputs`. Table n must be an array called table<n>."""
    names = []
    lines = []
    for index, (op, _, argument) in enumerate(circuit.nodes):
        if op is Op.CONSTANT:
            names.append(f"({argument})" if argument < 0 else str(argument))
        else:
            names.append(f"v{index}")
            kind = c_type([circuit.intervals[index]])
            lines.append(f"const {kind} v{index} = ({kind})({_expression(circuit, index, names)});")
    return lines + [f"outputs[{number}] = {names[node]};" for number, node in enumerate(circuit.outputs)]
