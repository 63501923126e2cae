"""Smoother targets for noisy tables.

On noisy rows the lowest minimum is seldom the best one. The mean of several ordinary minima predicts better
than any of them, and one network can learn that mean, also between the rows, where it would otherwise be free
to swing.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats
from f3hw.models.networks.network import Network

_MEMBERS = 10


class Lessons(NamedTuple):
    x: Floats
    y: Floats
    member_error: float  # a member's MSE on the rows that it did not see


def consult(x: Floats, y: Floats, train: Callable[[Floats], Network], rng: np.random.Generator) -> Lessons:
    """`train` makes a member from each row's row_weights: the square root of its weight."""
    count = max(2 * len(x), int(np.clip(600 * x.shape[1], 1500, 4000)))  # more inputs leave more room to swing
    points = np.vstack([x, between_neighbours(x, count, rng)])
    left_out_by = rng.permutation(len(x)) % _MEMBERS
    answers = np.array([train((left_out_by != member) * 1.0).predict(points) for member in range(_MEMBERS)])
    unseen = answers[left_out_by, np.arange(len(x))]
    return Lessons(points, answers.mean(axis=0), float(np.mean((unseen - y) ** 2)))


def between_neighbours(x: Floats, count: int, rng: np.random.Generator) -> Floats:
    origins = x[rng.integers(len(x), size=count)]
    candidates = x[rng.integers(len(x), size=(count, int(np.clip(len(x) // 10, 3, 20))))]
    distances = ((candidates - origins[:, None]) ** 2).sum(axis=2)
    nearest = candidates[np.arange(count), np.where(distances > 0, distances, np.inf).argmin(axis=1)]
    return origins + rng.uniform(-0.7, 0.7, (count, 1)) * (nearest - origins)
