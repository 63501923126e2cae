import json
import re
from pathlib import Path

import numpy as np
import pytest

import f3hw
from f3hw.errors import DoesNotFitError

SIX_NEURONS = [f"{kind}-{norm}" for kind in ("jk", "d") for norm in ("algebraic", "lukasiewicz", "trigonometric")]
QUICK = "--hidden 3 --generations 2 --bits 8".split()  # noqa: SIM905


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_build_runs_every_step(cli, table):
    summary = cli("build", table, "-o", "out", *QUICK)
    for fact in ("float", "fixed-point", "held-out rows", "65,536 vectors", "cells", "MHz", "latency", "out/"):
        assert fact in summary
    assert {"model.json", "fixed.json", "core.json", "ripple.v", "report.html"} <= contents("out").keys()
    report = Path("out/report.html").read_text()
    assert report.count("data:image/png") == 4 and not re.search(r"https?:|<script", report)


def test_the_steps_give_the_same_files_as_build_at_any_thread_count(cli, table):
    cli("build", table, "-o", "whole", *QUICK, "--no-verify", "--no-synth", "--jobs", 1)
    cli("train", table, "-o", "steps/model.json", *QUICK[:4], "--jobs", 2)
    cli("quantize", "steps/model.json", table, "-o", "fixed.json", *QUICK[4:])
    cli("export", "fixed.json", "-o", "steps")
    for name in ("model.json", "fixed.json", "core.json", "ripple.v"):
        assert contents("whole")[name] == contents("steps")[name]


def test_the_reported_error_is_that_of_predict_on_the_recorded_rows(cli, table):
    facts = cli("build", table, "-o", "out", *QUICK, "--no-verify", "--no-synth", "--json")
    rows = json.loads(Path("out/model.json").read_text())["training"]["folds"][0]["rows"]
    header, *predicted = cli("predict", "out/fixed.json", table).splitlines()
    errors = np.array(predicted, dtype=float) - np.loadtxt(table, delimiter=",", skiprows=1)[:, 2]
    assert header == "y" and facts["score"]["rmse"] == pytest.approx([np.sqrt(np.mean(errors[rows] ** 2))])
    assert facts["score"]["rmse"][0] < 0.05


@pytest.mark.parametrize("neuron", SIX_NEURONS)
@pytest.mark.parametrize("name", ["Concrete_Data.csv", "graphite_LGM50_ocp_Chen2020.csv"])
def test_each_neuron_verifies_on_real_data(published, name, neuron, tmp_path):
    data = published / "data" / name
    fixed = f3hw.quantize(f3hw.train(data, neuron=neuron, hidden=3, generations=2), data, bits=12)
    f3hw.export(fixed, tmp_path)
    assert f3hw.verify(tmp_path, data, vectors=50_000).rtl.bench_tests == 6
    assert fixed.score.rmse[0] < 1.05 * fixed.float_score.rmse[0] + 0.004 * fixed.signature.outputs[0].span


def test_synthesis_for_ice40(fixed, tmp_path):
    f3hw.export(fixed, tmp_path, device="ice40-up5k")
    synthesis = f3hw.synth(tmp_path)
    assert synthesis.device == "ice40-up5k" and 50 < synthesis.cells < 1500 and synthesis.mhz >= 24


def test_a_core_that_does_not_fit_says_by_how_much(model, table, tmp_path):
    f3hw.export(f3hw.quantize(model, table, bits=16), tmp_path, device="ice40-hx1k", bram=False)
    with pytest.raises(DoesNotFitError, match=r"ice40-hx1k has 1,280: [\d,]+ too many .* --device ice40-"):
        f3hw.synth(tmp_path)


def test_ctrl_c_leaves_the_earlier_build_whole(cli, table, monkeypatch):
    cli("build", table, "-o", "out", *QUICK, "--no-verify", "--no-synth")
    before = contents("out")

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("f3hw.api.build.check", interrupt)
    assert "interrupted" in cli("build", table, "-o", "out", *QUICK, "--seed", 1, fails=True)
    after = contents("out")
    assert after.keys() - before.keys() == {"unfinished.model.json", "unfinished.fixed.json"}
    assert [name for name in before if after[name] != before[name]] == [".f3hw-written.json"]
