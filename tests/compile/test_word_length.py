import numpy as np
import pytest

import f3hw


def added_error(model, fixed):
    x = np.random.default_rng(0).uniform((-1.9, 10.5), (1.9, 29.5), (3000, 2))
    return np.sqrt(np.mean((fixed.predict(x) - model.predict(x)) ** 2))


@pytest.mark.parametrize("neuron", ["jk-trigonometric", "d-algebraic", "jk-lukasiewicz", "jk-dombi", "tanh", "relu"])
def test_the_circuit_approaches_the_float_model(table, neuron):
    model = f3hw.train(table, neuron=neuron, hidden=(3, 2), generations=1, alpha=0.01)
    coarse, fine = (added_error(model, f3hw.quantize(model, table, bits=bits)) for bits in (10, 18))
    assert coarse < 0.05 and fine < coarse / 40


def test_curvature_beats_nearest_which_beats_truncation(table):
    models = [f3hw.train(table, hidden=(4, 3), generations=1, seed=seed) for seed in range(3)]
    errors = [
        np.median([added_error(m, f3hw.quantize(m, table, bits=6, input_bits=10, rounding=mode)) for m in models])
        for mode in ("curvature", "nearest", "truncate")
    ]
    assert errors == sorted(errors)


def test_ports_follow_the_options_and_an_output_saturates(model, table):
    fixed = f3hw.quantize(model, table, bits=10, input_bits=6, port=["a=9:-4:4", "y=8:1:2"])
    assert [port.width for port in fixed.inputs + fixed.outputs] == [9, 6, 8]
    assert fixed.predict([[-1.5, 10], [1.5, 30]]).tolist() == [[1], [2]]


def test_adc_counts_are_their_own_code():
    counts = np.arange(1000.0)
    data = {"adc": counts, "volts": np.sqrt(counts + 200) - 20}
    fixed = f3hw.quantize(f3hw.train(data, hidden=2, generations=1), data, bits=8)
    (adc,), (volts,) = fixed.inputs, fixed.outputs
    assert (adc.width, adc.scale, adc.zero) == (10, 1, 0)
    assert volts.signed and volts.zero == 0 and np.log2(volts.scale) % 1 == 0
