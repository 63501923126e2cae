"""A graph's cells and rounding noise in closed form, and the word lengths that give them.

Rounding errors add up independently. So for one Lagrange multiplier, in cells per unit of MSE, each sum, table and
product picks its word lengths alone. Sweeping the multiplier traces the graph's curve of cells against noise.
"""

from functools import cache
from math import ceil, log, log2
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats, Ints
from f3hw.circuit.arithmetic import dyadic_digits
from f3hw.circuit.tables import Split, all_splits
from f3hw.compile.search.graph import Graph, Product, Ridge
from f3hw.compile.search.scales import Scales, optimal_step
from f3hw.compile.search.sensitivities import Sensitivities
from f3hw.targets.cost import mean_adder_overhead, mean_table_bit_cells
from f3hw.targets.family import Family

# In cells for the whole MSE limit: from a circuit of a few LUTs to one that fills a device, about half a bit apart.
_LAGRANGE_MULTIPLIERS = np.geomspace(3, 1e5, 18)
# How much of the rows' range a table must span. Clamping the rest is cheap where the ends are flat; else it spans all.
TABLE_COVERS = (0.88, 1.1)
_SPARE_OUTPUT_BITS = 0.3  # of a table, whose range fills its top bit only in part
_PRODUCT_CELLS_PER_BIT = 1.5  # of a product's result, since several rows of adders share it
_PRODUCT_NOISE = 1 / 18  # times step², for each row that is cut off. It is under 1/12, since a row is often 0.


class WordLengths(NamedTuple):
    """One node's choices. Each is an exponent of two, times the signal's scale."""

    sum_step: int = 0  # to which the sum's terms are cut
    table_span: int = 0  # of the sum, that the table's addresses cover
    split: Split = Split(1, 1)
    value_step: int = 0


class _SplitModel(NamedTuple):
    """A split costs per_bit × W + per_steep_bit × log2(steepness) + fixed cells, where W is the output's width."""

    per_bit: Floats
    per_steep_bit: Floats
    fixed: Floats
    roundings: Floats  # of the output
    lowest_correction: Floats  # how many places below the address's top it starts
    address_noise: Floats  # times (span × slope)²
    curvature_noise: Floats  # times (span² × second derivative)²


def _model_of(split: Split, family: Family) -> tuple[float, ...]:
    corrections = split.corrections()
    per_steep_bit = fixed = curvature_noise = 0.0
    if corrections:
        curvature_noise = 16.0**-split.base / 720  # of a parabola about its best line
    for index, (slope_bits, above, bits) in enumerate(corrections):
        if split.pieces:
            cells = mean_table_bit_cells(slope_bits + bits, family)
        else:
            cells = 0.0 if index else mean_table_bit_cells(slope_bits, family)  # all share one table of slopes
        if index:
            cells += 1  # an adder joins it to the other corrections
        per_steep_bit += cells
        fixed += mean_adder_overhead(family) - above * cells
        # Neighbouring segments share a slope.
        curvature_noise += 4.0**-above * (1 - 4.0**-bits) * (4.0**-slope_bits - 4.0**-split.base) / 144
    per_bit = mean_table_bit_cells(split.base, family) + per_steep_bit + bool(corrections)
    fixed += _SPARE_OUTPUT_BITS * per_bit
    lowest = corrections[-1].above if corrections else -np.inf
    return per_bit, per_steep_bit, fixed, 1 + len(corrections), lowest, 4.0**-split.bits / 12, curvature_noise


@cache
def _split_models(family: Family) -> _SplitModel:
    return _SplitModel(*np.array([_model_of(split, family) for split in all_splits()]).T)


class AreaEstimate:
    """`cells` and `noise`, the MSE that rounding adds, have one entry for each of `lagranges`."""

    def __init__(
        self,
        graph: Graph,
        sensitivities: Sensitivities,
        scales: Scales,
        family: Family,
        mse_limit: float,
        table_cover: float = TABLE_COVERS[0],
    ) -> None:
        self.lagranges = _LAGRANGE_MULTIPLIERS / mse_limit
        self.cells = np.ones(len(self.lagranges))
        self.noise = np.full(len(self.lagranges), 1e-300)
        self._graph = graph
        self._sensitivities = sensitivities
        self._scales = scales
        self._family = family
        self._table_cover = table_cover
        self._table_spans: dict[int, int] = {}
        self._splits: dict[int, Ints] = {}
        self._value_steps: dict[int, Floats] = {}
        for signal, node in graph.nodes.items():
            if isinstance(node, Product):
                self._add_product(signal, node)
                continue
            input_step = self._add_sum(signal)
            if isinstance(node, Ridge):
                self._add_table(signal, input_step)

    def _add_sum(self, signal: int) -> float:
        """Returns the step of a lone input, whose table can have no finer address, or else 0."""
        gain = self._sensitivities.sum_gains[signal]
        spans = []
        cut_terms = []  # the step that each has already, if it is an input's. A table's step follows the sum's.
        for source, multiplier in self._graph.sums[signal].multipliers.items():
            codes = self._sensitivities.span(source) / abs(self._scales.values[source])
            for rank, (_, place) in enumerate(dyadic_digits(multiplier)):
                term_step = abs(self._scales.sums[signal]) * 2.0**place
                spans.append(term_step * codes)
                if self._graph.is_input(source):
                    cut_terms.append(term_step)
                elif rank:
                    cut_terms.append(0.0)
        if len(spans) < 2:
            return cut_terms[0] if cut_terms else 0.0
        step = optimal_step(self.lagranges, gain)
        for span in np.cumsum(sorted(spans))[1:]:
            self.cells += mean_adder_overhead(self._family) + np.log2(1 + span / step)
        for term_step in cut_terms:
            self.noise += gain * np.maximum(step**2 - term_step**2, 0) / 12
        return 0.0

    def _add_table(self, signal: int, input_step: float) -> None:
        """Arrays here are (Lagrange multiplier, split)."""
        sensitivities = self._sensitivities
        models = _split_models(self._family)
        lagranges = self.lagranges[:, None]
        shape = sensitivities.shapes[signal]
        gains = sensitivities.value_gains[signal]
        value_span = sensitivities.span(signal)
        scale = abs(self._scales.sums[signal])
        exponent = ceil(log2(self._table_cover * np.ptp(sensitivities.sums[signal]) / scale + 1e-300))
        span = scale * 2.0**exponent

        steps = optimal_step(lagranges, gains.mean(), models.per_bit / models.roundings)
        width = np.maximum(np.log2(value_span / steps), 1)
        steepness = log2(shape.steepest_slope * span / value_span + 1e-9)
        cells = models.per_bit * width + (models.per_steep_bit * steepness + models.fixed)

        address_variance = span**2 * models.address_noise
        noise = sensitivities.sum_gains[signal] * np.maximum(address_variance - input_step**2 / 12, 0)
        noise += np.mean(gains * shape.second_derivative**2) * span**4 * models.curvature_noise
        # At the optimal step, the output's rounding noise depends on the cells per bit alone.
        noise = noise + np.minimum(models.per_bit / (lagranges * log(4)), gains.mean() * value_span**2 / 12)

        has_empty_correction = width + steepness < models.lowest_correction + 0.5
        is_finer_than_its_input = address_variance < input_step**2 / 13  # and not merely as fine, which is / 12
        costs = np.where(has_empty_correction | is_finer_than_its_input, np.inf, cells + lagranges * noise)
        best = costs.argmin(axis=1)
        chosen = np.arange(len(lagranges)), best
        self.cells += cells[chosen]
        self.noise += noise[chosen]
        self._table_spans[signal] = exponent
        self._splits[signal] = best
        self._value_steps[signal] = steps[chosen]

    def _add_product(self, signal: int, product: Product) -> None:
        """A truncated multiplier: a row for each bit of the narrower factor, and a triangle cut off."""
        span = self._sensitivities.span
        rows = np.min([np.log2(2 + span(factor) / self._value_steps[factor]) for factor in product.sources], axis=0)
        gain = self._sensitivities.value_gains[signal].mean()
        step = optimal_step(self.lagranges, gain, _PRODUCT_CELLS_PER_BIT)
        mean_width = np.maximum(np.log2(span(signal) / step) - rows / 3, 1)
        self.cells += (rows - 1) * (mean_adder_overhead(self._family) + mean_width)
        self.noise += gain * step**2 * rows * _PRODUCT_NOISE
        self._value_steps[signal] = step

    def at_noise(self, noise: float) -> tuple[float, float]:
        """The cells and the Lagrange multiplier at which rounding adds this much to the MSE."""
        precision = -np.log(np.minimum.accumulate(self.noise))
        cells = np.exp(np.interp(-log(noise), precision, np.log(self.cells)))
        lagrange = np.exp(np.interp(-log(noise), precision, np.log(self.lagranges)))
        return float(cells), float(lagrange)

    def word_lengths(self, index: int) -> dict[int, WordLengths]:
        """Every node's, at one of the `lagranges`."""
        chosen = dict.fromkeys(self._graph.nodes, WordLengths())
        for signal, gain in self._sensitivities.sum_gains.items():
            step = optimal_step(self.lagranges[index], gain)
            chosen[signal] = WordLengths(round(log2(step / abs(self._scales.sums[signal]))))
        for signal, splits in self._splits.items():
            split = all_splits()[splits[index]]
            chosen[signal] = chosen[signal]._replace(table_span=self._table_spans[signal], split=split)
        for signal, steps in self._value_steps.items():
            value_step = round(log2(steps[index] / abs(self._scales.values[signal])))
            chosen[signal] = chosen[signal]._replace(value_step=value_step)
        return chosen
