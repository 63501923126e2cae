"""The twelve t-norms, and their dual conorms."""

from collections.abc import Callable
from dataclasses import dataclass
from math import isfinite, log
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from f3hw.arrays import Floats
from f3hw.errors import choose, require

_FRANK_SMALL_P = 0.5  # one form of the Frank norm loses digits as p nears 0, and the other as it nears 1

# Each formula gets its arguments in order, 0 < low <= high < 1. Norm deals with the edges of the square.


def _trigonometric(low: Floats, high: Floats, _: float) -> Floats:
    # asin(sin·sin) loses half its digits near 1; the same angle as an arctangent loses none.
    low, high = low * (np.pi / 2), high * (np.pi / 2)
    sine = np.sin(low)
    return np.arctan2(sine * np.sin(high), np.hypot(np.cos(low), sine * np.cos(high))) * (2 / np.pi)


def _p_norm(larger: Floats, smaller: Floats, p: float) -> Floats:
    """(larger^p + smaller^p)^(1/p), safe from overflow at any p."""
    return larger * (1 + (smaller / larger) ** p) ** (1 / p)


def _hamacher(low: Floats, high: Floats, p: float) -> Floats:
    return low * (high / (high + (1 - high) * (low + p * (1 - low))))


def _yager(low: Floats, high: Floats, p: float) -> Floats:
    return 1 - _p_norm(1 - low, 1 - high, p)


def _dombi(low: Floats, high: Floats, p: float) -> Floats:
    return low / (low + _p_norm(1 - low, (1 - high) * (low / high), p))


def _frank(low: Floats, high: Floats, p: float) -> Floats:
    rate = log(p)
    if p > _FRANK_SMALL_P:
        return np.log1p(np.expm1(low * rate) * (np.expm1(high * rate) / (p - 1))) / rate
    # For a small p the logarithm's argument cancels, unless p^low is taken out of it first.
    rest = -np.expm1(high * rate) - p ** (high - low) * np.expm1((1 - high) * rate)
    return low + np.log(rest / (1 - p)) / rate


def _schweizer_sklar(low: Floats, high: Floats, p: float) -> Floats:
    # With low^p taken out, no power overflows.
    excess = np.expm1(p * np.log(high)) * low**-p if p > 0 else (high / low) ** p - low**-p
    return low * np.exp(np.log1p(np.maximum(excess, -1)) / p)


def _dubois_prade(low: Floats, high: Floats, p: float) -> Floats:
    return low * (high / np.maximum(high, p))


class _Family(NamedTuple):
    formula: Callable[[Floats, Floats, Any], Floats]
    allows_p: Callable[[float], bool] | None = None  # None if the family has no parameter
    p_must_be: str = "None"


FAMILIES = {
    "standard": _Family(lambda low, high, _: low),
    "algebraic": _Family(lambda low, high, _: low * high),
    "lukasiewicz": _Family(lambda low, high, _: low + high - 1),
    "trigonometric": _Family(_trigonometric),
    "drastic": _Family(lambda low, high, _: np.zeros_like(low)),
    "nilpotent": _Family(lambda low, high, _: np.where(low + high > 1, low, 0.0)),
    "hamacher": _Family(_hamacher, lambda p: p >= 0, "0 or more"),
    "yager": _Family(_yager, lambda p: p > 0, "positive"),
    "dombi": _Family(_dombi, lambda p: p > 0, "positive"),
    "frank": _Family(_frank, lambda p: p > 0 and p != 1, "positive and not 1"),
    "schweizer-sklar": _Family(_schweizer_sklar, lambda p: p != 0, "a number other than 0"),
    "dubois-prade": _Family(_dubois_prade, lambda p: 0 <= p <= 1, "from 0 to 1"),
}


def degrees(values: ArrayLike) -> Floats:
    """Check that `values` are degrees of truth."""
    array = np.asarray(values, dtype=float)
    outside = ~((array >= 0) & (array <= 1))
    if outside.any():
        require(False, "a fuzzy value", "from 0 to 1", float(array[outside][0]))
    return array


@dataclass(frozen=True)
class Norm:
    """A t-norm `t`, its dual conorm `s` and the complement `negate`, on scalars and arrays."""

    name: str
    p: float | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", choose("norm", self.name, FAMILIES))
        family = FAMILIES[self.name]
        if family.allows_p is None:
            is_valid = self.p is None
        else:
            is_valid = isinstance(self.p, Real) and isfinite(self.p) and family.allows_p(self.p)
        require(is_valid, f"p of the {self.name} norm", family.p_must_be, self.p)

    def t(self, a: ArrayLike, b: ArrayLike) -> Floats:
        a, b = degrees(a), degrees(b)
        low, high = np.minimum(a, b), np.maximum(a, b)
        with np.errstate(all="ignore"):
            inside = np.clip(FAMILIES[self.name].formula(low, high, self.p), 0, low)
        return np.where((high == 1) | (low == 0), low, inside)[()]

    def s(self, a: ArrayLike, b: ArrayLike) -> Floats:
        a, b = degrees(a), degrees(b)
        # 1 - (1 - a) is not always a, and S(a, 0) must be.
        return np.where(np.minimum(a, b) == 0, a + b, 1 - self.t(1 - a, 1 - b))[()]

    def negate(self, a: ArrayLike) -> Floats:
        return 1 - degrees(a)


def norm(name: str, p: float | None = None) -> Norm:
    """The norm called `name`, with its parameter `p` if it has one."""
    return Norm(name, p)
