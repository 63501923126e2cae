"""What fitting any kind of model shares: its result, and how long it goes on."""

from dataclasses import dataclass, replace

from f3hw.models.reference import Reference
from f3hw.options import Training
from f3hw.training.problem import LeastSquares
from f3hw.training.search import Milestone, Stop

_DEFAULT_MICROSECONDS = 1.5e6  # of search: longer finds lower minima, and keeps the user waiting
_FEWEST_EVALUATIONS = 2000  # so that a large problem still gets a search
# The cost of an LM iteration, in microseconds.
_OVERHEAD_COST = 1
_JACOBIAN_COST = 4e-4  # for each residual × weight
_GRAM_COST = 5e-6  # for each residual × weight²
_CHOLESKY_COST = 3e-6  # for each weight³
_EVALUATIONS_PER_ITERATION = 2  # the derivatives, and the error after the step


@dataclass(frozen=True)
class Fit:
    """Errors are MSE with each output's range as 1."""

    function: Reference
    alpha: float
    stopped: str
    history: tuple[Milestone, ...]


def stop_for(options: Training, default: Stop, seconds: float | None, target: float | None) -> Stop:
    """Any limit on the effort that the user gives replaces the whole default."""
    if options.generations is None and options.evaluations is None and seconds is None:
        return replace(default, error=target)
    return Stop(options.generations, options.evaluations, seconds, target)


def affordable_evaluations(problem: LeastSquares) -> int:
    """The default effort, from a model of an iteration's cost and not from a clock, so that runs repeat."""
    weights = len(problem.free)
    normal_equations = problem.residuals * weights * (_GRAM_COST * weights + _JACOBIAN_COST)
    microseconds = _OVERHEAD_COST + normal_equations + _CHOLESKY_COST * weights**3
    return max(int(_EVALUATIONS_PER_ITERATION * _DEFAULT_MICROSECONDS / microseconds), _FEWEST_EVALUATIONS)
