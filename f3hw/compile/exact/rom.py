"""The plainest rival of any circuit: one table, addressed by the top bits of every input."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import floor, log2

import numpy as np

from f3hw import limits
from f3hw.arrays import Floats, Ints
from f3hw.circuit.builder import Builder
from f3hw.circuit.fixed import FixedModel
from f3hw.circuit.formats import FixedFormat, decode, encode
from f3hw.circuit.graph import Circuit
from f3hw.circuit.interpreter import run
from f3hw.circuit.intervals import Interval
from f3hw.compile.acceptance import Design, area_of
from f3hw.compile.fit_target import FitTarget
from f3hw.compile.job import Job, Lowered
from f3hw.compile.ports import binary_format
from f3hw.numerics.isotonic import direction_of, rising
from f3hw.targets.family import Device

_MOST_ADDRESS_BITS = 14  # a deeper table outgrows every block RAM
_MOST_INPUTS = 8  # more would get under two address bits each
_ADDRESSES_TRIED = 2  # the shortest that can keep the budget, and the next, whose entries may be coarser
_OUTPUT_STEPS = (0.7, 0.35, 0.15, 0.02)  # as shares of the step whose rounding would take the whole budget


def _first_codes(inputs: Sequence[FixedFormat], kept: Ints) -> Ints:
    """For each address, the lowest code of each input that has it. The first input is in the lowest bits."""
    addresses = np.arange(1 << kept.sum())
    columns = []
    for port, bits in zip(inputs, kept.tolist(), strict=True):
        pattern = (addresses % (1 << bits)) << (port.width - bits)
        columns.append((pattern - port.codes.low) % port.codes.size + port.codes.low)  # two's complement
        addresses = addresses >> bits
    return np.column_stack(columns)


def _rom(inputs: Sequence[FixedFormat], kept: Ints, entries: Ints) -> Circuit:
    """`kept` is how many top bits of each input join the address, and `entries` is (address, output)."""
    builder = Builder([port.codes for port in inputs])
    address = builder.wire(0)
    place = 0
    for wire, port, bits in zip(builder.inputs, inputs, kept.tolist(), strict=True):
        address += (wire >> (port.width - bits)).wrap(bits) << place
        place += bits
    return builder.finish([address.lookup(column) for column in entries.T])


def as_rom_if_smaller(fixed: FixedModel, device: Device) -> FixedModel:
    """The same function on every code."""
    widths = np.array([port.width for port in fixed.inputs])
    if widths.sum() > _MOST_ADDRESS_BITS:
        return fixed
    rom = _rom(fixed.inputs, widths, fixed.run(_first_codes(fixed.inputs, widths)))
    if area_of(rom, device) >= area_of(fixed.circuit, device):
        return fixed
    return replace(fixed, circuit=rom, about=f"{fixed.about}, as a plain ROM, which is smaller")


class RomStrategy:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._widths = np.array([port.width for port in job.inputs])

    def propose(self, target: FitTarget, area_to_beat: float) -> FixedModel | None:
        job = self._job
        if len(job.inputs) > _MOST_INPUTS or job.precision.scores or job.has_gaps:  # a short address moves a gap
            return None
        codes = encode(job.inputs, target.x)
        designs = []
        for kept in self._addresses(target, codes):
            values = self._monotonic(kept, self._cell_values(target, kept, _first_codes(job.inputs, kept)))
            for share in _OUTPUT_STEPS:
                outputs = self._output_formats(values, share * np.sqrt(12 * target.mse_aim))
                circuit = _rom(job.inputs, kept, encode(outputs, values))
                lowered = Lowered(circuit, outputs, run(circuit, codes))
                designs.append(Design(lowered, area_of(circuit, job.device), target.budget_ratio(lowered.values)))
        if not designs:
            return None
        best = min(reversed(designs), key=lambda design: design.rank)  # of equals, the most exact
        return job.fixed(best.lowered, "imitated by a plain ROM")

    def _cell_values(self, target: FitTarget, kept: Ints, codes: Ints) -> Floats:
        """The outputs for the cells that hold these codes. A cell outside the trained range repeats the edge's."""
        job = self._job
        dropped = self._widths - kept
        lows, highs = np.transpose(job.domain.limits)
        cells = codes.clip(lows, highs) >> dropped
        first = (cells << dropped).clip(lows, highs)
        last = (((cells + 1) << dropped) - 1).clip(lows, highs)
        values = job.teacher.evaluate(decode(job.inputs, (first + last) / 2))
        if job.domain.is_listed:  # the rows know better than the model
            shape = (highs >> dropped) - (lows >> dropped) + 1
            of_codes, of_rows = (
                np.ravel_multi_index(tuple((part - (lows >> dropped)).T), shape)
                for part in (cells, encode(job.inputs, target.x) >> dropped)
            )
            counts = np.bincount(of_rows, minlength=shape.prod())[of_codes, None]
            sums = np.column_stack([np.bincount(of_rows, column, shape.prod()) for column in target.y.T])
            values = np.where(counts > 0, sums[of_codes] / np.maximum(counts, 1), values)
        signature = job.model.signature
        return signature.class_column(values.argmax(axis=1)) if signature.classes else values

    def _monotonic(self, kept: Ints, values: Floats) -> Floats:
        if not self._job.monotonic:
            return values
        order = np.lexsort(_first_codes(self._job.inputs, kept).T[::-1])
        for column in values.T:
            grid = column[order].reshape(1 << kept)
            for axis in self._job.monotonic:
                sign = direction_of(grid, axis)
                grid = sign * rising(sign * grid, axis)
            column[order] = grid.ravel()
        return values

    def _addresses(self, target: FitTarget, codes: Ints) -> Iterator[Ints]:
        """Add one bit at a time, of the input where it helps most. Yields the addresses that keep the target."""
        kept = np.zeros(len(self._widths), dtype=int)
        found = 0
        most = limits.TABLE_ADDRESS_BITS if self._job.domain.is_listed else _MOST_ADDRESS_BITS
        while found < _ADDRESSES_TRIED and kept.sum() < min(most, self._widths.sum()):
            wider = [kept + bit for bit in np.eye(len(kept), dtype=int) if (kept + bit <= self._widths).all()]
            ratios = [target.budget_ratio(self._cell_values(target, bits, codes)) for bits in wider]
            kept = wider[int(np.argmin(ratios))]
            if min(ratios) <= 1:
                found += 1
                yield kept

    def _output_formats(self, values: Floats, steps: Floats) -> tuple[FixedFormat, ...]:
        formats = []
        for number, variable in enumerate(self._job.model.signature.outputs):
            exponent = floor(log2(steps[number]))
            codes = np.floor(values[:, number] / 2.0**exponent + 0.5)
            chosen = binary_format(variable.name, Interval(int(codes.min()), int(codes.max())), exponent)
            formats.append(self._job.outputs[number] or chosen)
        return tuple(formats)
