"""What a model must offer to be trained: four functions on a named tuple of its arrays.

A model gives each a body with `numerics.jit.method`. Rows come in blocks, with vector lanes across rows.
"""

from math import ceil
from typing import Any, NamedTuple

import numpy as np

from f3hw.arrays import Floats, Ints
from f3hw.numerics.linalg import padded
from f3hw.numerics.simd import aligned

# A block of the Jacobian of 500 weights stays in a core's cache, and the pitch is no power of two.
BLOCK = 240


class Rows(NamedTuple):
    """A table as (block, column, row).

    `row_weights` multiplies each residual before it is squared, so it holds the square roots of the rows' weights.
    It is 0 for rows that only pad a block.
    """

    inputs: Floats
    targets: Floats
    row_weights: Floats
    lengths: Ints  # per block: its rows, padded to whole vectors

    @classmethod
    def of(cls, x: Floats, y: Floats, row_weights: Floats | None = None) -> "Rows":
        size = min(BLOCK, padded(len(x)))
        blocks = ceil(len(x) / size)

        def blocked(columns: Floats) -> Floats:
            result = aligned(blocks, columns.shape[1], size)
            whole = np.pad(columns, ((0, blocks * size - len(x)), (0, 0)), mode="constant")
            result[:] = whole.reshape(blocks, size, -1).transpose(0, 2, 1)
            return result

        lengths = np.minimum(size, padded(len(x)) - size * np.arange(blocks))
        row_weights = np.ones(len(x)) if row_weights is None else row_weights
        return cls(blocked(x), blocked(y), blocked(row_weights[:, None]), lengths)


def forward(model: Any, rows: Rows, parameters: Floats, block: int) -> float:
    """The sum of squared residuals over one block."""
    raise NotImplementedError


def differentiate(
    model: Any, rows: Rows, parameters: Floats, block: int, output: int, free: Ints, out: np.ndarray
) -> None:
    """Fill a row of `out` with one output's derivative by each free parameter, and the next with residuals.

    The last pass of `forward` over all blocks was at these same parameters.
    """
    raise NotImplementedError


def redraw(model: Any, rows: Rows, parameters: Floats, gene: int) -> None:
    """Give one gene new random values."""
    raise NotImplementedError


def repair(model: Any, parameters: Floats, before: Floats) -> None:
    """Make `parameters` valid again after a step from `before`."""
    raise NotImplementedError
