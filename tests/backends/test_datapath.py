import numpy as np
from amaranth.hdl import Cat, ClockDomain, Module, Signal
from amaranth.sim import Simulator
from hypothesis import given
from hypothesis import strategies as st

from f3hw.backends.gateware.datapath import Datapath, shape_of
from f3hw.backends.verilog import to_verilog
from f3hw.circuit.builder import Builder
from f3hw.circuit.intervals import Interval
from f3hw.circuit.stimulus import corners, random_codes
from f3hw.options import Hardware
from f3hw.targets.devices import target_of
from f3hw.targets.mapping import map_circuit
from f3hw.tools.synthesis import measure
from tests.random_circuits import BINARY, circuits


@given(circuits(), st.builds(Hardware, st.none(), st.sampled_from([20, 100, 400]), st.booleans(), st.booleans()))
def test_the_gateware_equals_the_circuit(case, hardware):
    circuit, codes, expected = case
    assert np.array_equal(simulated(map_circuit(circuit, target_of(hardware)), codes), expected)


operands = st.builds(Interval.of_width, st.integers(3, 6), st.booleans())
steps = st.tuples(st.sampled_from("+-<"), st.integers(0, 3), st.integers(0, 3), st.integers(0, 2), st.integers(0, 70))


@given(st.lists(operands, min_size=4, max_size=4), st.lists(steps, min_size=4, max_size=12))
def test_no_carry_crosses_between_adders_that_share_a_chain(ports, steps):
    rng = np.random.default_rng(0)
    codes = np.vstack([corners(ports, rng)[:40], random_codes(ports, 40, rng)])
    builder = Builder(ports)
    wires = [builder.inputs[0] + builder.inputs[1], builder.inputs[2] + builder.inputs[3]]
    expected = [codes[:, 0] + codes[:, 1], codes[:, 2] + codes[:, 3]]
    for kind, left, right, shift, offset in steps:
        on_wires, on_integers = BINARY[kind]
        wires.append(on_wires(builder.inputs[left] + offset, builder.inputs[right] << shift))
        expected.append(list(map(on_integers, codes[:, left] + offset, codes[:, right] << shift)))
    mapping = map_circuit(builder.finish(wires), target_of(Hardware()))
    assert mapping.chains
    assert np.array_equal(simulated(mapping, codes), np.transpose(expected))


def test_adders_in_a_row_share_chains_across_stages():
    ports = [Interval.of_width(4)] * 8
    builder = Builder(ports)
    mapping = map_circuit(builder.finish([sum(builder.inputs[1:], builder.inputs[0])]), target_of(Hardware()))
    assert any(len({mapping.stages[slot.node] for slot in chain.slots}) > 2 for chain in mapping.chains.values())
    codes = random_codes(ports, 200, np.random.default_rng(0))
    assert np.array_equal(simulated(mapping, codes), codes.sum(axis=1, keepdims=True))


def test_the_tools_keep_a_shared_chain_whole():
    ports = [Interval.of_width(5)] * 12
    builder = Builder(ports)
    circuit = builder.finish([a + b for a, b in zip(builder.inputs[::2], builder.inputs[1::2], strict=True)])
    device = target_of(Hardware())
    m = Module()
    x = Signal(60)
    y = Signal(36)
    m.d.comb += y.eq(
        Cat(Datapath(m, map_circuit(circuit, device), [x.word_select(i, 5) for i in range(12)]).outputs(1))
    )
    verilog = to_verilog(m, "adders", [x, y], has_reset=False)
    assert measure([verilog.encode()], "adders", {"x": 60}, {"y": 36}, device).cells <= 36 + 2 * 4 + 2  # apart, 62


def simulated(mapping, codes):
    circuit, m, seen = mapping.circuit, Module(), []
    m.domains.sync = ClockDomain()
    inputs = [Signal(shape_of(interval)) for interval in circuit.inputs]
    outputs = Datapath(m, mapping, inputs).outputs(mapping.latency)

    async def bench(context):
        for row in codes.tolist() + codes[: mapping.latency - 1].tolist():
            for signal, code in zip(inputs, row, strict=True):
                context.set(signal, code)
            await context.tick()
            seen.append([context.get(output) for output in outputs])

    simulator = Simulator(m)
    simulator.add_clock(1e-8)
    simulator.add_testbench(bench)
    simulator.run()
    return seen[mapping.latency - 1 :]


@given(st.sampled_from([Interval(0, 31), Interval(-16, 15), Interval(-3, 20)]), *[st.integers(-20, 35)] * 2)
def test_comparisons_with_constants_on_every_code(interval, low, high):
    builder = Builder([interval])
    (x,) = builder.inputs
    circuit = builder.finish([x.clamp(low, high), x.less(low), builder.wire(high).less(x)])
    mapping = map_circuit(circuit, target_of(Hardware(clock=20)))
    m = Module()
    m.domains.sync = ClockDomain()
    signal = Signal(shape_of(interval))
    outputs = Datapath(m, mapping, [signal]).outputs(mapping.latency)

    async def bench(context):
        for code in range(interval.low, interval.high + 1):
            context.set(signal, code)
            await context.tick().repeat(mapping.latency)
            assert [context.get(output) for output in outputs] == [min(max(code, low), high), code < low, high < code]

    simulator = Simulator(m)
    simulator.add_clock(1e-8)
    simulator.add_testbench(bench)
    simulator.run()
