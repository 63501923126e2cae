"""Running a circuit. This is the fixed-point model."""

from itertools import accumulate

import numpy as np
from numpy.typing import ArrayLike

from f3hw.arrays import Ints
from f3hw.circuit.graph import Circuit
from f3hw.circuit.operations import OPCODE_OF, Op, execute
from f3hw.errors import require
from f3hw.numerics.jit import jitable, kernel
from f3hw.numerics.simd import aligned

_BATCH = 256
_INSTRUCTION = np.dtype([(name, "i8") for name in ("op", "argument", "a", "b", "c", "out")])


@jitable
def _run(
    program: np.ndarray, entries: Ints, ends: Ints, states: int, registers: Ints, codes: Ints, results: Ints
) -> None:
    """Inputs occupy the first registers, and constants are already in theirs."""
    inputs, batch = codes.shape[1], registers.shape[1]
    for start in range(0, len(codes), batch):
        count = min(batch, len(codes) - start)
        for column in range(inputs):
            for row in range(count):
                registers[column, row] = codes[start + row, column]
        for step in program:
            a, b, c = registers[step.a], registers[step.b], registers[step.c]
            execute(step.op, step.argument, a, b, c, entries, registers[step.out][:count])
        for column in range(len(ends)):
            for row in range(count):
                results[start + row, column] = registers[ends[column], row]
        for state in range(states):
            registers[inputs + state, 0] = results[start, len(ends) - states + state]


_run_kernel = kernel(_run)


def _assemble(circuit: Circuit) -> tuple[np.ndarray, list[int], dict[int, int]]:
    """The program, each node's register, and the constants by register. Registers are reused, to stay in cache."""
    last_use = {at: index for index, node in enumerate(circuit.nodes) for at in node.operands}
    last_use |= dict.fromkeys(circuit.outputs, len(circuit.nodes))
    table_starts = [0, *accumulate(len(table.entries) for table in circuit.tables)]
    program, homes, constants = [], [], {}
    spare: list[int] = []
    size = len(circuit.inputs)
    for index, (op, operands, argument) in enumerate(circuit.nodes):
        if op is Op.INPUT:
            homes.append(argument)
            continue
        homes.append(spare.pop() if spare and operands else size)
        size = max(size, homes[-1] + 1)
        if op is Op.CONSTANT:
            constants[homes[-1]] = argument
            continue
        if op is Op.LOOKUP:
            argument = table_starts[argument] - circuit.tables[argument].first
        program.append((OPCODE_OF[op], argument, *[homes[at] for at in (operands * 3)[:3]], homes[-1]))
        spare += [homes[at] for at in set(operands) if last_use[at] == index and circuit.nodes[at].operands]
    return np.array(program, dtype=_INSTRUCTION), homes, constants


def run(circuit: Circuit, codes: ArrayLike) -> Ints:
    """Outputs as (sample, output) for input codes as (sample, input). States carry from sample to sample."""
    codes = np.ascontiguousarray(codes, dtype=np.int64)
    fed = circuit.inputs[: len(circuit.inputs) - circuit.states]
    require(codes.shape[1:] == (len(fed),), "the shape of the codes", f"(samples, {len(fed)})", codes.shape)
    circuit.intervals  # noqa: B018 (proves that no look-up leaves its table)
    for column, (low, high) in zip(codes.T, fed, strict=True):
        extremes = int(column.min(initial=high)), int(column.max(initial=low))
        require(low <= extremes[0] and extremes[1] <= high, "an input's codes", f"from {low} to {high}", extremes)
    program, homes, constants = _assemble(circuit)
    registers = aligned(max(len(circuit.inputs), max(homes) + 1), 1 if circuit.states else _BATCH, dtype=np.int64)
    for home, value in constants.items():
        registers[home] = value
    entries = np.array([entry for table in circuit.tables for entry in table.entries], dtype=np.int64)
    results = np.empty((len(codes), len(circuit.outputs)), dtype=np.int64)
    ends = np.array([homes[at] for at in circuit.outputs])
    _run_kernel(program, entries, ends, circuit.states, registers, codes, results)
    return results
