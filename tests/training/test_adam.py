import numpy as np
import pytest
from scipy.special import expit, log_softmax
from sklearn.datasets import load_digits

import f3hw
from f3hw.models.networks.network import Network
from f3hw.models.trainable import Rows
from f3hw.training import adam


@pytest.mark.parametrize("is_cross_entropy", [False, True])
def test_the_gradient_matches_finite_differences(is_cross_entropy):
    rng = np.random.default_rng(0)
    x, y, weights = rng.normal(size=(40, 3)), np.eye(3)[rng.integers(3, size=40)], rng.uniform(0.5, 2, 40)
    shape = Network.dense(3, (4, 2), 3, f3hw.neuron("tanh"))
    penalties = adam.Penalties(0.3, 0.0, is_cross_entropy)
    problem = adam.AdamProblem(shape, Rows.of(x, y, np.sqrt(weights)), penalties)
    genome = rng.normal(size=len(shape.parameters)) / 2

    def objective(genome):
        outputs = problem.network(genome).predict(x)
        losses = -2 * y * log_softmax(outputs, axis=1) if is_cross_entropy else (outputs - y) ** 2
        return weights @ losses.sum(axis=1) + penalties.decay * genome @ genome

    expected = np.array([objective(genome + step) - objective(genome - step) for step in 1e-6 * np.eye(len(genome))])
    vectors = np.zeros((4, len(genome)))
    adam._descend_kernel(
        problem._make_model(), problem.rows, genome.copy(), penalties, False, 1, 0, problem.halt, vectors
    )
    np.testing.assert_allclose(vectors[0], expected / 4e-6, rtol=1e-3, atol=1e-3)


def overlapping(count=3000):
    """A rare class, whose true probability is known."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(count, 2))
    probability = expit(2 * x[:, 0] - x[:, 1] - 3)
    return x, np.where(rng.random(count) < probability, "rare", "usual"), probability


def test_probabilities_are_the_true_ones():
    x, labels, probability = overlapping()
    classifier = f3hw.F3NNClassifier(random_state=0).fit(x, labels)
    assert np.abs(classifier.predict_proba(x)[:, 0] - probability).mean() < 0.015


@pytest.mark.parametrize("class_weight", ["balanced", {"rare": 5}])
def test_a_class_weight_multiplies_its_odds(class_weight):
    x, labels, probability = overlapping()
    factor = 5 if class_weight != "balanced" else np.mean(labels == "usual") / np.mean(labels == "rare")
    classifier = f3hw.F3NNClassifier(hidden=(), class_weight=class_weight, random_state=0).fit(x, labels)
    expected = factor * probability / (factor * probability + 1 - probability)
    assert np.abs(classifier.predict_proba(x)[:, 0] - expected).mean() < 0.02


def test_digits_get_a_network_that_can_tell_ten_classes_apart():
    x, y = load_digits(return_X_y=True)
    assert f3hw.F3NNClassifier(random_state=0).fit(x[::2], y[::2]).score(x[1::2], y[1::2]) > 0.94


def test_a_wide_table_learns_its_few_telling_columns():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(2000, 120))
    y = np.tanh(x[:, 3] + x[:, 70]) + np.abs(x[:, 11]) + 0.1 * rng.normal(size=2000)
    assert f3hw.train(np.column_stack([x, y])).training.score.rmse[0] < 0.2  # a line: 0.65
