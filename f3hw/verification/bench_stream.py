"""The cocotb bench for AXI4-Stream cores: gaps crossed with stalls, and a reset in flight."""

import json
import random
from collections import deque
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import cocotb
from cocotb.triggers import Timer

from f3hw.errors import VerificationError

_HALF_PERIOD_NS = 5  # as in the bulk run's waveforms
# When a core counts as hung. These are generous, since only a core that hangs waits them out.
_TIMEOUT_ROUND_TRIPS = 4
_TIMEOUT_CLOCKS = 100
_TIMEOUT_CLOCKS_PER_SAMPLE = 10
_SPARE_CLOCKS = 4  # watched after a result is due, so that a late or an extra one shows
_LIGHT = 0.2  # the chance of a gap or a stall, in tests that are about something else


class Sample(NamedTuple):
    tdata: int
    expected: int
    tlast: int


def _check(holds: bool, complaint: str) -> None:
    if not holds:
        raise VerificationError(complaint)


class Stream:
    """Drives both ends of a core, one clock at a time, and checks the rules of the stream at each."""

    def __init__(self, dut: Any) -> None:
        scenario = json.loads(Path("scenario.json").read_bytes())
        self.dut = dut
        self.latency = scenario["latency"]
        self.interval = scenario["interval"]
        self.samples = list(zip(scenario["stimulus"], scenario["expected"], strict=True))
        self.offered: Sample | None = None
        self.in_flight: deque[tuple[int, int]] = deque()  # the (tdata, tlast) of each result to come
        self.stalled: tuple[int, int] | None = None
        self.accepted: list[int] = []  # the clock of each input beat
        self.delivered: list[int] = []  # and of each output beat
        self.clock = 0
        for name in ("s_axil_awvalid", "s_axil_wvalid", "s_axil_arvalid"):
            if hasattr(dut, name):
                dut[name].value = 0

    async def step(self, offer: bool, ready: bool, reset: bool = False) -> None:
        dut = self.dut
        self._drive_input(offer)
        dut.m_axis_tready.value = int(ready)
        dut.rst.value = int(reset)
        dut.clk.value = 0
        await Timer(_HALF_PERIOD_NS, "ns")
        if reset:
            _check(not dut.m_axis_tvalid.value, "m_axis_tvalid is high in reset")
            _check(not dut.s_axis_tready.value, "s_axis_tready is high in reset, where a sample would be lost")
            self.in_flight.clear()
            self.stalled = None
        else:
            self._observe(ready)
        dut.clk.value = 1
        await Timer(_HALF_PERIOD_NS, "ns")
        self.clock += 1

    def _drive_input(self, offer: bool) -> None:
        """A sample stays on offer until it is taken. Without one the bus carries junk, which the core must ignore."""
        dut = self.dut
        if offer and self.offered is None:
            tdata, expected = random.choice(self.samples)
            self.offered = Sample(tdata, expected, tlast=random.getrandbits(1))
        junk = Sample(tdata=random.getrandbits(len(dut.s_axis_tdata)), expected=0, tlast=random.getrandbits(1))
        sample = self.offered or junk
        dut.s_axis_tdata.value = sample.tdata
        dut.s_axis_tlast.value = sample.tlast
        dut.s_axis_tvalid.value = int(self.offered is not None)

    def _observe(self, ready: bool) -> None:
        dut = self.dut
        beat = (int(dut.m_axis_tdata.value), int(dut.m_axis_tlast.value)) if dut.m_axis_tvalid.value else None
        _check(self.stalled in (None, beat), f"the output changed under a stall, from {self.stalled} to {beat}")
        self.stalled = None if ready else beat
        if beat is not None:
            _check(bool(self.in_flight), f"an extra result came out: {beat}")
            _check(beat == self.in_flight[0], f"(tdata, tlast) is {beat}, and should be {self.in_flight[0]}")
            if ready:
                self.in_flight.popleft()
                self.delivered.append(self.clock)
        if self.offered is not None and dut.s_axis_tready.value:
            self.in_flight.append((self.offered.expected, self.offered.tlast))
            self.accepted.append(self.clock)
            self.offered = None

    async def reset(self) -> None:
        await self.step(offer=False, ready=False, reset=True)

    async def pump(self, gaps: float, stalls: float) -> None:
        """Send as many samples as the scenario has, wait for their results, and see that no more follow."""
        goal = len(self.accepted) + len(self.samples)
        per_sample = _TIMEOUT_CLOCKS_PER_SAMPLE + 2 * self.interval
        margin = _TIMEOUT_ROUND_TRIPS * (self.latency + self.interval) + _TIMEOUT_CLOCKS
        deadline = self.clock + len(self.samples) * per_sample + margin
        while len(self.accepted) < goal or self.in_flight:
            _check(self.clock < deadline, f"the core stopped, with {len(self.in_flight)} samples inside")
            offer = len(self.accepted) < goal and random.random() >= gaps
            ready = random.random() >= stalls
            await self.step(offer, ready)
        for _ in range(self.latency + _SPARE_CLOCKS):
            await self.step(offer=False, ready=True)


@cocotb.test()
async def keeps_its_latency_and_interval(dut: Any) -> None:
    stream = Stream(dut)
    await stream.reset()
    await stream.pump(gaps=0, stalls=0)
    latencies = {end - start for start, end in zip(stream.accepted, stream.delivered, strict=True)}
    intervals = {later - start for start, later in pairwise(stream.accepted)}
    _check(latencies == {stream.latency}, f"the latency is {latencies}, and core.json says {stream.latency}")
    _check(intervals == {stream.interval}, f"the interval is {intervals}, and core.json says {stream.interval}")


@cocotb.test()
@cocotb.parametrize((("gaps", "stalls"), [(0.5, 0.0), (0.0, 0.5), (0.5, 0.5)]))
async def survives_gaps_and_stalls(dut: Any, gaps: float, stalls: float) -> None:
    stream = Stream(dut)
    await stream.reset()
    await stream.pump(gaps, stalls)


@cocotb.test()
async def offers_without_waiting_for_ready(dut: Any) -> None:
    stream = Stream(dut)
    await stream.reset()
    for _ in range(2 * (stream.latency + stream.interval) + _SPARE_CLOCKS):
        await stream.step(offer=True, ready=False)
    _check(stream.stalled is not None, "m_axis_tvalid waits for m_axis_tready")
    await stream.pump(gaps=_LIGHT, stalls=_LIGHT)


@cocotb.test()
async def forgets_what_a_reset_catches_in_flight(dut: Any) -> None:
    stream = Stream(dut)
    await stream.reset()
    half_full = (stream.latency // 2 + 1, True)
    full_and_stalled = (stream.latency + 2, False)
    for clocks, ready in (half_full, full_and_stalled):
        for _ in range(clocks):
            await stream.step(offer=True, ready=ready)
        await stream.step(offer=True, ready=ready, reset=True)
        await stream.pump(gaps=_LIGHT, stalls=_LIGHT)
