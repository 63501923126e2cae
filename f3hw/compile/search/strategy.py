"""What a search for a small circuit may change, and its result as a fixed-point model."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from f3hw import limits
from f3hw.circuit.fixed import FixedModel
from f3hw.circuit.formats import FixedFormat
from f3hw.circuit.operations import Op
from f3hw.compile import ports
from f3hw.compile.budget import Budget, input_errors
from f3hw.compile.search.area import Found, Freedom
from f3hw.data.dataset import Dataset
from f3hw.fuzzy.neurons import neuron
from f3hw.models.model import Model
from f3hw.names import identifier
from f3hw.options import Hardware, Precision, Training
from f3hw.targets.devices import target_of

_SECONDS = 20.0
_DEFAULT_SECONDS = 10.0
FOLD_SHARE = 0.12  # of the effort. A fold's circuit only measures the error, and that does not depend on its size.
_FEWEST_INPUT_BITS = 8


def input_ports(model: Model, data: Dataset, precision: Precision, budget: Budget) -> tuple[FixedFormat, ...]:
    """Unless the user chose, the narrowest common width that takes next to nothing of the budget."""
    rows, limit = data.sample(2000), np.array(budget.rmse or (budget.max_error or 0.2) / 3)
    for bits in range(_FEWEST_INPUT_BITS, limits.WORD_BITS[1] + 1):
        inputs = ports.input_fields(model.signature, precision, bits)
        if precision.input_bits or (np.mean(input_errors(model, rows, inputs) ** 2, axis=0) < 0.02 * limit**2).all():
            break
    return inputs


def freedom_for(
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
    learned = next((unit.neuron for unit in getattr(model.function, "units", ()) if unit.neuron), None)
    own = learned or neuron(training.neuron, training.q, training.p)
    return replace(freedom, seed=training.seed, neuron=own, products=training.neuron is None and training.q is None)


def as_fixed(found: Found, freedom: Freedom, data: Dataset) -> FixedModel:
    circuit, outputs, _ = found.design.lowered
    tables = sum(node.op is Op.LOOKUP for node in circuit.nodes)
    is_rom = found.is_rom or (tables == 1 and not any(node.op in (Op.ADD, Op.SUBTRACT) for node in circuit.nodes))
    about = found.model.describe() + (", as a plain ROM, which is smaller" if is_rom else "")
    return FixedModel(identifier(Path(data.source).stem), about, data.signature, freedom.inputs, outputs, circuit)
