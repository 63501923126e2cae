"""The most accurate circuit within a number of cells, and the front of error against cells that it is chosen from."""

from collections.abc import Sequence
from dataclasses import replace
from math import sqrt
from typing import NamedTuple

import numpy as np

from f3hw.circuit.fixed import FixedModel
from f3hw.compile.acceptance import area_of
from f3hw.compile.additive.strategy import TableStrategy
from f3hw.compile.fit_target import FitTarget
from f3hw.compile.job import CellCounter, Job, Strategy
from f3hw.compile.planning import Plan
from f3hw.errors import BudgetError, require

_TABLE_EFFORT = 2.0  # times that of a search under an error budget, since one search gives the whole front
_SHARED_TABLE_EFFORT = 1.0  # where curves get their turn too
_CURVE_EFFORT = 0.6  # of their first search. Each later one goes on from it.
_BUDGETS = 7  # tried with each strategy
_FIRST_SHARE = 1e-4  # of the variance, as a first budget where nothing better is known
_FIRST_ACCURACY_LOST = 0.02
_LEAST_SHARE = 1e-11  # below which no float model is right
_ERROR_BY_CELLS = 4.0  # the power by which the MSE falls as cells grow, until two circuits tell better
_LARGEST_STEP = 30.0  # between two budgets
_CLOSE = 0.96  # of the cells allowed

_SYNTHESES = 4  # after which any circuit that fits will do
_TOOL_SCATTER = 1.02  # of the tools' counts about the cost model's, for circuits that are alike
_SPACING = 1.15  # of the sizes on a stored front


class Candidate(NamedTuple):
    fixed: FixedModel
    area: float
    error: float  # lower is better


def _at_share(target: FitTarget, share: float) -> FitTarget:
    """Its points are a copy, so that a search goes on from its archive, and does not only adapt its word lengths."""
    target = replace(target, x=target.x.copy(), mse_aim=share * target.mse_aim)
    if target.mse_limit is None:
        return replace(target, disagreement_limit=share)
    return replace(target, mse_limit=share * target.mse_limit)


def _next_share(tried: list[tuple[float, float]], cells: int) -> float:
    """From pairs of a budget and its area: between the two that enclose the cells, or else onward from the last."""
    share, area = tried[-1]
    aim = sqrt(_CLOSE) * cells
    small = min((pair for pair in tried if pair[1] <= cells), default=None)
    large = max((pair for pair in tried if pair[1] > cells), default=None)
    if small and large and large[0] < small[0]:
        log_shares, log_areas = np.log(np.maximum([small, large], np.finfo(float).tiny)).T
        return float(np.exp(np.interp(np.log(aim), log_areas, log_shares)))
    return share * float(np.clip((area / aim) ** _ERROR_BY_CELLS, 1 / _LARGEST_STEP, _LARGEST_STEP))


def _by_budgets(
    strategy: Strategy, target: FitTarget, share: float, cells: int, job: Job, has_rival: bool
) -> list[FixedModel]:
    """Search under one error budget after another, until a circuit has about the cells allowed."""
    circuits = []
    tried: list[tuple[float, float]] = []
    while len(tried) < _BUDGETS and _LEAST_SHARE < share < _LARGEST_STEP:
        budget = _at_share(target, share)
        fixed = strategy.propose(budget, cells if has_rival else np.inf)
        if fixed is None:
            break
        circuits.append(fixed)
        area = area_of(fixed.circuit, job.device)
        tried.append((share, area))
        is_at_its_end = area <= cells and budget.budget_ratio(fixed.predict(budget.x)) > 1
        is_beaten = has_rival and len(tried) == 1 and area > cells
        if is_at_its_end or is_beaten or _CLOSE * cells <= area <= cells:
            break
        share = _next_share(tried, cells)
    return circuits


def candidates_within(
    cells: int, job: Job, plan: Plan, strategies: Sequence[type[Strategy]], count_cells: CellCounter
) -> list[Candidate]:
    """Each strategy starts from the error of the best circuit so far."""

    def measured(circuits: list[FixedModel]) -> list[Candidate]:
        errors = [plan.check.budget_ratio(fixed.predict(plan.check.x)) for fixed in circuits]
        return [
            Candidate(fixed, area_of(fixed.circuit, job.device), error)
            for fixed, error in zip(circuits, errors, strict=True)
        ]

    candidates = []
    effort = _TABLE_EFFORT if job.suits_only_tables(plan.fit) else _SHARED_TABLE_EFFORT
    tables = TableStrategy(replace(job, seconds=effort * job.seconds))
    if tables.suits(plan.fit):
        candidates = measured(tables.within(cells, plan.fit, count_cells))
    job = replace(job, seconds=_CURVE_EFFORT * job.seconds)
    for strategy in strategies:
        errors = [candidate.error for candidate in candidates if candidate.area <= cells]
        first = min(errors, default=_FIRST_ACCURACY_LOST if job.model.signature.classes else _FIRST_SHARE)
        if strategy is not TableStrategy:
            candidates += measured(_by_budgets(strategy(job), plan.fit, first, cells, job, bool(errors)))
    return candidates


def pareto_front(candidates: Sequence[Candidate]) -> list[Candidate]:
    """From the smallest up."""
    front: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda candidate: (candidate.area, candidate.error)):
        if not front or candidate.error < front[-1].error:
            front.append(candidate)
    return front


def thinned(front: Sequence[Candidate], chosen: Candidate) -> list[Candidate]:
    kept = [chosen]
    for candidate in reversed(front):
        if all(not 1 / _SPACING < (1 + candidate.area) / (1 + other.area) < _SPACING for other in kept):
            kept.append(candidate)
    return sorted(kept, key=lambda candidate: candidate.area)


def largest_within(cells: int, front: Sequence[Candidate], count_cells: CellCounter) -> Candidate:
    """The last of a front that the tools fit into these cells. Each count corrects the cost model for the next."""
    low = -1  # is known to fit,
    high = len(front)  # and this one not to
    correction = 1.0
    syntheses = 0
    count = 0.0
    while high - low > 1 and (low < 0 or syntheses < _SYNTHESES):
        likely = [index for index in range(low + 1, high) if correction * front[index].area <= _TOOL_SCATTER * cells]
        if not likely and low >= 0:
            break
        index = max(likely, default=0)
        count = count_cells(front[index].fixed)
        syntheses += 1
        correction = count / max(front[index].area, 1)
        low, high = (index, high) if count <= cells else (low, index)
    if low < 0:
        smallest = f". The smallest has {count:,.0f}" if front else ""
        raise BudgetError(f"no circuit was found of at most {cells:,} cells{smallest}")
    return front[low]


def other_point(fixed: FixedModel, cells: int, count_cells: CellCounter) -> FixedModel:
    """The best point of its stored front within these cells."""
    require(bool(fixed.front), "the source of --max-cells", "a table, a model, or a circuit made with it", "a circuit")
    front = [Candidate(fixed.at(point), point.cells, 0.0) for point in fixed.front]
    return replace(largest_within(cells, front, count_cells).fixed, budget=f"at most {cells:,} cells")
