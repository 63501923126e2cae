"""A network that learns from stronger learners, for noisy tables with steps and corners that LM's networks miss."""

import numpy as np

from f3hw import progress
from f3hw.arrays import Floats
from f3hw.options import Training
from f3hw.training.adam_fitting import fit_student
from f3hw.training.committee import between_neighbours
from f3hw.training.fits import Fit
from f3hw.training.learners import networks_and_trees

_FEWEST_INPUTS = 4  # with fewer, or with
_FEWEST_ROWS = 250  # fewer rows, or with
_LEAST_ERROR = 0.01  # less of the variance left, a network with the decay of its evidence is hard to beat
_HANDICAP = 1.03  # of an error on validation rows, since the rival's is that of a fit on all rows
_FOLDS = 5
_VALIDATION_ROWS = 600
_TRIAL_ROWS = 6000
_MOST_ROWS = 100_000
_NETWORKS = 3
_POINTS = 8000  # between the rows
_STUDENT_SHARE = 0.06  # of the teachers' error, that the student may add


def _validation_error(x: Floats, y: Floats, options: Training) -> float:
    folds = min(-(-_FOLDS * _VALIDATION_ROWS // len(x)), _FOLDS)
    errors = []
    for fold in range(folds):
        is_kept = np.arange(len(x)) % _FOLDS != fold
        learners = networks_and_trees(x[is_kept], y[is_kept], np.ones(is_kept.sum()), False, 1, fold, options.jobs)
        errors.append(np.mean((np.mean([learner(x[~is_kept]) for learner in learners], axis=0) - y[~is_kept]) ** 2))
    return float(np.mean(errors))


def distilled_if_better(x: Floats, y: Floats, error_to_beat: float, options: Training) -> Fit | None:
    """The rows are standardized, and in random order."""
    if x.shape[1] < _FEWEST_INPUTS or len(x) < _FEWEST_ROWS or error_to_beat < _LEAST_ERROR:
        return None
    with progress.task("Trying larger networks and boosted trees"):
        error = _validation_error(x[:_TRIAL_ROWS], y[:_TRIAL_ROWS], options)
        if error > _HANDICAP * error_to_beat:
            return None
        x, y = x[:_MOST_ROWS], y[:_MOST_ROWS]
        learners = networks_and_trees(x, y, np.ones(len(x)), False, _NETWORKS, options.seed, options.jobs)
    points = np.vstack([x, between_neighbours(x, _POINTS, np.random.default_rng(options.seed))])
    targets = np.mean([learner(points) for learner in learners], axis=0)
    return fit_student(points, targets, options, _STUDENT_SHARE * error * y.shape[1])
