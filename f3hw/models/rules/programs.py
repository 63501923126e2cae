"""Fuzzy logic on rows, recorded once and then run on chunks that stay in the cache.

The common steps run in one kernel. Any other set, hedge or norm is a NumPy call between two runs of it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, partial, reduce
from itertools import groupby
from math import isfinite

import numpy as np

from f3hw.arrays import Floats
from f3hw.fuzzy.norms import Norm
from f3hw.fuzzy.operations import Complement, Hedge, hedged
from f3hw.fuzzy.sets import FuzzySet
from f3hw.models.rules.base import ALGEBRAIC, STANDARD
from f3hw.numerics.jit import jitable, kernel
from f3hw.numerics.simd import aligned

_STEP = np.dtype([*((name, "i8") for name in ("op", "out", "a", "b", "c")), *((name, "f8") for name in "pqrs")])
_CACHED_VALUES = 1 << 16
_ROWS_FOR_NUMPY = 2048


class _Op(IntEnum):
    TRAPEZOID = 0  # of a: feet p and r, slopes q and s
    MIN = 1
    MAX = 2
    ADD_PRODUCT = 3  # a + b × (p + q × c)


@jitable
def _run(steps: np.ndarray, registers: Floats, count: int) -> None:
    for step in steps:
        out, a, b, c = registers[step.out], registers[step.a], registers[step.b], registers[step.c]
        p, q, r, s = step.p, step.q, step.r, step.s
        if step.op == _Op.TRAPEZOID.value:
            for i in range(count):
                out[i] = max(min(min((a[i] - p) * q, (r - a[i]) * s), 1.0), 0.0)
        elif step.op == _Op.MIN.value:
            for i in range(count):
                out[i] = min(a[i], b[i])
        elif step.op == _Op.MAX.value:
            for i in range(count):
                out[i] = max(a[i], b[i])
        elif step.out == step.a:  # a loop whose arrays overlap would not vectorise
            for i in range(count):
                out[i] += b[i] * (p + q * c[i])
        else:
            for i in range(count):
                out[i] = a[i] + b[i] * (p + q * c[i])


_run_kernel = kernel(_run)


@dataclass(frozen=True)
class Degree:
    """A value for each row, in a register."""

    program: "Program"
    register: int

    def __add__(self, other: "Degree") -> "Degree":
        return self.program.step(_Op.ADD_PRODUCT, self, other, other, 1.0)


Product = tuple[Degree, float, float, Degree]  # b × (p + q × c)


def _edge(foot: float, shoulder: float, outwards: float) -> tuple[float, float]:
    """A foot and a slope. A vertical edge belongs to its set, so its foot moves out by next to nothing."""
    if not isfinite(foot):
        return 1e300 * outwards, 1.0
    return (
        (foot, 1 / abs(shoulder - foot))
        if foot != shoulder
        else (foot + outwards * (abs(foot) * 3e-16 + 1e-290), 1e300)
    )


class Program:
    """The `Gates` of float inference."""

    def __init__(self, inputs: int) -> None:
        self.inputs = [Degree(self, register) for register in range(inputs)]
        self.zero, self.one = Degree(self, inputs), Degree(self, inputs + 1)
        self._size = inputs + 2
        self._steps: list[tuple] = []
        self.step = cache(self._append)

    def _new(self) -> Degree:
        self._size += 1
        return Degree(self, self._size - 1)

    def _append(self, op: _Op, a: Degree, b: Degree, c: Degree, *numbers: float, out: Degree | None = None) -> Degree:
        out = out or self._new()
        self._steps.append((op.value, *(own.register for own in (out, a, b, c)), *(*numbers, 0, 0, 0, 0)[:4]))
        return out

    def call(self, function: Callable[..., Floats], *operands: Degree) -> Degree:
        out = self._new()
        self._steps.append((function, out.register, [own.register for own in operands]))
        return out

    def total(self, products: Sequence[Product]) -> Degree:
        result = None
        for b, p, q, c in products:
            result = self._append(_Op.ADD_PRODUCT, result or self.zero, b, c, p, q, out=result)
        return result or self.zero

    def member(self, variable: int, fuzzy_set: FuzzySet) -> Degree:
        x = self.inputs[variable]
        if not (fuzzy_set.is_trapezoid and fuzzy_set.corners):
            return self.call(fuzzy_set, x)
        a, b, c, d = fuzzy_set.corners
        return self.step(_Op.TRAPEZOID, x, x, x, *_edge(a, b, -1), *_edge(d, c, 1))

    def hedge(self, hedge: Hedge, degree: Degree) -> Degree:
        return self.call(partial(hedged, hedge), degree)

    def negate(self, complement: Complement, degree: Degree) -> Degree:
        return self.call(complement, degree)

    def all_of(self, norm: Norm, degrees: Sequence[Degree]) -> Degree:
        if norm == STANDARD:
            return reduce(lambda a, b: self.step(_Op.MIN, a, b, b), degrees)
        if norm == ALGEBRAIC:
            return reduce(lambda a, b: self.step(_Op.ADD_PRODUCT, self.zero, a, b, 0.0, 1.0), degrees)
        return reduce(partial(self.call, norm.t), degrees)

    def any_of(self, norm: Norm, degrees: Sequence[Degree]) -> Degree:
        if norm == STANDARD:
            return reduce(lambda a, b: self.step(_Op.MAX, a, b, b), degrees)
        return reduce(partial(self.call, norm.s), degrees)

    def weigh(self, weight: float, degree: Degree) -> Degree:
        return self.total([(degree, weight, 0.0, degree)])

    def _stages(self) -> Iterator[np.ndarray | tuple]:
        for is_call, steps in groupby(self._steps, key=lambda step: callable(step[0])):
            run = list(steps)
            yield from run if is_call else [np.array(run, dtype=_STEP)]

    def run(self, x: Floats, results: Sequence[Degree]) -> Floats:
        """The values of `results` for (row, input) values, as (row, result)."""
        stages, values = list(self._stages()), np.empty((len(x), len(results)))
        calls = sum(isinstance(stage, tuple) for stage in stages)
        size = max(_CACHED_VALUES // self._size, _ROWS_FOR_NUMPY if calls > len(results) else 256) // 8 * 8
        registers = aligned(self._size, min(size, len(x)) + 8)
        registers[self.one.register] = 1
        for start in range(0, len(x), size):
            chunk = registers[:, : min(size, len(x) - start)]
            chunk[: len(self.inputs)] = x[start : start + size].T
            for stage in stages:
                if isinstance(stage, tuple):
                    chunk[stage[1]] = stage[0](*(chunk[at] for at in stage[2]))
                else:
                    _run_kernel(stage, registers, chunk.shape[1])
            for column, result in enumerate(results):
                values[start : start + size, column] = chunk[result.register]
        return values
