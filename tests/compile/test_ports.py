import numpy as np
import pytest

import f3hw
from f3hw.errors import InputError

QUICK = {"effort": 0.05, "verify": False, "synth": False, "dsp": False, "bram": False}


@pytest.fixture(scope="module")
def sensor():
    counts = np.random.default_rng(0).integers(300, 800, 400)
    return {"adc": counts, "volts": np.sqrt(counts) - 20}


@pytest.mark.parametrize(
    ("text", "width", "signed", "step"),
    [("s8.4", 12, True, 1 / 16), ("U6.2", 8, False, 0.25), ("s7", 7, True, 1), ("12:-128:127.94", 12, True, 1 / 16)],
)
def test_a_binary_format(model, table, text, width, signed, step):
    port = f3hw.quantize(model, table, bits=8, port=f"b={text}").inputs[1]
    assert (port.width, port.signed, port.zero) == (width, signed, 0) and port.scale == step


def test_a_name_beats_a_pattern(model, table):
    fixed = f3hw.quantize(model, table, bits=8, port=["A=s3.5", "*=s6.4"])
    assert [port.width for port in fixed.inputs + fixed.outputs] == [8, 10, 10]
    with pytest.raises(InputError, match="z"):
        f3hw.quantize(model, table, bits=8, port="z*=s6.4")


def test_default_inputs_are_plain_binary_numbers(fixed):
    assert [(port.zero, np.log2(port.scale) % 1, port.signed) for port in fixed.inputs] == [(0, 0, True), (0, 0, False)]


@pytest.mark.parametrize("options", [{"max_rmse": 0.02}, {"bits": 10}, {"bits": 10, "arch": "folded", "hidden": 3}])
def test_outside_the_trained_range_the_output_holds(sensor, options, tmp_path):
    fixed = f3hw.build(sensor, tmp_path, port="adc=u11", **QUICK | {"verify": True} | options).fixed
    outputs = fixed.run(np.arange(2048)[:, None])[:, 0]
    low, high = sensor["adc"].min(), sensor["adc"].max()
    assert set(outputs[: low + 1]) == {outputs[low]} and set(outputs[high:]) == {outputs[high]}
    assert outputs[low] < outputs[high]


def test_the_range_bit(sensor, tmp_path):
    done = f3hw.build(sensor, tmp_path, in_range=True, **QUICK | {"verify": True})
    codes = np.arange(1024)
    expected = (sensor["adc"].min() <= codes) & (codes <= sensor["adc"].max())
    assert np.array_equal(done.fixed.run(codes[:, None])[:, 1], expected)
    assert done.core.outputs[1].name == "in_range" and f3hw.load(tmp_path / "fixed.json") == done.fixed
    assert list(f3hw.predict(tmp_path / "fixed.json", {"adc": [0, 500]}).columns()["in_range"]) == [0, 1]


@pytest.mark.parametrize("budget", [{}, {"max_error": 0.15}])
def test_a_monotonic_curve_from_noisy_rows(tmp_path, budget):
    rng = np.random.default_rng(1)
    x = rng.random(400)
    data = {"x": x, "y": -np.tanh(12 * (x - 0.5)) + 0.02 * rng.normal(size=400)}
    fixed = f3hw.build(data, tmp_path, monotonic="x", **QUICK | budget).fixed
    steps = np.diff(fixed.run(np.arange(2 ** fixed.inputs[0].width)[:, None])[:, 0])
    assert steps.max() <= 0 and steps.min() < 0


def test_monotonic_along_one_of_two_inputs(tmp_path):
    a, b = np.random.default_rng(0).random((2, 1500))
    data = {"a": a, "b": b, "y": np.sqrt(a + 0.1) + np.sin(5 * b)}
    fixed = f3hw.build(data, tmp_path, monotonic="a", max_rmse=0.02, input_bits=9, **QUICK).fixed
    codes = np.indices((512, 512)).reshape(2, -1).T
    assert np.diff(fixed.run(codes).reshape(512, 512), axis=0).min() >= 0
    with pytest.raises(f3hw.F3hwError, match="--monotonic"):
        f3hw.build(data, tmp_path, monotonic="b", max_rmse=0.02, **QUICK)


def test_a_table_of_every_input_keeps_any_budget(tmp_path):
    noise = np.random.default_rng(0).integers(200, size=64)
    fixed = f3hw.build({"code": np.arange(64), "y": noise}, tmp_path, max_error=0.4, **QUICK).fixed
    assert np.abs(fixed.predict(np.arange(64)[:, None])[:, 0] - noise).max() <= 0.4
