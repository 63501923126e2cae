"""Tables that once misled, each with its true function as the oracle."""

from pathlib import Path

import numpy as np
import pytest

import f3hw
from f3hw.errors import BudgetError, InputError

CASES = Path(__file__).parents[1] / "cases" / "defaults"
QUICK = {"effort": 0.05, "verify": False, "synth": False}


@pytest.fixture
def build(tmp_path):
    return lambda name, **options: f3hw.build(CASES / f"{name}.csv", tmp_path, **QUICK | options)


def waves(x):
    return np.sin(5 * x[:, 0]) * np.cos(4 * x[:, 1])


def celsius(counts):
    return 1 / (1 / 298.15 + np.log(counts / (4096 - counts)) / 3950) - 273.15


def fresh_rmse(fixed):
    x = np.random.default_rng(0).uniform(*fixed.signature.input_ranges, (20_000, 2))
    return np.sqrt(np.mean((fixed.predict(x)[:, 0] - waves(x)) ** 2))


def test_ten_clusters_are_told_apart(build):
    assert build("ten_clusters", generations=3).fixed.score.accuracy > 0.93


def test_a_rare_class_keeps_its_recall_and_the_summary_gives_it(cli):
    summary = cli("build", CASES / "rare_class.csv", "-o", "out", "--effort", 0.05, "--no-verify", "--no-synth")
    model, fixed = f3hw.load("out/model.json"), f3hw.load("out/fixed.json")
    *inputs, labels = f3hw.read_table(CASES / "rare_class.csv").columns
    faults = np.column_stack(inputs)[np.asarray(labels) == "fault"].astype(float)
    floats, fixeds = (np.mean(it.predict(faults) == model.signature.classes.index("fault")) for it in (model, fixed))
    assert fixeds >= floats - 0.05 and fixeds > 0.5
    assert "Recall" in summary and "fault: " in summary and "ok: " in summary


def test_a_few_whole_numbers_are_asked_about_and_keep_their_codes(build):
    with pytest.raises(InputError, match="--task"):
        build("fault_codes")
    fixed = build("fault_codes", task="classify").fixed
    assert set(fixed.run(np.random.default_rng(0).integers(256, size=(5000, 2))).ravel()) == {10, 20, 50}
    assert build("fault_codes", min_accuracy=0.8).fixed.signature.classes
    assert not build("fault_codes", task="regress", bits=8, hidden=2).fixed.signature.classes


@pytest.mark.parametrize("name", ["repeated_readings", "slow_log", "coarse_map"])
def test_the_reported_error_is_not_far_below_the_fresh_one(build, name):
    fixed = build(name).fixed
    assert fixed.score.rmse[0] > fresh_rmse(fixed) / 3  # fresh points reach corners that a log never visited


def test_a_budget_fails_where_nothing_is_known_between_the_levels(build):
    with pytest.raises(BudgetError, match=r"says too little about inputs away from its rows.*--split rows"):
        build("coarse_map", max_rmse=0.01)


def test_whole_set_points_get_fraction_bits(build):
    fixed = build("whole_volts", max_error=0.02).fixed
    volts = np.linspace(0, 10, 5001)
    assert np.abs(fixed.predict(volts[:, None])[:, 0] - np.sqrt(volts + 1)).max() <= 0.02
    assert fixed.score.max_error[0] <= 0.02


def test_targets_of_different_scales_need_a_budget_each(build):
    with pytest.raises(InputError, match="--max-rmse big=E --max-rmse small=E"):
        build("two_scales", target="big,small", max_rmse=2)
    big, small = build("two_scales", target="big,small", max_rmse={"big": 5, "small": 2e-5}).fixed.score.rmse
    assert big <= 5 and small <= 2e-5


def test_the_worst_error_holds_on_every_count_and_the_output_is_signed(build):
    fixed = build("thermistor", max_error=0.1, port=["adc=12:0:4095", "temp=12:-128:127.9375"]).fixed
    counts = np.arange(267, 3742)
    assert np.abs(fixed.run(counts[:, None])[:, 0] / 16 - celsius(counts)).max() <= 0.1
    assert fixed.outputs[0].signed and fixed.score.max_error[0] <= 0.1


def test_the_code_of_a_count_is_the_count(build):
    fixed = build("thermistor", bits=12).fixed
    assert fixed.run(np.array([[267]]))[0, 0] * fixed.outputs[0].scale == pytest.approx(100, abs=0.5)
