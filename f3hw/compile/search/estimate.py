"""A graph's cells and rounding noise in closed form, at each price of error, and the widths that give them.

Rounding errors add up independently. So at one price in cells per MSE, each sum and table picks its own widths.
"""

from functools import cache
from math import ceil, log, log2
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats
from f3hw.circuit.arithmetic import dyadic_digits
from f3hw.circuit.multipartite import Form, all_forms
from f3hw.compile.search.digits import ADDER_OVERHEAD, Steps, find_units, natural_step
from f3hw.compile.search.graph import Graph, Probe

_PRICES = np.geomspace(3, 1e5, 18)  # for an allowance of 1
COVERS = (0.88, 1.1)  # of the rows' range, by a table. It clamps the rest, which is cheap where the ends are flat.


class Widths(NamedTuple):
    """One node's choices. Exponents are of two, in the node's units."""

    step: int = 0  # of the sum's terms
    reach: int = 0  # of the range that the table covers
    form: Form = Form(1, 1)
    out: int = 0  # of the value


class _Forms(NamedTuple):
    """A form costs per_bit × W + per_steep_bit × log2(steepness) + fixed cells, where W is the output's width."""

    per_bit: Floats
    per_steep_bit: Floats
    fixed: Floats
    roundings: Floats
    lowest: Floats  # how many places below the top its last correction starts
    address_noise: Floats
    bend_noise: Floats


def _describe(form: Form) -> tuple[float, ...]:
    def leaves(bits: int) -> float:
        return max(2.0 ** (bits - 4), 1) * (1.1 if bits > 7 else 1)

    pieces, per_steep_bit, fixed = form.pieces_of(), 0.0, 0.0
    bend_noise = 16.0**-form.base / 720 * bool(pieces)
    for index, (top, above, bits) in enumerate(pieces):
        table = leaves(top + bits) if form.pieces else leaves(top) * (index == 0)
        per_steep_bit += table + (index > 0)
        fixed += ADDER_OVERHEAD - above * (table + (index > 0))
        bend_noise += 4.0**-above * (1 - 4.0**-bits) * (4.0**-top - 4.0**-form.base) / 144
    per_bit, lowest = leaves(form.base) + per_steep_bit + bool(pieces), pieces[-1][1] if pieces else -99
    return per_bit, per_steep_bit, fixed + 0.3 * per_bit, 1 + len(pieces), lowest, 4.0**-form.bits / 12, bend_noise


@cache
def _forms() -> _Forms:
    return _Forms(*np.array([_describe(form) for form in all_forms()]).T)


class Estimate:
    """`cells` and `noise` have one entry for each of `prices`."""

    def __init__(self, graph: Graph, probe: Probe, steps: Steps, allowance: float, cover: float = COVERS[0]) -> None:
        self.graph, self.probe, self.units = graph, probe, find_units(graph, probe, steps)
        self.prices, self._cover = _PRICES / allowance, cover
        self.cells, self.noise = np.ones(len(_PRICES)), np.full(len(_PRICES), 1e-300)
        self._tables: dict[int, tuple[int, np.ndarray]] = {}
        self._values: dict[int, Floats] = {}
        for at, node in graph.nodes.items():
            if node.is_product:
                self._product(at)
            else:
                finest = self._sum(at)
                if node.curve:
                    self._table(at, finest)

    def _sum(self, at: int) -> float:
        """Returns the step of a lone input, whose table can have no finer address."""
        node, gain, unit = self.graph.nodes[at], self.probe.sum_gains[at], abs(self.units.sums[at])
        terms = [
            (unit * 2.0**place, self.probe.span(source) / abs(self.units.values[source]), source, rank)
            for source, ratio in node.ratios.items()
            for rank, (_, place) in enumerate(dyadic_digits(ratio))
        ]
        if len(terms) < 2:
            return next((size for size, _, source, _ in terms if source < self.graph.inputs), 0.0)
        step, spans = natural_step(self.prices, gain), sorted(size * codes for size, codes, _, _ in terms)
        for span in np.cumsum(spans)[1:]:
            self.cells += ADDER_OVERHEAD + np.log2(1 + span / step)
        for size, _, source, rank in terms:
            if source < self.graph.inputs or rank:
                self.noise += gain * np.maximum(step**2 - size**2 * (source < self.graph.inputs), 0) / 12
        return 0.0

    def _table(self, at: int, finest: float) -> None:
        probe, forms, unit, prices = self.probe, _forms(), abs(self.units.sums[at]), self.prices[:, None]
        reach = ceil(log2(self._cover * np.ptp(probe.sums[at]) / unit + 1e-300))
        window, shape, gains = unit * 2.0**reach, probe.shapes[at], probe.value_gains[at]
        steepness = log2(shape.steepest * window / probe.span(at) + 1e-9)
        steps = natural_step(prices, gains.mean(), forms.per_bit / forms.roundings)
        width = np.maximum(np.log2(probe.span(at) / steps), 1)
        cells = forms.per_bit * width + (forms.per_steep_bit * steepness + forms.fixed)
        noise = probe.sum_gains[at] * np.maximum(window**2 * forms.address_noise - finest**2 / 12, 0)
        noise += np.mean(gains * shape.bend**2) * window**4 * forms.bend_noise
        noise = noise + np.minimum(forms.per_bit / (prices * log(4)), gains.mean() * probe.span(at) ** 2 / 12)
        useless = (width + steepness < forms.lowest + 0.5) | (window**2 * forms.address_noise < finest**2 / 13)
        best = np.where(useless, np.inf, cells + prices * noise).argmin(axis=1)
        chosen = np.arange(len(prices)), best
        self.cells += cells[chosen]
        self.noise += noise[chosen]
        self._tables[at], self._values[at] = (reach, best), steps[chosen]

    def _product(self, at: int) -> None:
        rows = np.min([np.log2(2 + self.probe.span(f) / self._values[f]) for f in self.graph.nodes[at].weights], axis=0)
        gain = self.probe.value_gains[at].mean()
        step = self._values[at] = natural_step(self.prices, gain, 1.5)
        self.cells += (rows - 1) * (ADDER_OVERHEAD + np.maximum(np.log2(self.probe.span(at) / step) - rows / 3, 1))
        self.noise += gain * step**2 * rows / 18

    def cells_at(self, noise: float) -> tuple[float, float]:
        """The cells and the price at which the rounding adds this much to the MSE."""
        falling = -np.log(np.minimum.accumulate(self.noise))
        cells, price = (np.exp(np.interp(-log(noise), falling, np.log(own))) for own in (self.cells, self.prices))
        return float(cells), float(price)

    def widths(self, place: int) -> dict[int, Widths]:
        """Every node's widths at one of the `prices`."""
        chosen = dict.fromkeys(self.graph.nodes, Widths())
        for at, gain in self.probe.sum_gains.items():
            chosen[at] = Widths(round(log2(natural_step(self.prices[place], gain) / abs(self.units.sums[at]))))
        for at, (reach, best) in self._tables.items():
            chosen[at] = chosen[at]._replace(reach=reach, form=all_forms()[best[place]])
        for at, steps in self._values.items():
            chosen[at] = chosen[at]._replace(out=round(log2(steps[place] / abs(self.units.values[at]))))
        return chosen
