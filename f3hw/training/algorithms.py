"""The published algorithms, composed from the same few parts."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from f3hw.arrays import Floats
from f3hw.training.local import Descent, Method
from f3hw.training.mutation import Plan
from f3hw.training.problem import Population
from f3hw.training.search import Algorithm, Search

_FLIPS_PER_CHILD = 1.5  # bits, on average: more explore further, and keep less of what the parents found
_STANDSTILL = 1e-9  # a generation that moves no parameter by this share of its value has converged
_TINY = 1e-300  # keeps a bound of no width from dividing by zero


def transfer_genes(search: Search, population: Population, transfers: int) -> Population:
    """Copy single genes from the better half of the population to the worse half."""
    genes = search.problem.genes
    half = len(population) // 2
    for _ in range(transfers):
        population = population.best()
        donor = search.rng.integers(half)
        recipient = search.rng.integers(half, len(population))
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
        rng = search.rng
        low, high = search.problem.bounds
        place_values = 2 ** np.arange(self.bits)[::-1]
        top_code = 2**self.bits - 1
        length = len(low) * self.bits

        def measure(strings: np.ndarray) -> Floats:
            codes = strings.reshape(len(strings), -1, self.bits) @ place_values
            population = Population.of(low + (high - low) * codes / top_code)
            return search.apply(population, Plan()).fitness["error"]

        strings = rng.random((self.individuals, length)) < 0.5
        if self.start is not None:
            codes = np.rint((self.start - low) / np.maximum(high - low, _TINY) * top_code).astype(int)
            strings[0] = (codes[:, None] & place_values).ravel() > 0
        while True:
            errors = measure(strings)
            for _ in range(self.broods):
                children = _cross(rng, strings)
                children ^= rng.random(strings.shape) < _FLIPS_PER_CHILD / length
                errors = np.hstack([errors, measure(children)])
                survivors = np.argsort(errors, kind="stable")[: self.individuals]
                strings = np.vstack([strings, children])[survivors]
                errors = errors[survivors]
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
            if np.allclose(before, individual.genomes, rtol=_STANDSTILL, atol=0):
                return


# A memetic mutation runs its search on every clone, so that one is the shorter.
_INNER_ITERATIONS = 4
_OUTER = Descent(Method.LM.value, iterations=7)
# In a generation of a local search alone. The other methods' iterations cost less than LM's, and gain less.
_LM_ITERATIONS = 20
_GRADIENT_ITERATIONS = 200


def _memetic(method: Method) -> Bacterial:
    return Bacterial(inner=Descent(method.value, _INNER_ITERATIONS), outer=_OUTER)


def _alone(method: Method) -> Alone:
    return Alone(Descent(method.value, _LM_ITERATIONS if method is Method.LM else _GRADIENT_ITERATIONS))


PUBLISHED: dict[str, Algorithm] = {
    "pbga": PseudoBacterial(),
    "bea": Bacterial(),
    "bma": Bacterial(outer=_OUTER),
    "bmam": _memetic(Method.LM),
    "3bma": _memetic(Method.LM),
    **{f"3bma-{method.name.lower()}": _memetic(method) for method in Method},
    "ga": Genetic(),
    **{method.name.lower(): _alone(method) for method in Method},
}
