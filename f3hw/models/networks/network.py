"""A feed-forward network, as a list of units."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

import numpy as np

from f3hw.arrays import Floats
from f3hw.data.dataset import Signature, from_unit
from f3hw.errors import require
from f3hw.fuzzy import curves
from f3hw.fuzzy.neurons import Neuron

_CHUNK = 16384  # rows predicted at once, which bounds the memory of all their signals


def _undisturbed(unit: int, values: Floats, is_sum: bool) -> Floats:
    return values


@dataclass(frozen=True)
class Unit:
    """neuron(bias + Σ weight × source), or that sum itself if there is no neuron."""

    sources: tuple[int, ...]
    weights: tuple[float, ...]
    bias: float
    neuron: Neuron | None = None


@dataclass(frozen=True)
class Network:
    """Signals are numbered: first the inputs, then the units. The last `outputs` units are the outputs.

    A unit may read any earlier signal. That covers dense layers, a linear bypass, and neurons that share a
    weighted sum, which is a unit without a neuron.
    """

    inputs: int
    outputs: int
    units: tuple[Unit, ...]

    def __post_init__(self) -> None:
        require(0 < self.outputs <= len(self.units), "outputs", "at most the number of units", self.outputs)
        first_output = self.inputs + len(self.units) - self.outputs
        for signal, unit in enumerate(self.units, self.inputs):
            earlier = all(0 <= source < min(signal, first_output) for source in unit.sources)
            is_valid = earlier and len(unit.sources) == len(unit.weights)
            require(is_valid, f"the sources of signal {signal}", "earlier, with one weight each", unit.sources)
            require(signal < first_output or not unit.neuron, "an output's neuron", "None", unit.neuron)

    @classmethod
    def dense(cls, inputs: int, hidden: Sequence[int], outputs: int, neuron: Neuron) -> "Network":
        """Fully connected layers, with all weights zero."""
        sizes = [inputs, *hidden, outputs]
        units = []
        for layer, start in enumerate(accumulate([0, *sizes[:-2]])):
            sources = tuple(range(start, start + sizes[layer]))
            unit = Unit(sources, (0.0,) * len(sources), 0.0, neuron if layer < len(hidden) else None)
            units += [unit] * sizes[layer + 1]
        return cls(inputs, outputs, tuple(units))

    @property
    def parameters(self) -> Floats:
        """Each unit's weights and then its bias, unit after unit."""
        return np.array([value for unit in self.units for value in (*unit.weights, unit.bias)])

    @property
    def starts(self) -> list[int]:
        """Where each unit begins in `parameters`, and where the last one ends."""
        return [0, *accumulate(len(unit.sources) + 1 for unit in self.units)]

    def with_parameters(self, parameters: Floats) -> "Network":
        values = parameters.tolist()
        units = []
        for unit, (start, end) in zip(self.units, pairwise(self.starts), strict=True):
            units.append(Unit(unit.sources, tuple(values[start : end - 1]), values[end - 1], unit.neuron))
        return replace(self, units=tuple(units))

    @property
    def layers(self) -> list[range]:
        """Runs of units with the same neuron, none of which reads another of its run."""
        first_output = len(self.units) - self.outputs
        edges = [0]
        for index, unit in enumerate(self.units[1:first_output], 1):
            reads_this_run = max(unit.sources, default=0) >= self.inputs + edges[-1]
            if reads_this_run or unit.neuron != self.units[index - 1].neuron:
                edges.append(index)
        edges = sorted({*edges, first_output, len(self.units)})
        return [range(start, end) for start, end in pairwise(edges)]

    @property
    def only_layer(self) -> tuple[Neuron, ...]:
        """The neurons, if they are bounded, alike, and the one hidden layer."""
        neurons = (unit.neuron for unit in self.units if unit.neuron and unit.neuron.bounded)
        return tuple(neurons) if len(self.layers) == 2 else ()

    @property
    def shape(self) -> tuple[int, int]:
        return self.inputs, self.outputs

    @property
    def needs_rows(self) -> bool:
        return True

    def evaluate(self, signature: Signature, x: Floats) -> Floats:
        """A network sees each range as [0, 1]."""
        return from_unit(signature.scores, self.predict(signature.unit_inputs(x)))

    def coverage(self, x: Floats) -> Floats:
        return np.ones(len(x))

    def describe(self) -> str:
        """For example, '2-4-3-1 jk-trigonometric'."""
        counts = Counter(unit.neuron.name for unit in self.units if unit.neuron)
        if any(unit.neuron is None for unit in self.units[: -self.outputs]):
            neurons = " and ".join(f"{count} {name}" for name, count in counts.items())
            return f"{neurons} neurons in groups"
        hidden = [len(layer) for layer in self.layers if self.units[layer[0]].neuron]
        sizes = "-".join(map(str, [self.inputs, *hidden, self.outputs]))
        names = ", ".join(sorted(counts)) or "linear"
        return f"{sizes} {names}"

    def signals(self, x: Floats, disturb: Callable[[int, Floats, bool], Floats] = _undisturbed) -> Floats:
        """The value of every signal, as (signal, row). `disturb(unit, values, is_sum)` may change them on the way."""
        values = np.empty((self.inputs + len(self.units), len(x)))
        values[: self.inputs] = x.T
        for index, unit in enumerate(self.units):
            total = np.full(len(x), unit.bias)
            for source, weight in zip(unit.sources, unit.weights, strict=True):
                total += weight * values[source]
            total = disturb(index, total, True)
            if unit.neuron:
                total = disturb(index, curves.evaluate(unit.neuron, total), False)
            values[self.inputs + index] = total
        return values

    def predict(self, x: Floats) -> Floats:
        return np.concatenate([self.signals(chunk)[-self.outputs :].T.copy() for chunk in _chunks(x)])

    def rescaled(self, input_map: tuple[Floats, Floats], output_map: tuple[Floats, Floats]) -> "Network":
        """The network that computes offset + gain × self(offset + gain × x); a map is (offset, gain)."""
        frames = [curves.Frame(middle=-offset / gain, height=1 / gain) for offset, gain in zip(*input_map, strict=True)]
        frames += [curves.Frame()] * (len(self.units) - self.outputs)
        frames += [curves.Frame(centre=offset, width=gain) for offset, gain in zip(*output_map, strict=True)]
        return self.unframed(frames)

    def unframed(self, frames: Sequence[curves.Frame]) -> "Network":
        """The plain network that equals this one when each of its signals is seen through a frame."""
        units = []
        for unit, unit_frame in zip(self.units, frames[self.inputs :], strict=True):
            source_frames = [frames[source] for source in unit.sources]
            weights = [weight / frame.height for weight, frame in zip(unit.weights, source_frames, strict=True)]
            shift = sum(weight * frame.middle for weight, frame in zip(weights, source_frames, strict=True))
            bias = unit_frame.centre + unit_frame.width * (unit.bias - shift)
            scaled = tuple(float(unit_frame.width * weight) for weight in weights)
            units.append(Unit(unit.sources, scaled, float(bias), unit.neuron))
        return replace(self, units=tuple(units))


def _chunks(x: Floats) -> Iterator[Floats]:
    return (x[start : start + _CHUNK] for start in range(0, max(len(x), 1), _CHUNK))
