"""Rule bases that people write, as models."""

from collections.abc import Mapping, Sequence
from typing import Any, get_args

import numpy as np

from f3hw.data.dataset import Signature, Variable
from f3hw.errors import choose
from f3hw.fuzzy.norms import Norm
from f3hw.fuzzy.operations import Complement
from f3hw.fuzzy.sets import FuzzySet, fuzzy_set
from f3hw.models.model import Model
from f3hw.models.rules.base import Defuzzifier, Linear, Linguistic, RuleBase, Term
from f3hw.models.rules.ranges import output_range
from f3hw.models.rules.sentences import parse_rule

Variables = Mapping[str, tuple[tuple[float, float], Mapping[str, FuzzySet | float | Sequence[float]]]]


def as_model(base: RuleBase) -> Model:
    inputs = tuple(Variable(own.name, own.low, own.high, at) for at, own in enumerate(base.inputs))
    outputs = (Variable(own.name, *output_range(base, at), len(inputs) + at) for at, own in enumerate(base.outputs))
    return Model(Signature(inputs, tuple(outputs), table_width=len(inputs) + len(base.outputs)), base)


def _meaning(given: Any) -> FuzzySet | Linear:
    if isinstance(given, FuzzySet):
        return given
    return Linear(tuple(map(float, given[:-1])), float(given[-1])) if np.ndim(given) else fuzzy_set("singleton", given)


def rule_base(
    inputs: Variables,
    outputs: Variables,
    rules: Sequence[str],
    *,
    conjunction: Norm | str = "standard",
    disjunction: Norm | str = "standard",
    implication: Norm | str = "standard",
    aggregation: Norm | str | None = None,
    defuzzifier: str | None = None,
    complement: Complement | None = None,
) -> Model:
    """A model from sentences such as 'if T is very hot and RH is not low then fan is fast with 0.8'.

    A variable is `name: ((low, high), {term: meaning})`. A meaning is a `fuzzy_set`, or for a Sugeno output a number,
    or each input's slope and then an offset. Mamdani systems default to the maximum and the centroid, and Sugeno
    systems to "sum" and the weighted average.
    """
    sides = [
        tuple(
            Linguistic(name, float(low), float(high), tuple(Term(term, _meaning(own)) for term, own in terms.items()))
            for name, ((low, high), terms) in side.items()
        )
        for side in (inputs, outputs)
    ]
    on_points = all(term.position for output in sides[1] for term in output.terms)
    known = (*get_args(Defuzzifier), "centre-of-sums")
    method: Any = choose("defuzzifier", defuzzifier or ("weighted-average" if on_points else "centroid"), known)
    if method == "centre-of-sums":
        method, aggregation = "centroid", "sum"
    aggregation = aggregation or ("sum" if method.startswith("weighted") else "standard")

    def norm(given: Norm | str) -> Norm:
        return Norm(given) if isinstance(given, str) else given

    parsed = tuple(parse_rule(sentence, *sides) for sentence in rules)
    gates = norm(conjunction), norm(disjunction), norm(implication), None if aggregation == "sum" else norm(aggregation)
    return as_model(RuleBase(sides[0], sides[1], parsed, *gates, method, complement or Complement()))
