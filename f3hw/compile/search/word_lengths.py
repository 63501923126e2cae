"""The word-length optimizer: a local search for one graph's widths, on the real circuit and its real errors."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from f3hw.circuit.tables import Split, all_splits
from f3hw.compile.acceptance import Design, measure
from f3hw.compile.fit_target import FitTarget
from f3hw.compile.search.estimate import TABLE_COVERS, AreaEstimate, WordLengths
from f3hw.compile.search.graph import Graph
from f3hw.compile.search.lowering import Lowering, LoweringContext
from f3hw.compile.search.work import Work
from f3hw.errors import InputError

Choice = dict[int, WordLengths]  # for each node

# Area falls about as the budget ratio to these powers rises. Far past the budget, word lengths no longer help.
_EXPONENT_WITHIN = 0.3
_EXPONENT_NEAR = 0.6
_EXPONENT_FAR = 2
_FAR_RATIO = 1.2
_LEAST_RATIO = 0.5  # more slack than this can seldom be turned into cells
_AIMED_RATIO = 0.99  # of combined changes, whose effects add up only roughly
_COMBINATIONS_TRIED = 12  # from each front
_FRONT_SIZE = 150  # which bounds the time of combining
_FRONT_RESOLUTION = 1e-3  # of the budget ratio
_PLAIN_SLOPE_BITS = 4  # the most that a split may have if it is one step from a plain table


class Point(NamedTuple):
    area: float
    budget_ratio: float
    choice: Choice


def projected_area(design: Design) -> float:
    """About the area that this design would have at a budget ratio of 1."""
    ratio = design.budget_ratio
    exponent = _EXPONENT_WITHIN if ratio < 1 else _EXPONENT_NEAR if ratio < _FAR_RATIO else _EXPONENT_FAR
    return (design.area + 1) * max(ratio, _LEAST_RATIO) ** exponent


def pareto_front(points: list[Point]) -> list[Point]:
    """By rising area, thinned out."""
    front: list[Point] = []
    for point in sorted(points, key=lambda point: (point.area, point.budget_ratio)):
        if not front or point.budget_ratio < front[-1].budget_ratio - _FRONT_RESOLUTION:
            front.append(point)
    return front[:: len(front) // _FRONT_SIZE + 1]


def _neighbouring_splits(split: Split) -> Iterator[Split]:
    for other in all_splits():
        moves = [abs(new - old) for new, old in zip(other, split, strict=True)]
        is_near = max(moves[:2]) <= 1  # in its address and its base
        leaves_or_becomes_plain = (other.is_plain or split.is_plain) and other.slope <= _PLAIN_SLOPE_BITS
        if other != split and is_near and (sum(moves) <= 2 or leaves_or_becomes_plain):
            yield other


class _Trial(NamedTuple):
    design: Design
    choice: Choice

    @property
    def projected_area(self) -> float:
        return projected_area(self.design)


class WordLengthOptimizer:
    """Starts from the estimate's word lengths, at the lowest Lagrange multiplier that keeps the budget."""

    def __init__(self, graph: Graph, context: LoweringContext, target: FitTarget, mse_limit: float) -> None:
        self._context = context
        self._target = target
        self._work = Work()
        self.graph = graph
        self._lowering = Lowering(graph, context)
        self._points: dict[tuple, Point] = {}
        self._records: list[_Trial] = []  # each had the best rank or projected area in its time; the best is last
        family = context.job.device.family
        for cover in TABLE_COVERS:
            lowering = self._lowering
            self._bisect(AreaEstimate(graph, lowering.sensitivities, lowering.scales, family, mse_limit, cover))
            if self._records and self.best.keeps_budget:
                break

    @property
    def has_design(self) -> bool:
        return bool(self._records)

    @property
    def best(self) -> Design:
        return self._records[-1].design

    @property
    def projected_area(self) -> float:
        return min((trial.projected_area for trial in self._records), default=np.inf)

    def _bisect(self, estimate: AreaEstimate) -> None:
        low, high = 0, len(estimate.lagranges) - 1
        while low < high:
            middle = (low + high) // 2
            if self._try(estimate.word_lengths(middle)).budget_ratio <= 1:
                high = middle
            else:
                low = middle + 1
        self._try(estimate.word_lengths(low))

    def _try(self, choice: Choice) -> Point:
        key = tuple(choice.values())
        if key not in self._points:
            self._points[key] = self._measure(choice)
        return self._points[key]

    def _measure(self, choice: Choice) -> Point:
        try:
            lowered = self._lowering(choice)
        except InputError:  # past a limit on widths or tables
            return Point(np.inf, 1e30, choice)
        self._work.add_lowering(len(lowered.circuit.nodes), len(lowered.results))
        trial = _Trial(measure(lowered, self._target, self._context.job), choice)
        if not self._records or trial.design.rank < self.best.rank:
            self._records.append(trial)
        elif trial.projected_area < self.projected_area:
            self._records.insert(-1, trial)
        return Point(trial.design.area, trial.design.budget_ratio, choice)

    def _neighbours(self, signal: int, lengths: WordLengths) -> Iterator[WordLengths]:
        for change in (1, -1):
            if signal in self.graph.sums:
                yield lengths._replace(sum_step=lengths.sum_step + change)
            if signal not in self.graph.outputs:
                yield lengths._replace(value_step=lengths.value_step + change)
        if signal not in self.graph.ridges:
            return
        split = lengths.split
        for other in _neighbouring_splits(split):
            yield lengths._replace(split=other)
        for change in (1, -1):
            respanned = lengths._replace(table_span=lengths.table_span + change)
            yield respanned
            same_step = split._replace(bits=split.bits + change, base=split.base + change)
            if same_step in all_splits():
                yield respanned._replace(split=same_step)

    def _combined_changes(self, start: _Trial, deadline: float) -> list[Point]:
        """Measure each change of one node, and combine them as if their effects added up: a knapsack, by nodes."""
        origin = start.design
        front = [Point(origin.area, origin.budget_ratio, start.choice)]
        for signal in sorted(start.choice, key=lambda signal: -start.choice[signal].split.bits):
            if self._work.seconds >= deadline:
                break
            neighbours = self._neighbours(signal, start.choice[signal])
            changes = [self._try(start.choice | {signal: lengths}) for lengths in neighbours]
            combined = list(front)
            for point in front:
                for change in changes:
                    area = point.area + change.area - origin.area
                    ratio = point.budget_ratio + change.budget_ratio - origin.budget_ratio
                    combined.append(Point(area, ratio, point.choice | {signal: change.choice[signal]}))
            front = pareto_front(combined)
        return front

    def improve(self, seconds: float) -> None:
        """Explore around the best design and around the most promising one, until neither is new."""
        deadline = self._work.seconds + seconds
        explored: set[int] = set()
        while self._work.seconds < deadline:
            starts = self._records[-1], min(self._records, key=lambda trial: trial.projected_area)
            unexplored = [trial for trial in starts if id(trial) not in explored]
            if not unexplored:
                break
            start = min(unexplored, key=lambda trial: trial.projected_area)
            explored.add(id(start))
            front = self._combined_changes(start, deadline)
            front.sort(key=lambda point: abs(point.budget_ratio - _AIMED_RATIO))
            for point in front[:_COMBINATIONS_TRIED]:
                self._try(point.choice)
