"""A network in integers. Its circuit and its folded core are both made from this."""

from collections.abc import Sequence
from dataclasses import dataclass

from f3hw.circuit.arithmetic import class_outputs, dot
from f3hw.circuit.builder import Builder
from f3hw.circuit.graph import Circuit
from f3hw.circuit.intervals import Interval
from f3hw.circuit.neurons import apply_neuron
from f3hw.circuit.ranges import held_inputs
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
    input_limits: tuple[Interval, ...] = ()  # to which the inputs are clamped first; format version 1 had none

    def __post_init__(self) -> None:
        signals = len(self.input_shifts)
        require(len(self.input_limits) in (0, signals), "the input limits", "one for each input", self.input_limits)
        for layer in self.layers:
            is_valid = all(0 <= source < signals for source in layer.sources) and bool(layer.units)
            is_valid &= all(len(unit.weights) == len(layer.sources) for unit in layer.units)
            require(is_valid, "a layer's sources", "earlier signals, with one weight each", layer.sources)
            signals += len(layer.units)

    @property
    def shape(self) -> tuple:
        """All that new weights cannot change."""
        layers = [(layer.sources, layer.neuron, [unit.limits for unit in layer.units]) for layer in self.layers]
        return self.bits, self.input_shifts, bool(self.input_limits), layers

    def lower(self, inputs: Sequence[Interval], class_codes: Sequence[int] = (), with_scores: bool = False) -> Circuit:
        builder = Builder(inputs)
        held = held_inputs(builder, self.input_limits)
        signals = [wire << shift for wire, shift in zip(held, self.input_shifts, strict=True)]
        for layer in self.layers:
            sources = [signals[source] for source in layer.sources]
            for unit in layer.units:
                code = (dot(builder, unit.weights, sources, unit.bias) >> unit.shift).clamp(*unit.limits)
                signals.append(apply_neuron(code, layer.neuron, self.bits) if layer.neuron else code)
        outputs = signals[-len(self.layers[-1].units) :]
        return builder.finish(class_outputs(outputs, class_codes, with_scores) if self.picks_class else outputs)
