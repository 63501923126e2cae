"""Weights as a few signed digits.

A table absorbs any scale on its input and on its output. So the weights along a spanning tree of the graph cost
nothing, and only those that close a cycle need digits. JᵀJ prices each rounding, and LM repairs the rest.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import log
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats
from f3hw.compile.search.graph import Graph, Probe
from f3hw.numerics.linalg import inverse_root

Edge = tuple[int, int]
MOST_DIGITS = 6
ADDER_OVERHEAD = 5.0  # a carry chain's cells beyond its bits, with the usual half bit of waste


class Steps(NamedTuple):
    """The size of one code of each input, and of 1 in each output."""

    inputs: Sequence[float]
    outputs: Sequence[float]


class Units(NamedTuple):
    """In hardware, each value and each sum counts in its unit, times a power of two."""

    values: dict[int, float]
    sums: dict[int, float]
    tree: set[Edge]

    def per_ratio(self, edge: Edge) -> float:
        """The weight that a ratio of 1 stands for."""
        return self.sums[edge[0]] / self.values[edge[1]]


def find_units(graph: Graph, probe: Probe, steps: Steps) -> Units:
    """Spread the ports' units along the weights that matter most. A rounded weight keeps its ratio."""
    nodes = graph.nodes
    units = Units(dict(enumerate(steps.inputs)), dict(zip(graph.outputs, steps.outputs, strict=True)), set())
    swings = {(at, source): abs(nodes[at].weights[source]) * probe.span(source) for at, source in graph.edges()}
    pending = sorted(swings, key=lambda edge: -(swings[edge] ** 2) * probe.sum_gains[edge[0]])
    while True:
        edge = next((edge for edge in pending if (edge[0] in units.sums) != (edge[1] in units.values)), None)
        if edge:
            at, source = edge
            scale = (nodes[at].weights[source] or 1e-12) / nodes[at].ratios.get(source, 1.0)
            if at in units.sums:
                units.values[source] = units.sums[at] / scale
            else:
                units.sums[at] = units.values[source] * scale
            pending.remove(edge)
            units.tree.add(edge)
        elif loose := [at for at in probe.sums if at not in units.sums]:
            # A sum that no port ties down is scaled to fill its table.
            widest = sum(swings[loose[0], source] for source in nodes[loose[0]].weights)
            units.sums[loose[0]] = min(1.04 * widest, 1.1 * np.ptp(probe.sums[loose[0]])) + 1e-12
        else:
            break
    for at, node in nodes.items():
        if node.is_product:
            a, b = sorted(
                node.weights, key=lambda factor: -(probe.span(factor) ** 2) * probe.value_gains[factor].mean()
            )
            units.values[b] = 1.03 * max(map(abs, probe.ranges[b])) + 1e-12
            units.values[a] = units.values[at] / units.values[b]
    return units


def natural_step(price: float | Floats, gain: float, cells_a_bit: float | Floats = 1.0) -> Floats:
    """The step at which one more bit costs as many cells as its error is worth. `price` is cells per MSE."""
    return np.sqrt(12 * cells_a_bit / (price * log(4) * gain))


def _approximations(ratios: Floats) -> tuple[Floats, Floats]:
    """Each ratio with 0, 1, 2, ... digits, as (digits, ratio), and the size of each added digit."""
    sums, digits = np.zeros((2, MOST_DIGITS + 1, len(ratios)))
    for count in range(1, MOST_DIGITS + 1):
        rest = ratios - sums[count - 1]
        digits[count] = 2.0 ** np.floor(np.log2(np.abs(rest) * (4 / 3) + 1e-300))
        sums[count] = sums[count - 1] + np.sign(rest) * digits[count]
    return sums, digits


class Rounding:
    """Rounds the weights that need digits, a batch at a time, so that the caller can retrain in between."""

    def __init__(self, graph: Graph, probe: Probe, steps: Steps, places: dict[Edge, int], price: float) -> None:
        self._units, self._price, self._places = find_units(graph, probe, steps), price, places
        self.ratios = dict.fromkeys(self._units.tree, 1.0)
        self.due = [edge for edge in places if edge not in self.ratios]
        self._levels = {  # how many steps of its sum a weight of 1 would span
            edge: probe.span(edge[1]) / natural_step(price, probe.sum_gains[edge[0]]) for edge in self.due
        }

    def round_some(self, parameters: Floats, free: list[int], curvature: Floats, count: int) -> None:
        """`curvature` is the MSE's over the `free` parameters. Rounded weights leave `free`."""
        root, edges = inverse_root(curvature), list(self.due)
        freedom, moved = np.einsum("ki,kj->ij", root, root), parameters[free]
        rows = np.array([free.index(self._places[edge]) for edge in edges])
        per_ratio = np.array([self._units.per_ratio(edge) for edge in edges])
        levels = np.abs(per_ratio) * [self._levels[edge] for edge in edges]
        waiting, columns = np.ones(len(edges), dtype=bool), np.arange(len(edges))
        for _ in range(min(count, len(edges))):
            ratios, digits = _approximations(moved[rows] / per_ratio)
            cells = np.cumsum((digits > 0) * (ADDER_OVERHEAD + np.log2(1 + digits * levels)), axis=0)
            misses = (ratios * per_ratio - moved[rows]) ** 2 / np.maximum(freedom[rows, rows], 1e-200)
            totals = cells + self._price * misses
            counts = totals.argmin(axis=0)
            # The cheapest go first. Pruning one weight often makes another indispensable.
            chosen = int(np.where(waiting, totals[counts, columns], np.inf).argmin())
            row, ratio = rows[chosen], float(ratios[counts[chosen], chosen])
            influence = freedom[row] / freedom[row, row]
            moved += (ratio * per_ratio[chosen] - moved[row]) * influence
            freedom -= np.outer(influence, freedom[row])
            waiting[chosen], self.ratios[edges[chosen]] = False, ratio
        parameters[free] = moved
        for edge, unit in zip(edges, per_ratio, strict=True):
            if edge in self.ratios:
                parameters[self._places[edge]] = self.ratios[edge] * unit
                free.remove(self._places[edge])
                self.due.remove(edge)

    def finish(self, graph: Graph) -> Graph:
        nodes = {}
        for at, node in graph.nodes.items():
            if not node.is_product:
                ratios = {source: ratio for source in node.weights if (ratio := self.ratios[at, source])}
                nodes[at] = replace(node, weights={source: node.weights[source] for source in ratios}, ratios=ratios)
        return graph.changed(nodes)
