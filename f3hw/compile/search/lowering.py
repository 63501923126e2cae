"""From a graph with rounded weights, and a choice of widths, to a circuit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats, Ints
from f3hw.circuit.arithmetic import argmax, dyadic_digits, signed_sum, total
from f3hw.circuit.builder import Builder, Wire
from f3hw.circuit.formats import FixedFormat
from f3hw.circuit.graph import Circuit
from f3hw.circuit.multipartite import split_table
from f3hw.compile.ports import binary_field
from f3hw.compile.search.digits import Steps, find_units
from f3hw.compile.search.estimate import Widths
from f3hw.compile.search.graph import Graph, Probe

_WINDOW_BITS = 3
_MARGIN = 0.06  # of a sum's range: this far past the rows a table follows its curve, and then it stays level
_ROWS_FOR_A_DSP = 10


class Port(NamedTuple):
    """An output, in the graph's units: its value there when the user's value is 0, and the user's choice of field."""

    name: str
    zero: float
    field: FixedFormat | None


@dataclass(frozen=True)
class Setting:
    """What stays the same for every graph: the rows, as floats and as codes, and the ports."""

    x: Floats
    codes: Ints
    inputs: Sequence[FixedFormat]
    outputs: Sequence[Port]
    steps: Steps
    picks_class: bool
    dsps: int


class _Term(NamedTuple):
    """sign × wire × 2^exponent. A table keeps its address and exact entries, so that it can take in a constant."""

    sign: int
    wire: Wire
    exponent: int
    table: tuple[Wire, Floats] | None = None


class Lowered(NamedTuple):
    circuit: Circuit
    outputs: tuple[FixedFormat, ...]
    results: Ints  # the output codes on the setting's rows


class Lowering:
    def __init__(self, graph: Graph, setting: Setting) -> None:
        self.graph, self.setting, self.probe = graph, setting, Probe(graph, setting.x, resolution=32)
        self._units, self._factors = find_units(graph, self.probe, setting.steps), graph.factors
        sources = [source for _, source in graph.edges()]
        self._read_once = {source for source in sources if source >= graph.inputs and sources.count(source) == 1}
        self._curves: dict[int, tuple[Floats, Floats]] = {}
        for at, node in graph.nodes.items():
            if node.curve:
                sums = self.probe.sums[at]
                margin = _MARGIN * np.ptp(sums) + 1e-9
                points = np.linspace(sums.min() - margin, sums.max() + margin, 2048)
                self._curves[at] = points, node.curve(points)

    def __call__(self, widths: dict[int, Widths]) -> Lowered:
        setting, self._dsps = self.setting, self.setting.dsps
        builder = self._builder = Builder([field.codes for field in setting.inputs])
        self._known = {wire.index: column.copy() for wire, column in zip(builder.inputs, setting.codes.T, strict=True)}
        self._signals = {at: [_Term(1, wire, 0)] for at, wire in enumerate(builder.inputs)}
        for at, node in self.graph.nodes.items():
            if at >= 0:
                self._signals[at] = (self._product if node.is_product else self._table)(at, widths[at])
        ends = [self._output(at, widths[at].step) for at in self.graph.outputs]
        if setting.picks_class:
            finest = min((exponent for wire, exponent in ends if wire.constant is None), default=0)
            wires = [argmax([wire << exponent - finest for wire, exponent in ends])]
            fields = [port.field for port in setting.outputs[:1] if port.field]
        else:
            placed = [self._in_field(*end, port) for end, port in zip(ends, setting.outputs, strict=True)]
            wires, fields = [wire for wire, _ in placed], [field for _, field in placed]
        results = np.column_stack([wire.values(self._known) for wire in wires])
        return Lowered(builder.finish(wires), tuple(fields), results)

    def _gather(self, terms: Sequence[_Term]) -> _Term:
        finest = min((term.exponent for term in terms), default=0)
        aligned = ((term.sign, term.wire << term.exponent - finest) for term in terms)
        return _Term(*signed_sum(self._builder, aligned), finest)

    def _terms(self, at: int, step: int) -> list[_Term]:
        """A sum's terms, cut off at `step`. A table that only this sum reads joins it piece by piece, and uncut."""
        terms = []
        for source, ratio in self.graph.nodes[at].ratios.items():
            digits = dyadic_digits(ratio)
            if source in self._read_once and len(digits) == 1:
                ((sign, place),) = digits
                terms += [t._replace(sign=t.sign * sign, exponent=t.exponent + place) for t in self._signals[source]]
                continue
            whole = self._gather(self._signals[source])
            for sign, place in digits:
                cut = max(step - whole.exponent - place, 0)
                terms.append(_Term(sign * whole.sign, whole.wire >> cut, whole.exponent + place + cut))
        return [term for term in terms if term.wire.constant is None]

    def _table(self, at: int, widths: Widths) -> list[_Term]:
        form, gains = widths.form, self.probe.value_gains[at]
        step = widths.reach - form.bits
        whole = self._gather(self._terms(at, min(widths.step, step)))
        address, unit = whole.wire << whole.exponent - step, whole.sign * self._units.sums[at] * 2.0**step
        codes = address.values(self._known)
        # Terms lost their low bits and their offsets. The table's origin absorbs both.
        zero = float(np.mean(self.probe.sums[at] - unit * codes))

        def curve(code: np.ndarray) -> Floats:
            return np.interp(zero + unit * code, *self._curves[at]) / (self._units.values[at] * 2.0**widths.out)

        corrections: list[Wire] = []
        if address.interval.size <= 1 << max(form.base, 4):
            entries = curve(address.addresses)
        else:
            first, address = self._window(address, form.bits, codes, gains, curve)
            segments = (codes - first >> form.bits - form.base).clip(0, (1 << form.base) - 1)
            weights = np.bincount(segments, gains, 1 << form.base) + gains.mean()
            corrections, address, entries = split_table(
                address, curve(first + np.arange(1 << form.bits)), weights, form
            )
        entries = entries if at in self._factors else entries - entries.min()
        base = _Term(1, address.lookup(np.rint(entries)), widths.out, (address, entries))
        return [base, *(_Term(1, wire, widths.out) for wire in corrections)]

    @staticmethod
    def _window(
        address: Wire, bits: int, codes: Ints, gains: Floats, curve: Callable[[Ints], Floats]
    ) -> tuple[int, Wire]:
        """The 2^bits addresses that matter most, as the first of them and a wire that counts from it.

        Only the top bits are moved and clamped, which takes a few LUTs. Past its ends the table repeats an end part.
        """
        below, parts = max(bits - _WINDOW_BITS, 0), 1 << min(bits, _WINDOW_BITS)
        top, low, high = address >> below, int(codes.min()) >> below, int(codes.max()) >> below
        starts = range(max(min(low, high - parts + 1), top.interval.low), max(low, high - parts + 1) + 1)
        starts = starts[:: len(starts) // 8 + 1]
        if len(starts) > 1 and high - low >= parts:

            def loss(start: int) -> float:
                moved = ((codes >> below).clip(start, start + parts - 1) << below) + (codes & (1 << below) - 1)
                outside = moved != codes
                return float((gains[outside] * (curve(moved[outside]) - curve(codes[outside])) ** 2).sum())

            start = min(starts, key=loss)
        else:
            start = min(starts, key=lambda start: (start % parts != 0, abs(2 * start + parts - 1 - low - high)))
        top = top if top.interval.size <= 32 else top.clamp(start, start + parts - 1)
        return start << below, (top.lookup((top.addresses - start).clip(0, parts - 1)) << below) + address.wrap(below)

    def _product(self, at: int, widths: Widths) -> list[_Term]:
        """A row for each bit of the narrower factor, each cut off at the product's step."""
        factors = (self._gather(self._signals[source]) for source in self.graph.nodes[at].weights)
        narrow, wide = sorted(factors, key=lambda term: term.wire.interval.width)
        rows, exponent = narrow.wire.interval.width, narrow.exponent + wide.exponent
        if self._dsps and rows >= _ROWS_FOR_A_DSP:
            self._dsps -= 1
            return [_Term(1, narrow.wire * wide.wire << exponent - widths.out, widths.out)]
        terms = []
        for row in range(rows):
            cut, sign = (
                max(widths.out - exponent - row, 0),
                -1 if narrow.wire.interval.signed and row == rows - 1 else 1,
            )
            terms.append(_Term(sign, (narrow.wire >> row).wrap(1).select(wide.wire >> cut, 0), exponent + row + cut))
        return terms

    def _output(self, at: int, step: int) -> tuple[Wire, int]:
        terms, port = self._terms(at, step), self.setting.outputs[-1 - at]
        wanted = (self.probe.sums[at] - port.zero) / self._units.sums[at]
        lacking = float(np.mean(wanted - sum(t.sign * 2.0**t.exponent * t.wire.values(self._known) for t in terms)))
        finest = min((term.exponent for term in terms), default=step)
        if port.field and not self.setting.picks_class and finest < 0:
            lacking += 0.5 - 2.0 ** (finest - 1)  # so that cutting down to the port's step rounds
        term = min(terms, key=lambda t: (not t.table, t.exponent, -t.wire.interval.size), default=None)
        if term and term.table:
            address, entries = term.table
            mean = np.mean(term.wire.values(self._known) - entries[address.values(self._known) - address.interval.low])
            entries = entries + mean + term.sign * lacking / 2.0**term.exponent
            terms[terms.index(term)], lacking = term._replace(wire=address.lookup(np.rint(entries))), 0.0
        aligned = ((term.sign, term.wire << term.exponent - finest) for term in terms)
        return total(self._builder, aligned, round(lacking / 2.0**finest)), finest

    @staticmethod
    def _in_field(wire: Wire, exponent: int, port: Port) -> tuple[Wire, FixedFormat]:
        if port.field:
            return (wire << exponent).clamp(*port.field.codes), port.field
        field = binary_field(port.name, wire.interval, exponent)
        return wire - wire.interval.low if field.zero else wire, field
