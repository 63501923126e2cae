"""What the algorithms see: individuals, and a problem that can improve them."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from f3hw.arrays import Floats, Ints
from f3hw.models.trainable import Rows
from f3hw.training.local import Descent, Method
from f3hw.training.mutation import FITNESS, Plan, work
from f3hw.training.objective import Objective

UNLIMITED = 2**62  # evaluations, as a number that a kernel's int64 holds


@dataclass
class Population:
    genomes: Floats
    fitness: np.ndarray

    @classmethod
    def of(cls, genomes: Floats) -> "Population":
        """Individuals that have not been measured yet."""
        fitness = np.zeros(len(genomes), dtype=FITNESS)
        fitness["error"] = fitness["squares"] = np.inf
        return cls(np.array(genomes, dtype=float, order="C"), fitness)

    def __len__(self) -> int:
        return len(self.genomes)

    def __getitem__(self, which: Any) -> "Population":
        return Population(self.genomes[which], self.fitness[which])

    def __add__(self, other: "Population") -> "Population":
        return Population(np.vstack([self.genomes, other.genomes]), np.hstack([self.fitness, other.fitness]))

    def best(self, count: int | None = None) -> "Population":
        """A copy of the `count` best, in order."""
        return self[np.argsort(self.fitness["error"], kind="stable")[:count]]


class Problem(Protocol):
    genes: Sequence[Sequence[int]]  # the parameters of each gene, as gene transfer copies them
    bounds: Floats  # (2, parameter): the box that the binary GA searches
    residuals: int
    halt: Ints

    def prepare(self) -> None:
        """Compile, so that the clock of a search need not include it."""

    def improve(self, population: Population, plan: Plan, max_evaluations: int = UNLIMITED) -> None:
        """Carry out `plan` on each individual, in place, with at most `max_evaluations` evaluations each."""


class LeastSquares:
    """A problem whose model implements `models.trainable`. Any number of threads may use it at once."""

    def __init__(
        self,
        make_model: Callable[[], Any],
        rows: Rows,
        genes: Sequence[Sequence[int]],
        bounds: Floats,
        free: Ints,
        mutable_genes: int | None = None,
    ) -> None:
        self.rows = rows
        self.genes = genes
        self.bounds = bounds
        self.free = free
        self.residuals = int(np.count_nonzero(rows.row_weights)) * rows.targets.shape[1]
        self.decay = np.zeros(bounds.shape[1])
        self.halt = np.zeros(1, dtype=np.int64)
        self._make_model = make_model
        self._mutable_genes = mutable_genes or len(genes)
        self._per_thread = threading.local()

    def _objective(self, free: Ints | None = None) -> Objective:
        """This thread's objective. `free` narrows it to a subset of the free parameters."""
        if not hasattr(self._per_thread, "objective"):
            model = self._make_model()
            self._per_thread.objective = Objective.of(model, self.rows, self.free, self.decay, self.halt)
        objective = self._per_thread.objective
        return objective if free is None else objective._replace(free=free)

    def prepare(self) -> None:
        self.improve(Population.of(self.bounds[:0]), Plan())

    def improve(self, population: Population, plan: Plan, max_evaluations: int = UNLIMITED) -> None:
        objective = self._objective()
        work(objective, population.genomes, population.fitness, self._mutable_genes, plan, max_evaluations, False)

    def descend(
        self,
        parameters: Floats,
        iterations: int,
        tolerance: float = 1e-3,
        free: Ints | None = None,
        damping: float = 0.0,
    ) -> tuple[Floats, float]:
        """LM on the `free` parameters, a subset of the problem's. Returns them all, and E."""
        individual = Population.of(parameters[None])
        individual.fitness["damping"] = damping
        plan = Plan(outer=Descent(Method.LM.value, iterations, tolerance))
        work(self._objective(free), individual.genomes, individual.fitness, 0, plan, UNLIMITED, False)
        return individual.genomes[0], float(individual.fitness["error"][0])

    def normal_equations(self, parameters: Floats, free: Ints | None = None) -> tuple[Floats, Floats]:
        """JᵀJ and Jᵀe over the free parameters, decay included."""
        individual = Population.of(parameters[None])
        objective = self._objective(free)
        work(objective, individual.genomes, individual.fitness, 0, Plan(), UNLIMITED, True)
        size = len(objective.free)
        upper = np.triu(objective.normal[:size, :size])
        return upper + np.triu(upper, 1).T, objective.normal[:size, size].copy()
