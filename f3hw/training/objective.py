"""A least-squares objective as the kernels see it: E = Σ residual² + Σ decay × parameter²."""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from f3hw.arrays import Floats, Ints
from f3hw.models.trainable import Rows, differentiate, forward
from f3hw.numerics.jit import jitable
from f3hw.numerics.linalg import TILE, add_gram, padded, workspace
from f3hw.numerics.simd import LANES, aligned, splat, store


class Tally(IntEnum):
    """Places in `Objective.tally`."""

    EVALUATIONS = 0
    LIMIT = 1


# The rows of `Objective.vectors`. A local search runs inside a mutation, so the two share none.
TRIAL, STEP, DOWNHILL, LAST_DOWNHILL, GRADIENT_CHANGE, BFGS_PRODUCT, GENE_ORDER, CLONE, WINNER = range(9)
_VECTORS = WINNER + 1


class Objective(NamedTuple):
    """A model, its rows and one thread's scratch space."""

    model: Any
    rows: Rows
    free: Ints  # the parameters that local searches move
    decay: Floats
    halt: Ints  # one flag, which any thread may raise
    tally: Ints
    jacobian: Floats  # one block of rows at a time, so memory does not grow with the table
    narrow_jacobian: np.ndarray  # the same in float32, which has twice the lanes
    normal: Floats  # [JᵀJ | Jᵀe]
    matrix: Floats  # LM's Cholesky factor, or BFGS's inverse curvature
    vectors: Floats

    @classmethod
    def of(cls, model: Any, rows: Rows, free: Ints, decay: Floats, halt: Ints) -> "Objective":
        size = len(free) + 1
        block = rows.inputs.shape[2]
        return cls(
            model,
            rows,
            free,
            decay,
            halt,
            tally=aligned(8, dtype=np.int64),  # a whole cache line, so that threads share none
            jacobian=aligned(size + TILE, block),
            narrow_jacobian=aligned(size + TILE, block, dtype=np.float32),
            normal=workspace(size, size),
            matrix=workspace(size, size),
            vectors=aligned(_VECTORS, padded(len(decay) + 1)),
        )


@jitable
def exhausted(objective: Objective) -> bool:
    return objective.halt[0] != 0 or objective.tally[Tally.EVALUATIONS.value] >= objective.tally[Tally.LIMIT.value]


@jitable
def penalty(objective: Objective, parameters: Floats) -> float:
    result = 0.0
    for index in range(len(objective.decay)):
        result += objective.decay[index] * parameters[index] ** 2
    return result


@jitable
def error_at(objective: Objective, parameters: Floats) -> float:
    """E, which is infinite for a clone that has diverged."""
    objective.tally[Tally.EVALUATIONS.value] += 1
    error = penalty(objective, parameters)
    for block in range(len(objective.rows.lengths)):
        error += forward(objective.model, objective.rows, parameters, block)
    return error if error < np.inf else np.inf


@jitable
def _accumulate(objective: Objective, parameters: Floats, jacobian: np.ndarray, first_column: int) -> None:
    rows = objective.rows
    free = objective.free
    for block in range(len(rows.lengths)):
        for output in range(rows.targets.shape[1]):
            differentiate(objective.model, rows, parameters, block, output, free, jacobian)
            add_gram(jacobian, len(free) + 1, rows.lengths[block], first_column, objective.normal)


@jitable
def linearize(objective: Objective, parameters: Floats, with_curvature: bool, narrow: bool) -> None:
    """Fill `normal`, decay included. The last call of `error_at` must have been at these parameters."""
    objective.tally[Tally.EVALUATIONS.value] += 1
    normal = objective.normal
    size = len(objective.free)
    first_column = 0 if with_curvature else size
    for i in range(padded(size + 1, TILE)):
        for j in range(max(i, first_column) // LANES * LANES, size + 1, LANES):
            store(normal, i * normal.shape[1] + j, splat(0.0))
    if narrow:
        _accumulate(objective, parameters, objective.narrow_jacobian, first_column)
    else:
        _accumulate(objective, parameters, objective.jacobian, first_column)
    for i in range(size):
        decay = objective.decay[objective.free[i]]
        normal[i, i] += decay
        normal[i, size] -= decay * parameters[objective.free[i]]


@jitable
def copy(source: Floats, destination: Floats, count: int) -> None:
    for index in range(count):
        destination[index] = source[index]
