"""Running a circuit. This is the fixed-point model."""

from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from f3hw.arrays import Ints
from f3hw.circuit.graph import Circuit
from f3hw.circuit.operations import OPCODE_OF, Op, execute
from f3hw.errors import require
from f3hw.numerics.jit import jitable, kernel
from f3hw.numerics.simd import aligned

_BATCH = 256  # samples to a register: more spread the cost of decoding, fewer stay in cache
_INSTRUCTION = np.dtype([(name, "i8") for name in ("op", "argument", "a", "b", "c", "out")])


class _Program(NamedTuple):
    instructions: np.ndarray
    register_of: list[int]  # by node
    constants: dict[int, int]  # by register


@jitable
def _run(
    instructions: np.ndarray, entries: Ints, outputs: Ints, states: int, registers: Ints, codes: Ints, results: Ints
) -> None:
    """Inputs occupy the first registers, and constants are already in theirs. `outputs` names registers."""
    inputs = codes.shape[1]
    batch = registers.shape[1]
    for start in range(0, len(codes), batch):
        count = min(batch, len(codes) - start)
        for column in range(inputs):
            for row in range(count):
                registers[column, row] = codes[start + row, column]
        for step in instructions:
            a, b, c = registers[step.a], registers[step.b], registers[step.c]
            execute(step.op, step.argument, a, b, c, entries, registers[step.out][:count])
        for column in range(len(outputs)):
            for row in range(count):
                results[start + row, column] = registers[outputs[column], row]
        for state in range(states):
            registers[inputs + state, 0] = results[start, len(outputs) - states + state]


_run_kernel = kernel(_run)


def _assemble(circuit: Circuit) -> _Program:
    """A register is reused after its last reader, so that the registers stay in cache."""
    last_use = {operand: index for index, node in enumerate(circuit.nodes) for operand in node.operands}
    last_use |= dict.fromkeys(circuit.outputs, len(circuit.nodes))
    table_starts = [0, *accumulate(len(table.entries) for table in circuit.tables)]
    instructions = []
    register_of = []
    constants = {}
    free: list[int] = []
    register_count = len(circuit.inputs)
    for index, (op, operands, argument) in enumerate(circuit.nodes):
        if op is Op.INPUT:
            register_of.append(argument)
            continue
        # A constant is loaded only once, so it never shares a register.
        if free and op is not Op.CONSTANT:
            register = free.pop()
        else:
            register = register_count
            register_count += 1
        register_of.append(register)
        if op is Op.CONSTANT:
            constants[register] = argument
            continue
        if op is Op.LOOKUP:
            argument = table_starts[argument] - circuit.tables[argument].first
        a, b, c = (operands * 3)[:3]  # the operands that an operation lacks may be any
        instructions.append((OPCODE_OF[op], argument, register_of[a], register_of[b], register_of[c], register))
        for operand in set(operands):
            if last_use[operand] == index and circuit.nodes[operand].operands:
                free.append(register_of[operand])
    return _Program(np.array(instructions, dtype=_INSTRUCTION), register_of, constants)


def _require_in_bounds(circuit: Circuit, codes: Ints) -> None:
    """The kernel checks no index, so make sure that no look-up can leave its table."""
    inputs = circuit.inputs[: len(circuit.inputs) - circuit.states]
    require(codes.shape[1:] == (len(inputs),), "the shape of the codes", f"(samples, {len(inputs)})", codes.shape)
    circuit.intervals  # noqa: B018 (deriving them checks every address)
    for column, (low, high) in zip(codes.T, inputs, strict=True):
        least = int(column.min(initial=high))
        greatest = int(column.max(initial=low))
        require(low <= least and greatest <= high, "an input's codes", f"from {low} to {high}", (least, greatest))


def run(circuit: Circuit, codes: ArrayLike) -> Ints:
    """Outputs as (sample, output) for input codes as (sample, input). States carry from sample to sample."""
    codes = np.ascontiguousarray(codes, dtype=np.int64)
    _require_in_bounds(circuit, codes)
    program = _assemble(circuit)
    register_count = max(len(circuit.inputs), max(program.register_of) + 1)
    batch = 1 if circuit.states else _BATCH
    registers = aligned(register_count, batch, dtype=np.int64)
    for register, value in program.constants.items():
        registers[register] = value
    entries = np.array([entry for table in circuit.tables for entry in table.entries], dtype=np.int64)
    outputs = np.array([program.register_of[output] for output in circuit.outputs])
    results = np.empty((len(codes), len(outputs)), dtype=np.int64)
    _run_kernel(program.instructions, entries, outputs, circuit.states, registers, codes, results)
    return results
