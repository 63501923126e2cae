"""Levenberg-Marquardt on a jk-trigonometric network, as one would write it with NumPy, SciPy or Optimistix.

Each peer gets the neuron in closed form, which is far cheaper than its five gates, and an exact Jacobian.
"""

from itertools import pairwise
from time import perf_counter

import jax
import numpy as np
import optimistix
from scipy.linalg import LinAlgError, cho_factor, cho_solve
from scipy.linalg.blas import dsyrk
from scipy.optimize import least_squares

jax.config.update("jax_enable_x64", True)

HALF_PI = np.pi / 2
HELD = np.cos(HALF_PI * 0.15) ** 2
CEILING = np.sqrt(1 - HELD * (1 - HELD))


class Network:
    """Parameters are in f3hw's order: each neuron's weights, then its bias."""

    def __init__(self, sizes, x, y):
        self.shapes, self.x, self.y = [(after, before + 1) for before, after in pairwise(sizes)], x, y
        self.ends = np.cumsum([0, *map(np.prod, self.shapes)])

    def layers(self, parameters):
        pairs = zip(pairwise(self.ends), self.shapes, strict=True)
        return [parameters[start:end].reshape(shape) for (start, end), shape in pairs]

    def draw(self, rng):
        """A start with the steep part of every neuron on a row of the data."""
        layers, values = [], self.x
        for after, before in self.shapes:
            weights = rng.normal(0, (0.25 * after ** (1 / (before - 1)) if not layers else 0.8), (after, before - 1))
            weights /= np.sqrt(before - 1)
            bias = 0.5 - (weights * values[rng.integers(len(values), size=after)]).sum(axis=1)
            layers.append(np.column_stack([weights, bias]))
            values = self.activate(values @ weights.T + bias, np)[0]
        return np.concatenate([layer.ravel() for layer in layers])

    @staticmethod
    def activate(total, xp):
        cosine = xp.cos(HALF_PI * xp.clip(total, 0, 1))
        sine = CEILING * (1 - HELD * cosine * cosine)
        return xp.arcsin(sine) / HALF_PI, cosine, sine

    def residuals(self, parameters, xp=np):
        *hidden, output = self.layers(parameters)
        values, tape = self.x, []
        for layer in hidden:
            tape.append((values, *(activated := self.activate(values @ layer[:, :-1].T + layer[:, -1], xp))[1:]))
            values = activated[0]
        if xp is np:
            self.tape, self.last, self.taped_at = tape, values, parameters.copy()
        return values @ output[0, :-1] + output[0, -1] - self.y

    def jacobian(self, parameters):
        if not np.array_equal(parameters, self.taped_at):
            self.residuals(parameters)
        rows, layers = len(self.x), self.layers(parameters)
        result, delta, below = np.empty((rows, self.ends[-1])), np.ones((rows, 1)), self.last
        for depth in reversed(range(len(layers))):
            block = result[:, self.ends[depth] : self.ends[depth + 1]].reshape(rows, *self.shapes[depth])
            np.multiply(delta[:, :, None], below[:, None, :], out=block[:, :, :-1])
            block[:, :, -1] = delta
            if depth:
                below, cosine, sine = self.tape[depth - 1]
                slope = 2 * CEILING * HELD * cosine * np.sqrt((1 - cosine * cosine) / (1 - sine * sine))
                delta = delta @ layers[depth][:, :-1] * slope
        return result


# A peer takes a network and an iteration limit, and returns a function from a start to (MSE, Jacobians formed).


def with_numpy(network, iterations):
    def solve(parameters):
        residuals, moved, damping, jacobians = network.residuals(parameters), True, None, 0
        error = checkpoint = residuals @ residuals
        for iteration in range(1, iterations + 1):
            if moved:
                jacobian, jacobians = network.jacobian(parameters), jacobians + 1
                normal, downhill = dsyrk(1.0, jacobian.T), -(residuals @ jacobian)
                damping = damping or 0.05 * normal.diagonal().mean()
            damped = normal.copy(order="F")
            damped.flat[:: len(damped) + 1] += damping
            try:
                step = cho_solve(cho_factor(damped, overwrite_a=True, check_finite=False), downhill, check_finite=False)
                trial = network.residuals(parameters + step)
                ratio = (error - trial @ trial) / (step @ (downhill + damping * step))
            except LinAlgError:
                ratio = 0
            if moved := ratio > 0:
                parameters, residuals, error = parameters + step, trial, trial @ trial
            damping *= 0.5 if ratio > 0.75 else 1 if ratio >= 0.25 else 4
            if iteration % 20 == 0:
                if error > 0.995 * checkpoint:
                    break
                checkpoint = error
        return error / len(residuals), jacobians

    return solve


def with_scipy(network, iterations):
    method = "lm" if len(network.x) >= network.ends[-1] else "trf"

    def solve(start):
        fit = least_squares(network.residuals, start, network.jacobian, method=method, max_nfev=iterations, ftol=1e-5)
        return np.mean(fit.fun**2), fit.njev

    return solve


def with_optimistix(network, iterations):
    solver = optimistix.LevenbergMarquardt(rtol=1e-5, atol=1e-8)

    def residuals(parameters, _):
        return network.residuals(parameters, jax.numpy)

    @jax.jit
    def compiled(start):
        fit = optimistix.least_squares(residuals, solver, start, max_steps=iterations, throw=False)
        return (residuals(fit.value, None) ** 2).mean(), fit.stats["num_steps"]

    compiled = compiled.lower(np.zeros(network.ends[-1])).compile()
    return lambda start: tuple(map(float, compiled(start)))


PEERS = {"SciPy": with_scipy, "Optimistix": with_optimistix, "NumPy": with_numpy}


def restarts(solve, network, seconds, seed):
    """The lowest MSE of the runs that start within the time."""
    rng, deadline, best = np.random.default_rng(seed), perf_counter() + seconds, np.inf
    while perf_counter() < deadline:
        best = min(best, solve(network.draw(rng))[0])
    return best
