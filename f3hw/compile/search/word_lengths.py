"""The search for a graph's widths, on the real circuit and its real errors."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from f3hw.circuit.multipartite import all_forms
from f3hw.compile.search.estimate import COVERS, Estimate, Widths
from f3hw.compile.search.graph import Graph
from f3hw.compile.search.lowering import Lowered, Lowering, Setting
from f3hw.errors import InputError
from f3hw.targets.devices import Device
from f3hw.targets.mapping import map_circuit


class Design(NamedTuple):
    """A circuit keeps its budget if its `load`, a ratio of squared errors, is at most 1."""

    lowered: Lowered
    area: float
    load: float

    @property
    def rank(self) -> tuple[float, float]:
        return max(self.load, 1), self.area

    @property
    def promise(self) -> float:
        """About the area that this design would have at a load of 1."""
        return (self.area + 1) * max(self.load, 0.5) ** (0.3 if self.load < 1 else 0.6 if self.load < 1.2 else 2)


class Trimmer:
    """Holds the best design met so far for one graph."""

    def __init__(
        self, graph: Graph, setting: Setting, device: Device, load_of: Callable[[Lowered], float], allowance: float
    ) -> None:
        self._setting, self._device, self._load_of, self.work = setting, device, load_of, 0.0
        self._start(graph)
        for cover in COVERS:
            self._bisect(Estimate(graph, self._lower.probe, setting.steps, allowance, cover))
            if self._designs and self.best.load <= 1:
                break

    def _bisect(self, estimate: Estimate) -> None:
        """Try the lowest price of error that keeps the budget."""
        low, high = 0, len(estimate.prices) - 1
        while low < high:
            middle = (low + high) // 2
            low, high = (low, middle) if self._try(estimate.widths(middle))[1] <= 1 else (middle + 1, high)
        self._try(estimate.widths(low))

    def _start(self, graph: Graph) -> None:
        self.graph, self._lower = graph, Lowering(graph, self._setting)
        self._tried: dict[tuple, tuple[float, float]] = {}
        self._designs: list[tuple[Design, dict[int, Widths]]] = []

    def adopt(self, graph: Graph) -> None:
        """Go on from the best widths so far, with a graph of the same wiring and nearly the same curves."""
        earlier = sorted(self._designs, key=lambda pair: pair[0].promise)[:3] + self._designs[-1:]
        self._start(graph)
        for _, widths in earlier:
            self._try(widths)

    @property
    def best(self) -> Design:
        return self._designs[-1][0]

    @property
    def promise(self) -> float:
        return min((design.promise for design, _ in self._designs), default=np.inf)

    def _try(self, widths: dict[int, Widths]) -> tuple[float, float]:
        key = tuple(widths.values())
        if key not in self._tried:
            try:
                lowered = self._lower(widths)
            except InputError:  # past a limit on widths or tables
                return self._tried.setdefault(key, (np.inf, 1e30))
            design = Design(lowered, map_circuit(lowered.circuit, self._device).area, self._load_of(lowered))
            self.work += len(lowered.circuit.nodes) * (6e-5 + 5e-9 * len(lowered.results))
            self._tried[key] = design.area, design.load
            if not self._designs or design.rank < self.best.rank:
                self._designs.append((design, widths))
            elif design.promise < self.promise:
                self._designs.insert(-1, (design, widths))
        return self._tried[key]

    def _variants(self, at: int, own: Widths) -> Iterator[Widths]:
        node = self.graph.nodes[at]
        for change in (1, -1):
            if not node.is_product:
                yield own._replace(step=own.step + change)
            if at >= 0:
                yield own._replace(out=own.out + change)
        if node.curve:
            for form in all_forms():
                moves = [abs(new - old) for new, old in zip(form, own.form, strict=True)]
                is_plain = form.bits == form.base or own.form.bits == own.form.base
                if form != own.form and max(moves[:2]) <= 1 and (sum(moves) <= 2 or (is_plain and form.slope <= 4)):
                    yield own._replace(form=form)
            for change in (1, -1):
                yield own._replace(reach=own.reach + change)
                if (form := own.form._replace(bits=own.form.bits + change, base=own.form.base + change)) in all_forms():
                    yield own._replace(reach=own.reach + change, form=form)

    def improve(self, effort: float) -> None:
        """Measure each change of one node, then combine the changes as if their effects added up."""
        deadline, explored = self.work + effort, set()
        while self.work < deadline:
            starts = self._designs[-1], min(self._designs, key=lambda pair: pair[0].promise)
            if not (fresh := [start for start in starts if id(start[0]) not in explored]):
                break
            before, widths = min(fresh, key=lambda pair: pair[0].promise)
            explored.add(id(before))
            front: list[tuple[float, float, dict[int, Widths]]] = [(before.area, before.load, widths)]
            for at in sorted(widths, key=lambda at: -widths[at].form.bits):
                if self.work < deadline:
                    effects = [(own, *self._try(widths | {at: own})) for own in self._variants(at, widths[at])]
                    front = _pareto(
                        front
                        + [
                            (area + new_area - before.area, load + new_load - before.load, chosen | {at: own})
                            for area, load, chosen in front
                            for own, new_area, new_load in effects
                        ]
                    )
            for _, _, chosen in sorted(front, key=lambda point: abs(point[1] - 0.99))[:12]:
                self._try(chosen)


def _pareto(points: list[tuple[float, float, dict[int, Widths]]]) -> list[tuple[float, float, dict[int, Widths]]]:
    front: list[tuple[float, float, dict[int, Widths]]] = []
    for point in sorted(points, key=lambda point: point[:2]):
        if not front or point[1] < front[-1][1] - 1e-3:
            front.append(point)
    return front[:: len(front) // 150 + 1]
