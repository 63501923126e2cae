import json
from dataclasses import replace

import numpy as np
import pytest
from amaranth.sim import Simulator as AmaranthSimulator
from hypothesis import given, settings
from hypothesis import strategies as st

import f3hw
from f3hw.api.folders import read_exported
from f3hw.backends import packing
from f3hw.backends.folding import Folding
from f3hw.circuit.stimulus import corners, random_codes
from f3hw.data.dataset import Dataset
from f3hw.errors import InputError
from f3hw.models.model import Model
from f3hw.models.networks.network import Network
from f3hw.verification.simulator import Simulator

RNG = np.random.default_rng(0)


def random_fixed(hidden, neuron, outputs, classes, bits, seed, **options):
    rng = np.random.default_rng(seed)
    x = rng.random((60, 2))
    y = rng.integers(outputs, size=(60, 1)) * 1.0 if classes else rng.normal(size=(60, outputs))
    data = Dataset.of(x, y, classes=tuple("abc"[:outputs]) if classes else ())
    shape = Network.dense(2, hidden, outputs, f3hw.neuron(neuron))
    model = Model(data.signature, shape.with_parameters(rng.normal(0.1, 0.6, shape.starts[-1])))
    table = np.column_stack([x, y]).astype(object)
    table[:, 2:] = np.array([*"abc"])[y.astype(int)] if classes else y
    return f3hw.quantize(model, table, bits=bits, rounding="nearest", **options)


def through_the_gateware(design, codes):
    """Results, and the clocks from each sample to its result."""
    core, results, clocks = design.core, [], []

    async def bench(context):
        context.set(design.m_axis_tready, 1)
        for word in packing.as_integers(packing.pack(codes, core.inputs, "axis", 8)):
            context.set(design.s_axis_tdata, word)
            context.set(design.s_axis_tvalid, 1)
            await context.tick().until(design.s_axis_tready)
            clocks.append(1)
            while not context.get(design.m_axis_tvalid):
                await context.tick()
                clocks[-1] += 1
            results.append(packing.unpack(context.get(design.m_axis_tdata), core.outputs, "axis"))

    simulator = AmaranthSimulator(design)
    simulator.add_clock(1e-8)
    simulator.add_testbench(bench)
    simulator.run()
    return results, clocks


@settings(max_examples=30)
@given(
    hidden=st.lists(st.integers(1, 6), max_size=3),
    neuron=st.sampled_from(["jk-trigonometric", "d-lukasiewicz", "jk-algebraic", "relu", "tanh"]),
    ends=st.sampled_from([(1, False), (3, False), (2, True), (3, True)]),
    bits=st.integers(4, 13),
    lanes=st.integers(1, 7),
    reload=st.booleans(),
    input_bits=st.sampled_from([None, 3, 15]),
    seed=st.integers(0, 99),
)
def test_a_folded_core_equals_its_circuit(hidden, neuron, ends, bits, lanes, reload, input_bits, seed):
    fixed = random_fixed(hidden, neuron, *ends, bits, seed, input_bits=input_bits)
    design, codes = f3hw.component(fixed, lanes=lanes, reload=reload), corners(fixed.circuit.inputs, RNG)[:10]
    results, clocks = through_the_gateware(design, codes)
    assert results == fixed.run(codes).tolist() and set(clocks) == {design.latency}


@pytest.mark.parametrize("end", [0, 1])
def test_the_widths_hold_the_most_extreme_loadable_weights(fixed, end):
    folding = Folding(fixed, 2, True)

    def extreme(unit):
        weights = (folding.weight[end],) * len(unit.weights)
        return replace(unit, weights=weights, bias=folding.bias[end], shift=folding.least_shift + folding.shift[end])

    layers = [replace(layer, units=tuple(map(extreme, layer.units))) for layer in fixed.layers.layers]
    network, design = replace(fixed.layers, layers=tuple(layers)), f3hw.component(fixed, lanes=2, reload=True)
    design._engine.stores, codes = folding.stores(network), corners(fixed.circuit.inputs, RNG)[:4]
    expected = replace(fixed, circuit=network.lower(fixed.circuit.inputs)).run(codes)
    assert through_the_gateware(design, codes)[0] == expected.tolist()


def test_a_large_network_fits_the_up5k_and_passes_rtl_and_netlist(tmp_path, cli):
    f3hw.save(random_fixed((20, 20), "jk-trigonometric", 1, False, 12, 0), "large.json")
    options = ["--arch", "folded", "--device", "ice40-up5k", "--netlist", "--formal", "--vectors", 1000]
    facts = cli("build", "large.json", "-o", "out", *options, "--json")
    synthesis, checks = facts["synthesis"], facts["verification"]
    assert synthesis["mhz"] >= 24 and synthesis["dsps"] >= 4 and synthesis["rams"] >= 4 and not synthesis["notes"]
    # The bench's first test measures the latency and the interval against core.json.
    assert checks["rtl"]["bench_tests"] == checks["netlist"]["bench_tests"] == 6 and checks["proof"]
    assert 460 / 4 < json.loads((tmp_path / "out/core.json").read_text())["interval"] < 250


@pytest.fixture(scope="module")
def reloadable(fixed, tmp_path_factory):
    folder = tmp_path_factory.mktemp("reloadable")
    f3hw.export(fixed, folder, lanes=2, reload=True)
    return folder


def retrained(table, scale=1.0, hidden=3):
    a, b, _ = np.loadtxt(table, delimiter=",", skiprows=1)[::2].T
    rows = {"a": a * scale, "b": b, "y": 2 + np.cos(a) * b / 30}
    return f3hw.train(rows, hidden=hidden, generations=1), rows


def test_two_models_load_in_turn_under_traffic(reloadable, fixed, table, tmp_path):
    images = [f3hw.reload(reloadable, *retrained(table), tmp_path / "new.hex"), f3hw.reload(reloadable, fixed)]
    assert images[0].fixed.score.rmse[0] < 0.06 and f3hw.load(tmp_path / "new.fixed.json") == images[0].fixed
    written = [
        tuple(int(word, 16) for word in line.split()) for line in (tmp_path / "new.hex").read_text().splitlines()
    ]
    codes, exported = random_codes(fixed.circuit.inputs, 150, RNG), read_exported(reloadable)
    expected = [model.run(codes)[:, 0].tolist() for model in (fixed, images[0].fixed, fixed)]
    scenario = {"codes": (codes % 256).tolist(), "expected": expected, "images": [written, images[1].writes]}
    simulator = Simulator(exported.core, exported.sources, tmp_path)
    assert simulator.bench("tests.backends.bench_reload", scenario) == 2


@pytest.mark.parametrize(
    ("change", "reason"), [({"hidden": 4}, "2-4-1.*2-3-1"), ({"scale": 2}, "'a' runs from.*--port")]
)
def test_a_model_that_does_not_fit_is_refused(reloadable, table, change, reason):
    with pytest.raises(InputError, match=reason):
        f3hw.reload(reloadable, *retrained(table, **change))


def test_a_budget_cannot_be_folded(cli, table):
    assert "--bits" in cli("build", table, "-o", "out", "--arch", "folded", "--max-rmse", 0.1, fails=True)


def test_cores_with_other_ports_have_other_keys(model, table):
    one, other = (f3hw.quantize(model, table, bits=8, port=f"a=8:-2:{high}") for high in (2, 2.1))
    assert Folding(one, 2, True).key != Folding(other, 2, True).key
