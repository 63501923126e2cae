from pathlib import Path

import numpy as np
import pytest

import f3hw
from f3hw.errors import BudgetError, InputError
from f3hw.targets.devices import target_of
from f3hw.targets.mapping import map_circuit

QUICK = {"effort": 0.05, "verify": False, "synth": False, "dsp": False, "bram": False}


def rows(function, inputs, count=1500, noise=0.0, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.random((count, inputs))
    return np.column_stack([x, function(*x.T) + noise * rng.normal(size=count)])


def saddle(a, b):
    return np.sin(3 * a) * np.exp(b)


def cells(fixed):
    return map_circuit(fixed.circuit, target_of(fixed.hardware)).cells


def fresh_rmse(model, function, inputs):
    fresh = rows(function, inputs, 20_000, seed=9)
    return np.sqrt(np.mean((model.predict(fresh[:, :-1])[:, 0] - fresh[:, -1]) ** 2))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    options = QUICK | {"verify": True, "synth": True, "vectors": 50_000}
    return f3hw.build(rows(saddle, 2), tmp_path_factory.mktemp("budget"), max_rmse=0.012, interface="bare", **options)


def test_the_budget_holds_on_fresh_rows_and_is_used(built):
    assert 0.007 < fresh_rmse(built.fixed, saddle, 2) <= 0.012 and built.fixed.score.rmse[0] <= 0.012


def test_the_core_is_small_and_the_cost_model_knows_its_size(built):
    assert built.synthesis.cells < 250 and cells(built.fixed) == pytest.approx(built.synthesis.cells, rel=0.2)


def test_the_float_model_is_kept_and_quantizes_again(built):
    model = f3hw.load(built.folder / "model.json")
    assert all(unit.neuron.q is not None for unit in model.function.units if unit.neuron)
    assert fresh_rmse(model, saddle, 2) < 0.012
    again = f3hw.quantize(model, rows(saddle, 2), max_rmse=0.012, effort=0.1, dsp=False, bram=False)
    assert again.score.rmse[0] <= 0.012 and cells(again) < 1.4 * cells(built.fixed)
    assert fresh_rmse(f3hw.quantize(model, rows(saddle, 2), bits=16), saddle, 2) < 0.012


def test_hidden_and_neuron_bind_the_search(tmp_path):
    done = f3hw.build(rows(saddle, 2), tmp_path, max_rmse=0.03, hidden=5, neuron="d-algebraic", **QUICK)
    assert done.model.describe() == "2-5-1 d-algebraic" and done.fixed.score.rmse[0] <= 0.03
    done = f3hw.build(rows(saddle, 2), tmp_path, max_rmse=0.03, neuron="jk-dombi", **QUICK)
    assert {unit.neuron.name for unit in done.model.function.units if unit.neuron} == {"jk-dombi"}


def test_the_same_seed_gives_the_same_circuit(tmp_path):
    one, two = (f3hw.build(rows(saddle, 2, 300), tmp_path, max_rmse=0.05, jobs=n, **QUICK) for n in (1, 2))
    assert one.fixed == two.fixed and one.model == two.model


@pytest.mark.parametrize(("count", "noise", "limit"), [(1500, 0, 0.03), (120, 0.02, 0.12)])
def test_max_error_holds_on_every_row(tmp_path, count, noise, limit):
    data = rows(saddle, 2, count, noise)
    fixed = f3hw.build(data, tmp_path, max_error=limit, **QUICK).fixed
    assert np.abs(fixed.predict(data[:, :2])[:, 0] - data[:, 2]).max() <= limit and fixed.score.basis != "training rows"


def test_each_of_several_outputs_keeps_the_budget_in_a_port_of_the_users(tmp_path):
    a, b, y = rows(saddle, 2).T
    data = {"a": a, "b": b, "y": y, "z": 1000 - (a - b) ** 2}
    fixed = f3hw.build(data, tmp_path, target="y,z", max_rmse=0.03, port="y=8:0:3", **QUICK).fixed
    assert max(fixed.score.rmse) <= 0.03 and fixed.outputs[0].range == (0, 3) and fixed.outputs[1].zero == 0


def test_an_accuracy_budget(tmp_path):
    a, b, y = rows(saddle, 2, 900).T
    data = {"a": a, "b": b, "level": np.array(["low", "mid", "high"])[np.digitize(y, (0.7, 1.5))]}
    fixed = f3hw.build(data, tmp_path, min_accuracy=0.9, **QUICK).fixed
    assert fixed.score.accuracy >= 0.9 and cells(fixed) < 150
    with pytest.raises(InputError, match="--min-accuracy"):
        f3hw.build(data, tmp_path, max_rmse=1, **QUICK)


def test_a_rom_is_chosen_where_it_is_smaller(tmp_path):
    a, b = np.random.default_rng(0).integers(4, size=(2, 400))
    y = (a * 7 + b * b * 3) % 5 + np.linspace(0, 0.01, 400)
    fixed = f3hw.build({"a": a, "b": b, "y": y}, tmp_path, max_rmse=0.3, **QUICK).fixed
    assert "plain ROM" in fixed.about and cells(fixed) <= 4


@pytest.mark.parametrize(
    ("noise", "options", "limit"),
    [(0.1, {}, "noise"), (0, {"input_bits": 4}, "input width"), (0, {"hidden": 1}, "the model")],
)
def test_a_budget_out_of_reach_names_the_best_error_and_the_limit(tmp_path, noise, options, limit):
    with pytest.raises(BudgetError, match=rf"The best reached RMSE 0\.\d+ on held-out rows. The limit is {limit}"):
        f3hw.build(rows(saddle, 2, 600, noise), tmp_path, max_rmse=0.01, **QUICK, **options)


def test_with_no_budget_the_summary_says_which_point_was_taken(cli, table):
    assert "by default: 1.1×" in cli("build", table, "-o", "out", "--effort", 0.1, "--no-verify", "--no-synth")
    assert Path("out/report.html").exists()


@pytest.mark.parametrize("change", [lambda y: 0 * y + 3, lambda y: y * 1e12, lambda y: y * 1e-12, lambda y: y + 1e12])
def test_awkward_targets(tmp_path, change):
    data = rows(lambda a, b: change(saddle(a, b)), 2, 300)
    fixed = f3hw.build(np.column_stack([np.ones(300), data]), tmp_path, **QUICK).fixed
    assert fixed.score.rmse[0] <= 0.01 * fixed.signature.outputs[0].span
