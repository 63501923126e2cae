"""The table search as a strategy: its schedule, and its archive of the best circuit of each size."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from math import log
from typing import NamedTuple

from f3hw import progress
from f3hw.circuit.fixed import FixedModel
from f3hw.compile.additive.model import TableSums
from f3hw.compile.additive.neurons import Layer
from f3hw.compile.additive.problem import TableProblem
from f3hw.compile.additive.search import BATCH, TableSearch
from f3hw.compile.fit_target import FitTarget
from f3hw.compile.job import CellCounter, Job, SearchInterrupted
from f3hw.training.search import available_threads

_FINEST = 0.04  # an RMSE, as a share of the target's deviation, below which sums of small tables lose to curves
_STEP_SECONDS = 0.009  # of a typical core
_MOST_STEPS_PER_TABLE = 400  # a small circuit has settled by then
_MOST_CELLS = 20_000
_BUCKET = 0.008  # circuits within this share of each other's cells compete for one place in the archive
_CELLS_BY_ERROR = 0.5  # the power by which cells grow as the budget ratio falls
_AIM = 0.98  # of a limit, so that the search hovers just inside it
_STEPS_PER_MEASUREMENT = 3  # of the budget ratio
_LOWERED = 6  # of the circuits that should keep a target, until one does
_MOST_TIGHTNESS = 2.5  # a circuit that needs more has overfitted its points, and more tables would not help
_HOPELESS = 1.5  # times the area to beat, after the growth
_NEAR = (0.88, 1.08)  # times the cells allowed: all circuits of these sizes are offered,
_FRONT_SPACING = 1.2  # and others at this ratio of sizes


class _Phase(NamedTuple):
    """Sizes are factors on the goal, and temperatures are in cells. Each moves geometrically between its two values."""

    share: float  # of the steps
    sizes: tuple[float, float]
    temperatures: tuple[float, float]


# Tables that are found under a high price are the good ones, and pruning a larger circuit leaves better ones still.
_GROWTH = _Phase(0.12, (0.3, 1.25), (1.5, 1.3))
_PRUNING = _Phase(0.45, (1.25, 1.05), (1.3, 0.45))
_SETTLING = _Phase(0.2, (1.05, 1.0), (0.45, 0.2))
_FREEZING = _Phase(0.15, (1.0, 1.0), (0.2, 0.1))
_DESCENT = _Phase(0.08, (1.0, 0.1), (0.2, 0.2))  # for the front of smaller circuits

Excess = Callable[[float], float]  # the share of the present cells that are too many, for a factor on the goal


class TableStrategy:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._search: TableSearch | None = None
        self._archive: dict[int, TableSums] = {}

    def suits(self, target: FitTarget) -> bool:
        job = self._job
        if job.monotonic or job.has_gaps or target.error_limit is not None:
            return False
        if job.keeps_structure and not Layer.kept_by(job):
            return False
        return bool(target.signature.classes) or (len(job.inputs) > 1 and target.coarseness > _FINEST)

    def propose(self, target: FitTarget, area_to_beat: float) -> FixedModel | None:
        if not self.suits(target) or target.tightness > _MOST_TIGHTNESS:
            return None
        is_resumed = self._search is not None
        with self._searching(target, lambda: self._smallest_keeping(target)) as run:
            excess = self._excess_by_error(target)
            if not is_resumed:
                run(_GROWTH, excess)
                if self._present.cells > _HOPELESS * area_to_beat:
                    return None
                run(_PRUNING, excess)
            elif self._keeping(target):
                return self._smallest_keeping(target)
            for phase in (_SETTLING, _FREEZING):
                run(phase, excess)
        return self._smallest_keeping(target)

    def within(self, cells: int, target: FitTarget, count_cells: CellCounter) -> list[FixedModel]:
        """Circuits of many sizes, and most of them near this one."""
        goal = float(cells)

        def excess(size: float) -> float:
            tables = max(_AIM * goal - self._problem.argmax_cells, 1)
            return (self._present.cells - self._problem.argmax_cells) / (size * tables) - 1

        def largest_so_far() -> FixedModel:
            fitting = [sums for sums in self._front() if sums.cells <= goal] or self._front()[:1]
            return self._fixed(fitting[-1], target)

        with self._searching(target, largest_so_far) as run:
            run(_GROWTH, excess)
            for phase in (_PRUNING, _SETTLING):
                run(phase, excess)
                if self._present.terms:  # the tools know better than the estimate
                    goal = cells * self._present.cells / count_cells(self._fixed(self._present, target))
            run(_FREEZING, excess)
            run(_DESCENT, excess)
        front = self._front()
        offered: list[TableSums] = []
        for sums in front:
            is_near = _NEAR[0] * goal <= sums.cells <= _NEAR[1] * goal
            if is_near or not offered or sums.cells > _FRONT_SPACING * offered[-1].cells or sums is front[-1]:
                offered.append(sums)
        return [self._fixed(sums, target) for sums in offered]

    @property
    def _present(self) -> TableSums:
        assert self._search
        return self._search.present

    @contextmanager
    def _searching(
        self, target: FitTarget, so_far: Callable[[], FixedModel]
    ) -> Iterator[Callable[[_Phase, Excess], None]]:
        """Yields a function that runs one phase. Ctrl-C keeps the circuit that `so_far` gives."""
        job = self._job
        steps = job.seconds / _STEP_SECONDS
        done = 0.0

        def run(phase: _Phase, excess: Excess) -> None:
            nonlocal done
            assert self._search
            part = 0.0
            while part < 1:
                size, temperature = (first * (last / first) ** part for first, last in phase[1:])
                too_many = max(excess(size), self._present.cells / _MOST_CELLS - 1)
                self._search.step(too_many, temperature, pool)
                self._record(self._present)
                part += 1 / phase.share / min(steps, _MOST_STEPS_PER_TABLE * (len(self._present.terms) + 1))
                report(done + part * phase.share)
            done += phase.share

        threads = min(available_threads(job.jobs), BATCH)
        with progress.task("Training tables on the rows") as report, ThreadPoolExecutor(threads) as pool:
            try:
                if self._search is None:
                    self._problem = problem = TableProblem(job, target)
                    self._search = TableSearch(
                        problem.codes, problem.loss, problem.prices, problem.argmax_cells, job.seed, problem.layer
                    )
                    self._record(self._present)
                yield run
            except KeyboardInterrupt:
                raise SearchInterrupted(so_far() if self._archive else None) from None

    def _record(self, sums: TableSums) -> None:
        layer = self._problem.layer
        if layer and sums.neurons > layer.size:
            return
        bucket = round(log(1 + sums.cells) / _BUCKET)
        if bucket not in self._archive or sums.loss < self._archive[bucket].loss:
            self._archive[bucket] = sums

    def _front(self) -> list[TableSums]:
        """From the smallest up, each better than the one before."""
        front: list[TableSums] = []
        for _, sums in sorted(self._archive.items()):
            if not front or sums.loss < front[-1].loss:
                front.append(sums)
        return front

    def _excess_by_error(self, target: FitTarget) -> Excess:
        codes = self._problem.codes_of(target.x)
        calls = 0
        ratio = 1.0

        def excess(size: float) -> float:
            nonlocal calls, ratio
            if calls % _STEPS_PER_MEASUREMENT == 0:
                ratio = target.budget_ratio(self._problem.predict(self._present, codes))
            calls += 1
            return min((_AIM / max(ratio, 1e-9)) ** _CELLS_BY_ERROR / size - 1, 1.0)

        return excess

    def _keeping(self, target: FitTarget) -> list[TableSums]:
        """The smallest few that should keep the target."""
        codes = self._problem.codes_of(target.x)
        keeping = (sums for sums in self._front() if target.budget_ratio(self._problem.predict(sums, codes)) <= 1)
        return list(islice(keeping, _LOWERED))

    def _smallest_keeping(self, target: FitTarget) -> FixedModel:
        """Or else the nearest miss."""
        for sums in [*self._keeping(target), self._front()[-1]]:
            fixed = self._fixed(sums, target)
            if target.budget_ratio(fixed.predict(target.x)) <= 1:
                break
        return fixed

    def _fixed(self, sums: TableSums, target: FitTarget) -> FixedModel:
        job = self._job
        tables = f"sums of {len(sums.terms)} small tables"
        lowered = self._problem.lower(sums, target.x[:1])
        if self._problem.layer:
            return job.fixed(lowered, f"retrained and pruned to {sums.neurons} neurons, as {tables}")
        how = f"imitated by {tables}" if job.teacher is job.model else f"teaching {tables} that are trained on the rows"
        return job.fixed(lowered, f"{how}, with no neuron in the circuit")
