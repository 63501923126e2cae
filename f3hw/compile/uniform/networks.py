"""A network at one word length."""

from collections.abc import Sequence
from math import floor, log2
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats
from f3hw.circuit.formats import FixedFormat, decode, encode
from f3hw.circuit.interpreter import run
from f3hw.circuit.intervals import Interval
from f3hw.circuit.layers import IntegerLayer, IntegerNetwork, IntegerUnit, most_shift
from f3hw.circuit.neurons import spans
from f3hw.data.dataset import Dataset
from f3hw.models.model import Model
from f3hw.models.networks.network import Network
from f3hw.models.trainable import Rows
from f3hw.numerics.linalg import inverse_root
from f3hw.training.network_problem import NetworkProblem

_CALIBRATION_ROWS = 2000
_TRUST = 10.0  # damps the corrections, more so the coarser the grid


class Quantizer(NamedTuple):
    """A float network's value is zero + step × code."""

    zero: float
    step: float
    codes: Interval

    @classmethod
    def spanning(cls, low: float, high: float, bits: int) -> "Quantizer":
        return cls(low, max(high - low, 1e-9) / (2**bits - 1), Interval.of_width(bits))


class Quantizers(NamedTuple):
    """How each signal of a network is coded, and each unit's sum."""

    signals: list[Quantizer]
    sums: list[Quantizer]
    input_shifts: tuple[int, ...]


def choose_quantizers(
    model: Model,
    x: Floats,
    inputs: Sequence[FixedFormat],
    outputs: Sequence[FixedFormat],
    bits: int,
    input_shifts: tuple[int, ...] = (),
) -> Quantizers:
    network, signature = model.function_as(Network), model.signature
    pairs = list(zip(inputs, signature.inputs, strict=True))
    used_bits = [min(max(variable.span / field.scale, 1), field.codes.size) for field, variable in pairs]
    input_shifts = input_shifts or tuple(max(0, round(log2(2**bits / used))) for used in used_bits)
    signals = [
        Quantizer((field.zero - v.low) / v.span, field.scale / v.span / 2**lift, field.codes)
        for (field, v), lift in zip(pairs, input_shifts, strict=True)
    ]
    sums, values = [], network.signals(x)[network.inputs :]
    for unit, own in zip(network.units[: -network.outputs], values, strict=False):
        if unit.neuron and unit.neuron.bounded:
            before, after = (Quantizer.spanning(*span, bits) for span in spans(unit.neuron, bits))
        else:
            # The clamp of a sum to its codes is also what makes a ReLU.
            margin = 0.25 * np.ptp(own)
            before = after = Quantizer.spanning(0.0 if unit.neuron else own.min() - margin, own.max() + margin, bits)
        sums.append(before)
        signals.append(after)
    if signature.classes:
        scores = values[-network.outputs :]
        sums += [Quantizer.spanning(scores.max(axis=0).min() - 0.25, scores.max() + 0.25, bits)] * network.outputs
    else:
        ends = zip(outputs, signature.outputs, strict=True)
        sums += [Quantizer((field.zero - v.low) / v.span, field.scale / v.span, field.codes) for field, v in ends]
    return Quantizers(signals, sums, input_shifts)


class WeightGrid:
    """The values that a network's weights can take at a word length. Each unit has an exponent of its own."""

    def __init__(self, network: Network, quantizers: Quantizers, bits: int) -> None:
        self.network, self.quantizers, self.bits, self.top = network, quantizers, bits, 2 ** (bits - 1) - 1
        self.starts, self.shifts = network.starts, [0] * len(network.units)
        self.steps = np.ones(self.starts[-1])
        lifted = [
            own.codes.width + lift for own, lift in zip(quantizers.signals, quantizers.input_shifts, strict=False)
        ]
        self.most_shift = most_shift(max(bits, *lifted))

    def places(self, unit: int) -> range:
        return range(self.starts[unit], self.starts[unit + 1] - 1)

    def fix_exponent(self, unit: int, parameters: Floats) -> None:
        sources = [self.quantizers.signals[source].step for source in self.network.units[unit].sources]
        per_code = np.array(sources) / self.quantizers.sums[unit].step
        largest = np.abs(parameters[self.places(unit)] * per_code).max(initial=1e-30)
        self.shifts[unit] = min(floor(log2((self.top + 0.49) / largest)), self.most_shift)
        self.steps[self.places(unit)] = 2.0 ** -self.shifts[unit] / per_code

    def snap(self, place: int, weight: float, truncate: bool = False) -> float:
        code = weight / self.steps[place]
        return float(np.clip(floor(code) if truncate else round(code), -self.top - 1, self.top) * self.steps[place])

    def integers(self, parameters: Floats, truncate: bool, picks_class: bool) -> IntegerNetwork:
        layers = []
        for members in self.network.layers:
            sources = sorted({source for unit in members for source in self.network.units[unit].sources})
            units = tuple(self._integer_unit(unit, sources, parameters, truncate) for unit in members)
            neuron = self.network.units[members[0]].neuron
            layers.append(IntegerLayer(tuple(sources), units, neuron if neuron and neuron.bounded else None))
        return IntegerNetwork(self.bits, self.quantizers.input_shifts, tuple(layers), picks_class)

    def _integer_unit(self, unit: int, sources: list[int], parameters: Floats, truncate: bool) -> IntegerUnit:
        own, shift, total = self.network.units[unit].sources, self.shifts[unit], self.quantizers.sums[unit]
        weights = parameters[self.places(unit)]
        codes = dict(zip(own, np.rint(weights / self.steps[self.places(unit)]).astype(int).tolist(), strict=True))
        bias = parameters[self.starts[unit + 1] - 1] + np.dot(weights, [self.quantizers.signals[s].zero for s in own])
        # The shift rounds down, so half a step in the bias makes it round to the nearest.
        bias = ((bias - total.zero) / total.step + (0 if truncate else 0.5)) * 2.0**shift
        return IntegerUnit(tuple(codes.get(source, 0) for source in sources), floor(bias), shift, total.codes)


def round_plainly(grid: WeightGrid, truncate: bool) -> Floats:
    parameters = grid.network.parameters
    for unit in range(len(grid.network.units)):
        grid.fix_exponent(unit, parameters)
        for place in grid.places(unit):
            parameters[place] = grid.snap(place, parameters[place], truncate)
    return parameters


def _noise_decay(grid: WeightGrid, problem: NetworkProblem, parameters: Floats) -> Floats:
    """The squared error that each weight adds, per unit of its square, by amplifying rounding noise."""
    curvature, decay = problem.normal_equations(parameters)[0].diagonal(), np.zeros(len(parameters))
    for index, unit in enumerate(grid.network.units):
        gain = curvature[grid.starts[index + 1] - 1]
        noise = [grid.quantizers.signals[s].step ** 2 / 6 * (s >= grid.network.inputs) for s in unit.sources]
        decay[grid.places(index)] = gain * np.array(noise)
    return decay


def _round_with_curvature(grid: WeightGrid, x: Floats, y: Floats) -> Floats:
    """Round one weight at a time, and move the rest so that the outputs change least (optimal brain surgeon)."""
    network, parameters = grid.network, grid.network.parameters
    problem = NetworkProblem(network, Rows.of(x, y), framed=False)
    problem.decay[:] = _noise_decay(grid, problem, parameters)
    free = list(range(len(parameters)))
    for layer in network.layers:
        parameters = problem.descend(parameters, 12, free=np.array(free))[0]
        for unit in layer:
            grid.fix_exponent(unit, parameters)
        due = [place for unit in layer for place in grid.places(unit)]
        curvature = problem.normal_equations(parameters)[0]
        # The costliest go first, while most others are still free to make up for them.
        due.sort(key=lambda place: -curvature[place, place] * grid.steps[place] ** 2)
        free = sorted(set(free) - set(due))
        order = np.array(due + free)[::-1]
        block = curvature[np.ix_(order, order)]
        root = inverse_root(block + np.diag(_TRUST * 4.0**-grid.bits * block.diagonal() + 1e-12))
        for rank in range(len(order) - 1, len(free) - 1, -1):
            place = order[rank]
            snapped = grid.snap(place, parameters[place])
            parameters[order[:rank]] += (snapped - parameters[place]) / root[rank, rank] * root[rank, :rank]
            parameters[place] = snapped
    return problem.descend(parameters, 8, free=np.array(free))[0]


def to_word_length(
    model: Model,
    data: Dataset,
    inputs: Sequence[FixedFormat],
    outputs: Sequence[FixedFormat],
    bits: int,
    rounding: str,
    input_shifts: tuple[int, ...] = (),
) -> IntegerNetwork:
    network, signature = model.function_as(Network), model.signature
    rows = data.sample(max(_CALIBRATION_ROWS, 4 * network.starts[-1])).x
    x = signature.unit_inputs(decode(inputs, encode(inputs, rows)))
    quantizers = choose_quantizers(model, x, inputs, outputs, bits, input_shifts)

    def rounded(mode: str) -> IntegerNetwork:
        grid, truncate = WeightGrid(network, quantizers, bits), mode == "truncate"
        parameters = (
            _round_with_curvature(grid, x, network.predict(x)) if mode == "curvature" else round_plainly(grid, truncate)
        )
        return grid.integers(parameters, truncate, bool(signature.classes))

    def error(layers: IntegerNetwork) -> float:
        predicted = decode(outputs, run(layers.lower([field.codes for field in inputs]), encode(inputs, rows)))
        return float(np.mean((signature.unit_targets(predicted) - signature.unit_targets(model.predict(rows))) ** 2))

    # At a few bits the quadratic model of the error can mislead, so plain rounding competes.
    return min(rounded(rounding), rounded("nearest"), key=error) if rounding == "curvature" else rounded(rounding)
