"""f3hw quantize"""

from pathlib import Path
from typing import Any

from f3hw.api.sources import rows_for
from f3hw.circuit.fixed import FixedModel
from f3hw.compile.compiler import meet_budget
from f3hw.compile.uniform.quantizer import quantize_model
from f3hw.data.dataset import Dataset
from f3hw.documents import obtain, save
from f3hw.files import Location, require_writable
from f3hw.models.model import Model
from f3hw.options import Hardware, Precision, Reading, Training, split_options
from f3hw.targets.devices import target_of


def to_fixed(
    model: Model, data: Dataset, precision: Precision, hardware: Hardware, training: Training | None = None
) -> tuple[Model, FixedModel]:
    """At a word length, or else for a budget. With `training`, a budget may bring another network."""
    if precision.bits:
        return model, quantize_model(model, data, precision, hardware)
    return meet_budget(model, data, precision, hardware, training)


def quantize(model: Model | Location, data: Any = None, output: Location | None = None, **options: Any) -> FixedModel:
    """Turn a float model into a circuit. The options are those of `Reading`, `Precision` and `Hardware`."""
    reading, precision, hardware = split_options(options, Reading, Precision, Hardware)
    target_of(hardware)
    if output is not None:
        require_writable(Path(output).parent, [Path(output).name])
    trained = obtain(model, "f3hw-model")
    _, fixed = to_fixed(trained, rows_for(trained, data, reading, model), precision, hardware)
    if output is not None:
        save(fixed, output)
    return fixed
