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

_AMPLE_ROWS = 20_000  # thirty for each weight of the largest default network, which then cannot overfit them
_TWIN_TIME = 0.25  # of the training's --max-time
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

    @classmethod
    def of(cls, model: Model, data: Dataset, jobs: int | None = None) -> "Holdout":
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
        return cls(model, data.without(held_out), data[held_out], score, log.notes, jobs)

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

    @cached_property
    def expected(self) -> Score:
        """The float model's error on new rows, as far as it can be known without the test rows."""
        log = self.model.training
        if not (self.has_unseen_rows and log and log.options is not None):
            return self.float_score
        twin = self.model
        if len(self.rows) < _AMPLE_ROWS:
            options = Training(**log.options, jobs=self.jobs)
            options = replace(options, max_time=options.max_time and _TWIN_TIME * options.max_time)
            with progress.task("Validating the float model"):
                twin = fit_to_the_end(self.rows.without(self.validation_rows), options)
        return twin.score(self.rows[self.validation_rows], "validation rows")
