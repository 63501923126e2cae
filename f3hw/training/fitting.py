"""From a dataset to a model, with rows held out so that its error can be reported honestly."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from f3hw import progress
from f3hw.data.dataset import Dataset
from f3hw.errors import require
from f3hw.models.model import Fold, Model, TrainingLog
from f3hw.options import Training
from f3hw.training.network_fitting import fit_network
from f3hw.training.rule_fitting import fit_rules
from f3hw.training.search import Milestone
from f3hw.training.sugeno import fit_rbf, fit_term_sets

FOLDS = 5
SMALL_TABLE = 250  # up to this many rows, cross-validate instead of losing a fifth of them
_MOST_HELD_OUT = 20_000


def fit_model(data: Dataset, options: Training) -> tuple[Model, tuple[Milestone, ...]]:
    """Train on every row. The history's errors are MSE in the targets' units."""
    signature = data.signature
    scale = 1.0 if signature.classes else float(np.mean([variable.span**2 for variable in signature.outputs]))
    options = replace(options, target_mse=options.target_mse and options.target_mse / scale)
    if options.makes_rules:
        fit = (fit_rules if options.rules else fit_term_sets if options.sets else fit_rbf)(data, options)
    else:
        fit = fit_network(signature.unit_inputs(data.x), signature.unit_targets(data.y), options)
    history = tuple(step._replace(error=step.error * scale) for step in fit.history)
    curve = tuple((step.evaluations, step.error) for step in history[:: len(history) // 200 + 1] + history[-1:])
    name = options.algorithm if isinstance(options.algorithm, str) else "custom"
    record = TrainingLog(data.source, len(data), name, options.seed, fit.alpha, fit.stopped, curve, notes=data.notes)
    return Model(signature, fit.function, record), history


def split(data: Dataset, seed: int) -> list[Fold]:
    """One fold to hold out, or all five for a small table. Equal rows always share a fold."""
    keys = data.keys(seed)
    distinct = np.unique(keys)
    require(len(distinct) >= 3, f"the number of different rows in {data.source}", "3 or more", len(distinct))
    if len(data) > SMALL_TABLE:
        cuts = [0, distinct[int(np.clip(len(distinct) // FOLDS, 1, _MOST_HELD_OUT))]]
    else:
        cuts = [0, *(part[0] for part in np.array_split(distinct, FOLDS)[1:] if len(part)), 2**52]
    bounds = [Fold((int(low), int(high)), ()) for low, high in pairwise(cuts)]
    return [replace(fold, rows=tuple(np.flatnonzero(fold.holds(keys)).tolist())) for fold in bounds]


def train_model(data: Dataset, options: Training) -> Model:
    """Train, and score on rows that neither training nor any choice has seen."""
    folds, keys = split(data, options.seed), data.keys(options.seed)
    if len(folds) == 1:
        model, _ = fit_model(data[~folds[0].holds(keys)], options)
    else:
        options = replace(options, max_time=options.max_time and options.max_time / (len(folds) + 1))
        model, _ = fit_model(data, options)
        try:
            folds = [] if model.interrupted else _cross_validate(data, folds, options)
        except KeyboardInterrupt:
            model, folds = model.with_log(stopped="interrupted"), []
    model = model.with_log(folds=tuple(folds), rows=len(data))
    return model.with_log(score=model.score(data))


def _cross_validate(data: Dataset, folds: list[Fold], options: Training) -> list[Fold]:
    trained, keys = [], data.keys(options.seed)
    with progress.task("Cross-validating") as report:
        for done, fold in enumerate(folds):
            report(done / len(folds))
            model, _ = fit_model(data[~fold.holds(keys)], options)
            if model.interrupted:
                raise KeyboardInterrupt
            trained.append(replace(fold, function=model.function))
    return trained
