"""Between a graph of curves and the network of neurons that it is."""

from dataclasses import dataclass, replace

import numpy as np

from f3hw.arrays import Floats
from f3hw.compile.search.graph import STEP, Curve, Graph, Node, Probe
from f3hw.fuzzy.neurons import Neuron
from f3hw.models.networks.network import Network, Unit
from f3hw.models.trainable import Rows
from f3hw.training.network_problem import NetworkProblem
from f3hw.training.racing import sprint
from f3hw.training.search import Search, Stop

# With Q = 0 this neuron is x² on [0, 1]. Two of them make a product: (m + a + b)² − (m + a − b)² = 4b(m + a).
SQUARE = Neuron("jk-algebraic", 0.0)
_SQUEEZE = 0.125
_PRODUCT = (0.25 / _SQUEEZE**2, -0.25 / _SQUEEZE**2, -0.5 / _SQUEEZE)


@dataclass(frozen=True)
class Unrolled:
    """A graph's network, and where each node's units begin in it."""

    graph: Graph
    network: Network
    first_units: dict[int, int]

    @classmethod
    def of(cls, graph: Graph) -> "Unrolled":
        units: list[Unit] = []
        signal_of, first_units = {at: at for at in range(graph.inputs)}, {}
        for at, node in graph.nodes.items():
            sources, own = tuple(signal_of[source] for source in node.weights), graph.inputs + len(units)
            first_units[at] = len(units)
            if node.is_product:
                units += [Unit(sources, (_SQUEEZE, sign * _SQUEEZE), 0.5, SQUARE) for sign in (1, -1)]
                units.append(Unit((own, own + 1, sources[1]), _PRODUCT, 0.0))
            else:
                units.append(Unit(sources, tuple(node.weights.values()), node.offset))
            if curve := node.curve:
                pairs = zip(curve.gains.tolist(), curve.offsets.tolist(), strict=True)
                units += [Unit((own,), (gain,), offset, curve.neuron) for gain, offset in pairs]
                group = tuple(range(own, graph.inputs + len(units)))
                units.append(Unit(group, (curve.slope, *curve.heights.tolist()), curve.level))
            signal_of[at] = graph.inputs + len(units) - 1
        return cls(graph, Network(graph.inputs, len(graph.outputs), tuple(units)), first_units)

    def places(self) -> tuple[dict[tuple[int, int], int], list[int]]:
        """Where each edge's weight is among the parameters, and the other parameters that are worth training."""
        starts, others, factors = self.network.starts, [], self.graph.factors
        edges: dict[tuple[int, int], int] = {}
        for at, node in self.graph.nodes.items():
            first = self.first_units[at]
            if not node.is_product:
                edges |= {(at, source): place for place, source in enumerate(node.weights, starts[first])}
            if at < 0:
                others.append(starts[first + 1] - 1)
            elif curve := node.curve:
                last = first + 1 + len(curve.heights)
                is_plain = len(curve.heights) == 1 and curve.slope == 0
                others += [] if curve.neuron is STEP else range(starts[first + 1], starts[last])
                others += [] if is_plain else range(starts[last], starts[last + 1] - (at not in factors))
        return edges, others

    def with_parameters(self, parameters: Floats) -> Graph:
        starts, nodes = self.network.starts, dict(self.graph.nodes)
        for at, node in self.graph.nodes.items():
            if node.is_product:
                continue
            first, curve = self.first_units[at], node.curve
            *weights, offset = parameters[starts[first] : starts[first + 1]].tolist()
            if curve:
                last = first + 1 + len(curve.heights)
                gains, offsets = parameters[starts[first + 1] : starts[last]].reshape(-1, 2).T
                group = parameters[starts[last] : starts[last + 1]]
                curve = Curve(curve.neuron, gains, offsets, group[1:-1], float(group[0]), float(group[-1]))
            nodes[at] = Node(dict(zip(node.weights, weights, strict=True)), offset, curve)
        return Graph(self.graph.inputs, nodes)


def graph_of(network: Network) -> Graph:
    """The inverse of `Unrolled.of`. In any other network, each unit is a node."""
    units, hidden, nodes = network.units, len(network.units) - network.outputs, {}
    first = 0
    while first < hidden:
        unit, own, last = units[first], network.inputs + first, first
        weights = dict(zip(unit.sources, unit.weights, strict=True))
        while last + 1 < hidden and units[last + 1].sources == (own,) and units[last + 1].neuron:
            last += 1
        joint = units[last + 1]
        if first + 2 < hidden and unit.neuron == SQUARE and units[first + 2].weights == _PRODUCT:
            node, last = Node(weights, is_product=True), first + 2
        elif not unit.neuron and last + 1 < hidden and joint.sources == tuple(range(own, own + last - first + 1)):
            group, last = units[first + 1 : last + 1], last + 1
            gains, offsets = np.array([(member.weights[0], member.bias) for member in group]).reshape(-1, 2).T
            neuron = next((member.neuron for member in group if member.neuron), SQUARE)
            curve = Curve(neuron, gains, offsets, np.array(joint.weights[1:]), joint.weights[0], joint.bias)
            node = Node(weights, unit.bias, curve)
        else:
            ones, last = np.ones(int(bool(unit.neuron))), first
            node = Node(weights, unit.bias, Curve(unit.neuron or SQUARE, ones, 0 * ones, ones, float(not unit.neuron)))
        nodes[network.inputs + last], first = node, last + 1
    for place, unit in enumerate(units[hidden:]):
        nodes[-1 - place] = Node(dict(zip(unit.sources, unit.weights, strict=True)), unit.bias)
    return Graph(network.inputs, nodes).changed({})


def fused(network: Network) -> Graph:
    """A network of one input, as one curve for each output."""

    def curve_of(output: int) -> object:
        return lambda s: network.predict(s[:, None])[:, output]

    outputs = range(network.outputs)
    curves = {1 + output: Node({0: 1.0}, 0.0, curve_of(output), ratios={0: 1.0}) for output in outputs}
    return Graph(1, curves | {-1 - output: Node({1 + output: 1.0}, ratios={1 + output: 1.0}) for output in outputs})


def with_neurons(graph: Graph, x: Floats, neuron: Neuron, tolerance: float) -> Graph:
    """Replace each spline by the fewest neurons that follow it, adding about `tolerance` to the outputs' MSE."""
    probe, nodes = Probe(graph, x), dict(graph.nodes)
    splines = [at for at, node in nodes.items() if node.curve and node.curve.neuron is STEP]
    for at in splines:
        points = np.linspace(probe.sums[at].min(), probe.sums[at].max(), 8 * len(nodes[at].curve.heights) + 48)
        allowed = tolerance / len(splines) / probe.value_gains[at].mean()
        nodes[at] = replace(nodes[at], curve=_group_for(points, nodes[at].curve(points), neuron, allowed))
    return Graph(graph.inputs, nodes)


def _group_for(s: Floats, values: Floats, neuron: Neuron, allowed: float) -> Curve:
    rows = Rows.of(2 * s[:, None], values[:, None])
    for count in (1, 2, 3, 4, 6, 8, 12, 18, 26, 40):
        units = (*[Unit((0,), (0.0,), 0.0, neuron)] * count, Unit(tuple(range(count + 1)), (0.0,) * (count + 1), 0.0))
        problem = NetworkProblem(Network(1, 1, units), rows)
        problem.decay[:] = 1e-3 * allowed * len(s)
        # Random starts suit a few neurons, and evenly spread ones suit many.
        gain, centres = 0.3 * count, np.linspace(-2, 2, 2 * count + 1)[1::2]
        spread = np.concatenate([np.column_stack([np.full(count, gain), -gain * centres]).ravel(), np.zeros(count + 2)])
        raced = Search(problem, Stop(generations=1), jobs=1).run(sprint(12 if count < 12 else 2, 2)).genome
        genome, error = min((problem.descend(start, 200) for start in (spread, raced)), key=lambda pair: pair[1])
        if error - (problem.decay * genome**2).sum() <= allowed * len(s):
            break
    *group, joint = problem.network(genome).units
    gains, offsets = np.array([(2 * unit.weights[0], unit.bias) for unit in group]).T
    return Curve(neuron, gains, offsets, np.array(joint.weights[1:]), 2 * joint.weights[0], joint.bias)
