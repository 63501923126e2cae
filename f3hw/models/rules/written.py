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
    ranges = [(variable.low, variable.high) for variable in base.inputs]
    ranges += [output_range(base, index) for index in range(len(base.outputs))]
    names = [variable.name for variable in (*base.inputs, *base.outputs)]
    columns = tuple(Variable(name, *ranges[column], column) for column, name in enumerate(names))
    count = len(base.inputs)
    return Model(Signature(columns[:count], columns[count:], table_width=len(columns)), base)


def _meaning(given: Any) -> FuzzySet | Linear:
    if isinstance(given, FuzzySet):
        return given
    if np.ndim(given) == 0:
        return fuzzy_set("singleton", given)
    return Linear(tuple(map(float, given[:-1])), float(given[-1]))


def _linguistics(given: Variables) -> tuple[Linguistic, ...]:
    variables = []
    for name, ((low, high), meanings) in given.items():
        terms = tuple(Term(term, _meaning(meaning)) for term, meaning in meanings.items())
        variables.append(Linguistic(name, float(low), float(high), terms))
    return tuple(variables)


def _norm(given: Norm | str) -> Norm:
    return Norm(given) if isinstance(given, str) else given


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
    input_variables = _linguistics(inputs)
    output_variables = _linguistics(outputs)
    if not defuzzifier:
        on_points = all(term.position for output in output_variables for term in output.terms)
        defuzzifier = "weighted-average" if on_points else "centroid"
    method: Any = choose("defuzzifier", defuzzifier, (*get_args(Defuzzifier), "centre-of-sums"))
    if method == "centre-of-sums":
        method = "centroid"
        aggregation = "sum"
    if not aggregation:
        aggregation = "sum" if method.startswith("weighted") else "standard"
    base = RuleBase(
        input_variables,
        output_variables,
        rules=tuple(parse_rule(sentence, input_variables, output_variables) for sentence in rules),
        conjunction=_norm(conjunction),
        disjunction=_norm(disjunction),
        implication=_norm(implication),
        aggregation=None if aggregation == "sum" else _norm(aggregation),
        defuzzifier=method,
        complement=complement or Complement(),
    )
    return as_model(base)
