"""The five local searches. Each moves `parameters` in place and never raises E."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats
from f3hw.models.trainable import repair
from f3hw.numerics.jit import jitable
from f3hw.numerics.linalg import back_substitute, factor
from f3hw.numerics.simd import LANES, load, store
from f3hw.training.objective import Objective, copy, error_at, exhausted, linearize

_FIRST_DAMPING = 0.05  # times the mean diagonal of JᵀJ
_NARROW_DAMPING = 1e-6  # above this, the damping hides the rounding of a JᵀJ summed in float32
_PATIENCE = 8
_GD_RATE = 0.1
_MOMENTUM = 0.9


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
    promise: float = 0.0


@jitable
def _try_step(objective: Objective, parameters: Floats, step: Floats, length: float) -> float:
    """E at parameters + length × step, which is left in the first scratch vector."""
    trial = objective.vectors[0]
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
    normal, matrix, size = objective.normal, objective.matrix, len(objective.free)
    for i in range(size):
        for at in range(i * normal.shape[1] + i // LANES * LANES, i * normal.shape[1] + size + 1, LANES):
            store(matrix, at, load(normal, at))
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
    step, size = objective.vectors[1], len(objective.free)
    error = checkpoint = error_at(objective, parameters)
    moved, scale = True, 0.0
    for iteration in range(1, descent.iterations + 1):
        if exhausted(objective) or error == np.inf:
            break
        if moved:
            linearize(objective, parameters, True, damping == 0 or damping > _NARROW_DAMPING * scale > 0)
            scale = 1e-300
            for i in range(size):
                scale += objective.normal[i, i] / size
            damping = max(damping or _FIRST_DAMPING * scale, 1e-15 * scale)
        predicted = _damped_step(objective, damping, step)
        trial_error = _try_step(objective, parameters, step, 1.0) if predicted > 0 else np.inf
        ratio = (error - trial_error) / predicted
        moved = ratio > 0
        if moved:
            copy(objective.vectors[0], parameters, len(parameters))
            error = trial_error
        if ratio > 0.75:
            damping /= 2
        elif not ratio >= 0.25:
            damping *= 4
        if damping > 1e9 * scale:
            return error, 0.0
        if iteration % _PATIENCE == 0:
            if checkpoint - error < max(descent.tolerance * error, descent.promise * max(error - rival, 0)):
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
    velocity, downhill, size = objective.vectors[1], objective.vectors[2], len(objective.free)
    adaptive = descent.method == Method.GDX.value
    rate = rate if adaptive and rate else _GD_RATE / objective.rows.lengths.sum()
    error, moved = error_at(objective, parameters), True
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
            copy(objective.vectors[0], parameters, len(parameters))
            error = trial_error
        elif not adaptive:
            break
        if adaptive:
            rate *= 1.05 if moved else 0.7
    return error, rate


@jitable
def _line_search(
    objective: Objective, parameters: Floats, direction: Floats, error: float, fall: float, length: float
) -> tuple[float, float]:
    """Step to the minimum of a parabola through E, its rate of `fall` and one probe. A length of 0 fails."""
    for _ in range(20):
        probed = _try_step(objective, parameters, direction, length)
        bend = probed - error + fall * length
        factor = min(max(fall * length / (2 * bend), 0.1), 4.0) if bend > 0 else 4.0
        if probed < error and abs(factor - 1) > 0.2:
            refined = _try_step(objective, parameters, direction, length * factor)
            if refined < probed:
                probed, length = refined, length * factor
            else:
                probed = _try_step(objective, parameters, direction, length)
        if probed < error:
            copy(objective.vectors[0], parameters, len(parameters))
            return probed, length
        length *= min(factor, 0.5)
    return error, 0.0


@jitable
def _update_inverse(objective: Objective, step: Floats, change: Floats, first: bool) -> None:
    """The BFGS update of the inverse curvature in `matrix`, by a step and the gradient's change over it."""
    inverse, image, size = objective.matrix, objective.vectors[5], len(objective.free)
    curvature = _dot(step, change, size)
    if first:
        scale = abs(curvature) / (_dot(change, change, size) + 1e-300)
        for i in range(size):
            for j in range(size):
                inverse[i, j] = scale if i == j else 0.0
    if curvature > 0:
        for i in range(size):
            image[i] = _dot(inverse[i], change, size) / curvature
        weight = (1 + _dot(change, image, size)) / curvature
        for i in range(size):
            for j in range(size):
                inverse[i, j] += step[i] * (weight * step[j] - image[j]) - image[i] * step[j]


@jitable
def _along_lines(objective: Objective, parameters: Floats, descent: Descent) -> float:
    """Polak-Ribière conjugate gradients or BFGS, which differ only in the next direction."""
    vectors, size = objective.vectors, len(objective.free)
    direction, downhill, before, change = vectors[1], vectors[2], vectors[3], vectors[4]
    error, length = error_at(objective, parameters), 0.0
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
            kept = max(0.0, -_dot(downhill, change, size) / _dot(before, before, size))
            for i in range(size):
                direction[i] = downhill[i] + kept * direction[i]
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
    return _along_lines(objective, parameters, descent), 0.0
