"""Learners that predict noisy tables well and would make huge circuits, so they only teach."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from scipy.special import ndtri, softmax
from threadpoolctl import threadpool_limits

from f3hw.arrays import Floats
from f3hw.fuzzy.neurons import neuron
from f3hw.models.networks.network import Network
from f3hw.models.trainable import Rows
from f3hw.training.adam import Penalties, steps_for, train_once
from f3hw.training.search import available_threads
from f3hw.training.standardized import Standardized

Learned = Callable[[Floats], Floats]  # from (row, input) to (row, target), or to each class's probability

_HIDDEN = (48, 24)
_DECAY = 0.3
_QUANTILES = 32  # so few that evenly spaced levels stay on a smooth curve
_QUANTILE_SHARE = 0.75  # of an input's warp, which tames long tails. The rest keeps its distances.

_TREES = 400  # in all, for every class or target
_FEWEST_ROUNDS = 20
_TOTAL_RATE = 24  # rounds × the learning rate,
_MOST_RATE = 0.2  # unless the rounds are too few for that
_SETTINGS = {"max_leaf_nodes": 12, "min_samples_leaf": 8, "max_features": 0.4, "l2_regularization": 1.0}


def _warp(x: Floats) -> Callable[[Floats], Floats]:
    """Towards a normal distribution of each column."""
    ranks = (np.arange(_QUANTILES) + 0.5) / _QUANTILES
    curves = []
    for column in x.T:
        knots, knot_of = np.unique(np.quantile(column, ranks), return_inverse=True)
        curves.append((knots, np.bincount(knot_of, ndtri(ranks)) / np.bincount(knot_of)))
    offset, gain = Standardized.of(x).from_given

    def warp(x: Floats) -> Floats:
        normal = np.column_stack([np.interp(column, *curve) for column, curve in zip(x.T, curves, strict=True)])
        return _QUANTILE_SHARE * normal + (1 - _QUANTILE_SHARE) * (offset + gain * x)

    return warp


def _network(x: Floats, y: Floats, row_weights: Floats, has_classes: bool, seed: int) -> Learned:
    order = np.random.default_rng(seed).permutation(len(x))
    warp = _warp(x)
    targets = Standardized.of(y)
    rows = Rows.of(warp(x[order]), (y if has_classes else targets.values)[order], np.sqrt(row_weights[order]))
    shape = Network.dense(x.shape[1], _HIDDEN, y.shape[1], neuron("relu", None, None))
    network = train_once(shape, rows, Penalties(_DECAY, 0.0, has_classes), steps_for(len(x)), seed)
    if has_classes:
        return lambda x: softmax(network.predict(warp(x)), axis=1)
    mean, deviation = targets.to_given
    return lambda x: mean + deviation * network.predict(warp(x))


def _boosted_trees(x: Floats, y: Floats, row_weights: Floats, has_classes: bool, seed: int) -> Learned:
    """They find the steps and corners that a smooth network rounds off."""
    from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

    columns = y.shape[1]
    rounds = max(_TREES // (1 if has_classes and columns == 2 else columns), _FEWEST_ROUNDS)
    rate = min(_TOTAL_RATE / rounds, _MOST_RATE)
    settings = _SETTINGS | {"max_iter": rounds, "learning_rate": rate, "early_stopping": False, "random_state": seed}
    # On one thread, so that the result does not depend on their number, and none spins while it waits.
    with threadpool_limits(1, "openmp"):
        if has_classes:
            models = [HistGradientBoostingClassifier(**settings).fit(x, y.argmax(axis=1), row_weights)]
        else:
            models = [HistGradientBoostingRegressor(**settings).fit(x, column) for column in y.T]

    def predict(x: Floats) -> Floats:
        with threadpool_limits(1, "openmp"):
            if not has_classes:
                return np.column_stack([model.predict(x) for model in models])
            probabilities = np.zeros((len(x), columns))
            probabilities[:, models[0].classes_] = models[0].predict_proba(x)
            return probabilities

    return predict


def networks_and_trees(
    x: Floats, y: Floats, row_weights: Floats, has_classes: bool, networks: int, seed: int, jobs: int | None
) -> tuple[Learned, Learned]:
    """The mean of some ReLU networks, and boosted trees. With classes, `y` has a 1 for each row's class."""
    seeds = np.random.default_rng(seed).integers(2**31, size=networks).tolist()
    with ThreadPoolExecutor(available_threads(jobs)) as pool:
        trees = pool.submit(_boosted_trees, x, y, row_weights, has_classes, seeds[0])
        members = list(pool.map(partial(_network, x, y, row_weights, has_classes), seeds))
    return lambda x: np.mean([member(x) for member in members], axis=0), trees.result()
