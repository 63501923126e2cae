"""Training, beside SciPy, Optimistix, NumPy and scikit-learn. Name tables to print only those."""

import logging
import tracemalloc
import warnings
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from common import TABLES, dataset, heading, one_core, row, run, timed, verdict
from sklearn.compose import TransformedTargetRegressor
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_predict, cross_val_score
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

import f3hw
from f3hw.models.networks.network import Network
from f3hw.models.trainable import Rows
from f3hw.studies.functions import FUNCTIONS
from f3hw.training.local import Descent
from f3hw.training.mutation import Plan
from f3hw.training.network_problem import NetworkProblem
from f3hw.training.problem import Population

SEEDS = range(9)
PEER_SECONDS = 2.0


def label(function, hidden):
    x, _ = FUNCTIONS[function].sample()
    return f"{'-'.join(map(str, (x.shape[1], *hidden, 1)))}, `{function}`, {len(x):,} rows"


def peer_network(function, hidden):
    import peers

    x, y = FUNCTIONS[function].sample()
    return peers.Network((x.shape[1], *hidden, 1), (x - x.mean(axis=0)) / x.std(axis=0), y)


def with_f3hw(network, iterations):
    hidden = [neurons for neurons, _ in network.shapes[:-1]]
    shape = Network.dense(network.x.shape[1], hidden, 1, f3hw.neuron("jk-trigonometric"))
    problem = NetworkProblem(shape, Rows.of(network.x, network.y[:, None]), framed=False)

    def solve(start):
        problem.improve(one := Population.of(start[None]), Plan(outer=Descent(iterations=iterations)))
        return one.fitness["error"][0] / len(network.x), one.fitness["evaluations"][0] - 1 - iterations

    return solve


def microseconds_a_jacobian(solve, starts):
    solve(starts[0])
    runs = [timed(solve, start) for start in starts]
    return 1e6 * float(np.median([seconds / jacobians for seconds, (_, jacobians) in runs]))


def iteration():
    cases = [("2sin", (4, 3), 20), ("2sin", (8, 8), 10), ("2dtrig1", (3, 3), 16), ("6iv", (10, 10), 4)]
    with one_core():
        from peers import PEERS

        heading("One LM iteration, in µs", "network", *PEERS, "f3hw", "ratio", "target", "")
        for function, hidden, target in [*cases, ("2dtrig2", (20, 20), 3)]:
            network, large = peer_network(function, hidden), max(hidden) > 10
            starts = [network.draw(np.random.default_rng(seed)) for seed in SEEDS[: 3 if large else None]]
            solvers = [make(network, 12 if large else 60) for make in (*PEERS.values(), with_f3hw)]
            *theirs, ours = (microseconds_a_jacobian(solve, starts) for solve in solvers)
            cells = *(f"{time:,.0f}" for time in theirs), f"{ours:,.1f}", f"{min(theirs) / ours:.1f}×", f"{target}×"
            row(label(function, hidden), *cells, verdict(min(theirs) >= target * ours))


def fit(function, hidden, **options):
    model = f3hw.F3NNRegressor(hidden, **options)
    x, y = FUNCTIONS[function].sample()
    return timed(model.fit, x, y)[0], float(np.mean((model.predict(x) - y) ** 2))


def time_to_error():
    with one_core():
        from peers import PEERS, restarts

        title = f"The peers' median MSE after {PEER_SECONDS:g} s of restarts, and f3hw's median time to the lowest"
        heading(title, "network", *PEERS, "f3hw, s", "ratio", "target", "")
        for function, hidden in [("1sin", (4, 4)), ("2sin", (4, 3)), ("2sin", (8, 8)), ("2dtrig1", (3, 3))]:
            network = peer_network(function, hidden)
            solvers = [make(network, 400) for make in PEERS.values()]
            errors = [float(np.median([restarts(s, network, PEER_SECONDS, seed) for seed in SEEDS])) for s in solvers]
            options = {"alpha": 0, "target_mse": min(errors), "max_time": PEER_SECONDS, "n_jobs": 1}
            ours = float(np.median([fit(function, hidden, random_state=seed, **options)[0] for seed in SEEDS]))
            ratio = PEER_SECONDS / ours
            row(label(function, hidden), *errors, ours, f"{ratio:.0f}×", "10×", verdict(ratio >= 10))


def goals():
    heading("Other goals", "what", "f3hw", "target", "")
    error = np.median([fit("2sin", (4, 3), max_time=1, n_jobs=1, random_state=seed)[1] for seed in SEEDS])
    row("`2sin`, 1-4-3-1: median MSE in 1 s on one core", float(error), 3e-5, verdict(error < 3e-5))
    for function, hidden, generations in [("2sin", (8, 8), 30), ("2dtrig3", (6, 6), 8)]:
        options = {"generations": generations, "random_state": 0}
        runs = np.array([[fit(function, hidden, n_jobs=jobs, **options) for jobs in (1, 2)] for _ in range(3)])
        gain, same = np.median(runs[:, 0, 0] / runs[:, 1, 0]), np.ptp(runs[:, :, 1]) == 0
        row(f"{label(function, hidden)}: two cores over one", f"{gain:.2f}×", "1.8×", verdict(gain >= 1.8 and same))
    iris = dataset("bezdekIris.data")
    folds = StratifiedKFold(shuffle=True, random_state=0)
    accuracy = cross_val_score(f3hw.F3NNClassifier(random_state=0), iris.x, iris.y[:, 0], cv=folds).mean()
    row("Iris: 5-fold accuracy", f"{accuracy:.1%}", "95%", verdict(accuracy >= 0.95))
    x = np.random.default_rng(0).random((100_000, 6))
    tracemalloc.start()
    f3hw.F3NNRegressor((18, 19), max_time=10).fit(x, FUNCTIONS["6iv"].at(x))
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    row("100,000 rows, 507 weights: peak allocation", f"{peak:.0f} MB", "1,000 MB", verdict(peak < 1000))


def five_fold_rmse(estimator, data):
    targets = data.y[:, 0] if data.y.shape[1] == 1 else data.y
    predicted = cross_val_predict(estimator, data.x, targets, cv=KFold(shuffle=True, random_state=0))
    return float(np.sqrt(np.mean((predicted - targets) ** 2)))


def best_mlp(hidden, data):
    def mlp(alpha):
        network = MLPRegressor(
            hidden_layer_sizes=hidden, activation="tanh", solver="lbfgs", alpha=alpha, max_iter=1000, random_state=0
        )
        return TransformedTargetRegressor(make_pipeline(StandardScaler(), network), transformer=StandardScaler())

    return min(five_fold_rmse(mlp(alpha), data) for alpha in (1e-5, 1e-4, 1e-3, 1e-2, 0.1, 1, 10))


def beside_the_mlp(name):
    data = dataset(name)
    estimator = f3hw.F3NNRegressor(random_state=0, n_jobs=1)
    hidden = tuple(len(layer) for layer in estimator.fit(data.x, data.y).model_.function.layers[:-1])
    ours, theirs = five_fold_rmse(estimator, data), best_mlp(hidden, data)
    return ",".join(map(str, hidden)), ours, theirs, f"{ours / theirs:.2f}", verdict(ours <= theirs)


def real_data():
    title = "5-fold RMSE with default settings, beside scikit-learn's tanh MLP of the same size at its best alpha"
    heading(title, "table", "size chosen", "f3hw", "MLP", "ratio", "")
    with ProcessPoolExecutor() as pool:
        for name, figures in zip(TABLES, pool.map(beside_the_mlp, TABLES), strict=True):
            row(name, *figures)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable()
    with threadpool_limits(1):
        run(iteration, time_to_error, goals, real_data)
