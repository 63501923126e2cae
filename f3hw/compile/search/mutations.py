"""Mutations of a graph's structure. Most leave its function as it was, and let training find the gain."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count

import numpy as np

from f3hw.arrays import Floats
from f3hw.compile.search.graph import Curve, Graph, Node, Probe

STEPS = (4, 5, 7, 10, 14, 20, 28, 40, 56)
_DIRECTIONS = 24
_BINS = 12


def additive(inputs: int, outputs: int, is_curved: bool) -> Graph:
    """The plainest start: each output is a sum of the inputs, or of one curve for each of them."""
    nodes = {inputs + at: Node({at: 1.0}, 0.0, Curve.spline(np.positive, 7)) for at in range(inputs * is_curved)}
    sources = list(nodes or range(inputs))
    return Graph(inputs, nodes | {-1 - at: Node(dict.fromkeys(sources, 0.1)) for at in range(outputs)})


class Mutator:
    """Each move returns the nodes to add or replace. `residuals` are (row, output)."""

    def __init__(self, graph: Graph, probe: Probe, residuals: Floats, rng: np.random.Generator) -> None:
        self.graph, self.nodes, self.probe, self.rng = graph, graph.nodes, probe, rng
        self._fresh, factors = count(max(graph.inputs, max(graph.nodes) + 1)), graph.factors
        errors = np.square(residuals).mean(axis=0) + 1e-30
        self.output = -1 - int(rng.choice(len(errors), p=errors / errors.sum()))
        self.residual = residuals[:, -1 - self.output]
        self.readable = [at for at in probe.values if at >= 0 and at not in factors]
        self.ridges = [at for at, node in self.nodes.items() if node.curve]

    def mutate(self, is_short_of_accuracy: bool, products: bool) -> Graph:
        moves: dict[Callable[[], dict[int, Node]], tuple[float, float]] = {  # how often, if accurate enough and if not
            self.add_ridge: (1.5, 4),
            self.add_product: (1, 1.5) if products else (0, 0),
            self.multiply: (1, 1.5) if products else (0, 0),
            self.bend: (2, 3),
            self.connect: (2, 2),
            self.refine: (1.5, 2),
            self.cut: (3, 1),
            self.straighten: (2, 0.7),
            self.nudge: (2, 0.3),
        }
        odds = np.array(list(moves.values()))[:, int(is_short_of_accuracy)]
        while not (nodes := list(moves)[self.rng.choice(len(moves), p=odds / odds.sum())]()):
            pass
        return self.graph.changed(nodes)

    def _pick(self, options: list) -> int:
        return options[self.rng.integers(len(options))]

    def _some(self, options: list[int]) -> list[int]:
        size = min(len(options), self._pick([1, 2, 2, 2, 3, 4, len(options)]))
        return [options[at] for at in self.rng.permutation(len(options))[:size]]

    def _reader(self) -> int:
        """A sum with some weights, or else an output."""
        return self._pick([at for at, _ in self.graph.edges()] or [self.output])

    def _reading(self, at: int, source: int, weight: float) -> Node:
        weights = self.nodes[at].weights
        return replace(self.nodes[at], weights=weights | {source: weights.get(source, 0.0) + weight})

    def _best_ridge(self) -> Node:
        """Of some random directions, the one along which the residual varies most, with that variation as its curve."""
        pool = self.readable if self.rng.random() < 0.35 else self.readable[: self.graph.inputs]
        trials = []
        for _ in range(_DIRECTIONS):
            sources = self._some(pool)
            weights = (
                self.rng.normal(size=len(sources))
                if self.rng.random() < 0.5
                else self.rng.choice([-1.0, 1], len(sources))
            )
            total = np.einsum("s,sr->r", weights, [self.probe.values[source] for source in sources])
            low, half = total.min(), (total.max() - total.min()) / 2 + 1e-9
            bins = ((total - low) * (_BINS / 2 / half)).astype(int)
            sums, counts = np.bincount(bins, self.residual, _BINS), np.bincount(bins, None, _BINS) + 2
            node = Node(dict(zip(sources, (weights / half).tolist(), strict=True)), -low / half - 1)
            trials.append((float((sums**2 / counts).sum()), node, sums / counts))
        _, node, means = max(trials, key=lambda trial: trial[0])
        centres = (np.arange(_BINS) + 0.5) * 2 / _BINS - 1
        return replace(node, curve=Curve.spline(lambda s: np.interp(s, centres, means), self._pick([5, 7, 10])))

    def _factor(self, level: float, swing: float) -> Node:
        sources = self._some(self.readable[: self.graph.inputs])[: self._pick([1, 1, 1, 2, 99])]
        weights = self.rng.normal(size=len(sources))
        curve = Curve.spline(np.polynomial.Chebyshev([level, *swing * self.rng.normal(0, (1, 0.5, 0.3))]), 7)
        return Node(dict(zip(sources, (weights / np.abs(weights).sum()).tolist(), strict=True)), 0.0, curve)

    def add_ridge(self) -> dict[int, Node]:
        at = next(self._fresh)
        return {at: self._best_ridge(), self.output: self._reading(self.output, at, 1.0)}

    def add_product(self) -> dict[int, Node]:
        a, b, at = (next(self._fresh) for _ in range(3))
        product, reader = Node({a: 1.0, b: 1.0}, is_product=True), self._reading(self.output, at, self.residual.std())
        return {a: self._factor(0, 1), b: self._factor(0, 1), at: product, self.output: reader}

    def _set_apart(self) -> tuple[int, Node, Callable[[int], Node]]:
        """Some terms of a sum as a new node with a straight curve, and that sum with a signal in their place."""
        at = self._reader()
        node = self.nodes[at]
        chosen = self._some(list(node.weights)) or [0]
        part = Node({source: node.weights.get(source, 0.1) for source in chosen})
        rest = {source: weight for source, weight in node.weights.items() if source not in chosen}
        reach = sum(abs(w) * max(map(abs, self.probe.ranges[source])) for source, w in part.weights.items()) + 1e-9
        part = Node({s: w / reach for s, w in part.weights.items()}, 0.0, Curve.spline(np.positive, self._pick([5, 7])))
        return at, part, lambda signal: replace(node, weights=rest | {signal: reach})

    def bend(self) -> dict[int, Node]:
        (at, part, rejoin), new = self._set_apart(), next(self._fresh)
        return {new: part, at: rejoin(new)}

    def multiply(self) -> dict[int, Node]:
        (at, part, rejoin), (a, b, new) = self._set_apart(), (next(self._fresh) for _ in range(3))
        return {a: part, b: self._factor(1, 0.05), new: Node({a: 1.0, b: 1.0}, is_product=True), at: rejoin(new)}

    def connect(self) -> dict[int, Node]:
        at = self._pick([*self.ridges, self.output])
        order = list(self.probe.values)
        earlier = [s for s in self.readable if order.index(s) < order.index(at) and s not in self.nodes[at].weights]
        added = dict.fromkeys(earlier if self.rng.random() < 0.5 else earlier and self._some(earlier), 1e-3)
        return {at: replace(self.nodes[at], weights=self.nodes[at].weights | added)} if added else {}

    def refine(self) -> dict[int, Node]:
        nodes, change = {}, self._pick([-1, 1, 1, 2])
        for at in self.ridges and self._some(self.ridges):
            curve = self.nodes[at].curve
            steps = STEPS[np.clip(STEPS.index(len(curve.heights)) + change, 0, len(STEPS) - 1)]
            nodes[at] = replace(self.nodes[at], curve=Curve.spline(curve, steps))
        return nodes

    def _minor(self, edges: list[tuple[int, int]]) -> tuple[int, int]:
        """A random edge, and more likely one that the outputs hardly feel."""
        swings = [
            abs(self.nodes[at].weights[s]) * self.probe.span(s) * self.probe.sum_gains[at] ** 0.5 for at, s in edges
        ]
        return edges[int(np.argmin(swings * self.rng.lognormal(0, 2, len(edges))))]

    def cut(self) -> dict[int, Node]:
        if not (edges := [(at, s) for at, s in self.graph.edges() if at < 0 or len(self.nodes[at].weights) > 1]):
            return {}
        at, source = self._minor(edges)
        weights = dict(self.nodes[at].weights)
        offset = self.nodes[at].offset + weights.pop(source) * self.probe.values[source].mean()
        return {at: replace(self.nodes[at], weights=weights, offset=offset)}

    def straighten(self) -> dict[int, Node]:
        """Replace a node, for one reader, by the best linear function of what the node reads."""
        if not (edges := [(at, source) for at, source in self.graph.edges() if source in self.nodes]):
            return {}
        at, gone = self._minor(edges)
        sources = list(self.nodes[gone].weights)
        if not self.nodes[gone].is_product and len(sources) == 1 and self.rng.random() < 0.5:
            return self._merge(at, gone)
        design = np.column_stack([*(self.probe.values[source] for source in sources), np.ones(len(self.residual))])
        weights = dict(self.nodes[at].weights)
        *slopes, level = np.linalg.lstsq(design, self.probe.values[gone])[0] * weights.pop(gone)
        if self.nodes[gone].is_product and any(reader != at for reader, source in edges if source == gone):
            return {}
        for source, slope in zip(sources, slopes, strict=True):
            weights[source] = weights.get(source, 0.0) + slope
        return {at: replace(self.nodes[at], weights=weights, offset=self.nodes[at].offset + level)}

    def _merge(self, at: int, inner: int) -> dict[int, Node]:
        """Two curves in a row as one."""
        outer, first = self.nodes[at], self.nodes[inner]
        if len(outer.weights) > 1 or not outer.curve:
            return {}
        steps = max(len(outer.curve.heights), len(first.curve.heights))
        curve = Curve.spline(lambda s: outer.curve(outer.offset + outer.weights[inner] * first.curve(s)), steps)
        return {at: replace(first, curve=curve)}

    def nudge(self) -> dict[int, Node]:
        """Another weight, which may round to fewer digits."""
        node = self.nodes[at := self._reader()]
        return {at: replace(node, weights={s: w * self.rng.lognormal(0, 0.15) for s, w in node.weights.items()})}
