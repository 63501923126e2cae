"""What the table search finds: for each output or class, a bias and some tables to add to it."""

from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats, Ints
from f3hw.compile.additive.fields import addresses_of, field_identity


class Term(NamedTuple):
    """A table whose entries are `codes << shift`. Its address joins the digits of its fields."""

    number: int  # of the sum that it adds to
    fields: np.ndarray
    width: int  # of a code; 0 for a table that is yet to be found
    shift: int
    codes: Ints
    cells: float  # with its adder, and without its fields
    neurons: int = 0  # in a group of them

    def values_at(self, addresses: np.ndarray) -> np.ndarray:
        return (self.codes << self.shift).astype(np.float32).take(addresses)


class TableSums(NamedTuple):
    terms: tuple[Term, ...]
    biases: Floats
    loss: float
    cells: float  # as the search estimates them

    @property
    def neurons(self) -> int:
        """In a layer. Tables without a group of neurons share the one that their field is."""
        single = {field_identity(term.fields[0]) for term in self.terms if not term.neurons}
        return len(single) + sum(term.neurons for term in self.terms)

    def evaluate(self, codes: np.ndarray) -> Floats:
        """The sums as (sum, point), from inputs as (input, point)."""
        sums = np.repeat(self.biases[:, None], codes.shape[1], axis=1)
        for term in self.terms:
            sums[term.number] += term.values_at(addresses_of(term.fields, codes))
        return sums
