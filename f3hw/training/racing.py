"""The default algorithm: race many starts, then mutate the winners with few clones and long LM runs.

Textbook BMAM compares clones after four iterations, long before a redrawn neuron can pay off, and starves
the long runs that smooth problems need. Here a clone runs for as long as it may still overtake its parent.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from f3hw.arrays import Floats
from f3hw.training.local import Descent
from f3hw.training.mutation import Plan
from f3hw.training.problem import Population
from f3hw.training.search import Algorithm, Search

# A race only has to rank its starts, so its runs begin short and give up early.
_FIRST_ITERATIONS = 12
_RACE_TOLERANCE = 1e-2
# A winner is worth a longer run, and a given start, which is one individual, a more patient one.
_FINISH = Descent(iterations=48, tolerance=5e-3)
_POLISH = Descent(iterations=48, tolerance=2e-3)
# A redrawn clone starts far behind, so it may run long, but only while it closes the gap to its parent.
_CATCH_UP = Descent(iterations=96, tolerance=2e-3, gap_tolerance=0.08)
_MUTATION = Plan(clones=2, visits=2, inner=_CATCH_UP, outer=_FINISH)
# The last lineage gives way to the leader, which deepens the search, or to a newcomer, which widens it.
_GENERATIONS_PER_REPLACEMENT = 2
_LEADER_CHANCE = 0.5
_NEWCOMER_FINALISTS = 2


def race(search: Search, starts: int, finalists: int) -> Population:
    """Successive halving: the better half runs twice as long."""
    iterations = _FIRST_ITERATIONS
    population = search.draw(starts, Descent(iterations=iterations))
    while len(population) > finalists:
        iterations *= 2
        survivors = population.best(max(finalists, len(population) // 2))
        population = search.apply(survivors, Plan(outer=Descent(iterations=iterations, tolerance=_RACE_TOLERANCE)))
    return population


def sprint(starts: int, finalists: int) -> Algorithm:
    """One generation: a race, and a longer run for its finalists."""

    def algorithm(search: Search) -> Iterator[None]:
        search.apply(race(search, starts, finalists), Plan(outer=_FINISH))
        yield

    return algorithm


@dataclass(frozen=True)
class Racing:
    """The first generation only polishes `start`, if there is one."""

    start: Floats | None = None
    starts: int = 16
    lineages: int = 4
    offspring: int = 4

    def __call__(self, search: Search) -> Iterator[None]:
        parents = search.best
        if self.start is not None:
            parents = search.apply(Population.of(self.start[None]), Plan(outer=_POLISH))
            yield
        parents = (parents + race(search, self.starts, self.lineages)).best(self.lineages)
        while True:
            for _ in range(_GENERATIONS_PER_REPLACEMENT):
                yield
                parents = self._best_offspring(search, parents)
            if self.lineages > 1:
                parents = parents[:-1] + self._replacement(search, parents)

    def _best_offspring(self, search: Search, parents: Population) -> Population:
        """The best mutant of each lineage, in order of error."""
        lineages = np.arange(self.lineages)
        children = search.apply(parents[np.tile(lineages, self.offspring)], _MUTATION)
        winners = children.fitness["error"].reshape(self.offspring, -1).argmin(axis=0)
        return children[winners * self.lineages + lineages].best()

    def _replacement(self, search: Search, parents: Population) -> Population:
        if search.rng.random() < _LEADER_CHANCE:
            return parents[:1]
        return race(search, self.starts, _NEWCOMER_FINALISTS).best(1)
