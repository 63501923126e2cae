"""f3hw quantize"""

from pathlib import Path
from typing import Any

from f3hw.api.cells import cell_counter
from f3hw.api.folders import save_in_folder
from f3hw.api.sources import rows_for
from f3hw.api.unfinished import keeping_progress
from f3hw.circuit.fixed import FixedModel
from f3hw.compile.compiler import compile_model
from f3hw.documents import FIXED, MODEL, obtain
from f3hw.files import Location, require_output
from f3hw.models.model import Model
from f3hw.options import Hardware, Packaging, Precision, Reading, split_options
from f3hw.targets.devices import target_of


def quantize(model: Model | Location, data: Any = None, output: Location | None = None, **options: Any) -> FixedModel:
    """Turn a float model into a circuit. The options are those of `Reading`, `Precision` and `Hardware`."""
    reading, precision, hardware = split_options(options, Reading, Precision, Hardware)
    target_of(hardware)
    require_output(output, FIXED, model, data)
    trained = obtain(model, MODEL)
    rows = rows_for(trained, data, reading, model)
    count_cells = cell_counter(Packaging(), hardware)
    if output is None:
        return compile_model(trained, rows, precision, hardware, count_cells=count_cells)
    path = Path(output)
    with keeping_progress(path, path.with_name(f"unfinished.{path.name}"), data):
        fixed = compile_model(trained, rows, precision, hardware, count_cells=count_cells)
    save_in_folder(fixed, path)
    return fixed
