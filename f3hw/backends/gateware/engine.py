"""The arithmetic of a folded core, and the counters that walk it through a network."""

from collections.abc import Sequence
from dataclasses import replace

from amaranth.hdl import Array, Cat, Module, Mux, Signal, Value
from amaranth.lib.memory import Memory

from f3hw.backends.folding import Folding, Pass, Store
from f3hw.backends.gateware.datapath import Datapath, shape_of
from f3hw.circuit.operations import Op
from f3hw.targets.cost import ram_blocks
from f3hw.targets.devices import Device
from f3hw.targets.mapping import map_circuit

_FETCH_CLOCKS = 2  # a memory's output register, and one more, since block RAM is slow to answer
_SUM_CLOCKS = 2  # the accumulator, and the queue behind it


def delayed(m: Module, value: Value, clocks: int, name: str, is_control: bool = False) -> Value:
    """Only control signals are reset."""
    for clock in range(clocks):
        later = Signal(value.shape(), name=f"_{name}{clock}", reset_less=not is_control)
        m.d.sync += later.eq(value)
        value = later
    return value


def _read(m: Module, memory: Memory, address: Value) -> Value:
    port = memory.read_port()
    m.d.comb += port.addr.eq(address)
    return port.data


class Engine:
    """From the clock after `start`, all units' values come out within `clocks`. A reloadable one has two banks."""

    def __init__(self, folding: Folding, device: Device) -> None:
        self.folding = folding
        self.stores = folding.stores(folding.network)
        self._banks = 2 if folding.reloadable else 1
        # An idle lane's operands may be anything, and must not carry into another lane.
        self._products = map_circuit(folding.multipliers(), device, shares_chains=False)
        self._requantizer = map_circuit(folding.requantizer(), self._spare_blocks(device), shares_chains=False)
        flush = _FETCH_CLOCKS + self._products.latency + _SUM_CLOCKS + _FETCH_CLOCKS + self._requantizer.latency - 1
        self.clocks = sum(layer.groups * layer.steps + layer.in_last_group + flush for layer in folding.passes)

    def _spare_blocks(self, device: Device) -> Device:
        """The device, less the DSPs and the RAMs that the lanes and the memories take."""
        dsps = sum(node.op is Op.MULTIPLY for node in self._products.circuit.nodes)
        sizes = [(self._banks * len(store.words), store.width) for store in self.stores]
        sizes.append((len(self.folding.units), self.folding.signal.width))
        rams = sum(ram_blocks(depth.bit_length(), width, device.family) for depth, width in sizes)
        return replace(device, dsps=device.dsps - dsps, rams=max(device.rams - rams, 0))

    def _memory(self, store: Store) -> Memory:
        """The banks of a word are neighbours."""
        words = [word for word in store.words for _ in range(self._banks)]
        return Memory(shape=store.width, depth=len(words), init=words)

    def build(self, m: Module, start: Value, inputs: Sequence[Value], bank: Value) -> tuple[Value, Value, list[Memory]]:
        """Returns a strobe for each unit's value, that value, and the stores' memories."""
        folding = self.folding
        memories = [self._memory(store) for store in self.stores]
        signals = Memory(shape=shape_of(folding.signal), depth=len(inputs) + len(folding.units), init=[])
        for number, memory in enumerate([*memories, signals]):
            m.submodules[f"_memory{number}"] = memory

        def fetch(number: int, index: Value) -> Value:
            word = _read(m, memories[number], Cat(bank, index))
            return delayed(m, word, _FETCH_CLOCKS - 1, f"word{number}_")

        # Walk through the layers.
        layer = Signal(range(len(folding.passes) + 1), name="_layer")
        finished = Signal(range(len(folding.units) + 1), name="_finished")
        strobe = Signal(name="_strobe")
        current = Pass(*(Array(column)[layer] for column in zip(*folding.passes, strict=True)))
        layer_ends = strobe & (finished == current.end - 1)
        next_layer = layer_ends & (layer != len(folding.passes) - 1)
        step, address, group_ends = self._count(m, start, next_layer, current)

        # Multiply and accumulate, a unit to a lane.
        limits = memories[-2:] if folding.network.input_limits else []
        signal = self._fetch_signal(m, inputs, signals, limits, bank, current.first_source + step)
        weights = [fetch(lane, address).as_signed() for lane in range(folding.lanes)]
        products = Datapath(m, self._products, [signal, *weights]).outputs(self._products.latency)
        total, unit, leaving = self._accumulate(m, start, products, step == 0, group_ends, current.end)

        # Requantize the sums, one a clock.
        shift, *bias_parts = (fetch(number, unit) for number in range(folding.lanes, len(memories) - len(limits)))
        bias = Cat(bias_parts).as_signed()
        unit = delayed(m, unit, _FETCH_CLOCKS, "number")
        total = delayed(m, total, _FETCH_CLOCKS, "total")
        (value,) = Datapath(m, self._requantizer, [unit, total, bias, shift]).outputs(self._requantizer.latency)

        # Keep each value for the layers that follow.
        store = signals.write_port()
        lag = _FETCH_CLOCKS + self._requantizer.latency
        m.d.comb += strobe.eq(delayed(m, leaving, lag, "leaving", is_control=True))
        m.d.comb += [store.addr.eq(finished + len(inputs)), store.data.eq(value), store.en.eq(strobe)]
        m.d.sync += finished.eq(Mux(start, 0, finished + strobe))
        m.d.sync += layer.eq(Mux(start, 0, layer + layer_ends))
        return strobe, value, memories

    def _count(self, m: Module, start: Value, next_layer: Value, current: Pass) -> tuple[Value, Value, Value]:
        """The step within a group, the weights' address, and whether a group ends."""
        passes = self.folding.passes
        step = Signal(range(max(layer.steps for layer in passes) + 1), name="_step")
        group = Signal(range(max(layer.groups for layer in passes) + 1), name="_group")
        address = Signal(self.folding.index_bits, name="_address")
        issuing = Signal(name="_issuing")
        group_ends = issuing & (step == current.steps - 1)
        with m.If(issuing):
            m.d.sync += [step.eq(step + 1), address.eq(address + 1)]
        with m.If(group_ends):
            m.d.sync += [step.eq(0), group.eq(group + 1), issuing.eq(group != current.groups - 1)]
        with m.If(start | next_layer):
            m.d.sync += [issuing.eq(1), group.eq(0)]
        with m.If(start):
            m.d.sync += address.eq(0)
        return step, address, group_ends

    def _fetch_signal(
        self, m: Module, inputs: Sequence[Value], signals: Memory, limits: list[Memory], bank: Value, number: Value
    ) -> Value:
        """The signal of that number: a shifted and clamped input, or an earlier unit's value."""
        source = Signal(range(signals.depth), name="_source")
        m.d.comb += source.eq(number)
        shifts = self.folding.network.input_shifts
        shifted = Array(value.shift_left(shift) for value, shift in zip(inputs, shifts, strict=True))
        fetched = delayed(m, source, 1, "fetched")
        signal = Signal(signals.shape, name="_signal", reset_less=True)
        held = shifted[fetched]
        if limits:
            value, low, high = (Signal(signals.shape, name=f"_input{part}") for part in ("", "_low", "_high"))
            m.d.comb += value.eq(held)
            m.d.comb += [
                limit.eq(_read(m, memory, Cat(bank, source))) for limit, memory in zip((low, high), limits, strict=True)
            ]
            held = Mux(value < low, low, Mux(value > high, high, value))
        m.d.sync += signal.eq(Mux(fetched < len(inputs), held, _read(m, signals, source)))
        return signal

    def _accumulate(
        self, m: Module, start: Value, products: Sequence[Value], first: Value, last: Value, end: Value
    ) -> tuple[Value, Value, Value]:
        """Sum each lane, and queue the sums. Returns the head of the queue, its unit, and whether there is one."""
        lag = _FETCH_CLOCKS + self._products.latency
        first = delayed(m, first, lag, "first")
        complete = delayed(m, last, lag + 1, "complete", is_control=True)

        lanes = len(products)
        shape = shape_of(self.folding.total)
        sums = [Signal(shape, name=f"_sum{lane}", reset_less=True) for lane in range(lanes)]
        queue = [Signal(shape, name=f"_queue{lane}", reset_less=True) for lane in range(lanes)]
        for total, product, slot, behind in zip(sums, products, queue, queue[1:] + sums[-1:], strict=True):
            m.d.sync += total.eq(Mux(first, product, total + product))
            m.d.sync += slot.eq(Mux(complete, total, behind))

        queued = Signal(lanes, name="_queued")  # a bit for each full slot
        unit = Signal(range(len(self.folding.units) + 1), name="_unit")
        leaving = queued[0] & (unit != end)
        m.d.sync += queued.eq(Mux(complete, -1, Mux(leaving, queued[1:], 0)))
        m.d.sync += unit.eq(Mux(start, 0, unit + leaving))
        return queue[0], unit, leaving
