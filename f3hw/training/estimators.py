"""scikit-learn estimators."""

import warnings
from numbers import Integral
from typing import Any, Self, cast

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from f3hw.arrays import Floats
from f3hw.data.dataset import Dataset
from f3hw.errors import require
from f3hw.models.model import TrainingLog
from f3hw.options import Training
from f3hw.training.fitting import fit_model

_LARGEST_VALUE = 1e150  # its square still fits in a double
_DEFAULT_RULES = 5


class _Estimator(BaseEstimator):
    def _settings(self) -> dict[str, Any]:
        return self.get_params(deep=False)

    def _learn(self, x: Floats, y: Floats, classes: tuple[str, ...] = ()) -> Self:
        settings = self._settings()
        state = settings.pop("random_state")
        jobs = settings.pop("n_jobs")
        seed = state if isinstance(state, Integral) else check_random_state(state).randint(2**31)
        largest = max(np.abs(x).max(), np.abs(y).max())
        require(largest <= _LARGEST_VALUE, "the largest value", "at most 1e150", largest)
        data = Dataset.of(x, y, list(getattr(self, "feature_names_in_", ())), classes)
        self.model_, self.history_ = fit_model(data, Training(**settings, seed=int(seed), jobs=jobs))
        log = cast(TrainingLog, self.model_.training)
        self.alpha_ = log.alpha
        self.stopped_ = log.stopped
        if self.stopped_ == "interrupted":
            warnings.warn("training was interrupted; the best model so far is kept", stacklevel=3)
        return self

    def _inputs(self, x: ArrayLike) -> Floats:
        check_is_fitted(self)
        return validate_data(self, x, reset=False, dtype=np.float64)


class _Regressor(RegressorMixin, _Estimator):
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        x, targets = validate_data(self, X, y, multi_output=True, y_numeric=True, dtype=np.float64)
        self._flat = targets.ndim == 1
        return self._learn(x, np.asarray(targets, dtype=float).reshape(len(x), -1))

    def predict(self, X: ArrayLike) -> Floats:
        x = self._inputs(X)
        predicted = self.model_.predict(x)
        return predicted[:, 0] if self._flat else predicted

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags


class _Classifier(ClassifierMixin, _Estimator):
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        x, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        self.classes_, indices = np.unique(labels, return_inverse=True)
        return self._learn(x, indices[:, None].astype(float), tuple(map(str, self.classes_)))

    def decision_function(self, X: ArrayLike) -> Floats:
        x = self._inputs(X)
        scores = self.model_.evaluate(x)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: ArrayLike) -> np.ndarray:
        x = self._inputs(X)
        return self.classes_[self.model_.evaluate(x).argmax(axis=1)]

    def predict_proba(self, X: ArrayLike) -> Floats:
        x = self._inputs(X)
        return self.model_.predict_proba(x)


class _NetworkEstimator(_Estimator):
    def __init__(
        self,
        hidden: Any = None,
        neuron: str = "jk-trigonometric",
        *,
        q: float | None = None,
        p: float | None = None,
        learn_neuron: bool = False,
        algorithm: Any = "auto",
        alpha: float | None = None,
        max_time: float | None = None,
        generations: int | None = None,
        evaluations: int | None = None,
        target_mse: float | None = None,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.hidden = hidden
        self.neuron = neuron
        self.q = q
        self.p = p
        self.learn_neuron = learn_neuron
        self.algorithm = algorithm
        self.alpha = alpha
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.max_time = max_time
        self.generations = generations
        self.evaluations = evaluations
        self.target_mse = target_mse


class F3NNRegressor(_Regressor, _NetworkEstimator):
    """A network of fuzzy flip-flop neurons, for one or several outputs.

    The parameters are those of `options.Training`, with `n_jobs` and `random_state` for `jobs` and `seed`.
    After `fit`: `model_` can be saved, quantized and built; `history_` lists seconds, evaluations and training
    MSE; `alpha_` is the weight decay; `stopped_` says why the search ended.
    """


class F3NNClassifier(_Classifier, _NetworkEstimator):
    """As `F3NNRegressor`, with one output for each class, fitted by cross-entropy.

    `class_weight` is "balanced", or a mapping from labels to weights.
    """

    def __init__(
        self,
        hidden: Any = None,
        neuron: str = "jk-trigonometric",
        *,
        q: float | None = None,
        p: float | None = None,
        learn_neuron: bool = False,
        algorithm: Any = "auto",
        alpha: float | None = None,
        class_weight: Any = None,
        max_time: float | None = None,
        generations: int | None = None,
        evaluations: int | None = None,
        target_mse: float | None = None,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        # scikit-learn reads the parameters from this signature, so it cannot pass them on as **keywords.
        given = dict(locals())
        for name in self._get_param_names():
            setattr(self, name, given[name])


class _RuleEstimator(_Estimator):
    def __init__(
        self,
        rules: int | None = None,
        *,
        norm: str | None = None,
        repair: str | None = None,
        sets: int | str | None = None,
        rbf: int | None = None,
        algorithm: Any = "auto",
        alpha: float | None = None,
        max_time: float | None = None,
        generations: int | None = None,
        evaluations: int | None = None,
        target_mse: float | None = None,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.rules = rules
        self.norm = norm
        self.repair = repair
        self.sets = sets
        self.rbf = rbf
        self.algorithm = algorithm
        self.alpha = alpha
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.max_time = max_time
        self.generations = generations
        self.evaluations = evaluations
        self.target_mse = target_mse

    def _settings(self) -> dict[str, Any]:
        settings = super()._settings()
        if self.rules is None and self.sets is None and self.rbf is None:
            settings["rules"] = _DEFAULT_RULES
        return settings


class RuleBaseRegressor(_Regressor, _RuleEstimator):
    """Five or `rules` Mamdani rules; or a Sugeno system with `sets` derived from the data; or `rbf` Gaussian units.

    The other parameters and the attributes are those of `F3NNRegressor`.
    """


class RuleBaseClassifier(_Classifier, _RuleEstimator):
    """As `RuleBaseRegressor`, with one output for each class. The highest output wins."""
