"""cocotb tests of the cores in hdl/, against the textbook formulas. They need nothing from f3hw."""

import os
import random
from math import asin, pi, sin

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import FallingEdge

KIND, NORM, FORM = os.environ["COCOTB_TOPLEVEL"].split("_")
TOP = 255
HELD = {"algebraic": (0.20, 0.97), "lukasiewicz": (0.30, 0.18), "trigonometric": (0.15, 0.64)}[NORM][KIND == "d"]
t = {
    "algebraic": lambda a, b: a * b,
    "lukasiewicz": lambda a, b: max(0, a + b - 1),
    "trigonometric": lambda a, b: 2 / pi * asin(sin(pi * a / 2) * sin(pi * b / 2)),
}[NORM]


def s(a, b):
    return 1 - t(1 - a, 1 - b)


def following(j, k, q):
    return t(t(s(j, 1 - k), s(j, q)), s(1 - k, 1 - q))


async def clock(dut, edges=1, **inputs):
    for port, value in inputs.items():
        dut[port].value = value
    for _ in range(edges):
        await FallingEdge(dut.clk)


async def check_flipflop(dut):
    await clock(dut, 2, rst=1, en=0)
    assert dut.q.value == 0
    for _ in range(2000):
        j, k = (random.choice([0, TOP, *random.sample(range(TOP), 4)]) for _ in "jk")
        k, q, enabled = TOP - j if KIND == "d" else k, int(dut.q.value), random.random() < 0.9
        await clock(dut, rst=0, en=int(enabled), **({"d": j} if KIND == "d" else {"j": j, "k": k}))
        exact = not enabled or {j, k, q} <= {0, TOP}
        expected = TOP * following(j / TOP, k / TOP, q / TOP) if enabled else q
        assert abs(int(dut.q.value) - expected) <= (1e-6 if exact else 2), (j, k, q)


async def check_neuron(dut):
    await clock(dut, x=0)
    for code in range(TOP + 1):
        await clock(dut, int(os.environ["LATENCY"]), x=code)
        x = code / TOP
        assert abs(int(dut.y.value) - TOP * following(x, 1 - (x if KIND == "d" else HELD), HELD)) <= 2, code


@cocotb.test()
async def follows_its_formula(dut):
    Clock(dut.clk, 10, "ns").start()
    await (check_neuron if FORM.startswith("neuron") else check_flipflop)(dut)
