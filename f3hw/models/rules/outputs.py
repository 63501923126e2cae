"""An output's sets, made ready for defuzzification: as points, as polynomials or as samples."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats
from f3hw.fuzzy.sets import FuzzySet
from f3hw.models.rules.base import STANDARD, Clause, Linear, Linguistic, RuleBase
from f3hw.models.rules.programs import Program
from f3hw.numerics.jit import jitable

_CELLS = 1000  # of an output's range: time against the error of a bisector or a maximum
_CELLS_FOR_CENTROIDS = 200  # with the sets' own landmarks, an integral needs far fewer than a position
_EDGE_WIDTH = 1e-9  # of the widest cell: enough for a lone peak to count, too little to move a mean


@jitable
def cut_polynomials(a: float, b: float, c: float, d: float) -> tuple[tuple[float, float], tuple[float, float, float]]:
    """The area and the moment of a trapezoid that is cut at w, by rising power of w from the first."""
    rise, fall = b - a, d - c
    area = d - a, -(rise + fall) / 2
    moment = (d * d - a * a) / 2, -(d * fall + a * rise) / 2, (fall**2 - rise**2) / 6
    return area, moment


def _is_trapezoid_within(fuzzy_set: FuzzySet, output: Linguistic) -> bool:
    if not (fuzzy_set.is_trapezoid and fuzzy_set.corners):
        return False
    left, _, _, right = fuzzy_set.corners
    return output.low <= left < right <= output.high


def has_polynomials(base: RuleBase, output: Linguistic, clauses: Sequence[Clause]) -> bool:
    """Whether the output is the centre of sums of cut trapezoids."""
    if (base.defuzzifier, base.aggregation, base.implication) != ("centroid", None, STANDARD):
        return False
    return all(clause == clause.plain and _is_trapezoid_within(output.set(clause.term), output) for clause in clauses)


def position_of(output: Linguistic, term: int) -> Linear:
    """A set counts in a weighted average at its centroid."""
    if position := output.terms[term].position:
        return position
    points, widths = grid(output, [term], _CELLS)
    masses = output.set(term)(points) * widths
    if not masses.any():
        return Linear((), output.fallback)
    return Linear((), float((masses * points).sum() / masses.sum()))


def grid(output: Linguistic, terms: Sequence[int], cells: int, follow_sets: bool = True) -> tuple[Floats, Floats]:
    """Points in rising order, and the width that each stands for."""
    positions = [output.terms[term].position for term in terms]
    if any(positions):
        points = np.unique([position.offset for position in positions if position])
        return points, np.ones(len(points))
    even = np.linspace(output.low, output.high, cells + 1)
    landmarks = [output.set(term).landmarks() for term in terms] if follow_sets else []
    edges = np.unique(np.hstack([even, *landmarks]).clip(output.low, output.high))
    return (edges[1:] + edges[:-1]) / 2, np.diff(edges)


class Samples(NamedTuple):
    points: Floats
    widths: Floats
    curves: Floats  # (conclusion, point)


def _with_edges(points: Floats, widths: Floats, high: float) -> tuple[Floats, Floats]:
    """A peak lies on the edge between two cells, so the edges join the points, with next to no width."""
    edges = np.append(points - widths / 2, high)
    points = np.append(points, edges)
    widths = np.append(widths, np.full(len(edges), _EDGE_WIDTH * widths.max()))
    order = np.argsort(points)
    return points[order], widths[order]


def _curves(base: RuleBase, output: Linguistic, clauses: Sequence[Clause], points: Floats) -> Floats:
    program = Program(1)
    degrees = [base.modified(program, clause, program.member(0, output.set(clause.term))) for clause in clauses]
    return program.run(points[:, None], degrees).T.copy()


def sample(base: RuleBase, output: Linguistic, clauses: Sequence[Clause], cells: int | None = None) -> Samples:
    """On a fine grid that follows the sets, or on this many equal `cells`."""
    terms = sorted({clause.term for clause in clauses})
    if cells:
        return _sample_evenly(base, output, clauses, *grid(output, terms, cells, follow_sets=False))
    is_integral = base.defuzzifier in ("centroid", "largest-area")
    points, widths = grid(output, terms, _CELLS_FOR_CENTROIDS if is_integral else _CELLS)
    if base.defuzzifier.endswith("maxima") and not output.terms[terms[0]].position:
        points, widths = _with_edges(points, widths, output.high)
    return Samples(points, widths, _curves(base, output, clauses, points))


def _sample_evenly(
    base: RuleBase, output: Linguistic, clauses: Sequence[Clause], points: Floats, widths: Floats
) -> Samples:
    curves = _curves(base, output, clauses, points)
    for clause, curve in zip(clauses, curves, strict=True):
        if not curve.any():  # a set that falls between two points gives its area to the nearer
            fine = sample(base, output, [clause])
            peak = fine.points[fine.curves[0].argmax()]
            area = (fine.curves[0] * fine.widths).sum()
            nearest = np.abs(points - peak).argmin()
            curve[nearest] = min(area / widths[nearest], 1)
    return Samples(points, widths, curves)
