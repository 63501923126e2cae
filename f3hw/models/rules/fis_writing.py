"""Writing .fis files that mean what the rule base means, or none at all."""

from collections.abc import Iterable, Iterator, Sequence
from math import isclose

from f3hw.errors import InputError
from f3hw.fuzzy.operations import Complement, Hedge
from f3hw.fuzzy.sets import FuzzySet
from f3hw.models.rules import fis_names
from f3hw.models.rules.base import Clause, Linear, Linguistic, Rule, RuleBase
from f3hw.models.rules.outputs import position_of

_FUZZYLITE = "# Written for fuzzylite, whose hedges differ from Octave's."
_TERM_TYPES = {shape: kind for kind, shape in fis_names.SHAPES.items()}
_DEFUZZ_METHODS = {defuzzifier: word for word, defuzzifier in fis_names.DEFUZZIFIERS.items()}


def _unwritable(reason: str) -> InputError:
    return InputError(f"a .fis file cannot hold this rule base: {reason}. Save it as .json")


def _quoted(name: str) -> str:
    """Other tools end a name at its first quote or line end."""
    return "'" + " ".join(name.replace("'", "’").split()) + "'"


def _list(numbers: Iterable[float]) -> str:
    return f"[{' '.join(repr(float(number)) for number in numbers)}]"


def _type_and_parameters(meaning: FuzzySet | Linear) -> tuple[str, Sequence[float]]:
    if isinstance(meaning, Linear):
        kind = "linear" if meaning.slopes else "constant"
        return kind, (*meaning.slopes, meaning.offset)
    if meaning.shape != "ramp":
        return _TERM_TYPES[meaning.shape], meaning.parameters
    # Only fuzzylite has ramps, so a trapezoid's other side goes out of sight.
    foot, shoulder = meaning.parameters
    far = fis_names.FAR
    if foot <= shoulder:
        return "trapmf", (foot, shoulder, far, 2 * far)
    return "trapmf", (-2 * far, -far, shoulder, foot)


def _variable(title: str, variable: Linguistic, as_points: bool) -> Iterator[str]:
    yield ""
    yield f"[{title}]"
    yield f"Name={_quoted(variable.name)}"
    yield f"Range={_list((variable.low, variable.high))}"
    if variable.default is not None:
        yield f"Default={variable.default!r}"
    yield f"NumMFs={len(variable.terms)}"
    for index, term in enumerate(variable.terms):
        kind, parameters = _type_and_parameters(position_of(variable, index) if as_points else term.meaning)
        yield f"MF{index + 1}={_quoted(term.name)}:'{kind}',{_list(parameters)}"


def _hundredths(hedge: Hedge, for_fuzzylite: bool, inverted: bool) -> int:
    """The fraction of a rule's index that stands for `hedge`."""
    if for_fuzzylite or hedge == "intensify":
        matches = [fraction for fraction, known in fis_names.FUZZYLITE_HEDGES.items() if known == hedge]
    else:
        power = 1 / hedge if inverted else hedge
        matches = [fraction for fraction in range(100) if isclose(fis_names.octave_hedge(fraction), power)]
    if not matches:
        raise _unwritable(f"it has the hedge {hedge}")
    return matches[0]


def _indices(clauses: Sequence[Clause], count: int, for_fuzzylite: bool, inverted: bool = False) -> str:
    """One side of a rule: a term's number for each of `count` variables, or 0."""
    indices = ["0"] * count
    for clause in clauses:
        hundredths = _hundredths(clause.hedge, for_fuzzylite, inverted)
        if indices[clause.variable] != "0":
            raise _unwritable("a rule names one variable twice")
        sign = "-" if clause.negated else ""
        fraction = f".{hundredths:02}" if hundredths else ""
        indices[clause.variable] = f"{sign}{clause.term + 1}{fraction}"
    return " ".join(indices)


def _rule(base: RuleBase, rule: Rule, for_fuzzylite: bool) -> str:
    conditions = _indices(rule.conditions, len(base.inputs), for_fuzzylite)
    conclusions = _indices(rule.conclusions, len(base.outputs), for_fuzzylite, inverted=base.is_sugeno)
    connective = 1 if rule.joined_by == "and" else 2
    return f"{conditions}, {conclusions} ({float(rule.weight)!r}) : {connective}"


def _system(base: RuleBase, name: str) -> list[str]:
    implication = "prod" if base.is_sugeno else fis_names.norm_name(base.implication, is_conorm=False)
    aggregation = fis_names.norm_name(base.aggregation, is_conorm=True) if base.aggregation else "sum"
    return [
        "[System]",
        f"Name={_quoted(name)}",
        f"Type='{'sugeno' if base.is_sugeno else 'mamdani'}'",
        "Version=2.0",
        f"NumInputs={len(base.inputs)}",
        f"NumOutputs={len(base.outputs)}",
        f"NumRules={len(base.rules)}",
        f"AndMethod='{fis_names.norm_name(base.conjunction, is_conorm=False)}'",
        f"OrMethod='{fis_names.norm_name(base.disjunction, is_conorm=True)}'",
        f"ImpMethod='{implication}'",
        f"AggMethod='{aggregation}'",
        f"DefuzzMethod='{_DEFUZZ_METHODS[base.defuzzifier]}'",
    ]


def _fuzzylite_misreads(base: RuleBase) -> bool:
    """fuzzylite sums a Sugeno system's rules, and applies a conclusion's hedge to its rule's strength."""
    if base.is_sugeno:
        return base.aggregation is not None
    return not base.hedges_strength and any(rule.modifies_conclusions for rule in base.rules)


def fis_text(base: RuleBase, name: str) -> str:
    """In Octave's dialect, which is MATLAB's with hedges, unless only fuzzylite's has the meaning."""
    clauses = [clause for rule in base.rules for clause in (*rule.conditions, *rule.conclusions)]
    intensifies = any(clause.hedge == "intensify" for clause in clauses)
    for_fuzzylite = intensifies or (base.hedges_strength and not base.is_sugeno)
    if for_fuzzylite and _fuzzylite_misreads(base):
        raise _unwritable("only fuzzylite has 'intensify', and it would read the conclusions differently")
    if base.complement != Complement() and any(clause.negated for clause in clauses):
        raise _unwritable(f"it has the {base.complement.name} complement")
    lines = [_FUZZYLITE] if for_fuzzylite else []
    lines += _system(base, name)
    for number, variable in enumerate(base.inputs, 1):
        lines += _variable(f"Input{number}", variable, as_points=False)
    for number, variable in enumerate(base.outputs, 1):
        lines += _variable(f"Output{number}", variable, as_points=base.is_sugeno)
    lines += ["", "[Rules]"]
    lines += [_rule(base, rule, for_fuzzylite) for rule in base.rules]
    return "\n".join(lines) + "\n"
