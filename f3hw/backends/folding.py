"""A network spread over time: what a folded core keeps in its memories, and the arithmetic between them.

Each lane sums one unit of a layer, a weight a clock, and all lanes read the same signal. Finished sums then pass
one by one through a single shift, clamp and neuron.
"""

from collections.abc import Iterable, Sequence
from dataclasses import astuple
from typing import NamedTuple
from zlib import crc32

from f3hw.circuit.builder import Builder
from f3hw.circuit.fixed import FixedModel
from f3hw.circuit.graph import Circuit
from f3hw.circuit.intervals import Interval
from f3hw.circuit.layers import IntegerNetwork, most_shift
from f3hw.circuit.neurons import apply_neuron
from f3hw.errors import InputError

WORD_BITS = 32
_LEAST_LOADABLE_SHIFT = -4


class Pass(NamedTuple):
    """One layer: `groups` of units, each of which reads `steps` signals from `first_source` on."""

    first_source: int
    steps: int
    groups: int
    in_last_group: int
    end: int  # how many units are done after it


class Store(NamedTuple):
    width: int
    words: list[int]


def _hull(intervals: Iterable[Sequence[int]]) -> Interval:
    ends = [end for interval in intervals for end in interval]
    return Interval(min(ends), max(ends))


class Folding:
    """With `reloadable`, every width holds whatever the memories can."""

    def __init__(self, fixed: FixedModel, lanes: int, reloadable: bool) -> None:
        if fixed.layers is None:
            raise InputError("a folded core is made from a network's layers, so quantize a network with --bits")
        self.network = network = fixed.layers
        self._ports = [astuple(field) for field in (*fixed.inputs, *fixed.outputs)], fixed.signature.classes
        self.units = [(unit, layer.neuron) for layer in network.layers for unit in layer.units]
        self.lanes, self.reloadable = min(lanes, max(len(layer.units) for layer in network.layers)), reloadable
        self.passes: list[Pass] = []
        for layer in network.layers:
            first, count = min(layer.sources, default=0), len(layer.units)
            # A group lasts at least as long as the sums of the one before take to leave.
            steps = max(max(layer.sources, default=0) + 1 - first, min(self.lanes, count))
            groups, end = -(-count // self.lanes), count + (self.passes[-1].end if self.passes else 0)
            self.passes.append(Pass(first, steps, groups, count - (groups - 1) * self.lanes, end))
        lifted = [
            [end << lift for end in field.codes] for field, lift in zip(fixed.inputs, network.input_shifts, strict=True)
        ]
        self.signal = _hull([*lifted, Interval.of_width(network.bits)])
        self.weight = Interval.of_width(network.bits, signed=True)
        longest = max(own.steps for own in self.passes)
        self.total = _hull([longest * weight * signal for weight in self.weight] for signal in self.signal)
        shifts, biases = _hull([u.shift] for u, _ in self.units), _hull([u.bias] for u, _ in self.units)
        if reloadable:
            shifts = _hull([shifts, (_LEAST_LOADABLE_SHIFT, most_shift(self.signal.width))])
            codes = _hull(unit.limits for unit, _ in self.units)
            biases = _hull([biases, [end << shifts.high + 2 for end in codes], [2 * end for end in self.total]])
        self.least_shift = shifts.low
        self.shift = Interval.of_width(Interval(0, shifts.size - 1).width)
        self.bias = Interval.of_width(_hull([biases, [-1]]).width, signed=True)

    def multipliers(self) -> Circuit:
        """From a signal and each lane's weight to each lane's product."""
        builder = Builder([self.signal, *[self.weight] * self.lanes])
        return builder.finish([builder.inputs[0] * weight for weight in builder.inputs[1:]])

    def requantizer(self) -> Circuit:
        """From a unit's number, sum, bias and stored shift to its value."""
        builder = Builder([Interval(0, len(self.units) - 1), self.total, self.bias, self.shift])
        number, total, bias, shift = builder.inputs
        code = total + bias >> self.least_shift
        for bit in range(self.shift.width):
            code = (shift >> bit).wrap(1).select(code >> (1 << bit), code)
        lows, highs = zip(*(unit.limits for unit, _ in self.units), strict=True)
        value = code = code.max(number.lookup(lows)).min(number.lookup(highs))
        for neuron in dict.fromkeys(neuron for _, neuron in self.units if neuron):
            fired = apply_neuron(code.wrap(self.network.bits), neuron, self.network.bits)
            value = number.lookup([own == neuron for _, own in self.units]).select(fired, value)
        return builder.finish([value])

    def stores(self, network: IntegerNetwork) -> list[Store]:
        """Each lane's weights in the order of their use, the units' shifts, and their biases in 32-bit parts."""
        weights: list[list[int]] = [[] for _ in range(self.lanes)]
        for layer, own in zip(network.layers, self.passes, strict=True):
            sources = range(own.first_source, own.first_source + own.steps)
            rows = [dict(zip(layer.sources, unit.weights, strict=True)) for unit in layer.units]
            for number, row in enumerate(rows + [{}] * (self.lanes - own.in_last_group)):
                weights[number % self.lanes] += [row.get(source, 0) for source in sources]
        units = [unit for layer in network.layers for unit in layer.units]
        shifts, biases = [unit.shift - self.least_shift for unit in units], [unit.bias for unit in units]
        for name, lists, room in (
            ("weight", weights, self.weight),
            ("shift", [shifts], self.shift),
            ("bias", [biases], self.bias),
        ):
            if not _hull(lists).within(room):
                raise InputError(f"a {name} of this model is too large for the core's {room.width} bits. Raise --alpha")

        def store(values: Sequence[int], width: int) -> Store:
            return Store(width, [value & (1 << width) - 1 for value in values])

        parts = range(0, self.bias.width, WORD_BITS)
        return [
            *(store(own, self.weight.width) for own in weights),
            store(shifts, self.shift.width),
            *(store([bias >> low for bias in biases], min(self.bias.width - low, WORD_BITS)) for low in parts),
        ]

    @property
    def index_bits(self) -> int:
        """Of a word's place in its store. Store n lies at word (n + 1) << index_bits, and the key at word 0."""
        return Interval(0, max(sum(own.groups * own.steps for own in self.passes), len(self.units)) - 1).width

    @property
    def key(self) -> int:
        """Tells this core's layout and ports from others, so that an image for another core is never switched to."""
        fixed_parts = (
            [(tuple(unit.limits), neuron) for unit, neuron in self.units],
            self.network.input_shifts,
            self._ports,
        )
        return crc32(repr((self.lanes, self.passes, self.weight, self.bias, self.least_shift, fixed_parts)).encode())

    def writes(self, network: IntegerNetwork) -> list[tuple[int, int]]:
        """The byte addresses and values that load a network. The last one switches to it."""
        stores, bits = enumerate(self.stores(network), 1), self.index_bits
        loads = [(4 * ((number << bits) + at), word) for number, own in stores for at, word in enumerate(own.words)]
        return [*loads, (0, self.key)]
