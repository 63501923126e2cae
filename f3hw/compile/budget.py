"""The user's budget: whether a score keeps it, and why it could not be kept."""

from dataclasses import dataclass

import numpy as np

from f3hw.circuit.fixed import FixedModel
from f3hw.compile.ports import input_errors
from f3hw.data.dataset import Dataset
from f3hw.data.metrics import Score
from f3hw.errors import BudgetError, InputError
from f3hw.models.model import Model
from f3hw.options import Precision

_DEFAULT_SLACK = 1.1
_DEFAULT_SHARE_OF_RANGE = 0.002
_DEFAULT_ACCURACY_LOSS = 0.01


@dataclass(frozen=True)
class Budget:
    """In the targets' units. `rmse` has an entry for each output."""

    rmse: tuple[float, ...] = ()
    max_error: float | None = None
    accuracy: float | None = None
    is_default: bool = False

    @classmethod
    def of(cls, precision: Precision, data: Dataset, reference: Score | None) -> "Budget":
        """The user's budget, or else a point just short of the float model's `reference` score."""
        outputs, is_classifier = data.signature.outputs, bool(data.signature.classes)
        if is_classifier and (precision.max_rmse or precision.max_error):
            raise InputError("the target is a class, so its budget is --min-accuracy")
        if precision.min_accuracy and not is_classifier:
            raise InputError("the target is a number, so its budget is --max-rmse or --max-error")
        if precision.has_budget or reference is None:
            rmse = (precision.max_rmse,) * len(outputs) if precision.max_rmse else ()
            return cls(rmse, precision.max_error, precision.min_accuracy)
        if reference.accuracy is not None:
            return cls(accuracy=max(reference.accuracy - _DEFAULT_ACCURACY_LOSS, 1e-9), is_default=True)
        pairs = zip(reference.rmse, outputs, strict=True)
        return cls(tuple(max(_DEFAULT_SLACK * e, _DEFAULT_SHARE_OF_RANGE * v.span) for e, v in pairs), is_default=True)

    def kept_on_unseen(self, score: Score | None) -> bool:
        if score is None:
            return False
        accurate = score.accuracy is None or score.accuracy >= (self.accuracy or 0)
        return accurate and all(error <= limit for error, limit in zip(score.rmse, self.rmse, strict=False))

    def kept_on_all(self, fixed: FixedModel, data: Dataset) -> bool:
        return self.max_error is None or bool(np.abs(fixed.predict(data.x) - data.y).max() <= self.max_error)

    def __str__(self) -> str:
        parts = [f"RMSE {', '.join(f'{limit:.4g}' for limit in dict.fromkeys(self.rmse))}"] * bool(self.rmse)
        parts += [f"worst error {self.max_error:g}"] if self.max_error else []
        parts += [f"accuracy {self.accuracy:.1%}"] if self.accuracy else []
        return " and ".join(parts)

    def describe(self) -> str:
        if not self.is_default:
            return str(self)
        if self.accuracy:
            return f"{self}, by default: one point below the best float model's"
        return f"{self}, by default: 1.1× the best float model's, or 0.2% of the range"


def _is_noisy(model: Model, data: Dataset) -> bool:
    """A model's own misfit is alike in neighbouring rows, and noise is not."""
    from sklearn.neighbors import KDTree

    x, residuals = data.signature.unit_inputs(data.x), model.predict(data.x) - data.y
    nearest = KDTree(x).query(x, k=2, return_distance=False)
    other = np.where(nearest[:, 0] == np.arange(len(x)), nearest[:, 1], nearest[:, 0])
    is_large = residuals.var(axis=0).max() > 1e-5 * data.y.var(axis=0).max()
    return bool(is_large and np.mean(residuals * residuals[other]) < 0.3 * np.mean(residuals**2))


def explain_failure(budget: Budget, nearest: FixedModel, model: Model, data: Dataset) -> BudgetError:
    reached, worst = nearest.score or model.score(data), np.abs(nearest.predict(data.x) - data.y).max()
    rows, inputs = data.sample(4000), nearest.inputs
    rounding, misfit = input_errors(model, rows, inputs), model.predict(rows.x) - rows.y
    if np.mean(rounding**2) > 0.7 * np.mean(misfit**2):
        limit = "input width: rounding the inputs causes most of it. Raise --input-bits, or widen the --port"
    elif _is_noisy(model, rows):
        limit = "noise: neighbouring rows disagree by about this much. Loosen the budget, or add a feature"
    else:
        limit = "the model: it does not follow the data that closely. Try another --hidden, more --effort or more rows"
    best = [f"RMSE {', '.join(f'{error:.4g}' for error in reached.rmse)} on {reached.basis}"] * bool(budget.rmse)
    best += [f"worst error {worst:.4g}"] if budget.max_error else []
    best += [f"accuracy {reached.accuracy:.1%} on {reached.basis}"] if budget.accuracy else []
    return BudgetError(
        f"no circuit keeps the budget of {budget}. The best reached {' and '.join(best)}. The limit is {limit}"
    )
