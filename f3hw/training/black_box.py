"""A problem that is only an objective, for the GA."""

from collections.abc import Callable, Sequence

import numpy as np

from f3hw.arrays import Floats
from f3hw.training.mutation import Plan
from f3hw.training.problem import UNLIMITED, Population


class BlackBox:
    """Minimises `objective` within `bounds`, which are (2, parameter). It can measure individuals, and no more."""

    residuals = 1

    def __init__(self, objective: Callable[[Floats], float], bounds: Floats) -> None:
        self.objective = objective
        self.bounds = bounds
        self.halt = np.zeros(1, dtype=np.int64)
        self.genes: Sequence[Sequence[int]] = [[parameter] for parameter in range(bounds.shape[1])]

    def prepare(self) -> None:
        """There is nothing to compile."""

    def improve(self, population: Population, plan: Plan, max_evaluations: int = UNLIMITED) -> None:
        errors = np.array([self.objective(genome) for genome in population.genomes], dtype=float)
        population.fitness["error"] = population.fitness["squares"] = np.where(np.isnan(errors), np.inf, errors)
        population.fitness["evaluations"] = 1
