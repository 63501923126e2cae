"""A network as its hardware sees it: weighted sums, each followed by one curve, which becomes one table."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from f3hw.arrays import Floats
from f3hw.fuzzy import curves
from f3hw.fuzzy.neurons import Neuron

_FILL = 0.96  # of a spline's knots, by the rows' sums


class _SmoothStep(Neuron):
    """The integral of a quadratic B-spline. Evenly spaced, these span the cubic splines.

    They stand in for flip-flop neurons while a structure is sought, because their fit has no local minima.
    """

    domain = (-1.5, 1.5)

    def __post_init__(self) -> None:
        pass

    def __call__(self, x: Any) -> Floats:
        x = np.clip(x, -1.5, 1.5)
        outer = np.maximum(np.abs(x) - 0.5, 0)
        return 0.5 + x * (0.75 - x * x / 3) + np.sign(x) * outer * outer * outer / 2


STEP = _SmoothStep("smooth step")


@dataclass(frozen=True, eq=False)
class Curve:
    """level + slope × s + Σ height × neuron(gain × s + offset): a group of neurons that share the sum s."""

    neuron: Neuron
    gains: Floats
    offsets: Floats
    heights: Floats
    slope: float = 0.0
    level: float = 0.0

    @classmethod
    def spline(cls, function: Callable[[Floats], Floats], steps: int) -> "Curve":
        """The spline that is nearest to a function on [−1, 1]."""
        gains, offsets, points, projection = _spline_basis(steps)
        *heights, slope, level = projection @ function(points)
        return cls(STEP, gains, offsets, np.array(heights), slope, level)

    def __call__(self, s: Floats) -> Floats:
        arguments = s[:, None] * self.gains + self.offsets
        responses = curves.evaluate(self.neuron, arguments.ravel()).reshape(arguments.shape)
        return self.level + self.slope * s + (responses * self.heights).sum(axis=1)

    def rescaled(self, zero: float, unit: float) -> "Curve":
        """(self − zero) / unit"""
        return replace(self, heights=self.heights / unit, slope=self.slope / unit, level=(self.level - zero) / unit)


@cache
def _spline_basis(steps: int) -> tuple[np.ndarray, ...]:
    gains, offsets = np.full(steps, (steps - 2) / 2), (steps - 1) / 2 - np.arange(steps)
    points = np.linspace(-_FILL, _FILL, 4 * steps)
    basis = np.column_stack([STEP(points[:, None] * gains + offsets), points, np.ones_like(points)])
    return gains, offsets, points, np.linalg.pinv(basis, rcond=1e-9)


@dataclass(frozen=True, eq=False)
class Node:
    """curve(offset + Σ weight × source), or the product of two sources. An output is a sum without a curve.

    Once the weights are rounded, `ratios` holds what the hardware multiplies each source by.
    """

    weights: dict[int, float]
    offset: float = 0.0
    curve: Any = None
    is_product: bool = False
    ratios: dict[int, float] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Graph:
    """Inputs are the signals from 0, and outputs those from −1 down. Nothing else reads a product's factors."""

    inputs: int
    nodes: dict[int, Node]

    @property
    def outputs(self) -> range:
        return range(-1, min(self.nodes) - 1, -1)

    @property
    def factors(self) -> set[int]:
        return {source for node in self.nodes.values() if node.is_product for source in node.weights}

    def edges(self) -> Iterator[tuple[int, int]]:
        """Each weight of a sum, as its node and its source."""
        return ((at, source) for at, node in self.nodes.items() if not node.is_product for source in node.weights)

    def changed(self, nodes: dict[int, Node]) -> "Graph":
        """With these nodes added or replaced, sources before their readers, and without the nodes that none reads."""
        known, ordered = self.nodes | nodes, {}

        def visit(at: int) -> None:
            if at in known and at not in ordered:
                for source in known[at].weights:
                    visit(source)
                ordered[at] = known[at]

        for output in self.outputs:
            visit(output)
        return Graph(self.inputs, dict(sorted(ordered.items(), key=lambda item: item[0] < 0)))


class Probe:
    """What a graph's signals do on some rows, and how much the outputs depend on each.

    A gain is, for each row, the mean over the outputs of their squared derivatives.
    """

    class Shape(NamedTuple):
        steepest: float
        bend: Floats  # the second derivative, for each row

    def __init__(self, graph: Graph, x: Floats, resolution: int = 4) -> None:
        self.values: dict[int, Floats] = dict(enumerate(x.T))
        self.sums: dict[int, Floats] = {}
        self.shapes: dict[int, Probe.Shape] = {}
        slopes: dict[int, Any] = {}
        for at, node in graph.nodes.items():
            sources = [self.values[source] for source in node.weights]
            if node.is_product:
                self.values[at] = sources[0] * sources[1]
                continue
            total = np.full(len(x), node.offset)
            for weight, source in zip(node.weights.values(), sources, strict=True):
                total += weight * source
            self.values[at] = self.sums[at] = total
            slopes[at] = self._follow(at, node.curve, resolution) if node.curve else 1.0
        self.ranges = {at: (values.min(), values.max()) for at, values in self.values.items()}
        self._differentiate(graph, slopes)

    def _follow(self, at: int, curve: Any, resolution: int) -> Floats:
        low, count = self.sums[at].min(), resolution * max(len(getattr(curve, "heights", range(64))), 12)
        spacing = (self.sums[at].max() - low + 1e-9) / count
        samples = curve(low + spacing * np.arange(count + 2))
        position, rises = (self.sums[at] - low) / spacing, np.diff(samples)
        cell = position.astype(int)
        self.values[at] = samples[cell] + rises[cell] * (position - cell)
        bend = np.diff(rises)[np.maximum(cell - 1, 0)] / spacing**2
        self.shapes[at] = Probe.Shape(np.abs(rises).max() / spacing, bend)
        return rises[cell] / spacing

    def _differentiate(self, graph: Graph, slopes: dict[int, Any]) -> None:
        outputs, rows = len(graph.outputs), len(self.values[0])
        by_value = {at: np.zeros((outputs, rows)) for at in self.values}
        self.value_gains: dict[int, Floats] = {}
        self.sum_gains: dict[int, float] = {}
        for at, node in reversed(graph.nodes.items()):
            if at < 0:
                by_value[at][-1 - at] = outputs**-0.5
            self.value_gains[at] = np.square(by_value[at]).sum(axis=0) + 1e-30
            if node.is_product:
                a, b = node.weights
                by_value[a], by_value[b] = by_value[at] * self.values[b], by_value[at] * self.values[a]
                continue
            by_sum = by_value[at] * slopes[at]
            self.sum_gains[at] = float(np.square(by_sum).sum() / rows) + 1e-30
            for source, weight in node.weights.items():
                if source >= graph.inputs:
                    by_value[source] += weight * by_sum

    def span(self, at: int) -> float:
        return self.ranges[at][1] - self.ranges[at][0] + 1e-12


def normalized(graph: Graph, probe: Probe) -> Graph:
    """The same function, with each spline's knots spread over its sum, and each curve's values within ±1."""
    nodes, factors = {}, graph.factors
    frames = dict.fromkeys(range(graph.inputs), (0.0, 1.0))  # the old value is zero + unit × the new one
    for at, node in graph.nodes.items():
        if node.is_product:
            nodes[at], frames[at] = node, (0.0, float(np.prod([frames[source][1] for source in node.weights])))
            continue
        weights = {source: weight * frames[source][1] for source, weight in node.weights.items()}
        offset = node.offset + sum(weight * frames[source][0] for source, weight in node.weights.items())
        curve = node.curve
        if curve and curve.neuron is STEP:
            low, high = probe.sums[at].min(), probe.sums[at].max()
            if max(abs(low + _FILL), abs(high - _FILL)) > 0.05:
                middle, half = (high + low) / 2, (high - low + 1e-6) / 2 / _FILL
                curve = Curve.spline(lambda s: curve(middle + half * s), len(curve.heights))  # noqa: B023
                weights, offset = {source: w / half for source, w in weights.items()}, (offset - middle) / half
        if curve:
            zero = 0.0 if at in factors else sum(probe.ranges[at]) / 2
            frames[at] = zero, max(abs(end - zero) for end in probe.ranges[at]) + 1e-6
            curve = curve.rescaled(*frames[at])
        nodes[at] = replace(node, weights=weights, offset=offset, curve=curve)
    return Graph(graph.inputs, nodes)
