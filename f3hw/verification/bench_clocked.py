"""The cocotb bench for cores without a handshake: values on the inputs, and an output some clocks later."""

import json
from pathlib import Path
from typing import Any

import cocotb
from cocotb.triggers import Timer

from f3hw.errors import VerificationError

_HALF_PERIOD_NS = 5  # as in the bulk run's waveforms


@cocotb.test()
async def answers_after_its_latency(dut: Any) -> None:
    scenario = json.loads(Path("scenario.json").read_bytes())
    stimulus = scenario["stimulus"]
    expected = scenario["expected"]
    output = dut[scenario["output"]]
    lag = scenario["latency"] - 1
    # The last inputs are held until their result is out.
    for edge, values in enumerate(stimulus + stimulus[-1:] * lag):
        for port, value in values.items():
            dut[port].value = value
        for level in (0, 1):
            dut.clk.value = level
            await Timer(_HALF_PERIOD_NS, "ns")
        if edge < lag:
            continue
        sample = edge - lag
        seen = int(output.value)
        if seen != expected[sample]:
            raise VerificationError(f"{stimulus[sample]} gave {seen:#x}, not {expected[sample]:#x}")
