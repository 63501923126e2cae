"""A strong float model that teaches a circuit: the trained model, larger networks and boosted trees, averaged.

It labels as many points between the rows as a search wants, and so keeps that search from fitting the rows' noise.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls

from f3hw.arrays import Floats, Ints
from f3hw.data.dataset import Dataset, Signature, from_unit
from f3hw.models.model import Model
from f3hw.models.networks.network import Network
from f3hw.options import Training
from f3hw.training.fitting import class_weights
from f3hw.training.learners import Learned, networks_and_trees

_MOST_INPUTS = 64  # that a teacher or a search looks at, the trained model's strongest first
_MOST_ROWS = 100_000  # more hardly improve a teacher
_NETWORKS = 3
_BLEND_RIDGE = 10  # rows' worth of evidence that the members are equally good


def strongest_inputs(model: Model, rows: Dataset) -> Ints:
    """In their order, and without those that a lasso has removed."""
    network = model.function
    if not isinstance(network, Network):
        return np.arange(len(rows.signature.inputs))
    squares = np.zeros(network.inputs + len(network.units))
    for unit in network.units:
        squares[list(unit.sources)] += np.square(unit.weights)
    strengths = squares[: network.inputs] * rows.signature.unit_inputs(rows.sample(_MOST_ROWS).x).var(axis=0)
    ranked = np.argsort(-strengths, kind="stable")[:_MOST_INPUTS]
    return np.sort(ranked[: max(np.count_nonzero(strengths), 1)])


@dataclass(frozen=True, eq=False)
class Teacher:
    """A reference whose class scores are probabilities."""

    members: tuple[Learned, ...]  # from the user's units to unit targets
    weights: Floats  # (member, target), or (member, 1) for all
    shape: tuple[int, int]
    needs_rows = True

    def evaluate(self, signature: Signature, x: Floats) -> Floats:
        pairs = zip(self.members, self.weights, strict=True)
        return from_unit(signature.scores, np.sum([weight * member(x) for member, weight in pairs], axis=0))

    def coverage(self, x: Floats) -> Floats:
        return np.ones(len(x))

    def describe(self) -> str:
        return "a committee of networks and boosted trees"


def members_for(model: Model, rows: Dataset, options: Training) -> tuple[Learned, ...]:
    """`model` was trained on these rows."""
    signature = rows.signature
    has_classes = bool(signature.classes)
    rows = rows.sample(_MOST_ROWS)
    used = strongest_inputs(model, rows)
    targets = signature.unit_targets(rows.y)
    weights = class_weights(rows, options)
    networks, trees = networks_and_trees(
        rows.x[:, used], targets, weights, has_classes, _NETWORKS, options.seed, options.jobs
    )
    return (
        model.predict_proba if has_classes else lambda x: signature.unit_targets(model.predict(x)),
        lambda x: networks(x[:, used]),
        lambda x: trees(x[:, used]),
    )


def blend_weights(members: tuple[Learned, ...], unseen: Dataset) -> Floats:
    """For each target, the weights with the least error on these rows that sum to 1."""
    targets = unseen.signature.unit_targets(unseen.y)
    residuals = np.array([member(unseen.x) - targets for member in members])
    weights = []
    for of_target in residuals.transpose(2, 1, 0):
        # Under the constraint, a ridge draws the weights towards each other, and a last row fixes their sum.
        ridge = np.sqrt(_BLEND_RIDGE) * np.diag(np.sqrt(np.mean(of_target**2, axis=0)))
        design = np.vstack([of_target, ridge, np.ones(len(members))])
        solution = nnls(design, np.arange(len(design)) == len(design) - 1)[0]
        weights.append(solution / solution.sum())
    return np.transpose(weights)
