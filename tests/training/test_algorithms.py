import numpy as np
import pytest

import f3hw
from f3hw.models.networks.network import Network
from f3hw.models.trainable import Rows
from f3hw.studies.functions import FUNCTIONS
from f3hw.training.algorithms import PUBLISHED
from f3hw.training.local import Descent, Method
from f3hw.training.mutation import Plan
from f3hw.training.network_problem import NetworkProblem
from f3hw.training.problem import Population
from f3hw.training.racing import Racing
from f3hw.training.search import Search, Stop

NEURON = f3hw.neuron("jk-trigonometric")
X, Y = FUNCTIONS["2sin"].sample()


@pytest.fixture
def problem():
    return NetworkProblem(Network.dense(1, (4, 3), 1, NEURON), Rows.of((X - 50) / 30, 4 * Y[:, None] - 2))


def population(problem, size=20):
    individuals = Population.of(np.random.default_rng(0).normal(size=(size, len(problem.free))))
    individuals.fitness["seed"] = range(size)
    problem.improve(individuals, Plan())
    return individuals


@pytest.mark.parametrize("inner", [Descent(), *(Descent(method.value, 3) for method in Method)])
def test_mutation_never_raises_the_error(problem, inner):
    individuals = population(problem)
    errors = [individuals.fitness["error"].copy()]
    for _ in range(4):
        individuals.fitness["seed"] += 100
        problem.improve(individuals, Plan(clones=3, inner=inner))
        errors.append(individuals.fitness["error"].copy())
    assert (np.diff(errors, axis=0) <= 0).all() and (errors[-1] < errors[0]).all()


@pytest.mark.parametrize("method", Method)
def test_each_local_search_finds_the_ridge_solution(method):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(60, 3)), rng.normal(size=(60, 1))
    problem, design = NetworkProblem(Network.dense(3, (), 1, NEURON), Rows.of(x, y)), np.column_stack([x, np.ones(60)])
    problem.decay[:] = 2.0
    problem.improve(one := population(problem, 1), Plan(outer=Descent(method.value, 2000)))
    assert np.allclose(
        one.genomes[0], np.linalg.solve(design.T @ design + 2 * np.eye(4), design.T @ y[:, 0]), atol=1e-5
    )


@pytest.mark.parametrize("poison", [np.nan, np.inf, 1e300])
def test_a_diverged_clone_loses(problem, poison):
    individuals = population(problem, 4)
    individuals.genomes[0] = poison
    problem.improve(individuals, Plan(clones=3, inner=Descent(iterations=3), outer=Descent(iterations=5)))
    assert not np.isnan(individuals.fitness["error"]).any() and np.isfinite(individuals.best(1).genomes).all()


@pytest.mark.parametrize("name", ["auto", *PUBLISHED])
def test_a_seed_gives_one_model_on_any_number_of_threads(name):
    one, two = (f3hw.F3NNRegressor((4, 3), algorithm=name, generations=4, n_jobs=n, random_state=1) for n in (1, 2))
    assert one.fit(X, Y).model_ == two.fit(X, Y).model_
    assert one.history_[-1].error == pytest.approx(np.mean((one.predict(X) - Y) ** 2), rel=1e-3)
    assert one.history_[-1].error < one.history_[0].error


@pytest.mark.parametrize(
    ("stop", "reason"),
    [
        (Stop(generations=2), "generations"),
        (Stop(evaluations=900), "evaluations"),
        (Stop(seconds=0.02), "time"),
        (Stop(generations=500, error=0.02), "target"),
    ],
)
def test_a_result_says_why_it_stopped(problem, stop, reason):
    result = Search(problem, stop).run(PUBLISHED["bmam"])
    seconds, evaluations, errors = np.array(result.history).T
    assert result.stopped == reason and result.error == errors[-1] <= (stop.error or np.inf)
    assert (np.diff(seconds) > 0).all() and (np.diff(evaluations) >= 0).all() and (np.diff(errors) <= 0).all()
    assert evaluations[-1] <= 1.05 * (stop.evaluations or np.inf)


def interrupted_racing(search):
    for generation, _ in enumerate(Racing()(search)):
        if generation == 2:
            raise KeyboardInterrupt
        yield


def test_ctrl_c_keeps_the_best_model_so_far(table, tmp_path):
    with pytest.raises(KeyboardInterrupt, match="best model so far"):
        f3hw.train(table, tmp_path / "model.json", hidden=3, algorithm=interrupted_racing)
    record = f3hw.load(tmp_path / "model.json").training
    assert record.stopped == "interrupted" and record.score.rmse[0] < 0.05
