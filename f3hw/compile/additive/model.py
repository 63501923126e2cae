"""What the table search finds: for each output or class, a bias and some tables to add to it."""

from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats, Ints
from f3hw.compile.additive.fields import addresses_of


class Term(NamedTuple):
    """A table whose entries are `codes << shift`. Its address joins the digits of its fields."""

    number: int  # of the sum that it adds to
    fields: np.ndarray
    width: int  # of a code; 0 for a table that is yet to be found
    shift: int
    codes: Ints
    cells: float  # with its adder, and without its fields

    def values_at(self, addresses: np.ndarray) -> np.ndarray:
        return (self.codes << self.shift).astype(np.float32).take(addresses)


class TableSums(NamedTuple):
    terms: tuple[Term, ...]
    biases: Floats
    loss: float
    cells: float  # as the search estimates them

    def evaluate(self, codes: np.ndarray) -> Floats:
        """The sums as (sum, point), from inputs as (input, point)."""
        sums = np.repeat(self.biases[:, None], codes.shape[1], axis=1)
        for term in self.terms:
            sums[term.number] += term.values_at(addresses_of(term.fields, codes))
        return sums
