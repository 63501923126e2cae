import numpy as np
import pytest

import f3hw
from f3hw.fuzzy.neurons import DEFAULT_Q_AND_P
from f3hw.models.networks.network import Network, Unit
from f3hw.models.trainable import Rows
from f3hw.training.network_problem import NetworkProblem


def differences(function, at, step=1e-6):
    return np.array([(function(at + d) - function(at - d)) / (2 * step) for d in step * np.eye(len(at))]).T


def assert_normal_equations_match(shape, rows, tolerance):
    rng = np.random.default_rng(1)
    x, y = rng.normal(size=(rows, shape.inputs)), rng.normal(size=(rows, shape.outputs))
    problem, genome = NetworkProblem(shape, Rows.of(x, y)), rng.normal(0, 0.7, shape.starts[-1])
    jacobian = differences(lambda at: problem.network(at).predict(x).ravel(), genome)
    residuals = (y - problem.network(genome).predict(x)).ravel()
    for ours, expected in zip(problem.normal_equations(genome), (jacobian, residuals), strict=True):
        expected = jacobian.T @ expected
        assert np.abs(ours - expected).max() < tolerance * np.abs(expected).max()


@pytest.mark.parametrize("name", [*DEFAULT_Q_AND_P, "tanh", "logistic", "relu"])
def test_the_jacobian_matches_finite_differences(name):
    kinked = "yager" in name  # inside a cell of the trainer's spline
    assert_normal_equations_match(Network.dense(2, (4, 3), 2, f3hw.neuron(name)), 37, 2e-2 if kinked else 1e-4)


def test_the_jacobian_of_a_deep_sparse_network_over_many_blocks():
    neuron = f3hw.neuron("jk-trigonometric")
    wiring = [((0, 1), None), ((3,), neuron), ((3,), neuron), ((2, 4, 5), neuron), ((6,), neuron), ((0, 4, 7), None)]
    units = tuple(Unit(sources, (0.0,) * len(sources), 0.0, own) for sources, own in wiring)
    assert_normal_equations_match(Network(3, 1, units), 4500, 1e-5)


def test_a_network_worked_on_paper():
    # S(0.5, 0.2) = 0.6 and S(0.2, 0.8) = 0.84, so the neuron gives 0.6² × 0.84 = 0.3024.
    units = Unit((0,), (2.0,), -0.1, f3hw.neuron("jk-algebraic")), Unit((1,), (10.0,), 1.0)
    assert np.allclose(Network(1, 1, units).predict(np.array([[0.3], [9.0]])), [[4.024], [9.4]])
