"""A float model: a function, the columns that it maps, and how it was trained and scored."""

import json
import re
from dataclasses import asdict, dataclass, replace
from typing import Any, TypeVar, cast
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike

from f3hw.arrays import Floats
from f3hw.data.dataset import Dataset, Signature
from f3hw.data.groups import Kind as Grouping
from f3hw.data.metrics import Score
from f3hw.errors import InputError, require
from f3hw.models.kinds import StoredReference

Kind = TypeVar("Kind")
HELD_OUT = "held-out rows"
CROSS_VALIDATION = "cross-validation"
LOGITS_PER_SCORE = 8  # so that the scores of any classifier run from about 0 to 1
_LEAST_ODDS = 1e-6  # so that scores below 0 keep their order


@dataclass(frozen=True)
class Fold:
    rows: tuple[int, ...]  # held out, and counted from 0 among the complete rows
    function: StoredReference | None = None  # in cross-validation, the one trained without these rows


@dataclass(frozen=True)
class TrainingLog:
    """How a model was trained. Errors in `history` are training MSE, or cross-entropy in nats."""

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
    grouping: Grouping = "rows"  # what stayed together in the folds
    # Files of format version 1 have none of these.
    digest: int | None = None  # of the table
    options: dict[str, Any] | None = None  # those that were given, to train a model in the same way
    is_cross_entropy: bool = False


@dataclass(frozen=True)
class Model:
    """A reference, and the columns that it maps."""

    signature: Signature
    function: StoredReference
    training: TrainingLog | None = None

    def __post_init__(self) -> None:
        wanted = len(self.signature.inputs), len(self.signature.scores)
        for function in (self.function, *(fold.function for fold in self.folds if fold.function)):
            require(function.shape == wanted, "the model's inputs and outputs", str(wanted), function.shape)
        rows = self.training.rows if self.training else 0
        is_valid = all(0 <= row < rows for fold in self.folds for row in fold.rows)
        require(is_valid, "the held-out rows", "rows of the table", "others")

    def function_as(self, kind: type[Kind]) -> Kind:
        """For the few commands that work on one kind of model alone."""
        if not isinstance(self.function, kind):
            name = re.sub(r"\B([A-Z])", r" \1", kind.__name__).lower()
            raise InputError(f"this needs a {name}, and the model is {self.describe()}")
        return self.function

    def evaluate(self, x: ArrayLike) -> Floats:
        """The outputs in the user's units, or a score for each class, as (row, value)."""
        x = np.asarray(x, dtype=float)
        inputs = len(self.signature.inputs)
        require(x.shape[1:] == (inputs,), "the shape of x", f"(rows, {inputs})", x.shape)
        require(bool(np.isfinite(x).all()), "every input", "a finite number", np.nan)
        return self.function.evaluate(self.signature, x)

    def predict(self, x: ArrayLike) -> Floats:
        """Outputs as (row, output), in the user's units."""
        values = self.evaluate(x)
        return self.signature.class_column(values.argmax(axis=1)) if self.signature.classes else values

    def predict_proba(self, x: ArrayLike) -> Floats:
        """Each class's probability, as (row, class). Scores that were not fitted by cross-entropy are only scaled."""
        require(bool(self.signature.classes), "the target", "a class, to have probabilities", "a number")
        return self.probabilities_of(self.evaluate(x))

    def probabilities_of(self, scores: Floats) -> Floats:
        if self.training and self.training.is_cross_entropy:
            odds = np.exp(LOGITS_PER_SCORE * (scores - scores.max(axis=1, keepdims=True)))
        else:
            odds = scores.clip(0) + _LEAST_ODDS * np.exp(scores - scores.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def describe(self) -> str:
        return self.function.describe()

    @property
    def is_as_asked(self) -> bool:
        """Whether the user chose its size or its trainer, and so wants that very model in the circuit."""
        log = self.training
        return bool(log and ("hidden" in (log.options or {}) or log.algorithm != "auto"))

    @property
    def interrupted(self) -> bool:
        return self.training is not None and self.training.stopped == "interrupted"

    @property
    def folds(self) -> tuple[Fold, ...]:
        return self.training.folds if self.training else ()

    @property
    def digest(self) -> int:
        """Tells this function from others, before and after it is stored."""
        as_floats = json.loads(json.dumps(asdict(cast(Any, self.function)), default=float), parse_int=float)
        return crc32(repr(as_floats).encode())

    def with_log(self, **changes: Any) -> "Model":
        return replace(self, training=self.training and replace(self.training, **changes))

    def score(self, data: Dataset, basis: str) -> Score:
        return Score.of(basis, data.y, self.predict(data.x), self.signature)

    def score_on_folds(self, data: Dataset) -> Score:
        """`data` must be the table that the model was trained on."""
        targets = []
        predicted = []
        for fold in self.folds:
            unseen = data[np.array(fold.rows)]
            targets.append(unseen.y)
            predicted.append(Model(self.signature, fold.function or self.function).predict(unseen.x))
        basis = CROSS_VALIDATION if self.folds[0].function else HELD_OUT
        return Score.of(basis, np.vstack(targets), np.vstack(predicted), self.signature)

    def was_trained_on(self, data: Dataset) -> bool:
        """Whether these are the very rows of its training, in their order."""
        log = self.training
        if log is None or log.rows != len(data):
            return False
        if log.digest is not None:
            return log.digest == data.digest
        if not (log.folds and log.score):
            return True
        again = self.score_on_folds(data)
        return again.confusion == log.score.confusion and np.allclose(again.rmse, log.score.rmse, rtol=1e-9, atol=0)
