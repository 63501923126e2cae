"""Reading .fis files as MATLAB, Octave and fuzzylite save them. Nothing in one is ever evaluated."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from math import inf, isnan, pi
from pathlib import Path
from typing import TypeVar

from f3hw.errors import InputError, choose, require
from f3hw.files import read_text
from f3hw.fuzzy.norms import Norm
from f3hw.fuzzy.sets import SHAPES, FuzzySet, fuzzy_set
from f3hw.models.rules import fis_names
from f3hw.models.rules.base import STANDARD, Clause, Defuzzifier, Linear, Linguistic, Rule, RuleBase, Term
from f3hw.progress import log

Value = TypeVar("Value")
_TERM = re.compile(r"""(['"]?)(.*)\1\s*:\s*['"]?([^'",]*)['"]?\s*,\s*\[(.*)\]""")
_RULE = re.compile(r"([^(]*)\(([^)]*)\)\s*:\s*(\S+)")
_REMARK = re.compile(r"""\s*[#%][^'"\]]*$""")
_HARMLESS = {"name": None, "version": None, "description": None, "type": None, "impmethod": None, "aggmethod": None}
_HARMLESS_FLAGS = {
    "enabled": "1",
    "lockrange": "0",
    "lockprevious": "0",
    "lockvalid": "0",
    "disablestructuralchecks": None,
}


@contextmanager
def _at(source: str, line: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}, line {line}: {error}") from None


@dataclass
class _Section:
    source: str
    title: str
    line: int
    entries: dict[str, tuple[int, str]] = field(default_factory=dict)

    def take(self, key: str, parse: Callable[[str], Value], default: str | None = None) -> Value:
        line, text = self.entries.pop(key.lower(), (self.line, default))
        with _at(self.source, line):
            if text is None:
                raise InputError(f"[{self.title}] has no {key}")
            return parse(text)

    def refuse_the_rest(self) -> None:
        for key, (line, text) in self.entries.items():
            if (_HARMLESS | _HARMLESS_FLAGS).get(key, "") not in (None, text):
                raise InputError(f"{self.source}, line {line}: {key}={text} is not supported in [{self.title}]")


def _text(quoted: str) -> str:
    return quoted[1:-1] if len(quoted) > 1 and quoted[0] == quoted[-1] and quoted[0] in "'\"" else quoted


def _word(quoted: str) -> str:
    return _text(quoted).strip().lower()


def _number(word: str) -> float:
    if angle := re.fullmatch(r"(-?)(?:(\d+)\*)?pi(?:/([1-9]\d*))?", word):  # as in MATLAB's own examples
        return float(angle[1] + (angle[2] or "1")) * pi / int(angle[3] or 1)
    return float(word)


def _numbers(text: str, count: int | None = None) -> list[float]:
    try:
        numbers = [_number(word) for word in re.split(r"[\s,;]+", text.strip("[] \t")) if word]
    except ValueError:
        raise InputError(f"{text.strip()!r} is not a list of numbers") from None
    require(count in (None, len(numbers)), f"the count of numbers in {text.strip()!r}", str(count), len(numbers))
    return numbers


def _count(text: str) -> int:
    (number,) = _numbers(text, 1)
    require(number >= 0 and number.is_integer(), "a count", "a whole number", number)
    return int(number)


def _meaning(kind: str, text: str) -> FuzzySet | Linear:
    if kind not in (*fis_names.SHAPES, "linear", "linsmf", "linzmf", "rectmf"):
        raise InputError(f"the term type {kind!r} is not supported")
    match kind, _numbers(text):
        case "linear", [*slopes, offset]:
            require(all(abs(number) < inf for number in (*slopes, offset)), "a linear term", "finite", text)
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
            # Older MATLAB pads every set's parameters to four with zeros.
            count = len(SHAPES[fis_names.SHAPES[kind]].parameters.split())
            return fuzzy_set(fis_names.SHAPES[kind], *(numbers if any(numbers[count:]) else numbers[:count]))
    raise InputError(f"[{text}] are not the parameters of a {kind}")


def _term(text: str) -> Term:
    if not (found := _TERM.fullmatch(text)):
        raise InputError(f"a term must read 'name':'type',[numbers], but it is {text[:80]!r}")
    return Term(found[2], _meaning(_word(found[3]), found[4]))


def _variable(section: _Section) -> Linguistic:
    name, (low, high) = section.take("Name", _text), section.take("Range", lambda text: _numbers(text, 2))
    terms = tuple(section.take(f"MF{number + 1}", _term) for number in range(section.take("NumMFs", _count)))
    (default,) = section.take("Default", lambda text: _numbers(text, 1), "nan")
    section.refuse_the_rest()
    if low == high and all(term.position for term in terms):  # a Sugeno output has no use for its range
        low, high = low - 1, high + 1
    with _at(section.source, section.line):
        return Linguistic(name, low, high, terms, None if isnan(default) else default)


@dataclass(frozen=True)
class _RuleReader:
    inputs: tuple[Linguistic, ...]
    outputs: tuple[Linguistic, ...]
    is_fuzzylite: bool
    is_sugeno: bool

    def _clauses(self, indices: list[float], side: tuple[Linguistic, ...]) -> Iterator[Clause]:
        for variable, index in ((at, own) for at, own in enumerate(indices) if own):
            count = len(side[variable].terms)
            require(1 <= abs(index) < count + 1, f"a term of {side[variable].name!r}", f"from 1 to {count}", index)
            term, fraction = divmod(round(100 * abs(index)), 100)
            hedge = fis_names.FUZZYLITE_HEDGES.get(fraction) if self.is_fuzzylite else fraction / 10 or 1.0
            if hedge is None:
                raise InputError(f"fuzzylite's hedge .{fraction:02} is not supported")
            inverts = self.is_sugeno and side is self.outputs and not self.is_fuzzylite
            yield Clause(variable, term - 1, 1 / hedge if inverts and hedge != "intensify" else hedge, index < 0)

    def read(self, text: str) -> Rule:
        if not (found := _RULE.fullmatch(text)):
            raise InputError(f"a rule must read like '1 2, 1 (1) : 1', but it is {text[:80]!r}")
        count, (weight,), (join,) = len(self.inputs), _numbers(found[2], 1), _numbers(found[3], 1)
        indices = _numbers(found[1], count + len(self.outputs))
        require(join in (1, 2), "a rule's connective", "1 for AND or 2 for OR", join)
        conditions, conclusions = (
            self._clauses(indices[:count], self.inputs),
            self._clauses(indices[count:], self.outputs),
        )
        return Rule(tuple(conditions), tuple(conclusions), weight, "and" if join == 1 else "or")


def _split(source: str, lines: list[str]) -> dict[str, _Section]:
    sections: dict[str, _Section] = {}
    for line, written in enumerate(lines, 1):
        text = "" if written.lstrip().startswith(("#", "%")) else _REMARK.sub("", written).strip().rstrip(";")
        if title := re.fullmatch(r"\[\s*([A-Za-z]+)\s*(\d*)\s*\]", text):
            section = _Section(source, title[1] + title[2], line)
            if sections.setdefault(section.title.lower(), section) is not section:
                raise InputError(f"{source}, line {line}: a second [{section.title}]")
        elif text and sections:
            key, equals, value = (str(line), "=", text) if section.title.lower() == "rules" else text.partition("=")
            if not equals or key.strip().lower() in section.entries:
                raise InputError(f"{source}, line {line}: {text[:80]!r} is not a new key=value")
            section.entries[key.strip().lower()] = line, value.strip()
    return sections


def read_fis(path: Path) -> RuleBase:
    source, lines = path.name, read_text(path).splitlines()
    sections = _split(source, lines)
    is_fuzzylite = bool(
        re.match(r"\s*[#%].*(with|by|for) fuzzylite", next(filter(str.strip, lines), ""), re.IGNORECASE)
    )

    def section(title: str) -> _Section:
        if title.lower() not in sections:
            raise InputError(f"{source} has no [{title}] section. Is it a whole .fis file?")
        return sections.pop(title.lower())

    system = section("System")
    kind = system.take("Type", lambda text: choose("type of system", _word(text), ("mamdani", "sugeno")))
    inputs, outputs = (
        tuple(_variable(section(f"{side}{number + 1}")) for number in range(system.take(f"Num{side}s", _count)))
        for side in ("Input", "Output")
    )
    listed, reader = section("Rules"), _RuleReader(inputs, outputs, is_fuzzylite, kind == "sugeno")
    rules = tuple(listed.take(key, reader.read) for key in list(listed.entries))
    system.take(
        "NumRules", lambda text: require(_count(text) == len(rules), "NumRules", f"{len(rules)}, as in [Rules]", text)
    )
    for extra in sections.values():
        raise InputError(f"{source}, line {extra.line}: [{extra.title}] is not among the sections that [System] counts")
    base = _with_methods(system, reader, rules)
    system.refuse_the_rest()
    conclusions = [
        (clause.variable, outputs[clause.variable].terms[clause.term].meaning)
        for rule in rules
        for clause in rule.conclusions
    ]
    if base.is_sugeno and base.aggregation and len(set(conclusions)) < len(conclusions):
        log.warning(
            f"{source}: rules with one consequent merge by AggMethod, as in Octave. For MATLAB's sum, write 'sum'"
        )
    return base


def _with_methods(system: _Section, reader: _RuleReader, rules: tuple[Rule, ...]) -> RuleBase:
    def norm(key: str, is_conorm: bool) -> Norm:
        # fuzzylite leaves an operator that no rule needs empty.
        return system.take(key, lambda text: fis_names.norm_named(_word(text), is_conorm) if _word(text) else STANDARD)

    def defuzzifier(text: str) -> Defuzzifier:
        fitting = [name for name in fis_names.DEFUZZIFIERS if name.startswith("wt") == reader.is_sugeno]
        return fis_names.DEFUZZIFIERS[choose("DefuzzMethod", _word(text), fitting)]

    sums = (reader.is_sugeno and reader.is_fuzzylite) or _word(system.entries.get("aggmethod", (0, "-"))[1]) in (
        "sum",
        "",
    )
    gates = norm("AndMethod", False), norm("OrMethod", True), STANDARD if reader.is_sugeno else norm("ImpMethod", False)
    aggregation, method = None if sums else norm("AggMethod", True), system.take("DefuzzMethod", defuzzifier)
    hedges_strength = (
        reader.is_fuzzylite and not reader.is_sugeno and any(c != c.plain for r in rules for c in r.conclusions)
    )
    with _at(system.source, system.line):
        return RuleBase(
            reader.inputs, reader.outputs, rules, *gates, aggregation, method, hedges_strength=hedges_strength
        )
