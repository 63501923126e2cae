"""Rules as sentences, both ways."""

import re
from collections.abc import Sequence

from f3hw.errors import InputError, choose
from f3hw.fuzzy.operations import HEDGES, Hedge
from f3hw.models.rules.base import Clause, Linguistic, Rule, RuleBase

_HEDGE_WORDS = {1.0: "", 4.0: "very very "} | {hedge: f"{word} " for word, hedge in HEDGES.items()}
_RULE = re.compile(r"if (?P<conditions>.+) then (?P<conclusions>.+?)(?: with (?P<weight>\d*\.?\d+))?\.?", re.IGNORECASE)
_CLAUSE = re.compile(
    rf"(?P<variable>.+?) is (?P<not>not )?(?P<hedges>(?:(?:{'|'.join(HEDGES)}) )*)(?P<term>.+)", re.IGNORECASE
)
_CONNECTIVE = re.compile(r" (and|or) ", re.IGNORECASE)


def _clause_text(clause: Clause, side: Sequence[Linguistic]) -> str:
    variable = side[clause.variable]
    term = variable.terms[clause.term].name
    verb = "is not" if clause.negated else "is"
    hedged = _HEDGE_WORDS[clause.hedge] + term if clause.hedge in _HEDGE_WORDS else f"{term}^{clause.hedge:.3g}"
    return f"{variable.name} {verb} {hedged}"


def _sentence(base: RuleBase, rule: Rule) -> str:
    conditions = f" {rule.joined_by} ".join(_clause_text(clause, base.inputs) for clause in rule.conditions)
    conclusions = " and ".join(_clause_text(clause, base.outputs) for clause in rule.conclusions)
    weight = "" if rule.weight == 1 else f" with {rule.weight:.3g}"
    return f"if {conditions} then {conclusions or 'nothing'}{weight}"


def sentences(base: RuleBase) -> list[str]:
    return [_sentence(base, rule) for rule in base.rules]


def _combined_hedge(words: Sequence[str], clause: str) -> Hedge:
    combined: Hedge = 1.0
    for word in words:
        hedge = HEDGES[word]
        if combined == 1:
            combined = hedge
        elif isinstance(combined, str) or isinstance(hedge, str):
            raise InputError(f"in {clause!r}, intensify cannot be combined with another hedge")
        else:
            combined *= hedge
    return combined


def _index_of(what: str, name: str, names: list[str]) -> int:
    return names.index(choose(what, name, names))


def _parse_clause(text: str, side: Sequence[Linguistic]) -> Clause:
    found = _CLAUSE.fullmatch(text)
    if not found:
        raise InputError(f"{text!r} is not of the form 'variable is term'")
    variable = _index_of("variable", found["variable"], [known.name for known in side])
    terms = [term.name for term in side[variable].terms]
    negated = bool(found["not"])
    phrase = found["hedges"] + found["term"]
    if phrase.casefold() in map(str.casefold, terms):  # a term may be called 'very cold'
        return Clause(variable, _index_of("term", phrase, terms), negated=negated)
    hedge = _combined_hedge(found["hedges"].lower().split(), text)
    return Clause(variable, _index_of("term", found["term"], terms), hedge, negated)


def _split(text: str) -> tuple[list[str], set[str]]:
    """The clauses, and the words that join them."""
    parts = _CONNECTIVE.split(text)
    return parts[::2], {word.lower() for word in parts[1::2]}


def parse_rule(sentence: str, inputs: Sequence[Linguistic], outputs: Sequence[Linguistic]) -> Rule:
    found = _RULE.fullmatch(" ".join(sentence.split()))
    if not found:
        raise InputError(f"{sentence!r} is not of the form 'if x is A and y is not B then z is C with 0.5'")
    conditions, condition_joins = _split(found["conditions"])
    conclusions, conclusion_joins = _split(found["conclusions"])
    if len(condition_joins) > 1 or "or" in conclusion_joins:
        raise InputError(
            f"in {sentence!r}, conditions must be joined all by 'and' or all by 'or', and conclusions by 'and'"
        )
    return Rule(
        conditions=tuple(_parse_clause(text, inputs) for text in conditions),
        conclusions=tuple(_parse_clause(text, outputs) for text in conclusions),
        weight=float(found["weight"] or 1),
        joined_by="or" if "or" in condition_joins else "and",
    )
