"""The inputs that a core will meet: its ports' codes in the trained range, and points between the rows."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import prod

import numpy as np

from f3hw import limits
from f3hw.arrays import Floats, Mask
from f3hw.circuit.formats import decode, encode
from f3hw.circuit.intervals import Interval
from f3hw.compile import ports
from f3hw.data.dataset import Dataset, from_unit
from f3hw.models.model import Model
from f3hw.options import Precision
from f3hw.training.committee import between_neighbours

_ON_CODE = 0.05  # of a step: a value this near a code was that code before it was printed
_FEW_LEVELS = 24
_ROWS_PER_LEVEL = 4
_FEWEST_INPUT_BITS = 8
_INPUT_SHARE = 0.02  # of the MSE limit, that rounding the inputs may take. Inputs cost pins, and next to no cells.
_WORST_INPUT_SHARE = 0.15  # likewise, of the worst error
_POINTS = 2000  # on which that is measured
_MOST_SET_POINTS = 64  # more whole numbers than this are counts, however smooth their targets
_SMOOTH = 0.5  # second differences over first ones, which is about 1.7 for unrelated values


@dataclass(frozen=True)
class Domain:
    rows: Dataset
    inputs: ports.Formats
    keeps_to_levels: bool = False  # whether an input of a few values takes no others

    @cached_property
    def limits(self) -> tuple[Interval, ...]:
        return ports.trained_codes(self.rows.signature, self.inputs)

    @property
    def size(self) -> int:
        return prod(codes.size for codes in self.limits)

    @cached_property
    def _are_rows_on_codes(self) -> Mask:
        misses = np.abs(decode(self.inputs, encode(self.inputs, self.rows.x)) - self.rows.x).max(axis=0)
        return misses <= _ON_CODE * np.array([port.scale for port in self.inputs])

    @cached_property
    def are_exact(self) -> Mask:
        """For each input, whether its values are codes already, so that its port rounds nothing."""
        are_counts = np.array([variable.counts for variable in self.rows.signature.inputs])
        return self._are_rows_on_codes & (are_counts | self.is_listed)

    @cached_property
    def is_listed(self) -> bool:
        """Whether the rows list every code in range."""
        if self.size > len(self.rows) or not self._are_rows_on_codes.all():
            return False
        return len(np.unique(encode(self.inputs, self.rows.x), axis=0)) == self.size

    def between(self, rows: Dataset, count: int, rng: np.random.Generator) -> Floats:
        """Random inputs near and between these rows."""
        signature = rows.signature
        x = from_unit(signature.inputs, between_neighbours(signature.unit_inputs(rows.x), count, rng).clip(0, 1))
        x = np.where(self.are_exact, decode(self.inputs, encode(self.inputs, x)), x)
        most_levels = min(_FEW_LEVELS, len(self.rows) // _ROWS_PER_LEVEL) if self.keeps_to_levels else 0
        for column, known in zip(x.T, self.rows.sample(_POINTS).x.T, strict=True):
            levels = np.unique(known)
            if len(levels) <= max(most_levels, 2):  # a switch has nothing between its two values
                column[:] = levels[np.abs(column[:, None] - levels).argmin(axis=1)]
        return x

    def rounding_errors(self, model: Model, x: Floats) -> Floats:
        """What rounding these inputs to their ports does to the model's values."""
        return model.evaluate(decode(self.inputs, encode(self.inputs, x))) - model.evaluate(x)


def _is_smooth_sweep(data: Dataset) -> bool:
    """A few whole numbers, each met once, along which the targets are smooth, are set points and not counts."""
    signature = data.signature
    if signature.classes or len(signature.inputs) > 1 or signature.inputs[0].span >= _MOST_SET_POINTS:
        return False
    if not (signature.inputs[0].counts and 3 <= len(data) == len(np.unique(data.x))):
        return False
    y = data.y[data.x[:, 0].argsort()]
    return bool(np.abs(np.diff(y, 2, axis=0)).sum() < _SMOOTH * np.abs(np.diff(y, axis=0)).sum())


def narrowest_domain(
    model: Model, domain: Domain, precision: Precision, rmse: Floats, max_error: Floats, table: Dataset | None
) -> Domain:
    """Unless the user chose, inputs get the narrowest common width that takes next to nothing of these limits.

    If `table` lists every code of some width, the inputs are those codes.
    """
    rows = domain.rows
    signature = rows.signature
    is_free = not precision.input_bits and signature.inputs[0].name not in ports.overrides(signature, precision)
    if is_free and _is_smooth_sweep(rows):  # and so its port gets fraction bits
        signature = replace(signature, inputs=(replace(signature.inputs[0], counts=False),))
        rows = replace(rows, signature=signature)
    for bits in range(_FEWEST_INPUT_BITS, limits.WORD_BITS[1] + 1):
        domain = replace(domain, rows=rows, inputs=ports.input_formats(signature, precision, bits))
        if precision.input_bits or (table and replace(domain, rows=table).is_listed):
            break
        errors = np.abs(domain.rounding_errors(model, domain.between(rows, _POINTS, np.random.default_rng(0))))
        is_fine = (np.mean(errors**2, axis=0) < _INPUT_SHARE * rmse**2).all()
        if is_fine and (errors.max(axis=0) < _WORST_INPUT_SHARE * max_error).all():
            break
    return domain
