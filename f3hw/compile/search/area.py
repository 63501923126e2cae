"""The area search for one fit target: find structures, then word lengths for the best, and again if that misses."""

from dataclasses import dataclass, replace

import numpy as np

from f3hw import progress
from f3hw.circuit.formats import decode, encode
from f3hw.compile.acceptance import Design
from f3hw.compile.fit_target import FitTarget
from f3hw.compile.job import Job
from f3hw.compile.search import networks
from f3hw.compile.search.graph import Graph
from f3hw.compile.search.lowering import LoweringContext
from f3hw.compile.search.structure import Individual, Problem, StructureSearch
from f3hw.compile.search.units import GraphUnits
from f3hw.compile.search.word_lengths import WordLengthOptimizer
from f3hw.models.networks.network import Network
from f3hw.training.fits import MOST_CHOSEN_WEIGHTS

_SEARCHED_ROWS = 1200  # enough to tell structures apart. The finalists are trained on all.
_STRUCTURE_SHARE = 0.7  # of the effort. Word lengths get the rest:
_HEAT_SHARE = 1 / 8  # this much of that for each of the most promising graphs,
_FINAL_SHARE = 1 / 2  # and this much for the winner.
_FINALISTS = 8  # the estimate is some 10% off, so its best is not always the best
_IN_THE_HEATS = 3
_FINAL_ITERATIONS = 40  # of LM, on all rows
_RESTARTS = 4  # graphs of the archive that a later search goes on from
# The float network's weights are rounded at these Lagrange multipliers, in cells for the whole MSE limit.
_LAGRANGES_AS_A_RIVAL = (3000.0,)
_LAGRANGES_IF_KEPT = (500.0, 2500.0, 15000.0, 1e5)

_RETRIES = 3  # each aims at half the MSE of the last
_RETRY_EFFORT = 1 / 3
_RETRY_GAIN = 0.9  # retries end once one leaves more than this of the budget ratio,
_NEAR_MISS = 1.3  # unless that is below this
_HARD_ROW = 0.6  # of the worst error allowed: a row that misses by more gains weight,
_MOST_WEIGHT_GAIN = 3  # but at most this factor at a time
_HARD_ROW_PRIORITY = 4  # the power of its weight by which a row is more likely to be searched on


@dataclass(frozen=True)
class SearchSpace:
    """What the search may change, and for how many seconds of a typical core."""

    seconds: float
    seed: int = 0
    keeps_structure: bool = False  # of the float network


class AreaSearch:
    """`archive` holds the good structures of an earlier search, to go on from."""

    def __init__(
        self, job: Job, network: Network, target: FitTarget, space: SearchSpace, archive: list[Individual]
    ) -> None:
        self.target = target
        self.archive = archive
        self._job = job
        self._network = network
        self._space = space
        self._rng = np.random.default_rng(space.seed)
        self._units = GraphUnits(job, target)
        self._y = self._units.outputs(target.y)
        self._row_weights = np.ones(len(target.x))
        codes = encode(job.inputs, target.x)
        x = self._units.inputs(decode(job.inputs, codes))
        self._context = LoweringContext(job, x, codes, self._units.port_scales(), self._units.output_zeros())
        self._graphs: list[Graph] = []
        self._search: StructureSearch | None = None
        self._optimizers: list[WordLengthOptimizer] = []

    def run(self, tightness: float, area_to_beat: float) -> Design | None:
        """The smallest circuit that keeps the target at this tightness, or else the nearest miss."""
        target = replace(self.target, tightness=tightness)
        seconds = (1 - _STRUCTURE_SHARE) * self._space.seconds
        self._graphs = self._graphs or self._find_graphs(1 / tightness, self._space.seconds)
        best = self._optimize_word_lengths(target, seconds)
        for retry in range(1, 1 + _RETRIES):
            if best is None or best.keeps_budget or best.area >= area_to_beat:
                break
            self._weigh_hard_rows(best)
            self._graphs = self._find_graphs(0.5**retry / tightness, self._space.seconds * _RETRY_EFFORT)
            before = best.budget_ratio
            best = min(best, self._optimize_word_lengths(target, seconds / 2) or best, key=_rank)
            if best.budget_ratio > max(_RETRY_GAIN * before, _NEAR_MISS):
                break
        return best

    def best_so_far(self) -> Design | None:
        """After an interruption, and at once."""
        optimizers = self._optimizers
        if not optimizers and self._search and self._search.archive:
            graph = self._search.archive[0].graph
            optimizers = [WordLengthOptimizer(graph, self._context, self.target, self._units.mse_limit)]
        return min((optimizer.best for optimizer in optimizers if optimizer.has_design), key=_rank, default=None)

    def _weigh_hard_rows(self, design: Design) -> None:
        """Lawson's reweighting, which turns least squares towards the least worst error."""
        if self.target.error_limit is not None:
            misses = (np.abs(design.lowered.values - self.target.y) / self.target.error_limit).max(axis=1)
            self._row_weights *= np.clip(misses / _HARD_ROW, 1, _MOST_WEIGHT_GAIN)

    def _structure_search(self, share: float, rows: int | None = None) -> StructureSearch:
        chosen = np.argsort(self._rng.random(len(self._y)) / self._row_weights**_HARD_ROW_PRIORITY)[:rows]
        problem = Problem(
            self._context.x[chosen],
            self._y[chosen],
            self._row_weights[chosen],
            self._context.port_scales,
            share * self._units.mse_limit,
            self._job.device.family,
            self._job.monotonic,
        )
        return StructureSearch(problem)

    def _find_graphs(self, share: float, seconds: float) -> list[Graph]:
        """Graphs with rounded weights that aim at this share of the MSE limit. The float network's is one of them."""
        network = self._units.network_in_graph_units(self._network)
        given = networks.graph_of(network)
        if self._job.model.signature.classes:
            given = networks.relative_to_first(given, self._units.output_scales)
        on_all_rows = self._structure_search(share)
        lagranges = _LAGRANGES_IF_KEPT if self._space.keeps_structure else _LAGRANGES_AS_A_RIVAL
        is_affordable = self._space.keeps_structure or network.starts[-1] <= MOST_CHOSEN_WEIGHTS
        starts = [(given, lagrange) for lagrange in lagranges if is_affordable]
        if not self._space.keeps_structure:
            with progress.task("Searching for a small structure") as report:
                search = self._search = self._structure_search(share, _SEARCHED_ROWS)
                earlier = [individual.graph for individual in self.archive[:_RESTARTS]]
                search.evolve(earlier, _STRUCTURE_SHARE * seconds, self._rng, report)
            self.archive = search.archive
            starts += [(individual.graph, individual.lagrange) for individual in self.archive[:_FINALISTS]]
        fitted = [on_all_rows.fit(graph, lagrange, _FINAL_ITERATIONS) for graph, lagrange in starts]
        graphs = [individual.graph for individual in fitted if individual]
        if network.inputs == 1:
            graphs.append(networks.fused(network))
        return graphs

    def _optimize_word_lengths(self, target: FitTarget, seconds: float) -> Design | None:
        """None if every graph passes a limit on widths or tables."""
        with progress.task("Choosing word lengths and tables"):
            started = (
                WordLengthOptimizer(graph, self._context, target, self._units.mse_limit) for graph in self._graphs
            )
            ranked = sorted((optimizer for optimizer in started if optimizer.has_design), key=_projected_area)
            self._optimizers = ranked[:_IN_THE_HEATS]
            if not ranked:
                return None
            for optimizer in self._optimizers:
                optimizer.improve(seconds * _HEAT_SHARE)
            min(self._optimizers, key=_projected_area).improve(seconds * _FINAL_SHARE)
        return self.best_so_far()


def _rank(design: Design) -> tuple[float, float]:
    return design.rank


def _projected_area(optimizer: WordLengthOptimizer) -> float:
    return optimizer.projected_area
