"""Tables that are neurons' weighted outputs, for a network that must stay one.

Such a table has one field, and its entries are a gain times a curve, rounded. For classes the curve is one neuron,
whose domain is the field's window, and which other classes may share. For numbers it is a weighted sum of a few
neurons, whose domains lie in that window, so that they share the field's adders and one table.
"""

from itertools import permutations
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats
from f3hw.circuit.neurons import spans
from f3hw.compile.additive.entries import (
    LEVEL_BITS,
    LEVELS,
    MOMENTS,
    MOST_ADDRESS_BITS,
    MOST_WIDTH,
    Coding,
    Histogram,
    offer,
    table_cells,
)
from f3hw.compile.additive.fields import Prices, bit_length
from f3hw.compile.job import Job
from f3hw.fuzzy.neurons import Neuron
from f3hw.models.networks.network import Network
from f3hw.numerics.jit import jitable

_KNOTS = 12  # in a window, at which a neuron's domain may start or end
_SHAPES = _KNOTS * (_KNOTS - 1)
_MOST_IN_A_GROUP = 4
_DEPENDENT = 1e-3  # a shape with less than this left of its weighted square adds nothing to those chosen


class Layer(NamedTuple):
    neuron: Neuron
    size: int

    @classmethod
    def kept_by(cls, job: Job) -> "Layer | None":
        """If the user asked for a network, and it has one hidden layer of bounded neurons."""
        neurons = job.model.function_as(Network).only_layer if job.keeps_structure else ()
        return cls(neurons[0], len(neurons)) if neurons else None

    @property
    def shapes(self) -> np.ndarray:
        """The neuron on each domain that a window has room for, as (bits, digit, shape). The first fills it."""
        shapes = np.zeros((MOST_ADDRESS_BITS + 1, 1 << MOST_ADDRESS_BITS, _SHAPES), dtype=np.float32)
        for bits in range(1, MOST_ADDRESS_BITS + 1):
            digits = np.arange(1 << bits)[:, None]
            knots = np.linspace(0, (1 << bits) - 1, min(1 << bits, _KNOTS))
            starts, ends = np.transpose(sorted(permutations(knots, 2), key=lambda domain: domain[0] - domain[1]))
            (first, last), _ = spans(self.neuron, bits)
            places = ((digits - starts) / (ends - starts)).clip(0, 1)
            shapes[bits, : 1 << bits, : len(starts)] = self.neuron(first + (last - first) * places)
        return shapes


class Group(NamedTuple):
    """Scratch space, and the curve that was fitted."""

    curve: Floats  # from 0 to 1
    residuals: np.ndarray
    newest: np.ndarray  # of an orthogonal basis
    shapes: np.ndarray  # (digit, shape), less their parts along that basis
    products: np.ndarray
    squares: np.ndarray

    @classmethod
    def empty(cls) -> "Group":
        size = 1 << MOST_ADDRESS_BITS
        sizes = size, size, (size, _SHAPES), _SHAPES, _SHAPES
        return cls(np.zeros(size), *(np.zeros(shape, dtype=np.float32) for shape in sizes))


@jitable
def _project_out_newest(weights: np.ndarray, group: Group) -> None:
    """Also leaves each shape's weighted product with the residuals, and its weighted square."""
    square = along = np.float32(0)
    for shape in range(_SHAPES):
        group.products[shape] = group.squares[shape] = 0
    for digit in range(len(weights)):
        weighted = weights[digit] * group.newest[digit]
        square += weighted * group.newest[digit]
        along += weighted * group.residuals[digit]
        for shape in range(_SHAPES):
            group.products[shape] += weighted * group.shapes[digit, shape]
    for digit in range(len(weights)):
        share = group.newest[digit] / square
        group.residuals[digit] -= share * along
        for shape in range(_SHAPES):
            group.shapes[digit, shape] -= share * group.products[shape]
    for shape in range(_SHAPES):
        group.products[shape] = 0
    for digit in range(len(weights)):
        for shape in range(_SHAPES):
            weighted = weights[digit] * group.shapes[digit, shape]
            group.products[shape] += weighted * group.residuals[digit]
            group.squares[shape] += weighted * group.shapes[digit, shape]


@jitable
def _fit_group(histogram: Histogram, shapes: np.ndarray, neuron_price: float, group: Group) -> int:
    """Orthogonal least squares: add the best neuron while it gains more than its price. Returns how many it took."""
    weights = histogram.sums[0, : len(shapes)]
    for digit in range(len(shapes)):
        group.residuals[digit] = histogram.sums[1, digit] / weights[digit]
        group.newest[digit] = 1
        for shape in range(_SHAPES):
            group.shapes[digit, shape] = shapes[digit, shape]
    _project_out_newest(weights, group)
    neurons = 0
    while neurons < _MOST_IN_A_GROUP:
        best = -1
        most = neuron_price if neurons else 0.0
        for shape in range(_SHAPES):
            if group.squares[shape] > _DEPENDENT and group.products[shape] ** 2 > most * group.squares[shape]:
                best = shape
                most = group.products[shape] ** 2 / group.squares[shape]
        if best < 0:
            break
        for digit in range(len(shapes)):
            group.newest[digit] = group.shapes[digit, best]
        _project_out_newest(weights, group)
        neurons += 1
    for digit in range(len(shapes)):
        group.curve[digit] = histogram.sums[1, digit] / weights[digit] - group.residuals[digit]
    return neurons


@jitable
def _stretch(curve: Floats) -> float:
    """Make it run from 0 to 1. Returns its height before."""
    lowest = highest = curve[0]
    for value in curve:
        lowest = min(lowest, value)
        highest = max(highest, value)
    for digit in range(len(curve)):
        curve[digit] = (curve[digit] - lowest) / (highest - lowest) if highest > lowest else 0
    return highest - lowest


@jitable
def _code(value: float, gain: int) -> int:
    """From 0 to the gain's magnitude."""
    return int(gain * value + max(-gain, 0) + 0.5)


@jitable
def fill_neuron_codes(histogram: Histogram, curve: Floats, coding: Coding) -> None:
    for digit in range(len(curve)):
        histogram.codes[digit] = _code(curve[digit], coding.gain)


@jitable
def _offer_levels(histogram: Histogram, curve: Floats, bits: int, prices: Prices, price: float, coding: Coding) -> None:
    for width in range(1, LEVEL_BITS + 1):
        for magnitude in range(1 << (width - 1), 1 << width):
            for gain in (magnitude, -magnitude):
                for shift in range(LEVEL_BITS - width + 1):
                    for base in range(LEVELS - (magnitude << shift)):
                        loss = 0.0
                        for digit in range(len(curve)):
                            loss += histogram.sums[base + (_code(curve[digit], gain) << shift), digit]
                        if offer(coding, width, shift, base, loss, table_cells(bits, width, prices), price):
                            coding.gain = gain


@jitable
def _offer_squared(
    histogram: Histogram, curve: Floats, height: float, bits: int, prices: Prices, price: float, coding: Coding
) -> None:
    for shift in range(int(np.log2(max(height, 1.0))) + 2):
        gain = round(height / (1 << shift))
        width = bit_length(gain)
        if not 0 < width <= MOST_WIDTH:
            continue
        weight = left = loss = 0.0
        for digit in range(len(curve)):
            entry = _code(curve[digit], gain) << shift
            weight += histogram.sums[0, digit]
            left += histogram.sums[1, digit] - entry * histogram.sums[0, digit]
            loss += entry * (entry * histogram.sums[0, digit] - 2 * histogram.sums[1, digit])
        if offer(coding, width, shift, left / weight, loss - left**2 / weight, table_cells(bits, width, prices), price):
            coding.gain = gain


@jitable
def choose_neurons(
    histogram: Histogram, bits: int, shapes: np.ndarray, group: Group, prices: Prices, price: float, coding: Coding
) -> None:
    """As `choose_coding`. The loss includes the price of a group's neurons."""
    curve = group.curve[: 1 << bits]
    coding.loss = np.inf
    coding.cells = 0.0
    coding.neurons = 0
    if len(histogram.sums) == MOMENTS:
        coding.neurons = _fit_group(histogram, shapes[bits, : 1 << bits], price * prices.neuron, group)
        _offer_squared(histogram, curve, _stretch(curve), bits, prices, price, coding)
        coding.loss += price * prices.neuron * coding.neurons
    else:
        for digit in range(len(curve)):
            curve[digit] = shapes[bits, digit, 0]
        _stretch(curve)
        _offer_levels(histogram, curve, bits, prices, price, coding)
