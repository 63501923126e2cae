"""From a float model to a fixed-point one: at a word length, or the smallest that keeps a budget."""

from dataclasses import replace

import numpy as np

from f3hw import progress
from f3hw.circuit.fixed import FixedModel
from f3hw.compile import ports
from f3hw.compile.acceptance import accepts, area_of, scored
from f3hw.compile.budget import Budget, explain_failure
from f3hw.compile.exact.rom import RomStrategy
from f3hw.compile.fit_target import fit_target
from f3hw.compile.job import Candidate, Job, Strategy
from f3hw.compile.search.strategy import SearchStrategy
from f3hw.compile.uniform.quantizer import at_word_length
from f3hw.compile.uniform.strategy import UniformStrategy
from f3hw.data.dataset import Dataset
from f3hw.models.model import Model
from f3hw.options import Hardware, Precision, Training
from f3hw.targets.devices import target_of

# Each has the area of the best before it to beat, so the quick ones come first, and the seldom small ones last.
STRATEGIES: tuple[type[Strategy], ...] = (RomStrategy, SearchStrategy, UniformStrategy)

_TIGHTNESS = (1.0, 1.25, 1.8, 3.0, 8.0)  # of one attempt after another
_HARDEST_ROWS = 500  # that join the fit target after a miss of the worst error
_SECONDS = 20.0  # of a search, at an effort of 1
_DEFAULT_SECONDS = 10.0  # without a budget, where a first answer matters more than the last cell
_ONE_INPUT_SHARE = 1 / 3  # of those seconds: one input leaves few structures
_FOLD_SHARE = 0.12  # a fold's circuit only measures the error, and that does not depend on its size


def compile_model(
    model: Model, data: Dataset, precision: Precision, hardware: Hardware, training: Training | None = None
) -> tuple[Model, FixedModel]:
    """With `training`, a budget may bring another network, as far as those options allow."""
    if precision.bits:
        return model, replace(_at_word_length(model, data, precision, hardware), hardware=hardware)
    budget = Budget.of(precision, data, model.score(data))
    seconds = precision.effort * (_DEFAULT_SECONDS if budget.is_default else _SECONDS)
    if len(model.signature.inputs) == 1:
        seconds *= _ONE_INPUT_SHARE
    inputs = ports.inputs_for_budget(model, data, precision, np.array(budget.rmse or (budget.max_error or 0.2) / 3))
    outputs = ports.given_outputs(model.signature, precision)
    job = Job(model, model.seen_rows(data), precision, target_of(hardware), inputs, outputs, seconds, training)
    fixed, chosen = _smallest(job, budget, data)
    fixed = replace(fixed, hardware=hardware, budget=budget.describe())
    return chosen.with_log(score=fixed.float_score), fixed


def _at_word_length(model: Model, data: Dataset, precision: Precision, hardware: Hardware) -> FixedModel:
    device = target_of(hardware)
    with progress.task("Quantizing"):
        folds = [at_word_length(fold, rows, precision, device) for fold, rows in model.fold_models(data)]
        return scored(at_word_length(model, model.seen_rows(data), precision, device), model, data, folds)


def _smallest(job: Job, budget: Budget, data: Dataset) -> Candidate:
    best = None
    misses = []
    area = np.inf
    for strategy in STRATEGIES:
        candidate = _attempt(strategy, job, budget, data, area)
        if candidate and accepts(budget, candidate.fixed, data):
            best = candidate
            area = area_of(candidate.fixed.circuit, job.device)
        elif candidate:
            misses.append(candidate.fixed)
    if best is None:
        raise explain_failure(budget, misses[0], job.model, data)
    return best


def _attempt(strategy: type[Strategy], job: Job, budget: Budget, data: Dataset, area: float) -> Candidate | None:
    """Ask a strategy, with ever tighter targets, until its circuit is accepted, too large or out of reach."""
    reference = job.model.score(data)
    jobs = [job]
    for fold, rows in job.model.fold_models(data):
        jobs.append(replace(job, model=fold, rows=rows, seconds=_FOLD_SHARE * job.seconds))
    proposers = [strategy(each) for each in jobs]
    targets = [fit_target(budget, each.model, each.rows, reference) for each in jobs]
    hardest: list[int] = []
    for tightness in _TIGHTNESS:
        targets = [replace(target, tightness=tightness) for target in targets]
        candidate = proposers[0].propose(targets[0], area)
        if candidate is None or area_of(candidate.fixed.circuit, job.device) >= area:
            return None
        folds = [proposer.propose(target, np.inf) for proposer, target in zip(proposers[1:], targets[1:], strict=True)]
        if None in folds:
            return None
        model = candidate.model.with_fold_functions([fold.model.function for fold in folds if fold])
        fixed = scored(candidate.fixed, model, data, [fold.fixed for fold in folds if fold])
        if tightness > 1:
            note = "unseen rows rejected a first, smaller circuit, so their figure is a little optimistic"
            fixed = replace(fixed, notes=(*fixed.notes, note))
        if accepts(budget, fixed, data) or targets[0].budget_ratio(fixed.predict(targets[0].x)) > 1:
            break
        if not budget.kept_on_all(fixed, data):
            hardest += np.argsort(-np.abs(fixed.predict(data.x) - data.y).max(axis=1))[:_HARDEST_ROWS].tolist()
            targets[0] = fit_target(budget, job.model, data, reference, hardest)
    return Candidate(fixed, model)
