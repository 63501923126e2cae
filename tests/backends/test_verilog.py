import re
import subprocess

import pytest

import f3hw
from f3hw.tools.verilator import find_verilator


@pytest.mark.parametrize("interface", ["axis", "bare"])
def test_the_verilog_is_clean_for_verilator_and_icarus(fixed, interface, tmp_path, program):
    core, verilator = f3hw.export(fixed, tmp_path, interface=interface), find_verilator()
    for command in ([verilator.program, "--lint-only", "-Wall"], [program("iverilog"), "-g2005", "-o", "a.out"]):
        done = subprocess.run([*command, *core.sources], cwd=tmp_path, env=verilator.environment, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
    text = (tmp_path / core.sources[0]).read_text()
    assert re.findall(r"^module (\w+)", text, re.MULTILINE) == ["ripple"]
    assert f"Latency: {core.latency} clocks" in text and "/tmp" not in text


@pytest.mark.parametrize(("name", "top"), [("module", "core_module"), ("2 füße.v", "core_2_fue_v"), ("*/", "core")])
def test_any_name_makes_a_legal_module(fixed, name, top, tmp_path):
    assert f3hw.export(fixed, tmp_path, name=name).top == top
