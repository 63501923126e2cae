"""What fitting any kind of model shares: its result, its size, and how long it goes on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from f3hw import limits
from f3hw.errors import InputError
from f3hw.fuzzy.neurons import Neuron
from f3hw.models.networks.network import Network
from f3hw.models.reference import Reference
from f3hw.options import Training
from f3hw.training.problem import LeastSquares
from f3hw.training.search import Milestone, Stop

MOST_CHOSEN_WEIGHTS = 600  # of a network that LM trains by default, since a larger one would be slow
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
    """Errors are MSE with each output's range as 1, or cross-entropy."""

    function: Reference
    alpha: float
    stopped: str
    history: tuple[Milestone, ...]
    is_cross_entropy: bool = False


def count_weights(inputs: int, hidden: tuple[int, ...], outputs: int) -> int:
    return sum((fan_in + 1) * units for fan_in, units in pairwise((inputs, *hidden, outputs)))


def dense_shapes(
    inputs: int, sizes: Sequence[tuple[int, ...]], outputs: int, neuron: Neuron, most_weights: int
) -> list[Network]:
    """Blank networks of the sizes that have at most so many weights, or else of the first."""
    fewest = count_weights(inputs, sizes[0], outputs)
    if fewest > limits.WEIGHTS:
        raise InputError(f"the network has {fewest:,} weights, and the limit is {limits.WEIGHTS:,}")
    supported = [hidden for hidden in sizes if count_weights(inputs, hidden, outputs) <= most_weights]
    return [Network.dense(inputs, hidden, outputs, neuron) for hidden in supported or sizes[:1]]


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
