"""What all algorithms share: threads, seeds, the stopping rule, the history and the best so far."""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from itertools import count
from math import inf
from time import perf_counter
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats
from f3hw.training.local import Descent
from f3hw.training.mutation import Plan
from f3hw.training.problem import UNLIMITED, Population, Problem

_TASK_SECONDS = 4e-4  # shorter tasks would spend their time queueing for the interpreter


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
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return cores if jobs is None else jobs if jobs > 0 else max(1, cores + 1 + jobs)


class Search:
    """One run of an algorithm on a problem. The result does not depend on the number of threads."""

    def __init__(self, problem: Problem, stop: Stop, seed: int = 0, jobs: int | None = None) -> None:
        self.problem, self.stop, self.rng = problem, stop, np.random.default_rng(seed)
        self.best = Population.of(np.zeros((0, problem.bounds.shape[1])))
        self._threads, self._evaluations = available_threads(jobs), 0
        self._history: list[Milestone] = []
        self._seconds_each: dict[Plan, float] = {}

    def draw(self, size: int, descent: Descent = Descent()) -> Population:  # noqa: B008
        """New random individuals."""
        blank = Population.of(np.zeros((size, self.problem.bounds.shape[1])))
        return self.apply(blank, Plan(fresh=True, outer=descent))

    def apply(self, population: Population, plan: Plan) -> Population:
        """Carry out a plan on every individual, in place, on all threads."""
        population.fitness["seed"] = self.rng.integers(2**32, size=len(population))
        population.fitness["error"], population.fitness["evaluations"] = inf, 0
        left = UNLIMITED if self.stop.evaluations is None else self.stop.evaluations - self._evaluations
        try:
            self._spread(population, plan, max(left // len(population), 1))
        finally:
            self._record(population)
        if self.stop.error is not None and self._history[-1].error <= self.stop.error:
            raise _Stopped("target")
        if self.problem.halt[0] and len(self.best):
            raise _Stopped("time")
        if self.stop.evaluations is not None and self._evaluations >= self.stop.evaluations:
            raise _Stopped("evaluations")
        return population

    def _spread(self, population: Population, plan: Plan, allowance: int) -> None:
        each = self._seconds_each.get(plan, 1.0)
        size = max(1, min(len(population), round(_TASK_SECONDS / each)))
        starts, began = iter(range(0, len(population), size)), perf_counter()

        def drain() -> None:
            for start in starts:
                if not (self.problem.halt[0] and (start or len(self.best))):
                    self.problem.improve(population[start : start + size], plan, allowance)

        workers = min(self._threads, -(-len(population) // size))
        if each * len(population) < 100 * _TASK_SECONDS:
            # Short work runs on this thread too. Long work leaves it free to notice Ctrl-C.
            helpers = [self._pool.submit(drain) for _ in range(workers - 1)]
            mine = drain
        else:
            helpers, mine = [self._pool.submit(drain) for _ in range(workers)], lambda: None
        try:
            mine()
            for helper in helpers:
                helper.result()
        except BaseException:
            self.problem.halt[0] = 1
            wait(helpers)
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
            self._history.pop()
        self._history.append(milestone)

    def run(self, algorithm: Algorithm, on_generation: Callable[[float], None] = lambda _: None) -> Result:
        """`on_generation` gets the fraction that is done. It may change the objective and rescore `best`."""
        self.problem.prepare()
        self.problem.halt[0], self._began = 0, perf_counter()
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
        stop, numbers, errors = self.stop, count(1), []
        while True:
            for _ in algorithm(self):
                generation = next(numbers)
                errors.append(self._history[-1].error)
                if generation == stop.generations:
                    return "generations"
                recent = errors[-stop.patience - 1 :] if stop.patience and generation > stop.patience else []
                if recent and max(recent) <= 1.02 * min(recent):
                    return "converged"
                spent = generation, self._evaluations, perf_counter() - self._began
                limits = stop.generations, stop.evaluations, stop.seconds
                on_generation(max(used / (limit or inf) for used, limit in zip(spent, limits, strict=True)))
            if stop.seconds is None and stop.evaluations is None:
                return "converged"
