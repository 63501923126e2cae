import json
import re

import pytest

import f3hw
from f3hw.errors import VerificationError
from f3hw.verification import simulation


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
