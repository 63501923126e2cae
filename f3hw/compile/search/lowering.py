"""From a graph with rounded weights, and a choice of word lengths, to a circuit."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats, Ints
from f3hw.circuit.arithmetic import best_class, bit_signs, dyadic_digits, partial_product, signed_sum, total
from f3hw.circuit.builder import Builder, Wire
from f3hw.circuit.formats import FixedFormat
from f3hw.circuit.intervals import Interval
from f3hw.circuit.ranges import held_inputs
from f3hw.circuit.tables import monotonic_table, split_table
from f3hw.compile.job import Job, Lowered
from f3hw.compile.ports import binary_format
from f3hw.compile.search.estimate import WordLengths
from f3hw.compile.search.graph import Graph, Product, Ridge
from f3hw.compile.search.scales import PortScales, assign_scales
from f3hw.compile.search.sensitivities import Sensitivities
from f3hw.compile.search.trends import trends_of
from f3hw.numerics.isotonic import rising

_RESOLUTION = 32  # samples for each bend of a curve, so that the sensitivities' values are as good as exact
_CURVE_SAMPLES = 2048  # between which a table's entries are interpolated
_CURVE_MARGIN = 0.06  # of a sum's range: this far past the rows a table follows its curve, and then it stays level
_WINDOW_BITS = 3  # a window moves in eighths of its span, so that placing it takes a few LUTs and no adder
_WINDOW_POSITIONS = 8  # about how many are compared
_MOST_WINDOW_ENTRIES = 32  # of the table that places it. A wider sum is clamped first.
_ROWS_FOR_A_DSP = 10  # a product with fewer rows of adders is smaller than the price of a DSP


@dataclass(frozen=True)
class LoweringContext:
    """What stays the same for every graph: the job, and the fit target's rows in the graph's units and as codes."""

    job: Job
    x: Floats
    codes: Ints
    port_scales: PortScales
    output_zeros: Floats


class _Term(NamedTuple):
    """sign × wire × 2^exponent. A table keeps its address and exact entries, so that it can take in a constant."""

    sign: int
    wire: Wire
    exponent: int
    table: tuple[Wire, Floats] | None = None


class Lowering:
    """Lowers one graph many times. A signal is a list of terms, so that adders can be arranged across nodes."""

    def __init__(self, graph: Graph, context: LoweringContext) -> None:
        self.graph = graph
        self.sensitivities = Sensitivities(graph, context.x, _RESOLUTION)
        self.scales = assign_scales(graph, self.sensitivities, context.port_scales)
        self._context = context
        self._job = context.job
        self._directions = trends_of(graph, self.sensitivities, context.job.monotonic).directions
        readers = Counter(edge.source for edge in graph.edges())
        self._read_once = {source for source, count in readers.items() if count == 1 and not graph.is_input(source)}
        self._curves: dict[int, tuple[Floats, Floats]] = {}
        for signal, ridge in graph.ridges.items():
            sums = self.sensitivities.sums[signal]
            margin = _CURVE_MARGIN * np.ptp(sums) + 1e-9
            points = np.linspace(sums.min() - margin, sums.max() + margin, _CURVE_SAMPLES)
            values = ridge.curve(points)
            if direction := self._directions.get(signal):
                values = ridge.curve(points.clip(sums.min(), sums.max()))  # a spline may turn back past its rows
                values = direction * rising(direction * values)
            self._curves[signal] = points, values

    def __call__(self, word_lengths: dict[int, WordLengths]) -> Lowered:
        self._builder = Builder([port.codes for port in self._job.inputs])
        self._spare_dsps = self._job.device.dsps
        wires = self._builder.inputs
        self._known = {wire.index: column.copy() for wire, column in zip(wires, self._context.codes.T, strict=True)}
        held = map(_without_offset, held_inputs(self._builder, self._job.domain.limits))
        self._signals = {signal: [_Term(1, wire, 0)] for signal, wire in enumerate(held)}
        for signal, node in self.graph.nodes.items():
            if isinstance(node, Product):
                self._signals[signal] = self._product(node, word_lengths[signal].value_step)
            elif isinstance(node, Ridge):
                self._signals[signal] = self._table(signal, word_lengths[signal])
        sums = [self._output(number, word_lengths[signal].sum_step) for number, signal in enumerate(self.graph.outputs)]
        if self._job.model.signature.classes:
            ports = [self._class_port(sums)]
        else:
            ports = [self._number_port(number, term) for number, term in enumerate(sums)]
        results = np.column_stack([wire.values(self._known) for wire, _ in ports])
        circuit = self._builder.finish([wire for wire, _ in ports])
        return Lowered(circuit, tuple(port for _, port in ports), results)

    def _added(self, terms: Sequence[_Term]) -> _Term:
        finest = min((term.exponent for term in terms), default=0)
        aligned = ((term.sign, term.wire << (term.exponent - finest)) for term in terms)
        return _Term(*signed_sum(self._builder, aligned), finest)

    def _terms(self, signal: int, step: int) -> list[_Term]:
        """A sum's terms, cut off at `step`. A table that only this sum reads joins it piece by piece, and uncut."""
        terms = []
        for source, multiplier in self.graph.sums[signal].multipliers.items():
            digits = dyadic_digits(multiplier)
            if source in self._read_once and len(digits) == 1:
                ((sign, place),) = digits
                for term in self._signals[source]:
                    terms.append(term._replace(sign=term.sign * sign, exponent=term.exponent + place))
                continue
            whole = self._added(self._signals[source])
            copies = []
            for sign, place in digits:
                cut = max(step - whole.exponent - place, 0)
                copies.append(_Term(sign * whole.sign, whole.wire >> cut, whole.exponent + place + cut))
            # The copies of x in x − x/4 have opposite trends, so a proof needs their sum as one signal.
            terms += [self._added(copies)] if source in self._directions or source in self._job.monotonic else copies
        return [term for term in terms if term.wire.constant is None]

    def _table(self, signal: int, lengths: WordLengths) -> list[_Term]:
        split = lengths.split
        address_step = lengths.table_span - split.bits
        whole = self._added(self._terms(signal, min(lengths.sum_step, address_step)))
        address = whole.wire << (whole.exponent - address_step)
        codes = address.values(self._known)
        unit = whole.sign * self.scales.sums[signal] * 2.0**address_step
        # Terms lost their low bits and their offsets. The table's origin absorbs both.
        zero = float(np.mean(self.sensitivities.sums[signal] - unit * codes))
        value_unit = self.scales.values[signal] * 2.0**lengths.value_step

        def curve(code: Ints) -> Floats:
            return np.interp(zero + unit * code, *self._curves[signal]) / value_unit

        corrections: list[Wire] = []
        if address.interval.size <= 1 << max(split.base, self._job.device.family.logic.lut_inputs):
            entries = curve(address.addresses)
        else:
            gains = self.sensitivities.value_gains[signal]
            first, windowed = _window(address, split.bits, codes, gains, curve)
            segments = ((codes - first) >> (split.bits - split.base)).clip(0, (1 << split.base) - 1)
            weights = np.bincount(segments, gains, 1 << split.base) + gains.mean()
            values = curve(first + np.arange(1 << split.bits))
            if signal in self._directions:
                clamped = address.clamp(first, first + (1 << split.bits) - 1) - first
                sign, wire = monotonic_table(clamped, values, weights, split)
                return [_Term(sign, wire, lengths.value_step)]
            corrections, address, entries = split_table(windowed, values, weights, split)
        if signal not in self.graph.factors:  # a factor's zero matters
            entries = entries - entries.min()
        base = _Term(1, address.lookup(np.rint(entries)), lengths.value_step, (address, entries))
        return [base, *(_Term(1, wire, lengths.value_step) for wire in corrections)]

    def _product(self, product: Product, step: int) -> list[_Term]:
        """A DSP, or a truncated multiplier: a row for each bit of the narrower factor, each cut off at `step`."""
        factors = [self._added(self._signals[source]) for source in product.sources]
        narrow, wide = sorted(factors, key=lambda term: term.wire.interval.width)
        exponent = narrow.exponent + wide.exponent
        if self._spare_dsps and narrow.wire.interval.width >= _ROWS_FOR_A_DSP:
            self._spare_dsps -= 1
            return [_Term(1, (narrow.wire * wide.wire) << (exponent - step), step)]
        terms = []
        for row, sign in enumerate(bit_signs(narrow.wire)):
            cut = max(step - exponent - row, 0)
            terms.append(_Term(sign, partial_product(narrow.wire, row, wide.wire, cut), exponent + row + cut))
        return terms

    def _output(self, number: int, step: int) -> _Term:
        """The sum, with the constant that gives it the right mean."""
        signal = self.graph.outputs[number]
        terms = self._terms(signal, step)
        finest = min((term.exponent for term in terms), default=step)
        wanted = (self.sensitivities.sums[signal] - self._context.output_zeros[number]) / self.scales.sums[signal]
        present = sum(term.sign * 2.0**term.exponent * term.wire.values(self._known) for term in terms)
        constant = float(np.mean(wanted - present))
        if not self._job.model.signature.classes and self._job.outputs[number] and finest < 0:
            constant += 0.5 - 2.0 ** (finest - 1)  # so that cutting down to the port's step rounds
        tables = [term for term in terms if term.table]
        if tables:  # the finest takes the constant in, which saves an adder
            term = min(tables, key=lambda term: (term.exponent, -term.wire.interval.size))
            terms[terms.index(term)] = self._with_constant(term, constant)
            constant = 0.0
        aligned = ((term.sign, term.wire << (term.exponent - finest)) for term in terms)
        return _Term(1, total(self._builder, aligned, round(constant / 2.0**finest)), finest)

    def _with_constant(self, term: _Term, constant: float) -> _Term:
        assert term.table
        address, entries = term.table
        exact = entries[address.values(self._known) - address.interval.low]
        rounding_bias = np.mean(term.wire.values(self._known) - exact)
        entries = entries + rounding_bias + term.sign * constant / 2.0**term.exponent
        return term._replace(wire=address.lookup(np.rint(entries)))

    def _class_port(self, scores: Sequence[_Term]) -> tuple[Wire, FixedFormat]:
        (port,) = self._job.outputs
        assert port
        finest = min((score.exponent for score in scores if score.wire.constant is None), default=0)
        aligned = [score.wire << (score.exponent - finest) for score in scores]
        return best_class(aligned, self._job.model.signature.class_codes), port

    def _number_port(self, number: int, term: _Term) -> tuple[Wire, FixedFormat]:
        if port := self._job.outputs[number]:
            return (term.wire << term.exponent).clamp(*port.codes), port
        port = binary_format(self._job.model.signature.outputs[number].name, term.wire.interval, term.exponent)
        return term.wire - term.wire.interval.low if port.zero else term.wire, port


def _without_offset(wire: Wire) -> Wire:
    """Less the top bits that a range far from 0 never changes. Tables and constants absorb the difference."""
    low_bits = Interval(0, wire.interval.size - 1).width
    if wire.interval.width <= low_bits + 1:
        return wire
    return wire - ((wire.interval.low >> low_bits) << low_bits)


def _window(address: Wire, bits: int, codes: Ints, gains: Floats, curve: Callable[[Ints], Floats]) -> tuple[int, Wire]:
    """The 2^bits addresses that matter most, as the first of them and a wire that counts from it.

    Only the top bits are moved and clamped. So past its ends, the window repeats its first or last part.
    """
    low_bits = max(bits - _WINDOW_BITS, 0)
    parts = 1 << (bits - low_bits)
    top = address >> low_bits
    lowest, highest = int(codes.min()) >> low_bits, int(codes.max()) >> low_bits
    earliest, latest = sorted((lowest, highest - parts + 1))
    starts = range(max(earliest, top.interval.low), latest + 1)
    starts = starts[:: len(starts) // _WINDOW_POSITIONS + 1]

    def squared_error(start: int) -> float:
        clamped_top = (codes >> low_bits).clip(start, start + parts - 1)
        moved = (clamped_top << low_bits) + (codes & ((1 << low_bits) - 1))
        outside = moved != codes
        return float((gains[outside] * (curve(moved[outside]) - curve(codes[outside])) ** 2).sum())

    def aligned_then_centred(start: int) -> tuple[bool, int]:
        return start % parts != 0, abs(2 * start + parts - 1 - lowest - highest)

    cuts_rows_off = len(starts) > 1 and highest - lowest >= parts
    start = min(starts, key=squared_error) if cuts_rows_off else min(starts, key=aligned_then_centred)
    if top.interval.size > _MOST_WINDOW_ENTRIES:
        top = top.clamp(start, start + parts - 1)
    part = top.lookup((top.addresses - start).clip(0, parts - 1))
    return start << low_bits, (part << low_bits) + address.wrap(low_bits)
