"""A Mamdani rule base as a least-squares problem."""

import numpy as np

from f3hw.arrays import Floats
from f3hw.data.dataset import Variable
from f3hw.fuzzy.norms import Norm
from f3hw.fuzzy.sets import fuzzy_set
from f3hw.models.rules.base import Clause, Linguistic, Rule, RuleBase, Term
from f3hw.models.rules.kernels import OUTPUT_UNIT, REACH, Conjunction, Repair, RuleArrays
from f3hw.models.trainable import Rows
from f3hw.training.problem import LeastSquares

_RANGE_MARGIN = 1.001  # so that rounding leaves no corner outside its output's range


class RuleProblem(LeastSquares):
    """Mutation redraws a trapezoid, and gene transfer copies a rule. The rows run from −½ to ½."""

    def __init__(self, count: int, rows: Rows, conjunction: Conjunction, repair: Repair) -> None:
        self.count = count
        self.conjunction = conjunction
        size = 4 * (rows.inputs.shape[1] + rows.targets.shape[1])
        super().__init__(
            lambda: RuleArrays.of(count, rows, conjunction, repair),
            rows,
            [range(size * rule, size * (rule + 1)) for rule in range(count)],
            np.repeat([[-REACH], [REACH]], count * size, axis=1),
            np.arange(count * size),
            mutable_genes=count * size // 4,
        )

    def rule_base(self, genome: Floats, inputs: tuple[Variable, ...], outputs: tuple[Variable, ...]) -> RuleBase:
        """Constant inputs were not among the rows, and no rule names them."""
        corners = iter(genome.reshape(self.count, -1, 4).transpose(1, 0, 2))  # (rule, corner) for each variable
        conditions = []
        for variable in inputs:
            terms = _terms(variable, next(corners)) if variable.low < variable.high else ()
            conditions.append(Linguistic(variable.name, variable.low, variable.low + variable.span, terms))
        conclusions = [_output(variable, OUTPUT_UNIT * sets) for variable, sets in zip(outputs, corners, strict=True)]
        rules = tuple(Rule(_clauses(conditions, rule), _clauses(conclusions, rule)) for rule in range(self.count))
        norm = Norm(self.conjunction.name.lower(), 0.0 if self.conjunction is Conjunction.HAMACHER else None)
        return RuleBase(tuple(conditions), tuple(conclusions), rules, norm, norm, aggregation=None)


def _clauses(variables: list[Linguistic], rule: int) -> tuple[Clause, ...]:
    """Each variable's terms are numbered as the rules are."""
    return tuple(Clause(index, rule) for index, variable in enumerate(variables) if variable.terms)


def _terms(variable: Variable, corners: Floats) -> tuple[Term, ...]:
    """A trapezoid for each rule, in the variable's units and named after its corners."""
    middle = (variable.low + variable.high) / 2
    terms = []
    for scaled in middle + variable.span * corners:
        trapezoid = fuzzy_set("trapezoid", *scaled)
        name = ", ".join(f"{corner:.4g}" for corner in trapezoid.parameters)
        terms.append(Term(f"({name})", trapezoid))
    return tuple(terms)


def _output(variable: Variable, corners: Floats) -> Linguistic:
    """Its range holds its sets whole, and the middle of that range is the value where no rule fires."""
    if variable.low == variable.high:
        corners = np.tile([-0.5, 0, 0, 0.5], (len(corners), 1))
    middle = (variable.low + variable.high) / 2
    reach = _RANGE_MARGIN * variable.span * float(np.abs(corners).max(initial=0.5))
    return Linguistic(variable.name, middle - reach, middle + reach, _terms(variable, corners))
