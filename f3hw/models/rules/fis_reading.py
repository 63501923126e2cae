"""Reading .fis files as MATLAB, Octave and fuzzylite save them. Nothing in one is ever evaluated."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from math import isfinite, isnan
from pathlib import Path

from f3hw.errors import InputError, choose, require
from f3hw.files import read_text
from f3hw.fuzzy.norms import Norm
from f3hw.fuzzy.operations import Hedge
from f3hw.fuzzy.sets import SHAPES, FuzzySet, fuzzy_set
from f3hw.models.rules import fis_names
from f3hw.models.rules import fis_syntax as syntax
from f3hw.models.rules.base import STANDARD, Clause, Defuzzifier, Linear, Linguistic, Rule, RuleBase, Term
from f3hw.progress import log

_TERM = re.compile(r"""(['"]?)(?P<name>.*)\1\s*:\s*['"]?(?P<kind>[^'",]*)['"]?\s*,\s*\[(?P<parameters>.*)\]""")
_RULE = re.compile(r"(?P<indices>[^(]*)\((?P<weight>[^)]*)\)\s*:\s*(?P<connective>\S+)")
_FUZZYLITE_HEADER = re.compile(r"\s*[#%].*(with|by|for) fuzzylite", re.IGNORECASE)


def _meaning(kind: str, text: str) -> FuzzySet | Linear:
    if kind not in (*fis_names.SHAPES, "linear", "linsmf", "linzmf", "rectmf"):
        raise InputError(f"the term type {kind!r} is not supported")
    match kind, syntax.parse_numbers(text):
        case "linear", [*slopes, offset]:
            require(all(map(isfinite, (*slopes, offset))), "a linear term", "finite", text)
            return Linear(tuple(slopes), offset)
        case "linsmf", [a, b]:
            return fuzzy_set("ramp", a, b)
        case "linzmf", [a, b] if a < b:
            return fuzzy_set("ramp", b, a)
        case "rectmf", [a, b]:
            return fuzzy_set("trapezoid", a, a, b, b)
        case "trimf" | "trapmf", [a, *_, c, d] if a <= -fis_names.FAR and c < d:
            return fuzzy_set("ramp", d, c)
        case "trimf" | "trapmf", [a, b, *_, d] if d >= fis_names.FAR and a <= b:
            return fuzzy_set("ramp", a, b)
        case _, numbers if kind in fis_names.SHAPES:
            shape = fis_names.SHAPES[kind]
            count = len(SHAPES[shape].parameters.split())
            if not any(numbers[count:]):  # older MATLAB pads every set's parameters to four with zeros
                numbers = numbers[:count]
            return fuzzy_set(shape, *numbers)
    raise InputError(f"[{text}] are not the parameters of a {kind}")


def _term(text: str) -> Term:
    found = _TERM.fullmatch(text)
    if not found:
        raise InputError(f"a term must read 'name':'type',[numbers], but it is {text[: syntax.EXCERPT]!r}")
    return Term(found["name"], _meaning(syntax.parse_word(found["kind"]), found["parameters"]))


def _variable(section: syntax.Section) -> Linguistic:
    name = section.take("Name", syntax.parse_text)
    low, high = section.take("Range", lambda text: syntax.parse_numbers(text, 2))
    count = section.take("NumMFs", syntax.parse_count)
    terms = tuple(section.take(f"MF{index + 1}", _term) for index in range(count))
    default = section.take("Default", syntax.parse_number, default="nan")
    section.refuse_the_rest()
    if low == high and all(term.position for term in terms):  # a Sugeno output has no use for its range
        low, high = low - 1, high + 1
    with syntax.located(section.source, section.line):
        return Linguistic(name, low, high, terms, None if isnan(default) else default)


def _variables(sections: syntax.Sections, system: syntax.Section, side: str) -> tuple[Linguistic, ...]:
    count = system.take(f"Num{side}s", syntax.parse_count)
    return tuple(_variable(sections.take(f"{side}{index + 1}")) for index in range(count))


@dataclass(frozen=True)
class _RuleReader:
    inputs: tuple[Linguistic, ...]
    outputs: tuple[Linguistic, ...]
    is_fuzzylite: bool
    is_sugeno: bool

    def _hedge(self, hundredths: int, inverted: bool) -> Hedge:
        if not self.is_fuzzylite:
            power = fis_names.octave_hedge(hundredths)
            return 1 / power if inverted else power
        if hundredths not in fis_names.FUZZYLITE_HEDGES:
            raise InputError(f"fuzzylite's hedge .{hundredths:02} is not supported")
        return fis_names.FUZZYLITE_HEDGES[hundredths]

    def _clauses(self, indices: list[float], side: tuple[Linguistic, ...], inverted: bool = False) -> Iterator[Clause]:
        """An index is a term's number, or 0 for none. Its sign is 'not', and its fraction is a hedge."""
        for variable, index in enumerate(indices):
            if index == 0:
                continue
            count = len(side[variable].terms)
            require(1 <= abs(index) < count + 1, f"a term of {side[variable].name!r}", f"from 1 to {count}", index)
            number, hundredths = divmod(round(100 * abs(index)), 100)
            yield Clause(variable, number - 1, self._hedge(hundredths, inverted), negated=index < 0)

    def read(self, text: str) -> Rule:
        found = _RULE.fullmatch(text)
        if not found:
            raise InputError(f"a rule must read like '1 2, 1 (1) : 1', but it is {text[: syntax.EXCERPT]!r}")
        weight = syntax.parse_number(found["weight"])
        connective = syntax.parse_number(found["connective"])
        count = len(self.inputs)
        indices = syntax.parse_numbers(found["indices"], count + len(self.outputs))
        require(connective in (1, 2), "a rule's connective", "1 for AND or 2 for OR", connective)
        conditions = tuple(self._clauses(indices[:count], self.inputs))
        conclusions = tuple(self._clauses(indices[count:], self.outputs, inverted=self.is_sugeno))
        return Rule(conditions, conclusions, weight, "and" if connective == 1 else "or")


def _rules(listed: syntax.Section, system: syntax.Section, reader: _RuleReader) -> tuple[Rule, ...]:
    rules = tuple(listed.take(key, reader.read) for key in list(listed.entries))

    def check_count(text: str) -> None:
        require(syntax.parse_count(text) == len(rules), "NumRules", f"{len(rules)}, as in [Rules]", text)

    system.take("NumRules", check_count)
    return rules


def _norm(system: syntax.Section, key: str, is_conorm: bool) -> Norm:
    def parse(text: str) -> Norm:
        name = syntax.parse_word(text)
        # fuzzylite leaves an operator that no rule needs empty.
        return fis_names.norm_named(name, is_conorm) if name else STANDARD

    return system.take(key, parse)


def _aggregation(system: syntax.Section, reader: _RuleReader) -> Norm | None:
    if reader.is_sugeno and reader.is_fuzzylite:
        return None
    method = system.peek("AggMethod")
    if method is not None and syntax.parse_word(method) in ("sum", ""):
        return None
    return _norm(system, "AggMethod", is_conorm=True)


def _defuzzifier(text: str, is_sugeno: bool) -> Defuzzifier:
    fitting = [name for name in fis_names.DEFUZZIFIERS if name.startswith("wt") == is_sugeno]
    return fis_names.DEFUZZIFIERS[choose("DefuzzMethod", syntax.parse_word(text), fitting)]


def _with_methods(system: syntax.Section, reader: _RuleReader, rules: tuple[Rule, ...]) -> RuleBase:
    conjunction = _norm(system, "AndMethod", is_conorm=False)
    disjunction = _norm(system, "OrMethod", is_conorm=True)
    implication = STANDARD if reader.is_sugeno else _norm(system, "ImpMethod", is_conorm=False)
    aggregation = _aggregation(system, reader)
    defuzzifier = system.take("DefuzzMethod", lambda text: _defuzzifier(text, reader.is_sugeno))
    methods = conjunction, disjunction, implication, aggregation, defuzzifier
    hedges_strength = reader.is_fuzzylite and not reader.is_sugeno and any(rule.modifies_conclusions for rule in rules)
    with syntax.located(system.source, system.line):
        return RuleBase(reader.inputs, reader.outputs, rules, *methods, hedges_strength=hedges_strength)


def _repeats_a_consequent(base: RuleBase) -> bool:
    clauses = [clause for rule in base.rules for clause in rule.conclusions]
    distinct = {(clause.variable, base.outputs[clause.variable].terms[clause.term].meaning) for clause in clauses}
    return len(distinct) < len(clauses)


def read_fis(path: Path) -> RuleBase:
    lines = read_text(path).splitlines()
    first_line = next(filter(str.strip, lines), "")
    is_fuzzylite = bool(_FUZZYLITE_HEADER.match(first_line))
    sections = syntax.Sections(path.name, lines)
    system = sections.take("System")
    kind = system.take("Type", lambda text: choose("type of system", syntax.parse_word(text), ("mamdani", "sugeno")))
    inputs = _variables(sections, system, "Input")
    outputs = _variables(sections, system, "Output")
    reader = _RuleReader(inputs, outputs, is_fuzzylite, is_sugeno=kind == "sugeno")
    rules = _rules(sections.take("Rules"), system, reader)
    sections.refuse_the_rest()
    base = _with_methods(system, reader, rules)
    system.refuse_the_rest()
    if base.is_sugeno and base.aggregation and _repeats_a_consequent(base):
        log.warning(
            f"{path.name}: rules with one consequent merge by AggMethod, as in Octave. For MATLAB's sum, write 'sum'"
        )
    return base
