"""The smallest circuit for a rule base: its own at the fewest bits, or one that imitates it."""

from dataclasses import replace

from f3hw.budget.briefs import brief_for
from f3hw.budget.freedom import FOLD_SHARE, as_fixed, freedom_for
from f3hw.budget.goals import Budget, explain_failure
from f3hw.budget.seeker import Seeker
from f3hw.budget.word_lengths import at_shortest_word_length
from f3hw.flow.mapping import map_circuit
from f3hw.models.model import Dataset, Model
from f3hw.models.written import grid_points
from f3hw.options import Hardware, Precision, Training
from f3hw.quantization.fixed import FixedModel
from f3hw.quantization.quantizer import scored
from f3hw.rules.inference import coverage
from f3hw.training.datasets import fit_model

_TAUGHT_ROWS = 3000


def meet_budget_with_rules(model: Model, data: Dataset, precision: Precision, hardware: Hardware) -> FixedModel:
    reference, seen = model.score(data), model.seen_rows(data)
    budget = Budget.of(precision, data, reference)
    freedom = freedom_for(model, data, precision, hardware, Training(), budget)
    brief = brief_for(budget, model, seen, reference)

    def imitation(trial: Model, rows: Dataset) -> FixedModel:
        own = brief_for(budget, trial, rows, reference)
        lessons = replace(rows, x=own.x[:_TAUGHT_ROWS], y=trial.predict(own.x[:_TAUGHT_ROWS]))
        effort = freedom.effort * (1 if trial is model else FOLD_SHARE)
        found = Seeker(fit_model(lessons, Training(generations=3))[0], own, replace(freedom, effort=effort)).seek()
        fixed, means = as_fixed(found, freedom, data), "a ROM" if found.is_rom else "flip-flop neurons"
        return replace(fixed, about=f"{model.describe()}, imitated by {means}, which is smaller")

    own = at_shortest_word_length(model, data, precision, budget, brief, freedom.inputs)
    candidates = [own]
    # An imitation would not give the default where no rule fires.
    if coverage(model.rules, grid_points(model.signature)).all():
        candidates.append(scored(imitation(model, seen), model, data, imitation))
    if not (kept := [fixed for fixed in candidates if budget.kept_by(fixed, data)]):
        raise explain_failure(budget, own, model, data)
    smallest = min(kept, key=lambda fixed: map_circuit(fixed.circuit, freedom.device).area)
    return replace(smallest, hardware=hardware, budget=budget.describe())
