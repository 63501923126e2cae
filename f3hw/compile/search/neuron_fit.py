"""Flip-flop neurons in place of a graph's splines, so that the float model is a network of them."""

from dataclasses import replace

import numpy as np

from f3hw.arrays import Floats
from f3hw.compile.search.curves import NeuronGroup
from f3hw.compile.search.graph import Graph
from f3hw.compile.search.sensitivities import Sensitivities
from f3hw.fuzzy.neurons import Neuron
from f3hw.models.networks.network import Network, Unit
from f3hw.models.trainable import Rows
from f3hw.training.network_problem import NetworkProblem
from f3hw.training.racing import sprint
from f3hw.training.search import Search, Stop

_NEURON_COUNTS = (1, 2, 3, 4, 6, 8, 12, 18, 26, 40)


def splines_of(graph: Graph) -> list[int]:
    curves = {signal: ridge.curve for signal, ridge in graph.ridges.items()}
    return [signal for signal, curve in curves.items() if isinstance(curve, NeuronGroup) and curve.is_spline]


def with_neurons(graph: Graph, x: Floats, neuron: Neuron, tolerance: float) -> Graph:
    """Replace each spline by the fewest neurons that follow it, adding about `tolerance` to the outputs' MSE."""
    sensitivities = Sensitivities(graph, x)
    nodes = dict(graph.nodes)
    splines = splines_of(graph)
    for signal in splines:
        ridge = graph.ridges[signal]
        sums = sensitivities.sums[signal]
        points = np.linspace(sums.min(), sums.max(), 8 * ridge.curve.size + 48)
        allowed = tolerance / len(splines) / sensitivities.value_gains[signal].mean()
        nodes[signal] = replace(ridge, curve=_group_for(points, ridge.curve(points), neuron, allowed))
    return Graph(graph.inputs, nodes)


def _group_for(sums: Floats, values: Floats, neuron: Neuron, allowed: float) -> NeuronGroup:
    rows = Rows.of(2 * sums[:, None], values[:, None])
    for count in _NEURON_COUNTS:
        joining = Unit(tuple(range(count + 1)), (0.0,) * (count + 1), 0.0)
        problem = NetworkProblem(Network(1, 1, (*[Unit((0,), (0.0,), 0.0, neuron)] * count, joining)), rows)
        problem.decay[:] = 1e-3 * allowed * len(sums)
        # Random starts suit a few neurons, and evenly spread ones suit many.
        gain = 0.3 * count
        centres = np.linspace(-2, 2, 2 * count + 1)[1::2]
        spread = np.concatenate([np.column_stack([np.full(count, gain), -gain * centres]).ravel(), np.zeros(count + 2)])
        raced = Search(problem, Stop(generations=1), jobs=1).run(sprint(12 if count < 12 else 2, 2)).genome
        genome, error = min((problem.descend(start, 200) for start in (spread, raced)), key=lambda pair: pair[1])
        if error - (problem.decay * genome**2).sum() <= allowed * len(sums):
            break
    *members, joint = problem.network(genome).units
    gains, offsets = np.array([(2 * unit.weights[0], unit.bias) for unit in members]).T
    return NeuronGroup(neuron, gains, offsets, np.array(joint.weights[1:]), 2 * joint.weights[0], joint.bias)
