"""f3hw quantize"""

from pathlib import Path
from typing import Any

from f3hw.api.sources import rows_for
from f3hw.circuit.fixed import FixedModel
from f3hw.compile.compiler import compile_model
from f3hw.documents import obtain, save
from f3hw.files import Location, require_writable
from f3hw.models.model import Model
from f3hw.options import Hardware, Precision, Reading, split_options
from f3hw.targets.devices import target_of


def quantize(model: Model | Location, data: Any = None, output: Location | None = None, **options: Any) -> FixedModel:
    """Turn a float model into a circuit. The options are those of `Reading`, `Precision` and `Hardware`."""
    reading, precision, hardware = split_options(options, Reading, Precision, Hardware)
    target_of(hardware)
    if output is not None:
        require_writable(Path(output).parent, [Path(output).name])
    trained = obtain(model, "f3hw-model")
    _, fixed = compile_model(trained, rows_for(trained, data, reading, model), precision, hardware)
    if output is not None:
        save(fixed, output)
    return fixed
