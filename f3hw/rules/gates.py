"""Fuzzy logic on arrays."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from f3hw.arrays import Floats
from f3hw.fuzzy.norms import Norm
from f3hw.fuzzy.operations import Complement, Hedge, hedged
from f3hw.fuzzy.sets import FuzzySet
from f3hw.rules.base import ALGEBRAIC, STANDARD


class FloatGates:
    """`columns` is (variable, row)."""

    def __init__(self, columns: Floats) -> None:
        self.columns = columns

    def member(self, variable: int, fuzzy_set: FuzzySet) -> Floats:
        return fuzzy_set(self.columns[variable])

    def hedge(self, hedge: Hedge, degree: Floats) -> Floats:
        return hedged(hedge, degree)

    def negate(self, complement: Complement, degree: Floats) -> Floats:
        return complement(degree)

    def all_of(self, norm: Norm, degrees: Sequence[Floats]) -> Floats:
        return reduce(np.minimum if norm == STANDARD else np.multiply if norm == ALGEBRAIC else norm.t, degrees)

    def any_of(self, norm: Norm, degrees: Sequence[Floats]) -> Floats:
        return reduce(np.maximum if norm == STANDARD else norm.s, degrees)

    def weigh(self, weight: float, degree: Floats) -> Floats:
        return weight * degree
