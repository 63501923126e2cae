"""A network at one word length."""

from collections.abc import Sequence
from dataclasses import replace
from math import floor, log2
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats
from f3hw.circuit.formats import FixedFormat, decode, encode
from f3hw.circuit.interpreter import run
from f3hw.circuit.intervals import Interval
from f3hw.circuit.layers import IntegerLayer, IntegerNetwork, IntegerUnit, most_shift
from f3hw.circuit.neurons import spans
from f3hw.compile.ports import trained_codes
from f3hw.data.dataset import Dataset, Signature, Variable
from f3hw.models.model import Model
from f3hw.models.networks.network import Network
from f3hw.models.trainable import Rows
from f3hw.numerics.surgeon import Surgeon
from f3hw.training.network_problem import NetworkProblem

_CALIBRATION_ROWS = 2000  # enough for JᵀJ and the signals' ranges,
_ROWS_PER_WEIGHT = 4  # unless the network is large
_LINEAR_MARGIN = 0.25  # of an unbounded signal's range on those rows, as room for other rows
_SCORE_MARGIN = 0.25  # likewise, of class scores, which run from about 0 to 1
_TRUST = 10.0  # damps the corrections, more so the coarser the grid
_LAYER_ITERATIONS = 12  # of LM before each layer is rounded, to make up for the layers before
_BIAS_ITERATIONS = 8  # and at the end


class Quantizer(NamedTuple):
    """A float network's value is zero + step × code."""

    zero: float
    step: float
    codes: Interval

    @classmethod
    def spanning(cls, low: float, high: float, bits: int) -> "Quantizer":
        return cls(low, max(high - low, 1e-9) / (2**bits - 1), Interval.of_width(bits))

    @classmethod
    def of_port(cls, port: FixedFormat, variable: Variable, shift: int = 0) -> "Quantizer":
        return cls((port.zero - variable.low) / variable.span, port.scale / variable.span / 2**shift, port.codes)


class Quantizers(NamedTuple):
    """Of each signal of a network, and of each unit's sum."""

    signals: list[Quantizer]
    sums: list[Quantizer]
    input_shifts: tuple[int, ...]


def _input_shift(port: FixedFormat, variable: Variable, bits: int) -> int:
    codes_used = min(max(variable.span / port.scale, 1), port.codes.size)
    return max(0, round(log2(2**bits / codes_used)))


def choose_quantizers(
    network: Network,
    signature: Signature,
    x: Floats,
    inputs: Sequence[FixedFormat],
    outputs: Sequence[FixedFormat],
    bits: int,
    input_shifts: tuple[int, ...] = (),
) -> Quantizers:
    ports = list(zip(inputs, signature.inputs, strict=True))
    input_shifts = input_shifts or tuple(_input_shift(port, variable, bits) for port, variable in ports)
    signals = [Quantizer.of_port(*port, shift) for port, shift in zip(ports, input_shifts, strict=True)]
    sums = []
    values = network.signals(x)[network.inputs :]
    for unit, observed in zip(network.units[: -network.outputs], values, strict=False):
        if unit.neuron and unit.neuron.bounded:
            before, after = (Quantizer.spanning(*span, bits) for span in spans(unit.neuron, bits))
        else:
            # The clamp of a sum to its codes is also what makes a ReLU.
            margin = _LINEAR_MARGIN * np.ptp(observed)
            low = 0.0 if unit.neuron else observed.min() - margin
            before = after = Quantizer.spanning(low, observed.max() + margin, bits)
        sums.append(before)
        signals.append(after)
    if signature.classes:
        winning = values[-network.outputs :].max(axis=0)
        score = Quantizer.spanning(winning.min() - _SCORE_MARGIN, winning.max() + _SCORE_MARGIN, bits)
        sums += [score] * network.outputs
    else:
        sums += map(Quantizer.of_port, outputs, signature.outputs)
    return Quantizers(signals, sums, input_shifts)


class WeightGrid:
    """The values that a network's weights can take at a word length. Each unit has its own exponent."""

    def __init__(self, network: Network, quantizers: Quantizers, bits: int) -> None:
        self.network = network
        self.quantizers = quantizers
        self.bits = bits
        self.starts = network.starts
        self.steps = np.ones(self.starts[-1])
        self._codes = Interval.of_width(bits, signed=True)
        self._shifts = [0] * len(network.units)
        inputs = zip(quantizers.signals, quantizers.input_shifts, strict=False)
        self._most_shift = most_shift(max(bits, *(signal.codes.width + shift for signal, shift in inputs)))

    def weights_of(self, unit: int) -> range:
        return range(self.starts[unit], self.bias_of(unit))

    def bias_of(self, unit: int) -> int:
        return self.starts[unit + 1] - 1

    def fix_exponent(self, unit: int, parameters: Floats) -> None:
        source_steps = [self.quantizers.signals[source].step for source in self.network.units[unit].sources]
        per_code = np.array(source_steps) / self.quantizers.sums[unit].step
        largest = np.abs(parameters[self.weights_of(unit)] * per_code).max(initial=1e-30)
        reach = self._codes.high + 0.49  # which still rounds to the highest code
        self._shifts[unit] = min(floor(log2(reach / largest)), self._most_shift)
        self.steps[self.weights_of(unit)] = 2.0 ** -self._shifts[unit] / per_code

    def snap(self, index: int, weight: float, truncate: bool = False) -> float:
        code = weight / self.steps[index]
        return float(np.clip(floor(code) if truncate else round(code), *self._codes) * self.steps[index])

    def integers(self, parameters: Floats, truncate: bool, picks_class: bool) -> IntegerNetwork:
        layers = []
        for members in self.network.layers:
            sources = sorted({source for unit in members for source in self.network.units[unit].sources})
            units = tuple(self._integer_unit(unit, sources, parameters, truncate) for unit in members)
            neuron = self.network.units[members[0]].neuron
            layers.append(IntegerLayer(tuple(sources), units, neuron if neuron and neuron.bounded else None))
        return IntegerNetwork(self.bits, self.quantizers.input_shifts, tuple(layers), picks_class)

    def _integer_unit(self, unit: int, layer_sources: list[int], parameters: Floats, truncate: bool) -> IntegerUnit:
        sources = self.network.units[unit].sources
        total = self.quantizers.sums[unit]
        weights = parameters[self.weights_of(unit)]
        codes = np.rint(weights / self.steps[self.weights_of(unit)]).astype(int).tolist()
        by_source = dict(zip(sources, codes, strict=True))
        zeros = [self.quantizers.signals[source].zero for source in sources]
        bias = (parameters[self.bias_of(unit)] + np.dot(weights, zeros) - total.zero) / total.step
        if not truncate:
            bias += 0.5  # the shift rounds down, and this makes it round to the nearest
        shift = self._shifts[unit]
        row = tuple(by_source.get(source, 0) for source in layer_sources)
        return IntegerUnit(row, floor(bias * 2.0**shift), shift, total.codes)


def round_plainly(grid: WeightGrid, truncate: bool) -> Floats:
    parameters = grid.network.parameters
    for unit in range(len(grid.network.units)):
        grid.fix_exponent(unit, parameters)
        for index in grid.weights_of(unit):
            parameters[index] = grid.snap(index, parameters[index], truncate)
    return parameters


def _noise_decay(grid: WeightGrid, problem: NetworkProblem, parameters: Floats) -> Floats:
    """The squared error that each weight adds, per unit of its square, by amplifying rounding noise."""
    gains = problem.normal_equations(parameters)[0].diagonal()
    # A hidden signal is rounded twice, before and after its neuron. The inputs are rounded already.
    noise = np.array([signal.step**2 / 6 for signal in grid.quantizers.signals])
    noise[: grid.network.inputs] = 0
    decay = np.zeros(len(parameters))
    for index, unit in enumerate(grid.network.units):
        decay[grid.weights_of(index)] = gains[grid.bias_of(index)] * noise[list(unit.sources)]
    return decay


def _round_with_curvature(grid: WeightGrid, x: Floats) -> Floats:
    """Layer by layer, round one weight at a time, and move the rest so that the outputs change least."""
    network = grid.network
    parameters = network.parameters
    problem = NetworkProblem(network, Rows.of(x, network.predict(x)), framed=False)
    problem.decay[:] = _noise_decay(grid, problem, parameters)
    free = list(range(len(parameters)))
    for layer in network.layers:
        parameters = problem.descend(parameters, _LAYER_ITERATIONS, free=np.array(free))[0]
        for unit in layer:
            grid.fix_exponent(unit, parameters)
        curvature = problem.normal_equations(parameters)[0]
        # The costliest go first, while most others are still free to make up for them.
        costs = curvature.diagonal() * grid.steps**2
        weights = sorted((index for unit in layer for index in grid.weights_of(unit)), key=lambda index: -costs[index])
        free = sorted(set(free) - set(weights))
        order = np.array(weights + free)[::-1]
        block = curvature[np.ix_(order, order)]
        surgeon = Surgeon(parameters[order], block + np.diag(_TRUST * 4.0**-grid.bits * block.diagonal() + 1e-12))
        for place in reversed(range(len(free), len(order))):
            surgeon.fix(place, grid.snap(order[place], surgeon.parameters[place]))
        parameters[order] = surgeon.parameters
    return problem.descend(parameters, _BIAS_ITERATIONS, free=np.array(free))[0]


def _calibration_inputs(network: Network, rows: Dataset) -> Floats:
    return rows.sample(max(_CALIBRATION_ROWS, _ROWS_PER_WEIGHT * network.starts[-1])).x


def score_quantizer(network: Network, rows: Dataset, inputs: Sequence[FixedFormat], bits: int) -> Quantizer:
    """That of the class scores in `integer_network`."""
    x = rows.signature.unit_inputs(decode(inputs, encode(inputs, _calibration_inputs(network, rows))))
    return choose_quantizers(network, rows.signature, x, inputs, (), bits).sums[-1]


def integer_network(
    network: Network,
    rows: Dataset,
    inputs: Sequence[FixedFormat],
    outputs: Sequence[FixedFormat],
    bits: int,
    rounding: str,
    input_shifts: tuple[int, ...] = (),
) -> IntegerNetwork:
    signature = rows.signature
    sample = _calibration_inputs(network, rows)
    codes = encode(inputs, sample)
    x = signature.unit_inputs(decode(inputs, codes))
    quantizers = choose_quantizers(network, signature, x, inputs, outputs, bits, input_shifts)

    def rounded(mode: str) -> IntegerNetwork:
        grid = WeightGrid(network, quantizers, bits)
        truncate = mode == "truncate"
        parameters = _round_with_curvature(grid, x) if mode == "curvature" else round_plainly(grid, truncate)
        layers = grid.integers(parameters, truncate, bool(signature.classes))
        return replace(layers, input_limits=trained_codes(signature, inputs))

    if rounding != "curvature":
        return rounded(rounding)
    exact = signature.unit_targets(Model(signature, network).predict(sample))

    def error(layers: IntegerNetwork) -> float:
        circuit = layers.lower([port.codes for port in inputs], signature.class_codes)
        predicted = decode(outputs, run(circuit, codes))
        return float(np.mean((signature.unit_targets(predicted) - exact) ** 2))

    # At a few bits the quadratic model of the error can mislead, so plain rounding competes.
    return min(rounded("curvature"), rounded("nearest"), key=error)
