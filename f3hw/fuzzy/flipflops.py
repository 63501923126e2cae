"""Fuzzy flip-flops. Their equations are written once, for floats and for circuits alike."""

from dataclasses import dataclass
from math import isqrt
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from f3hw.arrays import Floats
from f3hw.errors import choose, require
from f3hw.fuzzy.norms import FAMILIES, Norm

KINDS = ("jk", "d", "reset", "set")
NAMES = tuple(f"{kind}-{family}" for kind in KINDS for family in FAMILIES)


class Logic(Protocol):
    """AND, OR and NOT on some kind of value."""

    def t(self, a: Any, b: Any) -> Any: ...
    def s(self, a: Any, b: Any) -> Any: ...
    def negate(self, a: Any) -> Any: ...


@dataclass(frozen=True)
class FlipFlop:
    kind: str
    norm: Norm

    @property
    def name(self) -> str:
        return f"{self.kind}-{self.norm.name}"

    @property
    def inputs(self) -> tuple[str, ...]:
        return ("d",) if self.kind == "d" else ("j", "k")

    def next(self, *values: ArrayLike) -> Floats:
        """The state after one clock: `next(j, k, q)`, or `next(d, q)` for a D flip-flop."""
        wanted = (*self.inputs, "q")
        must = f"{len(wanted)} ({', '.join(wanted)})"
        require(len(values) == len(wanted), f"the number of arguments for {self.name}", must, len(values))
        return self.next_in(self.norm, *values)

    def run(self, *inputs: ArrayLike, rst: ArrayLike = False, en: ArrayLike = True) -> Floats:
        """The state after each clock, from Q = 0: `run(j, k)` or `run(d)`, each a sequence."""
        signals = np.array(np.broadcast_arrays(*map(np.atleast_1d, (rst, en, *inputs))), dtype=float)
        # Stretches of time run side by side from a guessed state, and again if the guess was wrong. A flip-flop
        # soon forgets its state, so two passes usually do.
        clocks = signals.shape[1]
        length = isqrt(clocks) + 1
        padded = np.pad(signals, ((0, 0), (0, -clocks % length)))
        stretches = padded.reshape(len(signals), -1, length)  # (signal, stretch, clock)
        states = np.zeros(stretches.shape[1:])
        starts = np.zeros(len(states))
        stale = np.arange(len(states))
        while len(stale):
            state = starts[stale]
            for clock in range(length):
                reset, enable, *values = stretches[:, stale, clock]
                state = np.where(enable, self.next(*values, state), state)
                state = np.where(reset, 0, state)
                states[stale, clock] = state
            stale = 1 + np.flatnonzero(starts[1:] != states[:-1, -1])
            starts[stale] = states[stale - 1, -1]
        return states.ravel()[:clocks]

    def next_in(self, logic: Logic, *values: Any) -> Any:
        """`next`, computed with the gates of `logic`."""
        if self.kind == "d":
            d, q = values
            return self._equation(logic, d, d, q)
        j, k, q = values
        return self._equation(logic, j, logic.negate(k), q)

    def held_in(self, logic: Logic, x: Any, q: Any) -> Any:
        """The response to `x` on J or D, while the state stays at `q` and K at its complement."""
        return self._equation(logic, x, x if self.kind == "d" else q, q)

    def _equation(self, logic: Logic, j: Any, not_k: Any, q: Any) -> Any:
        t, s = logic.t, logic.s
        not_q = logic.negate(q)
        if self.kind == "reset":
            return s(t(j, not_q), t(not_k, q))
        if self.kind == "set":
            return t(s(j, q), s(not_k, not_q))
        return t(t(s(j, not_k), s(j, q)), s(not_k, not_q))


def flipflop(name: str, p: float | None = None) -> FlipFlop:
    """The flip-flop called `name`: a kind (jk, d, reset or set), a hyphen and a norm."""
    kind, family = choose("flip-flop", name, NAMES).split("-", 1)
    return FlipFlop(kind, Norm(family, p))
