"""Weight decay from the data, by MacKay's evidence rule, which is nearly free given JᵀJ."""

from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats
from f3hw.numerics.linalg import inverse_root
from f3hw.training.mutation import Plan
from f3hw.training.problem import LeastSquares, Population

# However clean the data, a circuit adds noise. Fitting below this variance only grows cancelling weights.
_NOISE_FLOOR = 1e-9
_ALPHA_LIMITS = (1e-10, 1e4)  # keep the rule from running away to no decay, or to no weights
# A search among many minima fits more noise than the one minimum that it ends in accounts for.
_SEARCH_FREEDOM = 1.5
# Floors on the share of the residuals that the fit leaves free, since a small table may have fewer than parameters.
_LEAST_SPARE_FOR_NOISE = 0.1
_LEAST_SPARE_FOR_GCV = 0.05
_LEAST_FREEDOM = 1e-9  # of one weight, which rounding could otherwise make negative
_TINY = 1e-30  # keeps weights that are all 0 from dividing by zero


class Evidence(NamedTuple):
    next_alpha: float
    negative_log_evidence: float  # minus the log of the evidence for the present decay
    expected_error: float  # the MSE to expect on new rows, by generalised cross-validation


def weigh_evidence(problem: LeastSquares, genome: Floats, squares: float) -> Evidence:
    """`genome` must be near a minimum of E, and `squares` its sum of squared residuals."""
    count = problem.residuals
    weights = genome[problem.free]
    alpha = max(problem.decay[0], _ALPHA_LIMITS[0])
    curvature, _ = problem.normal_equations(genome)
    root = inverse_root(curvature)
    inverse_diagonal = np.einsum("ij,ij->j", root, root)
    freedom = np.clip(1 - alpha * inverse_diagonal, _LEAST_FREEDOM, 1).sum()  # the effective number of parameters

    noise = squares / max(count - freedom, _LEAST_SPARE_FOR_NOISE * count) + _NOISE_FLOOR
    weight_squares = np.square(weights).sum() + _TINY
    next_alpha = np.clip(noise * freedom / weight_squares, *_ALPHA_LIMITS)

    error = squares + alpha * weight_squares + count * _NOISE_FLOOR
    negative_log_evidence = (count * np.log(error) - len(weights) * np.log(alpha)) / 2 - np.log(root.diagonal()).sum()

    spare = max(1 - _SEARCH_FREEDOM * freedom / count, _LEAST_SPARE_FOR_GCV)
    expected_error = squares / count / spare**2
    return Evidence(float(next_alpha), float(negative_log_evidence), float(expected_error))


def follow_evidence(problem: LeastSquares, best: Population) -> None:
    """Set the decay from the best individual, and measure that again."""
    evidence = weigh_evidence(problem, best.genomes[0], best.fitness["squares"][0])
    problem.decay[problem.free] = evidence.next_alpha
    problem.improve(best, Plan())
