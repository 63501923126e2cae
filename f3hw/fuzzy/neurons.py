"""Neurons: flip-flops whose state is held, and the classical curves to compare them with."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from f3hw.arrays import Floats
from f3hw.errors import choose, require
from f3hw.fuzzy import flipflops

DEFAULT_Q_AND_P: dict[str, tuple[float, float | None]] = {
    "jk-algebraic": (0.20, None),
    "d-algebraic": (0.97, None),
    "jk-lukasiewicz": (0.30, None),
    "d-lukasiewicz": (0.18, None),
    "jk-trigonometric": (0.15, None),
    "d-trigonometric": (0.64, None),
    "jk-yager": (0.06, 2.13),
    "d-yager": (0.24, 1.91),
    "jk-dombi": (0.24, 5.00),
    "d-dombi": (0.22, 5.24),
    "jk-hamacher": (0.29, 5.27),
    "d-hamacher": (0.45, 5.45),
}

# Each curve, and how far from 0 it bends.
CLASSICAL: dict[str, tuple[Callable[[Floats], Floats], float]] = {
    "tanh": (np.tanh, 8.0),
    "logistic": (lambda x: (1 + np.tanh(x / 2)) / 2, 16.0),
    "relu": (lambda x: np.maximum(x, 0), 1.0),
}


@dataclass(frozen=True)
class Neuron:
    """A callable curve. A flip-flop neuron clamps its argument to [0, 1]."""

    name: str
    q: float | None = None
    p: float | None = None

    def __post_init__(self) -> None:
        if self.name in CLASSICAL:
            require(self.q is None and self.p is None, f"Q and p of {self.name}", "None", (self.q, self.p))
        else:
            holds = isinstance(self.q, Real) and 0 <= self.q <= 1
            require(holds, f"Q of the {self.flipflop.name} neuron", "a number from 0 to 1", self.q)

    @property
    def flipflop(self) -> flipflops.FlipFlop:
        return flipflops.flipflop(self.name, self.p)

    @property
    def domain(self) -> tuple[float, float]:
        """The interval outside which the curve is a straight line."""
        if self.name in CLASSICAL:
            _, reach = CLASSICAL[self.name]
            return -reach, reach
        return 0.0, 1.0

    @property
    def bounded(self) -> bool:
        return self.name != "relu"

    def __call__(self, x: ArrayLike) -> Floats:
        x = np.asarray(x, dtype=float)
        if self.name in CLASSICAL:
            curve, _ = CLASSICAL[self.name]
            return curve(x)
        flipflop = self.flipflop
        return flipflop.held_in(flipflop.norm, np.clip(x, 0, 1), self.q)


def neuron(name: str | None = None, q: float | None = None, p: float | None = None) -> Neuron:
    """The neuron called `name`. Twelve have a default Q and p; the other flip-flop neurons need them."""
    name = choose("neuron", name or "jk-trigonometric", (*DEFAULT_Q_AND_P, *CLASSICAL, *flipflops.NAMES))
    default_q, default_p = DEFAULT_Q_AND_P.get(name, (None, None))
    return Neuron(name, default_q if q is None else q, default_p if p is None else p)
