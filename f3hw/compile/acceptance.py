"""The one place that measures a circuit, scores it, and accepts or rejects it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from f3hw.circuit.fixed import FixedModel
from f3hw.circuit.graph import Circuit
from f3hw.compile.budget import Budget
from f3hw.compile.fit_target import FitTarget
from f3hw.compile.job import Lowered
from f3hw.data.dataset import Dataset
from f3hw.data.metrics import Score
from f3hw.models.model import Model
from f3hw.targets.family import Device
from f3hw.targets.mapping import map_circuit


class Design(NamedTuple):
    """A circuit as a strategy compares it with its others."""

    lowered: Lowered
    area: float
    budget_ratio: float

    @property
    def keeps_budget(self) -> bool:
        return self.budget_ratio <= 1

    @property
    def rank(self) -> tuple[float, float]:
        """Lower is better: by area among those that keep the budget, and by error among the rest."""
        return max(self.budget_ratio, 1), self.area


def area_of(circuit: Circuit, device: Device) -> float:
    return map_circuit(circuit, device).area


def measure(lowered: Lowered, target: FitTarget, device: Device) -> Design:
    return Design(lowered, area_of(lowered.circuit, device), target.budget_ratio(lowered.values))


def scored(fixed: FixedModel, model: Model, data: Dataset, of_folds: Sequence[FixedModel] = ()) -> FixedModel:
    """Add the float and the fixed-point error. In cross-validation, the latter is that of the folds' circuits."""
    unseen = [rows for _, _, rows in model.trials(data)]
    predicted = [circuit.predict(rows.x) for circuit, rows in zip(of_folds or [fixed], unseen, strict=True)]
    targets = np.vstack([rows.y for rows in unseen])
    score = Score.of(model.basis(data), targets, np.vstack(predicted), len(model.signature.classes))
    float_score = None if data.is_grid else model.score(data)
    return replace(fixed, score=score, float_score=float_score, notes=data.notes)


def accepts(budget: Budget, fixed: FixedModel, data: Dataset) -> bool:
    return budget.kept_on_unseen(fixed.score) and budget.kept_on_all(fixed, data)
