"""Bacterial mutation, and the one kernel through which every algorithm works on an individual."""

from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats
from f3hw.models.trainable import redraw, repair
from f3hw.numerics.jit import jitable, kernel
from f3hw.training.local import Descent, descend
from f3hw.training.objective import Objective, Tally, copy, error_at, exhausted, linearize, penalty

# What the kernel keeps about an individual, beside its parameters.
FITNESS = np.dtype(
    [("error", "f8"), ("squares", "f8"), ("damping", "f8"), ("evaluations", "i8"), ("seed", "i8")], align=True
)


class Plan(NamedTuple):
    """What happens to an individual, in this order. The empty plan only measures it."""

    fresh: bool = False  # draw every gene anew
    clones: int = 0  # mutate, with this many clones, the unchanged one included
    visits: int = 0  # of at most this many groups of genes; 0 visits every gene
    inner: Descent = Descent()  # run on each clone before they are compared
    outer: Descent = Descent()  # run on the winner


@jitable
def _mutate(objective: Objective, parameters: Floats, genes: int, plan: Plan) -> float:
    """Return the winner's damping, or -1 if nothing has changed."""
    size = len(parameters)
    order, clone, winner = objective.vectors[6], objective.vectors[7][:size], objective.vectors[8]
    for gene in range(genes):
        other = np.random.randint(gene + 1)
        order[gene] = order[other]
        order[other] = gene
    error, damping, first = error_at(objective, parameters), -1.0, 0
    for _ in range(plan.visits or genes):
        if first >= genes:
            break
        last = min(first + 1 + np.random.randint(min(3, (genes + 1) // 2)), genes)
        copy(parameters, winner, size)
        # A plan of a few long visits leaves the unchanged clone to the outer search.
        for index in range(1 if plan.visits or not plan.inner.iterations else 0, plan.clones):
            if exhausted(objective):
                break
            copy(parameters, clone, size)
            for visited in range(first, last if index else first):
                redraw(objective.model, objective.rows, clone, int(order[visited]))
            clone_error, clone_damping = descend(objective, clone, plan.inner, 0.0, error)
            if clone_error < error:
                error, damping = clone_error, clone_damping
                copy(clone, winner, size)
        copy(winner, parameters, size)
        first = last
    return damping


@jitable
def _improve(
    objective: Objective, genomes: Floats, fitness: np.ndarray, genes: int, plan: Plan, allowance: int
) -> None:
    for index in range(len(genomes)):
        parameters, own = genomes[index], fitness[index]
        np.random.seed(own.seed)
        objective.tally[Tally.EVALUATIONS.value] = 0
        objective.tally[Tally.ALLOWANCE.value] = allowance
        if plan.fresh:
            for gene in range(genes):
                redraw(objective.model, objective.rows, parameters, gene)
        repair(objective.model, parameters, parameters)
        if plan.clones:
            damping = _mutate(objective, parameters, genes, plan)
            if damping >= 0:
                own.damping = damping if plan.inner.method == plan.outer.method else 0.0
        own.error, own.damping = descend(objective, parameters, plan.outer, own.damping, np.inf)
        own.squares = max(own.error - penalty(objective, parameters), 0.0) if own.error < np.inf else np.inf
        own.evaluations = objective.tally[Tally.EVALUATIONS.value]


@jitable
def _work(
    objective: Objective,
    genomes: Floats,
    fitness: np.ndarray,
    genes: int,
    plan: Plan,
    allowance: int,
    with_curvature: bool,
) -> None:
    """Carry out a plan, and leave the last individual's JᵀJ behind if asked. One kernel compiles soonest."""
    _improve(objective, genomes, fitness, genes, plan, allowance)
    if with_curvature:
        error_at(objective, genomes[-1])
        linearize(objective, genomes[-1], with_curvature, not with_curvature)


work = kernel(_work)
