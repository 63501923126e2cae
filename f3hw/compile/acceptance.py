"""The one place that measures a circuit, scores it, and accepts or rejects it."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from f3hw.circuit.fixed import FixedModel
from f3hw.circuit.graph import Circuit
from f3hw.circuit.monotonicity import is_monotonic, is_monotonic_by_construction
from f3hw.compile.domain import Domain
from f3hw.compile.every_code import WorstCase
from f3hw.compile.fit_target import FitTarget
from f3hw.compile.holdout import Holdout
from f3hw.compile.job import Job, Lowered
from f3hw.compile.planning import Plan, points_near
from f3hw.data.metrics import Score
from f3hw.targets.family import Device
from f3hw.targets.mapping import map_circuit

_UNPROVED_PENALTY = 100  # on the budget ratio, so that any monotonic circuit ranks first
_TIGHTENING_MARGIN = 1.12  # beyond what a rejected circuit missed by, so that the next seldom misses too
_LARGEST_TIGHTENING = 2.0  # a far miss is overfitting, and aiming far lower would only overfit more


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


def measure(lowered: Lowered, target: FitTarget, job: Job) -> Design:
    ratio = target.budget_ratio(lowered.values)
    if not all(is_monotonic_by_construction(lowered.circuit, number) for number in job.monotonic):
        ratio = max(ratio, 1) * _UNPROVED_PENALTY
    return Design(lowered, area_of(lowered.circuit, job.device), ratio)


class Verdict(NamedTuple):
    is_accepted: bool
    next_target: FitTarget | None = None  # for another attempt, if one may help


class Judge:
    """Accepts or rejects a circuit, without a look at the test rows."""

    def __init__(self, job: Job, plan: Plan) -> None:
        self._job = job
        self.plan = plan

    @cached_property
    def worst_case(self) -> WorstCase:
        return WorstCase(self._job.model, self._job.domain)

    def ratio(self, fixed: FixedModel) -> float:
        """How much of the budget it uses, on points that no strategy has seen."""
        return self.plan.check.budget_ratio(fixed.predict(self.plan.check.x))

    def __call__(self, fixed: FixedModel, target: FitTarget) -> Verdict:
        """`target` is what the circuit was made for."""
        if not all(is_monotonic(fixed.circuit, number) for number in self._job.monotonic):
            return Verdict(False)
        ratio = self.ratio(fixed)
        limit = self.plan.code_limit
        bad_inputs = None if limit is None else self.worst_case.counterexamples(fixed, limit)
        if ratio <= 1 and bad_inputs is None:
            return Verdict(True)
        if replace(target, tightness=1.0).budget_ratio(fixed.predict(target.x)) > 1:
            return Verdict(False)  # the strategy is at its end
        if bad_inputs is not None:
            target = target.with_points(bad_inputs, self._job.model.predict(bad_inputs))
            ratio = 1  # the new points do the work
        step = np.clip(ratio, 1, _LARGEST_TIGHTENING) * _TIGHTENING_MARGIN
        return Verdict(False, replace(target, tightness=target.tightness * step))


def scored(fixed: FixedModel, holdout: Holdout, domain: Domain) -> FixedModel:
    """With the figures to report."""
    model = holdout.model
    basis = holdout.float_score.basis
    if holdout.test is not None:
        score = Score.of(basis, holdout.test.y, fixed.predict(holdout.test.x), model.signature)
    else:
        x, _ = points_near(model, domain)
        distance = Score.of("", model.predict(x), fixed.predict(x), model.signature)
        score = holdout.float_score.joined(
            distance, f"{basis}, joined with the circuit's distance from the float model"
        )
    notes = tuple(dict.fromkeys((*holdout.rows.notes, *holdout.notes, *fixed.notes)))
    float_score = None if holdout.rows.is_grid else holdout.float_score
    return replace(fixed, score=score, float_score=float_score, notes=notes, model_digest=model.digest)
