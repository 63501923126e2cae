from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import train_test_split
from sklearn.utils.estimator_checks import check_estimator

import f3hw
from f3hw.data.dataset import Variable
from f3hw.models.rules.inference import infer
from f3hw.models.rules.kernels import Conjunction, Repair, RuleArrays, _repair
from f3hw.models.trainable import Rows
from f3hw.studies.functions import FUNCTIONS
from f3hw.training.rule_problem import RuleProblem

RNG = np.random.default_rng(0)
UNIT = Variable("v", -0.5, 0.5)


@pytest.mark.parametrize("conjunction", Conjunction)
@pytest.mark.parametrize(("rows", "inputs", "outputs"), [(50, 1, 1), (300, 3, 2)])
def test_the_jacobian_matches_finite_differences_of_plain_inference(conjunction, rows, inputs, outputs):
    x, y = RNG.uniform(-0.5, 0.5, (rows, inputs)), RNG.normal(size=(rows, outputs))
    problem = RuleProblem(3, Rows.of(x, y), conjunction, Repair.SWAP)
    genome = (RNG.uniform(0, 0.3, (3 * (inputs + outputs), 4)) + np.array([-1, -0.35, 0, 0.7])).ravel()

    def predict(at):
        return infer(problem.rule_base(at, (UNIT,) * inputs, (UNIT,) * outputs), x).ravel()

    jacobian = np.transpose(
        [(predict(genome + step) - predict(genome - step)) / 2e-7 for step in 1e-7 * np.eye(len(genome))]
    )
    curvature, gradient = problem.normal_equations(genome)
    assert curvature == pytest.approx(jacobian.T @ jacobian, rel=1e-5, abs=1e-4)
    assert gradient == pytest.approx(jacobian.T @ (y.ravel() - predict(genome)), rel=1e-5, abs=1e-4)


@pytest.mark.parametrize(
    ("repair", "mended"),
    [(Repair.SWAP, [0, 1, 3, 9]), (Repair.MERGE, [0, 2, 2, 9]), (Repair.REDUCE, [0, 4 / 3, 11 / 6, 9])],
)
def test_the_repairs_worked_on_paper(repair, mended):
    corners = np.array([0.0, 3, 1, 9])
    _repair(
        RuleArrays.of(1, Rows.of(np.zeros((1, 1)), np.zeros((1, 1))), Conjunction.STANDARD, repair),
        corners,
        np.array([0.0, 1, 2, 9]),
    )
    assert corners == pytest.approx(mended)


@pytest.mark.parametrize("algorithm", ["bma", "ibma", "bmam", "mbma", "auto", "ga"])
def test_each_algorithm_learns_rules_whatever_the_threads(algorithm):
    x, y = FUNCTIONS["2iv"].sample()
    one, two = (
        f3hw.RuleBaseRegressor(3, algorithm=algorithm, generations=4, random_state=0, n_jobs=n).fit(x, y)
        for n in (1, 2)
    )
    error = np.mean((one.predict(x) - y) ** 2)
    assert one.model_ == two.model_ and error == pytest.approx(one.history_[-1].error) and error < 0.7 * y.var()


def test_a_learned_rule_base_stays_a_centre_of_sums_in_a_fis_file(cli, table):
    assert "Rule      if a is (" in cli("train", table, "-o", "rules.fis", "--rules", 3, "--generations", 2)
    cli("train", table, "-o", "rules.json", "--rules", 3, "--generations", 2)
    assert cli("predict", "rules.fis", table) == cli("predict", "rules.json", table)
    assert "centre of sums" in f3hw.load("rules.fis").describe() and "sets.svg" in cli(
        "rules", "rules.fis", "-o", "sets.svg"
    )


@pytest.mark.parametrize(
    "estimator", [f3hw.RuleBaseRegressor(3, generations=1), f3hw.RuleBaseClassifier(rbf=None, sets=3)]
)
def test_the_estimators_pass_scikit_learns_checks(estimator):
    check_estimator(estimator, on_skip=None)


def test_iris_from_derived_term_sets(published):
    cells = np.loadtxt(published / "data" / "bezdekIris.data", str, delimiter=",")
    splits = [
        train_test_split(cells[:, :4].astype(float), cells[:, 4], train_size=0.5, random_state=n, stratify=cells[:, 4])
        for n in range(10)
    ]
    scores = [f3hw.RuleBaseClassifier(sets="auto", random_state=0).fit(a, c).score(b, d) for a, b, c, d in splits]
    assert np.median(scores) >= 0.95


def test_the_harmonic_example_loses_its_dead_rules():
    t = np.linspace(0, 2 * np.pi, 500)
    x = np.column_stack([np.sin(t), np.sin(t + 1)])
    fitted = f3hw.RuleBaseRegressor(sets=9).fit(x, y := np.prod(x**2, axis=1))
    assert 20 < len(fitted.model_.function.rules) < 70 and fitted.score(x, y) > 0.995


def fan(*rules, peak=5.0):
    warm = f3hw.fuzzy_set("triangle", 0, peak, 10)
    terms = {"cold": f3hw.fuzzy_set("ramp", 6, 0), "warm": warm, "hot": f3hw.fuzzy_set("ramp", 4, 10)}
    sound = [
        f"if T is {term} then speed is {speed}" for term, speed in zip(terms, ("off", "half", "full"), strict=True)
    ]
    return f3hw.rule_base(
        {"T": ((0, 10), terms)}, {"speed": ((0, 2), {"off": 0, "half": 1, "full": 2})}, [*sound, *rules]
    )


def rows_of(model):
    x = np.linspace(0, 10, 200)
    return {"T": x, "speed": model.predict(x[:, None])[:, 0]}


def test_tuning_the_weights_finds_the_rule_that_can_go(cli):
    f3hw.save(fan("if T is cold then speed is full"), "fan.fis")
    np.savetxt("fan.csv", np.column_stack(list(rows_of(fan()).values())), delimiter=",", header="T,speed")
    assert "rule 4: if T is cold then speed is full" in cli("tune", "fan.fis", "fan.csv", "-o", "tuned.fis", "--drop")
    assert len(f3hw.load("tuned.fis").function.rules) == 3


def test_tuning_moves_a_peak_no_further_than_its_half_cut():
    for peak, expected in ((6.5, 6.5), (9.5, 7.5)):
        tuned = f3hw.tune(fan(), rows_of(fan(peak=peak)), vary="sets")
        assert tuned.model.function.inputs[0].set(1).parameters[1] == pytest.approx(expected, abs=0.02)


def test_tuning_takes_any_objective():
    tuned = f3hw.tune(fan(), objective=lambda model: abs(model.predict([[3]])[0, 0] - 0.9))
    assert (
        tuned.after < 0.01 < tuned.before
        and replace(tuned.model.function, rules=fan().function.rules) == fan().function
    )


def test_a_faint_rule_that_fires_alone_is_not_dropped():
    base = fan().function
    faint = replace(fan(), function=replace(base, rules=(*base.rules[:2], replace(base.rules[2], weight=0.02))))
    tuned = f3hw.tune(faint, rows_of(faint), drop=True, generations=1)
    assert tuned.collapsed == () and tuned.after == 0
