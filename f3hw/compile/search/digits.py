"""Weights as a few signed digits, each of which is one adder. JᵀJ prices each rounding."""

from dataclasses import replace

import numpy as np

from f3hw.arrays import Floats
from f3hw.compile.search.graph import Edge, Graph, Node
from f3hw.compile.search.scales import Scales, optimal_step
from f3hw.compile.search.sensitivities import Sensitivities
from f3hw.numerics.surgeon import Surgeon
from f3hw.targets.cost import mean_adder_overhead
from f3hw.targets.family import Family

_MOST_DIGITS = 6  # which hold a weight to 12 bits or more


def signed_digit_approximations(values: Floats) -> tuple[Floats, Floats]:
    """Each value with 0, 1, 2, ... signed digits, as (digits, value), and the size of each added digit."""
    approximations = np.zeros((_MOST_DIGITS + 1, len(values)))
    digits = np.zeros_like(approximations)
    for count in range(1, _MOST_DIGITS + 1):
        rest = values - approximations[count - 1]
        digits[count] = 2.0 ** np.floor(np.log2(np.abs(rest) * (4 / 3) + 1e-300))  # the nearest power of two
        approximations[count] = approximations[count - 1] + np.sign(rest) * digits[count]
    return approximations, digits


class DigitRounding:
    """Rounds the weights outside the spanning tree, a batch at a time, so that the caller can retrain in between.

    `indices` are the weights' places among the parameters. `lagrange` is in cells per unit of MSE.
    """

    def __init__(
        self, sensitivities: Sensitivities, scales: Scales, indices: dict[Edge, int], lagrange: float, family: Family
    ) -> None:
        self._scales = scales
        self._indices = indices
        self._lagrange = lagrange
        self._adder_overhead = mean_adder_overhead(family)
        self._multipliers = dict.fromkeys(scales.tree, 1.0)
        self.pending = [edge for edge in indices if edge not in scales.tree]
        self._steps_spanned = {  # by a weight of 1, in steps of its sum
            edge: sensitivities.span(edge.source) / optimal_step(lagrange, sensitivities.sum_gains[edge.reader])
            for edge in self.pending
        }

    def round_some(self, parameters: Floats, free: list[int], curvature: Floats, count: int) -> None:
        """Moves `parameters` in place. `curvature` is the MSE's over the `free` ones, which rounded weights leave."""
        edges = self.pending
        surgeon = Surgeon(parameters[free], curvature)
        places = np.array([free.index(self._indices[edge]) for edge in edges])
        unit_weights = np.array([self._scales.unit_weight(edge) for edge in edges])
        steps_spanned = np.abs(unit_weights) * [self._steps_spanned[edge] for edge in edges]
        waiting = list(range(len(edges)))
        for _ in range(min(count, len(edges))):
            units = unit_weights[waiting]
            multipliers, digits = signed_digit_approximations(surgeon.parameters[places[waiting]] / units)
            adders = (digits > 0) * (self._adder_overhead + np.log2(1 + digits * steps_spanned[waiting]))
            costs = np.cumsum(adders, axis=0) + self._lagrange * surgeon.rises(places[waiting], multipliers * units)
            # The cheapest go first. Pruning one weight often makes another indispensable.
            cheapest = int(costs.min(axis=0).argmin())
            multiplier = float(multipliers[costs[:, cheapest].argmin(), cheapest])
            chosen = waiting.pop(cheapest)
            surgeon.fix(places[chosen], multiplier * unit_weights[chosen])
            self._multipliers[edges[chosen]] = multiplier
        parameters[free] = surgeon.parameters
        for edge in edges:
            if edge in self._multipliers:
                free.remove(self._indices[edge])
        self.pending = [edges[position] for position in waiting]

    def applied_to(self, graph: Graph) -> Graph:
        """With each sum's multipliers, and without the weights that were rounded to 0."""
        nodes: dict[int, Node] = {}
        for signal, node in graph.sums.items():
            kept = [source for source in node.weights if self._multipliers[Edge(signal, source)]]
            weights = {source: node.weights[source] for source in kept}
            multipliers = {source: self._multipliers[Edge(signal, source)] for source in kept}
            nodes[signal] = replace(node, weights=weights, multipliers=multipliers)
        return graph.changed(nodes)
