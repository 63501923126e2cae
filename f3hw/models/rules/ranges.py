"""The values that a rule base's outputs can take."""

import numpy as np

from f3hw.arrays import Floats
from f3hw.models.rules.base import Linear, Rule, RuleBase
from f3hw.models.rules.outputs import position_of


def _where_it_fires(base: RuleBase, rule: Rule) -> Floats:
    """A box, as (2, input)."""
    box = np.array([(variable.low, variable.high) for variable in base.inputs]).T
    if rule.joined_by != "and" or any(clause.negated for clause in rule.conclusions):
        return box
    for clause in rule.conditions:
        corners = base.inputs[clause.variable].set(clause.term).corners
        if corners and not clause.negated:
            feet = corners[0], corners[3]
            box[:, clause.variable] = np.clip(feet, *box[:, clause.variable])
    return box


def _extremes(linear: Linear, box: Floats) -> tuple[float, float]:
    products = box * (linear.slopes or 0)
    return linear.offset + products.min(axis=0).sum(), linear.offset + products.max(axis=0).sum()


def output_range(base: RuleBase, index: int) -> tuple[float, float]:
    """A Sugeno output may leave its declared range, so its true one comes from where its rules put it."""
    output = base.outputs[index]
    spans = []
    for rule in base.rules:
        for clause in rule.conclusions_on(index):
            if base.is_sugeno or output.terms[clause.term].position:
                spans.append(_extremes(position_of(output, clause.term), _where_it_fires(base, rule)))
    lows, highs = np.array(spans or [(output.low, output.high)]).T
    if base.defuzzifier == "weighted-sum":
        return float(lows.clip(max=0).sum()), float(highs.clip(min=0).sum())
    return min(float(lows.min()), output.fallback), max(float(highs.max()), output.fallback)
