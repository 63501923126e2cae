"""The search for a graph: mutate, train, round, and keep whatever is estimated to take the fewest cells."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from f3hw.arrays import Floats
from f3hw.compile.search.digits import DigitRounding
from f3hw.compile.search.estimate import AreaEstimate
from f3hw.compile.search.graph import Graph, Product
from f3hw.compile.search.mutations import Mutator, additive
from f3hw.compile.search.networks import Unrolled
from f3hw.compile.search.scales import PortScales, assign_scales
from f3hw.compile.search.sensitivities import Sensitivities, normalized
from f3hw.compile.search.trends import trends_of
from f3hw.compile.search.work import Work
from f3hw.models.trainable import Rows
from f3hw.targets.family import Family
from f3hw.training.network_problem import NetworkProblem

# Training a graph
_ITERATIONS = 16  # of LM on a child, which starts near its parent's minimum
_TOLERANCE = 0.02  # LM stops at a smaller gain than this, which would hardly show in the cells
_FIRST_DAMPING = 3e-4  # for each residual: light, for the same reason
_DECAY = 0.004  # of the MSE limit, for each parameter: enough to pin down those that the rows leave free
_SMALLEST_BATCH = 5  # of weights that are rounded between two runs of LM
_TRUST = 0.5  # of the MSE limit, added to the curvature to keep each repair within the reach of the quadratic model

# Judging it
_MISFIT_SHARE = 0.75  # of the MSE limit. A graph with more misfit is judged at a looser limit, and penalised.
_BASE_CELLS = 10  # so that the penalty also bites on a graph with no cells
_CELLS_PER_KNOT = 0.05  # a spline's size costs no cells, but it slows the search and fits noise
_HOPELESS = 1.2  # times its parent's MSE limit: a child with more misfit is not rounded
_MOST_PARAMETERS = 400  # past this, one step of LM takes longer than whole children should
_RESIDUALS_PER_PARAMETER = 3  # with fewer, the rows do not determine a graph

# Evolving it
_LINEAGES = (16, 8, 4, 2)  # successive halving: each round takes the same work
_FIRST_LAGRANGE = 100.0  # in cells for the whole MSE limit, which is typical of a small circuit
_DOUBLE_MUTATION_SHARE = 0.4  # two at once can cross a ridge that neither crosses alone
_TEMPERATURE = 0.02  # the mean share by which an accepted child may be worse than its parent
_FURTHEST_DRIFT = 1.1  # times its lineage's best score: past this, the lineage goes back to its best
_ARCHIVE_SIZE = 12


@dataclass(frozen=True)
class Individual:
    graph: Graph
    sensitivities: Sensitivities
    misfit: float  # the MSE before signals are rounded
    score: float  # the estimated cells, times a penalty if the graph is not accurate enough
    lagrange: float  # in cells for the whole MSE limit


@dataclass(frozen=True)
class Problem:
    """Rows in the graph's units, and what a graph's cost depends on."""

    x: Floats
    y: Floats
    row_weights: Floats  # on each row's residuals
    port_scales: PortScales
    mse_limit: float
    family: Family
    monotonic: tuple[int, ...] = ()  # inputs


class StructureSearch:
    """`archive` holds the best graphs so far, each of another topology, best first."""

    def __init__(self, problem: Problem) -> None:
        self.archive: list[Individual] = []
        self._problem = problem
        self._rows = Rows.of(problem.x, problem.y, problem.row_weights)
        self._work = Work()

    def _limit_for(self, misfit: float) -> float:
        """The MSE limit at which a graph is judged, so that some of it is always left for rounding."""
        return max(self._problem.mse_limit, misfit / _MISFIT_SHARE)

    def fit(
        self, graph: Graph, lagrange: float, iterations: int = _ITERATIONS, worst_misfit: float = np.inf
    ) -> Individual | None:
        """Train a graph, round its weights and score it. None if its misfit is above `worst_misfit`."""
        problem = self._problem
        unrolled = Unrolled.of(normalized(graph, Sensitivities(graph, problem.x)))
        weights = unrolled.weight_indices()
        shapes = unrolled.shape_indices()
        free = sorted([*weights.values(), *shapes])
        parameters = unrolled.network.parameters
        residuals = problem.y.size
        trainer = NetworkProblem(unrolled.network, self._rows, framed=False, free=np.array(free))
        trainer.decay[free] = _DECAY * problem.mse_limit * residuals / np.maximum(parameters[free] ** 2, 1)
        self._work.add_setup(len(graph.nodes))

        def train(start: Floats, iterations: int) -> tuple[Floats, float]:
            self._work.add_training(iterations, residuals, len(unrolled.network.units), len(free))
            reached, error = trainer.descend(start, iterations, _TOLERANCE, np.array(free), _FIRST_DAMPING * residuals)
            return reached, (error - (trainer.decay * reached**2).sum()) / residuals

        parameters, misfit = train(parameters, iterations)
        if not misfit < worst_misfit:
            return None

        limit = self._limit_for(misfit)
        rounding = self._rounding_for(unrolled.with_parameters(parameters), unrolled, lagrange / limit)
        free = sorted([*(weights[edge] for edge in rounding.pending), *shapes])
        batches = 2 + iterations // _ITERATIONS
        batch = max(_SMALLEST_BATCH, len(rounding.pending) // batches)
        self._work.add_rounding(len(graph.nodes), len(rounding.pending))
        while rounding.pending:
            curvature = trainer.normal_equations(parameters, np.array(free))[0] / residuals
            rounding.round_some(parameters, free, curvature + _TRUST * limit * np.eye(len(free)), batch)
            parameters, misfit = train(parameters, iterations // 3)
        if not misfit < worst_misfit:
            return None
        return self._scored(rounding.applied_to(unrolled.with_parameters(parameters)), misfit, len(shapes))

    def _rounding_for(self, graph: Graph, unrolled: Unrolled, lagrange: float) -> DigitRounding:
        sensitivities = Sensitivities(graph, self._problem.x)
        scales = assign_scales(graph, sensitivities, self._problem.port_scales)
        return DigitRounding(sensitivities, scales, unrolled.weight_indices(), lagrange, self._problem.family)

    def _scored(self, graph: Graph, misfit: float, knots: int) -> Individual:
        problem = self._problem
        sensitivities = Sensitivities(graph, problem.x)
        trends = trends_of(graph, sensitivities, problem.monotonic)
        misfit += trends.misfit
        limit = self._limit_for(misfit)
        scales = assign_scales(graph, sensitivities, problem.port_scales)
        cells, lagrange = AreaEstimate(graph, sensitivities, scales, problem.family, limit).at_noise(limit - misfit)
        score = (cells + _BASE_CELLS + _CELLS_PER_KNOT * knots) * limit / problem.mse_limit
        if not trends.is_consistent:
            score = np.inf
        return Individual(graph, sensitivities, misfit, score, lagrange * limit)

    def _child(self, parent: Individual, rng: np.random.Generator) -> Individual | None:
        problem = self._problem
        limit = self._limit_for(parent.misfit)

        def mutated(graph: Graph, sensitivities: Sensitivities) -> Graph:
            residuals = problem.y - np.column_stack([sensitivities.values[output] for output in graph.outputs])
            is_accurate = limit <= problem.mse_limit
            return Mutator(graph, sensitivities, residuals, rng).mutate(is_accurate)

        is_double = rng.random() < _DOUBLE_MUTATION_SHARE
        graph = mutated(parent.graph, parent.sensitivities)
        if is_double:
            graph = mutated(graph, Sensitivities(graph, problem.x))
        size = sum(len(node.sources) for node in graph.nodes.values())
        size += sum(ridge.curve.size for ridge in graph.ridges.values())
        if size > min(_MOST_PARAMETERS, problem.y.size // _RESIDUALS_PER_PARAMETER):
            self._work.add_mutation()
            return None
        return self.fit(graph, parent.lagrange, worst_misfit=_HOPELESS * limit)

    def _anneal(self, best: Individual, deadline: float, rng: np.random.Generator) -> Individual:
        """One lineage, at a constant temperature: a child that is a little worse may lead on to a better one."""
        current = best
        while self._work.seconds < deadline:
            child = self._child(current, rng)
            if child and child.score < current.score * (1 + _TEMPERATURE * rng.exponential()):
                current = child if child.score < _FURTHEST_DRIFT * best.score else best
                best = min(best, child, key=_score)
                self.archive = _best_of_each_topology([*self.archive, child])[:_ARCHIVE_SIZE]
        return best

    def evolve(
        self, starts: list[Graph], seconds: float, rng: np.random.Generator, report: Callable[[float], None]
    ) -> None:
        """Lineages anneal separately, and the better half goes on. Without `starts`, they begin additive."""
        inputs, outputs = self._problem.x.shape[1], self._problem.y.shape[1]
        starts = starts or [additive(inputs, outputs, is_curved) for is_curved in (False, True)]
        self.archive = [individual for graph in starts if (individual := self.fit(graph, _FIRST_LAGRANGE))]
        lineages = self.archive * (_LINEAGES[0] // len(self.archive))
        began = self._work.seconds
        for round_number, count in enumerate(_LINEAGES):
            lineages = sorted(lineages, key=_score)[:count]
            for rank, best in enumerate(lineages):
                done = (round_number + (rank + 1) / len(lineages)) / len(_LINEAGES)
                lineages[rank] = self._anneal(best, began + seconds * done, rng)
                report(done)


def _score(individual: Individual) -> float:
    return individual.score


def _topology(graph: Graph) -> tuple:
    """Each node's kind, its number of sources and the inputs among them, in any order of the nodes."""
    nodes = []
    for node in graph.nodes.values():
        inputs = sorted(filter(graph.is_input, node.sources))
        nodes.append((isinstance(node, Product), len(node.sources), *inputs))
    return tuple(sorted(nodes))


def _best_of_each_topology(individuals: list[Individual]) -> list[Individual]:
    """Best first."""
    worst_first = reversed(sorted(individuals, key=_score))  # noqa: C413 (the earlier of two equals must come last)
    return sorted({_topology(individual.graph): individual for individual in worst_first}.values(), key=_score)
