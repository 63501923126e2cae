"""What all algorithms share: threads, seeds, the stopping rule, the history and the best so far."""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from math import ceil, inf
from time import perf_counter
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats
from f3hw.training.local import Descent
from f3hw.training.mutation import Plan
from f3hw.training.problem import UNLIMITED, Population, Problem

_TASK_SECONDS = 4e-4  # shorter tasks would spend their time queueing for the interpreter
_LONG_SECONDS = 100 * _TASK_SECONDS  # longer work leaves the calling thread free to notice Ctrl-C
_UNTIMED_SECONDS = 1.0  # for each individual, so that a plan counts as long until it has been timed
_PLATEAU = 1.02  # errors within this factor of each other are not worth more generations


@dataclass(frozen=True)
class Stop:
    """The search ends at the first of these limits that it meets."""

    generations: int | None = None
    evaluations: int | None = None  # a pass over the rows counts one, for the error or for derivatives
    seconds: float | None = None
    error: float | None = None  # a mean squared error
    patience: int | None = None  # generations that together gain less than 2%


class Milestone(NamedTuple):
    seconds: float
    evaluations: int
    error: float


@dataclass(frozen=True)
class Result:
    genome: Floats
    error: float  # the mean squared error, without the weight decay
    stopped: str  # generations, evaluations, time, target, converged or interrupted
    history: tuple[Milestone, ...]


class _Stopped(Exception):
    pass


Algorithm = Callable[["Search"], Iterator[None]]  # yields after each generation; returns if it converges


def available_threads(jobs: int | None) -> int:
    """As in scikit-learn, -1 is all cores and -2 all but one. None is all cores too."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if jobs is None:
        return cores
    return jobs if jobs > 0 else max(1, cores + 1 + jobs)


class Search:
    """One run of an algorithm on a problem. The result does not depend on the number of threads."""

    def __init__(self, problem: Problem, stop: Stop, seed: int = 0, jobs: int | None = None) -> None:
        self.problem = problem
        self.stop = stop
        self.rng = np.random.default_rng(seed)
        self.best = Population.of(np.zeros((0, problem.bounds.shape[1])))
        self._threads = available_threads(jobs)
        self._evaluations = 0
        self._history: list[Milestone] = []
        self._seconds_each: dict[Plan, float] = {}

    def draw(self, size: int, descent: Descent = Descent()) -> Population:  # noqa: B008
        """New random individuals."""
        blank = Population.of(np.zeros((size, self.problem.bounds.shape[1])))
        return self.apply(blank, Plan(fresh=True, outer=descent))

    def apply(self, population: Population, plan: Plan) -> Population:
        """Carry out a plan on every individual, in place, on all threads."""
        population.fitness["seed"] = self.rng.integers(2**32, size=len(population))
        population.fitness["error"] = inf
        population.fitness["evaluations"] = 0
        left = UNLIMITED if self.stop.evaluations is None else self.stop.evaluations - self._evaluations
        try:
            self._improve_on_threads(population, plan, max(left // len(population), 1))
        finally:
            self._record(population)
        if self.stop.error is not None and self._history[-1].error <= self.stop.error:
            raise _Stopped("target")
        if self.problem.halt[0] and len(self.best):
            raise _Stopped("time")
        if self.stop.evaluations is not None and self._evaluations >= self.stop.evaluations:
            raise _Stopped("evaluations")
        return population

    def _improve_on_threads(self, population: Population, plan: Plan, max_evaluations: int) -> None:
        seconds_each = self._seconds_each.get(plan, _UNTIMED_SECONDS)
        task_size = max(1, min(len(population), round(_TASK_SECONDS / seconds_each)))
        starts = iter(range(0, len(population), task_size))  # the queue that all threads take from
        began = perf_counter()

        def drain() -> None:
            for start in starts:
                # Even a search that is out of time must have one individual to return.
                if not self.problem.halt[0] or (start == 0 and not len(self.best)):
                    self.problem.improve(population[start : start + task_size], plan, max_evaluations)

        workers = min(self._threads, ceil(len(population) / task_size))
        works_here = seconds_each * len(population) < _LONG_SECONDS
        futures = [self._pool.submit(drain) for _ in range(workers - 1 if works_here else workers)]
        try:
            if works_here:
                drain()
            for future in futures:
                future.result()
        except BaseException:
            self.problem.halt[0] = 1
            wait(futures)
            raise
        self._seconds_each[plan] = (perf_counter() - began) * workers / len(population)

    def _record(self, population: Population) -> None:
        self._evaluations += int(population.fitness["evaluations"].sum())
        leader = population.best(1)
        if leader.fitness["error"][0] < self.best.fitness["error"].min(initial=inf):
            self.best = leader
        error = float(self.best.fitness["squares"].min(initial=inf)) / self.problem.residuals
        milestone = Milestone(perf_counter() - self._began, self._evaluations, error)
        if len(self._history) > 1 and self._history[-2].error == error:
            self._history.pop()  # a flat stretch keeps only its two ends
        self._history.append(milestone)

    def run(self, algorithm: Algorithm, on_generation: Callable[[float], None] = lambda _: None) -> Result:
        """`on_generation` gets the fraction that is done. It may change the objective and rescore `best`."""
        self.problem.prepare()
        self.problem.halt[0] = 0
        self._began = perf_counter()
        alarm = threading.Timer(self.stop.seconds or 0, self.problem.halt.fill, [1])
        try:
            with ThreadPoolExecutor(self._threads) as self._pool:
                if self.stop.seconds is not None:
                    alarm.start()
                stopped = self._generations(algorithm, on_generation)
        except _Stopped as reason:
            stopped = str(reason)
        except KeyboardInterrupt:
            if not len(self.best):
                raise
            stopped = "interrupted"
        finally:
            alarm.cancel()
            self.problem.halt[0] = 0
        if not len(self.best):
            raise FloatingPointError("every individual diverged")
        history = tuple(milestone for milestone in self._history if milestone.error < inf)
        return Result(self.best.genomes[0], history[-1].error, stopped, history)

    def _generations(self, algorithm: Algorithm, on_generation: Callable[[float], None]) -> str:
        """Return why the search ended. An algorithm that converges starts again while time or evaluations last."""
        errors = []  # after each generation
        while True:
            for _ in algorithm(self):
                errors.append(self._history[-1].error)
                if len(errors) == self.stop.generations:
                    return "generations"
                if _has_stalled(errors, self.stop.patience):
                    return "converged"
                on_generation(self._fraction_done(len(errors)))
            if self.stop.seconds is None and self.stop.evaluations is None:
                return "converged"

    def _fraction_done(self, generations: int) -> float:
        return max(
            generations / (self.stop.generations or inf),
            self._evaluations / (self.stop.evaluations or inf),
            (perf_counter() - self._began) / (self.stop.seconds or inf),
        )


def _has_stalled(errors: list[float], patience: int | None) -> bool:
    if not patience or len(errors) <= patience:
        return False
    recent = errors[-patience - 1 :]
    return max(recent) <= _PLATEAU * min(recent)
