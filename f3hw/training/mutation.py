"""Bacterial mutation, and the one kernel through which every algorithm works on an individual."""

from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats
from f3hw.models.trainable import redraw, repair
from f3hw.numerics.jit import jitable, kernel
from f3hw.training.local import Descent, descend
from f3hw.training.objective import (
    CLONE,
    GENE_ORDER,
    WINNER,
    Objective,
    Tally,
    copy,
    error_at,
    exhausted,
    linearize,
    penalty,
)

_LARGEST_GROUP = 3  # genes redrawn together: more can leave a deeper minimum, and less often beat the parent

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
def _fill_with_permutation(order: Floats, count: int) -> None:
    """The inside-out Fisher-Yates shuffle, since kernels cannot allocate."""
    for index in range(count):
        other = np.random.randint(index + 1)
        order[index] = order[other]
        order[other] = index


@jitable
def _mutate(objective: Objective, parameters: Floats, genes: int, plan: Plan) -> float:
    """Return the winner's damping, or -1 if nothing has changed."""
    size = len(parameters)
    order = objective.vectors[GENE_ORDER]
    clone = objective.vectors[CLONE][:size]
    winner = objective.vectors[WINNER]
    _fill_with_permutation(order, genes)
    largest_group = min(_LARGEST_GROUP, (genes + 1) // 2)
    # Clone 0 is the unchanged one. A plan of a few long visits leaves it to the outer search.
    first_clone = 1 if plan.visits or not plan.inner.iterations else 0
    error = error_at(objective, parameters)
    damping = -1.0
    first = 0
    for _ in range(plan.visits or genes):
        if first >= genes:
            break
        last = min(first + 1 + np.random.randint(largest_group), genes)
        copy(parameters, winner, size)
        for index in range(first_clone, plan.clones):
            if exhausted(objective):
                break
            copy(parameters, clone, size)
            if index > 0:
                for visited in range(first, last):
                    redraw(objective.model, objective.rows, clone, int(order[visited]))
            clone_error, clone_damping = descend(objective, clone, plan.inner, 0.0, error)
            if clone_error < error:
                error = clone_error
                damping = clone_damping
                copy(clone, winner, size)
        copy(winner, parameters, size)
        first = last
    return damping


@jitable
def _improve(
    objective: Objective, genomes: Floats, fitness: np.ndarray, genes: int, plan: Plan, max_evaluations: int
) -> None:
    for index in range(len(genomes)):
        parameters = genomes[index]
        record = fitness[index]
        np.random.seed(record.seed)
        objective.tally[Tally.EVALUATIONS.value] = 0
        objective.tally[Tally.LIMIT.value] = max_evaluations
        if plan.fresh:
            for gene in range(genes):
                redraw(objective.model, objective.rows, parameters, gene)
        repair(objective.model, parameters, parameters)
        if plan.clones:
            damping = _mutate(objective, parameters, genes, plan)
            if damping >= 0:
                record.damping = damping if plan.inner.method == plan.outer.method else 0.0
        record.error, record.damping = descend(objective, parameters, plan.outer, record.damping, np.inf)
        if record.error < np.inf:
            record.squares = max(record.error - penalty(objective, parameters), 0.0)
        else:
            record.squares = np.inf
        record.evaluations = objective.tally[Tally.EVALUATIONS.value]


@jitable
def _work(
    objective: Objective,
    genomes: Floats,
    fitness: np.ndarray,
    genes: int,
    plan: Plan,
    max_evaluations: int,
    with_curvature: bool,
) -> None:
    """Carry out a plan, and leave the last individual's JᵀJ behind if asked. One kernel compiles soonest."""
    _improve(objective, genomes, fitness, genes, plan, max_evaluations)
    if with_curvature:
        error_at(objective, genomes[-1])
        linearize(objective, genomes[-1], with_curvature, not with_curvature)


work = kernel(_work)
