"""Neurons as piecewise cubics, which keep every norm out of the hot loops."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats
from f3hw.errors import InputError
from f3hw.fuzzy.neurons import Neuron

# A Łukasiewicz neuron whose Q has two decimals has its kinks at multiples of 1/300, so on cell edges.
CELLS = 300
_NODES = np.array([0.0, 0.25, 0.75, 1.0])  # Chebyshev–Lobatto points, so that neighbouring cubics meet
_VALUES_TO_COEFFICIENTS = np.linalg.inv(np.vander(_NODES, increasing=True)).T
_TANH_SPREAD = np.pi / np.sqrt(12)  # the standard deviation of tanh's slope, taken as a density

_MOST_JUMPS = 4  # a curve that moves in no more cells than this is a staircase
_LEAST_RISE = 1e-3  # over the other cells: well above rounding errors, and well below a usable slope

_FINE_CELLS = 16 * CELLS  # more leave fewer cells to the formula, and make a larger table
_CHECK_POINTS = (0.02, 0.5, 0.98)  # within a cell: between the nodes, and near the edges, where a kink could hide
_TOLERANCE = 1e-13  # a tenth of the error that `evaluate` allows, since only a few points are checked

# A search over Q and p meets many neurons. Fine splines are large, so fewer are kept.
_CACHED_NEURONS = 2048
_CACHED_FINE_SPLINES = 64


class Frame(NamedTuple):
    """The change of units in which a neuron looks like tanh: (f(centre + width·z) − middle) / height."""

    centre: float = 0.0
    width: float = 1.0
    middle: float = 0.0
    height: float = 1.0


class Spline(NamedTuple):
    """Cubics in the position within a cell. The first and last cells are lines that go on for ever."""

    coefficients: Floats
    gain: float
    offset: float


def _cell_steps(neuron: Neuron) -> tuple[Floats, Floats]:
    """The middle of each cell, and how far the curve moves across it."""
    edges = np.linspace(*neuron.domain, CELLS + 1)
    midpoints = (edges[1:] + edges[:-1]) / 2
    return midpoints, np.abs(np.diff(neuron(edges)))


@lru_cache(maxsize=_CACHED_NEURONS)
def has_slope(neuron: Neuron) -> bool:
    """Whether the curve rises or falls anywhere, other than by a few jumps."""
    _, steps = _cell_steps(neuron)
    return bool(np.sort(steps)[:-_MOST_JUMPS].sum() > _LEAST_RISE)


def require_slope(neuron: Neuron) -> None:
    if not has_slope(neuron):
        raise InputError(
            f"the {neuron.name} neuron with Q = {neuron.q} is flat apart from jumps, so training has no "
            "slope to follow. Choose another Q or another norm"
        )


@lru_cache(maxsize=_CACHED_NEURONS)
def frame_of(neuron: Neuron) -> Frame:
    """Training in this frame gives every neuron the same conditioning and the same weight decay."""
    if not neuron.bounded:
        return Frame()
    positions, steps = _cell_steps(neuron)
    centre = np.average(positions, weights=steps)
    spread = np.sqrt(np.average((positions - centre) ** 2, weights=steps))
    values = neuron(np.linspace(*neuron.domain, CELLS + 1))
    middle = (values.max() + values.min()) / 2
    height = np.ptp(values) / 2
    return Frame(float(centre), float(spread / _TANH_SPREAD), float(middle), float(height))


@lru_cache(maxsize=_CACHED_NEURONS)
def spline_of(neuron: Neuron, frame: Frame, cells: int = CELLS) -> Spline:
    low, high = neuron.domain
    step = (high - low) / cells
    values = neuron(low + step * (np.arange(cells)[:, None] + _NODES))
    coefficients = np.zeros((cells + 2, 4))
    coefficients[1:-1] = np.einsum("cn,nk->ck", values, _VALUES_TO_COEFFICIENTS)
    coefficients[0, 0] = values[0, 0]
    coefficients[-1, 0] = values[-1, -1]
    coefficients[-1, 1] = 0.0 if neuron.bounded else step
    coefficients[:, 0] -= frame.middle
    return Spline(coefficients / frame.height, gain=frame.width / step, offset=(frame.centre - low) / step + 1)


def _interpolate(spline: Spline, x: Floats) -> tuple[Floats, np.ndarray]:
    """The spline's values, and the cell of each."""
    position = x * spline.gain + spline.offset
    cell = np.clip(position, 0, len(spline.coefficients) - 1).astype(np.intp)
    within = position - cell
    c0, c1, c2, c3 = spline.coefficients.take(cell, axis=0).T
    return c0 + within * (c1 + within * (c2 + within * c3)), cell


@lru_cache(maxsize=_CACHED_FINE_SPLINES)
def _fine_spline(neuron: Neuron) -> tuple[Spline, np.ndarray]:
    """A spline of many cells, and for each cell whether it misses the curve."""
    spline = spline_of(neuron, Frame(), _FINE_CELLS)
    cells = np.arange(len(spline.coefficients))
    positions = (cells[:, None] + _CHECK_POINTS).ravel()
    x = (positions - spline.offset) / spline.gain
    values, _ = _interpolate(spline, x)
    misses = np.abs(values - neuron(x)) > _TOLERANCE
    return spline, np.any(misses.reshape(len(cells), -1), axis=1)


def evaluate(neuron: Neuron, x: Floats) -> Floats:
    """`neuron(x)` to 1e-12, many times sooner: only cells with a kink or a jump use the formula."""
    if neuron.q is None:
        return neuron(x)
    spline, is_rough = _fine_spline(neuron)
    values, cell = _interpolate(spline, x)
    rough = is_rough[cell]
    if rough.any():
        values[rough] = neuron(x[rough])
    return values
