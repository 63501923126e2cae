"""The failures that f3hw explains to its user, and the checks that raise them."""

from collections.abc import Iterable
from difflib import get_close_matches
from math import inf, isfinite
from numbers import Integral, Real
from typing import Any

_MOST_CHOICES_LISTED = 30  # a table may have hundreds of columns, and a message must stay readable


class F3hwError(Exception):
    """A failure whose message is meant for the user."""


class InputError(F3hwError, ValueError):
    """A file or an option is not what it must be."""


class ToolError(F3hwError):
    """An external tool is missing, or it failed."""


class VerificationError(F3hwError):
    """The hardware does not behave as its model does."""


class BudgetError(F3hwError):
    """No circuit was found that keeps the error budget. `best` is the fixed-point model that came nearest."""

    def __init__(self, message: str, best: Any = None) -> None:
        super().__init__(message)
        self.best = best


class DoesNotFitError(F3hwError):
    """The core needs more than the device has."""


def require(holds: bool, name: str, must: str, was: object) -> None:
    if not holds:
        raise InputError(f"{name} must be {must}, but it is {was!r}")


def require_whole(name: str, value: object, low: int, high: float = inf) -> None:
    """Check an optional whole number."""
    upper_end = "up" if high == inf else f"to {high}"
    holds = value is None or (isinstance(value, Integral) and low <= int(value) <= high)
    require(holds, name, f"a whole number from {low} {upper_end}", value)


def require_positive(name: str, value: object) -> None:
    """Check an optional real number."""
    holds = value is None or (isinstance(value, Real) and isfinite(value) and float(value) > 0)
    require(holds, name, "a positive number", value)


def choose(what: str, name: object, known: Iterable[str]) -> str:
    """Return the known name that `name` spells, in any letter case, or suggest the nearest."""
    by_spelling = {option.casefold(): option for option in known}
    spelling = str(name).strip().casefold()
    if spelling in by_spelling:
        return by_spelling[spelling]
    nearest = get_close_matches(spelling, by_spelling, n=1)
    hint = f" Did you mean {by_spelling[nearest[0]]!r}?" if nearest else ""
    listed = ", ".join(list(by_spelling.values())[:_MOST_CHOICES_LISTED])
    raise InputError(f"unknown {what} {name!r}.{hint} The choices are: {listed}")
