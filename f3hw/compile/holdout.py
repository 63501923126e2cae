"""Which rows of a table may shape a circuit, which may choose among circuits, and which only report."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from f3hw import progress
from f3hw.arrays import Ints
from f3hw.data.dataset import Dataset
from f3hw.data.metrics import Score
from f3hw.data.split import split
from f3hw.models.grid import grid_rows
from f3hw.models.model import HELD_OUT, Model
from f3hw.options import Training
from f3hw.training.fitting import fit_to_the_end
from f3hw.training.learners import Learned
from f3hw.training.teacher import Teacher, blend_weights, members_for

_AMPLE_ROWS = 20_000  # thirty for each weight of the largest default network, which then cannot overfit them
_TWIN_TIME = 0.25  # of the training's --max-time
_ROUGH = 0.05  # an RMSE, as a share of the target's deviation, that leaves a committee something to gain
_FEWEST_TAUGHT_INPUTS = 3  # with fewer, the float model is as good
_ANOTHER_TABLE = "this is not the table that the model was trained on, so it may have seen any of these rows"


@dataclass(frozen=True)
class Holdout:
    """`rows` may shape the circuit. `test` only scores it, and `float_score` is the float model's error there.

    Without test rows, a circuit's error is `float_score` joined with its distance from the float model.
    """

    model: Model
    rows: Dataset
    test: Dataset | None
    float_score: Score
    notes: tuple[str, ...] = ()
    jobs: int | None = None
    may_be_taught: bool = False

    @classmethod
    def of(cls, model: Model, data: Dataset) -> "Holdout":
        log = model.training
        if data.is_grid:
            test = grid_rows(model, data.source, seed=1)
            return cls(model, data, test, model.score(test, "grid points, from the float system"))
        is_trained_on = model.was_trained_on(data)
        if not (log and log.folds and log.score):
            basis = "training rows" if is_trained_on else "rows, which the model may have seen"
            return cls.on_all_rows(model, data, basis)
        if not is_trained_on:
            recorded = replace(log.score, basis="unseen rows of the table trained on")
            measured = model.score(data, "rows of this table")
            return cls(model, data, None, measured if measured.is_worse_than(recorded) else recorded, (_ANOTHER_TABLE,))
        score = model.score_on_folds(data)
        if score.basis != HELD_OUT:
            return cls(model, data, None, score, log.notes)
        held_out = np.array(log.folds[0].rows)
        return cls(model, data.without(held_out), data[held_out], score, log.notes)

    @classmethod
    def on_all_rows(cls, model: Model, data: Dataset, basis: str) -> "Holdout":
        return cls(model, data, data, model.score(data, basis))

    @property
    def has_unseen_rows(self) -> bool:
        return self.float_score.basis == HELD_OUT

    @property
    def are_rows_independent(self) -> bool:
        """Whether the user said that new inputs will be like the rows."""
        log = self.model.training
        return bool(log and log.options and log.options.get("split") == "rows")

    @cached_property
    def validation_rows(self) -> Ints:
        """Of `rows`, where there are unseen rows."""
        assert self.model.training
        return split(self.rows, self.model.training.seed, self.are_rows_independent).folds[0]

    @property
    def _options(self) -> Training | None:
        """To train in the same way again, where there are unseen rows."""
        log = self.model.training
        if not (self.has_unseen_rows and log and log.options is not None):
            return None
        options = Training(**log.options, jobs=self.jobs)
        return replace(options, max_time=options.max_time and _TWIN_TIME * options.max_time)

    @cached_property
    def _twin(self) -> Model:
        """A model like the float one, that has not seen the validation rows or has too many rows to fit them."""
        assert self._options
        if len(self.rows) >= _AMPLE_ROWS:
            return self.model
        with progress.task("Validating the float model"):
            return fit_to_the_end(self.rows.without(self.validation_rows), self._options)

    def _validated(self, model: Model) -> Score:
        return model.score(self.rows[self.validation_rows], "validation rows")

    @cached_property
    def expected(self) -> Score:
        """The float model's error on new rows, as far as it can be known without the test rows."""
        return self._validated(self._twin) if self._options else self.float_score

    @cached_property
    def is_taught(self) -> bool:
        """Whether a circuit learns from the rows and a committee, and not from the float model alone."""
        signature = self.model.signature
        if not (self.may_be_taught and self._options) or self._options.makes_rules:
            return False
        if signature.classes:
            return True
        rows = self.rows.sample(_AMPLE_ROWS)
        is_rough = (np.array(self.model.score(rows, "").rmse) > _ROUGH * rows.y.std(axis=0)).any()
        return len(signature.inputs) >= _FEWEST_TAUGHT_INPUTS and bool(is_rough)

    @property
    def has_probabilities(self) -> bool:
        """Whether the teacher's can be trusted, and not only their order. Without unseen rows, nothing could check."""
        log = self.model.training
        is_fitted = self.is_taught or bool(log and log.is_cross_entropy)
        return bool(self.model.signature.classes) and self.has_unseen_rows and is_fitted

    def _members(self, model: Model, rows: Dataset) -> tuple[Learned, ...]:
        assert self._options
        with progress.task("Training a committee to teach the circuit"):
            return members_for(model, rows, self._options)

    @cached_property
    def _twin_members(self) -> tuple[Learned, ...]:
        return self._members(self._twin, self.rows.without(self.validation_rows))

    def _committee(self, members: tuple[Learned, ...]) -> Model:
        signature = self.model.signature
        weights = np.full((len(members), 1), 1 / len(members))  # a mean of probabilities is seldom worse than a blend
        if not signature.classes:
            weights = blend_weights(self._twin_members, self.rows[self.validation_rows])
        return Model(signature, Teacher(members, weights, self.model.function.shape))

    @cached_property
    def teacher(self) -> Model:
        """What labels the points between the rows."""
        return self._committee(self._members(self.model, self.rows)) if self.is_taught else self.model

    @cached_property
    def teacher_expected(self) -> Score:
        """As `expected`, of the teacher."""
        return self._validated(self._committee(self._twin_members)) if self.is_taught else self.expected
