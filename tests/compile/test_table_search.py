from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import f3hw
from f3hw.circuit.formats import decode
from f3hw.compile import compiler
from f3hw.compile.acceptance import area_of
from f3hw.compile.additive.entries import CODING, LEVELS, MOMENTS, Histogram, choose_coding, table_cells
from f3hw.compile.additive.fields import FIELD, Prices, addresses_of
from f3hw.compile.additive.losses import SphericalLoss
from f3hw.compile.additive.neurons import Group, Layer, choose_neurons
from f3hw.compile.additive.problem import TableProblem
from f3hw.compile.additive.search import TableSearch
from f3hw.compile.budget import Budget
from f3hw.compile.holdout import Holdout
from f3hw.compile.job import SearchInterrupted
from f3hw.compile.planning import targets_for_any_error
from f3hw.data.columns import dataset_for
from f3hw.options import Hardware, Precision

PRICES = Prices(np.array([1023] * 3), np.zeros(3), 1.0, 1 / 3, np.array([0, 0, 1, 1, 1, 2, 4, 8, 16.0]))
LOGIC_ONLY = {"dsp": False, "bram": False}


def steps_and_a_slope(x):
    return 3 * (x[:, 0] > 0.6) * (x[:, 1] < 0.4) + 2 * (x[:, 2] - x[:, 0])


def noisy_table(has_classes=False, count=1200):
    """The last input tells nothing."""
    rng = np.random.default_rng(0)
    x = rng.random((count, 4))
    y = steps_and_a_slope(x) + 0.2 * rng.normal(size=count)
    target = np.array(["low", "middle", "high"])[np.digitize(y, (-0.4, 0.6))] if has_classes else y
    return dict(zip("abcd", x.T, strict=True)) | {"y": target}


addends = st.lists(st.tuples(st.integers(0, 2), st.integers(0, 8), st.sampled_from([1, -1])), min_size=1, max_size=8)
fields = st.tuples(st.integers(1, 4), st.integers(-300, 300), st.integers(0, 3), addends)


@given(st.lists(fields, min_size=1, max_size=2))
def test_an_address_joins_clamped_sums_of_shifted_inputs(described):
    codes = np.random.default_rng(0).integers(4096, size=(3, 50)).astype(np.int16)
    records = np.zeros(len(described), dtype=FIELD)
    expected = np.zeros(50, dtype=int)
    for record, (bits, low, guard, parts) in zip(records, described, strict=True):
        record["bits"], record["low"], record["guard"], record["addends"] = bits, low, guard, len(parts)
        for at, (number, shift, sign) in enumerate(parts):
            record["inputs"][at], record["shifts"][at], record["signs"][at] = number, shift + guard, sign
        total = sum(sign * (codes[number].astype(int) // 2**shift) for number, shift, sign in parts)
        expected = expected * 2**bits + np.clip(total // 2**guard - low, 0, 2**bits - 1)
    assert np.array_equal(addresses_of(records, codes), expected)


@given(st.integers(0, 1000), st.floats(0, 0.5))
def test_a_class_table_gets_the_best_of_all_codings(seed, price):
    histogram = Histogram.empty(LEVELS)
    losses = histogram.sums[:, :4]
    losses[:] = np.random.default_rng(seed).random((LEVELS, 4))
    present, chosen = np.zeros(2, dtype=CODING).view(np.recarray)
    present.width = 2
    choose_coding(histogram, 2, present, PRICES, price, np.inf, chosen)
    energies = []
    for width, shift, base in product((1, 2, 3), range(3), range(LEVELS)):
        levels = base + (np.arange(2**width) << shift)
        if levels[-1] < LEVELS:
            energies.append(losses[levels].min(axis=0).sum() + price * table_cells(2, width, PRICES))
    assert chosen.loss + price * chosen.cells == pytest.approx(min(energies), rel=1e-5)


def test_a_points_run_is_its_loss_at_each_level():
    rng = np.random.default_rng(0)
    probabilities = rng.dirichlet(np.ones(3), 300).T
    sums = rng.integers(-3, 4, (3, 300)).astype(np.float32)
    loss = SphericalLoss(probabilities, 1.0)
    for number, values in enumerate(sums):
        loss.set_sum(number, values)
    runs, importance = np.zeros((300, LEVELS), dtype=np.float32), np.zeros(300, dtype=np.float32)
    loss.fill_runs(1, sums[1], 1.0, runs, importance)
    odds = np.exp(sums[None] + np.arange(LEVELS)[:, None, None] * np.array([0, 1, 0])[:, None])
    expected = -(odds * probabilities).sum(axis=1) / np.linalg.norm(odds, axis=1)
    np.testing.assert_allclose(runs.T, expected - expected.min(axis=0), atol=1e-5)


def test_a_table_of_neurons_takes_as_many_as_its_curve_needs():
    neuron = f3hw.neuron("jk-algebraic")
    digits = np.arange(8)
    rising, falling = 300 * neuron(digits / 3), 40 * neuron((7 - digits) / 2)
    histogram, group = Histogram.empty(MOMENTS), Group.empty()
    (coding,) = np.zeros(1, dtype=CODING).view(np.recarray)
    for curve, neurons in ((rising, 1), (rising + falling, 2)):
        histogram.sums[:, :8] = 100
        histogram.sums[1, :8] *= curve
        choose_neurons(histogram, 3, Layer(neuron, 4).shapes, group, PRICES._replace(neuron=1.0), 1.0, coding)
        assert coding.neurons == neurons
        np.testing.assert_allclose(group.curve[:8], (curve - curve.min()) / np.ptp(curve), atol=1e-4)


@pytest.fixture(scope="module", params=[False, True], ids=["numbers", "classes"])
def problem(request):
    table = noisy_table(request.param)
    model = f3hw.train(table, hidden=6, generations=1)
    data = dataset_for(f3hw.read_table(table), model.signature)
    precision = Precision(max_cells=100, scores=request.param)
    budget = Budget.of(precision, model.signature)
    holdout = Holdout.of(model, data)
    domain = compiler._choose_domain(budget, holdout, data, precision)
    job = compiler._job(budget, holdout, domain, precision, Hardware())
    return job, targets_for_any_error(holdout, domain).fit


def searched(job, target, layer=None, threads=1, steps=160):
    problem = TableProblem(job, target)
    search = TableSearch(problem.codes, problem.loss, problem.prices, problem.argmax_cells, 0, layer)
    circuits = []
    with ThreadPoolExecutor(threads) as pool:
        for _ in range(steps):
            search.step(search.present.cells / 150 - 1, 2.0, pool)
            circuits.append(search.present)
    return problem, circuits


def test_each_circuit_computes_its_sums_on_any_code(problem):
    job, target = problem
    rng = np.random.default_rng(1)
    codes = np.column_stack([rng.integers(port.codes.low, port.codes.high + 1, 3000) for port in job.inputs])
    x = np.vstack([decode(job.inputs, codes), target.x])
    tables, circuits = searched(job, target)
    assert len(circuits[-1].terms) > 2
    for sums in circuits[::10]:
        lowered = tables.lower(sums, x)
        if job.precision.scores:
            scores = lowered.values[:, 1:]
            exact = sums.evaluate(tables.codes_of(x)).T
            np.testing.assert_allclose(8 * (scores - scores[:, :1]), exact - exact[:, :1], atol=1e-6)
            assert np.array_equal(scores[np.arange(len(x)), lowered.results[:, 0]], scores.max(axis=1))
        else:
            distance = np.abs(lowered.values - tables.predict(sums, tables.codes_of(x)))
            assert distance.max() <= lowered.outputs[0].scale / 2 * 1.001


def test_the_result_does_not_depend_on_the_threads(problem):
    one, three = ([(sums.loss, sums.cells) for sums in searched(*problem, threads=n, steps=20)[1]] for n in (1, 3))
    assert one == three


def test_a_kept_layer_has_no_more_neurons_than_it_was_given(problem):
    job, target = problem
    circuits = compiler.TableStrategy(replace(job, seconds=1.5)).within(300, target, lambda fixed: 300)
    counts = [int(fixed.about.split("pruned to ")[1].split()[0]) for fixed in circuits]
    assert 3 <= max(counts) <= 6


def test_ctrl_c_keeps_the_best_circuit_within_the_cells(problem):
    def interrupt(fixed):
        raise KeyboardInterrupt

    job, target = problem
    with pytest.raises(SearchInterrupted) as stop:
        compiler.TableStrategy(replace(job, seconds=4.0)).within(100, target, interrupt)
    assert 30 < area_of(stop.value.best.circuit, job.device) < 130


def test_a_class_neurons_tables_are_its_value_times_a_weight(problem):
    job, target = problem
    neuron = f3hw.neuron("jk-algebraic")
    _, circuits = searched(job, target, Layer(neuron, 6), steps=30)
    for term in circuits[-1].terms:
        assert len(term.fields) == 1 and (term.neurons == 0) == job.precision.scores
        if not term.neurons:
            values = neuron(np.linspace(0, 1, len(term.codes)))
            exact = term.codes[0] + (term.codes[-1] - term.codes[0]) * (values - values[0]) / np.ptp(values)
            assert np.abs(term.codes - exact).max() <= 0.5 + 1e-6


def test_max_cells_holds_in_the_tools_and_its_front_gives_a_smaller_core(tmp_path):
    options = {"interface": "bare", "verify": False, **LOGIC_ONLY}
    built = f3hw.build(noisy_table(), tmp_path / "large", max_cells=90, effort=0.05, **options)
    assert built.synthesis.cells <= 90
    fresh = np.random.default_rng(5).random((5000, 4))
    assert np.sqrt(np.mean((built.fixed.predict(fresh)[:, 0] - steps_and_a_slope(fresh)) ** 2)) < 0.3  # a line: 0.95
    assert built.fixed.unused_inputs == ("d",)
    assert "Error against cells" in (tmp_path / "large" / "report.html").read_text(encoding="utf-8")

    small = f3hw.build(tmp_path / "large" / "fixed.json", tmp_path / "small", max_cells=35, synth=False, **options)
    assert small.fixed.circuit in [point.circuit for point in built.fixed.front if point.cells < 45]
    assert small.fixed.score.rmse > built.fixed.score.rmse
    with pytest.raises(f3hw.F3hwError, match="left out"):
        f3hw.build(noisy_table(), tmp_path / "both", max_cells=90, max_rmse=0.3)
