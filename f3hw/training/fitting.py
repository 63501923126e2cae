"""From a dataset to a model, with rows held out so that its error can be reported honestly."""

import json
from dataclasses import replace
from typing import Any

import numpy as np

from f3hw import progress
from f3hw.arrays import Floats
from f3hw.data.dataset import Dataset
from f3hw.data.split import split
from f3hw.errors import choose, require
from f3hw.models.model import Fold, Model, TrainingLog
from f3hw.options import Training
from f3hw.training.adam_fitting import fit_by_adam, needs_adam
from f3hw.training.fits import Fit
from f3hw.training.network_fitting import fit_network
from f3hw.training.rule_fitting import fit_rules
from f3hw.training.search import Milestone
from f3hw.training.sugeno import fit_rbf, fit_term_sets
from f3hw.training.sweeps import filled_in

_FEWEST_ROWS = 3  # two ends, and one between them to test on
_LOGGED_MILESTONES = 200  # enough to draw the curve
_KEPT_TOGETHER = {
    "repeats": "the table repeats its inputs, so each input's readings were held out together",
    "stretches": "the rows follow a slow path, so whole stretches of them were held out",
    "levels": "an input has a few coarse levels, so whole levels were held out, which overstates the error",
}


def class_weights(data: Dataset, options: Training) -> Floats:
    """For each row, with a mean of 1."""
    signature = data.signature
    if not options.class_weight:
        return np.ones(len(data))
    require(bool(signature.classes), "class_weight", "left out, since the target is a number", "given")
    indices = signature.class_indices(data.y)
    if options.class_weight == "balanced":
        weights = 1 / np.bincount(indices)[indices]
    else:
        given = {choose("class", label, signature.classes): weight for label, weight in options.class_weight}
        weights = np.array([given.get(label, 1.0) for label in signature.classes])[indices]
    return weights / weights.mean()


def _fit(data: Dataset, options: Training) -> Fit:
    x = data.signature.unit_inputs(data.x)
    y = data.signature.unit_targets(data.y)
    row_weights = class_weights(data, options)
    has_classes = bool(data.signature.classes)
    if needs_adam(x.shape[1], y.shape[1], has_classes, options):
        return fit_by_adam(x, y, row_weights, has_classes, options)
    require(not options.class_weight, "class_weight", "left out with rules or least squares", "given")
    if options.rules:
        return fit_rules(data, options)
    if options.sets:
        return fit_term_sets(data, options)
    if options.rbf:
        return fit_rbf(data, options)
    is_left_to_us = options.algorithm == "auto" and options.hidden is None and options.alpha is None
    if is_left_to_us and not has_classes:
        x, y = filled_in(x, y)
    return fit_network(x, y, options)


def _storable(options: Training) -> dict[str, Any]:
    given = {name: value for name, value in options.given().items() if name != "jobs" and not callable(value)}
    return json.loads(json.dumps(given, default=np.generic.item))


def fit_model(data: Dataset, options: Training) -> tuple[Model, tuple[Milestone, ...]]:
    """Train on every row. The history's errors are MSE in the targets' units."""
    signature = data.signature
    scale = 1.0 if signature.classes else float(np.mean([variable.span**2 for variable in signature.outputs]))
    fit = _fit(data, replace(options, target_mse=options.target_mse and options.target_mse / scale))
    history = tuple(step._replace(error=step.error * scale) for step in fit.history)
    logged = history[:: len(history) // _LOGGED_MILESTONES + 1] + history[-1:]
    log = TrainingLog(
        source=data.source,
        rows=len(data),
        algorithm=options.algorithm if isinstance(options.algorithm, str) else "custom",
        seed=options.seed,
        alpha=fit.alpha,
        stopped=fit.stopped,
        history=tuple((step.evaluations, step.error) for step in logged),
        notes=data.notes,
        digest=data.digest,
        options=_storable(options),
        is_cross_entropy=fit.is_cross_entropy,
    )
    return Model(signature, fit.function, log), history


def fit_to_the_end(data: Dataset, options: Training) -> Model:
    """For a model that only serves another, and so is of no use unfinished."""
    model, _ = fit_model(data, options)
    if model.interrupted:
        raise KeyboardInterrupt
    return model


def train_model(data: Dataset, options: Training) -> Model:
    """Train, and score on rows that neither training nor any choice has seen."""
    distinct = len(np.unique(data.input_keys() + data.y[:, 0].view(np.int64)))
    require(distinct >= _FEWEST_ROWS, f"the number of different rows in {data.source}", "3 or more", distinct)
    dealt = split(data, options.seed, options.split == "rows")
    folds = [Fold(tuple(rows.tolist())) for rows in dealt.folds]
    if dealt.is_small:
        options = replace(options, max_time=options.max_time and options.max_time / (len(folds) + 1))
        model, _ = fit_model(data, options)
        try:
            folds = [] if model.interrupted else _cross_validate(data, folds, options)
        except KeyboardInterrupt:
            model = model.with_log(stopped="interrupted")
            folds = []
    else:
        folds = folds[:1]
        model, _ = fit_model(data.without(folds[0].rows), options)
    notes = data.notes
    if dealt.kind in _KEPT_TOGETHER:
        notes += (f"{_KEPT_TOGETHER[dealt.kind]}. If new inputs will be like these rows, pass --split rows",)
    model = model.with_log(folds=tuple(folds), rows=len(data), digest=data.digest, grouping=dealt.kind, notes=notes)
    return model.with_log(score=model.score_on_folds(data) if folds else model.score(data, "training rows"))


def _cross_validate(data: Dataset, folds: list[Fold], options: Training) -> list[Fold]:
    trained = []
    with progress.task("Cross-validating") as report:
        for done, fold in enumerate(folds):
            report(done / len(folds))
            trained.append(replace(fold, function=fit_to_the_end(data.without(fold.rows), options).function))
    return trained
