"""A float model: a function, the columns that it maps, and how it was trained and scored."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from f3hw.arrays import Floats, Ints, Mask
from f3hw.errors import InputError, require
from f3hw.models.network import Network
from f3hw.models.scores import Score
from f3hw.rules.base import RuleBase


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
        return _to_unit(self.inputs, x)

    def unit_targets(self, y: Floats) -> Floats:
        """Targets as a network fits them. A class becomes a score of 1, and the others 0."""
        return np.eye(len(self.classes))[y[:, 0].astype(int)] if self.classes else _to_unit(self.outputs, y)

    def from_unit(self, outputs: Floats) -> Floats:
        if self.classes:
            return outputs.argmax(axis=1)[:, None].astype(float)
        return outputs * [variable.span for variable in self.outputs] + [v.low for v in self.outputs]


def _to_unit(variables: tuple[Variable, ...], values: Floats) -> Floats:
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
        for column in np.rint(_to_unit(variables, np.hstack([self.x, self.y])) * 2**23).T:
            keys += column.clip(-(2**60), 2**60).astype(np.int64).view(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
            for multiplier in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
                keys = (keys ^ (keys >> np.uint64(29))) * np.uint64(multiplier)
        return (keys >> np.uint64(12)).astype(np.int64)

    def sample(self, count: int) -> "Dataset":
        """At most `count` rows, the same ones every time."""
        return self if len(self) <= count else self[np.random.default_rng(0).choice(len(self), count, replace=False)]


@dataclass(frozen=True)
class Fold:
    """Held-out rows. Their keys find them again in a copy of the table that is shuffled or longer."""

    keys: tuple[int, int]
    rows: tuple[int, ...]  # counted from 0 among the complete rows
    function: Network | RuleBase | None = None  # in cross-validation, the one trained without these rows

    def holds(self, keys: Ints) -> Mask:
        return (self.keys[0] <= keys) & (keys < self.keys[1])


@dataclass(frozen=True)
class Record:
    """How a model was trained. Errors in `history` are training MSE."""

    source: str
    rows: int
    algorithm: str
    seed: int
    alpha: float
    stopped: str
    history: tuple[tuple[int, float], ...]  # evaluations, error
    folds: tuple[Fold, ...] = ()
    score: Score | None = None
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Model:
    """A network sees each range as [0, 1], and a rule base works in the user's units."""

    signature: Signature
    function: Network | RuleBase
    training: Record | None = None

    def __post_init__(self) -> None:
        wanted = len(self.signature.inputs), len(self.signature.scores)
        folds = self.training.folds if self.training else ()
        for own in (self.function, *(fold.function for fold in folds if fold.function)):
            ends = (own.inputs, own.outputs) if isinstance(own, Network) else (len(own.inputs), len(own.outputs))
            require(ends == wanted, "the number of the model's inputs and outputs", str(wanted), ends)

    @property
    def has_rules(self) -> bool:
        return isinstance(self.function, RuleBase)

    @property
    def network(self) -> Network:
        if isinstance(self.function, RuleBase):
            raise InputError("this needs a network, and the model is a rule base")
        return self.function

    @property
    def rules(self) -> RuleBase:
        if isinstance(self.function, Network):
            raise InputError("this needs a rule base, and the model is a network")
        return self.function

    def _checked(self, x: ArrayLike) -> Floats:
        x, count = np.asarray(x, dtype=float), len(self.signature.inputs)
        require(x.shape[1:] == (count,), "the shape of x", f"(rows, {count})", x.shape)
        require(bool(np.isfinite(x).all()), "every input", "a finite number", np.nan)
        return x

    def _infer(self, x: ArrayLike) -> Floats:
        from f3hw.rules.inference import infer  # loads numba, which a network does not need

        return infer(self.rules, self._checked(x))

    def outputs_in_unit(self, x: ArrayLike) -> Floats:
        if self.has_rules:
            return _to_unit(self.signature.scores, self._infer(x))
        return self.network.predict(self.signature.unit_inputs(self._checked(x)))

    def predict(self, x: ArrayLike) -> Floats:
        """Outputs as (row, output), in the user's units."""
        if self.has_rules and not self.signature.classes:
            return self._infer(x)
        return self.signature.from_unit(self.outputs_in_unit(x))

    def describe(self) -> str:
        return self.function.describe()

    @property
    def interrupted(self) -> bool:
        return self.training is not None and self.training.stopped == "interrupted"

    def with_record(self, **changes: Any) -> "Model":
        return replace(self, training=self.training and replace(self.training, **changes))

    def with_fold_functions(self, functions: Sequence[Network | RuleBase]) -> "Model":
        if not (functions and self.training):
            return self
        pairs = zip(self.training.folds, functions, strict=False)
        return self.with_record(folds=tuple(replace(fold, function=own) for fold, own in pairs))

    def _held_out(self, data: Dataset) -> list[tuple[Fold, Mask]]:
        if data.is_grid or not self.training or not self.training.folds:
            return []
        keys = data.keys(self.training.seed)
        masks = [(fold, fold.holds(keys)) for fold in self.training.folds]
        return [(fold, unseen) for fold, unseen in masks if unseen.any() and not unseen.all()]

    def trials(self, data: Dataset) -> list[tuple["Model", Dataset, Dataset]]:
        """For each fold: a model, the rows that it may see, and the rows that it is scored on."""
        return [
            (Model(self.signature, fold.function) if fold.function else self, data[~unseen], data[unseen])
            for fold, unseen in self._held_out(data)
        ] or [(self, data, data)]

    def basis(self, data: Dataset) -> str:
        """What a score from `trials` is measured on."""
        folds = self._held_out(data)
        if data.is_grid:
            return "grid points, from the float system"
        return "training rows" if not folds else "cross-validation" if folds[0][0].function else "held-out rows"

    def score(self, data: Dataset) -> Score:
        trials = self.trials(data)
        targets = np.vstack([unseen.y for _, _, unseen in trials])
        predicted = np.vstack([trial.predict(unseen.x) for trial, _, unseen in trials])
        return Score.of(self.basis(data), targets, predicted, len(self.signature.classes))

    def seen_rows(self, data: Dataset) -> Dataset:
        """The rows that may shape this model's circuit."""
        first, seen, _ = self.trials(data)[0]
        return seen if first is self else data
