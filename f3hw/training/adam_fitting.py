"""Classifiers, and networks too large for JᵀJ: Adam, with the size and the penalties chosen on validation rows."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from f3hw import limits, progress
from f3hw.arrays import Floats, Ints
from f3hw.fuzzy.curves import require_slope
from f3hw.fuzzy.neurons import neuron
from f3hw.models.model import LOGITS_PER_SCORE
from f3hw.models.networks.network import Network
from f3hw.models.trainable import Rows
from f3hw.options import Training
from f3hw.training.adam import AdamProblem, Penalties, steps_for, train_once
from f3hw.training.fits import MOST_CHOSEN_WEIGHTS, Fit, count_weights, dense_shapes, stop_for
from f3hw.training.local import Descent
from f3hw.training.mutation import Plan
from f3hw.training.search import Algorithm, Search, Stop, available_threads
from f3hw.training.standardized import Standardized

_SIZES = ((), (4,), (8,), (16,), (32,), (32, 16), (64, 32))
_STUDENT_SIZES = ((4,), (8,), (8, 8), (14, 12), (20, 16))
_STUDENT_RUNS = 6  # times the usual steps, since a teacher's values hold no noise to overfit
_SMALLEST_USEFUL = (8,)  # where LM cannot afford even this, a table is wide
_MOST_LM_WEIGHTS = 2000  # of a given size: past this, one LM iteration takes as long as a whole run of Adam
_CLEAR_GAIN = 0.98  # a larger size must cut the validation error to this share
_NEGLIGIBLE_ERROR = 0.002  # of a target's variance; or a Brier score, at which one row in a thousand is wrong
_MOST_MISSES = 3  # sizes in a row that gain nothing

_DECAY = 0.3
_DECAY_FACTORS = (1 / 8, 8)
_LASSO_INPUTS = 32  # with more, some may well be noise
_LASSOS = (0.0, 0.3, 1.5)  # times √rows, which is about the gradient that an input of noise has

_PILOT_SHARE = 0.5  # of a full run's steps
_PILOT_ROWS = 20_000
_PILOT_DEADLINE = 0.5  # of `max_time`
_FOLDS = 5
_VALIDATION_ROWS = 600  # a smaller table is validated on more of its folds
_STARTS = 2  # of the last run, since a small network may settle badly


class _Pilot(NamedTuple):
    error: float
    shape: Network
    penalties: Penalties


def needs_adam(inputs: int, outputs: int, has_classes: bool, options: Training) -> bool:
    """The published algorithms, and the options that speak of squared errors or of genes, stay with least squares."""
    if options.algorithm != "auto" or options.learn_neuron or options.makes_rules:
        return False
    if has_classes:
        return options.target_mse is None
    if options.hidden is None:
        return count_weights(inputs, _SMALLEST_USEFUL, 1) > MOST_CHOSEN_WEIGHTS
    return count_weights(inputs, options.hidden, outputs) > _MOST_LM_WEIGHTS


def _warm_restarts(steps: int) -> Algorithm:
    def algorithm(search: Search) -> Iterator[None]:
        cycle = Descent(iterations=steps)
        population = search.draw(_STARTS, cycle)
        while True:
            yield
            search.apply(population, Plan(outer=cycle))

    return algorithm


def fit_by_adam(x: Floats, y: Floats, row_weights: Floats, has_classes: bool, options: Training) -> Fit:
    """With classes, `y` has a 1 for each row's class."""
    sizes = _SIZES if options.hidden is None else [options.hidden]
    fitter = _Fitter(x, y, row_weights, has_classes, options)
    return fitter.run(fitter.choose(sizes, limits.WEIGHTS, _NEGLIGIBLE_ERROR), steps_for(len(x)))


def fit_student(x: Floats, y: Floats, options: Training, enough: float) -> Fit:
    """On a teacher's values, and no larger than LM would choose. A squared error of `enough` needs no larger size."""
    fitter = _Fitter(x, y, np.ones(len(x)), False, options)
    return fitter.run(fitter.choose(_STUDENT_SIZES, MOST_CHOSEN_WEIGHTS, enough), _STUDENT_RUNS * steps_for(len(x)))


class _Fitter:
    def __init__(self, x: Floats, y: Floats, row_weights: Floats, has_classes: bool, options: Training) -> None:
        self._options = options
        self._has_classes = has_classes
        self._rng = np.random.default_rng(options.seed)
        order = self._rng.permutation(len(x))
        self._inputs = Standardized.of(x[order])
        self._targets = Standardized.of(y[order])
        if has_classes:
            outputs = y.shape[1]
            to_scores = (np.full(outputs, 1 / outputs), np.full(outputs, 1 / LOGITS_PER_SCORE))
            self._targets = self._targets._replace(values=y[order], variance=1.0, to_given=to_scores)
        self._row_weights = row_weights[order]
        self._began = perf_counter()

    def run(self, pilot: _Pilot, steps: int) -> Fit:
        options = self._options
        _, shape, penalties = pilot
        problem = AdamProblem(shape, self._rows(np.arange(len(self._row_weights))), penalties)
        seconds = options.max_time and max(self._began + options.max_time - perf_counter(), 0.0)
        target = options.target_mse and options.target_mse / self._targets.variance
        stop = stop_for(options, Stop(generations=1), seconds, target)
        with progress.task(f"Training {shape.describe()}") as report:
            search = Search(problem, stop, int(self._rng.integers(2**32)), options.jobs)
            result = search.run(_warm_restarts(steps), report)
        network = problem.network(result.genome).rescaled(self._inputs.from_given, self._targets.to_given)
        history = tuple(step._replace(error=step.error * self._targets.variance) for step in result.history)
        return Fit(network, penalties.decay, result.stopped, history, self._has_classes)

    def _rows(self, which: Ints) -> Rows:
        return Rows.of(self._inputs.values[which], self._targets.values[which], np.sqrt(self._row_weights[which]))

    def _is_late(self) -> bool:
        limit = self._options.max_time
        return limit is not None and perf_counter() > self._began + _PILOT_DEADLINE * limit

    @progress.task("Choosing the size and the weight decay")
    def choose(self, sizes: Sequence[tuple[int, ...]], most_weights: int, enough: float) -> _Pilot:
        """The smallest size that no larger one clearly beats, and then its best decay."""
        options = self._options
        chosen_neuron = neuron(options.neuron, options.q, options.p)
        require_slope(chosen_neuron)
        rows, inputs = self._inputs.values.shape
        shapes = dense_shapes(inputs, sizes, self._targets.values.shape[1], chosen_neuron, most_weights)
        first = Penalties(_DECAY if options.alpha is None else options.alpha, 0.0, self._has_classes)
        lassos = _LASSOS if inputs > _LASSO_INPUTS and options.alpha is None else _LASSOS[:1]
        choices = [first._replace(lasso=lasso * float(np.sqrt(rows))) for lasso in lassos]
        best = _Pilot(np.inf, shapes[0], first)
        if rows < _FOLDS or (len(shapes) == 1 and options.alpha is not None):
            return best
        misses = 0
        for shape in shapes:
            if misses == _MOST_MISSES or best.error < enough or self._is_late():
                break
            pilot = self._best_pilot(shape, choices)
            misses += 1
            if pilot.error < _CLEAR_GAIN * best.error:
                best = pilot
                misses = 0
        if options.alpha is None and not self._is_late():
            others = [best.penalties._replace(decay=factor * first.decay) for factor in _DECAY_FACTORS]
            pilot = self._best_pilot(best.shape, others)
            best = pilot if pilot.error < best.error else best
        return best

    def _best_pilot(self, shape: Network, choices: list[Penalties]) -> _Pilot:
        rows = np.arange(min(len(self._row_weights), _PILOT_ROWS))
        folds = min(-(-_FOLDS * _VALIDATION_ROWS // len(rows)), _FOLDS)
        steps = round(_PILOT_SHARE * steps_for(len(rows)))

        def validate(penalties: Penalties, fold: int) -> float:
            is_held_out = rows % _FOLDS == fold
            network = train_once(shape, self._rows(rows[~is_held_out]), penalties, steps, self._options.seed % 2**32)
            unseen = rows[is_held_out]
            predicted = network.predict(self._inputs.values[unseen])
            predicted = softmax(predicted, axis=1) if self._has_classes else predicted
            squares = np.square(predicted - self._targets.values[unseen]).sum(axis=1)
            return float(np.mean(self._row_weights[unseen] * squares))

        with ThreadPoolExecutor(available_threads(self._options.jobs)) as pool:
            runs = [[pool.submit(validate, penalties, fold) for fold in range(folds)] for penalties in choices]
            errors = [np.mean([run.result() for run in of_choice]) for of_choice in runs]
        return _Pilot(float(min(errors)), shape, choices[int(np.argmin(errors))])
