"""The integer operations, and what each computes. Nothing else in software gives them a meaning."""

from enum import IntEnum, StrEnum, auto
from typing import Any, NamedTuple, cast

from f3hw.arrays import Ints
from f3hw.numerics.jit import jitable, kernel


class Op(StrEnum):
    """Operations on a, b and c, with one constant `argument`. Only SHIFT and WRAP lose bits."""

    INPUT = auto()  # input number `argument`; a state is an input that is fed back
    CONSTANT = auto()  # `argument` itself
    ADD = auto()
    SUBTRACT = auto()
    MULTIPLY = auto()
    SHIFT = auto()  # ⌊a × 2^argument⌋
    WRAP = auto()  # a mod 2^argument
    MIN = auto()
    MAX = auto()
    LESS = auto()  # 1 if a < b, else 0
    SELECT = auto()  # b if a is not 0, else c
    LOOKUP = auto()  # entry a of table number `argument`


# Files name their operations. Kernels need numbers.
_Opcode = cast(Any, IntEnum)("Opcode", [op.name for op in Op])
OPCODE_OF = {op: _Opcode[op.name].value for op in Op}
OPERAND_COUNT = dict.fromkeys(Op, 2) | {Op.INPUT: 0, Op.CONSTANT: 0, Op.SELECT: 3}
OPERAND_COUNT |= dict.fromkeys((Op.SHIFT, Op.WRAP, Op.LOOKUP), 1)


class Node(NamedTuple):
    op: Op
    operands: tuple[int, ...] = ()
    argument: int = 0


class Table(NamedTuple):
    first: int  # the address of the first entry
    entries: tuple[int, ...]


@jitable
def execute(op: int, argument: int, a: Ints, b: Ints, c: Ints, entries: Ints, out: Ints) -> None:
    """One operation over many samples. For LOOKUP, `argument` is the place of address 0 in `entries`."""
    count = len(out)
    if op == _Opcode.ADD.value:
        for i in range(count):
            out[i] = a[i] + b[i]
    elif op == _Opcode.SUBTRACT.value:
        for i in range(count):
            out[i] = a[i] - b[i]
    elif op == _Opcode.MULTIPLY.value:
        for i in range(count):
            out[i] = a[i] * b[i]
    elif op == _Opcode.SHIFT.value:
        left = max(argument, 0)
        right = max(-argument, 0)
        for i in range(count):
            out[i] = (a[i] << left) >> right
    elif op == _Opcode.WRAP.value:
        for i in range(count):
            out[i] = a[i] & ((1 << argument) - 1)
    elif op == _Opcode.MIN.value:
        for i in range(count):
            out[i] = min(a[i], b[i])
    elif op == _Opcode.MAX.value:
        for i in range(count):
            out[i] = max(a[i], b[i])
    elif op == _Opcode.LESS.value:
        for i in range(count):
            out[i] = a[i] < b[i]
    elif op == _Opcode.SELECT.value:
        for i in range(count):
            out[i] = b[i] if a[i] else c[i]
    elif op == _Opcode.LOOKUP.value:
        for i in range(count):
            out[i] = entries[a[i] + argument]
    else:  # CONSTANT
        for i in range(count):
            out[i] = argument


execute_kernel = kernel(execute)
