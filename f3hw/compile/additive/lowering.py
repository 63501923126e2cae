"""From sums of tables to a circuit."""

from collections.abc import Sequence
from math import log2
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Ints
from f3hw.circuit.arithmetic import best_class, signed_sum, total
from f3hw.circuit.builder import Builder, Wire
from f3hw.circuit.formats import FixedFormat
from f3hw.circuit.graph import Circuit
from f3hw.circuit.intervals import Interval
from f3hw.compile.additive.fields import Field
from f3hw.compile.additive.inputs import Input
from f3hw.compile.additive.losses import BIAS_PLACES
from f3hw.compile.additive.model import TableSums, Term
from f3hw.compile.job import Job
from f3hw.compile.ports import binary_format, score_name
from f3hw.models.model import LOGITS_PER_SCORE
from f3hw.targets import cost


class Scale(NamedTuple):
    """An output, or a class's logit, is zero + step × its sum."""

    zero: float
    step: float


class _Table(NamedTuple):
    address: Wire
    entries: Ints
    shift: int


class Lowering:
    def __init__(self, job: Job, inputs: Sequence[Input], scales: Sequence[Scale], sums: TableSums) -> None:
        self._job = job
        self._inputs = inputs
        self._scales = scales
        self._sums = sums
        self._family = job.device.family
        self._builder = Builder([port.codes for port in job.inputs])
        self._finest_shifts: dict[int, int] = {}  # at which each input enters a sum
        for field in (field for term in sums.terms for field in term.fields if field["bits"] and field["addends"] > 1):
            for number, shift, _ in _addends(field):
                self._finest_shifts[number] = min(shift, self._finest_shifts.get(number, shift))

    def finish(self) -> tuple[Circuit, tuple[FixedFormat, ...]]:
        if self._job.model.signature.classes:
            ports = self._class_ports()
        else:
            ports = [self._number_port(number) for number in range(len(self._scales))]
        wires, formats = zip(*ports, strict=True)
        return self._builder.finish(wires), formats

    def _clamped(self, wire: Wire, low: int, high: int) -> Wire:
        if self._fits_a_lut(wire) and not wire.interval.within(Interval(low, high)):
            return wire.lookup(wire.addresses.clip(low, high))
        return wire.clamp(low, high)

    def _fits_a_lut(self, wire: Wire) -> bool:
        return cost.address_layout(wire.interval) <= self._family.logic.lut_inputs

    def _held(self, number: int, shift: int) -> Wire:
        """The search's code >> shift. All sums share one clamp of an input."""
        entry = self._inputs[number]
        finest = self._finest_shifts[number]
        wire, offset, limits = entry.unheld(self._builder.inputs[entry.number], finest)
        return (self._clamped(wire, *limits) - offset) >> (shift - finest)

    def _digit(self, field: Field) -> tuple[Wire, Ints]:
        """An unsigned wire of the field's bits, and the digit that each of its values stands for."""
        bits = int(field["bits"])
        addends = _addends(field)
        if len(addends) == 1:  # whose window holds it to the trained range as well
            number, shift, _ = addends[0]
            entry = self._inputs[number]
            wire, offset, limits = entry.unheld(self._builder.inputs[entry.number], shift)
        else:
            sides = [[(1, self._held(*addend[:2])) for addend in addends if addend[2] == sign] for sign in (1, -1)]
            positive, negative = (signed_sum(self._builder, side)[1] for side in sides)
            wire = (positive - negative) >> int(field["guard"])
            offset = 0
            limits = wire.interval
        first = int(field["low"]) + offset
        low, high = np.clip([first, first + (1 << bits) - 1], *limits).tolist()

        def digits_of(values: Ints) -> Ints:
            return (values.clip(low, high) - first).clip(0, (1 << bits) - 1)

        if wire.interval.size <= 1 << bits:  # the table can repeat its edges
            values = wire.addresses
        elif high - low <= 1:
            return wire.less(high), digits_of(np.array([high, low]))
        elif self._fits_a_lut(wire):
            return wire.lookup(digits_of(wire.addresses)), np.arange(1 << bits)
        else:
            values = np.arange(low, high + 1)
            wire = wire.clamp(low, high)
        # The low bits tell the window's values apart, so no adder has to move it to 0.
        return wire.wrap(bits), digits_of(values[0] + (np.arange(1 << bits) - values[0]) % (1 << bits))

    def _table(self, term: Term, least_shift: int) -> _Table:
        address = self._builder.wire(0)
        searched = np.zeros(1, dtype=int)  # for each address, the one that the search knows it by
        for field in term.fields[term.fields["bits"] > 0]:
            wire, digits = self._digit(field)
            address = (address << (len(digits).bit_length() - 1)) + wire
            searched = ((searched[:, None] << int(field["bits"])) + digits).ravel()
        return _Table(address, term.codes[searched[address.addresses]], term.shift - least_shift)

    def _cells_to_absorb(self, table: _Table, constant: int) -> float:
        image = np.resize(table.entries << table.shift, 1 << cost.address_layout(table.address.interval))
        return cost.table_cells(image + constant, self._family) - cost.table_cells(image, self._family)

    def _sum(self, number: int, least_shift: int, constant: int) -> Wire:
        """In steps of 2^least_shift. The widest table takes in the constant, if that is cheaper than an adder."""
        tables = [self._table(term, least_shift) for term in self._sums.terms if term.number == number]
        tables.sort(key=lambda table: int(table.entries.max()) << table.shift)
        wires = [table.address.lookup(table.entries) << table.shift for table in tables]
        if tables and constant:
            widest = tables[-1]
            adder_bits = (sum(wire.interval.high for wire in wires) + abs(constant)).bit_length()
            if self._cells_to_absorb(widest, constant) < adder_bits:
                wires[-1] = widest.address.lookup(widest.entries + (constant >> widest.shift)) << widest.shift
                wires[-1] += constant % (1 << widest.shift)
                constant = 0
        return total(self._builder, [(1, wire) for wire in wires], constant)

    def _number_port(self, number: int) -> tuple[Wire, FixedFormat]:
        zero, step = self._scales[number]
        least_shift = min((term.shift for term in self._sums.terms if term.number == number), default=0)
        lowest = zero + step * self._sums.biases[number]
        step *= 1 << least_shift
        port = self._job.outputs[number]
        if port is None:
            wire = self._sum(number, least_shift, round(lowest / step))
            port = binary_format(self._job.model.signature.outputs[number].name, wire.interval, round(log2(step)))
            return wire - round(port.zero / step), port
        places = round(log2(step / port.scale))
        lowest += port.scale / 2 - port.zero  # so that rounding down rounds to the nearest code
        whole, fraction = divmod(lowest / step, 1)
        wire = (self._sum(number, least_shift, int(whole)) << places) + int(fraction * 2.0**places)
        return wire.clamp(*port.codes), port

    def _class_ports(self) -> list[tuple[Wire, FixedFormat]]:
        """The biases' fractions set the order of the tournament, in which the first among equals wins."""
        signature = self._job.model.signature
        least_shift = min((term.shift for term in self._sums.terms), default=0)
        places = least_shift + BIAS_PLACES
        biases = np.rint(self._sums.biases * 2**BIAS_PLACES).astype(int)
        with_tables = sorted({term.number for term in self._sums.terms}) or [0]
        wholes, fractions = np.divmod(biases - biases[with_tables].min(), 1 << places)
        scores = [self._sum(number, least_shift, int(whole)) for number, whole in enumerate(wholes)]
        order = np.argsort(-fractions, kind="stable")
        best = best_class([scores[index] for index in order], [signature.class_codes[index] for index in order])
        port = self._job.outputs[0]
        assert port
        ports = [(best, port)]
        if self._job.precision.scores:
            exponent = round(log2(self._scales[0].step / LOGITS_PER_SCORE)) - BIAS_PLACES
            wires = [(score << places) + int(fraction) for score, fraction in zip(scores, fractions, strict=True)]
            codes = Interval(min(wire.interval.low for wire in wires), max(wire.interval.high for wire in wires))
            for wire, label in zip(wires, signature.classes, strict=True):
                ports.append((wire, binary_format(score_name(label), codes, exponent)))
        return ports


def _addends(field: Field) -> list[tuple[int, int, int]]:
    """Each one's input, shift and sign, in an order that lets equal sums share their adders."""
    count = field["addends"]
    columns = field["inputs"][:count], field["shifts"][:count] - field["guard"], field["signs"][:count]
    return sorted(map(tuple, np.transpose(columns).tolist()))
