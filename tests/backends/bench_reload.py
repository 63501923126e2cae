"""Loads images into a core through cocotbext-axi, while samples flow."""

import itertools
import json
import random
from pathlib import Path

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles
from cocotbext.axi import AxiLiteBus, AxiLiteMaster, AxiResp, AxiStreamBus, AxiStreamSink, AxiStreamSource

SCENARIO = json.loads(Path("scenario.json").read_bytes())


async def start(dut):
    Clock(dut.clk, 10, "ns").start()
    source = AxiStreamSource(AxiStreamBus.from_prefix(dut, "s_axis"), dut.clk, dut.rst)
    sink = AxiStreamSink(AxiStreamBus.from_prefix(dut, "m_axis"), dut.clk, dut.rst)
    master = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axil"), dut.clk, dut.rst)
    writer = master.write_if
    for channel in (source, sink, writer.aw_channel, writer.w_channel, writer.b_channel):
        channel.set_pause_generator(random.random() < 0.3 for _ in itertools.count())
    dut.rst.value = 1
    await ClockCycles(dut.clk, 3)
    dut.rst.value = 0
    return source, sink, master


async def write(master, address, value):
    return (await master.write(address, value.to_bytes(4, "little"))).resp


async def result(sink):
    return int.from_bytes((await sink.recv()).tdata, "little")


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def each_result_matches_the_model_in_force(dut):
    source, sink, master = await start(dut)
    begun = answered = 0
    allowed = []

    async def load():
        nonlocal begun, answered
        for *words, switch in SCENARIO["images"]:
            await ClockCycles(dut.clk, 700)
            assert {await write(master, *word) for word in words} == {AxiResp.OKAY}
            begun += 1
            assert await write(master, *switch) == AxiResp.OKAY
            answered += 1

    async def watch():
        while True:
            await dut.clk.rising_edge
            if dut.s_axis_tvalid.value and dut.s_axis_tready.value:
                allowed.append({answered, begun})

    cocotb.start_soon(load())
    cocotb.start_soon(watch())
    for codes in SCENARIO["codes"]:
        source.send_nowait(bytes(codes))
    for sample in range(len(SCENARIO["codes"])):
        assert await result(sink) in [SCENARIO["expected"][model][sample] for model in allowed[sample]]
    assert all(allowed.count({model}) > 10 for model in range(3))


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def a_wrong_key_or_a_reset_never_exposes_half_an_image(dut):
    source, sink, master = await start(dut)
    *words, (_, key) = SCENARIO["images"][0]
    assert await master.read_dword(0) == key
    for word in words[: len(words) // 2]:
        await write(master, *word)
    assert await write(master, 0, key ^ 1) == (await master.write(words[0][0], b"\1")).resp == AxiResp.SLVERR
    dut.rst.value = 1
    await ClockCycles(dut.clk, 2)
    dut.rst.value = 0
    for codes, expected in zip(SCENARIO["codes"][:10], SCENARIO["expected"][2], strict=False):
        await source.send(bytes(codes))
        assert await result(sink) == expected
