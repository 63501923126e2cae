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

REACH = 0.7  # of freshly drawn corners: past the range, so that a set can cover its end fully
# Good rule bases have output sets several ranges wide. In this unit, LM's damping lets them grow.
OUTPUT_UNIT = 16.0
_NARROWEST_OUTPUT = 0.02 / OUTPUT_UNIT  # a circuit could not weigh a narrower set ascratcht a wide one
# Left alone, a search fits outlying rows with the last trace of a rule, which the rounding of any port then loses.
# So a row on which the rules fire less than this counts as missed, and by this much more than the default would be.
_WEAKEST = 0.005
_GAP_PENALTY = 0.25
_TINY = 1e-100  # keeps a divisor above zero, and its reciprocal far from overflow
# sin(πx/2) / x by falling power of x². Unlike sin, a polynomial vectorises.
_SINE = tuple((-1) ** n * (np.pi / 2) ** (2 * n + 1) / factorial(2 * n + 1) for n in range(8, -1, -1))


class Conjunction(IntEnum):
    STANDARD = 0
    ALGEBRAIC = 1
    HAMACHER = 2
    TRIGONOMETRIC = 3


class Repair(IntEnum):
    """What to do with two corners that a step has moved past each other."""

    REDUCE = 0  # shorten their step, so that it only halves their gap
    MERGE = 1  # put both at their mean
    SWAP = 2


class RuleArrays(NamedTuple):
    conjunction: int
    repair: int
    memberships: Floats  # (rule, input, row), of one block
    strengths: Floats  # (rule, row)
    values: Floats  # (output, row)
    areas: Floats  # (output, row): reciprocals, or 0 where no rule fires
    scratch: Floats  # (2, row)

    @classmethod
    def of(cls, rules: int, rows: Rows, conjunction: Conjunction, repair: Repair) -> "RuleArrays":
        _, inputs, block = rows.inputs.shape
        outputs = rows.targets.shape[1]
        return cls(
            conjunction.value,
            repair.value,
            memberships=aligned(rules, inputs, block),
            strengths=aligned(rules, block),
            values=aligned(outputs, block),
            areas=aligned(outputs, block),
            scratch=aligned(2, block),
        )


@jitable
def _corners(model: RuleArrays, parameters: Floats, rule: int, variable: int) -> tuple[float, float, float, float]:
    inputs = model.memberships.shape[1]
    first = 4 * (rule * (inputs + len(model.values)) + variable)
    unit = 1.0 if variable < inputs else OUTPUT_UNIT
    a, b, c, d = parameters[first], parameters[first + 1], parameters[first + 2], parameters[first + 3]
    return unit * a, unit * b, unit * c, unit * d


@jitable
def _sine(x: float) -> float:
    """sin(πx/2), for x from 0 to 1."""
    square = x * x
    result = 0.0
    for coefficient in _SINE:
        result = result * square + coefficient
    return min(result * x, 1.0) if x < 1 else 1.0


@jitable
def _fire(model: RuleArrays, x: Floats, parameters: Floats, rule: int, count: int) -> None:
    """Each t-norm is a plain minimum, product or sum after a change of scale, which the end undoes."""
    strength = model.strengths[rule]
    norm = model.conjunction if len(x) > 1 else Conjunction.STANDARD.value
    for row in range(count):
        strength[row] = 1.0
    for column in range(len(x)):
        a, b, c, d = _corners(model, parameters, rule, column)
        degree = model.memberships[rule, column]
        values = x[column]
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
    """Fill the model's arrays for one block, and return its sum of squared residuals."""
    count = rows.lengths[block]
    inputs = rows.inputs.shape[1]
    squares = 0.0
    firing = model.scratch[0]
    for rule in range(len(model.strengths)):
        _fire(model, rows.inputs[block], parameters, rule, count)
        for row in range(count):
            firing[row] = model.strengths[rule, row] + (firing[row] if rule else 0.0)
    for output in range(len(model.values)):
        moment = model.values[output]
        area = model.areas[output]
        for row in range(count):
            moment[row] = area[row] = 0.0
        for rule in range(len(model.strengths)):
            (a1, a2), (m1, m2, m3) = cut_polynomials(*_corners(model, parameters, rule, inputs + output))
            strength = model.strengths[rule]
            for row in range(count):
                w = strength[row]
                area[row] += w * (a1 + w * a2)
                moment[row] += w * (m1 + w * (m2 + w * m3))
        targets = rows.targets[block, output]
        row_weights = rows.row_weights[block, 0]
        for row in range(count):
            area[row] = 1 / area[row] if firing[row] > _WEAKEST else 0.0
            moment[row] = moment[row] * area[row] if area[row] else targets[row] + abs(targets[row]) + _GAP_PENALTY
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
            numerator = _sine(strength[row]) * _sine(1 - degree[row])
            slope = numerator / (_sine(1 - strength[row]) * _sine(degree[row]) + _TINY)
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
    count = rows.lengths[block]
    inputs = rows.inputs.shape[1]
    outputs = len(model.values)
    y = model.values[output]
    reciprocal = model.areas[output]
    row_weights = rows.row_weights[block, 0]
    by_strength = model.scratch[0]
    by_degree = model.scratch[1]
    for rule in range(len(model.strengths)):
        rule_start = 4 * rule * (inputs + outputs)
        strength = model.strengths[rule]
        if outputs > 1:  # the other outputs' sets have no effect on this one
            for parameter in range(rule_start + 4 * inputs, rule_start + 4 * (inputs + outputs)):
                for row in range(count):
                    out[parameter, row] = 0.0
        a, b, c, d = _corners(model, parameters, rule, inputs + output)
        first = rule_start + 4 * (inputs + output)
        for row in range(count):
            w = strength[row]
            left, right = a - y[row], d - y[row]
            scale = reciprocal[row] * row_weights[row]
            by_strength[row] = scale * ((right - (d - c) * w) ** 2 - (left + (b - a) * w) ** 2) / 2
        _by_output_side(out[first], out[first + 1], a, b, -OUTPUT_UNIT, strength, y, reciprocal, row_weights, count)
        _by_output_side(out[first + 3], out[first + 2], d, c, OUTPUT_UNIT, strength, y, reciprocal, row_weights, count)
        for column in range(inputs):
            a, b, c, d = _corners(model, parameters, rule, column)
            first = rule_start + 4 * column
            degree = model.memberships[rule, column]
            x = rows.inputs[block, column]
            _through_norm(model.conjunction, degree, strength, by_strength, by_degree, count)
            _by_input_side(out[first], out[first + 1], a, b, x, degree, by_degree, count)
            _by_input_side(out[first + 3], out[first + 2], d, c, x, degree, by_degree, count)
    residuals = out[len(free)]
    targets = rows.targets[block, output]
    for row in range(count):
        residuals[row] = row_weights[row] * (targets[row] - y[row])


@jitable
def _by_output_side(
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
        w = strength[row]
        distance = foot - y[row]
        scale = sign * reciprocal[row] * row_weights[row] * w
        upper = scale * w * (distance / 2 + (shoulder - foot) * w / 3)
        by_foot[row] = scale * (distance + (shoulder - foot) * w / 2) - upper
        by_shoulder[row] = upper


@jitable
def _by_input_side(
    by_foot: Floats,
    by_shoulder: Floats,
    foot: float,
    shoulder: float,
    x: Floats,
    degree: Floats,
    by_degree: Floats,
    count: int,
) -> None:
    """Moving a side of an input's trapezoid changes the membership of the rows on that side."""
    slope = 1 / (shoulder - foot) if shoulder != foot else 0.0
    for row in range(count):
        gain = by_degree[row] * slope if (shoulder - x[row]) * slope > 0 else 0.0
        by_foot[row], by_shoulder[row] = gain * (degree[row] - 1), -gain * degree[row]


@jitable
def _sort(corners: Floats) -> None:
    """A sorting network for four values."""
    for low, high in ((0, 1), (2, 3), (0, 2), (1, 3), (1, 2)):
        corners[low], corners[high] = min(corners[low], corners[high]), max(corners[low], corners[high])


@method(trainable.redraw, RuleArrays)
def _redraw(model: RuleArrays, rows: Rows, parameters: Floats, gene: int) -> None:
    """A gene is one trapezoid."""
    corners = parameters[4 * gene : 4 * gene + 4]
    inputs = rows.inputs.shape[1]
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


@jitable
def _uncross(repair: int, corners: Floats, before: Floats) -> None:
    """Merge neighbouring corners that have crossed, or reduce their step."""
    for i in range(3):
        low, high = corners[i], corners[i + 1]
        gap = before[i + 1] - before[i]
        if low > high and repair == Repair.MERGE.value:
            corners[i] = corners[i + 1] = (low + high) / 2
        elif low > high and gap >= 0:
            share = gap / (2 * (low - high + gap))
            corners[i] = before[i] + share * (low - before[i])
            corners[i + 1] = before[i + 1] + share * (high - before[i + 1])


@method(trainable.repair, RuleArrays)
def _repair(model: RuleArrays, parameters: Floats, before: Floats) -> None:
    inputs = model.memberships.shape[1]
    variables = inputs + len(model.values)
    for first in range(0, len(parameters), 4):
        corners = parameters[first : first + 4]
        if model.repair != Repair.SWAP.value:
            _uncross(model.repair, corners, before[first : first + 4])
        # Mending one pair can upset its neighbour.
        _sort(corners)
        shortfall = _NARROWEST_OUTPUT - (corners[3] - corners[0])
        if shortfall > 0 and first // 4 % variables >= inputs:
            corners[0] -= shortfall / 2
            corners[3] += shortfall / 2
