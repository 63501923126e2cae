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

# More landmarks follow a set more closely, and enlarge every grid that holds them.
_LANDMARKS_BETWEEN_CORNERS = 33
_LANDMARK_OFFSETS = np.linspace(-5, 5, 41)  # from the centre of a set without corners, in its widths


def _ramp(x: Floats, foot: float, shoulder: float, rising: bool) -> Floats:
    """Not yet clipped to [0, 1]. A vertical edge belongs to the set."""
    if foot == shoulder:
        return (x >= foot if rising else x <= foot).astype(float)
    return (x - foot) * (1 / (shoulder - foot))


def _smooth_ramp(x: Floats, foot: float, shoulder: float, rising: bool) -> Floats:
    return intensify(_ramp(x, foot, shoulder, rising).clip(0, 1))


def _s(x: Floats, a: float, b: float) -> Floats:
    return _smooth_ramp(x, a, b, rising=True)


def _z(x: Floats, a: float, b: float) -> Floats:
    return _smooth_ramp(x, b, a, rising=False)


def _pi(x: Floats, a: float, b: float, c: float, d: float) -> Floats:
    return _s(x, a, b) * _z(x, c, d)


def intensify(degree: Floats) -> Floats:
    return np.where(degree <= 0.5, 2 * degree**2, 1 - 2 * (1 - degree) ** 2)


def _gaussian(x: Floats, sigma: float, centre: float) -> Floats:
    return np.exp(-0.5 * ((x - centre) / sigma) ** 2)


def _two_gaussians(x: Floats, sigma1: float, centre1: float, sigma2: float, centre2: float) -> Floats:
    left = _gaussian(np.minimum(x, centre1), sigma1, centre1)
    right = _gaussian(np.maximum(x, centre2), sigma2, centre2)
    return left * right


def _bell(x: Floats, width: float, slope: float, centre: float) -> Floats:
    return 1 / (1 + np.abs((x - centre) / width) ** (2 * slope))


def _sigmoid(x: Floats, slope: float, centre: float) -> Floats:
    return 1 / (1 + np.exp(-slope * (x - centre)))


def _sigmoid_difference(x: Floats, slope1: float, centre1: float, slope2: float, centre2: float) -> Floats:
    return np.abs(_sigmoid(x, slope1, centre1) - _sigmoid(x, slope2, centre2))


def _sigmoid_product(x: Floats, slope1: float, centre1: float, slope2: float, centre2: float) -> Floats:
    return _sigmoid(x, slope1, centre1) * _sigmoid(x, slope2, centre2)


class _Shape(NamedTuple):
    parameters: str
    formula: Callable[..., Floats] | None = None
    corners: Callable[..., Corners] | None = None  # of the trapezoid that it is, or that it rounds off
    nonzero: tuple[int, ...] = ()  # the indices of the parameters that the formula divides by


SHAPES = {
    "triangle": _Shape("a b c", corners=lambda a, b, c: (a, b, b, c)),
    "trapezoid": _Shape("a b c d", corners=lambda a, b, c, d: (a, b, c, d)),
    "ramp": _Shape("foot shoulder", corners=lambda a, b: (a, b, inf, inf) if a <= b else (-inf, -inf, b, a)),
    "singleton": _Shape("value", corners=lambda a: (a, a, a, a)),
    "s": _Shape("a b", _s, corners=lambda a, b: (a, b, inf, inf)),
    "z": _Shape("a b", _z, corners=lambda a, b: (-inf, -inf, a, b)),
    "pi": _Shape("a b c d", _pi, corners=lambda a, b, c, d: (a, b, c, d)),
    "gaussian": _Shape("sigma centre", _gaussian, nonzero=(0,)),
    "two-gaussians": _Shape("sigma1 centre1 sigma2 centre2", _two_gaussians, nonzero=(0, 2)),
    "bell": _Shape("width slope centre", _bell, nonzero=(0,)),
    "sigmoid": _Shape("slope centre", _sigmoid),
    "sigmoid-difference": _Shape("slope1 centre1 slope2 centre2", _sigmoid_difference),
    "sigmoid-product": _Shape("slope1 centre1 slope2 centre2", _sigmoid_product),
}


@dataclass(frozen=True)
class FuzzySet:
    """Callable on scalars and arrays. The parameters are in the order of a .fis file."""

    shape: str
    parameters: tuple[float, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "shape", choose("shape", self.shape, SHAPES))
        shape = SHAPES[self.shape]
        names = shape.parameters.split()
        given = self.parameters
        subject = f"the parameters of a {self.shape} set"
        is_complete = len(given) == len(names) and all(map(isfinite, given))
        require(is_complete, subject, f"the numbers {', '.join(names)}", given)
        corners = list(self.corners or ())
        require(corners == sorted(corners), subject, "in rising order", given)
        for index in shape.nonzero:
            require(given[index] != 0, f"the {names[index]} of a {self.shape} set", "other than 0", given[index])

    @property
    def corners(self) -> Corners | None:
        """Where it leaves 0, reaches 1, leaves 1 and reaches 0, if it does."""
        corners = SHAPES[self.shape].corners
        return corners(*self.parameters) if corners else None

    @property
    def is_trapezoid(self) -> bool:
        return SHAPES[self.shape].formula is None

    def __call__(self, x: ArrayLike) -> Floats:
        x = np.asarray(x, dtype=float)
        formula = SHAPES[self.shape].formula
        if formula:
            with np.errstate(over="ignore", divide="ignore"):
                return formula(x, *self.parameters)[()]
        a, b, c, d = cast(Corners, self.corners)
        return np.minimum(_ramp(x, a, b, rising=True), _ramp(x, d, c, rising=False)).clip(0, 1)

    def landmarks(self) -> Floats:
        """Points that a grid needs in order to follow the set, however narrow it is."""
        if self.corners:
            finite = [corner for corner in self.corners if isfinite(corner)]
            return np.hstack([finite, np.linspace(finite[0], finite[-1], _LANDMARKS_BETWEEN_CORNERS)])
        names = SHAPES[self.shape].parameters.split()
        centres = [value for name, value in zip(names, self.parameters, strict=True) if name.startswith("centre")]
        first = self.parameters[0]
        width = 1 / (first or 1) if names[0].startswith("slope") else first
        return np.add.outer(centres, abs(width) * _LANDMARK_OFFSETS).ravel()


def fuzzy_set(shape: str, *parameters: float) -> FuzzySet:
    """For example `fuzzy_set("triangle", 0, 5, 10)`. docs/rule-bases.md lists the shapes."""
    return FuzzySet(shape, tuple(map(float, parameters)))


EVERYTHING = fuzzy_set("ramp", -2e25, -1e25)  # 1 at any value that a variable takes
