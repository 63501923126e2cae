"""From a float model to a fixed-point one: at a word length, or the smallest that keeps a budget."""

from dataclasses import replace

import numpy as np

from f3hw import progress
from f3hw.circuit.fixed import FixedModel, FrontPoint
from f3hw.circuit.formats import FixedFormat
from f3hw.circuit.monotonicity import is_monotonic
from f3hw.circuit.ranges import with_range_flag
from f3hw.compile import ports
from f3hw.compile.acceptance import Judge, area_of, scored
from f3hw.compile.additive.strategy import TableStrategy
from f3hw.compile.budget import Budget, default_distance
from f3hw.compile.domain import Domain, narrowest_domain
from f3hw.compile.exact.rom import RomStrategy
from f3hw.compile.failure import explain_miss, explain_test_failure
from f3hw.compile.fit_target import FitTarget
from f3hw.compile.front import candidates_within, largest_within, pareto_front, thinned
from f3hw.compile.holdout import Holdout
from f3hw.compile.job import CellCounter, Job, SearchInterrupted, Strategy
from f3hw.compile.planning import is_hopeless, plan_for, plan_for_every_code, targets_for_any_error
from f3hw.compile.search.strategy import SearchStrategy
from f3hw.compile.uniform.quantizer import at_word_length
from f3hw.compile.uniform.strategy import UniformStrategy
from f3hw.data.dataset import Dataset
from f3hw.errors import BudgetError, InputError
from f3hw.models.model import Model
from f3hw.models.networks.network import Network
from f3hw.options import Hardware, Precision
from f3hw.targets.devices import target_of

# Each has the area of the best before it to beat, so the quick ones come first, and the seldom small ones last.
STRATEGIES: tuple[type[Strategy], ...] = (RomStrategy, TableStrategy, SearchStrategy, UniformStrategy)

_ATTEMPTS = 6  # of each strategy
_SECONDS = 20.0  # of a search, at an effort of 1
_DEFAULT_SECONDS = 10.0  # without a budget, where a first answer matters more than the last cell
_ONE_INPUT_SHARE = 1 / 3  # of those seconds: one input leaves few structures
_HOPELESS_SHARE = 0.1  # of them, for a circuit that only shows what can be had
_SCORE_RMSE = 0.1  # of class scores, from 0 to 1, that moves a border between classes by about a hundredth
_RANGE_FLAG = FixedFormat("in_range", 1, False, 1.0, 0.0)


def compile_model(
    model: Model,
    data: Dataset,
    precision: Precision,
    hardware: Hardware,
    jobs: int | None = None,
    count_cells: CellCounter | None = None,
) -> FixedModel:
    """Raises BudgetError or SearchInterrupted with the best circuit so far. `max_cells` needs `count_cells`."""
    budget = Budget.of(precision, model.signature)
    holdout = replace(Holdout.of(model, data), jobs=jobs, may_be_taught=_may_be_taught(model, budget))
    try:
        if precision.bits:
            fixed = _at_word_length(budget, holdout, precision, hardware)
        elif budget.cells:
            assert count_cells
            return _within_cells(budget, holdout, data, precision, hardware, count_cells)
        else:
            fixed = _within_budget(budget, holdout, data, precision, hardware)
    except (BudgetError, SearchInterrupted) as stop:
        stop.best = stop.best and _finished(stop.best, precision, hardware)
        raise
    return _finished(fixed, precision, hardware)


def _may_be_taught(model: Model, budget: Budget) -> bool:
    if budget.max_error or budget.monotonic:  # which are checked against the float model
        return False
    if not model.is_as_asked:
        return True
    # Only one layer is retrained far enough to gain from a teacher, and a small one could not keep the default budget.
    return isinstance(model.function, Network) and bool(model.function.only_layer) and not budget.is_default


def _finished(fixed: FixedModel, precision: Precision, hardware: Hardware) -> FixedModel:
    if not precision.in_range:
        return replace(fixed, hardware=hardware)
    circuit = with_range_flag(fixed.circuit, ports.trained_codes(fixed.signature, fixed.inputs))
    outputs = (*fixed.outputs, _RANGE_FLAG)
    return replace(fixed, hardware=hardware, circuit=circuit, outputs=outputs, has_range_flag=True)


def _monotonic_notes(budget: Budget) -> tuple[str, ...]:
    names = [budget.signature.inputs[number].name for number in budget.monotonic]
    return tuple(f"no output turns back along {name}, on any code" for name in names)


def _at_word_length(budget: Budget, holdout: Holdout, precision: Precision, hardware: Hardware) -> FixedModel:
    with progress.task("Quantizing"):
        fixed = at_word_length(holdout.model, holdout.rows, precision, target_of(hardware))
    if not all(is_monotonic(fixed.circuit, number) for number in budget.monotonic):
        raise InputError("with --bits this circuit cannot be proved monotonic. Give an error budget in its place")
    fixed = replace(fixed, notes=_monotonic_notes(budget))
    return scored(fixed, holdout, Domain(holdout.rows, fixed.inputs, holdout.are_rows_independent))


def _choose_domain(budget: Budget, holdout: Holdout, data: Dataset, precision: Precision) -> Domain:
    signature = data.signature
    if signature.classes:
        rmse = np.array(_SCORE_RMSE)
    elif budget.rmse or budget.max_error:
        rmse = np.array(budget.rmse or np.inf)
    else:
        rmse = default_distance(holdout)
    table = None if budget.is_default else data
    domain = Domain(holdout.rows, (), holdout.are_rows_independent)
    return narrowest_domain(holdout.model, domain, precision, rmse, np.array(budget.max_error or np.inf), table)


def _job(budget: Budget, holdout: Holdout, domain: Domain, precision: Precision, hardware: Hardware) -> Job:
    seconds = precision.effort * (_DEFAULT_SECONDS if budget.is_default else _SECONDS)
    if len(domain.inputs) == 1:
        seconds *= _ONE_INPUT_SHARE
    outputs = ports.given_outputs(holdout.model.signature, precision)
    device = target_of(hardware)
    return Job(
        holdout.model, domain, outputs, budget.monotonic, precision, device, seconds, holdout.teacher, holdout.jobs
    )


def _within_cells(
    budget: Budget, holdout: Holdout, data: Dataset, precision: Precision, hardware: Hardware, count_cells: CellCounter
) -> FixedModel:
    assert budget.cells
    domain = _choose_domain(budget, holdout, data, precision)
    job = _job(budget, holdout, domain, precision, hardware)

    def count_finished(fixed: FixedModel) -> float:
        return count_cells(_finished(fixed, precision, hardware))

    try:
        found = candidates_within(budget.cells, job, targets_for_any_error(holdout, domain), STRATEGIES, count_finished)
    except KeyboardInterrupt as stop:
        so_far = stop.best if isinstance(stop, SearchInterrupted) else None
        raise SearchInterrupted(so_far and scored(so_far, holdout, domain)) from None
    proved = [entry for entry in found if all(is_monotonic(entry.fixed.circuit, number) for number in job.monotonic)]
    front = pareto_front(proved)
    chosen = largest_within(budget.cells, front, count_finished)
    points = []
    for candidate in thinned(front, chosen):
        fixed = _finished(scored(candidate.fixed, holdout, domain), precision, hardware)
        assert fixed.score
        points.append(
            FrontPoint(area_of(fixed.circuit, job.device), fixed.score, fixed.about, fixed.outputs, fixed.circuit)
        )
        if candidate is chosen:
            shipped = fixed
    return replace(shipped, budget=str(budget), notes=shipped.notes + _monotonic_notes(budget), front=tuple(points))


def _within_budget(
    budget: Budget, holdout: Holdout, data: Dataset, precision: Precision, hardware: Hardware
) -> FixedModel:
    model = holdout.model
    domain = _choose_domain(budget, holdout, data, precision)
    whole = replace(domain, rows=data)
    is_whole_truth = whole.is_listed and whole.size == len(data) and not budget.is_default and not data.is_grid
    if is_whole_truth:
        holdout = Holdout.on_all_rows(model, data, "rows, which list every input code in range")
        domain = whole

    job = _job(budget, holdout, domain, precision, hardware)
    if not is_whole_truth and is_hopeless(budget, holdout, domain):
        job = replace(job, seconds=_HOPELESS_SHARE * job.seconds)
        fixed, _ = _smallest(job, Judge(job, plan_for(Budget(model.signature), holdout, domain)), holdout)
        raise explain_miss(job, budget, holdout, fixed, replace(job, domain=whole))

    plan = plan_for_every_code(budget, data) if is_whole_truth else plan_for(budget, holdout, domain)
    judge = Judge(job, plan)
    fixed, is_accepted = _smallest(job, judge, holdout)
    assert fixed.score
    is_kept = budget.is_kept_by(fixed.score)
    if is_accepted and not is_kept and holdout.has_unseen_rows and budget.is_kept_by(holdout.float_score):
        raise explain_test_failure(budget, fixed)
    if not (is_accepted and is_kept):
        raise explain_miss(job, budget, holdout, fixed, replace(job, domain=whole))
    notes = _monotonic_notes(budget)
    if plan.code_limit is not None:
        where = "every code in the trained range" if judge.worst_case.is_exhaustive else "points between the rows"
        notes += (f"the worst error holds on {where} ({len(judge.worst_case):,}), with room for the float misfit",)
    described = budget.describe_default(holdout) if budget.is_default else str(budget)
    return replace(fixed, budget=described, notes=fixed.notes + notes)


def _smallest(job: Job, judge: Judge, holdout: Holdout) -> tuple[FixedModel, bool]:
    """The smallest circuit that the judge accepts, or else the nearest miss, scored; and which it is."""
    best = None
    area = np.inf
    misses: list[FixedModel] = []
    try:
        for strategy in STRATEGIES:
            proposer = strategy(job)
            attempt: FitTarget | None = judge.plan.fit
            for _ in range(_ATTEMPTS):
                fixed = proposer.propose(attempt, area) if attempt else None
                if not (attempt and fixed) or area_of(fixed.circuit, job.device) >= area:
                    break
                is_accepted, attempt = judge(fixed, attempt)
                if is_accepted:
                    best = fixed
                    area = area_of(fixed.circuit, job.device)
                else:
                    misses.append(fixed)
    except KeyboardInterrupt as stop:
        unjudged = stop.best if isinstance(stop, SearchInterrupted) else None
        so_far = unjudged or best or min(misses, key=judge.ratio, default=None)
        raise SearchInterrupted(so_far and scored(so_far, holdout, job.domain)) from None
    if not (best or misses):
        raise BudgetError("no circuit for this model stays within the limits on widths and tables. Loosen the budget")
    return scored(best or min(misses, key=judge.ratio), holdout, job.domain), best is not None
