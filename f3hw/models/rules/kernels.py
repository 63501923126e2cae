"""The learnable Mamdani model as the trainers see it.

Parameters are (rule, variable, corner): each rule owns a trapezoid on every input and output, whose ranges are
−½ to ½. An output is the centre of sums. Inner loops run over rows, and vectorise.
"""

from enum import IntEnum
from math import factorial
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats, Ints
from f3hw.models import trainable
from f3hw.models.rules.outputs import cut_polynomials
from f3hw.models.trainable import Rows
from f3hw.numerics.jit import jitable, method
from f3hw.numerics.simd import aligned

REACH = 0.7  # of freshly drawn corners
# Good rule bases have output sets several ranges wide. In this unit, LM's damping lets them grow.
OUTPUT_UNIT = 16.0
_NARROWEST_OUTPUT = 0.02 / OUTPUT_UNIT  # a circuit could not weigh a narrower set against a wide one
# Left alone, a search fits outlying rows with the last trace of a rule, which the rounding of any port then loses.
# So a row on which the rules fire less than this counts as missed, and by this much more than the default would be.
_WEAKEST, _GAP_PRICE = 0.005, 0.25
_TINY = 1e-100
# sin(πx/2) / x by falling power of x². Unlike sin, a polynomial vectorises.
_SINE = tuple((-1) ** n * (np.pi / 2) ** (2 * n + 1) / factorial(2 * n + 1) for n in range(8, -1, -1))


class Conjunction(IntEnum):
    STANDARD = 0
    ALGEBRAIC = 1
    HAMACHER = 2
    TRIGONOMETRIC = 3


class Repair(IntEnum):
    REDUCE = 0
    MERGE = 1
    SWAP = 2


class RuleArrays(NamedTuple):
    conjunction: int
    repair: int
    memberships: Floats  # (rule, input, row), of one block
    strengths: Floats  # (rule, row)
    values: Floats  # (output, row)
    areas: Floats  # (output, row): reciprocals, or 0 where no rule fires
    gains: Floats  # (2, row) of scratch space

    @classmethod
    def of(cls, rules: int, rows: Rows, conjunction: Conjunction, repair: Repair) -> "RuleArrays":
        (_, inputs, block), outputs = rows.inputs.shape, rows.targets.shape[1]
        by_row = (aligned(count, block) for count in (rules, outputs, outputs, 2))
        return cls(conjunction.value, repair.value, aligned(rules, inputs, block), *by_row)


@jitable
def _corners(model: RuleArrays, parameters: Floats, rule: int, variable: int) -> tuple[float, float, float, float]:
    at = 4 * (rule * (model.memberships.shape[1] + len(model.values)) + variable)
    unit = 1.0 if variable < model.memberships.shape[1] else OUTPUT_UNIT
    return unit * parameters[at], unit * parameters[at + 1], unit * parameters[at + 2], unit * parameters[at + 3]


@jitable
def _sine(x: float) -> float:
    square, result = x * x, 0.0
    for coefficient in _SINE:
        result = result * square + coefficient
    return min(result * x, 1.0) if x < 1 else 1.0


@jitable
def _fire(model: RuleArrays, x: Floats, parameters: Floats, rule: int, count: int) -> None:
    """Each t-norm is a plain minimum, product or sum after a change of scale, which the end undoes."""
    strength, norm = model.strengths[rule], model.conjunction if len(x) > 1 else Conjunction.STANDARD.value
    for row in range(count):
        strength[row] = 1.0
    for column in range(len(x)):
        (a, b, c, d), degree, values = (
            _corners(model, parameters, rule, column),
            model.memberships[rule, column],
            x[column],
        )
        rise, fall = 1 / max(b - a, _TINY), 1 / max(d - c, _TINY)
        for row in range(count):
            degree[row] = max(min(min((values[row] - a) * rise, (d - values[row]) * fall), 1.0), 0.0)
        if norm == Conjunction.STANDARD.value:
            for row in range(count):
                strength[row] = min(strength[row], degree[row])
        elif norm == Conjunction.ALGEBRAIC.value:
            for row in range(count):
                strength[row] *= degree[row]
        elif norm == Conjunction.HAMACHER.value:
            for row in range(count):
                strength[row] += 1 / max(degree[row], _TINY) - 1
        else:
            for row in range(count):
                strength[row] *= _sine(degree[row])
    if norm == Conjunction.HAMACHER.value:
        for row in range(count):
            strength[row] = 1 / strength[row] if strength[row] < 0.5 / _TINY else 0.0
    elif norm == Conjunction.TRIGONOMETRIC.value:
        for row in range(count):
            if 0 < strength[row] < 1:
                strength[row] = np.arcsin(strength[row]) * (2 / np.pi)


@jitable
def _infer(model: RuleArrays, rows: Rows, parameters: Floats, block: int) -> float:
    count, inputs, squares = rows.lengths[block], rows.inputs.shape[1], 0.0
    firing = model.gains[0]
    for rule in range(len(model.strengths)):
        _fire(model, rows.inputs[block], parameters, rule, count)
        for row in range(count):
            firing[row] = model.strengths[rule, row] + (firing[row] if rule else 0.0)
    for output in range(len(model.values)):
        moment, area = model.values[output], model.areas[output]
        for row in range(count):
            moment[row] = area[row] = 0.0
        for rule in range(len(model.strengths)):
            (a1, a2), (m1, m2, m3) = cut_polynomials(*_corners(model, parameters, rule, inputs + output))
            strength = model.strengths[rule]
            for row in range(count):
                w = strength[row]
                area[row] += w * (a1 + w * a2)
                moment[row] += w * (m1 + w * (m2 + w * m3))
        targets, row_weights = rows.targets[block, output], rows.row_weights[block, 0]
        for row in range(count):
            area[row] = 1 / area[row] if firing[row] > _WEAKEST else 0.0
            moment[row] = moment[row] * area[row] if area[row] else targets[row] + abs(targets[row]) + _GAP_PRICE
            squares += (row_weights[row] * (targets[row] - moment[row])) ** 2
    return squares


@method(trainable.forward, RuleArrays)
def _forward(model: RuleArrays, rows: Rows, parameters: Floats, block: int) -> float:
    return _infer(model, rows, parameters, block)


@jitable
def _through_norm(norm: int, degree: Floats, strength: Floats, by_strength: Floats, out: Floats, count: int) -> None:
    """The derivative by one membership, from that by the strength. It is 0 off the trapezoid's slopes."""
    if norm == Conjunction.STANDARD.value:
        for row in range(count):
            out[row] = by_strength[row] if degree[row] == strength[row] else 0.0
    elif norm == Conjunction.TRIGONOMETRIC.value:
        for row in range(count):
            slope = (
                _sine(strength[row]) * _sine(1 - degree[row]) / (_sine(1 - strength[row]) * _sine(degree[row]) + _TINY)
            )
            out[row] = by_strength[row] * slope
    else:
        for row in range(count):
            ratio = strength[row] / max(degree[row], _TINY)
            out[row] = by_strength[row] * (ratio * ratio if norm == Conjunction.HAMACHER.value else ratio)
    for row in range(count):
        out[row] = out[row] if 0 < degree[row] < 1 else 0.0


@method(trainable.differentiate, RuleArrays)
def _differentiate(
    model: RuleArrays, rows: Rows, parameters: Floats, block: int, output: int, free: Ints, out: np.ndarray
) -> None:
    """Every parameter of a rule base is free."""
    if len(rows.lengths) > 1 and output == 0:
        _infer(model, rows, parameters, block)
    count, inputs, outputs = rows.lengths[block], rows.inputs.shape[1], len(model.values)
    y, reciprocal, row_weights = model.values[output], model.areas[output], rows.row_weights[block, 0]
    by_strength, by_degree = model.gains[0], model.gains[1]
    for rule in range(len(model.strengths)):
        first, strength = 4 * rule * (inputs + outputs), model.strengths[rule]
        for at in range(first + 4 * inputs, first + 4 * (inputs + outputs) if outputs > 1 else 0):
            for row in range(count):
                out[at, row] = 0.0
        (a, b, c, d), at = _corners(model, parameters, rule, inputs + output), first + 4 * (inputs + output)
        for row in range(count):
            w, left, right, scale = strength[row], a - y[row], d - y[row], reciprocal[row] * row_weights[row]
            by_strength[row] = scale * ((right - (d - c) * w) ** 2 - (left + (b - a) * w) ** 2) / 2
        _by_side(out[at], out[at + 1], a, b, -OUTPUT_UNIT, strength, y, reciprocal, row_weights, count)
        _by_side(out[at + 3], out[at + 2], d, c, OUTPUT_UNIT, strength, y, reciprocal, row_weights, count)
        for column in range(inputs):
            (a, b, c, d), at = _corners(model, parameters, rule, column), first + 4 * column
            degree, x = model.memberships[rule, column], rows.inputs[block, column]
            _through_norm(model.conjunction, degree, strength, by_strength, by_degree, count)
            _by_edge(out[at], out[at + 1], a, b, x, degree, by_degree, count)
            _by_edge(out[at + 3], out[at + 2], d, c, x, degree, by_degree, count)
    residuals, targets = out[len(free)], rows.targets[block, output]
    for row in range(count):
        residuals[row] = row_weights[row] * (targets[row] - y[row])


@jitable
def _by_side(
    by_foot: Floats,
    by_shoulder: Floats,
    foot: float,
    shoulder: float,
    sign: float,
    strength: Floats,
    y: Floats,
    reciprocal: Floats,
    row_weights: Floats,
    count: int,
) -> None:
    """Moving a side of an output's trapezoid adds area at that side's distance from the result."""
    for row in range(count):
        w, distance = strength[row], foot - y[row]
        scale = sign * reciprocal[row] * row_weights[row] * w
        upper = scale * w * (distance / 2 + (shoulder - foot) * w / 3)
        by_foot[row], by_shoulder[row] = scale * (distance + (shoulder - foot) * w / 2) - upper, upper


@jitable
def _by_edge(
    by_foot: Floats,
    by_shoulder: Floats,
    foot: float,
    shoulder: float,
    x: Floats,
    degree: Floats,
    by_degree: Floats,
    count: int,
) -> None:
    slope = 1 / (shoulder - foot) if shoulder != foot else 0.0
    for row in range(count):
        gain = by_degree[row] * slope if (shoulder - x[row]) * slope > 0 else 0.0
        by_foot[row], by_shoulder[row] = gain * (degree[row] - 1), -gain * degree[row]


@jitable
def _sort(corners: Floats) -> None:
    for low, high in ((0, 1), (2, 3), (0, 2), (1, 3), (1, 2)):
        corners[low], corners[high] = min(corners[low], corners[high]), max(corners[low], corners[high])


@method(trainable.redraw, RuleArrays)
def _redraw(model: RuleArrays, rows: Rows, parameters: Floats, gene: int) -> None:
    corners, inputs = parameters[4 * gene : 4 * gene + 4], rows.inputs.shape[1]
    for corner in range(4):
        corners[corner] = np.random.uniform(-REACH, REACH)
    _sort(corners)
    if gene % (inputs + len(model.values)) < inputs:
        # A rule needs all its inputs' sets, so with many inputs the feet go further out, or it would never fire.
        corners[0] += (-REACH - corners[0]) * (1 - 1 / inputs)
        corners[3] += (REACH - corners[3]) * (1 - 1 / inputs)
    else:
        # A wide, lopsided output set changes its centre with its rule's strength, which good rule bases exploit.
        scale = OUTPUT_UNIT ** -np.random.random()
        for corner in range(4):
            corners[corner] *= scale


@method(trainable.repair, RuleArrays)
def _repair(model: RuleArrays, parameters: Floats, before: Floats) -> None:
    for first in range(0, len(parameters), 4):
        for at in range(first, first + 3 if model.repair != Repair.SWAP.value else first):
            low, high, gap = parameters[at], parameters[at + 1], before[at + 1] - before[at]
            if low > high and model.repair == Repair.MERGE.value:
                parameters[at] = parameters[at + 1] = (low + high) / 2
            elif low > high and gap >= 0:
                share = gap / (2 * (low - high + gap))
                parameters[at] = before[at] + share * (low - before[at])
                parameters[at + 1] = before[at + 1] + share * (high - before[at + 1])
        # Mending one pair can upset its neighbour.
        _sort(parameters[first : first + 4])
        inputs = model.memberships.shape[1]
        lack = _NARROWEST_OUTPUT - (parameters[first + 3] - parameters[first])
        if lack > 0 and first // 4 % (inputs + len(model.values)) >= inputs:
            parameters[first], parameters[first + 3] = parameters[first] - lack / 2, parameters[first + 3] + lack / 2
