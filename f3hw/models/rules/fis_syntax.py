"""The syntax of .fis files: sections of key=value lines, quoted text and lists of numbers."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from math import pi
from typing import TypeVar

from f3hw.errors import InputError, require

Value = TypeVar("Value")
EXCERPT = 80  # the most characters of a line that a message quotes
_TITLE = re.compile(r"\[\s*(?P<word>[A-Za-z]+)\s*(?P<number>\d*)\s*\]")
_REMARK = re.compile(r"""\s*[#%][^'"\]]*$""")
_ANGLE = re.compile(r"(?P<sign>-?)(?:(?P<factor>\d+)\*)?pi(?:/(?P<divisor>[1-9]\d*))?")  # as in MATLAB's own examples
# Keys that may be left unread: whatever their values, or only at the value with which they do nothing.
_IGNORED_KEYS = {"name", "version", "description", "type", "impmethod", "aggmethod", "disablestructuralchecks"}
_NEUTRAL_VALUES = {"enabled": "1", "lockrange": "0", "lockprevious": "0", "lockvalid": "0"}


@contextmanager
def located(source: str, line: int) -> Iterator[None]:
    """Put the file and the line in front of an error's message."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}, line {line}: {error}") from None


@dataclass
class Section:
    """The entries that have not been read yet, as key: (line, text). A rule's key is its line's number."""

    source: str
    title: str
    line: int
    entries: dict[str, tuple[int, str]] = field(default_factory=dict)

    def add(self, line: int, text: str) -> None:
        if self.title.lower() == "rules":
            self.entries[str(line)] = line, text.strip()
            return
        key, equals, value = text.partition("=")
        key = key.strip().lower()
        if not equals or key in self.entries:
            raise InputError(f"{self.source}, line {line}: {text[:EXCERPT]!r} is not a new key=value")
        self.entries[key] = line, value.strip()

    def peek(self, key: str) -> str | None:
        entry = self.entries.get(key.lower())
        return entry[1] if entry else None

    def take(self, key: str, parse: Callable[[str], Value], default: str | None = None) -> Value:
        line, text = self.entries.pop(key.lower(), (self.line, default))
        with located(self.source, line):
            if text is None:
                raise InputError(f"[{self.title}] has no {key}")
            return parse(text)

    def refuse_the_rest(self) -> None:
        for key, (line, text) in self.entries.items():
            if key not in _IGNORED_KEYS and text != _NEUTRAL_VALUES.get(key, ""):
                raise InputError(f"{self.source}, line {line}: {key}={text} is not supported in [{self.title}]")


def _without_remark(line: str) -> str:
    if line.lstrip().startswith(("#", "%")):
        return ""
    return _REMARK.sub("", line).strip().rstrip(";")


class Sections:
    """The sections of a file that have not been read yet."""

    def __init__(self, source: str, lines: list[str]) -> None:
        self.source = source
        self._by_title: dict[str, Section] = {}
        section = None
        for line, text in enumerate(map(_without_remark, lines), 1):
            if title := _TITLE.fullmatch(text):
                section = Section(source, title["word"] + title["number"], line)
                if section.title.lower() in self._by_title:
                    raise InputError(f"{source}, line {line}: a second [{section.title}]")
                self._by_title[section.title.lower()] = section
            elif text and section:
                section.add(line, text)

    def take(self, title: str) -> Section:
        if title.lower() not in self._by_title:
            raise InputError(f"{self.source} has no [{title}] section. Is it a whole .fis file?")
        return self._by_title.pop(title.lower())

    def refuse_the_rest(self) -> None:
        for extra in self._by_title.values():
            with located(self.source, extra.line):
                raise InputError(f"[{extra.title}] is not among the sections that [System] counts")


def parse_text(text: str) -> str:
    is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "'\""
    return text[1:-1] if is_quoted else text


def parse_word(text: str) -> str:
    return parse_text(text).strip().lower()


def _number(word: str) -> float:
    if angle := _ANGLE.fullmatch(word):
        factor = float(angle["sign"] + (angle["factor"] or "1"))
        return factor * pi / int(angle["divisor"] or 1)
    return float(word)


def parse_numbers(text: str, count: int | None = None) -> list[float]:
    try:
        numbers = [_number(word) for word in re.split(r"[\s,;]+", text.strip("[] \t")) if word]
    except ValueError:
        raise InputError(f"{text.strip()!r} is not a list of numbers") from None
    require(count in (None, len(numbers)), f"the count of numbers in {text.strip()!r}", str(count), len(numbers))
    return numbers


def parse_number(text: str) -> float:
    return parse_numbers(text, 1)[0]


def parse_count(text: str) -> int:
    number = parse_number(text)
    require(number >= 0 and number.is_integer(), "a count", "a whole number", number)
    return int(number)
