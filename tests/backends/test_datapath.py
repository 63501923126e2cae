import numpy as np
from amaranth.hdl import ClockDomain, Module, Signal
from amaranth.sim import Simulator
from hypothesis import given
from hypothesis import strategies as st

from f3hw.backends.gateware.datapath import Datapath, shape_of
from f3hw.circuit.builder import Builder
from f3hw.circuit.intervals import Interval
from f3hw.options import Hardware
from f3hw.targets.devices import target_of
from f3hw.targets.mapping import map_circuit
from tests.random_circuits import circuits


@given(circuits(), st.builds(Hardware, st.none(), st.sampled_from([20, 100, 400]), st.booleans(), st.booleans()))
def test_the_gateware_equals_the_circuit(case, hardware):
    circuit, codes, expected = case
    mapping, m, seen = map_circuit(circuit, target_of(hardware)), Module(), []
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
    assert np.array_equal(seen[mapping.latency - 1 :], expected)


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
