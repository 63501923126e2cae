"""A circuit's worst distance from the float model, over every code in the trained range."""

import numpy as np

from f3hw.arrays import Floats
from f3hw.circuit.fixed import FixedModel
from f3hw.circuit.formats import decode
from f3hw.circuit.stimulus import EXHAUSTIVE_BITS, every_code
from f3hw.compile.domain import Domain
from f3hw.models.grid import FAINT
from f3hw.models.model import Model

_SAMPLED_POINTS = 300_000  # where the codes are too many
_MOST_COUNTEREXAMPLES = 600
_NEARLY_BROKEN = 0.9  # of the limit: such codes would be the next to break it
_CORNER = 0.499  # of a step: the furthest that an input can be from the code that it rounds to


class WorstCase:
    """An input that is not a code is rounded, so each code stands for a cell, and is judged at its worst corner."""

    def __init__(self, model: Model, domain: Domain) -> None:
        self._model = model
        self._domain = domain
        self.is_exhaustive = domain.size <= 1 << EXHAUSTIVE_BITS
        self._half_steps = np.where(domain.are_exact, 0, [_CORNER * port.scale for port in domain.inputs])
        if self.is_exhaustive:
            self._x = decode(domain.inputs, every_code(domain.limits))
        else:
            self._x = domain.between(domain.rows, _SAMPLED_POINTS, np.random.default_rng(2))
        self._values = model.predict(self._in_range(self._x))
        self._swings = self._swings_within_cells() if self.is_exhaustive else 0.0
        self._is_covered = model.function.coverage(self._x) >= FAINT

    def __len__(self) -> int:
        return len(self._x)

    def _in_range(self, x: Floats) -> Floats:
        return x.clip(*self._model.signature.input_ranges)

    def _swings_within_cells(self) -> Floats:
        """How far the model moves from a code to its cell's corners, to first order."""
        values = self._values.reshape(*(codes.size for codes in self._domain.limits), -1)
        swings = np.zeros_like(values)
        for axis in np.flatnonzero(self._half_steps).tolist():
            if values.shape[axis] > 1:
                swings += _CORNER * np.abs(np.gradient(values, axis=axis))
        return swings.reshape(self._values.shape)

    def counterexamples(self, fixed: FixedModel, limit: Floats) -> Floats | None:
        """None if the circuit is within the limit everywhere, and else inputs at which it is not, or nearly not."""
        ratios = ((np.abs(fixed.predict(self._x) - self._values) + self._swings) / limit).max(axis=1)
        ratios[~self._is_covered] = 0
        if ratios.max() <= 1:
            return None
        # The very worst are neighbours, so a sample of all bad codes teaches more.
        bad = np.flatnonzero(ratios > _NEARLY_BROKEN)
        bad = bad[np.argsort(-ratios[bad])]
        bad = bad[np.unique(np.geomspace(1, len(bad), _MOST_COUNTEREXAMPLES).astype(int) - 1)]
        return self._worst_corners(fixed, self._x[bad], limit) if self.is_exhaustive else self._x[bad]

    def _worst_corners(self, fixed: FixedModel, x: Floats, limit: Floats) -> Floats:
        outputs = fixed.predict(x)
        for step in np.diag(self._half_steps):
            sides = [self._in_range(x - step), self._in_range(x + step)]
            below, above = ((np.abs(self._model.predict(side) - outputs) / limit).max(axis=1) for side in sides)
            x = np.where((below > above)[:, None], *sides)
        return x
