"""The perceptron rule."""

import numpy as np

from f3hw.arrays import Floats, Ints
from f3hw.numerics.jit import jitable, kernel


@jitable
def _sweep(weights: Floats, x: Floats, targets: Floats, order: Ints) -> None:
    for row in order:
        for output in range(len(weights)):
            total = 0.0
            for column in range(x.shape[1]):
                total += weights[output, column] * x[row, column]
            miss = targets[row, output] - (total > 0)
            for column in range(x.shape[1]):
                weights[output, column] += miss * x[row, column]


_sweep_kernel = kernel(_sweep)


def train_perceptron(x: Floats, targets: Floats, epochs: int, seed: int) -> tuple[Floats, list[float]]:
    """One threshold neuron for each class. Returns the best epoch's weights, bias last, and the error rates."""
    rng = np.random.default_rng(seed)
    x = np.column_stack([x, np.ones(len(x))]).copy(order="C")
    targets = np.ascontiguousarray(targets, dtype=float)
    weights = np.zeros((targets.shape[1], x.shape[1]))
    best_weights = weights.copy()
    best_rate = 1.0
    rates: list[float] = []
    while len(rates) < epochs and best_rate > 0:
        _sweep_kernel(weights, x, targets, rng.permutation(len(x)))
        predicted = np.einsum("rc,oc->ro", x, weights).argmax(axis=1)
        rate = float(np.mean(predicted != targets.argmax(axis=1)))
        if rate < best_rate:
            best_weights = weights.copy()
            best_rate = rate
        rates.append(best_rate)
    return best_weights, rates
