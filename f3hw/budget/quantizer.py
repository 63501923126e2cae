"""From a float model and a budget to a fixed-point model that keeps it, checked on unseen rows."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from f3hw import limits
from f3hw.budget.briefs import brief_for
from f3hw.budget.goals import Budget, explain_failure, input_errors
from f3hw.budget.seeker import Found, Freedom, Seeker
from f3hw.circuit.fields import Field
from f3hw.circuit.operations import Op
from f3hw.flow.devices import target_of
from f3hw.formats.names import identifier
from f3hw.fuzzy.neurons import neuron
from f3hw.models.model import Dataset, Model
from f3hw.models.scores import Score
from f3hw.options import Hardware, Precision, Training
from f3hw.quantization import ports
from f3hw.quantization.fixed import FixedModel
from f3hw.quantization.quantizer import scored

_SECONDS = 30.0
_DEFAULT_SECONDS = 10.0
_FOLD_SHARE = 0.12  # of the effort. A fold's circuit only measures the error, and that does not depend on its size.
_TIGHTNESS = (1.0, 1.25, 1.8, 3.0, 8.0)
_FEWEST_INPUT_BITS = 8


def input_ports(model: Model, data: Dataset, precision: Precision, budget: Budget) -> tuple[Field, ...]:
    """Unless the user chose, the narrowest common width that takes next to nothing of the budget."""
    rows, limit = data.sample(2000), np.array(budget.rmse or (budget.max_error or 0.2) / 3)
    for bits in range(_FEWEST_INPUT_BITS, limits.WORD_BITS[1] + 1):
        inputs = ports.input_fields(model.signature, precision, bits)
        if precision.input_bits or (np.mean(input_errors(model, rows, inputs) ** 2, axis=0) < 0.02 * limit**2).all():
            break
    return inputs


def _freedom(
    model: Model, data: Dataset, precision: Precision, hardware: Hardware, training: Training | None, budget: Budget
) -> Freedom:
    signature, given = model.signature, ports.overrides(model.signature, precision)
    outputs = ports.output_fields(signature, precision, 0) if signature.classes else ()
    effort = (
        precision.effort
        * (_DEFAULT_SECONDS if budget.is_default else _SECONDS)
        / (1 + 2 * (len(signature.inputs) == 1))
    )
    freedom = Freedom(
        input_ports(model, data, precision, budget),
        outputs or tuple(given.get(variable.name, variable.name) for variable in signature.outputs),
        target_of(hardware),
        effort,
    )
    if training is None or training.hidden is not None or training.algorithm != "auto":
        return freedom
    learned = next((unit.neuron for unit in model.network.units if unit.neuron), None)
    own = learned or neuron(training.neuron, training.q, training.p)
    return replace(freedom, seed=training.seed, neuron=own, products=training.neuron is None and training.q is None)


def _fixed(found: Found, freedom: Freedom, data: Dataset) -> FixedModel:
    circuit, outputs, _ = found.design.lowered
    tables = sum(node.op is Op.LOOKUP for node in circuit.nodes)
    is_rom = found.is_rom or (tables == 1 and not any(node.op in (Op.ADD, Op.SUBTRACT) for node in circuit.nodes))
    about = found.model.describe() + (", as a plain ROM, which is smaller" if is_rom else "")
    return FixedModel(identifier(Path(data.source).stem), about, data.signature, freedom.inputs, outputs, circuit)


def meet_budget(
    model: Model, data: Dataset, precision: Precision, hardware: Hardware, training: Training | None = None
) -> tuple[Model, FixedModel]:
    """With `training`, the search may replace the network, as far as those options allow."""
    reference = model.score(data)
    budget = Budget.of(precision, data, reference)
    freedom = _freedom(model, data, precision, hardware, training, budget)

    def seeker(trial: Model, seen: Dataset, share: float) -> Seeker:
        return Seeker(trial, brief_for(budget, trial, seen, reference), replace(freedom, effort=share * freedom.effort))

    main = seeker(model, model.seen_rows(data), 1.0)
    folds = [seeker(trial, seen, _FOLD_SHARE) for trial, seen, _ in model.trials(data) if trial is not model]
    for tightness in _TIGHTNESS:
        found, of_folds = main.seek(tightness), [fold.seek(tightness) for fold in folds]
        chosen = found.model.with_fold_networks([fold.model.network for fold in of_folds])
        circuits = iter([_fixed(fold, freedom, data) for fold in of_folds])
        fixed = scored(_fixed(found, freedom, data), chosen, data, lambda *_: next(circuits))  # noqa: B023
        if budget.kept_on_unseen(fixed.score) or found.design.load > 1:
            break
    notes = ["unseen rows rejected a first, smaller circuit, so their figure is a little optimistic"] * (tightness > 1)
    if found.design.load <= 1 and not budget.kept_on_all(data, fixed.predict(data.x)):
        fixed, chosen = _fit_every_row(fixed, main, data, budget, reference)
        notes.append("unseen rows fared as shown, past the budget; the circuit was then fitted to every row")
    predicted = fixed.predict(data.x)
    if not (budget.kept_on_unseen(fixed.score) and budget.kept_on_all(data, predicted)):
        raise explain_failure(
            budget, fixed.score or reference, np.abs(predicted - data.y).max(), model, data, freedom.inputs
        )
    fixed = replace(fixed, hardware=hardware, budget=budget.describe(), notes=(*fixed.notes, *notes))
    return chosen.with_record(score=fixed.float_score), fixed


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
            _fixed(found, earlier.freedom, data), score=fixed.score, float_score=fixed.float_score, notes=fixed.notes
        )
        if found.design.load > 1 or budget.kept_on_all(data, fixed.predict(data.x)):
            break
    return fixed, found.model
