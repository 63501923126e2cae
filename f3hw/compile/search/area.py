"""The smallest circuit for one brief: candidates from every source, trimmed and compared by area."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from f3hw import progress
from f3hw.circuit.formats import FixedFormat, decode, encode
from f3hw.compile.exact.rom import roms
from f3hw.compile.fit_target import Brief
from f3hw.compile.search import networks
from f3hw.compile.search.digits import Steps
from f3hw.compile.search.graph import STEP, Graph, Node
from f3hw.compile.search.lowering import Lowered, Port, Setting
from f3hw.compile.search.structure import Individual, Workshop
from f3hw.compile.search.word_lengths import Design, Trimmer
from f3hw.fuzzy.neurons import Neuron
from f3hw.models.model import Model
from f3hw.models.networks.network import Network
from f3hw.targets.devices import Device
from f3hw.targets.mapping import map_circuit

_SEARCHED_ROWS = 1200
_FINALISTS = 8
_RETRIES = 3
_STRUCTURE_SHARE = 0.7  # of the effort


@dataclass(frozen=True)
class Freedom:
    """What the search may change, and for how many seconds of a typical core."""

    inputs: tuple[FixedFormat, ...]
    outputs: tuple[FixedFormat | str, ...]  # a name, where the field is still to be chosen
    device: Device
    effort: float
    seed: int = 0
    neuron: Neuron | None = None  # of a new network; None keeps the model's structure
    products: bool = True


class Found(NamedTuple):
    model: Model
    design: Design
    is_rom: bool = False


class Seeker:
    """Graphs see inputs from −1 to 1, and outputs scaled so that each has the same allowance."""

    def __init__(self, model: Model, brief: Brief, freedom: Freedom, met: Sequence[Individual] = ()) -> None:
        self.model, self.brief, self.freedom, signature = model, brief, freedom, model.signature
        self._rng, self._presence = np.random.default_rng(freedom.seed), np.ones(len(brief.x))
        self._allowance = 1 / max(float(np.mean(brief.y.var(axis=0) / brief.allowance)), 1.0)
        self._mean, self._scale = brief.y.mean(axis=0), np.sqrt(brief.allowance / self._allowance)
        codes = encode(freedom.inputs, brief.x)
        steps = [2 * field.scale / own.span for field, own in zip(freedom.inputs, signature.inputs, strict=True)]
        ports, units = [], []
        for at, (mean, scale) in enumerate(zip(self._mean, self._scale, strict=True)):
            output = freedom.outputs[0 if signature.classes else at]
            field = output if isinstance(output, FixedFormat) else None
            ports.append(Port(str(output), ((field.zero if field else 0) - mean) / scale, field))
            units.append((field.scale if field else 1) / scale)
        x, self._y = 2 * signature.unit_inputs(decode(freedom.inputs, codes)) - 1, (brief.y - self._mean) / self._scale
        self._setting = Setting(
            x, codes, freedom.inputs, ports, Steps(steps, units), bool(signature.classes), freedom.device.dsps
        )
        lows, spans = np.array([(0, 1) if signature.classes else (v.low, v.span) for v in signature.outputs]).T
        self._to_model = (self._mean - lows) / spans, self._scale / spans
        self.met = list(met)  # good structures, which a search goes on from
        self._graphs = self._candidates(1.0, freedom.effort)

    def _workshop(self, share: float, rows: int | None = None) -> Workshop:
        # Rows that were given more weight come first.
        chosen = np.argsort(self._rng.random(len(self._y)) / self._presence**4)[:rows]
        x, y, row_weights = self._setting.x[chosen], self._y[chosen], self._presence[chosen]
        return Workshop(x, y, row_weights, self._setting.steps, share * self._allowance, self.freedom.products)

    def _candidates(self, share: float, effort: float) -> list[Graph]:
        """Rounded graphs that aim at this share of the allowance."""
        ones, (offset, gain) = np.ones(len(self.freedom.inputs)), self._to_model
        network = self.model.function_as(Network).rescaled((ones / 2, ones / 2), (-offset / gain, 1 / gain))
        own, whole = networks.graph_of(network), self._workshop(share)
        if self.model.signature.classes:
            own = own.changed(
                {at: _difference(own.nodes[at], own.nodes[-1], gain[0] / gain[-1 - at]) for at in own.outputs}
            )
        starts = [(own, price) for price in ((3000.0,) if self.freedom.neuron else (500.0, 2500.0, 15000.0, 1e5))]
        if self.freedom.neuron:
            with progress.task("Searching for a small structure") as report:
                workshop = self._workshop(share, _SEARCHED_ROWS)
                self.met = workshop.evolve(
                    [one.graph for one in self.met[:4]], _STRUCTURE_SHARE * effort, self._rng, report
                )
            starts += [(one.graph, one.price) for one in self.met[:_FINALISTS]]
        graphs = [one.graph for graph, price in starts if (one := whole.finish(graph, price, 40))]
        return graphs + ([networks.fused(network)] if network.inputs == 1 else [])

    def _trimmed(self, tightness: float, effort: float) -> Found:
        freedom = self.freedom

        def load_of(lowered: Lowered) -> float:
            return tightness * self.brief.load(decode(lowered.outputs, lowered.results))

        def trimmer(graph: Graph) -> Trimmer:
            return Trimmer(graph, self._setting, freedom.device, load_of, self._allowance)

        def ranked(trimmers: list[Trimmer]) -> list[Trimmer]:
            return sorted(trimmers, key=lambda one: one.promise)

        field, found = ranked([trimmer(graph) for graph in self._graphs])[:3], []
        for one in field:
            one.improve(effort / 8)
        for one in ranked(field)[:1]:
            model = self.model
            if freedom.neuron and any(getattr(node.curve, "neuron", None) is STEP for node in one.graph.nodes.values()):
                one.adopt(networks.with_neurons(one.graph, self._setting.x, freedom.neuron, 0.004 * self._allowance))
                ones = np.ones(len(freedom.inputs))
                network = networks.Unrolled.of(one.graph).network.rescaled((-ones, 2 * ones), self._to_model)
                model = replace(model, function=network)
            one.improve(effort / 2)
            found.append(Found(model, one.best))
        for rom in roms(self.model.predict, self.brief, freedom.inputs, freedom.outputs):
            found.append(
                Found(self.model, Design(rom, map_circuit(rom.circuit, freedom.device).area, load_of(rom)), True)
            )
        return min(reversed(found), key=lambda one: one.design.rank)

    def seek(self, tightness: float = 1.0) -> Found:
        """The smallest circuit whose load is at most 1 / tightness, or else the nearest miss."""
        effort = (1 - _STRUCTURE_SHARE) * self.freedom.effort
        with progress.task("Trimming widths and tables"):
            best = self._trimmed(tightness, effort)
        for retry in range(1, 1 + _RETRIES):
            if best.design.load <= 1:
                break
            if self.brief.error_limit:
                lowered = best.design.lowered
                misses = np.abs(decode(lowered.outputs, lowered.results) - self.brief.y).max(axis=1)
                self._presence *= np.clip(misses / (0.6 * self.brief.error_limit), 1, 3)
            self._graphs = self._candidates(0.5**retry / tightness, self.freedom.effort / 3)
            before, best = best, min(best, self._trimmed(tightness, effort / 2), key=lambda one: one.design.rank)
            if best.design.load > max(0.9 * before.design.load, 1.3):
                break
        return best


def _difference(node: Node, first: Node, scale: float) -> Node:
    weights = {source: node.weights.get(source, 0) - scale * first.weights.get(source, 0) for source in node.weights}
    return Node({source: weight for source, weight in weights.items() if weight}, node.offset - scale * first.offset)
