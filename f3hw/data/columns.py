"""From a table to the inputs and targets of a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isnan
from typing import Any

import numpy as np

from f3hw import limits
from f3hw.arrays import Floats
from f3hw.data.cells import is_missing, is_number, parse_column
from f3hw.data.dataset import Dataset, Signature, Variable, are_whole, codes_for, label_numbers
from f3hw.data.tables import Table
from f3hw.errors import InputError, choose, require
from f3hw.options import Columns, Names
from f3hw.progress import log

_ROW_NUMBERS = {"column1", "id", "index", "no", "no.", "nr", "row", "#", "unnamed: 0"}
_SAMPLED_CELLS = 500  # that tell numbers from text
_LARGEST_VALUE = 1e150  # whose square is still finite
_MOST_NOTES = 5  # about single lines; likewise,
_MOST_LINES_LISTED = 6
# A target of this few whole numbers, on this many rows each, may as well be labels as a quantity.
_FEW_VALUES = 20
_MANY_ROWS = 10


@dataclass
class _Picker:
    """Takes columns from a table, and keeps notes of all that it leaves out or changes."""

    table: Table
    notes: list[str]

    def note(self, text: str) -> None:
        if text not in self.notes:
            log.warning(text)
            self.notes.append(text)

    def find(self, name: str) -> int | None:
        names = self.table.names
        matches = [position for position, title in enumerate(names) if title == name]
        matches = matches or [position for position, title in enumerate(names) if _key(title) == _key(name)]
        if not matches:
            return None
        # The reader tells equal titles apart by their positions.
        has_twin = any(title == f"{names[matches[0]]} ({number})" for number, title in enumerate(names, 1))
        if len(matches) > 1 or has_twin:
            raise InputError(f"{self.table.source} has more than one column called {name!r}. Rename one")
        return matches[0]

    def positions(self, wanted: Names) -> list[int]:
        found: list[int] = []
        for entry in map(str, [wanted] if isinstance(wanted, str | int) else wanted or []):
            for name in [entry] if self.find(entry) is not None else entry.split(","):
                position = self.find(name)
                if position is None and name.strip().isdecimal() and 1 <= int(name) <= len(self.table.names):
                    position = int(name) - 1
                if position is None:
                    position = self.table.names.index(choose("column", name, self.table.names))
                found.append(position)
        return list(dict.fromkeys(found))

    def holds_numbers(self, position: int) -> bool:
        cells = self.table.columns[position]
        if cells.dtype.kind == "f":
            return True
        present = [cell for cell in cells[:: len(cells) // _SAMPLED_CELLS + 1].tolist() if not is_missing(cell)]
        return 2 * sum(map(is_number, present)) > len(present)

    def numbers(self, position: int) -> Floats:
        table = self.table
        cells = table.columns[position]
        values, unreadable, unit = (cells, False, "") if cells.dtype.kind == "f" else parse_column(cells, table.decimal)
        flawed = np.flatnonzero(unreadable | (np.abs(values) > _LARGEST_VALUE))
        if len(flawed):
            raise InputError(
                f"{table.source}, line {table.lines[flawed[0]]}: {str(cells[flawed[0]])!r} in the column "
                f"{table.names[position]!r} is not a finite number with '{table.decimal}' as its decimal mark"
            )
        if unit:
            self.note(f"the sign {unit.strip()!r} in the column {table.names[position]!r} was ignored")
        return values

    def matrix(self, positions: Sequence[int]) -> Floats:
        return np.column_stack([self.numbers(position) for position in positions])

    def class_indices(self, position: int, known: tuple[str, ...] = ()) -> tuple[Floats, tuple[str, ...]]:
        """Each row's index into the classes, or NaN; and the classes, unless they are `known`."""
        known_numbers = label_numbers(known)
        cells: list[Any]
        if self.holds_numbers(position) and known_numbers is not None:
            cells = self.numbers(position).tolist()
            spelling = dict(zip(known_numbers.tolist(), known, strict=True))
            present = sorted({cell for cell in cells if not isnan(cell)})
            labels = {number: spelling.get(number, f"{number:.15g}") for number in present}
            classes = known or tuple(labels.values())
        else:
            cells = [" ".join(str(cell).split()) for cell in self.table.columns[position].tolist()]
            labels = {cell: cell for cell in sorted(set(cells)) if cell.lower() == "none" or not is_missing(cell)}
            by_spelling = {label.casefold(): label for label in reversed(labels)}  # letter case makes no class
            classes = known or tuple(sorted(by_spelling.values(), key=str.casefold))
        if not known and not 2 <= len(classes) <= min(limits.CLASSES, max(len(cells) // 2, 2)):
            raise InputError(
                f"the target {self.table.names[position]!r} has {len(classes)} different values in {len(cells):,} "
                f"rows, so it is not 2 to {limits.CLASSES} classes. Name the target with --target"
            )
        index_of = {cell: classes.index(choose("class", label, classes)) for cell, label in labels.items()}
        return np.array([index_of.get(cell, np.nan) for cell in cells], dtype=float)[:, None], classes

    def complete_rows(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        complete = ~(np.isnan(x).any(axis=1) | np.isnan(y).any(axis=1))
        if not complete.any():
            raise InputError(f"every row of {self.table.source} has a missing cell. Choose other --features")
        if not complete.all():
            self.note(f"{describe_rows(self.table, ~complete)} had a missing cell, and were left out")
        return x[complete], y[complete]

    def locate(self, variables: Sequence[Variable], signature: Signature) -> list[int]:
        """Columns by name. Where the file or the model's table had no header, by position."""
        table = self.table
        found = [self.find(variable.name) for variable in variables] if table.has_header else [None]
        if None not in found:
            return [position for position in found if position is not None]
        if table.has_header and signature.named:
            missing = variables[found.index(None)].name
            raise InputError(f"{table.source} has no column {missing!r}. It has: {', '.join(table.names)}")
        everything = [*signature.inputs, *signature.outputs]
        if len(table.names) == signature.table_width:
            return [variable.column for variable in variables]
        if len(table.names) in (len(signature.inputs), len(everything)):
            order = sorted(everything, key=lambda v: v.column) if len(table.names) == len(everything) else everything
            if all(order.index(variable) < len(table.names) for variable in variables):
                return [order.index(variable) for variable in variables]
        raise InputError(
            f"cannot tell which of the {len(table.names)} columns of {table.source} are "
            f"{', '.join(variable.name for variable in variables)}. Put those names in a header"
        )


def _key(name: str) -> str:
    return " ".join(name.replace("_", " ").split()).casefold()


def _start(table: Table) -> _Picker:
    picker = _Picker(table, [])
    for text in table.notes[:_MOST_NOTES]:
        picker.note(text)
    if len(table.notes) > _MOST_NOTES:
        picker.note(f"so were {len(table.notes) - _MOST_NOTES} more lines")
    return picker


def describe_rows(table: Table, which: np.ndarray | np.bool_) -> str:
    lines = table.lines[which]
    listed = ", ".join(map(str, lines[:_MOST_LINES_LISTED]))
    if len(lines) > _MOST_LINES_LISTED:
        listed += ", ..."
    noun = "lines" if len(lines) > 1 else "line"
    return f"{len(lines):,} of {len(table.lines):,} rows ({noun} {listed})"


def _default_features(picker: _Picker, targets: Sequence[int]) -> list[int]:
    table = picker.table
    features = []
    for position, name in enumerate(table.names):
        if position in targets:
            continue
        may_count_rows = position == 0 and table.has_header and name.lower() in _ROW_NUMBERS
        if not picker.holds_numbers(position):
            picker.note(f"the column {name!r} holds no numbers, and was left out")
        elif may_count_rows and len(table.names) > len(targets) + 1 and (np.diff(picker.numbers(0)) == 1).all():
            picker.note(f"the column {name!r} only counts the rows, and was left out")
        else:
            features.append(position)
    return features


def _holds_classes(picker: _Picker, targets: Sequence[int], task: str | None) -> bool:
    if task == "regress" and len(targets) == 1 and not picker.holds_numbers(targets[0]):
        name = picker.table.names[targets[0]]
        raise InputError(f"the target {name!r} holds text, so it is a class, and its budget is --min-accuracy")
    if len(targets) > 1 or task == "regress":
        require(task != "classify", "the number of targets of a classifier", "1", len(targets))
        return False
    if task == "classify" or not picker.holds_numbers(targets[0]):
        return True
    values = picker.numbers(targets[0])
    levels, rows = np.unique(values[~np.isnan(values)], return_counts=True)
    if 2 < len(levels) <= _FEW_VALUES and are_whole(levels) and rows.mean() >= _MANY_ROWS:
        raise InputError(
            f"the target {picker.table.names[targets[0]]!r} takes only {len(levels)} whole numbers, each on many rows. "
            "Pass --task classify if they are labels, or --task regress if values between them make sense"
        )
    return len(levels) == 2


def dataset_from(table: Table, columns: Columns) -> Dataset:
    """The rows to train a new model on."""
    picker = _start(table)
    features = picker.positions(columns.features)
    targets = picker.positions(columns.target) or [len(table.names) - 1]
    if both := set(features) & set(targets):
        raise InputError(f"the column {table.names[min(both)]!r} is both a feature and a target")
    features = features or _default_features(picker, targets)
    if not features:
        raise InputError(f"{table.source} has no column of numbers beside the target. Is --separator needed?")
    classes: tuple[str, ...] = ()
    if _holds_classes(picker, targets, columns.task):
        y, classes = picker.class_indices(targets[0])
    else:
        y = picker.matrix(targets)
    x, y = picker.complete_rows(picker.matrix(features), y)
    codes = codes_for(classes)
    if classes:
        y = np.array(codes, dtype=float)[y.astype(int)]

    def variables(positions: Sequence[int], values: Floats) -> tuple[Variable, ...]:
        pairs = zip(positions, values.T, strict=True)
        return tuple(Variable.of(table.names[position], position, column) for position, column in pairs)

    inputs, outputs = variables(features, x), variables(targets, y)
    signature = Signature(inputs, outputs, classes, len(table.names), table.has_header, codes)
    return Dataset(signature, x, y, table.source, tuple(picker.notes))


def dataset_for(table: Table, signature: Signature) -> Dataset:
    """The rows of a table in the columns of an existing model."""
    picker = _start(table)
    x = picker.matrix(picker.locate(signature.inputs, signature))
    targets = picker.locate(signature.outputs, signature)
    if signature.classes:
        x, indices = picker.complete_rows(x, picker.class_indices(targets[0], signature.classes)[0])
        y = signature.class_column(indices[:, 0].astype(int))
    else:
        x, y = picker.complete_rows(x, picker.matrix(targets))
    return Dataset(signature, x, y, table.source, tuple(picker.notes))


def inputs_for(table: Table, signature: Signature) -> tuple[Floats, list[str]]:
    """A model's inputs in every row, NaN where they are missing, and notes on them."""
    picker = _start(table)
    x = picker.matrix(picker.locate(signature.inputs, signature))
    if (missing := np.isnan(x).any(axis=1)).any():
        picker.note(f"{describe_rows(table, missing)} have a missing input, and get no prediction")
    for variable, values in zip(signature.inputs, x.T, strict=True):
        if (outside := (values < variable.low) | (values > variable.high)).any():
            picker.note(
                f"{describe_rows(table, outside)} have {variable.name!r} outside the trained range, "
                f"{variable.low:g} to {variable.high:g}"
            )
    return x, picker.notes


def degrees_in(table: Table, names: Sequence[str], optional: Sequence[str]) -> dict[str, Floats]:
    """Columns of values from 0 to 1, by name, or in order if the table has no header."""
    picker = _start(table)
    wanted = tuple(Variable(name, 0, 1, column) for column, name in enumerate(names))
    positions = dict(zip(names, picker.locate(wanted, Signature(wanted, ())), strict=True))
    positions |= {name: position for name in optional if (position := picker.find(name)) is not None}
    columns = {name: picker.numbers(position) for name, position in positions.items()}
    for name, values in columns.items():
        if (unsound := ~((values >= 0) & (values <= 1))).any():
            raise InputError(f"{describe_rows(table, unsound)} of {table.source} have no {name!r} from 0 to 1")
    return columns
