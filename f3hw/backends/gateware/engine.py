"""The arithmetic of a folded core, and the counters that walk it through a network."""

from collections.abc import Sequence
from dataclasses import replace

from amaranth.hdl import Array, Cat, Module, Mux, Signal, Value
from amaranth.lib.memory import Memory

from f3hw.backends.folding import Folding, Pass
from f3hw.backends.gateware.datapath import Datapath, shape_of
from f3hw.circuit.operations import Op
from f3hw.targets.cost import ram_blocks
from f3hw.targets.devices import Device
from f3hw.targets.mapping import map_circuit

_FETCH = 2  # a memory's own register, and one more, since block RAM is slow to answer
_SUM = 2  # the accumulator, and the queue behind it


def delayed(m: Module, value: Value, clocks: int, name: str, is_control: bool = False) -> Value:
    for clock in range(clocks):
        later = Signal(value.shape(), name=f"_{name}{clock}", reset_less=not is_control)
        m.d.sync += later.eq(value)
        value = later
    return value


class Engine:
    """From the clock after `start`, all units' values come out within `clocks`. A reloadable one has two banks."""

    def __init__(self, folding: Folding, device: Device) -> None:
        self.folding, self.stores = folding, folding.stores(folding.network)
        self._products = map_circuit(folding.multipliers(), device)
        dsps = sum(node.op is Op.MULTIPLY for node in self._products.circuit.nodes)
        sizes = [(len(own.words) << folding.reloadable, own.width) for own in self.stores]
        sizes.append((len(folding.units), folding.signal.width))
        rams = sum(ram_blocks(depth.bit_length(), width, device.family) for depth, width in sizes)
        rest = replace(device, dsps=device.dsps - dsps, rams=max(device.rams - rams, 0))
        self._requantizer = map_circuit(folding.requantizer(), rest)
        flush = _FETCH + self._products.latency + _SUM + _FETCH + self._requantizer.latency - 1
        self.clocks = sum(own.groups * own.steps + own.in_last_group + flush for own in folding.passes)

    def build(self, m: Module, start: Value, inputs: Sequence[Value], bank: Value) -> tuple[Value, Value, list[Memory]]:
        """Returns a strobe for each unit's value, that value, and the memories. The banks of a word are neighbours."""
        folding, banks = self.folding, 1 + self.folding.reloadable
        memories = [
            Memory(shape=own.width, depth=banks * len(own.words), init=[w for w in own.words for _ in range(banks)])
            for own in self.stores
        ]
        signals = Memory(shape=shape_of(folding.signal), depth=len(inputs) + len(folding.units), init=[])
        for number, memory in enumerate([*memories, signals]):
            m.submodules[f"_memory{number}"] = memory

        def read(memory: Memory, address: Value) -> Value:
            port = memory.read_port()
            m.d.comb += port.addr.eq(address)
            return port.data

        def fetch(number: int, index: Value) -> Value:
            return delayed(m, read(memories[number], Cat(bank, index)), 1, f"word{number}_")

        layer, finished = (
            Signal(range(len(folding.passes) + 1), name="_layer"),
            Signal(range(len(folding.units) + 1), name="_finished"),
        )
        shape = Pass(*(Array(column)[layer] for column in zip(*folding.passes, strict=True)))
        strobe = Signal(name="_strobe")
        layer_ends = strobe & (finished == shape.end - 1)
        step, address, group_ends = self._count(m, start, layer_ends & (layer != len(folding.passes) - 1), shape)

        source = Signal(range(signals.depth), name="_source")
        m.d.comb += source.eq(shape.first_source + step)
        lifted = Array(value.shift_left(lift) for value, lift in zip(inputs, folding.network.input_shifts, strict=True))
        fetched, signal = delayed(m, source, 1, "fetched"), Signal(signals.shape, name="_signal", reset_less=True)
        m.d.sync += signal.eq(Mux(fetched < len(inputs), lifted[fetched], read(signals, source)))
        weights = [fetch(lane, address).as_signed() for lane in range(folding.lanes)]
        products = Datapath(m, self._products, [signal, *weights]).outputs(self._products.latency)
        total, unit, leaving = self._accumulate(m, start, products, step == 0, group_ends, shape.end)

        shift, *bias = (fetch(number, unit) for number in range(folding.lanes, len(memories)))
        operands = [
            delayed(m, unit, _FETCH, "number"),
            delayed(m, total, _FETCH, "total"),
            Cat(bias).as_signed(),
            shift,
        ]
        (value,) = Datapath(m, self._requantizer, operands).outputs(self._requantizer.latency)
        store = signals.write_port()
        m.d.comb += strobe.eq(delayed(m, leaving, _FETCH + self._requantizer.latency, "leaving", is_control=True))
        m.d.comb += [store.addr.eq(finished + len(inputs)), store.data.eq(value), store.en.eq(strobe)]
        m.d.sync += [finished.eq(Mux(start, 0, finished + strobe)), layer.eq(Mux(start, 0, layer + layer_ends))]
        return strobe, value, memories

    def _count(self, m: Module, start: Value, next_layer: Value, shape: Pass) -> tuple[Value, Value, Value]:
        """The step within a group, the weights' address, and whether a group ends."""
        passes = self.folding.passes
        step = Signal(range(max(own.steps for own in passes) + 1), name="_step")
        group = Signal(range(max(own.groups for own in passes) + 1), name="_group")
        address, issuing = Signal(self.folding.index_bits, name="_address"), Signal(name="_issuing")
        group_ends = issuing & (step == shape.steps - 1)
        with m.If(issuing):
            m.d.sync += [step.eq(step + 1), address.eq(address + 1)]
        with m.If(group_ends):
            m.d.sync += [step.eq(0), group.eq(group + 1), issuing.eq(group != shape.groups - 1)]
        with m.If(start | next_layer):
            m.d.sync += [issuing.eq(1), group.eq(0)]
        with m.If(start):
            m.d.sync += address.eq(0)
        return step, address, group_ends

    def _accumulate(
        self, m: Module, start: Value, products: Sequence[Value], first: Value, last: Value, end: Value
    ) -> tuple[Value, Value, Value]:
        """Sum each lane, and queue the sums. Returns the head of the queue, its unit, and whether there is one."""
        lag, shape = _FETCH + self._products.latency, shape_of(self.folding.total)
        first, complete = delayed(m, first, lag, "first"), delayed(m, last, lag + 1, "complete", is_control=True)
        sums, queue = (
            [Signal(shape, name=f"_{name}{lane}", reset_less=True) for lane in range(len(products))]
            for name in ("sum", "queue")
        )
        for own, product, place, behind in zip(sums, products, queue, queue[1:] + sums[-1:], strict=True):
            m.d.sync += [own.eq(Mux(first, product, own + product)), place.eq(Mux(complete, own, behind))]
        queued, unit = Signal(len(products), name="_queued"), Signal(range(len(self.folding.units) + 1), name="_unit")
        leaving = queued[0] & (unit != end)
        m.d.sync += [queued.eq(Mux(complete, -1, Mux(leaving, queued[1:], 0))), unit.eq(Mux(start, 0, unit + leaving))]
        return queue[0], unit, leaving
