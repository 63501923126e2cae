"""From a float model and a budget to a fixed-point model that keeps it, checked on unseen rows."""

from dataclasses import replace

import numpy as np

from f3hw.circuit.fixed import FixedModel
from f3hw.compile.budget import Budget, explain_failure
from f3hw.compile.fit_target import brief_for
from f3hw.compile.search.area import Seeker
from f3hw.compile.search.distillation import meet_budget_with_rules
from f3hw.compile.search.strategy import FOLD_SHARE, as_fixed, freedom_for
from f3hw.compile.uniform.quantizer import scored
from f3hw.compile.uniform.strategy import at_shortest_word_length
from f3hw.data.dataset import Dataset
from f3hw.data.metrics import Score
from f3hw.models.model import Model
from f3hw.models.networks.network import Network
from f3hw.models.rules.base import RuleBase
from f3hw.options import Hardware, Precision, Training

_TIGHTNESS = (1.0, 1.25, 1.8, 3.0, 8.0)


def meet_budget(
    model: Model, data: Dataset, precision: Precision, hardware: Hardware, training: Training | None = None
) -> tuple[Model, FixedModel]:
    """With `training`, the search may replace the network, as far as those options allow."""
    if isinstance(model.function, RuleBase):
        return model, meet_budget_with_rules(model, data, precision, hardware)
    reference = model.score(data)
    budget = Budget.of(precision, data, reference)
    freedom = freedom_for(model, data, precision, hardware, training, budget)

    def seeker(trial: Model, seen: Dataset, share: float) -> Seeker:
        return Seeker(trial, brief_for(budget, trial, seen, reference), replace(freedom, effort=share * freedom.effort))

    main = seeker(model, model.seen_rows(data), 1.0)
    folds = [seeker(trial, seen, FOLD_SHARE) for trial, seen, _ in model.trials(data) if trial is not model]
    for tightness in _TIGHTNESS:
        found, of_folds = main.seek(tightness), [fold.seek(tightness) for fold in folds]
        chosen = found.model.with_fold_functions([fold.model.function_as(Network) for fold in of_folds])
        circuits = iter([as_fixed(fold, freedom, data) for fold in of_folds])
        fixed = scored(as_fixed(found, freedom, data), chosen, data, lambda *_: next(circuits))  # noqa: B023
        if budget.kept_on_unseen(fixed.score) or found.design.load > 1:
            break
    notes = ["unseen rows rejected a first, smaller circuit, so their figure is a little optimistic"] * (tightness > 1)
    if found.design.load <= 1 and not budget.kept_on_all(fixed, data):
        fixed, chosen = _fit_every_row(fixed, main, data, budget, reference)
        notes.append("unseen rows fared as shown, past the budget; the circuit was then fitted to every row")
    if not budget.kept_by(fixed, data):
        is_possible = budget.kept_on_unseen(reference) and main.brief.load(model.predict(main.brief.x)) <= 1
        plain = (
            at_shortest_word_length(model, data, precision, budget, main.brief, freedom.inputs)
            if is_possible
            else fixed
        )
        if not budget.kept_by(plain, data):
            raise explain_failure(budget, fixed, model, data)
        chosen, fixed, notes = model, plain, []
    fixed = replace(fixed, hardware=hardware, budget=budget.describe(), notes=(*fixed.notes, *notes))
    return chosen.with_log(score=fixed.float_score), fixed


def _fit_every_row(
    fixed: FixedModel, earlier: Seeker, data: Dataset, budget: Budget, reference: Score
) -> tuple[FixedModel, Model]:
    """A long table is searched on a sample, so the rows that a circuit misses join the sample until none is left."""
    hardest: list[int] = []
    for _ in range(4):
        hardest += np.argsort(-np.abs(fixed.predict(data.x) - data.y).max(axis=1))[:500].tolist()
        brief = brief_for(budget, earlier.model, data, reference, hardest)
        earlier = Seeker(earlier.model, brief, replace(earlier.freedom, effort=earlier.freedom.effort / 2), earlier.met)
        found = earlier.seek(1 + 0.1 * (len(brief.x) < len(data)))
        fixed = replace(
            as_fixed(found, earlier.freedom, data), score=fixed.score, float_score=fixed.float_score, notes=fixed.notes
        )
        if found.design.load > 1 or budget.kept_on_all(fixed, data):
            break
    return fixed, found.model
