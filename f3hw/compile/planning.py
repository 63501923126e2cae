"""From a budget to two fit targets: one for strategies to aim at, and one, of other points, to judge them by.

Plenty of clean rows are fitted directly. Noisy or few rows would be overfitted, so there the circuit is distilled from
a teacher, on and between the rows, and may stray from it by the room that the teacher's error leaves.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats
from f3hw.compile.budget import (
    DEFAULT_ACCURACY_LOST,
    Budget,
    class_disagreement,
    default_disagreement,
    default_distance,
)
from f3hw.compile.domain import Domain
from f3hw.compile.fit_target import FitTarget
from f3hw.compile.holdout import Holdout
from f3hw.data.dataset import Dataset
from f3hw.models.grid import FAINT
from f3hw.models.model import Model

_MOST_ROWS = 6000  # more only slow a search down
_DISTILLED_POINTS = 2500  # at least, with the rows
_CHECK_POINTS = 20_000  # which measure an MSE to about 1%
_CLASS_POINTS = 300  # that each class gets at least, so that 3% of them is more than a handful
_PLENTY = 1000  # rows, with which a search cannot overfit
_CLEAN = 0.1  # of the MSE limit: with a larger float error, the search would take noise for misfit
_AIM = 0.8  # of an MSE limit, about what its margin leaves

_CONFIDENCE = 1.5  # standard errors of the float model's error, which a twin on fewer rows overstates already
_TWIN_HANDICAP = 1.3  # the most by which that twin's error is taken to exceed the model's
_MOST_MARGIN = 0.7  # of the room between the float model and the budget
_KURTOSIS = 4  # of a model's errors, whose tails are longer than a Gaussian's
_LEAST_ROOM = 0.015  # of the MSE limit. A closer circuit would hardly be better.
_LEAST_WORST_ROOM = 0.05  # of the worst error allowed. With less, a circuit would be out of all proportion.
_PEAK_OVER_RMS = 3.5  # of a circuit's rounding errors
_LEAST_DISAGREEMENT = 0.005  # rounding the inputs alone takes some of it
_MOST_EASING = 1.75  # about the overstatement that was measured on clean digits
_SCORE_AIM = (0.01, 0.1)  # the MSE of class scores to steer by: a base, to which the disagreement adds, and a cap

_NOISE_ROWS = 4000
_NOISE_CORRELATION = 0.3  # of neighbouring rows' residuals, below which they are noise
_NEGLIGIBLE_NOISE = 1e-5  # of the targets' variance


class Plan(NamedTuple):
    fit: FitTarget
    check: FitTarget
    code_limit: Floats | None = None  # on the distance from the float model, at every code in range


def is_noisy(model: Model, rows: Dataset) -> bool:
    """A model's misfit is alike in neighbouring rows, and noise is not."""
    from sklearn.neighbors import KDTree

    rows = rows.sample(_NOISE_ROWS)
    x = rows.signature.unit_inputs(rows.x)
    residuals = model.predict(rows.x) - rows.y
    nearest = KDTree(x).query(x, k=2, return_distance=False)
    other = np.where(nearest[:, 0] == np.arange(len(x)), nearest[:, 1], nearest[:, 0])
    is_large = residuals.var(axis=0).max() > _NEGLIGIBLE_NOISE * rows.y.var(axis=0).max()
    return bool(is_large and np.mean(residuals * residuals[other]) < _NOISE_CORRELATION * np.mean(residuals**2))


def points_near(
    model: Model, domain: Domain, count: int = _CHECK_POINTS, seed: int = 1, most_rows: int = _MOST_ROWS
) -> tuple[Floats, int]:
    """Inputs on and between the rows, and how many of them are typical. The rest fill up rare classes."""
    rng = np.random.default_rng(seed)
    rows = domain.rows.sample(most_rows)
    parts = [rows.x, domain.between(domain.rows, max(count - len(rows), len(rows) // 2), rng)]
    if rows.is_grid:
        parts[1] = parts[1][model.function.coverage(parts[1]) >= FAINT]
    typical = sum(map(len, parts))
    for code in model.signature.class_codes:
        members = domain.rows[domain.rows.y[:, 0] == code]
        lacking = _CLASS_POINTS * count // _DISTILLED_POINTS - typical * len(members) // len(domain.rows)
        if lacking > 0 and len(members):
            parts.append(domain.between(members, lacking, rng))
    return np.vstack(parts), typical


def _distilled(holdout: Holdout, domain: Domain, limits: FitTarget) -> Plan:
    teacher = holdout.teacher

    def at_points(count: int, seed: int) -> FitTarget:
        x, typical = points_near(teacher, domain, count, seed)
        y = teacher.evaluate(x)
        if not teacher.signature.classes:
            return replace(limits, x=x, y=y, typical_points=typical)
        probabilities = teacher.probabilities_of(y) if holdout.has_probabilities else None
        return replace(limits, x=x, y=y - y[:, :1], typical_points=typical, probabilities=probabilities)

    return Plan(at_points(_DISTILLED_POINTS, seed=0), at_points(_CHECK_POINTS, seed=1), limits.error_limit)


def _room(limit: Floats, floats: Floats, holdout: Holdout) -> Floats:
    """The MSE d from the float model such that floats + d, with their sampling errors, stays within the limit."""
    slack = np.maximum(limit - floats, 0)
    reciprocal_rows = 1 / holdout.expected.rows + 1 / holdout.float_score.rows
    slack -= np.minimum(_CONFIDENCE * floats * np.sqrt((_KURTOSIS - 1) * reciprocal_rows), _MOST_MARGIN * slack)
    # On a few rows the two errors correlate by chance, which adds up to 2 × cross × √d.
    cross = _CONFIDENCE * np.sqrt(floats / holdout.float_score.rows)
    return np.maximum((np.sqrt(cross**2 + slack) - cross) ** 2, _LEAST_ROOM * limit)


def _room_for_worst(budget: Budget, holdout: Holdout) -> Floats:
    """The worst error allowed, less the float model's own, on the rows or between them."""
    misfit = np.maximum(holdout.expected.max_error, holdout.model.score(holdout.rows, "").max_error)
    return np.subtract(budget.max_error, misfit)


def _class_limits(budget: Budget, holdout: Holdout, blank: FitTarget) -> FitTarget:
    spare = disagreement = default_disagreement(holdout)
    if holdout.has_probabilities:
        spare = DEFAULT_ACCURACY_LOST
    if budget.accuracy:
        expected = holdout.teacher_expected
        accuracy = expected.accuracy or 0
        spare = accuracy - budget.accuracy
        variance = budget.accuracy * (1 - budget.accuracy) * (1 / expected.rows + 1 / holdout.float_score.rows)
        spare = max(spare - min(_CONFIDENCE * np.sqrt(variance), _MOST_MARGIN * spare), _LEAST_DISAGREEMENT)
        disagreement = spare
        if holdout.has_unseen_rows:  # the two errors move a border independently, and so add as squares
            error = 1 - (holdout.model.score(holdout.rows, "").accuracy or 0)
            disagreement = np.sqrt((error + spare) ** 2 - error**2)
        spare = spare if holdout.has_probabilities else disagreement
    aim = np.full(len(budget.signature.classes), min(_SCORE_AIM[0] + disagreement, _SCORE_AIM[1]))
    return replace(blank, mse_aim=aim, disagreement_limit=spare, class_limit=class_disagreement(disagreement))


def _eased_for_doubtful_points(plan: Plan, holdout: Holdout) -> Plan:
    """Between clean classes, more points than rows lie near a border, so a loss on them overstates that on new rows."""
    check = plan.check
    if check.probabilities is None:
        return plan
    error_on_points = 1 - check.probabilities[: check.typical_points].max(axis=1).mean()
    error_on_rows = max(1 - (holdout.expected.accuracy or 0), 1 / holdout.expected.rows)
    limit = DEFAULT_ACCURACY_LOST * float(np.clip(error_on_points / error_on_rows, 1, _MOST_EASING))
    return Plan(replace(plan.fit, disagreement_limit=limit), replace(check, disagreement_limit=limit))


def _with_error_limits(target: FitTarget, mse_limit: Floats | None, error_limit: Floats | None) -> FitTarget:
    aim = np.full(len(target.signature.outputs), np.inf)
    if mse_limit is not None:
        aim = _AIM * mse_limit
    if error_limit is not None:
        aim = np.minimum(aim, (error_limit / _PEAK_OVER_RMS) ** 2)
    return replace(target, mse_aim=aim, mse_limit=mse_limit, error_limit=error_limit)


def _fits_rows_directly(budget: Budget, holdout: Holdout, domain: Domain) -> bool:
    log = holdout.model.training
    if budget.max_error or not (budget.rmse and holdout.has_unseen_rows and log and log.grouping == "rows"):
        return False
    if len(holdout.rows) < _PLENTY and not domain.is_listed:
        return False
    shares = np.square(np.divide(holdout.model.score(holdout.rows, "").rmse, budget.rmse))
    # Where the float model itself falls short, a search may yet find what it missed.
    return bool((shares < _CLEAN).all()) or domain.is_listed or not is_noisy(holdout.model, holdout.rows)


def is_hopeless(budget: Budget, holdout: Holdout, domain: Domain) -> bool:
    """Whether the circuit would imitate a float model that is itself outside the budget."""
    if budget.is_default or holdout.rows.is_grid or _fits_rows_directly(budget, holdout, domain):
        return False
    if budget.max_error and (_room_for_worst(budget, holdout) < np.multiply(_LEAST_WORST_ROOM, budget.max_error)).any():
        return True
    expected = holdout.teacher_expected
    if holdout.has_unseen_rows:
        accuracy = expected.accuracy and 1 - (1 - expected.accuracy) / _TWIN_HANDICAP
        expected = replace(expected, rmse=tuple(np.divide(expected.rmse, _TWIN_HANDICAP)), accuracy=accuracy)
    return not budget.is_kept_by(expected)


def plan_for_every_code(budget: Budget, rows: Dataset) -> Plan:
    """The table lists every input, so its rows are the whole truth."""
    signature = rows.signature
    if signature.classes:
        aim = np.full(len(signature.classes), _SCORE_AIM[1])
        scores = signature.unit_targets(rows.y)
        spare = 1 - (budget.accuracy or 1)
        check = FitTarget(signature, rows.x, scores - scores[:, :1], aim, None, None, spare, class_disagreement(spare))
    else:
        mse_limit = np.square(budget.rmse) if budget.rmse else None
        error_limit = np.array(budget.max_error) if budget.max_error else None
        check = _with_error_limits(FitTarget(signature, rows.x, rows.y, np.empty(0)), mse_limit, error_limit)
    return Plan(check, check)


def targets_for_any_error(holdout: Holdout, domain: Domain) -> Plan:
    """Their budget ratio is the accuracy lost, or the MSE as a share of the variance."""
    rows = holdout.rows
    signature = rows.signature
    if signature.classes:
        limits = FitTarget(signature, rows.x, rows.y, np.ones(len(signature.classes)), None, None, 1.0, np.inf)
    else:
        variances = np.where(np.ptp(rows.y, axis=0) > 0, rows.y.var(axis=0), 1)
        limits = _with_error_limits(FitTarget(signature, rows.x, rows.y, np.empty(0)), variances, None)
    return _distilled(holdout, domain, limits)


def plan_for(budget: Budget, holdout: Holdout, domain: Domain) -> Plan:
    model = holdout.model
    rows = holdout.rows
    test_rows = holdout.float_score.rows if holdout.test and not budget.is_default else np.inf
    blank = FitTarget(model.signature, rows.x[:0], rows.y[:0], np.empty(0), test_rows=test_rows)
    if model.signature.classes:
        plan = _distilled(holdout, domain, _class_limits(budget, holdout, blank))
        return _eased_for_doubtful_points(plan, holdout) if budget.is_default else plan
    if budget.is_default:
        return _distilled(holdout, domain, _with_error_limits(blank, default_distance(holdout) ** 2, None))
    if _fits_rows_directly(budget, holdout, domain):
        limits = _with_error_limits(blank, np.square(budget.rmse), None)
        fitted = rows.without(holdout.validation_rows).sample(_MOST_ROWS)
        validation = rows[holdout.validation_rows]
        check = replace(limits, x=validation.x, y=validation.y, test_rows=None)
        return Plan(replace(limits, x=fitted.x, y=fitted.y), check)
    mse_limit = error_limit = None
    if budget.rmse:
        limit = np.minimum(np.square(budget.rmse), np.finfo(float).max / 2)
        mse_limit = _room(limit, np.square(holdout.teacher_expected.rmse), holdout)
    if budget.max_error:
        error_limit = _room_for_worst(budget, holdout)
    return _distilled(holdout, domain, _with_error_limits(blank, mse_limit, error_limit))
