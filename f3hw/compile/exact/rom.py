"""The plainest rival of any circuit: one table, addressed by the top bits of every input."""

from collections.abc import Callable, Iterator, Sequence
from math import floor, log2

import numpy as np

from f3hw.arrays import Floats, Ints
from f3hw.circuit.builder import Builder
from f3hw.circuit.formats import FixedFormat, decode, encode
from f3hw.circuit.intervals import Interval
from f3hw.compile.fit_target import Brief
from f3hw.compile.ports import binary_field
from f3hw.compile.search.lowering import Lowered

_MOST_ADDRESS_BITS = 13
_MOST_INPUTS = 8


def roms(
    predict: Callable[[Floats], Floats],
    brief: Brief,
    inputs: Sequence[FixedFormat],
    outputs: Sequence[FixedFormat | str],
) -> Iterator[Lowered]:
    """Tables that may keep the budget. An output is a field, or the name of one that is still to be chosen."""
    codes, widths = encode(inputs, brief.x), np.array([field.width for field in inputs])

    def at_centres(kept: Ints, of: Ints) -> Floats:
        dropped = widths - kept
        return predict(decode(inputs, (of >> dropped << dropped) + (2.0**dropped - 1) / 2))

    kept, found = np.zeros(len(inputs), dtype=int), 0
    while len(inputs) <= _MOST_INPUTS and found < 2 and kept.sum() < min(_MOST_ADDRESS_BITS, widths.sum()):
        wider = [kept + step for step in np.eye(len(inputs), dtype=int) if (kept + step <= widths).all()]
        load, kept = min(((brief.load(at_centres(own, codes)), own) for own in wider), key=lambda pair: pair[0])
        if load <= 1:
            found += 1
            for fineness in (0.7, 0.35, 0.15, 0.02):
                yield _rom(lambda of: at_centres(kept, of), kept, inputs, outputs, brief, fineness)  # noqa: B023


def _rom(
    predict: Callable[[Ints], Floats],
    kept: Ints,
    inputs: Sequence[FixedFormat],
    outputs: Sequence[FixedFormat | str],
    brief: Brief,
    fineness: float,
) -> Lowered:
    builder, places = Builder([field.codes for field in inputs]), np.cumsum(kept) - kept
    address, columns = builder.wire(0), []
    for wire, field, bits, place in zip(builder.inputs, inputs, kept.tolist(), places.tolist(), strict=True):
        address += (wire >> field.width - bits).wrap(bits) << place
        top = np.arange(1 << kept.sum()) >> place & (1 << bits) - 1
        columns.append(((top << field.width - bits) - field.codes.low) % field.codes.size + field.codes.low)
    fields, values = [], predict(np.column_stack(columns))
    for output, column, allowance in zip(outputs, values.T, brief.allowance, strict=False):
        exponent = floor(log2(fineness * np.sqrt(12 * allowance)))
        ends = Interval(floor(column.min() / 2.0**exponent + 0.5), floor(column.max() / 2.0**exponent + 0.5))
        fields.append(output if isinstance(output, FixedFormat) else binary_field(output, ends, exponent))
    entries = encode(fields, values)
    wires = [address.lookup(column) for column in entries.T]
    known = dict(zip((wire.index for wire in builder.inputs), encode(inputs, brief.x).T.copy(), strict=True))
    return Lowered(builder.finish(wires), tuple(fields), np.column_stack([wire.values(known) for wire in wires]))
