"""Put a core in a design of your own, and simulate that beside the fixed-point model."""

from pathlib import Path

import numpy as np
from amaranth import Module, Signal
from amaranth.sim import Simulator

import f3hw

fixed = f3hw.quantize(Path(__file__).with_name("fan.fis"), bits=8)
(temperature, humidity), (speed,) = fixed.inputs, fixed.outputs

# The design: a temperature that climbs by one code a clock, a fixed humidity, and the controller.
m = Module()
m.submodules.fan = fan = f3hw.component(fixed, interface="bare")
ramp = Signal(temperature.width)
damp = int(humidity.encode(70))
m.d.sync += ramp.eq(ramp + 1)
m.d.comb += fan.x.eq(ramp | damp << temperature.width)
seen = []


async def bench(context):
    await context.tick().repeat(fan.latency)
    for _ in range(temperature.codes.size):
        seen.append(context.get(fan.y))
        await context.tick()


simulator = Simulator(m)
simulator.add_clock(1e-8)
simulator.add_testbench(bench)
simulator.run()
np.testing.assert_array_equal(seen, fixed.run([[code, damp] for code in range(len(seen))])[:, 0])
print(f"The design equals the model: the fan goes from {speed.decode(seen[0]):g}% to {speed.decode(seen[-1]):g}%")

f3hw.export(fixed, "out/fan")
print(f"So does its Verilog, on {f3hw.verify('out/fan').rtl.coverage}")
