import csv
import errno
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import f3hw
from f3hw import limits
from f3hw.errors import InputError
from f3hw.tools import running

QUICK = ["--hidden", 2, "--generations", 1, "--bits", 6]
NO_TOOLS = ["--no-verify", "--no-synth"]


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_hostile_names_stay_text_everywhere(cli, table, program):
    names, folder = ["*/ endmodule `x \\", "<script>alert(1)</script>", "=1+1"], Path("dossier été; $(x)")
    folder.mkdir()
    with (folder / "my data (é).csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([names, *np.loadtxt(table, delimiter=",", skiprows=1)])
    top = cli("build", folder / "my data (é).csv", "-o", folder / "out", *QUICK, "--json")["core"]["top"]
    assert (
        "<script>" not in (folder / "out/report.html").read_text()
        and "&lt;script&gt;" in (folder / "out/report.html").read_text()
    )
    subprocess.run(
        [program("cc"), "-std=c99", "-Wall", "-Werror", "-c", f"{top}_model.c"], cwd=folder / "out", check=True
    )
    assert cli("predict", folder / "out/fixed.json", folder / "my data (é).csv").startswith("'=1+1\n")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--neuron", "jk-trigonometrik"], "Did you mean 'jk-trigonometric'"),
        (["--algorithm", "bmamm"], "Did you mean 'bmam'"),
        (["--target", "yy"], "Did you mean 'y'"),
        (["--device", "ecp5-25"], "Did you mean 'ecp5-25k'"),
        (["--board", "icebraker"], "Did you mean 'icebreaker'"),
        (["--board", "icebreaker", "--device", "ecp5-25k"], "must be ice40-up5k"),
        (["--bits", 99], "from 2 to 24"),
        (["--hidden", "500,500"], "the limit is 5,000"),
        (["--max-rmse", "nan"], "a positive number"),
        (["--rules", 3, "--hidden", 4], "different kinds of model"),
        (["--port", "a=8:5:1"], "LOW below HIGH"),
    ],
)
def test_a_bad_option_is_refused_before_anything_is_written(cli, table, options, message):
    assert message in cli("build", table, "-o", "out", *options, fails=True) and not Path("out").exists()


def test_a_file_past_the_limit_is_refused_unread(cli):
    with Path("huge.csv").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    assert "larger than the limit" in cli("train", "huge.csv", "-o", "model.json", fails=True)


def test_nan_and_infinity_from_python_are_refused(model, fixed):
    for own, value in ((model, np.inf), (model, np.nan), (fixed, np.nan)):
        with pytest.raises(InputError, match="every input"):
            own.predict([[value, 1]])


def test_a_full_disk_leaves_the_earlier_build_whole(cli, table, monkeypatch):
    cli("build", table, "-o", "out", *QUICK, *NO_TOOLS)
    before, room = contents("out"), iter(range(3))

    def fill_up(_):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fill_up)
    assert "No space left" in cli("build", table, "-o", "out", *QUICK, *NO_TOOLS, "--seed", 1, fails=True)
    assert contents("out") == before


def test_a_crashing_tool_is_named_and_the_model_is_kept(cli, table, monkeypatch):
    sound = running.run_tool

    def crash(name, command, *rest, **more):
        return sound(name, ["sh", "-c", "kill -SEGV $$"] if "nextpnr" in name else command, *rest, **more)

    monkeypatch.setattr(running, "run_tool", crash)
    assert "nextpnr-ecp5 failed" in cli("build", table, "-o", "out", *QUICK, "--no-verify", fails=True)
    assert {"model.json", "ripple.v"} <= contents("out").keys()


def test_a_missing_verilator_is_named(cli, fixed, monkeypatch, tmp_path):
    f3hw.export(fixed, "core")
    for name, value in {"PATH": "", "F3HW_CACHE": str(tmp_path / "cache"), "F3HW_NO_DOWNLOAD": "1"}.items():
        monkeypatch.setenv(name, value)
    assert "Verilator is not on PATH" in cli("verify", "core", fails=True)


def test_two_runs_at_once_leave_one_whole_core(model, table, tmp_path):
    commands = []
    for bits in (5, 6):
        f3hw.quantize(model, table, tmp_path / f"{bits}.json", bits=bits)
        f3hw.export(tmp_path / f"{bits}.json", tmp_path / str(bits), name=f"core{bits}")
        commands.append([sys.executable, "-m", "f3hw", "export", f"{bits}.json", "-o", "both", "--name", f"core{bits}"])
    runs = [subprocess.Popen(command, cwd=tmp_path) for command in commands]
    assert [run.wait() for run in runs] == [0, 0]
    assert contents(tmp_path / "both") in (contents(tmp_path / "5"), contents(tmp_path / "6"))
