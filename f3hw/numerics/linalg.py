"""The dense algebra of a Levenberg-Marquardt step, tiled for vector registers.

At the sizes that matter here a BLAS call costs more than its arithmetic, and its threads would make results
depend on their number. Matrices are row-major, hold their upper triangle, and are padded by `padded`.
"""

from math import sqrt

import numpy as np

from f3hw.arrays import Floats
from f3hw.numerics.jit import jitable, kernel
from f3hw.numerics.simd import LANES, add_totals, aligned, lanes_in, load, splat, store, total

TILE = 4  # rows whose sums stay in registers together; the loops below are unrolled for it
_STRIDE = 2 * LANES  # inner loops take two vectors at a time
_GRAM_ROWS = 4 if LANES == 8 else 3  # without AVX-512 there are 16 registers, and a fourth row would spill
_CACHE_LINE = 8  # doubles
# `inverse_root` adds a ridge, as a share of the mean diagonal, and raises it until the matrix can be factored.
_FIRST_RIDGE = 1e-14  # little more than rounding
_RIDGE_GROWTH = 100  # each try costs a factorization
_TINY = 1e-300  # gives a matrix of zeros a ridge too


@jitable
def padded(size: int, multiple: int = _STRIDE) -> int:
    return (size + multiple - 1) // multiple * multiple


def workspace(rows: int, columns: int) -> Floats:
    # A pitch of an odd number of cache lines spreads a column over the whole cache.
    return aligned(padded(rows + TILE), padded(columns, 2 * _CACHE_LINE) + _CACHE_LINE)


@jitable
def add_gram(rows: np.ndarray, count: int, length: int, first_column: int, gram: Floats) -> None:
    """Add the dot products of the first `count` rows to `gram`, from `first_column` on."""
    pitch = rows.shape[1]
    gram_pitch = gram.shape[1]
    zero = splat(rows.dtype.type(0))
    for i in range(0, count, _GRAM_ROWS):
        for j in range(max(i, first_column) // TILE * TILE, count, TILE):
            s00 = s01 = s02 = s03 = s10 = s11 = s12 = s13 = zero
            s20 = s21 = s22 = s23 = s30 = s31 = s32 = s33 = zero
            for r in range(0, length, lanes_in(rows)):
                offset = i * pitch + r
                a0 = load(rows, offset)
                a1 = load(rows, offset + pitch)
                a2 = load(rows, offset + 2 * pitch)
                a3 = load(rows, offset + 3 * pitch)
                offset = j * pitch + r
                b = load(rows, offset)
                s00, s10, s20, s30 = s00 + a0 * b, s10 + a1 * b, s20 + a2 * b, s30 + a3 * b
                b = load(rows, offset + pitch)
                s01, s11, s21, s31 = s01 + a0 * b, s11 + a1 * b, s21 + a2 * b, s31 + a3 * b
                b = load(rows, offset + 2 * pitch)
                s02, s12, s22, s32 = s02 + a0 * b, s12 + a1 * b, s22 + a2 * b, s32 + a3 * b
                b = load(rows, offset + 3 * pitch)
                s03, s13, s23, s33 = s03 + a0 * b, s13 + a1 * b, s23 + a2 * b, s33 + a3 * b
            add_totals(gram, i * gram_pitch + j, s00, s01, s02, s03)
            add_totals(gram, (i + 1) * gram_pitch + j, s10, s11, s12, s13)
            add_totals(gram, (i + 2) * gram_pitch + j, s20, s21, s22, s23)
            if _GRAM_ROWS > 3:
                add_totals(gram, (i + 3) * gram_pitch + j, s30, s31, s32, s33)


@jitable
def _eliminate_above(matrix: Floats, i: int, width: int) -> None:
    """Subtract from the four rows at `i` what all finished rows contribute to them."""
    pitch = matrix.shape[1]
    for j in range(i // _STRIDE * _STRIDE, width, _STRIDE):
        l0 = l1 = l2 = l3 = r0 = r1 = r2 = r3 = splat(0.0)
        for k in range(i):
            left, right = load(matrix, k * pitch + j), load(matrix, k * pitch + j + LANES)
            u0, u1 = splat(matrix[k, i]), splat(matrix[k, i + 1])
            u2, u3 = splat(matrix[k, i + 2]), splat(matrix[k, i + 3])
            l0, l1, l2, l3 = l0 + u0 * left, l1 + u1 * left, l2 + u2 * left, l3 + u3 * left
            r0, r1, r2, r3 = r0 + u0 * right, r1 + u1 * right, r2 + u2 * right, r3 + u3 * right
        offset = i * pitch + j
        for left, right in ((l0, r0), (l1, r1), (l2, r2), (l3, r3)):
            store(matrix, offset, load(matrix, offset) - left)
            store(matrix, offset + LANES, load(matrix, offset + LANES) - right)
            offset += pitch


@jitable
def factor(matrix: Floats, size: int, width: int) -> bool:
    """Turn [A | B] into [U | U⁻ᵀB], where A = UᵀU. False if A is not positive definite."""
    pitch = matrix.shape[1]
    for first in range(0, size, TILE):
        _eliminate_above(matrix, first, width)
        last = min(first + TILE, size)
        for i in range(first, last):
            if not matrix[i, i] > 0:
                return False
            start = i // LANES * LANES
            reciprocal = 1 / matrix[i, i]
            for below in range(i + 1, last):
                ratio = splat(matrix[i, below] * reciprocal)
                for j in range(start, width, LANES):
                    offset = below * pitch + j
                    store(matrix, offset, load(matrix, offset) - ratio * load(matrix, i * pitch + j))
            scale = splat(sqrt(reciprocal))
            for j in range(start, width, LANES):
                store(matrix, i * pitch + j, load(matrix, i * pitch + j) * scale)
    return True


@jitable
def back_substitute(factored: Floats, size: int, solution: Floats) -> None:
    """Finish solving A·x = b, after `factor` on [A | b]."""
    pitch = factored.shape[1]
    for j in range(0, size + 1, LANES):
        store(solution, j, splat(0.0))
    for first in range((size - 1) // LANES * LANES, -1, -LANES):
        last = min(first + LANES, size)
        for i in range(first, last):
            known = splat(0.0)
            for j in range(first + LANES, size, LANES):
                known += load(factored, i * pitch + j) * load(solution, j)
            solution[i] = factored[i, size] - total(known)
        for i in range(last - 1, first - 1, -1):
            value = solution[i] * (1 / factored[i, i])
            solution[i] = value
            for above in range(first, i):
                solution[above] -= factored[above, i] * value


_factor = kernel(factor)


def inverse_root(matrix: Floats) -> Floats:
    """The lower triangular L with LᵀL = matrix⁻¹, for a symmetric matrix that is at least semi-definite."""
    size = len(matrix)
    work = workspace(size, 2 * size)
    ridge = _FIRST_RIDGE * np.trace(matrix) / max(size, 1) + _TINY
    while np.isfinite(ridge):
        work[:size, : 2 * size] = np.hstack([matrix + ridge * np.eye(size), np.eye(size)])
        if _factor(work, size, 2 * size):
            return work[:size, size : 2 * size].copy()
        ridge *= _RIDGE_GROWTH
    raise FloatingPointError("the matrix is not finite")
