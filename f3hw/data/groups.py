"""Which rows must stay together when some are held out.

A held-out row should be as new to the model as a user's next input. A repeat of a training row is not, nor is the
next sample of a slow log, nor another point on the same level of a coarse map.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from f3hw.arrays import Floats, Ints
from f3hw.data.dataset import Dataset

Kind = Literal["rows", "repeats", "stretches", "levels"]

_FILLED = 0.9  # of all combinations of whole inputs: a table with this many has met its next input already
_DISTANCES = 20_000_000  # computed to judge a table, from a few sampled rows to all others
_SAMPLE_LIMITS = (25, 200)
_NEIGHBOURS = 64  # the most repeats of one reading that are recognised when they differ a little
_LEAK = 2.0  # held-out rows leak if their neighbours are this many times nearer than a new input's would be
_ROWS_PER_LEVEL = 4  # with fewer, a column's values are not levels
_HELD_CONSTANT = 0.6  # an input that neighbours share more often is a setting of a sweep, and tells sweeps apart
_REPEAT_GAP = 5.0  # between the distances to a reading's repeats and to the next reading; chance seldom gives half
_PATH_STEP = 0.3  # of the distance between random rows: in a log, consecutive rows are nearer than this
_FEWEST_STRETCHES = 25  # five for each fold
_SETTLED = 0.8  # of the distance to other passes of a log: at this distance, its own pass no longer helps
_LAGS_PER_STRETCH = 4  # so that most rows of a stretch are that far from both its ends


class Groups(NamedTuple):
    kind: Kind
    ids: Ints  # for each row, from 0


def _numbered(values: np.ndarray) -> Ints:
    return np.unique(values, axis=0 if values.ndim > 1 else None, return_inverse=True)[1].ravel()


def is_lattice(x: Floats) -> bool:
    """Whether distinct rows fill at least half of all combinations of their columns' values."""
    return sum(np.log(len(np.unique(column))) for column in x.T) <= np.log(2 * len(x))


def _repeats_every_input(data: Dataset, distinct: int) -> bool:
    inputs = data.signature.inputs
    if not all(variable.counts for variable in inputs) or len(data) < 2 * distinct:
        return False
    return np.log(distinct / _FILLED) >= sum(np.log(variable.high - variable.low + 1) for variable in inputs)


class _Survey:
    """Distances from a sample of the distinct rows to all the others, with each input's range as 1."""

    def __init__(self, x: Floats) -> None:
        count = int(np.clip(_DISTANCES // len(x), *_SAMPLE_LIMITS))
        sample = np.random.default_rng(0).permutation(len(x))[:count]
        longest = max(len(x) // (2 * _FEWEST_STRETCHES), 1)
        self.lags = 1 << np.arange(longest.bit_length())
        nearest = []
        beyond = []
        agreements = []
        norms = np.einsum("rc,rc->r", x, x)
        for row in sample:
            squares = np.maximum(norms + norms[row] - 2 * np.einsum("rc,c->r", x, x[row]), 1e-15)
            squares[row] = np.inf
            agreements.append(x[squares.argmin()] == x[row])
            kept = min(_NEIGHBOURS, len(x) - 1)
            nearest.append(np.sort(np.partition(squares, kept - 1)[:kept]))
            window = np.arange(max(row - longest, 0), min(row + longest + 1, len(x)))
            inside = squares[window]
            squares[window] = np.inf
            outside = squares.min()
            beyond.append([inside[np.abs(window - row) >= lag].min(initial=outside) for lag in self.lags])
        self.nearest = np.sqrt(nearest)  # (sampled row, rank)
        self.agreement = np.mean(agreements, axis=0)  # for each input, how often the nearest row has its value
        self.beyond_lag = np.median(np.sqrt(beyond), axis=0)  # to the nearest row at least that many rows away


def _by_levels(data: Dataset, x: Floats, survey: _Survey) -> Ints | None:
    spacing = np.median(survey.nearest[:, 0])
    coarse = []
    for column, variable in enumerate(data.signature.inputs):
        levels = np.unique(x[:, column])
        if not 3 <= len(levels) <= len(x) // _ROWS_PER_LEVEL:
            continue
        gap = np.median(np.diff(levels))
        has_values_between = not variable.counts or gap * variable.span > 1.5
        if has_values_between and gap > 1.25 * _LEAK * spacing:  # with room, since a grid's gaps are seldom equal
            coarse.append(column)
    if not coarse:
        return None
    return _numbered(x[:, np.union1d(coarse, np.flatnonzero(survey.agreement > _HELD_CONSTANT))])


def _by_near_repeats(x: Floats, survey: _Survey) -> Ints | None:
    gaps = survey.nearest[:, 1:] / survey.nearest[:, :-1]
    if gaps.size == 0 or np.median(gaps.max(axis=1)) < _REPEAT_GAP:
        return None
    from sklearn.cluster import DBSCAN

    ranks = gaps.argmax(axis=1)
    rows = np.arange(len(ranks))
    radius = np.median(np.sqrt(survey.nearest[rows, ranks] * survey.nearest[rows, ranks + 1]))
    return DBSCAN(radius, min_samples=1).fit_predict(x)


def _by_stretches(x: Floats, survey: _Survey) -> Ints | None:
    step = np.median(np.linalg.norm(np.diff(x, axis=0), axis=1))
    far = survey.beyond_lag[-1]
    is_path = step < min(far, _PATH_STEP * np.sqrt(2 * x.var(axis=0).sum()))
    # With one input, or on a full grid, the next input lies among a row's neighbours in the file.
    if not is_path or far < _LEAK * survey.beyond_lag[0] or is_lattice(x):
        return None
    lag = survey.lags[np.argmax(survey.beyond_lag >= _SETTLED * far)]
    length = min(_LAGS_PER_STRETCH * lag, len(x) // _FEWEST_STRETCHES)
    return np.arange(len(x)) // length


def groupings(data: Dataset, are_independent: bool) -> Iterator[Groups]:
    """Those that the table calls for, coarsest first. With `are_independent`, only equal inputs stay together."""
    _, first_rows, equal = np.unique(data.input_keys(), return_index=True, return_inverse=True)
    if _repeats_every_input(data, len(first_rows)):
        yield Groups("rows", np.arange(len(data)))
    if not are_independent and len(first_rows) >= _FEWEST_STRETCHES:
        in_file_order = np.sort(first_rows)
        places = np.searchsorted(in_file_order, first_rows[equal])
        x = data.signature.unit_inputs(data.x[in_file_order])
        survey = _Survey(x)
        if (ids := _by_levels(data, x, survey)) is not None:
            yield Groups("levels", ids[places])
        if (ids := _by_stretches(x, survey)) is not None:
            yield Groups("stretches", ids[places])
        if (ids := _by_near_repeats(x, survey)) is not None:
            yield Groups("repeats", ids[places])
    yield Groups("rows", equal)
    yield Groups("rows", np.arange(len(data)))
