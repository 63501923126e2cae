"""Rules as sentences, both ways."""

import re
from collections.abc import Sequence

from f3hw.errors import InputError, choose
from f3hw.fuzzy.operations import HEDGES, Hedge
from f3hw.models.rules.base import Clause, Linguistic, Rule, RuleBase

_WORDS = {1.0: "", 4.0: "very very "} | {hedge: f"{word} " for word, hedge in HEDGES.items()}
_RULE = re.compile(r"if (.+) then (.+?)(?: with (\d*\.?\d+))?\.?", re.IGNORECASE)
_CLAUSE = re.compile(rf"(.+?) is (not )?((?:(?:{'|'.join(HEDGES)}) )*)(.+)", re.IGNORECASE)


def _say(clause: Clause, side: Sequence[Linguistic]) -> str:
    variable = side[clause.variable]
    term = variable.terms[clause.term].name
    hedged = _WORDS[clause.hedge] + term if clause.hedge in _WORDS else f"{term}^{clause.hedge:.3g}"
    return f"{variable.name} is {'not ' * clause.negated}{hedged}"


def sentences(base: RuleBase) -> list[str]:
    return [
        f"if {f' {rule.joined_by} '.join(_say(clause, base.inputs) for clause in rule.conditions)} "
        f"then {' and '.join(_say(clause, base.outputs) for clause in rule.conclusions) or 'nothing'}"
        + f" with {rule.weight:.3g}"
        * (rule.weight != 1)
        for rule in base.rules
    ]


def _hear(text: str, side: Sequence[Linguistic]) -> Clause:
    if not (found := _CLAUSE.fullmatch(text)):
        raise InputError(f"{text!r} is not of the form 'variable is term'")
    names = [own.name for own in side]
    variable = names.index(choose("variable", found[1], names))
    terms = [term.name for term in side[variable].terms]
    if (found[3] + found[4]).casefold() in map(str.casefold, terms):  # a term may be called 'very cold'
        return Clause(variable, terms.index(choose("term", found[3] + found[4], terms)), negated=bool(found[2]))
    hedge: Hedge = 1.0
    for word in found[3].lower().split():
        own = HEDGES[word]
        if hedge != 1 and (isinstance(own, str) or isinstance(hedge, str)):
            raise InputError(f"in {text!r}, intensify cannot be combined with another hedge")
        hedge = own if isinstance(own, str) or isinstance(hedge, str) else hedge * own
    return Clause(variable, terms.index(choose("term", found[4], terms)), hedge, bool(found[2]))


def parse_rule(sentence: str, inputs: Sequence[Linguistic], outputs: Sequence[Linguistic]) -> Rule:
    if not (found := _RULE.fullmatch(" ".join(sentence.split()))):
        raise InputError(f"{sentence!r} is not of the form 'if x is A and y is not B then z is C with 0.5'")
    conditions, conclusions = (re.split(r" (and|or) ", side, flags=re.IGNORECASE) for side in found.groups()[:2])
    joins = {word.lower() for word in conditions[1::2]}
    if len(joins) > 1 or "or" in map(str.lower, conclusions[1::2]):
        raise InputError(
            f"in {sentence!r}, conditions must be joined all by 'and' or all by 'or', and conclusions by 'and'"
        )
    return Rule(
        tuple(_hear(text, inputs) for text in conditions[::2]),
        tuple(_hear(text, outputs) for text in conclusions[::2]),
        float(found[3] or 1),
        "or" if "or" in joins else "and",
    )
