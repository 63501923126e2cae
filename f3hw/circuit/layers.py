"""A network in integers. Its circuit and its folded core are both made from this."""

from collections.abc import Sequence
from dataclasses import dataclass

from f3hw.circuit.arithmetic import argmax, dot
from f3hw.circuit.builder import Builder
from f3hw.circuit.graph import Circuit
from f3hw.circuit.intervals import Interval
from f3hw.circuit.neurons import apply_neuron
from f3hw.errors import require
from f3hw.fuzzy.neurons import Neuron


def most_shift(signal_bits: int) -> int:
    """With finer weights than this, the largest signal would move a sum by a small fraction of a step."""
    return signal_bits + 6


@dataclass(frozen=True)
class IntegerUnit:
    """clamp((Σ weight × source + bias) >> shift), and then its layer's neuron, if there is one."""

    weights: tuple[int, ...]
    bias: int
    shift: int
    limits: Interval


@dataclass(frozen=True)
class IntegerLayer:
    sources: tuple[int, ...]  # signals, numbered as in a float network
    units: tuple[IntegerUnit, ...]
    neuron: Neuron | None = None


@dataclass(frozen=True)
class IntegerNetwork:
    bits: int
    input_shifts: tuple[int, ...]  # each input's left shift, which gives narrow and wide inputs weights of one size
    layers: tuple[IntegerLayer, ...]
    picks_class: bool = False

    def __post_init__(self) -> None:
        signals = len(self.input_shifts)
        for layer in self.layers:
            sound = all(0 <= source < signals for source in layer.sources) and bool(layer.units)
            sound &= all(len(unit.weights) == len(layer.sources) for unit in layer.units)
            require(sound, "a layer's sources", "earlier signals, with one weight each", layer.sources)
            signals += len(layer.units)

    @property
    def shape(self) -> tuple:
        """All that new weights cannot change."""
        layers = [(own.sources, own.neuron, [unit.limits for unit in own.units]) for own in self.layers]
        return self.bits, self.input_shifts, layers

    def lower(self, inputs: Sequence[Interval]) -> Circuit:
        builder = Builder(inputs)
        signals = [wire << lift for wire, lift in zip(builder.inputs, self.input_shifts, strict=True)]
        for layer in self.layers:
            sources = [signals[source] for source in layer.sources]
            for unit in layer.units:
                code = (dot(builder, unit.weights, sources, unit.bias) >> unit.shift).clamp(*unit.limits)
                signals.append(apply_neuron(code, layer.neuron, self.bits) if layer.neuron else code)
        outputs = signals[-len(self.layers[-1].units) :]
        return builder.finish([argmax(outputs)] if self.picks_class else outputs)
