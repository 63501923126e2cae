"""Weight decay from the data, by MacKay's evidence rule, which is nearly free given JᵀJ."""

from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats
from f3hw.numerics.linalg import inverse_root
from f3hw.training.mutation import Plan
from f3hw.training.problem import LeastSquares, Population

# However clean the data, a circuit adds noise. Fitting below this variance only grows cancelling weights.
_NOISE_FLOOR = 1e-9
_LIMITS = (1e-10, 1e4)
# A search among many minima fits more noise than the one minimum that it ends in accounts for.
_SEARCH_FREEDOM = 1.5


class Evidence(NamedTuple):
    next_alpha: float
    negative_log_evidence: float  # minus the log of the evidence for the present decay
    expected_error: float  # the MSE to expect on new rows, by generalised cross-validation


def weigh_evidence(problem: LeastSquares, genome: Floats, squares: float) -> Evidence:
    """`genome` must be near a minimum of E, and `squares` its sum of squared residuals."""
    count, weights, alpha = problem.residuals, genome[problem.free], max(problem.decay[0], _LIMITS[0])
    root = inverse_root(problem.normal_equations(genome)[0])
    freedom = np.clip(1 - alpha * np.einsum("ij,ij->j", root, root), 1e-9, 1).sum()
    noise = squares / max(count - freedom, 0.1 * count) + _NOISE_FLOOR
    size = np.square(weights).sum() + 1e-30
    error = squares + alpha * size + count * _NOISE_FLOOR
    negative_log_evidence = (count * np.log(error) - len(weights) * np.log(alpha)) / 2 - np.log(root.diagonal()).sum()
    expected = squares / count / max(1 - _SEARCH_FREEDOM * freedom / count, 0.05) ** 2
    return Evidence(float(np.clip(noise * freedom / size, *_LIMITS)), float(negative_log_evidence), float(expected))


def follow_evidence(problem: LeastSquares, best: Population) -> None:
    """Set the decay from the best individual, and measure that again."""
    problem.decay[problem.free] = weigh_evidence(problem, best.genomes[0], best.fitness["squares"][0]).next_alpha
    problem.improve(best, Plan())
