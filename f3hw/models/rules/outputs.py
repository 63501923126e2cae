"""An output's sets, made ready for defuzzification: as points, as polynomials or as samples."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats
from f3hw.models.rules.base import STANDARD, Clause, Linear, Linguistic, RuleBase
from f3hw.models.rules.programs import Program
from f3hw.numerics.jit import jitable

_CELLS = 1000
_CELLS_FOR_CENTROIDS = 200  # with the sets' own landmarks, an integral needs far fewer than a position


@jitable
def cut_polynomials(a: float, b: float, c: float, d: float) -> tuple[tuple[float, float], tuple[float, float, float]]:
    """The area and the moment of a trapezoid that is cut at w, by rising power of w from the first."""
    rise, fall = b - a, d - c
    return (d - a, -(rise + fall) / 2), ((d * d - a * a) / 2, -(d * fall + a * rise) / 2, (fall**2 - rise**2) / 6)


def has_polynomials(base: RuleBase, output: Linguistic, clauses: Sequence[Clause]) -> bool:
    """Whether the output is the centre of sums of cut trapezoids."""
    if (base.defuzzifier, base.aggregation, base.implication) != ("centroid", None, STANDARD):
        return False
    sets = [output.set(clause.term) for clause in clauses]
    whole = all(
        own.is_trapezoid and own.corners and output.low <= own.corners[0] < own.corners[3] <= output.high
        for own in sets
    )
    return whole and all(clause == clause.plain for clause in clauses)


def position_of(output: Linguistic, term: int) -> Linear:
    """A set counts in a weighted average at its centroid."""
    if position := output.terms[term].position:
        return position
    points, widths = grid(output, [term], _CELLS)
    masses = output.set(term)(points) * widths
    return Linear((), float((masses * points).sum() / masses.sum()) if masses.any() else output.fallback)


def grid(output: Linguistic, terms: Sequence[int], cells: int, follow_sets: bool = True) -> tuple[Floats, Floats]:
    """Points in rising order, and the width that each stands for."""
    if positions := [own.offset for term in terms if (own := output.terms[term].position)]:
        return np.unique(positions), np.ones(len(set(positions)))
    marks = [output.set(term).landmarks() for term in terms if follow_sets]
    edges = np.unique(
        np.hstack([np.linspace(output.low, output.high, cells + 1), *marks]).clip(output.low, output.high)
    )
    return (edges[1:] + edges[:-1]) / 2, np.diff(edges)


class Samples(NamedTuple):
    points: Floats
    widths: Floats
    curves: Floats  # (conclusion, point)


def sample(base: RuleBase, output: Linguistic, clauses: Sequence[Clause], cells: int | None = None) -> Samples:
    """On a fine grid that follows the sets, or on this many equal `cells`."""
    terms = sorted({clause.term for clause in clauses})
    fine = _CELLS_FOR_CENTROIDS if base.defuzzifier in ("centroid", "largest-area") else _CELLS
    points, widths = grid(output, terms, cells or fine, follow_sets=not cells)
    if base.defuzzifier.endswith("maxima") and not cells and not output.terms[terms[0]].position:
        # A peak lies on the edge between two cells, so the edges join in, with next to no width.
        edges = np.append(points - widths / 2, output.high)
        order = np.argsort(np.append(points, edges))
        points, widths = (
            np.append(points, edges)[order],
            np.append(widths, np.full(len(edges), 1e-9 * widths.max()))[order],
        )
    program = Program(1)
    degrees = [base.modified(program, own, program.member(0, output.set(own.term))) for own in clauses]
    curves = program.run(points[:, None], degrees).T.copy()
    for clause, curve in zip(clauses, curves, strict=True):
        if cells and not curve.any():  # a set that falls between two points gives its area to the nearer
            fine_points, fine_widths, (own,) = sample(base, output, [clause])
            nearest = np.abs(points - fine_points[own.argmax()]).argmin()
            curve[nearest] = min((own * fine_widths).sum() / widths[nearest], 1)
    return Samples(points, widths, curves)
