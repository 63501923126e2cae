"""The five local searches. Each moves `parameters` in place and never raises E."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats
from f3hw.models.trainable import repair
from f3hw.numerics.jit import jitable
from f3hw.numerics.linalg import back_substitute, factor
from f3hw.numerics.simd import LANES, load, store
from f3hw.training.objective import (
    BFGS_PRODUCT,
    DOWNHILL,
    GRADIENT_CHANGE,
    LAST_DOWNHILL,
    STEP,
    TRIAL,
    Objective,
    copy,
    error_at,
    exhausted,
    linearize,
)

# LM's damping, as a multiple of the mean diagonal of JᵀJ.
_FIRST_DAMPING = 0.05  # cautious, since a random start is far from any minimum
_NARROW_DAMPING = 1e-6  # above this, the damping hides the rounding of a JᵀJ summed in float32
_LEAST_DAMPING = 1e-15  # less would be lost in the rounding of a double
_MOST_DAMPING = 1e9  # steps are then too short to matter, so the search has converged
# The usual trust-region rule, on the gain ratio: E's fall as a share of the predicted one.
_GOOD_RATIO = 0.75
_POOR_RATIO = 0.25
_DAMPING_FALL = 2
_DAMPING_RISE = 4
_PATIENCE = 8  # iterations between checks of progress, so that a few rejected steps do not end a run

_GD_RATE = 0.1  # divided by the number of rows, since the gradient is a sum over them
# GDX's customary settings: the rate creeps up while steps succeed, and drops when one fails.
_MOMENTUM = 0.9
_RATE_RISE = 1.05
_RATE_FALL = 0.7

_MOST_PROBES = 20  # of a line search, each a pass over the rows
# A parabola is trusted only this far, as a multiple of the probe's length.
_LEAST_STRETCH = 0.1
_MOST_STRETCH = 4.0
_CLOSE_ENOUGH = 0.2  # a probe within this share of its length from the minimum is not worth refining
_BACKTRACK = 0.5  # a failed probe shrinks at least this much

_TINY = 1e-300  # keeps a divisor above zero


class Method(IntEnum):
    LM = 0
    QN = 1
    CG = 2
    GDX = 3
    GD = 4


class Descent(NamedTuple):
    """A run of a local search."""

    method: int = Method.LM.value
    iterations: int = 0
    # LM gives up once `_PATIENCE` iterations have gained less than this share of E ...
    tolerance: float = 0.0
    # ... or less than this share of what it still lacks to beat its rival.
    gap_tolerance: float = 0.0


@jitable
def _try_step(objective: Objective, parameters: Floats, step: Floats, length: float) -> float:
    """E at parameters + length × step, which is left in the `TRIAL` vector."""
    trial = objective.vectors[TRIAL]
    copy(parameters, trial, len(parameters))
    for i in range(len(objective.free)):
        trial[objective.free[i]] += length * step[i]
    repair(objective.model, trial, parameters)
    return error_at(objective, trial)


@jitable
def _dot(a: Floats, b: Floats, size: int) -> float:
    result = 0.0
    for i in range(size):
        result += a[i] * b[i]
    return result


@jitable
def _damped_step(objective: Objective, damping: float, step: Floats) -> float:
    """Solve (JᵀJ + λI)Δ = Jᵀe, and return the fall of E that the linear model predicts."""
    normal = objective.normal
    matrix = objective.matrix
    size = len(objective.free)
    for i in range(size):
        row_start = i * normal.shape[1]
        for offset in range(row_start + i // LANES * LANES, row_start + size + 1, LANES):
            store(matrix, offset, load(normal, offset))
        matrix[i, i] += damping
    if not factor(matrix, size, size + 1):
        return 0.0
    back_substitute(matrix, size, step)
    predicted = 0.0
    for i in range(size):
        predicted += step[i] * (normal[i, size] + damping * step[i])
    return predicted


@jitable
def _levenberg_marquardt(
    objective: Objective, parameters: Floats, descent: Descent, damping: float, rival: float
) -> tuple[float, float]:
    step = objective.vectors[STEP]
    size = len(objective.free)
    error = checkpoint = error_at(objective, parameters)
    moved = True
    scale = 0.0  # the mean diagonal of JᵀJ, once that is known
    for iteration in range(1, descent.iterations + 1):
        if exhausted(objective) or error == np.inf:
            break
        if moved:
            narrow = damping == 0 or damping > _NARROW_DAMPING * scale > 0
            linearize(objective, parameters, True, narrow)
            scale = _TINY
            for i in range(size):
                scale += objective.normal[i, i] / size
            damping = max(damping or _FIRST_DAMPING * scale, _LEAST_DAMPING * scale)
        predicted = _damped_step(objective, damping, step)
        trial_error = _try_step(objective, parameters, step, 1.0) if predicted > 0 else np.inf
        ratio = (error - trial_error) / predicted
        moved = ratio > 0
        if moved:
            copy(objective.vectors[TRIAL], parameters, len(parameters))
            error = trial_error
        if ratio > _GOOD_RATIO:
            damping /= _DAMPING_FALL
        elif not ratio >= _POOR_RATIO:  # also if it is NaN
            damping *= _DAMPING_RISE
        if damping > _MOST_DAMPING * scale:
            return error, 0.0
        if iteration % _PATIENCE == 0:
            gap = max(error - rival, 0)
            if checkpoint - error < max(descent.tolerance * error, descent.gap_tolerance * gap):
                break
            checkpoint = error
    return error, damping


@jitable
def _downhill(objective: Objective, parameters: Floats, out: Floats) -> None:
    """Half the negative gradient, Jᵀe."""
    linearize(objective, parameters, False, False)
    for i in range(len(objective.free)):
        out[i] = objective.normal[i, len(objective.free)]


@jitable
def _gradient_descent(objective: Objective, parameters: Floats, descent: Descent, rate: float) -> tuple[float, float]:
    """GD keeps its rate, and ends at a step that fails. GDX adapts its rate, and has momentum."""
    velocity = objective.vectors[STEP]
    downhill = objective.vectors[DOWNHILL]
    size = len(objective.free)
    adaptive = descent.method == Method.GDX.value
    rate = rate if adaptive and rate else _GD_RATE / objective.rows.lengths.sum()
    error = error_at(objective, parameters)
    moved = True
    for iteration in range(descent.iterations):
        if exhausted(objective):
            break
        if moved:
            _downhill(objective, parameters, downhill)
        for i in range(size):
            kept = _MOMENTUM * velocity[i] if adaptive and moved and iteration else 0.0
            velocity[i] = kept + rate * downhill[i]
        trial_error = _try_step(objective, parameters, velocity, 1.0)
        moved = trial_error < error
        if moved:
            copy(objective.vectors[TRIAL], parameters, len(parameters))
            error = trial_error
        elif not adaptive:
            break
        if adaptive:
            rate *= _RATE_RISE if moved else _RATE_FALL
    return error, rate


@jitable
def _line_search(
    objective: Objective, parameters: Floats, direction: Floats, error: float, fall: float, length: float
) -> tuple[float, float]:
    """Step to the minimum of a parabola through E, its rate of `fall` and one probe. A length of 0 fails."""
    for _ in range(_MOST_PROBES):
        probed = _try_step(objective, parameters, direction, length)
        bend = probed - error + fall * length
        stretch = _MOST_STRETCH
        if bend > 0:
            stretch = min(max(fall * length / (2 * bend), _LEAST_STRETCH), _MOST_STRETCH)
        if probed < error and abs(stretch - 1) > _CLOSE_ENOUGH:
            refined = _try_step(objective, parameters, direction, length * stretch)
            if refined < probed:
                probed = refined
                length *= stretch
            else:
                # The trial vector and the model's forward pass must be those of the step that is taken.
                probed = _try_step(objective, parameters, direction, length)
        if probed < error:
            copy(objective.vectors[TRIAL], parameters, len(parameters))
            return probed, length
        length *= min(stretch, _BACKTRACK)
    return error, 0.0


@jitable
def _update_inverse(objective: Objective, step: Floats, change: Floats, first: bool) -> None:
    """The BFGS update of the inverse curvature in `matrix`, by a step and the gradient's change over it."""
    inverse = objective.matrix
    product = objective.vectors[BFGS_PRODUCT]
    size = len(objective.free)
    curvature = _dot(step, change, size)
    if first:
        scale = abs(curvature) / (_dot(change, change, size) + _TINY)
        for i in range(size):
            for j in range(size):
                inverse[i, j] = scale if i == j else 0.0
    if curvature > 0:
        for i in range(size):
            product[i] = _dot(inverse[i], change, size) / curvature
        weight = (1 + _dot(change, product, size)) / curvature
        for i in range(size):
            for j in range(size):
                inverse[i, j] += step[i] * (weight * step[j] - product[j]) - product[i] * step[j]


@jitable
def _line_search_descent(objective: Objective, parameters: Floats, descent: Descent) -> float:
    """Polak-Ribière conjugate gradients or BFGS, which differ only in the next direction."""
    direction = objective.vectors[STEP]
    downhill = objective.vectors[DOWNHILL]
    before = objective.vectors[LAST_DOWNHILL]
    change = objective.vectors[GRADIENT_CHANGE]
    size = len(objective.free)
    error = error_at(objective, parameters)
    length = 0.0
    for iteration in range(descent.iterations):
        if exhausted(objective):
            break
        _downhill(objective, parameters, downhill)
        for i in range(size):
            change[i] = before[i] - downhill[i]
        if iteration and descent.method == Method.QN.value:
            for i in range(size):
                direction[i] *= length
            _update_inverse(objective, direction, change, iteration == 1)
            for i in range(size):
                direction[i] = _dot(objective.matrix[i], downhill, size)
            length = 1.0
        elif iteration:
            beta = max(0.0, -_dot(downhill, change, size) / _dot(before, before, size))
            for i in range(size):
                direction[i] = downhill[i] + beta * direction[i]
        if iteration == 0 or not _dot(direction, downhill, size) > 0:
            copy(downhill, direction, size)
            length = 1 / objective.rows.lengths.sum()
        copy(downhill, before, size)
        fall = 2 * _dot(direction, downhill, size)
        error, length = _line_search(objective, parameters, direction, error, fall, length)
        if length == 0:
            break
    return error


@jitable
def descend(
    objective: Objective, parameters: Floats, descent: Descent, damping: float, rival: float
) -> tuple[float, float]:
    """Return E and the damping to resume at: LM's damping or GDX's rate, where 0 starts afresh."""
    if descent.method == Method.LM.value:
        return _levenberg_marquardt(objective, parameters, descent, damping, rival)
    if descent.method == Method.GD.value or descent.method == Method.GDX.value:
        return _gradient_descent(objective, parameters, descent, damping)
    return _line_search_descent(objective, parameters, descent), 0.0
