"""The cocotb bench for cores without a handshake: values on the inputs, and an output some clocks later."""

import json
from pathlib import Path
from typing import Any

import cocotb
from cocotb.triggers import Timer

from f3hw.errors import VerificationError


@cocotb.test()
async def answers_after_its_latency(dut: Any) -> None:
    scenario = json.loads(Path("scenario.json").read_bytes())
    stimulus, expected, waiting = scenario["stimulus"], scenario["expected"], scenario["latency"] - 1
    for edge, values in enumerate(stimulus + stimulus[-1:] * waiting):
        for port, value in values.items():
            dut[port].value = value
        for level in (0, 1):
            dut.clk.value = level
            await Timer(5, "ns")
        if edge >= waiting and (seen := int(dut[scenario["output"]].value)) != expected[edge - waiting]:
            raise VerificationError(f"{stimulus[edge - waiting]} gave {seen:#x}, not {expected[edge - waiting]:#x}")
