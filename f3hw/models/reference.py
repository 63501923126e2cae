"""The protocol for whatever predicts. A circuit is compiled from a reference, and judged against it."""

from typing import Protocol

from f3hw.arrays import Floats
from f3hw.data.dataset import Signature


class Reference(Protocol):
    """A function of some columns. Each kind is a frozen dataclass, and is listed in `kinds.py` to be stored."""

    @property
    def shape(self) -> tuple[int, int]:
        """How many inputs it takes, and how many values it gives: the outputs, or a score for each class."""

    @property
    def needs_rows(self) -> bool:
        """Whether it holds only near the rows that it learned from. If not, a grid of its values can stand in."""

    def evaluate(self, signature: Signature, x: Floats) -> Floats:
        """Its (row, value) array for (row, input) values, both in the user's units."""

    def coverage(self, x: Floats) -> Floats:
        """How firmly it is defined on each row, from 0 to 1. At 0 it jumps to a default value."""

    def describe(self) -> str:
        """What it is, in a few words."""
