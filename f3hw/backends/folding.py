"""A network spread over time: what a folded core keeps in its memories, and the arithmetic between them.

Each lane sums one unit of a layer, a weight a clock, and all lanes read the same signal. Finished sums then pass
one by one through a single shift, clamp and neuron.
"""

from collections.abc import Iterable, Sequence
from dataclasses import astuple
from math import ceil
from typing import NamedTuple
from zlib import crc32

from f3hw.circuit.builder import Builder
from f3hw.circuit.fixed import FixedModel
from f3hw.circuit.graph import Circuit
from f3hw.circuit.intervals import Interval
from f3hw.circuit.layers import IntegerNetwork, most_shift
from f3hw.circuit.neurons import apply_neuron
from f3hw.errors import InputError, require

WORD_BITS = 32
# Room for the networks that are loaded later, at the cost of a wider shifter and bias. The key depends on both.
_LEAST_LOADABLE_SHIFT = -4
_BIAS_HEADROOM_BITS = 2


class Pass(NamedTuple):
    """One layer: `groups` of units, each of which reads `steps` signals from `first_source` on.

    `Folding.key` hashes the repr, so a new name for this class or a field would lock out cores that are in use.
    """

    first_source: int
    steps: int
    groups: int
    in_last_group: int
    end: int  # how many units are done after it


class Store(NamedTuple):
    """The contents of one memory."""

    width: int
    words: list[int]


def _hull(intervals: Iterable[Sequence[int]]) -> Interval:
    ends = [end for interval in intervals for end in interval]
    return Interval(min(ends), max(ends))


def _store(values: Sequence[int], width: int) -> Store:
    mask = (1 << width) - 1
    return Store(width, [value & mask for value in values])


def _require_fit(name: str, values: Interval, room: Interval) -> None:
    if not values.within(room):
        raise InputError(f"a {name} of this model is too large for the core's {room.width} bits. Raise --alpha")


def _schedule(network: IntegerNetwork, lanes: int) -> list[Pass]:
    passes = []
    end = 0
    for layer in network.layers:
        units = len(layer.units)
        first_source = min(layer.sources, default=0)
        last_source = max(layer.sources, default=0)
        # A group lasts at least as long as the sums of the one before take to leave.
        steps = max(last_source + 1 - first_source, min(lanes, units))
        groups = ceil(units / lanes)
        in_last_group = units - (groups - 1) * lanes
        end += units
        passes.append(Pass(first_source, steps, groups, in_last_group, end))
    return passes


def _signal_interval(fixed: FixedModel, network: IntegerNetwork) -> Interval:
    """Holds every shifted input and every neuron's value."""
    intervals = [Interval.of_width(network.bits)]
    for field, shift in zip(fixed.inputs, network.input_shifts, strict=True):
        intervals.append(Interval(field.codes.low << shift, field.codes.high << shift))
    return _hull(intervals)


class Folding:
    """With `reloadable`, every width holds whatever the memories can.

    `signal`, `weight`, `total`, `bias` and `shift` are intervals. A shift is stored less `least_shift`.
    """

    def __init__(self, fixed: FixedModel, lanes: int, reloadable: bool) -> None:
        network = fixed.layers
        if network is None:
            raise InputError("a folded core is made from a network's layers, so quantize a network with --bits")
        require(not fixed.has_range_flag, "arch", "parallel, for --in-range", "folded")
        require(not fixed.has_scores, "arch", "parallel, for --scores", "folded")
        self.network = network
        self.reloadable = reloadable
        self.lanes = min(lanes, max(len(layer.units) for layer in network.layers))
        self.units = [(unit, layer.neuron) for layer in network.layers for unit in layer.units]
        self.passes = _schedule(network, self.lanes)
        self._formats = [astuple(field) for field in (*fixed.inputs, *fixed.outputs)]
        self._classes = fixed.signature.classes

        self.signal = _signal_interval(fixed, network)
        self.weight = Interval.of_width(network.bits, signed=True)
        most_steps = max(layer_pass.steps for layer_pass in self.passes)
        self.total = _hull([most_steps * weight * signal for weight in self.weight] for signal in self.signal)
        shifts, biases = self._shifts_and_biases()
        self.least_shift = shifts.low
        self.shift = Interval.of_width(Interval(0, shifts.size - 1).width)
        self.bias = Interval.of_width(_hull([biases, [-1]]).width, signed=True)  # -1 makes room for a sign

    def _shifts_and_biases(self) -> tuple[Interval, Interval]:
        """The values that the core must be able to hold."""
        shifts = _hull([unit.shift] for unit, _ in self.units)
        biases = _hull([unit.bias] for unit, _ in self.units)
        if not self.reloadable:
            return shifts, biases
        shifts = _hull([shifts, (_LEAST_LOADABLE_SHIFT, most_shift(self.signal.width))])
        codes = _hull(unit.limits for unit, _ in self.units)
        unshifted_codes = [end << (shifts.high + _BIAS_HEADROOM_BITS) for end in codes]
        doubled_totals = [2 * end for end in self.total]
        return shifts, _hull([biases, unshifted_codes, doubled_totals])

    def multipliers(self) -> Circuit:
        """From a signal and each lane's weight to each lane's product."""
        builder = Builder([self.signal] + [self.weight] * self.lanes)
        signal, *weights = builder.inputs
        return builder.finish([signal * weight for weight in weights])

    def requantizer(self) -> Circuit:
        """From a unit's number, sum, bias and stored shift to its value."""
        builder = Builder([Interval(0, len(self.units) - 1), self.total, self.bias, self.shift])
        number, total, bias, shift = builder.inputs
        code = (total + bias) >> self.least_shift
        for bit in range(self.shift.width):  # a barrel shifter
            is_set = (shift >> bit).wrap(1)
            code = is_set.select(code >> (1 << bit), code)
        lows, highs = zip(*(unit.limits for unit, _ in self.units), strict=True)
        code = code.max(number.lookup(lows)).min(number.lookup(highs))

        neurons = [neuron for _, neuron in self.units]
        value = code
        for neuron in dict.fromkeys(filter(None, neurons)):
            activation = apply_neuron(code.wrap(self.network.bits), neuron, self.network.bits)
            applies = number.lookup([other == neuron for other in neurons])
            value = applies.select(activation, value)
        return builder.finish([value])

    def _lane_weights(self, network: IntegerNetwork) -> list[list[int]]:
        weights: list[list[int]] = [[] for _ in range(self.lanes)]
        for layer, layer_pass in zip(network.layers, self.passes, strict=True):
            sources = range(layer_pass.first_source, layer_pass.first_source + layer_pass.steps)
            rows = [dict(zip(layer.sources, unit.weights, strict=True)) for unit in layer.units]
            idle_lanes = self.lanes - layer_pass.in_last_group
            for number, row in enumerate(rows + [{}] * idle_lanes):
                weights[number % self.lanes] += [row.get(source, 0) for source in sources]
        return weights

    def stores(self, network: IntegerNetwork) -> list[Store]:
        """Each lane's weights in the order of their use, the units' shifts, their biases in 32-bit parts, and
        the lower and upper limits of the shifted inputs, if the network clamps them.
        """
        units = [unit for layer in network.layers for unit in layer.units]
        weights = self._lane_weights(network)
        shifts = [unit.shift - self.least_shift for unit in units]
        biases = [unit.bias for unit in units]
        _require_fit("weight", _hull(weights), self.weight)
        _require_fit("shift", _hull([shifts]), self.shift)
        _require_fit("bias", _hull([biases]), self.bias)

        stores = [_store(lane, self.weight.width) for lane in weights]
        stores.append(_store(shifts, self.shift.width))
        for lsb in range(0, self.bias.width, WORD_BITS):
            width = min(self.bias.width - lsb, WORD_BITS)
            stores.append(_store([bias >> lsb for bias in biases], width))
        for ends in zip(*network.input_limits, strict=True):
            shifted = [end << shift for end, shift in zip(ends, network.input_shifts, strict=True)]
            stores.append(_store(shifted, self.signal.width))
        return stores

    @property
    def index_bits(self) -> int:
        """Of a word's place in its store. Store n lies at word (n + 1) << index_bits, and the key at word 0."""
        weights_per_lane = sum(layer_pass.groups * layer_pass.steps for layer_pass in self.passes)
        depth = max(weights_per_lane, len(self.units), len(self.network.input_limits))
        return Interval(0, depth - 1).width

    @property
    def key(self) -> int:
        """Tells this core's layout and ports from others, so that an image for another core is never switched to.

        Cores in use have it built in, so nothing in this repr may change.
        """
        units = [(tuple(unit.limits), neuron) for unit, neuron in self.units]
        ports = (self._formats, self._classes)
        hard_wired = (units, self.network.input_shifts, ports)
        layout = (self.lanes, self.passes, self.weight, self.bias, self.least_shift, hard_wired)
        clamps = "clamped" if self.network.input_limits else ""
        return crc32(f"{layout!r}{clamps}".encode())

    def writes(self, network: IntegerNetwork) -> list[tuple[int, int]]:
        """The byte addresses and values that load a network. The last one switches to it."""
        writes = []
        for number, store in enumerate(self.stores(network), 1):
            base = number << self.index_bits
            writes += [(4 * (base + index), word) for index, word in enumerate(store.words)]
        return [*writes, (0, self.key)]
