"""A short, clean sweep of one input is filled in by a spline, so that a network cannot stray between its rows."""

import numpy as np

from f3hw.arrays import Floats

_ROW_LIMITS = (7, 100)  # fewer cannot show that they are smooth, and more pin a network down by themselves
_POINTS_PER_GAP = 4
_SMOOTH = 0.5  # a spline's error over a polyline's, at rows that both skip. Noise makes it 1 or more.


def filled_in(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The same rows, unless they are such a sweep."""
    if x.shape[1] > 1 or not _ROW_LIMITS[0] <= len(x) == len(np.unique(x)) <= _ROW_LIMITS[1]:
        return x, y
    from scipy.interpolate import make_interp_spline

    order = x[:, 0].argsort()
    knots = x[order, 0]
    values = y[order]

    def error_at_skipped_rows(degree: int) -> Floats:
        skipped = np.arange(1, len(knots) - 1, 2)
        spline = make_interp_spline(np.delete(knots, skipped), np.delete(values, skipped, axis=0), degree)
        return np.linalg.norm(spline(knots[skipped]) - values[skipped], axis=0)

    if not (error_at_skipped_rows(3) < _SMOOTH * error_at_skipped_rows(1)).all():
        return x, y
    places = np.linspace(0, len(knots) - 1, _POINTS_PER_GAP * (len(knots) - 1) + 1)
    points = np.interp(places, np.arange(len(knots)), knots)
    return points[:, None], make_interp_spline(knots, values, 3)(points)
