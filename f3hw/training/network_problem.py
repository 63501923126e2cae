"""A network as a least-squares problem."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from f3hw.arrays import Floats, Ints
from f3hw.fuzzy.curves import Frame, frame_of, has_slope, require_slope, spline_of
from f3hw.fuzzy.neurons import Neuron
from f3hw.models.networks.kernels import LINEAR, NetworkArrays, chosen_spline
from f3hw.models.networks.network import Network
from f3hw.models.trainable import Rows
from f3hw.training.problem import LeastSquares

# The grid that `learn_neuron` chooses from. Each point of it costs a spline.
_LEARNED_Q = [hundredths / 100 for hundredths in range(1, 100)]
_LEARNED_P_FACTORS = [0.35, 0.5, 0.7, 0.85, 1.0, 1.2, 1.4, 2.0]
# The GA's box for a weight. A wider one holds more solutions, in coarser steps.
_BOUND_IN_SPREADS = 4
_LEAST_BOUND = 2.0
_NGUYEN_WIDROW = 0.7  # that rule's factor, which makes the steep parts of neighbouring neurons overlap
_LINEAR_GAIN = 0.3  # small, so that a fresh network starts near the targets' mean


class NetworkProblem(LeastSquares):
    """Fits the weights of `shape` to the rows.

    If `framed`, the parameters are those of the same network with each neuron in its tanh-like frame.
    With `learn_neuron`, Q and p are two more genes, shared by all neurons.
    """

    def __init__(
        self, shape: Network, rows: Rows, *, framed: bool = True, learn_neuron: bool = False, free: Ints | None = None
    ) -> None:
        self.shape = shape
        self._framed = framed
        self._neurons = list(dict.fromkeys(unit.neuron for unit in shape.units if unit.neuron))
        for neuron in self._neurons:
            require_slope(neuron)
        curves = [self._neurons.index(unit.neuron) if unit.neuron else LINEAR for unit in shape.units]
        self._choices: tuple[int, ...] = ()
        if learn_neuron and self._neurons:
            self._neurons, self._choices = _variants(self._neurons[0])
        splines = [spline_of(neuron, self._frame(neuron)) for neuron in self._neurons]
        spreads = _spreads(shape)

        weights = shape.starts[-1]
        extra = len(self._choices)
        genes = [range(start, end) for start, end in pairwise(shape.starts)]
        genes += [range(index, index + 1) for index in range(weights, weights + extra)]
        unit_bounds = np.maximum(_BOUND_IN_SPREADS * spreads, _LEAST_BOUND)
        weight_bounds = np.repeat(unit_bounds, np.diff(shape.starts))
        low = np.concatenate([-weight_bounds, np.zeros(extra)])
        high = np.concatenate([weight_bounds, np.ones(extra)])
        super().__init__(
            lambda: NetworkArrays.of(shape, rows, splines, curves, spreads, self._choices),
            rows,
            genes,
            np.array([low, high]),
            np.arange(weights) if free is None else free,
        )

    def _frame(self, neuron: Neuron | None) -> Frame:
        return frame_of(neuron) if neuron and self._framed else Frame()

    def network(self, genome: Floats) -> Network:
        """The plain network that a genome stands for."""
        network = self.shape.with_parameters(genome)
        if self._choices:
            learned = self._neurons[chosen_spline(np.array(self._choices), genome[len(self.free) :])]
            units = tuple(replace(unit, neuron=unit.neuron and learned) for unit in network.units)
            network = replace(network, units=units)
        unit_frames = [self._frame(unit.neuron) for unit in network.units]
        return network.unframed([Frame()] * network.inputs + unit_frames)


def _variants(neuron: Neuron) -> tuple[list[Neuron], tuple[int, ...]]:
    """A grid of the same neuron with other Q and p, and its shape. The neuron stands in for flat ones."""
    all_p: list[float | None] = [None]
    if neuron.p is not None:
        limit = 1.0 if neuron.name.endswith("dubois-prade") else np.inf
        scaled = {min(round(neuron.p * factor, 2), limit) for factor in _LEARNED_P_FACTORS}
        all_p = [*sorted((scaled - {0.0, 1.0}) | {neuron.p})]
    grid = [Neuron(neuron.name, q, p) for q in _LEARNED_Q for p in all_p]
    shape = (len(_LEARNED_Q), len(all_p)) if len(all_p) > 1 else (len(_LEARNED_Q),)
    return [variant if has_slope(variant) else neuron for variant in grid], shape


def _spreads(shape: Network) -> Floats:
    """The size of fresh weights. First-layer neurons divide the inputs' space among themselves."""
    first_layer = [max(unit.sources, default=0) < shape.inputs for unit in shape.units]
    sharpness = _NGUYEN_WIDROW * sum(first_layer) ** (1 / shape.inputs)
    gains = np.where(first_layer, sharpness, 1.0)
    gains[[unit.neuron is None for unit in shape.units]] = _LINEAR_GAIN
    fan_ins = [max(len(unit.sources), 1) for unit in shape.units]
    return gains / np.sqrt(fan_ins)
