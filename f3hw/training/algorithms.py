"""The published algorithms, composed from the same few parts."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from f3hw.arrays import Floats
from f3hw.training.local import Descent, Method
from f3hw.training.mutation import Plan
from f3hw.training.problem import Population
from f3hw.training.search import Algorithm, Search


def transfer_genes(search: Search, population: Population, transfers: int) -> Population:
    """Copy single genes from the better half of the population to the worse half."""
    genes, half = search.problem.genes, len(population) // 2
    for _ in range(transfers):
        population = population.best()
        donor, recipient = search.rng.integers(half), search.rng.integers(half, len(population))
        gene = list(genes[int(search.rng.integers(len(genes)))])
        population.genomes[recipient, gene] = population.genomes[donor, gene]
        search.apply(population[recipient : recipient + 1], Plan())
    return population


def _cross(rng: np.random.Generator, parents: np.ndarray) -> np.ndarray:
    """As many children as parents, by two-point crossover of random pairs."""
    count, length = parents.shape
    cuts = np.sort(rng.integers(length + 1, size=(count, 2)), axis=1)
    between = (cuts[:, :1] <= np.arange(length)) & (np.arange(length) < cuts[:, 1:])
    return np.where(between, parents[rng.permutation(count)], parents)


@dataclass(frozen=True)
class Bacterial:
    """Bacterial mutation, a local search, then gene transfer. `inner` makes the mutation memetic."""

    individuals: int = 5
    clones: int = 5
    inner: Descent = Descent()
    outer: Descent = Descent()
    transfers: int = 3

    def __call__(self, search: Search) -> Iterator[None]:
        population = search.draw(self.individuals)
        while True:
            search.apply(population, Plan(clones=self.clones, inner=self.inner, outer=self.outer))
            population = transfer_genes(search, population, self.transfers)
            yield


@dataclass(frozen=True)
class PseudoBacterial:
    """Bacterial mutation, then crossover and selection."""

    individuals: int = 5
    clones: int = 5

    def __call__(self, search: Search) -> Iterator[None]:
        population = search.draw(self.individuals)
        while True:
            search.apply(population, Plan(clones=self.clones))
            children = search.apply(Population.of(_cross(search.rng, population.genomes)), Plan())
            population = (population + children).best(self.individuals)
            yield


@dataclass(frozen=True)
class Genetic:
    """A binary-coded GA: crossover and mutation double the population, and the better half survives."""

    individuals: int = 64
    bits: int = 12
    broods: int = 10  # doublings in what counts as a generation, which makes one about as long as BEA's
    start: Floats | None = None  # one of the first individuals

    def __call__(self, search: Search) -> Iterator[None]:
        (low, high), rng = search.problem.bounds, search.rng
        place_values, length = 2 ** np.arange(self.bits)[::-1], len(low) * self.bits

        def decode(strings: np.ndarray) -> Population:
            codes = strings.reshape(len(strings), -1, self.bits) @ place_values
            return Population.of(low + (high - low) * codes / (2**self.bits - 1))

        strings = rng.random((self.individuals, length)) < 0.5
        if self.start is not None:
            codes = np.rint((self.start - low) / np.maximum(high - low, 1e-300) * (2**self.bits - 1)).astype(int)
            strings[0] = (codes[:, None] & place_values).ravel() > 0
        while True:
            errors = search.apply(decode(strings), Plan()).fitness["error"]
            for _ in range(self.broods):
                children = _cross(rng, strings) ^ (rng.random(strings.shape) < 1.5 / length)
                errors = np.hstack([errors, search.apply(decode(children), Plan()).fitness["error"]])
                survivors = np.argsort(errors, kind="stable")[: self.individuals]
                strings, errors = np.vstack([strings, children])[survivors], errors[survivors]
            yield


@dataclass(frozen=True)
class Alone:
    """One local search from one random start. A generation is one `descent`."""

    descent: Descent

    def __call__(self, search: Search) -> Iterator[None]:
        individual = search.draw(1)
        while True:
            before = individual.genomes.copy()
            search.apply(individual, Plan(outer=self.descent))
            yield
            if np.allclose(before, individual.genomes, rtol=1e-9, atol=0):
                return


def _runs(method: Method, iterations: int) -> Descent:
    return Descent(method.value, iterations)


_LM = Method.LM
PUBLISHED: dict[str, Algorithm] = {
    "pbga": PseudoBacterial(),
    "bea": Bacterial(),
    "bma": Bacterial(outer=_runs(_LM, 7)),
    "bmam": Bacterial(inner=_runs(_LM, 4), outer=_runs(_LM, 7)),
    "3bma": Bacterial(inner=_runs(_LM, 4), outer=_runs(_LM, 7)),
    **{f"3bma-{way.name.lower()}": Bacterial(inner=_runs(way, 4), outer=_runs(_LM, 7)) for way in Method},
    "ga": Genetic(),
    **{way.name.lower(): Alone(_runs(way, 20 if way is _LM else 200)) for way in Method},
}
