"""Functions of one sum. Each becomes one table, so its shape costs next to nothing."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Protocol

import numpy as np

from f3hw.arrays import Floats
from f3hw.fuzzy.curves import evaluate
from f3hw.fuzzy.neurons import Neuron

KNOT_FILL = 0.96  # of a spline's knots, by the rows' sums. The rest is room for training to move them.
_SAMPLES_PER_KNOT = 4  # to fit a spline to a function: enough for a cubic


class Curve(Protocol):
    @property
    def size(self) -> int:
        """About how many bends it has."""

    def __call__(self, sums: Floats) -> Floats: ...


class _SmoothStep(Neuron):
    """The integral of a quadratic B-spline. Evenly spaced, these span the cubic splines.

    The search uses them in place of flip-flop neurons, because their fit has no local minima.
    """

    domain = (-1.5, 1.5)

    def __post_init__(self) -> None:
        pass

    def __call__(self, x: Any) -> Floats:
        x = np.clip(x, *self.domain)
        outer = np.maximum(np.abs(x) - 0.5, 0)
        return 0.5 + x * (0.75 - x * x / 3) + np.sign(x) * outer * outer * outer / 2


STEP = _SmoothStep("smooth step")


@dataclass(frozen=True, eq=False)
class NeuronGroup:
    """level + slope × s + Σ height × neuron(gain × s + offset): a curve that can be trained."""

    neuron: Neuron
    gains: Floats
    offsets: Floats
    heights: Floats
    slope: float = 0.0
    level: float = 0.0

    @property
    def size(self) -> int:
        return len(self.heights)

    @property
    def is_spline(self) -> bool:
        return self.neuron is STEP

    def __call__(self, sums: Floats) -> Floats:
        arguments = sums[:, None] * self.gains + self.offsets
        responses = evaluate(self.neuron, arguments.ravel()).reshape(arguments.shape)
        return self.level + self.slope * sums + (responses * self.heights).sum(axis=1)

    def rescaled(self, zero: float, unit: float) -> "NeuronGroup":
        """(self − zero) / unit"""
        return replace(self, heights=self.heights / unit, slope=self.slope / unit, level=(self.level - zero) / unit)


@cache
def _spline_basis(knots: int) -> tuple[np.ndarray, ...]:
    gains = np.full(knots, (knots - 2) / 2)
    offsets = (knots - 1) / 2 - np.arange(knots)
    points = np.linspace(-KNOT_FILL, KNOT_FILL, _SAMPLES_PER_KNOT * knots)
    basis = np.column_stack([STEP(points[:, None] * gains + offsets), points, np.ones_like(points)])
    return gains, offsets, points, np.linalg.pinv(basis, rcond=1e-9)


def spline(function: Callable[[Floats], Floats], knots: int) -> NeuronGroup:
    """The cubic spline that is nearest to a function on [−1, 1]."""
    gains, offsets, points, projection = _spline_basis(knots)
    *heights, slope, level = projection @ function(points)
    return NeuronGroup(STEP, gains, offsets, np.array(heights), slope, level)
