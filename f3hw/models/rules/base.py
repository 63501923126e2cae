"""A rule base, in its user's units. How rules fire is written once, for floats and for circuits alike."""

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

STANDARD, ALGEBRAIC = Norm("standard"), Norm("algebraic")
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


@dataclass(frozen=True)
class Linguistic:
    """A variable, and the terms that rules use for it."""

    name: str
    low: float
    high: float
    terms: tuple[Term, ...]
    default: float | None = None

    def __post_init__(self) -> None:
        sound = isfinite(self.high - self.low) and self.low < self.high
        require(sound, f"the range of {self.name!r}", "a low end and a higher one", (self.low, self.high))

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


class Gates(Protocol):
    """Fuzzy logic on some kind of degree."""

    def member(self, variable: int, fuzzy_set: FuzzySet) -> Any: ...
    def hedge(self, hedge: Hedge, degree: Any) -> Any: ...
    def negate(self, complement: Complement, degree: Any) -> Any: ...
    def all_of(self, norm: Norm, degrees: Sequence[Any]) -> Any: ...
    def any_of(self, norm: Norm, degrees: Sequence[Any]) -> Any: ...
    def weigh(self, weight: float, degree: Any) -> Any: ...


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
            for clauses, side in ((rule.conditions, self.inputs), (rule.conclusions, self.outputs)):
                for clause in clauses:
                    exists = 0 <= clause.variable < len(side) and 0 <= clause.term < len(side[clause.variable].terms)
                    require(exists, "a rule's variable and term", "ones that exist", clause)
        for own in self.inputs:
            require(
                all(isinstance(t.meaning, FuzzySet) for t in own.terms), f"the terms of {own.name!r}", "sets", "linear"
            )
        for own in self.outputs:
            shapes = {
                "linear" if isinstance(t.meaning, Linear) else "singleton" if t.position else "set" for t in own.terms
            }
            if self.is_sugeno:
                slopes = {len(term.meaning.slopes) for term in own.terms if isinstance(term.meaning, Linear)}
                require(slopes <= {len(self.inputs)}, f"the slopes of {own.name!r}", "one for each input", slopes)
            else:
                sound = shapes <= {"singleton"} or shapes == {"set"}
                require(sound, f"the terms of {own.name!r}, for {self.defuzzifier},", "sets, or all singletons", shapes)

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
        count = f"{len(self.rules)} {'Sugeno' if self.is_sugeno else 'Mamdani'} rule{'s' * (len(self.rules) > 1)}"
        is_sums = self.defuzzifier == "centroid" and self.aggregation is None
        method = "centre of sums" if is_sums else self.defuzzifier.replace("-", " ")
        return f"{count}, {self.conjunction.name} AND, {method}"

    def modified(self, gates: Gates, clause: Clause, degree: Any) -> Any:
        degree = degree if clause.hedge == 1 else gates.hedge(clause.hedge, degree)
        return gates.negate(self.complement, degree) if clause.negated else degree

    def strengths(self, gates: Gates) -> list[Any]:
        """How strongly each rule fires."""
        member = cache(lambda variable, term: gates.member(variable, self.inputs[variable].set(term)))
        truth = cache(lambda clause: self.modified(gates, clause, member(clause.variable, clause.term)))
        joins = {"and": (gates.all_of, self.conjunction), "or": (gates.any_of, self.disjunction)}
        strengths = []
        for rule in self.rules:
            (join, norm), degrees = joins[rule.joined_by], [truth(clause) for clause in rule.conditions]
            degree = join(norm, degrees) if len(degrees) > 1 else degrees[0]
            strengths.append(degree if rule.weight == 1 else gates.weigh(rule.weight, degree))
        return strengths

    def activations(self, gates: Gates, strengths: Sequence[Any], output: int) -> list[tuple[Clause, Any]]:
        """An output's conclusions and their strengths. Equal ones are merged wherever that is the same."""
        terms, groups = self.outputs[output].terms, dict[Clause, list[Any]]()
        first_with = {term.meaning: number for number, term in reversed(list(enumerate(terms)))}
        for rule, strength in zip(self.rules, strengths, strict=True):
            for clause in (own for own in rule.conclusions if own.variable == output):
                clause = Clause(output, first_with[terms[clause.term].meaning], clause.hedge, clause.negated)
                if self.hedges_strength or self.is_sugeno:
                    groups.setdefault(clause.plain, []).append(self.modified(gates, clause, strength))
                else:
                    groups.setdefault(clause, []).append(strength)
        if not self.is_sugeno and self.aggregation != STANDARD:
            return [(clause, strength) for clause, group in groups.items() for strength in group]
        if self.aggregation is None:
            return [(clause, sum(group[1:], group[0])) for clause, group in groups.items()]
        return [(c, gates.any_of(self.aggregation, group) if group[1:] else group[0]) for c, group in groups.items()]
