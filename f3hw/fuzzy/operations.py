"""Hedges, complements, α-cuts and the composition of relations."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from f3hw.arrays import Floats, Mask
from f3hw.errors import choose, require
from f3hw.fuzzy.norms import Norm, degrees
from f3hw.fuzzy.sets import intensify

Hedge = float | Literal["intensify"]  # a number is a power
HEDGES: dict[str, Hedge] = {"very": 2.0, "somewhat": 0.5, "intensify": "intensify"}


def hedged(hedge: Hedge, degree: Floats) -> Floats:
    return intensify(degree) if hedge == "intensify" else degree**hedge


@dataclass(frozen=True)
class Complement:
    """Callable on scalars and arrays."""

    name: str = "standard"
    p: float | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", choose("complement", self.name, ("standard", "sugeno", "yager")))
        subject = f"p of the {self.name} complement"
        if self.name == "standard":
            require(self.p is None, subject, "None", self.p)
        else:
            bound = -1 if self.name == "sugeno" else 0
            require(self.p is not None and bound < self.p < np.inf, subject, f"above {bound}", self.p)

    def __call__(self, degree: ArrayLike) -> Floats:
        a = degrees(degree)
        p = self.p or 0  # the standard complement is Sugeno's with p = 0
        if self.name == "yager":
            return (1 - a**p) ** (1 / p)
        return (1 - a) / (1 + p * a)


def complement(name: str = "standard", p: float | None = None) -> Complement:
    """1 − μ, Sugeno's (1 − μ) / (1 + pμ), or Yager's (1 − μ^p)^(1/p)."""
    return Complement(name, p)


def alpha_cut(memberships: ArrayLike, alpha: float, strong: bool = False) -> Mask:
    """Which elements belong to a degree of at least `alpha`, or with `strong` of more."""
    return degrees(memberships) > degrees(alpha) if strong else degrees(memberships) >= degrees(alpha)


def compose(first: ArrayLike, second: ArrayLike, norm: Norm | str = "standard") -> Floats:
    """The sup-T composition of two relations, or of a set and a relation. Shapes are as in a matrix product."""
    a, b = degrees(first), degrees(second)
    gate = Norm(norm) if isinstance(norm, str) else norm
    shapes_match = b.ndim in (1, 2) and a.shape[-1:] == b.shape[:1]
    require(shapes_match, "the relations' shapes", "(m, n) and (n, k)", (a.shape, b.shape))
    result = np.zeros(a.shape[:-1] + b.shape[1:])
    for column, row in zip(np.moveaxis(a, -1, 0), b, strict=True):
        result = np.maximum(result, gate.t(column[..., None] if b.ndim == 2 else column, row))
    return result
