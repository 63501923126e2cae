"""A rule base, in its user's units. How rules fire is written once, for floats and for circuits alike."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import isfinite
from typing import Any, Literal, Protocol

from f3hw import limits
from f3hw.arrays import Floats
from f3hw.data.dataset import Signature
from f3hw.errors import require
from f3hw.fuzzy.norms import Norm
from f3hw.fuzzy.operations import Complement, Hedge
from f3hw.fuzzy.sets import FuzzySet

STANDARD = Norm("standard")
ALGEBRAIC = Norm("algebraic")
Defuzzifier = Literal[
    "centroid",
    "bisector",
    "first-of-maxima",
    "mean-of-maxima",
    "last-of-maxima",
    "largest-area",
    "weighted-average",
    "weighted-sum",
]


@dataclass(frozen=True)
class Linear:
    """A Takagi-Sugeno consequent of order 1."""

    slopes: tuple[float, ...]
    offset: float


@dataclass(frozen=True)
class Term:
    name: str
    meaning: FuzzySet | Linear

    @property
    def position(self) -> Linear | None:
        """Where all of it lies, if it is a singleton or a consequent of order 1."""
        if isinstance(self.meaning, Linear):
            return self.meaning
        corners = self.meaning.corners
        return Linear((), corners[0]) if corners and corners[0] == corners[3] else None

    @property
    def kind(self) -> Literal["linear", "singleton", "set"]:
        if isinstance(self.meaning, Linear):
            return "linear"
        return "singleton" if self.position else "set"


@dataclass(frozen=True)
class Linguistic:
    """A variable, and the terms that rules use for it."""

    name: str
    low: float
    high: float
    terms: tuple[Term, ...]
    default: float | None = None

    def __post_init__(self) -> None:
        is_valid = isfinite(self.high - self.low) and self.low < self.high
        require(is_valid, f"the range of {self.name!r}", "a low end and a higher one", (self.low, self.high))

    @property
    def fallback(self) -> float:
        """An output's value where no rule fires."""
        return (self.low + self.high) / 2 if self.default is None else self.default

    def set(self, term: int) -> FuzzySet:
        meaning = self.terms[term].meaning
        if isinstance(meaning, Linear):
            raise TypeError("a consequent of order 1 is not a set")
        return meaning


@dataclass(frozen=True)
class Clause:
    """'variable is not hedge term'"""

    variable: int
    term: int
    hedge: Hedge = 1.0
    negated: bool = False

    def __post_init__(self) -> None:
        require(self.hedge == "intensify" or self.hedge > 0, "a hedge", "a positive power", self.hedge)

    @property
    def plain(self) -> "Clause":
        """Without its hedge and its 'not'."""
        return Clause(self.variable, self.term)


@dataclass(frozen=True)
class Rule:
    conditions: tuple[Clause, ...]
    conclusions: tuple[Clause, ...]
    weight: float = 1.0
    joined_by: Literal["and", "or"] = "and"

    def __post_init__(self) -> None:
        require(0 <= self.weight <= 1, "a rule's weight", "from 0 to 1", self.weight)
        require(bool(self.conditions), "a rule's conditions", "at least one", self.conditions)

    @property
    def modifies_conclusions(self) -> bool:
        """Whether any conclusion has a hedge or a 'not'."""
        return any(clause != clause.plain for clause in self.conclusions)

    def conclusions_on(self, output: int) -> list[Clause]:
        return [clause for clause in self.conclusions if clause.variable == output]


class Gates(Protocol):
    """Fuzzy logic on some kind of degree."""

    def member(self, variable: int, fuzzy_set: FuzzySet) -> Any: ...
    def hedge(self, hedge: Hedge, degree: Any) -> Any: ...
    def negate(self, complement: Complement, degree: Any) -> Any: ...
    def all_of(self, norm: Norm, degrees: Sequence[Any]) -> Any: ...
    def any_of(self, norm: Norm, degrees: Sequence[Any]) -> Any: ...
    def weigh(self, weight: float, degree: Any) -> Any: ...


def _check_clauses(clauses: Sequence[Clause], variables: Sequence[Linguistic]) -> None:
    for clause in clauses:
        exists = 0 <= clause.variable < len(variables) and 0 <= clause.term < len(variables[clause.variable].terms)
        require(exists, "a rule's variable and term", "ones that exist", clause)


@dataclass(frozen=True)
class RuleBase:
    """OR and aggregation use the conorms of their norms. No aggregation is the plain sum.

    A hedge or a 'not' in a conclusion changes its set, or with `hedges_strength` the rule's strength.
    """

    inputs: tuple[Linguistic, ...]
    outputs: tuple[Linguistic, ...]
    rules: tuple[Rule, ...]
    conjunction: Norm = STANDARD
    disjunction: Norm = STANDARD
    implication: Norm = STANDARD
    aggregation: Norm | None = STANDARD
    defuzzifier: Defuzzifier = "centroid"
    complement: Complement = Complement()
    hedges_strength: bool = False

    def __post_init__(self) -> None:
        require(0 < len(self.rules) <= limits.RULES, "the number of rules", f"1 to {limits.RULES:,}", len(self.rules))
        for rule in self.rules:
            _check_clauses(rule.conditions, self.inputs)
            _check_clauses(rule.conclusions, self.outputs)
        for variable in self.inputs:
            are_sets = all(isinstance(term.meaning, FuzzySet) for term in variable.terms)
            require(are_sets, f"the terms of {variable.name!r}", "sets", "linear")
        for output in self.outputs:
            self._check_output(output)

    def _check_output(self, output: Linguistic) -> None:
        if self.is_sugeno:
            counts = {len(term.meaning.slopes) for term in output.terms if isinstance(term.meaning, Linear)}
            require(counts <= {len(self.inputs)}, f"the slopes of {output.name!r}", "one for each input", counts)
        else:
            kinds = {term.kind for term in output.terms}
            is_valid = kinds <= {"singleton"} or kinds == {"set"}
            subject = f"the terms of {output.name!r}, for {self.defuzzifier},"
            require(is_valid, subject, "sets, or all singletons", kinds)

    @property
    def is_sugeno(self) -> bool:
        return self.defuzzifier.startswith("weighted")

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.inputs), len(self.outputs)

    @property
    def needs_rows(self) -> bool:
        return False

    def evaluate(self, signature: Signature, x: Floats) -> Floats:
        from f3hw.models.rules.inference import infer  # loads numba, which reading a model file does not need

        return infer(self, x)

    def coverage(self, x: Floats) -> Floats:
        from f3hw.models.rules.inference import coverage

        return coverage(self, x)

    def describe(self) -> str:
        kind = "Sugeno" if self.is_sugeno else "Mamdani"
        noun = "rules" if len(self.rules) > 1 else "rule"
        is_sums = self.defuzzifier == "centroid" and self.aggregation is None
        method = "centre of sums" if is_sums else self.defuzzifier.replace("-", " ")
        return f"{len(self.rules)} {kind} {noun}, {self.conjunction.name} AND, {method}"

    def modified(self, gates: Gates, clause: Clause, degree: Any) -> Any:
        """`degree` after the clause's hedge and its 'not'."""
        if clause.hedge != 1:
            degree = gates.hedge(clause.hedge, degree)
        return gates.negate(self.complement, degree) if clause.negated else degree

    def strengths(self, gates: Gates) -> list[Any]:
        """How strongly each rule fires."""

        @cache
        def membership(variable: int, term: int) -> Any:
            return gates.member(variable, self.inputs[variable].set(term))

        @cache
        def truth(clause: Clause) -> Any:
            return self.modified(gates, clause, membership(clause.variable, clause.term))

        return [self._strength(gates, rule, [truth(clause) for clause in rule.conditions]) for rule in self.rules]

    def _strength(self, gates: Gates, rule: Rule, degrees: Sequence[Any]) -> Any:
        if len(degrees) == 1:
            joined = degrees[0]
        elif rule.joined_by == "and":
            joined = gates.all_of(self.conjunction, degrees)
        else:
            joined = gates.any_of(self.disjunction, degrees)
        return joined if rule.weight == 1 else gates.weigh(rule.weight, joined)

    def activations(self, gates: Gates, strengths: Sequence[Any], output: int) -> list[tuple[Clause, Any]]:
        """An output's conclusions and their strengths. Equal ones are merged wherever that is the same."""
        groups = self._by_conclusion(gates, strengths, output)
        if self.is_sugeno or self.aggregation == STANDARD:
            return [(clause, self._merged(gates, group)) for clause, group in groups.items()]
        return [(clause, strength) for clause, group in groups.items() for strength in group]

    def _by_conclusion(self, gates: Gates, strengths: Sequence[Any], output: int) -> dict[Clause, list[Any]]:
        """The strengths of the rules that draw each conclusion. Terms of one meaning count as the first of them."""
        terms = self.outputs[output].terms
        first_with: dict[FuzzySet | Linear, int] = {}
        for index, term in enumerate(terms):
            first_with.setdefault(term.meaning, index)
        groups = defaultdict(list)
        for rule, strength in zip(self.rules, strengths, strict=True):
            for written in rule.conclusions_on(output):
                clause = Clause(output, first_with[terms[written.term].meaning], written.hedge, written.negated)
                if self.hedges_strength or self.is_sugeno:
                    groups[clause.plain].append(self.modified(gates, clause, strength))
                else:
                    groups[clause].append(strength)
        return groups

    def _merged(self, gates: Gates, strengths: Sequence[Any]) -> Any:
        first, *others = strengths
        if others and self.aggregation:
            return gates.any_of(self.aggregation, strengths)
        return sum(others, first)
