"""What a command starts from: a table, or a model with or without its table."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from f3hw.circuit.fixed import FixedModel
from f3hw.data.columns import dataset_for, dataset_from
from f3hw.data.dataset import Dataset
from f3hw.data.tables import as_table
from f3hw.documents import obtain
from f3hw.errors import InputError
from f3hw.models.grid import grid_rows
from f3hw.models.model import Model
from f3hw.options import Columns, Options, Reading


def is_model(source: Any) -> bool:
    if isinstance(source, str | os.PathLike):
        return Path(source).suffix.lower() in (".json", ".fis")
    return isinstance(getattr(source, "model_", source), Model | FixedModel)


def refuse_unused(*groups: Options) -> None:
    for name in (name for group in groups for name in group.given() if name != "jobs"):
        raise InputError(f"--{name.replace('_', '-')} has no effect: the source is a model, past that step")


def rows_for(model: Model, data: Any, reading: Reading, source: Any = None) -> Dataset:
    """`source` is where the model came from. It names a core that has no table."""
    if data is None and not model.function.needs_rows:
        file = Path(source).name if isinstance(source, str | os.PathLike) else "rules"
        return grid_rows(model, model.training.source if model.training else file)
    if data is None:
        raise InputError("this model needs rows to be quantized on. Pass its table as well (--data)")
    return dataset_for(as_table(data, reading), model.signature)


def model_and_rows(
    source: Any, data: Any, reading: Reading, columns: Columns, loaded: Model | None = None, task: str | None = None
) -> tuple[Model | None, Dataset]:
    """The float model, if the source is one, and the rows. `task` holds unless `columns` names one."""
    if is_model(source):
        refuse_unused(columns)
        model = loaded or obtain(source, "f3hw-model")
        return model, rows_for(model, data, reading, source)
    if data is not None:
        raise InputError("--data goes with a model file, and the source is a table already")
    return None, dataset_from(as_table(source, reading), replace(columns, task=columns.task or task))
