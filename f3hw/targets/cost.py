"""The cost model: what a circuit's operations take on a family, in cells and nanoseconds, as nextpnr counts them."""

from functools import lru_cache
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from f3hw.arrays import Floats, Ints
from f3hw.circuit.graph import Circuit
from f3hw.circuit.intervals import Interval
from f3hw.circuit.operations import Op, Table
from f3hw.targets.family import Family

_SHORTEST_CARRY_CHAIN = 4  # Yosys makes shorter adders of LUTs
BITS_COMPARED_BY_A_CELL = 3  # with a constant
_CLUSTER_ADDRESS_BITS = 7  # a larger table spans several clusters of LUTs
_CLUSTER_JOINS = 1.1  # about what the multiplexers between clusters add to a table whose entries are not known yet
_ADDERS_IN_A_CHAIN = 2.5  # on average, in the circuits of smooth functions
_WASTED_BITS = 0.5  # a range fills its top bit only in part


class Cost(NamedTuple):
    cells: float = 0
    delay: float = 0


def adder_cells(bits: int, family: Family) -> int:
    if bits < _SHORTEST_CARRY_CHAIN:
        return max(2 * bits - 2, 0)
    granule = family.logic.carry_granule
    return ceil(bits / granule) * granule + family.logic.carry_overhead


def shares_chains(family: Family) -> bool:
    """Whether a carry chain's overhead is more than the guard bit between two adders in one chain."""
    return family.logic.carry_overhead > 1


def chain_overhead(family: Family, adders: float) -> float:
    """`adder_cells` less the bits, averaged over widths, for each of this many adders that may share a chain."""
    overhead = family.logic.carry_overhead + (family.logic.carry_granule - 1) / 2
    return overhead / adders if shares_chains(family) else overhead


def mean_adder_overhead(family: Family) -> float:
    """In a small circuit, and for widths that are not whole numbers yet."""
    return chain_overhead(family, _ADDERS_IN_A_CHAIN) + _WASTED_BITS


def table_bit_cells(address_bits: Any, family: Family) -> Floats:
    """One output bit of a table: a LUT, or a tree of them."""
    beyond = address_bits - family.logic.lut_inputs
    return np.where(beyond > 0, family.logic.cells_per_lut * 2.0**beyond, 1.0)


def mean_table_bit_cells(address_bits: int, family: Family) -> float:
    """`table_bit_cells` of a table whose entries are not known yet."""
    joins = _CLUSTER_JOINS if address_bits > _CLUSTER_ADDRESS_BITS else 1
    return float(table_bit_cells(address_bits, family)) * joins


def table_cells(image: Ints, family: Family) -> float:
    """A ROM in logic: each distinct output bit is a table of the address bits that it depends on."""
    width = Interval(int(image.min()), int(image.max())).width
    columns = np.unique((image[None, :] >> np.arange(width)[:, None]) & 1, axis=0)
    addresses = np.arange(len(image))
    support = np.zeros(len(columns), dtype=int)
    for bit in range(len(image).bit_length() - 1):
        support += (columns != columns[:, addresses ^ (1 << bit)]).any(axis=1)
    return float(table_bit_cells(support[support > 1], family).sum())


def ram_blocks(address_bits: int, width: int, family: Family) -> int:
    return min(ceil(width / bits) << max(address_bits - depth, 0) for depth, bits in family.logic.ram_shapes)


def trailing_zeros(circuit: Circuit) -> list[int]:
    """For each node, how many low bits are sure to be 0. Adders skip them."""
    zeros: list[int] = []
    for op, operands, argument in circuit.nodes:
        match op:
            case Op.CONSTANT:
                zeros.append((argument & -argument).bit_length() - 1 if argument else 64)
            case Op.SHIFT:
                zeros.append(max(zeros[operands[0]] + argument, 0))
            case Op.ADD | Op.SUBTRACT | Op.MIN | Op.MAX | Op.SELECT:
                zeros.append(min(zeros[operand] for operand in operands[-2:]))
            case _:
                zeros.append(0)
    return zeros


def adder_start(circuit: Circuit, zeros: list[int], index: int) -> int | None:
    """The lowest bit that a sum or a difference must compute, or None if it is mere wiring or inversion."""
    op, (a, b), _ = circuit.nodes[index]
    left, right = circuit.intervals[a], circuit.intervals[b]
    if op is Op.SUBTRACT:
        is_all_ones = left.size == 1 and (left.low & (left.low + 1)) == 0
        return None if is_all_ones and right.within(Interval(0, left.low)) else zeros[b]
    is_disjoint = left.within(Interval.of_width(zeros[b])) or right.within(Interval.of_width(zeros[a]))
    return None if is_disjoint else max(zeros[a], zeros[b])


def address_layout(address: Interval) -> int:
    """How many low bits tell a table's addresses apart. No adder has to move the first one to 0."""
    return max((address.size - 1).bit_length(), 1)


@lru_cache(maxsize=4096)
def rom_image(table: Table, address: Interval) -> Ints:
    """A table's entries by the low bits of their address. Those that cannot occur copy one that simplifies."""
    size = 1 << address_layout(address)
    addresses = np.arange(address.low, address.high + 1)
    image = np.zeros(size, dtype=np.int64)
    image[addresses % size] = np.array(table.entries)[addresses - table.first]
    is_filled = np.zeros(size, dtype=bool)
    is_filled[addresses % size] = True
    for bit in range(address_layout(address)):
        twins = np.arange(size) ^ (1 << bit)
        copies = ~is_filled & is_filled[twins]
        image[copies] = image[twins[copies]]
        is_filled[copies] = True
    return image


def is_gate(circuit: Circuit, index: int) -> bool:
    """Whether a node only passes or zeroes a value, which a register's reset does for free."""
    op, operands, _ = circuit.nodes[index]
    return op is Op.SELECT and Interval(0, 0) in (circuit.intervals[operand] for operand in operands[1:])


def is_clamp(circuit: Circuit, index: int) -> bool:
    """Whether a node puts a constant ceiling on a value that has just got a constant floor."""
    op, operands, _ = circuit.nodes[index]
    if op is not Op.MIN or circuit.nodes[operands[0]].op is not Op.MAX:
        return False
    floor = circuit.intervals[circuit.nodes[operands[0]].operands[1]]
    ceiling = circuit.intervals[operands[1]]
    return floor.size == ceiling.size == 1 and floor.low <= ceiling.low


def adder(bits: int, family: Family) -> Cost:
    return Cost(adder_cells(bits, family), family.delays.carry_entry + family.delays.carry_bit * bits)


def _comparator(left: Interval, right: Interval, family: Family) -> Cost:
    bits = max(left.width, right.width)
    if right == Interval(0, 0):
        return Cost()  # the sign bit
    if right.size == 1:
        return Cost(bits // BITS_COMPARED_BY_A_CELL, family.delays.carry_entry)
    return adder(bits, family)


def _table(table: Table, address: Interval, family: Family) -> Cost:
    bits = address_layout(address)
    delay = family.delays.lut + family.delays.wide_mux * max(bits - family.logic.lut_inputs, 0)
    delay += family.delays.long_route * max(bits - _CLUSTER_ADDRESS_BITS, 0)
    return Cost(table_cells(rom_image(table, address), family), delay)


def node_cost(circuit: Circuit, zeros: list[int], index: int, family: Family) -> Cost:
    """Of one node in logic."""
    op, operands, argument = circuit.nodes[index]
    sources = [circuit.intervals[operand] for operand in operands]
    width = circuit.intervals[index].width
    lut_for_each_bit = Cost(width, family.delays.lut)
    match op:
        case Op.ADD | Op.SUBTRACT:
            start = adder_start(circuit, zeros, index)
            if start is not None:
                return adder(width - start, family)
            return lut_for_each_bit if op is Op.SUBTRACT else Cost()
        case Op.LESS:
            return _comparator(sources[0], sources[1], family)
        case Op.MIN | Op.MAX:
            comparator = _comparator(sources[0], sources[1], family)
            multiplexers = 0 if is_clamp(circuit, index) else width  # a clamp's ceiling shares its floor's
            return Cost(multiplexers + comparator.cells, family.delays.lut + comparator.delay)
        case Op.SELECT:
            return lut_for_each_bit
        case Op.LOOKUP:
            return _table(circuit.tables[argument], sources[0], family)
    return Cost()
