"""Fitting a circuit to a device: which products get a DSP, which tables block RAM, and where registers go."""

from dataclasses import dataclass

from f3hw.circuit.arithmetic import product_by_adders, signed_digits
from f3hw.circuit.builder import Builder, Wire
from f3hw.circuit.graph import Circuit
from f3hw.circuit.operations import Op
from f3hw.targets import cost
from f3hw.targets.devices import Device

# A block has to save this many cells to be worth using.
_CELLS_FOR_A_DSP = 40
_CELLS_FOR_A_RAM = 100
# Blocks are scarce, so a search for the smallest circuit counts each as this many cells.
_PRICE_OF_A_DSP = 120
_PRICE_OF_A_RAM = 250
_ROUTING_MARGIN = 1.2
_RAM_ADDRESS_NS = 1.5


@dataclass(frozen=True)
class Mapping:
    """A circuit in which every remaining product is one DSP, and when each node is computed."""

    circuit: Circuit
    in_ram: dict[int, int]  # the tables in block RAM, and how many blocks each takes
    stages: tuple[int, ...]  # the registers between the inputs and a node's operands
    registered: frozenset[int]  # nodes whose result appears one stage later
    latency: int
    cells: float
    area: float  # the cells, and a fair price for the blocks


def _dsp_products(circuit: Circuit, device: Device) -> set[int]:
    savings = {}
    for index, node in enumerate(circuit.nodes):
        if node.op is Op.MULTIPLY:
            a, b = (circuit.intervals[at] for at in node.operands)
            mixed = a.signed != b.signed
            rows = len(signed_digits(b.low)) if b.size == 1 else min(a.width, b.width)
            saved = (rows - 1) * cost.adder_cells(a.width + 1, device.family)
            fits = all(side.width + (mixed and not side.signed) <= device.family.dsp_bits for side in (a, b))
            if fits and saved >= _CELLS_FOR_A_DSP:
                savings[index] = saved
    return set(sorted(savings, key=lambda index: -savings[index])[: device.dsps])


def _expand_products(circuit: Circuit, kept: set[int]) -> Circuit:
    """The same function, with all other products as adders."""
    builder = Builder(circuit.inputs)
    wires: list[Wire] = []
    for index, (op, operands, argument) in enumerate(circuit.nodes):
        sources = [wires[at] for at in operands]
        if not operands:
            wire = builder.inputs[argument] if op is Op.INPUT else builder.wire(argument)
        elif op is Op.MULTIPLY and index not in kept:
            wire = product_by_adders(*sources)
        else:
            number = builder.table(circuit.tables[argument]) if op is Op.LOOKUP else argument
            wire = builder.apply(op, *sources, argument=number)
        builder.analysis.narrow(wire.index, circuit.intervals[index])
        wires.append(wire)
    return builder.finish([wires[at] for at in circuit.outputs], circuit.states)


def _ram_tables(circuit: Circuit, cells: list[float], device: Device) -> dict[int, int]:
    blocks = {
        index: cost.ram_blocks(
            cost.address_layout(circuit.intervals[node.operands[0]]), circuit.intervals[index].width, device.family
        )
        for index, node in enumerate(circuit.nodes)
        if node.op is Op.LOOKUP and not circuit.states
    }
    chosen, left = {}, device.rams
    for index in sorted(blocks, key=lambda index: -cells[index] / blocks[index]):
        if blocks[index] <= left and cells[index] >= _CELLS_FOR_A_RAM * blocks[index]:
            chosen[index] = blocks[index]
            left -= blocks[index]
    return chosen


def map_circuit(circuit: Circuit, device: Device) -> Mapping:
    """Place each node as early as the clock period allows. A circuit with state cannot be pipelined."""
    if any(node.op is Op.MULTIPLY for node in circuit.nodes):
        circuit = _expand_products(circuit, _dsp_products(circuit, device))
    zeros, count = cost.trailing_zeros(circuit), len(circuit.nodes)
    costs = [cost.node_cost(circuit, zeros, index, device.family) for index in range(count)]
    cells = [own for own, _ in costs]
    in_ram = _ram_tables(circuit, cells, device)
    if circuit.states:
        return Mapping(circuit, in_ram, (0,) * count, frozenset(), 1, sum(cells), sum(cells))
    period = 1000 / (device.clock * device.slowness * _ROUTING_MARGIN) - cost.REGISTER_NS
    stages, registered = [], set()
    ready: list[tuple[int, float]] = []  # the stage in which a result is there, and how far into the period
    for index, (op, operands, _) in enumerate(circuit.nodes):
        stage, time = max((ready[at] for at in operands), default=(0, 0.0))
        delay = cost.DSP_NS if op is Op.MULTIPLY else _RAM_ADDRESS_NS if index in in_ram else costs[index][1]
        if time and delay and time + delay > period:
            stage, time = stage + 1, 0.0
        stages.append(stage)
        # Yosys miscompiles an iCE40 DSP whose product shares a register, so each has one of its own.
        if op is Op.MULTIPLY or index in in_ram or cost.is_gate(circuit, index):
            registered.add(index)
            cells[index] = 0
            ready.append((stage + 1, cost.RAM_NS if index in in_ram else 0.0))
        else:
            ready.append((stage, time + delay))
    blocks = sum(_PRICE_OF_A_RAM * count for count in in_ram.values())
    blocks += sum(_PRICE_OF_A_DSP for node in circuit.nodes if node.op is Op.MULTIPLY)
    latency = max(1, *(stage + (time > 0) for stage, time in (ready[at] for at in circuit.outputs)))
    return Mapping(circuit, in_ram, tuple(stages), frozenset(registered), latency, sum(cells), sum(cells) + blocks)
