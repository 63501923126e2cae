"""Fuzzy sets on the real line."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf, isfinite
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike

from f3hw.arrays import Floats
from f3hw.errors import choose, require

Corners = tuple[float, float, float, float]


def _ramp(x: Floats, foot: float, shoulder: float, rising: bool) -> Floats:
    """Not yet clipped to [0, 1]. A vertical edge belongs to the set."""
    if foot == shoulder:
        return (x >= foot if rising else x <= foot).astype(float)
    return (x - foot) * (1 / (shoulder - foot))


def _s(x: Floats, foot: float, shoulder: float, rising: bool) -> Floats:
    return intensify(_ramp(x, foot, shoulder, rising).clip(0, 1))


def intensify(degree: Floats) -> Floats:
    return np.where(degree <= 0.5, 2 * degree**2, 1 - 2 * (1 - degree) ** 2)


def _gaussian(x: Floats, sigma: float, centre: float) -> Floats:
    return np.exp(-0.5 * ((x - centre) / sigma) ** 2)


def _sigmoid(x: Floats, slope: float, centre: float) -> Floats:
    return 1 / (1 + np.exp(-slope * (x - centre)))


class _Shape(NamedTuple):
    parameters: str
    formula: Callable[..., Floats] | None = None
    corners: Callable[..., Corners] | None = None  # of the trapezoid that it is, or that it rounds off
    nonzero: tuple[int, ...] = ()


SHAPES = {
    "triangle": _Shape("a b c", corners=lambda a, b, c: (a, b, b, c)),
    "trapezoid": _Shape("a b c d", corners=lambda a, b, c, d: (a, b, c, d)),
    "ramp": _Shape("foot shoulder", corners=lambda a, b: (a, b, inf, inf) if a <= b else (-inf, -inf, b, a)),
    "singleton": _Shape("value", corners=lambda a: (a, a, a, a)),
    "s": _Shape("a b", lambda x, a, b: _s(x, a, b, True), lambda a, b: (a, b, inf, inf)),
    "z": _Shape("a b", lambda x, a, b: _s(x, b, a, False), lambda a, b: (-inf, -inf, a, b)),
    "pi": _Shape("a b c d", lambda x, a, b, c, d: _s(x, a, b, True) * _s(x, d, c, False), lambda *corners: corners),
    "gaussian": _Shape("sigma centre", _gaussian, nonzero=(0,)),
    "two-gaussians": _Shape(
        "sigma1 centre1 sigma2 centre2",
        lambda x, s, c, t, d: _gaussian(np.minimum(x, c), s, c) * _gaussian(np.maximum(x, d), t, d),
        nonzero=(0, 2),
    ),
    "bell": _Shape("width slope centre", lambda x, a, b, c: 1 / (1 + np.abs((x - c) / a) ** (2 * b)), nonzero=(0,)),
    "sigmoid": _Shape("slope centre", _sigmoid),
    "sigmoid-difference": _Shape(
        "slope1 centre1 slope2 centre2", lambda x, a, c, b, d: np.abs(_sigmoid(x, a, c) - _sigmoid(x, b, d))
    ),
    "sigmoid-product": _Shape(
        "slope1 centre1 slope2 centre2", lambda x, a, c, b, d: _sigmoid(x, a, c) * _sigmoid(x, b, d)
    ),
}


@dataclass(frozen=True)
class FuzzySet:
    """Callable on scalars and arrays. The parameters are in the order of a .fis file."""

    shape: str
    parameters: tuple[float, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "shape", choose("shape", self.shape, SHAPES))
        names, given = SHAPES[self.shape].parameters.split(), self.parameters
        subject = f"the parameters of a {self.shape} set"
        require(
            len(given) == len(names) and all(map(isfinite, given)), subject, f"the numbers {', '.join(names)}", given
        )
        require(list(self.corners or ()) == sorted(self.corners or ()), subject, "in rising order", given)
        for at in SHAPES[self.shape].nonzero:
            require(given[at] != 0, f"the {names[at]} of a {self.shape} set", "other than 0", given[at])

    @property
    def corners(self) -> Corners | None:
        """Where it leaves 0, reaches 1, leaves 1 and reaches 0, if it does."""
        corners = SHAPES[self.shape].corners
        return corners(*self.parameters) if corners else None

    @property
    def is_trapezoid(self) -> bool:
        return SHAPES[self.shape].formula is None

    def __call__(self, x: ArrayLike) -> Floats:
        x, formula = np.asarray(x, dtype=float), SHAPES[self.shape].formula
        if formula:
            with np.errstate(over="ignore", divide="ignore"):
                return formula(x, *self.parameters)[()]
        a, b, c, d = cast(Corners, self.corners)
        return np.minimum(_ramp(x, a, b, True), _ramp(x, d, c, False)).clip(0, 1)

    def landmarks(self) -> Floats:
        """Points that a grid needs in order to follow the set, however narrow it is."""
        names, given = SHAPES[self.shape].parameters.split(), self.parameters
        if self.corners:
            finite = [corner for corner in self.corners if isfinite(corner)]
            return np.hstack([finite, np.linspace(finite[0], finite[-1], 33)])
        centres = [value for name, value in zip(names, given, strict=True) if name.startswith("centre")]
        reach = abs(1 / (given[0] or 1) if names[0].startswith("slope") else given[0])
        return np.add.outer(centres, reach * np.linspace(-5, 5, 41)).ravel()


def fuzzy_set(shape: str, *parameters: float) -> FuzzySet:
    """For example `fuzzy_set("triangle", 0, 5, 10)`. docs/rule-bases.md lists the shapes."""
    return FuzzySet(shape, tuple(map(float, parameters)))


EVERYTHING = fuzzy_set("ramp", -2e25, -1e25)
