"""Fitting a circuit to a device: which products get a DSP, which tables block RAM, which adders a shared
carry chain, and where registers go.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from f3hw.circuit.arithmetic import product_by_adders, signed_digits
from f3hw.circuit.builder import Builder, Wire
from f3hw.circuit.graph import Circuit
from f3hw.circuit.intervals import Interval
from f3hw.circuit.operations import Op
from f3hw.targets import cost
from f3hw.targets.chains import MOST_BITS, Chain, shared_chains
from f3hw.targets.family import Device, Family

# A block has to save this many cells to be worth using.
_CELLS_FOR_A_DSP = 40
_CELLS_FOR_A_RAM = 100
# Blocks are scarce, so a search for the smallest circuit counts each as this many cells.
PRICE_OF_A_DSP = 120
PRICE_OF_A_RAM = 250
_ROUTING_MARGIN = 1.2  # on the clock, since the delays are typical ones and the worst path sets the frequency


@dataclass(frozen=True)
class Mapping:
    """A circuit in which every remaining product is one DSP, and when each node is computed."""

    circuit: Circuit
    in_ram: dict[int, int]  # the tables in block RAM, and how many blocks each takes
    chains: dict[int, Chain]  # of each adder that shares one
    order: tuple[int, ...]  # of the nodes, with the operands of a whole chain before it
    stages: tuple[int, ...]  # the registers between the inputs and a node's operands
    registered: frozenset[int]  # nodes whose result appears one stage later
    latency: int
    cells: float
    area: float  # the cells, and a fair price for the blocks


def _cells_saved_by_a_dsp(a: Interval, b: Interval, device: Device) -> int:
    # A DSP's factors are both signed or both unsigned.
    widths = [factor.width + (a.signed != b.signed and not factor.signed) for factor in (a, b)]
    if max(widths) > device.family.logic.dsp_bits:
        return 0
    rows = len(signed_digits(b.low)) if b.size == 1 else min(a.width, b.width)
    return (rows - 1) * cost.adder_cells(a.width + 1, device.family)


def _dsp_products(circuit: Circuit, device: Device) -> set[int]:
    savings = {}
    for index, node in enumerate(circuit.nodes):
        if node.op is Op.MULTIPLY:
            a, b = (circuit.intervals[operand] for operand in node.operands)
            savings[index] = _cells_saved_by_a_dsp(a, b, device)
    worthwhile = [index for index, saved in savings.items() if saved >= _CELLS_FOR_A_DSP]
    return set(sorted(worthwhile, key=lambda index: -savings[index])[: device.dsps])


def _expand_products(circuit: Circuit, kept: set[int]) -> Circuit:
    """The same function, with all other products as adders."""
    builder = Builder(circuit.inputs)
    wires: list[Wire] = []
    for index, (op, operands, argument) in enumerate(circuit.nodes):
        sources = [wires[operand] for operand in operands]
        if not operands:
            wire = builder.inputs[argument] if op is Op.INPUT else builder.wire(argument)
        elif op is Op.MULTIPLY and index not in kept:
            wire = product_by_adders(*sources)
        else:
            number = builder.table(circuit.tables[argument]) if op is Op.LOOKUP else argument
            wire = builder.apply(op, *sources, argument=number)
        builder.analysis.narrow(wire.index, circuit.intervals[index])
        wires.append(wire)
    return builder.finish([wires[output] for output in circuit.outputs], circuit.states)


def _ram_tables(circuit: Circuit, cells: list[float], device: Device) -> dict[int, int]:
    """The tables that save the most cells for each block, while blocks last."""
    blocks = {}
    for index, node in enumerate(circuit.nodes):
        if node.op is Op.LOOKUP:
            address_bits = cost.address_layout(circuit.intervals[node.operands[0]])
            blocks[index] = cost.ram_blocks(address_bits, circuit.intervals[index].width, device.family)
    chosen = {}
    spare = device.rams
    for index in sorted(blocks, key=lambda index: -cells[index] / blocks[index]):
        if blocks[index] <= spare and cells[index] >= _CELLS_FOR_A_RAM * blocks[index]:
            chosen[index] = blocks[index]
            spare -= blocks[index]
    return chosen


def _is_wide_table(circuit: Circuit, index: int, family: Family) -> bool:
    op, operands, _ = circuit.nodes[index]
    return op is Op.LOOKUP and cost.address_layout(circuit.intervals[operands[0]]) > family.logic.lut_inputs


def _schedule(
    circuit: Circuit,
    order: Sequence[int],
    chains: dict[int, Chain],
    delays: list[float],
    registered: dict[int, float],
    period: float,
    family: Family,
) -> tuple[tuple[int, ...], int]:
    """Each node's stage, as soon as possible, and the latency. `registered` has the delay after a node's register.

    A wide table starts a stage if LUTs make its address. ABC would merge the two for speed, at up to twice the cells.
    """
    stages = [0] * len(order)
    arrivals = [(0, 0.0)] * len(order)  # the stage in which a result is there, and how far into the period
    from_luts = [False] * len(order)
    for index in order:
        together = [slot.node for slot in chains[index].slots] if index in chains else [index]
        operands = [operand for member in together for operand in circuit.nodes[member].operands]
        stage, time = max((arrivals[operand] for operand in operands), default=(0, 0.0))
        follows_luts = any(from_luts[operand] and arrivals[operand][0] == stage for operand in operands)
        would_merge = follows_luts and _is_wide_table(circuit, index, family)
        if time and delays[index] and (would_merge or time + delays[index] > period):
            stage += 1
            time = 0.0
        stages[index] = stage
        if index in registered:
            arrivals[index] = (stage + 1, registered[index])
        else:
            arrivals[index] = (stage, time + delays[index])
            is_adder = circuit.nodes[index].op in (Op.ADD, Op.SUBTRACT)
            from_luts[index] = not is_adder if delays[index] else follows_luts
    ends = [arrivals[output] for output in circuit.outputs]
    return tuple(stages), max(1, *(stage + (time > 0) for stage, time in ends))


def _lone_registers(
    circuit: Circuit, cells: list[float], stages: Sequence[int], registered: dict[int, float], latency: int
) -> int:
    """Bits of the pipeline, and of the registers around the core, that cannot sit behind the LUT that makes them."""
    readings: list[set[int]] = [set() for _ in stages]  # the stages in which a node is read
    dropped = [interval.width for interval in circuit.intervals]  # low bits that nothing reads
    has_luts = [count > 0 for count in cells]
    for index, (op, operands, argument) in enumerate(circuit.nodes):
        for operand in operands:
            readings[operand].add(stages[index])
            dropped[operand] = min(dropped[operand], max(-argument, 0) if op is Op.SHIFT else 0)
            has_luts[index] |= has_luts[operand] and stages[operand] == stages[index]
    for output in circuit.outputs:
        readings[output].add(latency + 1)
        dropped[output] = 0
    bits = 0
    for index, (node, zeros) in enumerate(zip(circuit.nodes, cost.trailing_zeros(circuit), strict=True)):
        if readings[index] and node.op is not Op.CONSTANT:
            ready = stages[index] + (index in registered)
            is_first_free = has_luts[index] and index not in registered and ready not in readings[index]
            depth = max(readings[index]) - ready + (node.op is Op.INPUT) - is_first_free
            bits += depth * max(circuit.intervals[index].width - max(dropped[index], zeros), 0)
    return bits


def map_circuit(circuit: Circuit, device: Device, shares_chains: bool = True) -> Mapping:
    """A circuit with state cannot be pipelined, and so has no block RAM or shared chains either."""
    if any(node.op is Op.MULTIPLY for node in circuit.nodes):
        circuit = _expand_products(circuit, _dsp_products(circuit, device))
    family = device.family
    zeros = cost.trailing_zeros(circuit)
    costs = [cost.node_cost(circuit, zeros, index, family) for index in range(len(circuit.nodes))]
    cells = [node.cells for node in costs]
    order: Sequence[int] = range(len(costs))
    if circuit.states:
        return Mapping(circuit, {}, {}, tuple(order), (0,) * len(costs), frozenset(), 1, sum(cells), sum(cells))

    in_ram = _ram_tables(circuit, cells, device)
    timing = family.delays
    period = 1000 / (device.clock * device.slowness * _ROUTING_MARGIN) - timing.register
    delays = [node.delay for node in costs]
    chains = {}
    if shares_chains and cost.shares_chains(family):
        most_bits = min(int((period - timing.carry_entry) / timing.carry_bit), MOST_BITS)
        shared, order = shared_chains(circuit, zeros, cells, most_bits, family)
        for chain in shared:
            whole = cost.adder(chain.length, family)
            for slot in chain.slots:
                chains[slot.node] = chain
                cells[slot.node] = whole.cells / len(chain.slots)
                delays[slot.node] = whole.delay

    registered = {}
    block_price = 0
    for index, node in enumerate(circuit.nodes):
        if node.op is Op.MULTIPLY:
            # Yosys miscompiles an iCE40 DSP whose product shares a register, so each has one to itself.
            registered[index] = 0.0
            delays[index] = timing.dsp
            block_price += PRICE_OF_A_DSP
        elif index in in_ram:
            registered[index] = timing.ram_data
            delays[index] = timing.ram_address
            block_price += PRICE_OF_A_RAM * in_ram[index]
        elif cost.is_gate(circuit, index):
            registered[index] = 0.0
    stages, latency = _schedule(circuit, order, chains, delays, registered, period, family)
    logic = sum(count for index, count in enumerate(cells) if index not in registered)
    if family.logic.cells_per_register:
        logic += family.logic.cells_per_register * _lone_registers(circuit, cells, stages, registered, latency)
    area = logic + block_price
    return Mapping(circuit, in_ram, chains, tuple(order), stages, frozenset(registered), latency, logic, area)
