"""Ensemble distillation: smoother targets for noisy tables.

On noisy rows the lowest minimum is seldom the best one. The mean of several ordinary minima predicts better
than any of them, and one network can learn that mean, also between the rows, where it would otherwise be free
to swing.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats
from f3hw.models.networks.network import Network

_MEMBERS = 10  # more give a smoother mean, and each costs a fit
# Points between the rows. More inputs leave more room to swing, and every point slows the fit.
_POINTS_PER_INPUT = 600
_POINT_LIMITS = (1500, 4000)
_FEWEST_POINTS_PER_ROW = 2
# A neighbour is the nearest of a few random rows. More candidates keep the points closer to the data.
_ROWS_PER_CANDIDATE = 10
_CANDIDATE_LIMITS = (3, 20)
_REACH = 0.7  # of the way to the neighbour, and as far away from it, so that points also lie just outside the data


class DistillationSet(NamedTuple):
    """The rows and points between them, with the committee's mean prediction as their targets."""

    x: Floats
    y: Floats
    member_error: float  # a member's MSE on the rows that it did not see


def distillation_set(
    x: Floats, y: Floats, train: Callable[[Floats], Network], rng: np.random.Generator
) -> DistillationSet:
    """`train` makes a member from row weights, which are 0 on the rows that it must not see and 1 elsewhere."""
    count = int(np.clip(_POINTS_PER_INPUT * x.shape[1], *_POINT_LIMITS))
    count = max(count, _FEWEST_POINTS_PER_ROW * len(x))
    points = np.vstack([x, between_neighbours(x, count, rng)])
    left_out_by = rng.permutation(len(x)) % _MEMBERS
    members = [train((left_out_by != member).astype(float)) for member in range(_MEMBERS)]
    predictions = np.array([member.predict(points) for member in members])
    out_of_fold = predictions[left_out_by, np.arange(len(x))]
    return DistillationSet(points, predictions.mean(axis=0), float(np.mean((out_of_fold - y) ** 2)))


def between_neighbours(x: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Random points, each on the line through a row and one of its neighbours."""
    origins = x[rng.integers(len(x), size=count)]
    candidates_each = int(np.clip(len(x) // _ROWS_PER_CANDIDATE, *_CANDIDATE_LIMITS))
    candidates = rng.integers(len(x), size=(count, candidates_each))
    distances = np.column_stack([np.square(x[rows] - origins).sum(axis=1) for rows in candidates.T])
    distances = np.where(distances > 0, distances, np.inf)  # a row is not its own neighbour
    nearest = x[candidates[np.arange(count), distances.argmin(axis=1)]]
    return origins + rng.uniform(-_REACH, _REACH, (count, 1)) * (nearest - origins)
