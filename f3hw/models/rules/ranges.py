"""The values that a rule base's outputs can take."""

import numpy as np

from f3hw.arrays import Floats
from f3hw.models.rules.base import Rule, RuleBase
from f3hw.models.rules.outputs import position_of


def _where_it_fires(base: RuleBase, rule: Rule) -> Floats:
    """A box, as (2, input)."""
    box = np.array([(own.low, own.high) for own in base.inputs]).T
    if rule.joined_by == "and" and not any(clause.negated for clause in rule.conclusions):
        for clause in rule.conditions:
            if not clause.negated and (corners := base.inputs[clause.variable].set(clause.term).corners):
                box[:, clause.variable] = np.clip(corners[::3], *box[:, clause.variable])
    return box


def output_range(base: RuleBase, number: int) -> tuple[float, float]:
    """A Sugeno output may leave its declared range, so its own comes from where its rules put it."""
    output, spans = base.outputs[number], []
    for rule in base.rules:
        for clause in (own for own in rule.conclusions if own.variable == number):
            if base.is_sugeno or output.terms[clause.term].position:
                position = position_of(output, clause.term)
                terms = _where_it_fires(base, rule) * (position.slopes or 0)
                spans.append((position.offset + terms.min(axis=0).sum(), position.offset + terms.max(axis=0).sum()))
    lows, highs = np.array(spans or [(output.low, output.high)]).T
    if base.defuzzifier == "weighted-sum":
        return float(lows.clip(max=0).sum()), float(highs.clip(min=0).sum())
    return min(float(lows.min()), output.fallback), max(float(highs.max()), output.fallback)
