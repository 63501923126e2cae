from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.utils.estimator_checks import check_estimator

import f3hw
from f3hw.errors import InputError

RNG = np.random.default_rng(0)
X = RNG.uniform(-1, 1, (80, 2))
Y = np.sin(2 * X[:, 0]) + X[:, 1]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("estimator", [f3hw.F3NNRegressor, f3hw.F3NNClassifier])
def test_scikit_learns_checks(estimator):
    assert len(check_estimator(estimator(hidden=3, generations=1))) > 40


def test_iris_with_default_settings():
    folds = StratifiedKFold(shuffle=True, random_state=0)
    assert cross_val_score(f3hw.F3NNClassifier(random_state=0), *load_iris(return_X_y=True), cv=folds).mean() >= 0.95


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("x", "y"),
    [
        (np.column_stack([X, np.full(80, 7.0)]), Y),
        (X, np.full(80, 3.0)),
        (np.tile(X[:20], (4, 1)), np.tile(Y[:20], 4)),
        (X * 1e12, Y * 1e12),
        (X * 1e-12, Y * 1e-12),
        (X + 1e12, Y + 1e12),
    ],
    ids=["constant input", "constant target", "duplicates", "huge", "tiny", "offset"],
)
def test_awkward_tables_give_sound_models_and_circuits(x, y):
    model = f3hw.F3NNRegressor(3, random_state=0).fit(x, y)
    fixed = f3hw.quantize(model, np.column_stack([x, y]), bits=12)
    for predicted in (model.predict(x), fixed.predict(x)[:, 0]):
        assert np.abs(predicted - y).max() <= 0.03 * (np.ptp(y) or 1)


def test_three_rows_train_and_two_are_refused():
    model = f3hw.train({"x": [0, 1, 2], "y": [1.0, 3.0, 5.0]})
    assert np.allclose(model.predict([[0], [1], [2]])[:, 0], [1, 3, 5], atol=0.1)
    with pytest.raises(InputError, match="3 or more"):
        f3hw.train({"x": [0, 1], "y": [1.0, 3.0]})


def test_noise_gets_more_decay_and_a_smaller_network_than_structure():
    clean, noisy = (f3hw.F3NNRegressor(random_state=0).fit(X, y) for y in (Y, RNG.normal(size=80)))
    assert noisy.alpha_ > 100 * clean.alpha_ and len(noisy.model_.function.units) < len(clean.model_.function.units)
    assert noisy.predict(X).std() < 0.4


def test_a_small_table_is_cross_validated_and_loses_no_row():
    record = f3hw.train(np.column_stack([X, Y]), hidden=2, generations=1).training
    assert (record.score.basis, record.score.rows, len(record.folds)) == ("cross-validation", 76, 5)  # the ends stay in


def test_q_is_learned():
    x = np.linspace(-0.3, 1.3, 200)[:, None]
    y = f3hw.neuron("jk-algebraic", q=0.03)(x[:, 0])
    fitted = f3hw.F3NNRegressor(1, "jk-algebraic", learn_neuron=True, alpha=0, algorithm="bmam", random_state=0)
    assert fitted.fit(x, y).model_.function.units[0].neuron.q == pytest.approx(0.03, abs=0.011)


def test_adaline_is_least_squares_and_the_perceptron_separates():
    adaline = f3hw.F3NNRegressor(algorithm="adaline", alpha=0, random_state=0).fit(X, Y)
    design = np.column_stack([X, np.ones(80)])
    assert np.allclose(adaline.predict(X), design @ np.linalg.lstsq(design, Y)[0], atol=1e-4)
    labels = np.where(X @ [1, 2] > 0.3, "above", "below")
    assert (
        f3hw.F3NNClassifier(algorithm="perceptron", generations=2000, random_state=0).fit(X, labels).score(X, labels)
        == 1
    )


def test_text_labels_build_a_classifier(cli, published):
    iris = published / "data" / "bezdekIris.data"
    facts = cli("build", iris, "-o", "out", "--bits", 8, "--no-synth", "--vectors", 20_000, "--json")
    assert facts["score"]["accuracy"] >= 0.95 and facts["core"]["outputs"][0]["width"] == 2
    assert "Confusion matrix" in Path("out/report.html").read_text()
    assert set(cli("predict", "out/fixed.json", iris).splitlines()[1:]) == set(facts["core"]["classes"])
