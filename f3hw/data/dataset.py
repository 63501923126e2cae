"""Rows of inputs and targets, and what their columns mean."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from zlib import crc32

import numpy as np

from f3hw import limits
from f3hw.arrays import Floats, Ints, Mask
from f3hw.errors import require

_LARGEST_WHOLE = 2 ** (limits.PORT_BITS - 1) - 1  # that a port can carry as it is
_KEY_BITS = 23  # of a column's range: values that agree this far are equal


def are_whole(values: Floats) -> bool:
    return bool((values % 1 == 0).all() and np.abs(values).max(initial=0) <= _LARGEST_WHOLE)


@dataclass(frozen=True)
class Variable:
    name: str
    low: float
    high: float
    column: int = 0
    counts: bool = False  # whether all its values are whole numbers, such as ADC readings

    def __post_init__(self) -> None:
        require(self.low <= self.high, f"the range of {self.name!r}", "in order", (self.low, self.high))

    @classmethod
    def of(cls, name: str, column: int, values: Floats) -> "Variable":
        return cls(name, float(values.min()), float(values.max()), column, are_whole(values))

    @property
    def span(self) -> float:
        return (self.high - self.low) or abs(self.high) or 1.0


def to_unit(variables: tuple[Variable, ...], values: Floats) -> Floats:
    return (values - [variable.low for variable in variables]) / [variable.span for variable in variables]


def from_unit(variables: tuple[Variable, ...], values: Floats) -> Floats:
    return values * [variable.span for variable in variables] + [variable.low for variable in variables]


def label_numbers(labels: Sequence[str]) -> Floats | None:
    """The labels as numbers, if they all are."""
    try:
        numbers = np.array(labels, dtype=float)
    except ValueError:
        return None
    return numbers if np.isfinite(numbers).all() and len(set(numbers)) == len(labels) else None


def codes_for(labels: Sequence[str]) -> tuple[int, ...]:
    """A class that is a whole number comes out as that number, and any other as its index."""
    numbers = label_numbers(labels)
    return tuple(map(int, numbers if numbers is not None and are_whole(numbers) else range(len(labels))))


@dataclass(frozen=True)
class Signature:
    """A classifier has one output, whose value is the code of its class."""

    inputs: tuple[Variable, ...]
    outputs: tuple[Variable, ...]
    classes: tuple[str, ...] = ()
    table_width: int = 0
    named: bool = True  # whether the names came from a header
    class_codes: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        is_valid = len(set(self.class_codes)) == len(self.class_codes) == len(self.classes)
        require(is_valid, "the classes' codes", "one for each class", self.class_codes)

    @property
    def scores(self) -> tuple[Variable, ...]:
        """What a model computes: the outputs, or a score for each class."""
        return tuple(Variable(label, 0.0, 1.0) for label in self.classes) or self.outputs

    @property
    def input_ranges(self) -> Floats:
        """The lows and the highs, as (2, input)."""
        return np.transpose([(variable.low, variable.high) for variable in self.inputs])

    def class_indices(self, y: Floats) -> Ints:
        """Each row's place in `classes`, from a (row, output) array of codes."""
        order = np.argsort(self.class_codes)
        return order[np.searchsorted(self.class_codes, y[:, 0], sorter=order)]

    def class_column(self, indices: Ints) -> Floats:
        """The inverse of `class_indices`."""
        return np.array(self.class_codes, dtype=float)[indices, None]

    def unit_inputs(self, x: Floats) -> Floats:
        """Inputs as a network sees them: each range mapped to [0, 1]."""
        return to_unit(self.inputs, x)

    def unit_targets(self, y: Floats) -> Floats:
        """Targets as a network fits them. A class becomes a score of 1, and the others 0."""
        return np.eye(len(self.classes))[self.class_indices(y)] if self.classes else to_unit(self.outputs, y)


@dataclass(frozen=True)
class Dataset:
    signature: Signature
    x: Floats = field(repr=False)
    y: Floats = field(repr=False)
    source: str = "data"
    notes: tuple[str, ...] = ()
    is_grid: bool = False  # of a model's own outputs

    @classmethod
    def of(cls, x: Floats, y: Floats, names: Sequence[str] = (), classes: tuple[str, ...] = ()) -> "Dataset":
        """From (row, column) arrays, whose columns are x1, x2, ... and y1, y2, ... unless the inputs have `names`.

        With `classes`, `y` holds indices into them.
        """
        names = names or [f"x{column + 1}" for column in range(x.shape[1])]
        codes = codes_for(classes)
        if classes:
            y = np.array(codes, dtype=float)[y.astype(int)]
        inputs = tuple(Variable.of(name, column, x[:, column]) for column, name in enumerate(names))
        outputs = tuple(Variable.of(f"y{number + 1}", len(names) + number, values) for number, values in enumerate(y.T))
        return cls(Signature(inputs, outputs, classes, len(names) + y.shape[1], False, codes), x, y)

    def __len__(self) -> int:
        return len(self.x)

    def __getitem__(self, rows: Mask | Ints | slice) -> "Dataset":
        return replace(self, x=self.x[rows], y=self.y[rows])

    def without(self, rows: Sequence[int] | Ints) -> "Dataset":
        return self[np.delete(np.arange(len(self)), np.asarray(rows, dtype=int))]

    def sample(self, count: int) -> "Dataset":
        """At most `count` rows, the same ones every time."""
        return self if len(self) <= count else self[np.random.default_rng(0).choice(len(self), count, replace=False)]

    def input_keys(self) -> Ints:
        """A hash of each row's inputs."""
        keys = np.zeros(len(self), dtype=np.uint64)
        for column in np.rint(self.signature.unit_inputs(self.x) * 2**_KEY_BITS).T:
            # SplitMix64's constants
            keys += column.clip(-(2**60), 2**60).astype(np.int64).view(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
            for multiplier in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
                keys = (keys ^ (keys >> np.uint64(29))) * np.uint64(multiplier)
        return keys.view(np.int64)

    @property
    def digest(self) -> int:
        """Tells these rows, in this order, from others."""
        return crc32(np.ascontiguousarray(np.hstack([self.x, self.y]) + 0.0).tobytes())  # adding 0 turns −0 into 0
