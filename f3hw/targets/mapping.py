"""Fitting a circuit to a device: which products get a DSP, which tables block RAM, which adders a shared
carry chain, and where registers go.
"""

from dataclasses import dataclass

from f3hw.circuit.arithmetic import product_by_adders, signed_digits
from f3hw.circuit.builder import Builder, Wire
from f3hw.circuit.graph import Circuit
from f3hw.circuit.intervals import Interval
from f3hw.circuit.operations import Op
from f3hw.targets import cost
from f3hw.targets.chains import Chain, Turns, shared_chains, sharing_slots
from f3hw.targets.family import Device
from f3hw.targets.pipeline import lone_registers, schedule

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


def map_circuit(circuit: Circuit, device: Device, shares_chains: bool = True) -> Mapping:
    """A circuit with state cannot be pipelined, and so has no block RAM or shared chains either."""
    if any(node.op is Op.MULTIPLY for node in circuit.nodes):
        circuit = _expand_products(circuit, _dsp_products(circuit, device))
    family = device.family
    zeros = cost.trailing_zeros(circuit)
    costs = [cost.node_cost(circuit, zeros, index, family) for index in range(len(circuit.nodes))]
    cells = [node.cells for node in costs]
    if circuit.states:
        return Mapping(circuit, {}, {}, (0,) * len(costs), frozenset(), 1, sum(cells), sum(cells))

    in_ram = _ram_tables(circuit, cells, device)
    timing = family.delays
    period = 1000 / (device.clock * device.slowness * _ROUTING_MARGIN) - timing.register
    delays = [node.delay for node in costs]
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
    turns = Turns.of(period, family)
    slots = sharing_slots(circuit, zeros, turns) if shares_chains and cost.shares_chains(family) else {}
    planned = schedule(circuit, slots, delays, registered, period, family)
    chains = {}
    for chain in shared_chains(circuit, planned.turns, cells, turns.most_bits, family):
        for slot in chain.slots:
            chains[slot.node] = chain
            cells[slot.node] = cost.adder_cells(chain.length, family) / len(chain.slots)
    logic = sum(count for index, count in enumerate(cells) if index not in registered)
    if family.logic.cells_per_register:
        logic += family.logic.cells_per_register * lone_registers(circuit, cells, registered, planned)
    area = logic + block_price
    return Mapping(circuit, in_ram, chains, planned.stages, frozenset(registered), planned.latency, logic, area)
