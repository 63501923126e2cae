"""The test functions of the fuzzy flip-flop literature, and the demo's dew point."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy import cos, exp, hypot, pi, sin

from f3hw.arrays import Floats


@dataclass(frozen=True)
class Function:
    formula: Callable[..., Floats]
    ranges: tuple[tuple[float, float], ...]
    rows: int
    on_grid: bool = True

    def at(self, unit: Floats) -> Floats:
        """The function at points of the unit cube, stretched over its ranges."""
        return self.formula(*self.stretch(unit).T)

    def stretch(self, unit: Floats) -> Floats:
        low, high = np.array(self.ranges).T
        return low + (high - low) * unit

    def sample(self) -> tuple[Floats, Floats]:
        """The usual training rows, as x and y."""
        inputs = len(self.ranges)
        if self.on_grid:
            axis = np.linspace(0, 1, round(self.rows ** (1 / inputs)))
            unit = np.stack(np.meshgrid(*[axis] * inputs), axis=-1).reshape(-1, inputs)
        else:
            unit = np.random.default_rng(0).random((self.rows, inputs))
        return self.stretch(unit), self.at(unit)


def dew_point(celsius: Floats, percent: Floats) -> Floats:
    """The Magnus formula."""
    b, c = 17.62, 243.12
    gamma = np.log(percent / 100) + b * celsius / (c + celsius)
    return c * gamma / (b - gamma)


def _2dtrig1(a: Floats, b: Floats) -> Floats:
    radius = hypot(a, b)
    return cos(np.arctan(a / b)) * exp(-radius / 50) * sin(radius / 10) ** 3


def _6iv(a: Floats, b: Floats, c: Floats, d: Floats, e: Floats, f: Floats) -> Floats:
    return a + np.sqrt(b) + c * d + 2 * exp(2 * (e - f))


_SQUARE = ((-20.0, 20.0),) * 2
FUNCTIONS = {
    "1sin": Function(lambda x: sin(0.07 * x) / 2 + 0.5, ((1, 100),), 100),
    "2sin": Function(lambda x: sin(0.2 * x) * sin(0.07 * x) / 2 + 0.5, ((1, 100),), 100),
    "2dtrig1": Function(_2dtrig1, _SQUARE, 1600),
    "2dtrig2": Function(lambda a, b: sin(5 * a) ** 5 * cos(5 * b) ** 3 / 2 + 0.5, ((0, 1),) * 2, 1600),
    "2dtrig3": Function(lambda a, b: exp(-(a**2 + b**2) / 100) * cos(hypot(a, b) / 2), _SQUARE, 1600),
    "1iv": Function(lambda x: sin(x) * exp(cos(2.7 * x)), ((0, 3 * pi),), 100),
    "2iv": Function(lambda a, b: sin(0.5 * a) ** 5 * cos(0.7 * b), ((0, 3 * pi),) * 2, 200, on_grid=False),
    "6iv": Function(_6iv, ((1, 5), (1, 5), (0, 4), (0, 0.6), (0, 1), (0, 1.2)), 200, on_grid=False),
    "dew-point": Function(dew_point, ((-10, 50), (10, 100)), 2000, on_grid=False),
}
FUNCTIONS["6iv-500"] = replace(FUNCTIONS["6iv"], rows=500)
