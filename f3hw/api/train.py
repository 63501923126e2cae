"""f3hw train"""

from pathlib import Path
from typing import Any

from f3hw.api.folders import save_in_folder
from f3hw.data.columns import dataset_from
from f3hw.data.tables import as_table
from f3hw.documents import MODEL, is_fis, save
from f3hw.errors import require
from f3hw.files import Location, require_output
from f3hw.models.model import Model
from f3hw.options import Columns, Reading, Training, split_options
from f3hw.training.fitting import train_model


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during training. `model` is the best so far."""

    def __init__(self, model: Model, path: Path | None) -> None:
        super().__init__(f"the best model so far is in {path}" if path else "")
        self.model = model


def keep_if_interrupted(model: Model, path: Path | None) -> None:
    """Save an unfinished model without replacing a finished one, and pass the interruption on."""
    if model.interrupted:
        if path is not None:
            path = path.with_stem(f"{path.stem}.interrupted") if path.exists() else path
            save(model, path)
        raise Interrupted(model, path)


def train(data: Any, output: Location | None = None, **options: Any) -> Model:
    """Train a model on a table. The options are those of `Reading`, `Columns` and `Training`."""
    reading, columns, training = split_options(options, Reading, Columns, Training)
    path = None if output is None else Path(output)
    if path:
        require(training.makes_rules or not is_fis(path), "the output for a network", "a .json file", path.name)
        require_output(path, None if is_fis(path) else MODEL, data)
    model = train_model(dataset_from(as_table(data, reading), columns), training)
    keep_if_interrupted(model, path)
    if path:
        save_in_folder(model, path)
    return model
