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

_CHUNK = 16384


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
            sound = earlier and len(unit.sources) == len(unit.weights)
            require(sound, f"the sources of signal {signal}", "earlier, with one weight each", unit.sources)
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
        values, starts = parameters.tolist(), self.starts
        units = (
            Unit(unit.sources, tuple(values[start : end - 1]), values[end - 1], unit.neuron)
            for unit, start, end in zip(self.units, starts, starts[1:], strict=False)
        )
        return replace(self, units=tuple(units))

    @property
    def layers(self) -> list[range]:
        """Runs of units with the same neuron, none of which reads another of its run."""
        edges, first_output = [0], len(self.units) - self.outputs
        for index, unit in enumerate(self.units[1:first_output], 1):
            reads_own_run = max(unit.sources, default=0) >= self.inputs + edges[-1]
            if reads_own_run or unit.neuron != self.units[index - 1].neuron:
                edges.append(index)
        edges = sorted({*edges, first_output, len(self.units)})
        return [range(start, end) for start, end in pairwise(edges)]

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
        hidden = [len(layer) for layer in self.layers if self.units[layer[0]].neuron]
        names = sorted({unit.neuron.name for unit in self.units if unit.neuron}) or ["linear"]
        if any(unit.neuron is None for unit in self.units[: -self.outputs]):
            counts = Counter(unit.neuron.name for unit in self.units if unit.neuron)
            return f"{' and '.join(f'{count} {name}' for name, count in counts.items())} neurons in groups"
        return f"{'-'.join(map(str, [self.inputs, *hidden, self.outputs]))} {', '.join(names)}"

    def signals(self, x: Floats, disturb: Callable[[int, Floats, bool], Floats] = lambda _, own, __: own) -> Floats:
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
        frames = [curves.Frame(middle=-o / g, height=1 / g) for o, g in zip(*input_map, strict=True)]
        frames += [curves.Frame()] * (len(self.units) - self.outputs)
        frames += [curves.Frame(centre=o, width=g) for o, g in zip(*output_map, strict=True)]
        return self.unframed(frames)

    def unframed(self, frames: Sequence[curves.Frame]) -> "Network":
        """The plain network that equals this one when each of its signals is seen through a frame."""
        units = []
        for unit, own in zip(self.units, frames[self.inputs :], strict=True):
            seen = [frames[source] for source in unit.sources]
            weights = [weight / frame.height for weight, frame in zip(unit.weights, seen, strict=True)]
            bias = unit.bias - sum(weight * frame.middle for weight, frame in zip(weights, seen, strict=True))
            scaled = tuple(float(own.width * weight) for weight in weights)
            units.append(Unit(unit.sources, scaled, float(own.centre + own.width * bias), unit.neuron))
        return replace(self, units=tuple(units))


def _chunks(x: Floats) -> Iterator[Floats]:
    return (x[start : start + _CHUNK] for start in range(0, max(len(x), 1), _CHUNK))
