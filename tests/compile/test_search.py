"""The parts of the area search, each against a slow and obvious oracle."""

from dataclasses import replace
from itertools import combinations_with_replacement

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from f3hw.circuit.formats import FixedFormat, decode, encode
from f3hw.circuit.interpreter import run
from f3hw.compile.acceptance import area_of, measure
from f3hw.compile.domain import Domain
from f3hw.compile.fit_target import FitTarget
from f3hw.compile.job import Job
from f3hw.compile.search.curves import spline
from f3hw.compile.search.digits import signed_digit_approximations
from f3hw.compile.search.estimate import AreaEstimate
from f3hw.compile.search.graph import Graph, Output, Product, Ridge
from f3hw.compile.search.lowering import Lowering, LoweringContext
from f3hw.compile.search.mutations import Mutator
from f3hw.compile.search.networks import Unrolled
from f3hw.compile.search.scales import PortScales, assign_scales, optimal_step
from f3hw.compile.search.sensitivities import Sensitivities, normalized
from f3hw.compile.search.structure import Problem, StructureSearch
from f3hw.compile.search.word_lengths import Point, WordLengthOptimizer, pareto_front
from f3hw.data.dataset import Dataset
from f3hw.models.model import Model
from f3hw.options import Hardware, Precision
from f3hw.targets.devices import target_of

DEVICE = target_of(Hardware(dsp=False, bram=False))
PORTS = tuple(FixedFormat(name, 12, True, 2.0**-11, 0.0) for name in "abc")
X = decode(PORTS, np.random.default_rng(0).integers(-2048, 2048, (1500, 3)))
SCALES = PortScales([port.scale for port in PORTS], np.ones(1))
SEEDS = st.integers(0, 999)


def random_graph(seed):
    """A ridge that two sums read, a ridge on a ridge, and a product."""
    rng = np.random.default_rng(seed)

    def ridge(*sources):
        weights = rng.uniform(0.2, 0.45, len(sources)) * rng.choice([-1, 1], len(sources))
        shape = np.polynomial.Polynomial(rng.uniform(0.2, 0.5, 3))
        return Ridge(dict(zip(sources, weights, strict=True)), 0.05, curve=spline(shape, 7))

    nodes = {3: ridge(0, 1), 4: ridge(3, 2), 5: ridge(1), 6: ridge(0, 2), 7: Product((5, 6))}
    return Graph(3, nodes | {8: Output({3: 0.7, 4: -1.3, 7: 2.0, 0: 0.37}, 0.2)})


def evaluate(graph, x, nudged_value=None, nudged_sum=None, nudge=1e-6):
    def value(signal):
        if signal < graph.inputs:
            return x[:, signal]
        node = graph.nodes[signal]
        if isinstance(node, Product):
            result = value(node.sources[0]) * value(node.sources[1])
        else:
            result = node.offset + sum(weight * value(source) for source, weight in node.weights.items())
            result = result + nudge * (signal == nudged_sum) + np.zeros(len(x))
            result = node.curve(result) if isinstance(node, Ridge) else result
        return result + nudge * (signal == nudged_value)

    return np.column_stack([value(output) for output in graph.outputs])


def search_on(y, mse_limit):
    return StructureSearch(Problem(X, y, np.ones(len(X)), SCALES, mse_limit, DEVICE.family))


def context_for(graph):
    data = Dataset.of(X, evaluate(graph, X))
    model = Model(data.signature, Unrolled.of(graph).network)
    job = Job(model, Domain(data, PORTS), (None,), (), Precision(), DEVICE, 1.0, model)
    return LoweringContext(job, X, encode(PORTS, X), SCALES, np.zeros(1))


def rounded_graph(seed):
    return search_on(evaluate(random_graph(seed), X), 1e-5).fit(random_graph(seed), 500.0).graph


@given(SEEDS)
def test_noise_gains_equal_finite_differences(seed):
    graph = random_graph(seed)
    sensitivities, exact = Sensitivities(graph, X, resolution=64), evaluate(graph, X)
    assert np.allclose(sensitivities.values[8], exact[:, 0], atol=1e-5)
    for signal in graph.nodes:
        by_value = (evaluate(graph, X, nudged_value=signal) - exact)[:, 0] / 1e-6
        assert np.allclose(sensitivities.value_gains[signal], by_value**2, rtol=0.01, atol=1e-3)
    for signal in graph.sums:
        by_sum = (evaluate(graph, X, nudged_sum=signal) - exact) / 1e-6
        assert sensitivities.sum_gains[signal] == pytest.approx(np.mean(by_sum**2), rel=0.01)


@given(SEEDS)
def test_normalizing_and_unrolling_keep_the_function(seed):
    graph = random_graph(seed)
    normal = normalized(graph, Sensitivities(graph, X))
    unrolled = Unrolled.of(normal)
    again = unrolled.with_parameters(unrolled.network.parameters)
    for values in (evaluate(normal, X), unrolled.network.predict(X), evaluate(again, X)):
        assert np.allclose(values, evaluate(graph, X), atol=1e-4)
    assert all(unrolled.network.parameters[at] == normal.weight(edge) for edge, at in unrolled.weight_indices().items())


@given(SEEDS)
def test_mutations_keep_a_graph_well_formed(seed):
    graph, rng = random_graph(seed), np.random.default_rng(seed)
    for _ in range(8):
        graph = Mutator(graph, Sensitivities(graph, X), np.sin(3 * X[:, :1]), rng).mutate(seed % 2 == 0)
        order = [0, 1, 2, *graph.nodes]
        reads = [(reader, source) for reader, node in graph.nodes.items() for source in node.sources]
        sources = [source for _, source in reads]
        assert all(order.index(source) < order.index(reader) for reader, source in reads)
        assert set(graph.nodes) - set(sources) == {order[-1]} == set(graph.outputs)
        assert all(sources.count(factor) == 1 and factor in graph.ridges for factor in graph.factors)


@given(SEEDS, st.sampled_from(["curve_terms", "add_edges", "change_knots"]))
def test_a_growing_mutation_starts_from_the_same_function(seed, name):
    graph = random_graph(seed)
    mutator = Mutator(graph, Sensitivities(graph, X), X[:, :1], np.random.default_rng(seed))
    assert np.allclose(evaluate(graph.changed(getattr(mutator, name)()), X), evaluate(graph, X), atol=0.02)


@given(st.floats(0.1, 7.9), st.sampled_from([-1, 1]))
def test_up_to_two_signed_digits_are_the_best_of_all_choices(size, sign):
    approximations, _ = signed_digit_approximations(np.array([sign * size]))
    digits = [0, *(sign * 2.0**place for sign in (-1, 1) for place in range(-60, 5))]
    for count in (0, 1, 2):
        best = min(abs(sum(chosen) - sign * size) for chosen in combinations_with_replacement(digits, count))
        assert abs(approximations[count, 0] - sign * size) == pytest.approx(best, abs=1e-12)


@given(st.floats(1, 1e6), st.floats(0.01, 100), st.floats(1, 30))
def test_the_optimal_step_is_the_best_of_a_fine_sweep(lagrange, gain, cells_per_bit):
    steps = np.geomspace(1e-6, 1e4, 100_000)
    costs = -cells_per_bit * np.log2(steps) + lagrange * gain * steps**2 / 12
    assert optimal_step(lagrange, gain, cells_per_bit) == pytest.approx(steps[costs.argmin()], rel=1e-3)


@given(SEEDS)
def test_only_the_weights_that_close_a_cycle_need_digits(seed):
    graph = random_graph(seed)
    scales = assign_scales(graph, Sensitivities(graph, X), SCALES)
    # Four sums, two ridges' values and the product's have a scale to choose, and each absorbs one weight.
    assert len(scales.tree) == 7
    assert all(scales.unit_weight(edge) == pytest.approx(graph.weight(edge)) for edge in scales.tree)
    assert scales.values[5] * scales.values[6] == pytest.approx(scales.values[7])


@settings(max_examples=12)
@given(SEEDS, st.integers(6, 12))
def test_the_estimate_foretells_the_circuits_cells_and_noise(seed, index):
    graph = rounded_graph(seed)
    context = context_for(graph)
    lowering = Lowering(graph, context)
    estimate = AreaEstimate(graph, lowering.sensitivities, lowering.scales, DEVICE.family, 1e-4, table_cover=1.1)
    lowered = lowering(estimate.word_lengths(index))
    assert np.array_equal(run(lowered.circuit, context.codes), lowered.results)
    assert area_of(lowered.circuit, DEVICE) == pytest.approx(estimate.cells[index], rel=0.3)
    assert 0.3 < np.mean((lowered.values - evaluate(graph, X)) ** 2) / estimate.noise[index] < 3


@pytest.mark.parametrize("seed", range(3))
def test_the_optimizer_beats_every_choice_of_the_estimate(seed):
    graph, limit = rounded_graph(seed), np.array([1e-4])
    context = context_for(graph)
    target = FitTarget(context.job.model.signature, X, evaluate(graph, X), limit, limit)
    lowering = Lowering(graph, context)
    estimate = AreaEstimate(graph, lowering.sensitivities, lowering.scales, DEVICE.family, limit[0])
    designs = [measure(lowering(estimate.word_lengths(index)), target, context.job) for index in range(14)]
    optimizer = WordLengthOptimizer(graph, context, target, limit[0])
    optimizer.improve(1.0)
    assert np.mean((optimizer.best.lowered.values - target.y) ** 2) <= limit[0]
    assert optimizer.best.area < min((design.area for design in designs if design.keeps_budget), default=np.inf)
    assert not measure(optimizer.best.lowered, replace(target, tightness=2), context.job).keeps_budget


@given(st.lists(st.tuples(st.integers(0, 20), st.integers(0, 20)), min_size=1))
def test_the_front_is_what_nothing_dominates(pairs):
    expected = {a for a in pairs if not any(b != a and b[0] <= a[0] and b[1] <= a[1] for b in pairs)}
    assert [point[:2] for point in pareto_front([Point(*pair, {}) for pair in pairs])] == sorted(expected)


def test_the_structure_search_finds_a_planted_ridge_and_drops_an_idle_input():
    y = np.sin(2 * X[:, :1] - X[:, 1:2])
    search = search_on(y, 1e-4)
    search.evolve([], 2.0, np.random.default_rng(0), lambda _: None)
    graph = search.archive[0].graph
    assert [sorted(ridge.weights) for ridge in graph.ridges.values()] == [[0, 1]]
    assert np.mean((evaluate(graph, X) - y) ** 2) < 1e-4
