"""What one code of each signal stands for, up to a power of two.

A table absorbs any scale on its input and on its output. So the weights along a spanning tree of the graph cost
nothing, and only those that close a cycle need adders.
"""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats
from f3hw.compile.search.graph import Edge, Graph
from f3hw.compile.search.sensitivities import Sensitivities

# A scale that no port ties down is chosen so that its signal just fits a power of two, with this much to spare:
_WORST_CASE_HEADROOM = 1.04  # of a sum, over the most that its terms can reach together,
_OBSERVED_HEADROOM = 1.1  # or over the range that the rows reach;
_FACTOR_HEADROOM = 1.03  # and of a product's factor.


class PortScales(NamedTuple):
    """In the graph's units: one code of each input, and of each output, or the user's 1 if its format is open."""

    inputs: Sequence[float]
    outputs: Floats


class Scales(NamedTuple):
    """In hardware, each value and each sum counts in its scale, times a power of two."""

    values: dict[int, float]
    sums: dict[int, float]
    tree: set[Edge]  # the weights that the scales absorb

    def unit_weight(self, edge: Edge) -> float:
        """The weight that a multiplier of 1 stands for."""
        return self.sums[edge.reader] / self.values[edge.source]


def assign_scales(graph: Graph, sensitivities: Sensitivities, ports: PortScales) -> Scales:
    """Grow a maximum spanning tree from the ports, as Prim does, so that the weights that matter most are free."""
    scales = Scales(dict(enumerate(ports.inputs)), dict(zip(graph.outputs, ports.outputs, strict=True)), set())
    swings = {edge: abs(graph.weight(edge)) * sensitivities.span(edge.source) for edge in graph.edges()}
    pending = sorted(swings, key=lambda edge: -(swings[edge] ** 2) * sensitivities.sum_gains[edge.reader])
    while True:
        frontier = (edge for edge in pending if (edge.reader in scales.sums) != (edge.source in scales.values))
        if edge := next(frontier, None):
            _absorb(graph, scales, edge)
            pending.remove(edge)
            continue
        unscaled = next((signal for signal in graph.sums if signal not in scales.sums), None)
        if unscaled is None:
            break
        worst_case = sum(swings[Edge(unscaled, source)] for source in graph.sums[unscaled].weights)
        observed = np.ptp(sensitivities.sums[unscaled])
        scales.sums[unscaled] = min(_WORST_CASE_HEADROOM * worst_case, _OBSERVED_HEADROOM * observed) + 1e-12

    def effect(factor: int) -> float:
        return sensitivities.span(factor) ** 2 * sensitivities.value_gains[factor].mean()

    for signal, product in graph.products.items():
        major, minor = sorted(product.sources, key=lambda factor: -effect(factor))
        scales.values[minor] = _FACTOR_HEADROOM * sensitivities.magnitude(minor) + 1e-12
        scales.values[major] = scales.values[signal] / scales.values[minor]
    return scales


def _absorb(graph: Graph, scales: Scales, edge: Edge) -> None:
    """Scale the edge's free end. A weight that is rounded already keeps its multiplier."""
    multiplier = graph.sums[edge.reader].multipliers.get(edge.source, 1.0)
    ratio = (graph.weight(edge) or 1e-12) / multiplier
    if edge.reader in scales.sums:
        scales.values[edge.source] = scales.sums[edge.reader] / ratio
    else:
        scales.sums[edge.reader] = scales.values[edge.source] * ratio
    scales.tree.add(edge)


def optimal_step(lagrange: float | Floats, gain: float, cells_per_bit: float | Floats = 1.0) -> Floats:
    """The step that minimises cells + lagrange × MSE, for a signal of this noise gain.

    Its cells are cells_per_bit × log2(span / step), and its MSE is gain × step² / 12.
    """
    return np.sqrt(12 * cells_per_bit / (lagrange * log(4) * gain))
