"""Optimal brain surgeon: fix parameters one at a time, and move the others so that a quadratic error rises least."""

import numpy as np

from f3hw.arrays import Floats, Ints
from f3hw.numerics.linalg import inverse_root


class Surgeon:
    """`parameters` start at the minimum of an error whose second-order term is Δᵀ × curvature × Δ.

    It keeps a square root of the inverse curvature over the parameters that are still free. That starts out
    triangular, so fixing them from the last to the first takes only one row each.
    """

    def __init__(self, parameters: Floats, curvature: Floats) -> None:
        self.parameters = parameters.copy()
        self._root = inverse_root(curvature)

    def rises(self, indices: Ints, values: Floats) -> Floats:
        """How much the error would rise if one of these parameters were fixed at its value."""
        columns = self._root[:, indices]
        variances = np.einsum("ki,ki->i", columns, columns)
        return (values - self.parameters[indices]) ** 2 / np.maximum(variances, 1e-200)

    def fix(self, index: int, value: float) -> None:
        rows = np.flatnonzero(self._root[:, index])
        if len(rows) > 1:
            # A Householder reflection gathers the parameter's column in its last row.
            block = self._root[rows]
            normal = block[:, index].copy()
            normal[-1] += np.copysign(np.sqrt(np.square(normal).sum()), normal[-1])
            projection = np.einsum("k,ki->i", normal, block) * (2 / np.square(normal).sum())
            self._root[rows] = block - np.outer(normal, projection)
        pivot = self._root[rows[-1]]
        self.parameters += (value - self.parameters[index]) / pivot[index] * pivot
        self.parameters[index] = value
        self._root[rows[-1]] = 0
        self._root[rows, index] = 0
