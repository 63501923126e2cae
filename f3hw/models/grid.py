"""A model's own values on a grid, for a model that needs no table."""

import numpy as np

from f3hw.arrays import Floats
from f3hw.data.dataset import Dataset, Signature
from f3hw.models.model import Model

_POINTS = 1 << 14  # 128 values of each of two inputs: finer than any set that people write
_MOST_SQUARE_INPUTS = 2  # with more, a square grid has few values an input, and falls in step with even sets
_OVERHANG = 0.01  # of each range: points drawn past its ends are clipped, so that the ends are among them
FAINT = 0.01  # below this coverage a model jumps between its rules and its default, and no circuit can follow
_FEWEST_COVERED = 100  # if fewer points are covered than this, all are kept


def grid_points(signature: Signature, seed: int = 0) -> Floats:
    """Points that fill the inputs' ranges evenly, and are whole where an input's values are. A seed gives others."""
    inputs = signature.inputs
    if len(inputs) <= _MOST_SQUARE_INPUTS and not seed:
        side = round(_POINTS ** (1 / len(inputs)))
        unit = np.indices((side,) * len(inputs)).reshape(len(inputs), -1).T / (side - 1)
    else:
        # A Kronecker sequence: each input advances by an irrational step.
        steps = np.sqrt(np.random.default_rng(seed).uniform(2, 99, len(inputs)))
        unit = np.arange(_POINTS)[:, None] * steps % 1
        unit = (unit * (1 + 2 * _OVERHANG) - _OVERHANG).clip(0, 1)
    lows, highs = signature.input_ranges
    x = unit * (highs - lows) + lows
    return np.where([variable.counts for variable in inputs], x.round(), x)


def grid_rows(model: Model, source: str, seed: int = 0) -> Dataset:
    """The model's values wherever its coverage is more than faint."""
    x = grid_points(model.signature, seed)
    is_covered = model.function.coverage(x) >= FAINT
    if is_covered.sum() > _FEWEST_COVERED:
        x = x[is_covered]
    return Dataset(model.signature, x, model.predict(x), source, is_grid=True)
