"""The smallest circuit for a rule base: its own at the fewest bits, or one that imitates it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from f3hw import limits, progress
from f3hw.budget.briefs import brief_for
from f3hw.budget.freedom import FOLD_SHARE, as_fixed, freedom_for
from f3hw.budget.goals import Budget, explain_failure
from f3hw.budget.seeker import Seeker
from f3hw.errors import InputError
from f3hw.flow.mapping import map_circuit
from f3hw.models.model import Dataset, Model
from f3hw.models.written import grid_points
from f3hw.options import Hardware, Precision, Training
from f3hw.quantization.fixed import FixedModel
from f3hw.quantization.quantizer import at_word_length, scored
from f3hw.rules.inference import coverage
from f3hw.training.datasets import fit_model

_FEWEST_BITS = 4
_TAUGHT_ROWS = 3000


def meet_budget_with_rules(model: Model, data: Dataset, precision: Precision, hardware: Hardware) -> FixedModel:
    reference, seen = model.score(data), model.seen_rows(data)
    budget = Budget.of(precision, data, reference)
    freedom = freedom_for(model, data, precision, hardware, Training(), budget)
    brief = brief_for(budget, model, seen, reference)

    def own_circuit(bits: int) -> Callable[[Model, Dataset], FixedModel]:
        return lambda trial, rows: at_word_length(
            trial, rows, replace(precision, bits=bits, max_rmse=None, max_error=None, min_accuracy=None), freedom.inputs
        )

    def imitation(trial: Model, rows: Dataset) -> FixedModel:
        own = brief_for(budget, trial, rows, reference)
        lessons = replace(rows, x=own.x[:_TAUGHT_ROWS], y=trial.predict(own.x[:_TAUGHT_ROWS]))
        effort = freedom.effort * (1 if trial is model else FOLD_SHARE)
        found = Seeker(fit_model(lessons, Training(generations=3))[0], own, replace(freedom, effort=effort)).seek()
        fixed, means = as_fixed(found, freedom, data), "a ROM" if found.is_rom else "flip-flop neurons"
        return replace(fixed, about=f"{model.describe()}, imitated by {means}, which is smaller")

    def kept(fixed: FixedModel) -> bool:
        return budget.kept_on_unseen(fixed.score) and budget.kept_on_all(data, fixed.predict(data.x))

    candidates, fixed = [], own_circuit(_FEWEST_BITS)(model, seen)
    with progress.task("Looking for the shortest word length"):
        for bits in range(_FEWEST_BITS, limits.WORD_BITS[1] + 1):
            try:
                fixed = own_circuit(bits)(model, seen)
            except InputError:  # signals or tables have grown past their limits
                break
            if brief.load(fixed.predict(brief.x)) <= 1 and kept(fixed := scored(fixed, model, data, own_circuit(bits))):
                candidates.append(fixed)
                break
    # An imitation would not give the default where no rule fires.
    if coverage(model.rules, grid_points(model.signature)).all() and kept(
        rival := scored(imitation(model, seen), model, data, imitation)
    ):
        candidates.append(rival)
    if not candidates:
        reached, worst = (
            scored(fixed, model, data, lambda *_: fixed).score,
            np.abs(fixed.predict(data.x) - data.y).max(),
        )
        raise explain_failure(budget, reached or reference, worst, model, data, freedom.inputs)
    smallest = min(candidates, key=lambda own: map_circuit(own.circuit, freedom.device).area)
    return replace(smallest, hardware=hardware, budget=budget.describe())
