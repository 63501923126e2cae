from pathlib import Path

import numpy as np
import pytest
from amaranth.hdl import Module
from amaranth.sim import Simulator
from vcd.reader import TokenKind, tokenize

import f3hw


@pytest.fixture
def inputs(tmp_path):
    (tmp_path / "in.csv").write_text("K;J;en\n0;1;1\n0,5;0,5;1\n1;0;0\n1;1;1\n")
    return tmp_path / "in.csv"


def test_simulate_gives_the_states_worked_on_paper(cli, inputs):
    # Set to 1; then S(.5,.5)·S(.5,1)·S(.5,0) = .375; held; then toggled to S(0,.625) = .625.
    header, *rows = cli("flipflop", "simulate", "jk-algebraic", inputs, "--bits", 10).splitlines()
    columns = dict(zip(header.split(","), np.loadtxt(rows, delimiter=",").T, strict=True))
    assert columns["q_float"].tolist() == [1, 0.375, 0.375, 0.625]
    assert np.allclose(columns["q_fixed"], columns["q_float"], atol=2 / 1023)


def test_simulate_writes_a_vcd(cli, inputs):
    cli("flipflop", "simulate", "jk-standard", inputs, "--bits", 4, "-o", "run.vcd")
    with Path("run.vcd").open("rb") as file:
        codes = [token.data.value for token in tokenize(file) if token.kind is TokenKind.CHANGE_VECTOR]
    assert codes[:3] == [0, 15, 7]


def test_an_input_outside_the_unit_interval_names_its_line(cli):
    Path("in.csv").write_text("d\n0.5\n7\n")
    assert "line 3" in cli("flipflop", "simulate", "d-algebraic", "in.csv", fails=True)


def test_plot(cli, inputs):
    cli("flipflop", "plot", "jk-dombi", "--p", 5)
    cli("flipflop", "plot", "set-algebraic", inputs, "--view", "waveform", "-o", "wave.svg")
    assert Path("jk-dombi.png").read_bytes().startswith(b"\x89PNG") and "<svg" in Path("wave.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "coverage"),
    [
        *((f"jk-{norm} --bits 6", "every input") for norm in ("standard", "algebraic", "lukasiewicz", "trigonometric")),
        *((f"{name} --bits 12", "random sequences") for name in ("jk-algebraic", "d-lukasiewicz", "set-trigonometric")),
        ("reset-yager --p 2 --bits 6", "every input"),
        ("trigonometric --as gate --bits 6", "every input"),
        ("d-dombi --as neuron --bits 12", "every input"),
    ],
)
def test_verilator_matches_the_model(cli, arguments, coverage):
    cli("flipflop", "export", *arguments.split(), "-o", "out")
    options = ["--vectors", 200_000] * ("random" in coverage)
    assert coverage in cli("verify", "out", *options, "--json")["rtl"]["coverage"]


def test_synth(cli):
    assert cli("flipflop", "export", "d-lukasiewicz", "-o", "out", "--json")["interface"] == "flipflop"
    assert 10 < cli("synth", "out", "--json")["cells"] < 200


def test_a_flipflop_in_a_design_of_ones_own():
    m, seen = Module(), []
    m.submodules.toggle = toggle = f3hw.component(f3hw.quantize_flipflop("jk-lukasiewicz", 4))
    m.d.comb += [toggle.j.eq(15), toggle.k.eq(15), toggle.en.eq(1)]

    async def bench(context):
        for _ in range(3):
            await context.tick()
            seen.append(context.get(toggle.q))

    simulator = Simulator(m)
    simulator.add_clock(1e-8)
    simulator.add_testbench(bench)
    simulator.run()
    assert seen == [15, 0, 15]
