"""Between a graph and a network of units, which is what the trainers work on."""

from dataclasses import dataclass, replace

import numpy as np

from f3hw.arrays import Floats
from f3hw.compile.search.curves import NeuronGroup
from f3hw.compile.search.graph import Edge, Graph, Node, Output, Product, Ridge
from f3hw.fuzzy.neurons import Neuron
from f3hw.models.networks.network import Network, Unit

# With Q = 0 this neuron is x² on [0, 1]. Two of them make a product: (m + a + b)² − (m + a − b)² = 4b(m + a).
_SQUARE = Neuron("jk-algebraic", 0.0)
_FACTOR_GAIN = 0.125  # keeps the squares' arguments inside [0, 1] for factors within ±2
_PRODUCT_WEIGHTS = (0.25 / _FACTOR_GAIN**2, -0.25 / _FACTOR_GAIN**2, -0.5 / _FACTOR_GAIN)


@dataclass(frozen=True)
class Unrolled:
    """A graph's network, and where each node's units begin in it.

    A ridge is a unit for its sum, one for each neuron of its curve, and one that joins those.
    """

    graph: Graph
    network: Network
    first_units: dict[int, int]

    @classmethod
    def of(cls, graph: Graph) -> "Unrolled":
        units: list[Unit] = []
        first_units = {}
        network_signals = {signal: signal for signal in range(graph.inputs)}
        for signal, node in graph.nodes.items():
            sources = tuple(network_signals[source] for source in node.sources)
            first = graph.inputs + len(units)
            first_units[signal] = len(units)
            if isinstance(node, Product):
                units += [Unit(sources, (_FACTOR_GAIN, sign * _FACTOR_GAIN), 0.5, _SQUARE) for sign in (1, -1)]
                units.append(Unit((first, first + 1, sources[1]), _PRODUCT_WEIGHTS, 0.0))
            else:
                units.append(Unit(sources, tuple(node.weights.values()), node.offset))
            if isinstance(node, Ridge):
                group = node.group
                for gain, offset in zip(group.gains.tolist(), group.offsets.tolist(), strict=True):
                    units.append(Unit((first,), (gain,), offset, group.neuron))
                members = tuple(range(first, graph.inputs + len(units)))
                units.append(Unit(members, (group.slope, *group.heights.tolist()), group.level))
            network_signals[signal] = graph.inputs + len(units) - 1
        return cls(graph, Network(graph.inputs, len(graph.outputs), tuple(units)), first_units)

    def weight_indices(self) -> dict[Edge, int]:
        """Where each edge's weight is among the network's parameters."""
        starts = self.network.starts
        return {
            Edge(reader, source): index
            for reader, node in self.graph.sums.items()
            for index, source in enumerate(node.weights, starts[self.first_units[reader]])
        }

    def shape_indices(self) -> list[int]:
        """The other parameters that are worth training: the curves', and the outputs' offsets."""
        starts = self.network.starts
        indices: list[int] = []
        for signal, ridge in self.graph.ridges.items():
            first = self.first_units[signal]
            joint = first + 1 + ridge.curve.size
            if not ridge.group.is_spline:  # whose knots stay where they are
                indices += range(starts[first + 1], starts[joint])
            is_one_neuron = ridge.curve.size == 1 and ridge.group.slope == 0
            if not is_one_neuron:
                # A reader's offset does the work of the curve's level, but a product has none.
                level = starts[joint + 1] - 1
                indices += range(starts[joint], level + 1 if signal in self.graph.factors else level)
        return indices + [starts[self.first_units[output] + 1] - 1 for output in self.graph.outputs]

    def with_parameters(self, parameters: Floats) -> Graph:
        starts = self.network.starts
        nodes = dict(self.graph.nodes)
        for signal, node in self.graph.sums.items():
            first = self.first_units[signal]
            *values, offset = parameters[starts[first] : starts[first + 1]].tolist()
            weights = dict(zip(node.weights, values, strict=True))
            if not isinstance(node, Ridge):
                nodes[signal] = Output(weights, offset)
                continue
            joint = first + 1 + node.curve.size
            gains, offsets = parameters[starts[first + 1] : starts[joint]].reshape(-1, 2).T
            joining = parameters[starts[joint] : starts[joint + 1]]
            curve = NeuronGroup(node.group.neuron, gains, offsets, joining[1:-1], float(joining[0]), float(joining[-1]))
            nodes[signal] = Ridge(weights, offset, curve=curve)
        return Graph(self.graph.inputs, nodes)


def graph_of(network: Network) -> Graph:
    """Each unit as a node."""
    first_output = network.inputs + len(network.units) - network.outputs
    nodes: dict[int, Node] = {}
    for signal, unit in enumerate(network.units, network.inputs):
        weights = dict(zip(unit.sources, unit.weights, strict=True))
        if signal >= first_output:
            nodes[signal] = Output(weights, unit.bias)
        elif unit.neuron:
            nodes[signal] = Ridge(
                weights, unit.bias, curve=NeuronGroup(unit.neuron, np.ones(1), np.zeros(1), np.ones(1))
            )
        else:
            line = NeuronGroup(_SQUARE, gains=np.ones(0), offsets=np.zeros(0), heights=np.ones(0), slope=1.0)
            nodes[signal] = Ridge(weights, unit.bias, curve=line)
    return Graph(network.inputs, nodes).changed({})


def relative_to_first(graph: Graph, scales: Floats) -> Graph:
    """Class scores less the first one's, which then needs no hardware. Each output counts in its entry of `scales`."""
    first = graph.sums[graph.outputs[0]]
    changes: dict[int, Node] = {}
    for output, scale in zip(graph.outputs, scales, strict=True):
        node = graph.sums[output]
        ratio = scales[0] / scale
        differences = {source: weight - ratio * first.weights.get(source, 0) for source, weight in node.weights.items()}
        weights = {source: weight for source, weight in differences.items() if weight}
        changes[output] = replace(node, weights=weights, offset=node.offset - ratio * first.offset)
    return graph.changed(changes)


@dataclass(frozen=True)
class _NetworkCurve:
    network: Network
    output: int
    size: int = 64  # unknown, and so more than a spline may have

    def __call__(self, sums: Floats) -> Floats:
        return self.network.predict(sums[:, None])[:, self.output]


def fused(network: Network) -> Graph:
    """A network of one input, as one table for each output. There is nothing left to train or to round."""
    nodes: dict[int, Node] = {}
    for output in range(network.outputs):
        nodes[1 + output] = Ridge({0: 1.0}, curve=_NetworkCurve(network, output), multipliers={0: 1.0})
    for ridge in list(nodes):
        nodes[ridge + network.outputs] = Output({ridge: 1.0}, multipliers={ridge: 1.0})
    return Graph(1, nodes)
