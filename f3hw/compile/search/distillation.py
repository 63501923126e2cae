"""The smallest circuit for a rule base: its own at the fewest bits, or one that imitates it."""

from dataclasses import replace

from f3hw.circuit.fixed import FixedModel
from f3hw.compile.budget import Budget, explain_failure
from f3hw.compile.fit_target import brief_for
from f3hw.compile.search.area import Seeker
from f3hw.compile.search.strategy import FOLD_SHARE, as_fixed, freedom_for
from f3hw.compile.uniform.quantizer import scored
from f3hw.compile.uniform.strategy import at_shortest_word_length
from f3hw.data.dataset import Dataset
from f3hw.models.grid import grid_points
from f3hw.models.model import Model
from f3hw.models.rules.base import RuleBase
from f3hw.models.rules.inference import coverage
from f3hw.options import Hardware, Precision, Training
from f3hw.targets.mapping import map_circuit
from f3hw.training.fitting import fit_model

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
    if coverage(model.function_as(RuleBase), grid_points(model.signature)).all():
        candidates.append(scored(imitation(model, seen), model, data, imitation))
    if not (kept := [fixed for fixed in candidates if budget.kept_by(fixed, data)]):
        raise explain_failure(budget, own, model, data)
    smallest = min(kept, key=lambda fixed: map_circuit(fixed.circuit, freedom.device).area)
    return replace(smallest, hardware=hardware, budget=budget.describe())
