import json
import re
import subprocess

import pytest

import f3hw
from f3hw.api.folders import read_exported
from f3hw.errors import VerificationError
from f3hw.verification import formal, netlists, simulation


@pytest.fixture
def folder(fixed, tmp_path):
    f3hw.export(fixed, tmp_path / "a core")
    return tmp_path / "a core"


def edit(path, pattern, replacement):
    text, count = re.subn(pattern, replacement, path.read_text(), count=1)
    assert count == 1
    path.write_text(text)


def test_a_small_core_is_checked_on_every_code(folder):
    rtl = f3hw.verify(folder).rtl
    assert (rtl.vectors, rtl.coverage, rtl.bench_tests) == (2**14, "every input code", 6)


def test_one_changed_constant_fails_with_the_input_both_outputs_and_a_waveform(folder, cli):
    edit(folder / "ripple.v", r"(\d+'h[0-9a-f]{8})([0-9a-f])", lambda m: f"{m[1]}{int(m[2], 16) ^ 15:x}")
    message = cli("verify", folder, fails=True)
    assert re.search(r"for a = .*, b = .* the Verilog gives y = .*, and the model y = .*mismatch\.vcd", message)
    assert b"m_axis_tdata" in (folder / "mismatch.vcd").read_bytes()


def test_a_bench_that_runs_no_test_fails(folder, monkeypatch):
    monkeypatch.setitem(simulation.BENCHES, "axis", "f3hw.limits")
    with pytest.raises(VerificationError, match="ran no test"):
        f3hw.verify(folder)


def test_a_core_that_ignores_stalls_fails_the_bench(folder):
    edit(folder / "ripple.v", r"= m_axis_tready \|", "= 1'b1 |")
    with pytest.raises(VerificationError, match="bench test"):
        f3hw.verify(folder)


def test_a_false_latency_fails(folder):
    core = json.loads((folder / "core.json").read_text())
    (folder / "core.json").write_text(json.dumps(core | {"latency": core["latency"] + 1}))
    with pytest.raises(VerificationError, match="the latency is"):
        f3hw.verify(folder)


@pytest.mark.parametrize("options", [{}, {"clock": 1, "dsp": False, "bram": False}, {"lanes": 2}, {"reload": True}])
def test_the_stream_rules_are_proved(fixed, options, tmp_path):
    core = f3hw.export(fixed, tmp_path, **options)
    assert formal.prove(read_exported(tmp_path)).cover_clocks == core.latency + 3


@pytest.mark.parametrize(
    ("pattern", "replacement", "rule"),
    [
        (r"= m_axis_tready \|", "= 1'b1 |", "room"),
        (r"assign m_axis_tvalid = ", "assign m_axis_tvalid = m_axis_tready & ", "whether or not tready"),
        (r"assign m_axis_tdata = ", "assign m_axis_tdata = s_axis_tvalid ^ ", "holds under a stall"),
        (r"assign m_axis_tlast = ", "assign m_axis_tlast = ~", "tlast"),
    ],
)
def test_the_proof_fails_on_a_broken_handshake(folder, cli, pattern, replacement, rule):
    edit(folder / "ripple.v", pattern, replacement)
    assert re.search(f"the proof fails.*{rule}.*mismatch.vcd", cli("verify", folder, "--formal", fails=True))


def test_the_netlist_check_fails_on_a_corrupted_rom(model, table, tmp_path):
    f3hw.export(f3hw.quantize(model, table, bits=8), tmp_path, device="ice40-up5k")
    exported = read_exported(tmp_path)
    cells, netlist = netlists.netlist_of(exported)
    corrupted, count = re.subn(
        rb"(INIT_.\(256'[hb]x*)([0-9a-f])", lambda m: m[1] + b"%x" % (int(m[2], 16) ^ 15), netlist, count=16
    )
    assert count == 16 and b"SB_RAM40_4K" in netlist
    with pytest.raises(VerificationError, match=r"in the synthesized netlist, .* vectors differ"):
        netlists.simulate_netlist(exported, [cells, corrupted], None, None)


def test_an_ecp5_netlist_is_refused_with_the_reason(folder, cli):
    assert "ECP5 netlist cannot be simulated" in cli("verify", folder, "--netlist", fails=True)


@pytest.mark.parametrize("options", [{}, {"interface": "bare"}, {"reload": True}, None])
def test_the_portable_bench_passes_and_catches_a_wrong_result(fixed, options, tmp_path, program):
    top = f3hw.export(
        f3hw.quantize_flipflop("jk-algebraic") if options is None else fixed, tmp_path, **options or {}
    ).top

    def simulate():
        subprocess.run([program("iverilog"), "-g2005", f"{top}_tb.v", f"{top}.v"], cwd=tmp_path, check=True)
        done = subprocess.run([program("vvp"), "-N", "a.out"], cwd=tmp_path, capture_output=True, text=True)
        return done.returncode, re.findall("PASS|FAIL: 1 of", done.stdout)

    assert simulate() == (0, ["PASS"])
    edit(tmp_path / f"{top}_tb.v", r"expected\[99\] = ", "expected[99] = ~")
    assert simulate() == (1, ["FAIL: 1 of"])


def test_a_core_of_one_stage_is_proved(tmp_path):
    assert f3hw.export(f3hw.quantize_flipflop("standard", 4, "gate"), tmp_path).latency == 1
    assert formal.prove(read_exported(tmp_path)).cover_clocks == 4
