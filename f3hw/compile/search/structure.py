"""The search for a graph: mutate, train, round, and keep whatever promises the fewest cells."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from f3hw.arrays import Floats
from f3hw.compile.search.digits import Rounding, Steps
from f3hw.compile.search.estimate import Estimate
from f3hw.compile.search.graph import Graph, Probe, normalized
from f3hw.compile.search.mutations import Mutator, additive
from f3hw.compile.search.networks import Unrolled
from f3hw.models.trainable import Rows
from f3hw.training.network_problem import NetworkProblem

_MODEL_SHARE = 0.75  # of the allowance. A graph with more error is judged at a looser allowance, and penalised.
_LINEAGES = (16, 8, 4, 2)
_MOST_PARAMETERS = 400


@dataclass(frozen=True)
class Individual:
    graph: Graph
    probe: Probe
    error: float
    score: float  # the cells expected, times a penalty if the graph is not accurate enough
    price: float  # of the whole allowance, in cells


class Workshop:
    """Trains and judges graphs on some rows. Its `work` is a model of the seconds spent, so that runs repeat."""

    def __init__(
        self, x: Floats, y: Floats, row_weights: Floats, steps: Steps, allowance: float, products: bool
    ) -> None:
        self.x, self.y, self.steps, self.allowance, self.work = x, y, steps, allowance, 0.0
        self._rows, self._products = Rows.of(x, y, row_weights), products

    def _bar(self, error: float) -> float:
        return max(self.allowance, error / _MODEL_SHARE)

    def finish(self, graph: Graph, price: float, iterations: int = 16, worst: float = np.inf) -> Individual | None:
        """Train a graph and round its weights. None if its error is still above `worst`."""
        graph = normalized(graph, Probe(graph, self.x))
        unrolled = Unrolled.of(graph)
        (edges, others), parameters = unrolled.places(), unrolled.network.parameters
        free, count, units = sorted([*edges.values(), *others]), self.y.size, len(unrolled.network.units)
        problem = NetworkProblem(unrolled.network, self._rows, framed=False, free=np.array(free))
        problem.decay[free] = 0.004 * self.allowance * count / np.maximum(parameters[free] ** 2, 1)
        self.work += 4e-4 + 2e-4 * len(graph.nodes)

        def train(start: Floats, limit: int) -> tuple[Floats, float]:
            self.work += limit * (
                count * (1.6e-9 * units + 6e-12 * len(free) * (len(free) + 60)) + 3e-12 * len(free) ** 3
            )
            reached, error = problem.descend(start, limit, 0.02, np.array(free), 3e-4 * count)
            return reached, (error - (problem.decay * reached**2).sum()) / count

        parameters, error = train(parameters, iterations)
        if not error < worst:
            return None
        trained, bar = unrolled.with_parameters(parameters), self._bar(error)
        rounding = Rounding(trained, Probe(trained, self.x), self.steps, edges, price / bar)
        free = sorted([*(edges[edge] for edge in rounding.due), *others])
        batch = max(5, len(rounding.due) // (2 + iterations // 16))
        self.work += 6e-4 * len(graph.nodes) + 1e-4 * len(rounding.due)
        while rounding.due:
            # The added curvature keeps each repair within the reach of the quadratic model.
            curvature = problem.normal_equations(parameters, np.array(free))[0] / count + 0.5 * bar * np.eye(len(free))
            rounding.round_some(parameters, free, curvature, batch)
            parameters, error = train(parameters, iterations // 3)
        if not error < worst:
            return None
        graph, bar = rounding.finish(unrolled.with_parameters(parameters)), self._bar(error)
        probe = Probe(graph, self.x)
        cells, price = Estimate(graph, probe, self.steps, bar).cells_at(bar - error)
        # A spline's size costs no cells, but it slows the search and fits noise.
        score = (cells + 10 + 0.05 * len(others)) * bar / self.allowance
        return Individual(graph, probe, error, score, price * bar)

    def _child(self, parent: Individual, rng: np.random.Generator) -> Individual | None:
        graph, probe, is_short = parent.graph, parent.probe, self._bar(parent.error) > self.allowance
        for move in range(1 + int(rng.random() < 0.4)):
            probe = Probe(graph, self.x) if move else probe
            residuals = self.y - np.column_stack([probe.values[at] for at in graph.outputs])
            graph = Mutator(graph, probe, residuals, rng).mutate(is_short, self._products)
        size = sum(len(node.weights) + (len(node.curve.heights) if node.curve else 0) for node in graph.nodes.values())
        if size > min(_MOST_PARAMETERS, self.y.size // 3):
            self.work += 1e-3
            return None
        return self.finish(graph, parent.price, worst=1.2 * self._bar(parent.error))

    def evolve(
        self, earlier: list[Graph], effort: float, rng: np.random.Generator, report: Callable[[float], None]
    ) -> list[Individual]:
        """Lineages climb separately, and the better half goes on. Returns the best graphs met, best first."""
        starts = earlier or [additive(self.x.shape[1], self.y.shape[1], is_curved) for is_curved in (False, True)]
        met = [one for graph in starts if (one := self.finish(graph, 100.0))]
        lineages, began = met * (_LINEAGES[0] // len(met)), self.work
        for stage, count in enumerate(_LINEAGES):
            lineages = sorted(lineages, key=lambda one: one.score)[:count]
            for rank, leader in enumerate(lineages):
                share = (stage + (rank + 1) / len(lineages)) / len(_LINEAGES)
                current = leader
                while self.work < began + effort * share:
                    child = self._child(current, rng)
                    # A child that is a little worse may lead on to a better one.
                    if child and child.score < current.score * (1 + 0.02 * rng.exponential()):
                        current = child if child.score < 1.1 * leader.score else leader
                        leader = min(leader, child, key=lambda one: one.score)
                        met = _distinct([*met, child])[:12]
                lineages[rank] = leader
                report(share)
        return met


def _distinct(individuals: list[Individual]) -> list[Individual]:
    """The best of each wiring, best first."""

    def wiring(graph: Graph) -> tuple:
        inputs = range(graph.inputs)
        nodes = graph.nodes.values()
        return tuple(sorted((n.is_product, len(n.weights), *sorted(set(n.weights) & set(inputs))) for n in nodes))

    ranked = sorted(individuals, key=lambda one: one.score)
    return sorted({wiring(one.graph): one for one in reversed(ranked)}.values(), key=lambda one: one.score)
