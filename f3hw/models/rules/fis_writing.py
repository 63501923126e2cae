"""Writing .fis files that mean what the rule base means, or none at all."""

from collections.abc import Iterable, Iterator, Sequence
from math import isclose

from f3hw.errors import InputError
from f3hw.fuzzy.operations import Complement
from f3hw.models.rules import fis_names
from f3hw.models.rules.base import Clause, Linear, Linguistic, RuleBase
from f3hw.models.rules.outputs import position_of

_FUZZYLITE = "# Written for fuzzylite, whose hedges differ from Octave's."


def _unwritable(reason: str) -> InputError:
    return InputError(f"a .fis file cannot hold this rule base: {reason}. Save it as .json")


def _quoted(name: str) -> str:
    """Other tools end a name at its first quote or line end."""
    return "'" + " ".join(name.replace("'", "’").split()) + "'"


def _list(numbers: Iterable[float]) -> str:
    return f"[{' '.join(repr(float(number)) for number in numbers)}]"


def _variable(title: str, own: Linguistic, as_points: bool) -> Iterator[str]:
    yield from ("", f"[{title}]", f"Name={_quoted(own.name)}", f"Range={_list((own.low, own.high))}")
    if own.default is not None:
        yield f"Default={own.default!r}"
    yield f"NumMFs={len(own.terms)}"
    kind_of = {shape: kind for kind, shape in fis_names.SHAPES.items()}
    for number, term in enumerate(own.terms):
        meaning = position_of(own, number) if as_points else term.meaning
        if isinstance(meaning, Linear):
            kind, numbers = "linear" if meaning.slopes else "constant", (*meaning.slopes, meaning.offset)
        elif meaning.shape == "ramp":  # which only fuzzylite has
            (foot, shoulder), far = meaning.parameters, fis_names.FAR
            kind, numbers = (
                "trapmf",
                (foot, shoulder, far, 2 * far) if foot <= shoulder else (-2 * far, -far, shoulder, foot),
            )
        else:
            kind, numbers = kind_of[meaning.shape], meaning.parameters
        yield f"MF{number + 1}={_quoted(term.name)}:'{kind}',{_list(numbers)}"


def _indices(clauses: Sequence[Clause], count: int, for_fuzzylite: bool, inverted: bool = False) -> str:
    indices = ["0"] * count
    for clause in clauses:
        if for_fuzzylite or clause.hedge == "intensify":
            fractions = [own for own, hedge in fis_names.FUZZYLITE_HEDGES.items() if hedge == clause.hedge]
        else:
            power = 1 / clause.hedge if inverted else clause.hedge
            fractions = [own for own in range(100) if isclose(own / 10 or 1, power)]
        if not fractions or indices[clause.variable] != "0":
            raise _unwritable("a rule names one variable twice" if fractions else f"it has the hedge {clause.hedge}")
        indices[clause.variable] = f"{'-' * clause.negated}{clause.term + 1}" + f".{fractions[0]:02}" * bool(
            fractions[0]
        )
    return " ".join(indices)


def fis_text(base: RuleBase, name: str) -> str:
    """In Octave's dialect, which is MATLAB's with hedges, unless only fuzzylite's has the meaning."""
    clauses = [clause for rule in base.rules for clause in (*rule.conditions, *rule.conclusions)]
    changes_conclusions = any(clause != clause.plain for rule in base.rules for clause in rule.conclusions)
    for_fuzzylite = any(clause.hedge == "intensify" for clause in clauses) or (
        base.hedges_strength and not base.is_sugeno
    )
    if for_fuzzylite and (base.aggregation if base.is_sugeno else changes_conclusions and not base.hedges_strength):
        raise _unwritable("only fuzzylite has 'intensify', and it would read the conclusions differently")
    if base.complement != Complement() and any(clause.negated for clause in clauses):
        raise _unwritable(f"it has the {base.complement.name} complement")
    methods = {
        "And": fis_names.norm_name(base.conjunction, False),
        "Or": fis_names.norm_name(base.disjunction, True),
        "Imp": "prod" if base.is_sugeno else fis_names.norm_name(base.implication, False),
        "Agg": fis_names.norm_name(base.aggregation, True) if base.aggregation else "sum",
        "Defuzz": next(word for word, own in fis_names.DEFUZZIFIERS.items() if own == base.defuzzifier),
    }
    lines = [_FUZZYLITE] * for_fuzzylite + ["[System]", f"Name={_quoted(name)}"]
    lines += [f"Type='{'sugeno' if base.is_sugeno else 'mamdani'}'", "Version=2.0"]
    lines += [f"NumInputs={len(base.inputs)}", f"NumOutputs={len(base.outputs)}", f"NumRules={len(base.rules)}"]
    lines += [f"{key}Method='{method}'" for key, method in methods.items()]
    for side, variables in (("Input", base.inputs), ("Output", base.outputs)):
        for number, own in enumerate(variables, 1):
            lines += _variable(f"{side}{number}", own, base.is_sugeno and side == "Output")
    lines += ["", "[Rules]"]
    for rule in base.rules:
        conditions = _indices(rule.conditions, len(base.inputs), for_fuzzylite)
        conclusions = _indices(rule.conclusions, len(base.outputs), for_fuzzylite, base.is_sugeno)
        lines.append(f"{conditions}, {conclusions} ({float(rule.weight)!r}) : {1 if rule.joined_by == 'and' else 2}")
    return "\n".join([*lines, ""])
