"""What a circuit's operations cost on a device, in cells and in nanoseconds, as measured with nextpnr."""

from functools import lru_cache
from math import ceil

import numpy as np

from f3hw.circuit.graph import Circuit
from f3hw.circuit.intervals import Interval
from f3hw.circuit.operations import Op, Table
from f3hw.targets.devices import ECP5, Family

REGISTER_NS = 1.0
RAM_NS = 6.0
DSP_NS = 6.0
_LUT_NS = 0.9


def trailing_zeros(circuit: Circuit) -> list[int]:
    """For each node, how many low bits are sure to be 0. Adders skip them."""
    zeros: list[int] = []
    for op, operands, argument in circuit.nodes:
        own = [zeros[at] for at in operands]
        match op:
            case Op.CONSTANT:
                zeros.append((argument & -argument).bit_length() - 1 if argument else 64)
            case Op.SHIFT:
                zeros.append(max(own[0] + argument, 0))
            case Op.ADD | Op.SUBTRACT | Op.MIN | Op.MAX | Op.SELECT:
                zeros.append(min(own[-2:]))
            case _:
                zeros.append(0)
    return zeros


def adder_start(circuit: Circuit, zeros: list[int], index: int) -> int | None:
    """The lowest bit that a sum or a difference must compute, or None if it is mere wiring or inversion."""
    op, (a, b), _ = circuit.nodes[index]
    left, right = circuit.intervals[a], circuit.intervals[b]
    if op is Op.SUBTRACT:
        inverts = left.size == 1 and left.low & (left.low + 1) == 0 and right.within(Interval(0, left.low))
        return None if inverts else zeros[b]
    apart = any(narrow.within(Interval.of_width(zeros[wide])) for narrow, wide in ((left, b), (right, a)))
    return None if apart else max(zeros[a], zeros[b])


def address_layout(address: Interval) -> int:
    """How many low bits tell a table's addresses apart. No adder has to move the first one to 0."""
    return max((address.size - 1).bit_length(), 1)


@lru_cache(maxsize=4096)
def rom_image(table: Table, address: Interval) -> np.ndarray:
    """A table's entries by the low bits of their address. Those that cannot occur copy one that simplifies."""
    size = 1 << address_layout(address)
    image, known = np.zeros(size, dtype=np.int64), np.zeros(size, dtype=bool)
    places = np.arange(address.low, address.high + 1)
    image[places % size], known[places % size] = np.array(table.entries)[places - table.first], True
    for bit in range(address_layout(address)):
        twins = np.arange(size) ^ 1 << bit
        copies = ~known & known[twins]
        image[copies], known[copies] = image[twins[copies]], True
    return image


def table_cells(image: np.ndarray, family: Family) -> float:
    """LUTs for a ROM in logic: each distinct output bit is a tree over the address bits that it depends on."""
    width = Interval(int(image.min()), int(image.max())).width
    bits = np.unique(image[None, :] >> np.arange(width)[:, None] & 1, axis=0)
    places = np.arange(len(image))
    flips = np.array([(bits != bits[:, places ^ 1 << bit]).any(axis=1) for bit in range(len(image).bit_length() - 1)])
    support = flips.sum(axis=0)
    per_leaf = 1.0 if family is ECP5 else 1.5
    return float(np.where(support > 4, per_leaf * 2.0 ** (support - 4), support > 1).sum())


def adder_cells(bits: int, family: Family) -> int:
    return bits + bits % 2 * (family is ECP5) + family.carry_overhead if bits > 3 else max(2 * bits - 2, 0)


def ram_blocks(address_bits: int, width: int, family: Family) -> int:
    return min(ceil(width / bits) << max(address_bits - depth, 0) for depth, bits in family.ram_shapes)


def is_gate(circuit: Circuit, index: int) -> bool:
    """Whether a node only passes or zeroes a value, which a register's reset does for free."""
    op, operands, _ = circuit.nodes[index]
    return op is Op.SELECT and Interval(0, 0) in (circuit.intervals[at] for at in operands[1:])


def node_cost(circuit: Circuit, zeros: list[int], index: int, family: Family) -> tuple[float, float]:
    """Cells and delay of one node in logic."""
    op, operands, argument = circuit.nodes[index]
    width, sources = circuit.intervals[index].width, [circuit.intervals[at] for at in operands]
    match op:
        case Op.ADD | Op.SUBTRACT:
            start = adder_start(circuit, zeros, index)
            if start is None:
                return (width, _LUT_NS) if op is Op.SUBTRACT else (0, 0)
            return adder_cells(width - start, family), 1.7 + 0.04 * (width - start)
        case Op.MIN | Op.MAX | Op.LESS:
            compared = max(source.width for source in sources)
            selects = (width, _LUT_NS) if op is not Op.LESS else (0, 0)
            if Interval(0, 0) in sources[1:]:
                return selects
            if sources[1].size == 1:
                return selects[0] + compared // 3, selects[1] + 1.7
            return selects[0] + adder_cells(compared, family), selects[1] + 1.7 + 0.04 * compared
        case Op.SELECT:
            return width, _LUT_NS
        case Op.LOOKUP:
            bits = address_layout(sources[0])
            delay = _LUT_NS + 0.55 * max(bits - 4, 0) + 0.5 * max(bits - 7, 0)
            return table_cells(rom_image(circuit.tables[argument], sources[0]), family), delay
    return 0, 0
