"""What a graph's signals do on some rows, and how much the outputs depend on each."""

from dataclasses import replace
from math import prod
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats
from f3hw.compile.search.curves import KNOT_FILL, Curve, NeuronGroup, spline
from f3hw.compile.search.graph import Graph, Node, Product, Ridge

_FEWEST_BENDS = 12  # a curve is sampled as if it had at least this many, since one neuron can be sharp
_KNOT_DRIFT = 0.05  # how far a sum may move along its knots before they are spread anew, which disturbs the fit


class Shape(NamedTuple):
    """Of a ridge's curve."""

    steepest_slope: float
    second_derivative: Floats  # for each row


class Sensitivities:
    """One forward and one backward pass. A noise gain is the mean over the outputs of their squared derivatives.

    `value_gains` are by each node's value, for each row. `sum_gains` are by each sum, averaged over the rows.
    Curves are sampled `resolution` times for each bend, and interpolated.
    """

    def __init__(self, graph: Graph, x: Floats, resolution: int = 4) -> None:
        self.values: dict[int, Floats] = dict(enumerate(x.T))
        self.sums: dict[int, Floats] = {}
        self.shapes: dict[int, Shape] = {}
        self.value_gains: dict[int, Floats] = {}
        self.sum_gains: dict[int, float] = {}
        slopes = self._forward(graph, resolution)
        self.ranges = {signal: (values.min(), values.max()) for signal, values in self.values.items()}
        self._backward(graph, slopes)

    def span(self, signal: int) -> float:
        low, high = self.ranges[signal]
        return high - low + 1e-12

    def magnitude(self, signal: int) -> float:
        return max(map(abs, self.ranges[signal]))

    def _forward(self, graph: Graph, resolution: int) -> dict[int, Floats]:
        """Returns each curve's slope on each row."""
        slopes = {}
        for signal, node in graph.nodes.items():
            if isinstance(node, Product):
                left, right = node.sources
                self.values[signal] = self.values[left] * self.values[right]
                continue
            total = np.full(len(self.values[0]), node.offset)
            for source, weight in node.weights.items():
                total += weight * self.values[source]
            self.values[signal] = self.sums[signal] = total
            if isinstance(node, Ridge):
                slopes[signal] = self._apply(signal, node.curve, resolution)
        return slopes

    def _apply(self, signal: int, curve: Curve, resolution: int) -> Floats:
        sums = self.sums[signal]
        low = sums.min()
        cells = resolution * max(curve.size, _FEWEST_BENDS)
        spacing = (sums.max() - low + 1e-9) / cells
        samples = curve(low + spacing * np.arange(cells + 2))
        rises = np.diff(samples)
        position = (sums - low) / spacing
        cell = position.astype(int)
        self.values[signal] = samples[cell] + rises[cell] * (position - cell)
        second_derivative = np.diff(rises)[np.maximum(cell - 1, 0)] / spacing**2
        self.shapes[signal] = Shape(np.abs(rises).max() / spacing, second_derivative)
        return rises[cell] / spacing

    def _backward(self, graph: Graph, slopes: dict[int, Floats]) -> None:
        rows = len(self.values[0])
        by_value = {signal: np.zeros((len(graph.outputs), rows)) for signal in self.values}
        for number, output in enumerate(graph.outputs):
            by_value[output][number] = len(graph.outputs) ** -0.5
        for signal, node in reversed(graph.nodes.items()):
            self.value_gains[signal] = np.square(by_value[signal]).sum(axis=0) + 1e-30
            if isinstance(node, Product):
                left, right = node.sources
                by_value[left] = by_value[signal] * self.values[right]
                by_value[right] = by_value[signal] * self.values[left]
                continue
            by_sum = by_value[signal] * slopes.get(signal, 1.0)
            self.sum_gains[signal] = float(np.square(by_sum).sum() / rows) + 1e-30
            for source, weight in node.weights.items():
                if not graph.is_input(source):
                    by_value[source] += weight * by_sum


def _with_knots_spread(ridge: Ridge, sums: Floats) -> Ridge:
    low, high = sums.min(), sums.max()
    if not ridge.group.is_spline or max(abs(low + KNOT_FILL), abs(high - KNOT_FILL)) <= _KNOT_DRIFT:
        return ridge
    middle = (high + low) / 2
    half = (high - low + 1e-6) / 2 / KNOT_FILL
    curve: NeuronGroup = spline(lambda s: ridge.curve(middle + half * s), ridge.curve.size)
    weights = {source: weight / half for source, weight in ridge.weights.items()}
    return replace(ridge, weights=weights, offset=(ridge.offset - middle) / half, curve=curve)


def normalized(graph: Graph, sensitivities: Sensitivities) -> Graph:
    """The same function, with each spline's knots spread over its sum, and each curve's values within ±1."""
    # A signal's old value is zero + unit × its new one.
    zeros = dict.fromkeys(sensitivities.values, 0.0)
    units = dict.fromkeys(sensitivities.values, 1.0)
    nodes: dict[int, Node] = {}
    for signal, node in graph.nodes.items():
        if isinstance(node, Product):
            units[signal] = float(prod(units[source] for source in node.sources))
            nodes[signal] = node
            continue
        weights = {source: weight * units[source] for source, weight in node.weights.items()}
        offset = node.offset + sum(weight * zeros[source] for source, weight in node.weights.items())
        node = replace(node, weights=weights, offset=offset)
        if isinstance(node, Ridge):
            ends = sensitivities.ranges[signal]
            if signal not in graph.factors:  # a factor's zero matters
                zeros[signal] = sum(ends) / 2
            units[signal] = max(abs(end - zeros[signal]) for end in ends) + 1e-6
            ridge = _with_knots_spread(node, sensitivities.sums[signal])
            node = replace(ridge, curve=ridge.group.rescaled(zeros[signal], units[signal]))
        nodes[signal] = node
    return Graph(graph.inputs, nodes)
