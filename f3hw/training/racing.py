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


def race(search: Search, starts: int, finalists: int) -> Population:
    """Successive halving: the better half runs twice as long."""
    iterations = 12
    field = search.draw(starts, Descent(iterations=iterations))
    while len(field) > finalists:
        iterations *= 2
        plan = Plan(outer=Descent(iterations=iterations, tolerance=1e-2))
        field = search.apply(field.best(max(finalists, len(field) // 2)), plan)
    return field


def sprint(starts: int, finalists: int) -> Algorithm:
    """One generation: a race, and a longer run for its finalists."""

    def algorithm(search: Search) -> Iterator[None]:
        search.apply(race(search, starts, finalists), Plan(outer=Descent(iterations=48, tolerance=5e-3)))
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
            polish = Plan(outer=Descent(iterations=48, tolerance=2e-3))
            parents = search.apply(Population.of(self.start[None]), polish)
            yield
        parents = (parents + race(search, self.starts, self.lineages)).best(self.lineages)
        inner = Descent(iterations=96, tolerance=2e-3, promise=0.08)
        plan = Plan(clones=2, visits=2, inner=inner, outer=Descent(iterations=48, tolerance=5e-3))
        while True:
            for _ in range(2):
                yield
                brood = search.apply(parents[np.tile(np.arange(self.lineages), self.offspring)], plan)
                winners = brood.fitness["error"].reshape(self.offspring, -1).argmin(axis=0)
                parents = brood[winners * self.lineages + np.arange(self.lineages)].best()
            # The last lineage gives way, to the leader or to a newcomer.
            if self.lineages > 1:
                heir = parents[:1] if search.rng.random() < 0.5 else race(search, self.starts, 2).best(1)
                parents = parents[:-1] + heir
