"""From rows and options to a trained network: the choice of its size, its weight decay and the search."""

from collections.abc import Sequence
from dataclasses import replace
from time import perf_counter
from typing import NamedTuple

import numpy as np

from f3hw import limits, progress
from f3hw.arrays import Floats
from f3hw.errors import InputError, choose, require
from f3hw.fuzzy.curves import require_slope
from f3hw.fuzzy.neurons import neuron
from f3hw.models.networks.network import Network
from f3hw.models.trainable import Rows
from f3hw.options import Training
from f3hw.training import committee
from f3hw.training.algorithms import PUBLISHED
from f3hw.training.decay import Evidence, follow_evidence, weigh_evidence
from f3hw.training.fits import Fit, affordable_evaluations, stop_for
from f3hw.training.network_problem import NetworkProblem
from f3hw.training.perceptron import train_perceptron
from f3hw.training.racing import Racing, sprint
from f3hw.training.search import Algorithm, Milestone, Result, Search, Stop

ALGORITHMS = ("auto", *PUBLISHED, "adaline", "perceptron")
_SIZES = ((), (2,), (4,), (4, 3), (8,), (6, 5), (8, 8), (12, 12))
_FINE_ENOUGH = 5e-4  # an RMSE, as a share of the target's range, that a larger network need not improve on
_NOISY = 0.02**2  # a share of the target's variance


class _Pilot(NamedTuple):
    """A quick fit that settles a size's weight decay, and tells what error to expect from it."""

    shape: Network
    genome: Floats
    alpha: float
    evidence: Evidence


def fit_network(x: Floats, y: Floats, options: Training) -> Fit:
    """Train on finite (row, column) arrays. Ctrl-C ends the search with the best network so far."""
    fitter = _Fitter(x, y, options)
    try:
        fitter.run()
    except KeyboardInterrupt:
        if fitter.fit is None:
            raise
        return replace(fitter.fit, stopped="interrupted")
    if fitter.fit is None:
        raise FloatingPointError("training ended without a network")
    return fitter.fit


def _standardize(values: Floats) -> tuple[Floats, Floats, Floats]:
    mean, deviation = values.mean(axis=0), values.std(axis=0)
    constant = np.ptp(values, axis=0) == 0
    deviation[constant] = 1
    return np.where(constant, 0, (values - mean) / deviation), mean, deviation


class _Fitter:
    def __init__(self, x: Floats, y: Floats, options: Training) -> None:
        require(
            options.algorithm not in ("ibma", "mbma"),
            "algorithm",
            "one for networks, without --rules",
            options.algorithm,
        )
        self.options, self.rng = options, np.random.default_rng(options.seed)
        self.name = "custom" if callable(options.algorithm) else choose("algorithm", options.algorithm, ALGORITHMS)
        self.neuron = neuron(options.neuron, options.q, options.p)
        require_slope(self.neuron)
        require(self.neuron.q is not None or not options.learn_neuron, "learn_neuron", "off", self.neuron.name)
        self.x, x_mean, x_deviation = _standardize(x)
        self.y, y_mean, y_deviation = _standardize(y)
        # A constant column has taught the network nothing, so it must have no effect.
        x_gain = np.where(np.ptp(x, axis=0) > 0, 1 / x_deviation, 1e-300)
        self.maps = (-x_mean * x_gain, x_gain), (y_mean, np.where(np.ptp(y, axis=0) > 0, y_deviation, 1e-300))
        self.variance = float(np.mean(y_deviation**2))
        self.raw_targets, self.shuffled = y, self.rng.permutation(len(x))
        self.labels = y.shape[1] > 1 and bool(np.isin(y, (0, 1)).all() and (y.sum(axis=1) == 1).all())
        self.adaptive = options.alpha is None and not self.labels
        self.fit: Fit | None = None
        self.history: list[Milestone] = []

    def run(self) -> None:
        options, linear = self.options, self.name in ("adaline", "perceptron")
        require(not (linear and options.hidden), f"hidden, for {self.name},", "0", options.hidden)
        if self.name == "perceptron":
            return self._perceptron()
        sizes = [()] if linear else _SIZES if options.hidden is None else [options.hidden]
        shapes = self._shapes(sizes)
        self._problem(shapes[0], self.x[:1], self.y[:1], 0).prepare()
        self.began = perf_counter()
        if len(shapes) == 1 and options.alpha is not None:
            shape, start, alpha = shapes[0], None, options.alpha
        else:
            shape, start, alpha, _ = self._choose_size(shapes)
        if self.name == "auto":
            self._automatic(shape, start, alpha)
        else:
            algorithm = options.algorithm if self.name == "custom" else PUBLISHED.get(self.name, PUBLISHED["gd"])
            stop = self._stop(Stop(generations=30))
            self._search(self._problem(shape, self.x, self.y, alpha), algorithm, stop, adapt=False)

    def _shapes(self, sizes: Sequence[tuple[int, ...]]) -> list[Network]:
        inputs, outputs = self.x.shape[1], self.y.shape[1]
        weights = [sum((a + 1) * b for a, b in zip((inputs, *h), (*h, outputs), strict=True)) for h in sizes]
        if weights[0] > limits.WEIGHTS:
            raise InputError(f"the network has {weights[0]:,} weights, and the limit is {limits.WEIGHTS:,}")
        room = min(max(self.y.size, 25), 600)
        fitting = [hidden for hidden, count in zip(sizes, weights, strict=True) if count <= room] or sizes[:1]
        return [Network.dense(inputs, hidden, outputs, self.neuron) for hidden in fitting]

    def _problem(
        self, shape: Network, x: Floats, y: Floats, alpha: float, row_weights: Floats | None = None
    ) -> NetworkProblem:
        problem = NetworkProblem(shape, Rows.of(x, y, row_weights), learn_neuron=self.options.learn_neuron)
        problem.decay[problem.free] = alpha
        return problem

    def _sample(self, shape: Network) -> tuple[Floats, Floats]:
        """Enough rows to tell minima apart. The rest only polish the winner."""
        enough = max(2000, 8 * shape.starts[-1])
        rows = self.shuffled[:enough] if len(self.x) > 1.5 * enough else slice(None)
        return self.x[rows], self.y[rows]

    def _left(self, share: float = 1.0) -> float | None:
        """Seconds until this share of `max_time` is used up."""
        limit = self.options.max_time
        return None if limit is None else max(self.began + share * limit - perf_counter(), 0.0)

    def _stop(self, default: Stop, share: float = 1.0) -> Stop:
        target = self.options.target_mse and self.options.target_mse / self.variance
        return stop_for(self.options, default, self._left(share), target)

    def _run(self, problem: NetworkProblem, algorithm: Algorithm, stop: Stop) -> Result:
        result = Search(problem, stop, int(self.rng.integers(2**32)), self.options.jobs).run(algorithm)
        if result.stopped == "interrupted":
            if self.fit is None:
                self._keep(problem, result.genome, result.stopped)
            raise KeyboardInterrupt
        return result

    def _keep(self, problem: NetworkProblem, genome: Floats, stopped: str) -> None:
        network = problem.network(genome).rescaled(*self.maps)
        self.fit = Fit(network, float(problem.decay[0]), stopped, tuple(self.history))

    def _search(self, problem: NetworkProblem, algorithm: Algorithm, stop: Stop, adapt: bool) -> Result:
        """A search whose best network becomes the fit. With `adapt`, the decay follows the evidence."""
        search = Search(problem, stop, int(self.rng.integers(2**32)), self.options.jobs)
        with progress.task(f"Training {problem.shape.describe()}") as report:

            def on_generation(fraction: float) -> None:
                report(fraction)
                if adapt:
                    follow_evidence(problem, search.best)

            seconds, evaluations = (perf_counter() - self.began, self.history[-1].evaluations if self.history else 0)
            result = search.run(algorithm, on_generation)
        self.history += [
            Milestone(seconds + step.seconds, evaluations + step.evaluations, step.error * self.variance)
            for step in result.history
        ]
        self._keep(problem, result.genome, result.stopped)
        if result.stopped == "interrupted":
            raise KeyboardInterrupt
        return result

    def _pilot(self, shape: Network, alpha: float) -> _Pilot:
        problem = self._problem(shape, *self._sample(shape), alpha)
        genome = self._run(problem, sprint(8, 2), Stop(generations=1, seconds=self._left(0.3))).genome
        for _ in range(6 if self.adaptive else 1):
            genome, error = problem.descend(genome, 16 if self._left(0.3) != 0 else 0)
            evidence = weigh_evidence(problem, genome, error - (problem.decay * genome**2).sum())
            if not self.adaptive or self._left(0.3) == 0:
                break
            problem.decay[problem.free] = alpha = evidence.next_alpha
        if self.fit is None:
            self._keep(problem, genome, "interrupted")
        return _Pilot(shape, genome, alpha, evidence)

    def _calibrate(self, shape: Network) -> _Pilot:
        if self.options.alpha is not None:
            return self._pilot(shape, self.options.alpha)
        if self.labels:
            # The evidence favours ever sharper borders between classes, which predict worse than wide ones.
            wide = self._pilot(shape, 2.0)
            if wide.evidence.expected_error < 0.25:
                return wide
            sharp = self._pilot(shape, 0.02)
            return sharp if sharp.evidence.expected_error < 0.7 * wide.evidence.expected_error else wide
        # From a weak decay the evidence rule may settle on noise, and from a strong one on a flat line.
        weak = self._pilot(shape, 1e-3)
        if weak.evidence.expected_error < _NOISY or self._left(0.3) == 0:
            return weak
        return min(weak, self._pilot(shape, 3.0), key=lambda pilot: pilot.evidence.negative_log_evidence)

    def _choose_size(self, shapes: list[Network]) -> _Pilot:
        """The smallest size that no larger one clearly beats."""
        fine = (_FINE_ENOUGH * np.ptp(self.y, axis=0).max()) ** 2
        with progress.task("Choosing the size and the weight decay") as report:
            best, misses = self._calibrate(shapes[0]), 0
            for done, shape in enumerate(shapes[1:], 1):
                error = best.evidence.expected_error
                if misses == 3 or error <= fine or self._left(0.3) == 0:
                    break
                report(done / len(shapes))
                pilot = self._calibrate(shape)
                needed = 0.93 if error > _NOISY and not self.labels else 0.7
                best, misses = (pilot, 0) if pilot.evidence.expected_error < needed * error else (best, misses + 1)
        return best

    def _automatic(self, shape: Network, start: Floats | None, alpha: float) -> None:
        options, (x, y) = self.options, self._sample(shape)
        adapt, sampled = self.adaptive, len(x) < len(self.x)
        problem = self._problem(shape, x, y, alpha)
        default = Stop(generations=30, evaluations=affordable_evaluations(problem), patience=4)
        bound = options.generations or options.evaluations or options.target_mse
        if options.alpha is None and not bound and not sampled and len(shape.layers) > 1 and len(x) >= 20:
            scout = self._search(
                problem, Racing(start), replace(default, generations=4, seconds=self._left(0.4)), adapt
            )
            start, expected = (scout.genome, weigh_evidence(problem, scout.genome, scout.error * y.size).expected_error)
            if expected > _NOISY / 20 and (student := self._student(shape, alpha, expected)):
                problem, adapt, default = student, False, replace(default, generations=4)
        result = self._search(problem, Racing(start), self._stop(default, 0.6 if sampled else 1.0), adapt)
        if sampled:
            problem = self._problem(shape, self.x, self.y, problem.decay[0])
            self._search(
                problem, Racing(result.genome), Stop(None if options.max_time else 1, None, self._left()), False
            )
            self.fit = self.fit and replace(self.fit, stopped=result.stopped)

    def _student(self, shape: Network, alpha: float, expected_error: float) -> NetworkProblem | None:
        """The problem of learning from a committee, unless a deep search clearly beats its members."""

        def member(row_weights: Floats) -> Network:
            own = self._problem(shape, self.x, self.y, alpha, row_weights)
            return own.network(self._run(own, sprint(4, 1), Stop(1, seconds=self._left(0.8))).genome)

        with progress.task("Training a committee"):
            lessons = committee.consult(self.x, self.y, member, self.rng)
        if self._left(0.8) == 0 or expected_error < 0.25 * lessons.member_error:
            return None
        return self._problem(shape, lessons.x, lessons.y, alpha / 20)  # the lessons hold little noise

    def _perceptron(self) -> None:
        if not self.labels:
            raise InputError("the perceptron learns classes, so its target must be a column of labels")
        weights, rates = train_perceptron(self.x, self.raw_targets, self.options.generations or 100, self.options.seed)
        network = self._shapes([()])[0].with_parameters(weights.ravel())
        unchanged = np.zeros(len(weights)), np.ones(len(weights))
        history = tuple(Milestone(0.0, epoch, rate) for epoch, rate in enumerate(rates, 1))
        self.fit = Fit(
            network.rescaled(self.maps[0], unchanged), 0.0, "generations" if rates[-1] else "converged", history
        )
