"""From rows and options to a trained network: the choice of its size, its weight decay and the search."""

from collections.abc import Sequence
from dataclasses import replace
from time import perf_counter
from typing import NamedTuple, cast

import numpy as np

from f3hw import progress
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
from f3hw.training.distillation import distilled_if_better
from f3hw.training.fits import MOST_CHOSEN_WEIGHTS, Fit, affordable_evaluations, dense_shapes, stop_for
from f3hw.training.network_problem import NetworkProblem
from f3hw.training.perceptron import train_perceptron
from f3hw.training.racing import Racing, sprint
from f3hw.training.search import Algorithm, Milestone, Result, Search, Stop
from f3hw.training.standardized import Standardized

ALGORITHMS = ("auto", *PUBLISHED, "adaline", "perceptron")
_LINEAR_ALGORITHMS = ("adaline", "perceptron")
_RULE_ALGORITHMS = ("ibma", "mbma")
_SILENT_ON_THE_METHOD = {"neuron", "q", "p", "tolerance", "split", "seed", "jobs"}  # options

# The choice of a size. Errors are expected MSE, as a share of the target's variance.
_SIZES = ((), (2,), (4,), (4, 3), (8,), (6, 5), (8, 8), (12, 12))
_LEAST_WEIGHT_LIMIT = 25  # a network may have one weight for each target value, or this many
TOLERANCE = 5e-4  # an RMSE, as a share of the target's range, that a larger network need not improve on
_NOISY = 0.02**2  # a larger error is taken for noise in the rows
# A larger size must cut the error to this share to pay for its area. Noise leaves less to gain.
_CLEAR_GAIN = 0.7
_CLEAR_GAIN_IF_NOISY = 0.93
_MOST_MISSES = 3  # sizes in a row that gain nothing; a single one may only have been unlucky

# A pilot runs for every size, so it is short.
_PILOT_RACE = sprint(starts=8, finalists=2)
_EVIDENCE_ROUNDS = 6
_ITERATIONS_PER_ROUND = 16
# From a weak decay the evidence rule may settle on noise, and from a strong one on a flat line.
_WEAK_ALPHA = 1e-3
_STRONG_ALPHA = 3.0
# The evidence favours ever sharper borders between classes, which predict worse than wide ones, so it is not asked.
_WIDE_BORDER_ALPHA = 2.0
_SHARP_BORDER_ALPHA = 0.02
_WELL_SEPARATED = 0.25  # with a smaller error, sharp borders are not tried

# Enough rows to tell minima apart. The rest only polish the winner.
_FEWEST_SAMPLED_ROWS = 2000
_SAMPLED_ROWS_PER_WEIGHT = 8
_WORTH_SAMPLING = 1.5  # times the sample; a smaller table would save less than the polish costs

# The default effort. The search before distillation only gauges the noise, and the one after it has smooth targets.
_GENERATIONS = 30
_SHORT_GENERATIONS = 4
_PATIENCE = 4
_PERCEPTRON_EPOCHS = 100

_MEMBER_RACE = sprint(starts=4, finalists=1)  # a committee wants ordinary minima
_FEWEST_COMMITTEE_ROWS = 20  # each member leaves some out, and is judged on those
_WORTH_DISTILLING = _NOISY / 20  # a smaller error leaves too little noise to average away
_BEATS_COMMITTEE = 0.25  # a search with this share of a member's error has found structure that members miss
_DISTILLED_DECAY_DIVISOR = 20  # the committee's mean holds little noise

# The share of `max_time` by which each phase ends, so that the later ones get their turn.
_PILOT_DEADLINE = 0.3
_TRIAL_DEADLINE = 0.4
_SAMPLE_DEADLINE = 0.6
_COMMITTEE_DEADLINE = 0.8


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


def _is_one_hot(y: Floats) -> bool:
    return y.shape[1] > 1 and bool(np.isin(y, (0, 1)).all() and (y.sum(axis=1) == 1).all())


class _Fitter:
    """Works on standardized rows. `fit` is the best network so far, in the rows' given units."""

    def __init__(self, x: Floats, y: Floats, options: Training) -> None:
        algorithm = options.algorithm
        require(algorithm not in _RULE_ALGORITHMS, "algorithm", "one for networks, without --rules", algorithm)
        self.options = options
        self.name = "custom" if callable(algorithm) else choose("algorithm", algorithm, ALGORITHMS)
        self.neuron = neuron(options.neuron, options.q, options.p)
        require_slope(self.neuron)
        require(self.neuron.q is not None or not options.learn_neuron, "learn_neuron", "off", self.neuron.name)

        self.x, _, self.input_map, _ = Standardized.of(x)
        self.y, self.variance, _, self.output_map = Standardized.of(y)
        self.raw_targets = y
        self.has_labels = _is_one_hot(y)
        self.adapts_decay = options.alpha is None and not self.has_labels

        self.rng = np.random.default_rng(options.seed)
        self.shuffled = self.rng.permutation(len(x))
        self.fit: Fit | None = None
        self.history: list[Milestone] = []

    def run(self) -> None:
        options = self.options
        if self.name in _LINEAR_ALGORITHMS:
            require(not options.hidden, f"hidden, for {self.name},", "0", options.hidden)
        if self.name == "perceptron":
            self._perceptron()
            return
        shapes = self._shapes(self._sizes())
        self._problem(shapes[0], self.x[:1], self.y[:1], 0).prepare()
        self.began = perf_counter()
        if len(shapes) == 1 and options.alpha is not None:
            shape = shapes[0]
            start = None
            alpha = options.alpha
        else:
            shape, start, alpha, evidence = self._choose_size(shapes)
            if self._learns_from_others(evidence.expected_error):
                return
        if self.name == "auto":
            self._automatic(shape, start, alpha)
        else:
            stop = self._stop(Stop(generations=_GENERATIONS))
            self._search(self._problem(shape, self.x, self.y, alpha), self._algorithm(), stop, adapt=False)

    def _learns_from_others(self, error_to_beat: float) -> bool:
        """Whether the fit is now a network that learned from stronger learners."""
        options = self.options
        if options.given().keys() - _SILENT_ON_THE_METHOD:
            return False
        fit = distilled_if_better(self.x[self.shuffled], self.y[self.shuffled], error_to_beat, options)
        if fit is not None:
            network = cast(Network, fit.function).rescaled(self.input_map, self.output_map)
            history = tuple(step._replace(error=step.error * self.variance) for step in fit.history)
            self.fit = replace(fit, function=network, history=history)
        return fit is not None

    def _algorithm(self) -> Algorithm:
        if self.name == "custom":
            return self.options.algorithm
        return PUBLISHED["gd" if self.name == "adaline" else self.name]

    def _sizes(self) -> Sequence[tuple[int, ...]]:
        if self.name in _LINEAR_ALGORITHMS:
            return [()]
        if self.options.hidden is not None:
            return [self.options.hidden]
        if not self.has_labels:
            return _SIZES
        # A last layer of n neurons can fit at most n + 1 different class scores.
        return [hidden for hidden in _SIZES if not hidden or hidden[-1] + 1 >= self.y.shape[1]] + [
            (2 * self.y.shape[1],)
        ]

    def _shapes(self, sizes: Sequence[tuple[int, ...]]) -> list[Network]:
        most = int(np.clip(self.y.size, _LEAST_WEIGHT_LIMIT, MOST_CHOSEN_WEIGHTS))
        return dense_shapes(self.x.shape[1], sizes, self.y.shape[1], self.neuron, most)

    def _problem(
        self, shape: Network, x: Floats, y: Floats, alpha: float, row_weights: Floats | None = None
    ) -> NetworkProblem:
        problem = NetworkProblem(shape, Rows.of(x, y, row_weights), learn_neuron=self.options.learn_neuron)
        problem.decay[problem.free] = alpha
        return problem

    def _sample(self, shape: Network) -> tuple[Floats, Floats]:
        enough = max(_FEWEST_SAMPLED_ROWS, _SAMPLED_ROWS_PER_WEIGHT * shape.starts[-1])
        rows = self.shuffled[:enough] if len(self.x) > _WORTH_SAMPLING * enough else slice(None)
        return self.x[rows], self.y[rows]

    def _seconds_until(self, deadline: float) -> float | None:
        """A deadline is a share of `max_time`."""
        limit = self.options.max_time
        return None if limit is None else max(self.began + deadline * limit - perf_counter(), 0.0)

    def _is_past(self, deadline: float) -> bool:
        return self._seconds_until(deadline) == 0

    def _stop(self, default: Stop, deadline: float = 1.0) -> Stop:
        target = self.options.target_mse and self.options.target_mse / self.variance
        return stop_for(self.options, default, self._seconds_until(deadline), target)

    def _new_search(self, problem: NetworkProblem, stop: Stop) -> Search:
        return Search(problem, stop, int(self.rng.integers(2**32)), self.options.jobs)

    def _keep(self, problem: NetworkProblem, genome: Floats, stopped: str) -> None:
        network = problem.network(genome).rescaled(self.input_map, self.output_map)
        self.fit = Fit(network, float(problem.decay[0]), stopped, tuple(self.history))

    def _quick_search(self, problem: NetworkProblem, algorithm: Algorithm, deadline: float) -> Floats:
        """The best genome of one generation. It becomes the fit only if Ctrl-C would leave none."""
        stop = Stop(generations=1, seconds=self._seconds_until(deadline))
        result = self._new_search(problem, stop).run(algorithm)
        if result.stopped == "interrupted":
            if self.fit is None:
                self._keep(problem, result.genome, result.stopped)
            raise KeyboardInterrupt
        return result.genome

    def _search(self, problem: NetworkProblem, algorithm: Algorithm, stop: Stop, adapt: bool) -> Result:
        """A search whose best network becomes the fit. With `adapt`, the decay follows the evidence."""
        search = self._new_search(problem, stop)
        with progress.task(f"Training {problem.shape.describe()}") as report:

            def on_generation(fraction: float) -> None:
                report(fraction)
                if adapt:
                    follow_evidence(problem, search.best)

            seconds = perf_counter() - self.began
            result = search.run(algorithm, on_generation)
        evaluations = self.history[-1].evaluations if self.history else 0
        for step in result.history:
            error = step.error * self.variance
            self.history.append(Milestone(seconds + step.seconds, evaluations + step.evaluations, error))
        self._keep(problem, result.genome, result.stopped)
        if result.stopped == "interrupted":
            raise KeyboardInterrupt
        return result

    def _pilot(self, shape: Network, alpha: float) -> _Pilot:
        problem = self._problem(shape, *self._sample(shape), alpha)
        genome = self._quick_search(problem, _PILOT_RACE, _PILOT_DEADLINE)
        for _ in range(_EVIDENCE_ROUNDS):
            iterations = 0 if self._is_past(_PILOT_DEADLINE) else _ITERATIONS_PER_ROUND
            genome, error = problem.descend(genome, iterations)
            squares = error - (problem.decay * genome**2).sum()
            evidence = weigh_evidence(problem, genome, squares)
            if not self.adapts_decay or self._is_past(_PILOT_DEADLINE):
                break
            alpha = evidence.next_alpha
            problem.decay[problem.free] = alpha
        if self.fit is None:
            self._keep(problem, genome, "interrupted")
        return _Pilot(shape, genome, alpha, evidence)

    def _choose_decay(self, shape: Network) -> _Pilot:
        if self.options.alpha is not None:
            return self._pilot(shape, self.options.alpha)
        if self.has_labels:
            wide = self._pilot(shape, _WIDE_BORDER_ALPHA)
            if wide.evidence.expected_error < _WELL_SEPARATED:
                return wide
            sharp = self._pilot(shape, _SHARP_BORDER_ALPHA)
            return sharp if sharp.evidence.expected_error < _CLEAR_GAIN * wide.evidence.expected_error else wide
        weak = self._pilot(shape, _WEAK_ALPHA)
        if weak.evidence.expected_error < _NOISY or self._is_past(_PILOT_DEADLINE):
            return weak
        strong = self._pilot(shape, _STRONG_ALPHA)
        return min(weak, strong, key=lambda pilot: pilot.evidence.negative_log_evidence)

    def _choose_size(self, shapes: list[Network]) -> _Pilot:
        """The smallest size that no larger one clearly beats."""
        fine_enough = ((self.options.tolerance or TOLERANCE) * np.ptp(self.y, axis=0).max()) ** 2
        with progress.task("Choosing the size and the weight decay") as report:
            best = self._choose_decay(shapes[0])
            misses = 0
            for done, shape in enumerate(shapes[1:], 1):
                error = best.evidence.expected_error
                if misses == _MOST_MISSES or error <= fine_enough or self._is_past(_PILOT_DEADLINE):
                    break
                report(done / len(shapes))
                pilot = self._choose_decay(shape)
                gain = _CLEAR_GAIN_IF_NOISY if error > _NOISY and not self.has_labels else _CLEAR_GAIN
                if pilot.evidence.expected_error < gain * error:
                    best = pilot
                    misses = 0
                else:
                    misses += 1
        return best

    def _automatic(self, shape: Network, start: Floats | None, alpha: float) -> None:
        """Race on the rows, on a sample of a large table, or on a committee's predictions for a noisy one."""
        x, y = self._sample(shape)
        sampled = len(x) < len(self.x)
        problem = self._problem(shape, x, y, alpha)
        adapt = self.adapts_decay
        default = Stop(generations=_GENERATIONS, evaluations=affordable_evaluations(problem), patience=_PATIENCE)
        if not sampled and self._may_distil(shape):
            short = replace(default, generations=_SHORT_GENERATIONS)
            trial_stop = replace(short, seconds=self._seconds_until(_TRIAL_DEADLINE))
            trial = self._search(problem, Racing(start), trial_stop, adapt)
            start = trial.genome
            evidence = weigh_evidence(problem, trial.genome, trial.error * y.size)
            distillation = self._distillation_problem(shape, alpha, evidence.expected_error)
            if distillation is not None:
                problem = distillation
                adapt = False
                default = short
        stop = self._stop(default, _SAMPLE_DEADLINE if sampled else 1.0)
        result = self._search(problem, Racing(start), stop, adapt)
        if sampled:
            self._polish_on_all_rows(shape, result, problem.decay[0])

    def _polish_on_all_rows(self, shape: Network, result: Result, alpha: float) -> None:
        problem = self._problem(shape, self.x, self.y, alpha)
        stop = Stop(generations=None if self.options.max_time else 1, seconds=self._seconds_until(1.0))
        polished = self._search(problem, Racing(result.genome), stop, adapt=False)
        self._keep(problem, polished.genome, result.stopped)

    def _may_distil(self, shape: Network) -> bool:
        """Whoever sets the decay, the effort or a target error gets a search on the rows themselves."""
        options = self.options
        if options.alpha is not None or options.generations or options.evaluations or options.target_mse:
            return False
        return len(shape.layers) > 1 and len(self.x) >= _FEWEST_COMMITTEE_ROWS

    def _distillation_problem(self, shape: Network, alpha: float, expected_error: float) -> NetworkProblem | None:
        """The problem of learning from a committee, unless the rows are clean or a deep search beats its members."""
        if not expected_error > _WORTH_DISTILLING:
            return None

        def train_member(row_weights: Floats) -> Network:
            problem = self._problem(shape, self.x, self.y, alpha, row_weights)
            return problem.network(self._quick_search(problem, _MEMBER_RACE, _COMMITTEE_DEADLINE))

        with progress.task("Training a committee"):
            distilled = committee.distillation_set(self.x, self.y, train_member, self.rng)
        if self._is_past(_COMMITTEE_DEADLINE) or expected_error < _BEATS_COMMITTEE * distilled.member_error:
            return None
        return self._problem(shape, distilled.x, distilled.y, alpha / _DISTILLED_DECAY_DIVISOR)

    def _perceptron(self) -> None:
        if not self.has_labels:
            raise InputError("the perceptron learns classes, so its target must be a column of labels")
        epochs = self.options.generations or _PERCEPTRON_EPOCHS
        weights, rates = train_perceptron(self.x, self.raw_targets, epochs, self.options.seed)
        network = self._shapes([()])[0].with_parameters(weights.ravel())
        identity_map = (np.zeros(len(weights)), np.ones(len(weights)))
        history = tuple(Milestone(0.0, epoch, rate) for epoch, rate in enumerate(rates, 1))
        stopped = "generations" if rates[-1] else "converged"
        self.fit = Fit(network.rescaled(self.input_map, identity_map), 0.0, stopped, history)
