"""Rows of inputs and targets, and what their columns mean."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from f3hw.arrays import Floats, Ints, Mask
from f3hw.errors import require


@dataclass(frozen=True)
class Variable:
    name: str
    low: float
    high: float
    column: int = 0
    counts: bool = False  # whole numbers that fill their range densely, such as ADC readings

    def __post_init__(self) -> None:
        require(self.low <= self.high, f"the range of {self.name!r}", "in order", (self.low, self.high))

    @classmethod
    def of(cls, name: str, column: int, values: Floats) -> "Variable":
        low, high = float(values.min()), float(values.max())
        whole = low >= -(2**15) and high < 2**16 and high - low < 2**16 and bool((values % 1 == 0).all())
        # Rows drawn evenly from the range would hit about this many different codes.
        expected = (high - low + 1) * -np.expm1(-len(values) / (high - low + 1))
        dense = whole and 2 * len(np.unique(values)) > expected and 64 * len(values) > high - low
        return cls(name, low, high, column, bool(dense))

    @property
    def span(self) -> float:
        return (self.high - self.low) or abs(self.high) or 1.0


@dataclass(frozen=True)
class Signature:
    """A classifier has one output, the index of its class."""

    inputs: tuple[Variable, ...]
    outputs: tuple[Variable, ...]
    classes: tuple[str, ...] = ()
    table_width: int = 0
    named: bool = True  # whether the names came from a header

    @property
    def scores(self) -> tuple[Variable, ...]:
        """What a model computes: the outputs, or a score for each class."""
        return tuple(Variable(label, 0.0, 1.0) for label in self.classes) or self.outputs

    def unit_inputs(self, x: Floats) -> Floats:
        """Inputs as a network sees them: each range mapped to [0, 1]."""
        return to_unit(self.inputs, x)

    def unit_targets(self, y: Floats) -> Floats:
        """Targets as a network fits them. A class becomes a score of 1, and the others 0."""
        return np.eye(len(self.classes))[y[:, 0].astype(int)] if self.classes else to_unit(self.outputs, y)


def from_unit(variables: tuple[Variable, ...], values: Floats) -> Floats:
    return values * [variable.span for variable in variables] + [variable.low for variable in variables]


def to_unit(variables: tuple[Variable, ...], values: Floats) -> Floats:
    return (values - [variable.low for variable in variables]) / [variable.span for variable in variables]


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
        """From (row, column) arrays, whose columns are x1, x2, ... and y1, y2, ... unless the inputs have `names`."""
        names = names or [f"x{at + 1}" for at in range(x.shape[1])]
        inputs = tuple(Variable.of(name, at, x[:, at]) for at, name in enumerate(names))
        outputs = tuple(Variable.of(f"y{at + 1}", len(names) + at, y[:, at]) for at in range(y.shape[1]))
        return cls(Signature(inputs, outputs, classes, len(names) + y.shape[1], named=False), x, y)

    def __len__(self) -> int:
        return len(self.x)

    def __getitem__(self, rows: Mask | Ints | slice) -> "Dataset":
        return replace(self, x=self.x[rows], y=self.y[rows])

    def keys(self, seed: int) -> Ints:
        """A random 52-bit key for each row that depends only on its values, to 7 digits of their range."""
        variables = (*self.signature.inputs, *self.signature.outputs)
        keys = np.full(len(self), seed % 2**64, dtype=np.uint64)
        for column in np.rint(to_unit(variables, np.hstack([self.x, self.y])) * 2**23).T:
            keys += column.clip(-(2**60), 2**60).astype(np.int64).view(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
            for multiplier in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
                keys = (keys ^ (keys >> np.uint64(29))) * np.uint64(multiplier)
        return (keys >> np.uint64(12)).astype(np.int64)

    def sample(self, count: int) -> "Dataset":
        """At most `count` rows, the same ones every time."""
        return self if len(self) <= count else self[np.random.default_rng(0).choice(len(self), count, replace=False)]
