"""Mutations of a graph's structure. Most leave its function as it was, and let training find the gain."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats
from f3hw.compile.search.curves import spline
from f3hw.compile.search.graph import Edge, Graph, Node, Output, Product, Ridge, Sum
from f3hw.compile.search.sensitivities import Sensitivities

Changes = dict[int, Node]  # the nodes to add or replace; none if a mutation does not apply

KNOT_COUNTS = (4, 5, 7, 10, 14, 20, 28, 40, 56)  # √2 apart, so that each quarters a cubic's error
_FIRST_KNOTS = 7  # enough for two bends
_SUBSET_SIZES = (1, 2, 2, 2, 3, 4)  # or all. Every further term is an adder, so small sums are tried most.
_SMALL_WEIGHT = 0.1  # of a term that should have a say at once
_FAINT_WEIGHT = 1e-3  # of a term that must not change the function yet
_DIRECTIONS = 24  # tried for a new ridge, each at the cost of a histogram
_BINS = 12  # of that histogram: about as fine as a new spline
_BIN_PRIOR = 2  # rows of residual 0 in each bin, so that a lone row does not win
_DEEP_RIDGE_SHARE = 0.35  # of new ridges, which may read other nodes and not only inputs
_FACTOR_SPECTRUM = (1, 0.5, 0.3)  # of a random factor's Chebyshev terms: mostly a line
_NEUTRAL_SWING = 0.05  # of a factor near 1, which must vary a little to have a gradient
_PRUNING_JITTER = 2  # σ of the log of an edge's importance, so that any edge is tried now and then
_NUDGE = 0.15  # σ of the log of a weight: about the gap between weights of two digits


class _Odds(NamedTuple):
    """How often a mutation is tried. An accurate graph is mostly pruned, and an inaccurate one grown."""

    if_accurate: float
    if_inaccurate: float


def additive(inputs: int, outputs: int, is_curved: bool) -> Graph:
    """The plainest start: each output is a sum of the inputs, or of one curve for each of them."""
    nodes: Changes = {}
    if is_curved:
        for source in range(inputs):
            nodes[inputs + source] = Ridge({source: 1.0}, curve=spline(np.positive, _FIRST_KNOTS))
    sources = list(nodes or range(inputs))
    for output in range(outputs):
        nodes[2 * inputs + output] = Output(dict.fromkeys(sources, _SMALL_WEIGHT))
    return Graph(inputs, nodes)


class Mutator:
    """`residuals` are (row, output). New nodes go to one output, more likely one with a large error."""

    def __init__(self, graph: Graph, sensitivities: Sensitivities, residuals: Floats, rng: np.random.Generator) -> None:
        self._graph = graph
        self._sensitivities = sensitivities
        self._rng = rng
        self._unused_signals = count(max(graph.nodes) + 1)
        errors = np.square(residuals).mean(axis=0) + 1e-30
        number = int(rng.choice(len(errors), p=errors / errors.sum()))
        self._output = graph.outputs[number]
        self._residual = residuals[:, number]
        self._inputs = list(range(graph.inputs))
        unreadable = {*graph.outputs, *graph.factors}
        self._readable = [signal for signal in sensitivities.values if signal not in unreadable]

    def mutate(self, is_accurate: bool) -> Graph:
        mutations: dict[Callable[[], Changes], _Odds] = {
            self.add_ridge: _Odds(1.5, 4),
            self.add_product: _Odds(1, 1.5),
            self.multiply_terms: _Odds(1, 1.5),
            self.curve_terms: _Odds(2, 3),
            self.add_edges: _Odds(2, 2),
            self.change_knots: _Odds(1.5, 2),
            self.remove_edge: _Odds(3, 1),
            self.linearize_node: _Odds(2, 0.7),
            self.perturb_weights: _Odds(2, 0.3),
        }
        odds = np.array([odds.if_accurate if is_accurate else odds.if_inaccurate for odds in mutations.values()])
        while True:
            mutation = list(mutations)[self._rng.choice(len(mutations), p=odds / odds.sum())]
            if changes := mutation():
                return self._graph.changed(changes)

    def add_ridge(self) -> Changes:
        """A step of projection pursuit."""
        signal = next(self._unused_signals)
        return {signal: self._best_ridge(), self._output: self._output_reading(signal, 1.0)}

    def add_product(self) -> Changes:
        left, right, product = (next(self._unused_signals) for _ in range(3))
        return {
            left: self._random_factor(level=0, swing=1),
            right: self._random_factor(level=0, swing=1),
            product: Product((left, right)),
            self._output: self._output_reading(product, self._residual.std()),
        }

    def curve_terms(self) -> Changes:
        """Pass some terms of a sum through a curve, which starts out straight."""
        ridge = next(self._unused_signals)
        return self._extract_terms(ridge, replaced_by=ridge)

    def multiply_terms(self) -> Changes:
        """Multiply some terms of a sum by a factor, which starts out near 1."""
        terms, factor, product = (next(self._unused_signals) for _ in range(3))
        changes = self._extract_terms(terms, replaced_by=product)
        changes[factor] = self._random_factor(level=1, swing=_NEUTRAL_SWING)
        changes[product] = Product((terms, factor))
        return changes

    def add_edges(self) -> Changes:
        reader = self._pick([*self._graph.ridges, self._output])
        node = self._graph.sums[reader]
        order = list(self._sensitivities.values)
        earlier = set(order[: order.index(reader)]) - set(node.weights)
        sources = [signal for signal in self._readable if signal in earlier]
        if self._rng.random() >= 0.5 and sources:
            sources = self._subset(sources)
        if not sources:
            return {}
        return {reader: replace(node, weights=node.weights | dict.fromkeys(sources, _FAINT_WEIGHT))}

    def change_knots(self) -> Changes:
        change = self._pick([-1, 1, 1, 2])
        if not self._graph.ridges:
            return {}
        changes: Changes = {}
        for signal in self._subset(list(self._graph.ridges)):
            ridge = self._graph.ridges[signal]
            rank = np.clip(KNOT_COUNTS.index(ridge.curve.size) + change, 0, len(KNOT_COUNTS) - 1)
            changes[signal] = replace(ridge, curve=spline(ridge.curve, KNOT_COUNTS[rank]))
        return changes

    def remove_edge(self) -> Changes:
        graph = self._graph
        lone = {signal for signal, ridge in graph.ridges.items() if len(ridge.weights) <= 1}
        edges = [edge for edge in graph.edges() if edge.reader not in lone]
        if not edges:
            return {}
        reader, source = self._minor_edge(edges)
        node = graph.sums[reader]
        weights = dict(node.weights)
        offset = node.offset + weights.pop(source) * self._sensitivities.values[source].mean()
        return {reader: replace(node, weights=weights, offset=offset)}

    def linearize_node(self) -> Changes:
        """Replace a node, for one reader, by the best linear function of what the node reads."""
        graph = self._graph
        values = self._sensitivities.values
        edges = [edge for edge in graph.edges() if not graph.is_input(edge.source)]
        if not edges:
            return {}
        reader, removed = self._minor_edge(edges)
        sources = graph.nodes[removed].sources
        if len(sources) == 1 and self._rng.random() < 0.5:
            return self._compose(reader, removed)
        is_shared = any(edge.source == removed and edge.reader != reader for edge in edges)
        if removed in graph.products and is_shared:  # its factors would have two readers
            return {}
        node = graph.sums[reader]
        weights = dict(node.weights)
        design = np.column_stack([*(values[source] for source in sources), np.ones(len(self._residual))])
        *slopes, level = np.linalg.lstsq(design, values[removed])[0] * weights.pop(removed)
        for source, slope in zip(sources, slopes, strict=True):
            weights[source] = weights.get(source, 0.0) + slope
        return {reader: replace(node, weights=weights, offset=node.offset + level)}

    def perturb_weights(self) -> Changes:
        """Other weights, which may round to fewer digits."""
        reader = self._random_sum()
        node = self._graph.sums[reader]
        weights = {source: weight * self._rng.lognormal(0, _NUDGE) for source, weight in node.weights.items()}
        return {reader: replace(node, weights=weights)}

    def _pick(self, options: Sequence[int]) -> int:
        return options[int(self._rng.integers(len(options)))]

    def _subset(self, options: list[int]) -> list[int]:
        size = min(len(options), self._pick([*_SUBSET_SIZES, len(options)]))
        return [options[index] for index in self._rng.permutation(len(options))[:size]]

    def _random_sum(self) -> int:
        """More likely one with many terms."""
        return self._pick([edge.reader for edge in self._graph.edges()] or [self._output])

    def _minor_edge(self, edges: list[Edge]) -> Edge:
        """A random edge, and more likely one that the outputs hardly feel."""
        span = self._sensitivities.span
        gains = self._sensitivities.sum_gains
        effects = [abs(self._graph.weight(edge)) * span(edge.source) * gains[edge.reader] ** 0.5 for edge in edges]
        return edges[int(np.argmin(effects * self._rng.lognormal(0, _PRUNING_JITTER, len(edges))))]

    def _output_reading(self, source: int, weight: float) -> Sum:
        output = self._graph.sums[self._output]
        return replace(output, weights=output.weights | {source: weight})

    def _try_direction(self, sources: list[int]) -> tuple[float, Sum, Floats]:
        """The squared error that a random sum explains, that sum from −1 to 1, and the residual's mean by bins."""
        is_gaussian = self._rng.random() < 0.5  # or else signs alone, which need no digits
        weights = self._rng.normal(size=len(sources)) if is_gaussian else self._rng.choice([-1.0, 1], len(sources))
        total = np.einsum("s,sr->r", weights, [self._sensitivities.values[source] for source in sources])
        low = total.min()
        half = (total.max() - low) / 2 + 1e-9
        bins = ((total - low) * (_BINS / 2 / half)).astype(int)
        sums = np.bincount(bins, self._residual, _BINS)
        counts = np.bincount(bins, None, _BINS) + _BIN_PRIOR
        direction = Sum(dict(zip(sources, (weights / half).tolist(), strict=True)), -low / half - 1)
        return float((sums**2 / counts).sum()), direction, sums / counts

    def _best_ridge(self) -> Ridge:
        """Of some random directions, the one along which the residual varies most, with that variation as its curve."""
        pool = self._readable if self._rng.random() < _DEEP_RIDGE_SHARE else self._inputs
        trials = [self._try_direction(self._subset(pool)) for _ in range(_DIRECTIONS)]
        _, direction, means = max(trials, key=lambda trial: trial[0])
        centres = (np.arange(_BINS) + 0.5) * 2 / _BINS - 1
        curve = spline(lambda s: np.interp(s, centres, means), self._pick(KNOT_COUNTS[1:4]))
        return Ridge(direction.weights, direction.offset, curve=curve)

    def _random_factor(self, level: float, swing: float) -> Ridge:
        sources = self._subset(self._inputs)
        sources = sources[: self._pick([1, 1, 1, 2, len(sources)])]  # most often a curve of one input
        weights = self._rng.normal(size=len(sources))
        weights /= np.abs(weights).sum()
        shape = np.polynomial.Chebyshev([level, *swing * self._rng.normal(0, _FACTOR_SPECTRUM)])
        return Ridge(dict(zip(sources, weights.tolist(), strict=True)), curve=spline(shape, _FIRST_KNOTS))

    def _extract_terms(self, ridge: int, replaced_by: int) -> Changes:
        """Some terms of a sum become a ridge with a straight curve, and the sum reads one signal in their place."""
        reader = self._random_sum()
        node = self._graph.sums[reader]
        chosen = self._subset(list(node.weights)) or [0]
        terms = {source: node.weights.get(source, _SMALL_WEIGHT) for source in chosen}
        rest = {source: weight for source, weight in node.weights.items() if source not in chosen}
        reach = sum(abs(weight) * self._sensitivities.magnitude(source) for source, weight in terms.items()) + 1e-9
        weights = {source: weight / reach for source, weight in terms.items()}
        line = spline(np.positive, self._pick(KNOT_COUNTS[1:3]))
        return {ridge: Ridge(weights, curve=line), reader: replace(node, weights=rest | {replaced_by: reach})}

    def _compose(self, reader: int, source: int) -> Changes:
        """Two curves in a row as one."""
        outer = self._graph.sums[reader]
        inner = self._graph.ridges[source]
        if len(outer.weights) > 1 or not isinstance(outer, Ridge):
            return {}
        knots = max(outer.curve.size, inner.curve.size)
        curve = spline(lambda s: outer.curve(outer.offset + outer.weights[source] * inner.curve(s)), knots)
        return {reader: replace(inner, curve=curve)}
