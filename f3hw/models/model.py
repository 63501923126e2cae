"""A float model: a function, the columns that it maps, and how it was trained and scored."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from f3hw.arrays import Floats, Ints, Mask
from f3hw.data.dataset import Dataset, Signature
from f3hw.data.metrics import Score
from f3hw.errors import InputError, require
from f3hw.models.kinds import StoredReference
from f3hw.models.reference import Reference

Kind = TypeVar("Kind")


@dataclass(frozen=True)
class Fold:
    """Held-out rows. Their keys find them again in a copy of the table that is shuffled or longer."""

    keys: tuple[int, int]
    rows: tuple[int, ...]  # counted from 0 among the complete rows
    function: StoredReference | None = None  # in cross-validation, the one trained without these rows

    def holds(self, keys: Ints) -> Mask:
        return (self.keys[0] <= keys) & (keys < self.keys[1])


@dataclass(frozen=True)
class TrainingLog:
    """How a model was trained. Errors in `history` are training MSE."""

    source: str
    rows: int
    algorithm: str
    seed: int
    alpha: float
    stopped: str
    history: tuple[tuple[int, float], ...]  # evaluations, error
    folds: tuple[Fold, ...] = ()
    score: Score | None = None
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Model:
    """A reference, and the columns that it maps."""

    signature: Signature
    function: StoredReference
    training: TrainingLog | None = None

    def __post_init__(self) -> None:
        wanted = len(self.signature.inputs), len(self.signature.scores)
        folds = self.training.folds if self.training else ()
        for function in (self.function, *(fold.function for fold in folds if fold.function)):
            require(function.shape == wanted, "the model's inputs and outputs", str(wanted), function.shape)

    def function_as(self, kind: type[Kind]) -> Kind:
        """For the few commands that work on one kind of model alone."""
        if not isinstance(self.function, kind):
            name = re.sub(r"\B([A-Z])", r" \1", kind.__name__).lower()
            raise InputError(f"this needs a {name}, and the model is {self.describe()}")
        return self.function

    def _checked(self, x: ArrayLike) -> Floats:
        x, count = np.asarray(x, dtype=float), len(self.signature.inputs)
        require(x.shape[1:] == (count,), "the shape of x", f"(rows, {count})", x.shape)
        require(bool(np.isfinite(x).all()), "every input", "a finite number", np.nan)
        return x

    def evaluate(self, x: ArrayLike) -> Floats:
        """The outputs in the user's units, or a score for each class, as (row, value)."""
        return self.function.evaluate(self.signature, self._checked(x))

    def predict(self, x: ArrayLike) -> Floats:
        """Outputs as (row, output), in the user's units."""
        values = self.evaluate(x)
        return values.argmax(axis=1)[:, None].astype(float) if self.signature.classes else values

    def describe(self) -> str:
        return self.function.describe()

    @property
    def interrupted(self) -> bool:
        return self.training is not None and self.training.stopped == "interrupted"

    def with_log(self, **changes: Any) -> "Model":
        return replace(self, training=self.training and replace(self.training, **changes))

    def with_fold_functions(self, functions: Sequence[Reference]) -> "Model":
        if not (functions and self.training):
            return self
        pairs = zip(self.training.folds, functions, strict=False)
        return self.with_log(folds=tuple(replace(fold, function=own) for fold, own in pairs))

    def _held_out(self, data: Dataset) -> list[tuple[Fold, Mask]]:
        if data.is_grid or not self.training or not self.training.folds:
            return []
        keys = data.keys(self.training.seed)
        masks = [(fold, fold.holds(keys)) for fold in self.training.folds]
        return [(fold, unseen) for fold, unseen in masks if unseen.any() and not unseen.all()]

    def trials(self, data: Dataset) -> list[tuple["Model", Dataset, Dataset]]:
        """For each fold: a model, the rows that it may see, and the rows that it is scored on."""
        return [
            (Model(self.signature, fold.function) if fold.function else self, data[~unseen], data[unseen])
            for fold, unseen in self._held_out(data)
        ] or [(self, data, data)]

    def fold_models(self, data: Dataset) -> list[tuple["Model", Dataset]]:
        """In cross-validation, each fold's model and the rows that it may see."""
        return [(trial, seen) for trial, seen, _ in self.trials(data) if trial is not self]

    def basis(self, data: Dataset) -> str:
        """What a score from `trials` is measured on."""
        folds = self._held_out(data)
        if data.is_grid:
            return "grid points, from the float system"
        return "training rows" if not folds else "cross-validation" if folds[0][0].function else "held-out rows"

    def score(self, data: Dataset) -> Score:
        trials = self.trials(data)
        targets = np.vstack([unseen.y for _, _, unseen in trials])
        predicted = np.vstack([trial.predict(unseen.x) for trial, _, unseen in trials])
        return Score.of(self.basis(data), targets, predicted, len(self.signature.classes))

    def seen_rows(self, data: Dataset) -> Dataset:
        """The rows that may shape this model's circuit."""
        first, seen, _ = self.trials(data)[0]
        return seen if first is self else data
