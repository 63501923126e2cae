"""From a float model to a fixed-point model, scored on rows that did not shape it."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import cast

import numpy as np

from f3hw import progress
from f3hw.circuit.builder import Builder
from f3hw.circuit.fixed import FixedModel
from f3hw.circuit.formats import FixedFormat
from f3hw.circuit.stimulus import every_code
from f3hw.compile import ports
from f3hw.compile.uniform.networks import to_word_length
from f3hw.compile.uniform.rule_bases import lower_rules
from f3hw.data.dataset import Dataset
from f3hw.data.metrics import Score
from f3hw.errors import require
from f3hw.models.model import Model
from f3hw.models.rules.base import RuleBase
from f3hw.names import identifier
from f3hw.options import Hardware, Precision
from f3hw.targets.devices import target_of
from f3hw.targets.mapping import map_circuit

_TYPICAL_ROWS = 4000
_MOST_ROM_BITS = 14


def at_word_length(
    model: Model, data: Dataset, precision: Precision, inputs: tuple[FixedFormat, ...] = ()
) -> FixedModel:
    bits, signature, layers = cast(int, precision.bits), model.signature, None
    inputs, outputs = (
        inputs or ports.input_fields(signature, precision, bits),
        ports.output_fields(signature, precision, bits),
    )
    if isinstance(model.function, RuleBase):
        require(precision.rounding != "truncate", "a rule base's rounding", "nearest", precision.rounding)
        scores = [FixedFormat(label, bits, False, 2 / 2**bits, -0.5) for label in signature.classes]
        circuit = lower_rules(
            model.function_as(RuleBase), data.sample(_TYPICAL_ROWS).x, inputs, scores or outputs, bits, bool(scores)
        )
    else:
        layers = to_word_length(model, data, inputs, outputs, bits, precision.rounding)
        circuit = layers.lower([field.codes for field in inputs])
    about = f"{model.describe()}, {bits} bits"
    return FixedModel(identifier(Path(data.source).stem), about, signature, inputs, outputs, circuit, layers)


def scored(fixed: FixedModel, model: Model, data: Dataset, lower: Callable[[Model, Dataset], FixedModel]) -> FixedModel:
    """Add the float and the fixed-point error. In cross-validation, `lower` quantizes each fold's model."""
    trials = model.trials(data)
    targets = np.vstack([unseen.y for _, _, unseen in trials])
    predicted = [(fixed if trial is model else lower(trial, seen)).predict(unseen.x) for trial, seen, unseen in trials]
    score = Score.of(model.basis(data), targets, np.vstack(predicted), len(model.signature.classes))
    return replace(
        fixed, score=score, float_score=None if data.is_grid else model.score(data), notes=(*data.notes, *fixed.notes)
    )


def _or_as_a_rom(fixed: FixedModel) -> FixedModel:
    """The same function on every code, as one table, if that is smaller."""
    if len(fixed.inputs) > 1 or fixed.inputs[0].width > _MOST_ROM_BITS:
        return fixed
    builder = Builder(fixed.circuit.inputs)
    rom = builder.finish([builder.inputs[0].lookup(column) for column in fixed.run(every_code(fixed.circuit.inputs)).T])
    areas = [map_circuit(circuit, target_of(fixed.hardware)).area for circuit in (rom, fixed.circuit)]
    return (
        replace(fixed, circuit=rom, about=f"{fixed.about}, as a plain ROM, which is smaller")
        if areas[0] < areas[1]
        else fixed
    )


def quantize_model(model: Model, data: Dataset, precision: Precision, hardware: Hardware) -> FixedModel:
    def lower(trial: Model, seen: Dataset) -> FixedModel:
        return at_word_length(trial, seen, precision)

    with progress.task("Quantizing"):
        fixed = replace(scored(lower(model, model.seen_rows(data)), model, data, lower), hardware=hardware)
        return _or_as_a_rom(fixed) if isinstance(model.function, RuleBase) else fixed
