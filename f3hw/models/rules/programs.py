"""Fuzzy logic on rows, recorded once and then run on chunks that stay in the cache.

The common steps run in one kernel. Any other set, hedge or norm is a NumPy call between two runs of it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, partial, reduce
from itertools import groupby
from math import isfinite
from typing import Any, NamedTuple

import numpy as np

from f3hw.arrays import Floats
from f3hw.fuzzy.norms import Norm
from f3hw.fuzzy.operations import Complement, Hedge, hedged
from f3hw.fuzzy.sets import FuzzySet
from f3hw.models.rules.base import ALGEBRAIC, STANDARD
from f3hw.numerics.jit import jitable, kernel
from f3hw.numerics.simd import aligned

# A step of the kernel: an operation, its registers and its constants.
_STEP = np.dtype([(name, "i8") for name in ("op", "out", "a", "b", "c")] + [(name, "f8") for name in "pqrs"])
_CACHED_VALUES = 1 << 16  # in all registers together, so that a chunk stays in the cache
_ROWS_FOR_KERNEL = 256  # the fewest in a chunk, which share the cost of starting each step
_ROWS_FOR_NUMPY = 2048  # the same where NumPy runs more than the last steps, since its calls cost more
_CACHE_LINE = 8  # doubles. Every register of a full chunk starts on a line
_HUGE = 1e300  # stands for infinity, which times 0 would be NaN
_RELATIVE_NUDGE = 3e-16  # enough to reach the next double
_ABSOLUTE_NUDGE = 1e-290  # moves a foot at 0, by enough that a slope of _HUGE passes 1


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


class Product(NamedTuple):
    """b × (p + q × c)"""

    b: Degree
    p: float
    q: float
    c: Degree

    @classmethod
    def scaled(cls, degree: Degree, factor: float) -> "Product":
        return cls(degree, factor, 0.0, degree)


class _Call(NamedTuple):
    """A step that NumPy runs, on these registers."""

    function: Callable[..., Floats]
    out: int
    operands: list[int]


def _edge(foot: float, shoulder: float, outwards: float) -> tuple[float, float]:
    """A foot and a slope. A vertical edge belongs to its set, so its foot moves out by next to nothing."""
    if not isfinite(foot):
        return _HUGE * outwards, 1.0
    if foot == shoulder:
        return foot + outwards * (abs(foot) * _RELATIVE_NUDGE + _ABSOLUTE_NUDGE), _HUGE
    return foot, 1 / abs(shoulder - foot)


class Program:
    """The `Gates` of float inference."""

    def __init__(self, inputs: int) -> None:
        self.inputs = [Degree(self, register) for register in range(inputs)]
        self.zero = Degree(self, inputs)
        self.one = Degree(self, inputs + 1)
        self._register_count = inputs + 2
        self._steps: list[Any] = []  # each a _Call, or the fields of a _STEP
        self.step = cache(self._append)  # equal steps share their result

    def _new(self) -> Degree:
        self._register_count += 1
        return Degree(self, self._register_count - 1)

    def _append(self, op: _Op, a: Degree, b: Degree, c: Degree, *constants: float, out: Degree | None = None) -> Degree:
        out = out or self._new()
        p, q, r, s = (*constants, 0, 0, 0, 0)[:4]
        self._steps.append((op.value, out.register, a.register, b.register, c.register, p, q, r, s))
        return out

    def call(self, function: Callable[..., Floats], *operands: Degree) -> Degree:
        out = self._new()
        self._steps.append(_Call(function, out.register, [operand.register for operand in operands]))
        return out

    def total(self, products: Sequence[Product]) -> Degree:
        """Their sum, accumulated in one register."""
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
        return self.total([Product.scaled(degree, weight)])

    def _stages(self) -> Iterator[np.ndarray | _Call]:
        """The calls, and an array of the kernel's steps between each two."""
        for is_call, steps in groupby(self._steps, key=lambda step: isinstance(step, _Call)):
            if is_call:
                yield from steps
            else:
                yield np.array(list(steps), dtype=_STEP)

    def _chunk_rows(self, results: int) -> int:
        calls = sum(isinstance(step, _Call) for step in self._steps)
        fewest = _ROWS_FOR_NUMPY if calls > results else _ROWS_FOR_KERNEL
        rows = max(_CACHED_VALUES // self._register_count, fewest)
        return rows - rows % _CACHE_LINE

    def run(self, x: Floats, results: Sequence[Degree]) -> Floats:
        """The values of `results` for (row, input) values, as (row, result)."""
        stages = list(self._stages())
        chunk_rows = self._chunk_rows(len(results))
        registers = aligned(self._register_count, min(chunk_rows, len(x)) + _CACHE_LINE)
        registers[self.one.register] = 1
        values = np.empty((len(x), len(results)))
        for start in range(0, len(x), chunk_rows):
            rows = slice(start, start + chunk_rows)
            count = min(chunk_rows, len(x) - start)
            chunk = registers[:, :count]
            chunk[: len(self.inputs)] = x[rows].T
            for stage in stages:
                if isinstance(stage, _Call):
                    chunk[stage.out] = stage.function(*(chunk[register] for register in stage.operands))
                else:
                    _run_kernel(stage, registers, count)
            for column, result in enumerate(results):
                values[rows, column] = chunk[result.register]
        return values
