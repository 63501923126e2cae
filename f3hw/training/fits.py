"""What fitting any kind of model shares: its result, and how long it goes on."""

from dataclasses import dataclass, replace

from f3hw.models.reference import Reference
from f3hw.options import Training
from f3hw.training.problem import LeastSquares
from f3hw.training.search import Milestone, Stop

_DEFAULT_MICROSECONDS = 1.5e6


@dataclass(frozen=True)
class Fit:
    """Errors are MSE with each output's range as 1."""

    function: Reference
    alpha: float
    stopped: str
    history: tuple[Milestone, ...]


def stop_for(options: Training, default: Stop, seconds: float | None, target: float | None) -> Stop:
    """Any limit on the effort that the user gives replaces the whole default."""
    given = Stop(options.generations, options.evaluations, seconds, target)
    return replace(default, error=target) if given.generations is given.evaluations is seconds is None else given


def affordable_evaluations(problem: LeastSquares) -> int:
    """The default effort, from a model of an iteration's cost and not from a clock, so that runs repeat."""
    weights = len(problem.free)
    microseconds = 1 + problem.residuals * weights * (5e-6 * weights + 4e-4) + 3e-6 * weights**3
    return max(int(2 * _DEFAULT_MICROSECONDS / microseconds), 2000)
