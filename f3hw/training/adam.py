"""A first-order trainer: Adam on one block of rows at a time. It needs no JᵀJ, and it can minimise cross-entropy."""

from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats, Ints
from f3hw.models.networks.kernels import NetworkArrays, backpropagate, clear_deltas, propagate
from f3hw.models.networks.network import Network
from f3hw.models.trainable import BLOCK, Rows, redraw
from f3hw.numerics.jit import jitable, kernel
from f3hw.numerics.simd import LANES, load, splat, total
from f3hw.training.local import Descent
from f3hw.training.mutation import Plan
from f3hw.training.network_problem import NetworkProblem
from f3hw.training.problem import UNLIMITED, Population

_EPOCHS = 120
_STEP_LIMITS = (600, 5000)
_FEWEST_EPOCHS = 3  # of a long table, whatever the steps
_PEAK_RATE = 0.03  # in a neuron's tanh-like frame. It falls to 0 along a cosine.
_WARM_UP = 0.03  # of the steps, while the moments are still unsure
_GRADIENT_MEMORY = 0.9
_SQUARE_MEMORY = 0.99
_TINY = 1e-12
_UNUSED = 0.01  # of the strongest input's weights: under a lasso, weaker ones only jitter about 0

_GRADIENT, _MEAN, _SQUARE, _INPUT_NORMS = range(4)


class Penalties(NamedTuple):
    """E = Σ loss + decay × Σ weight² + lasso × Σ |an input's weights|"""

    decay: float
    lasso: float
    is_cross_entropy: bool  # whether a row's loss is −2 log p, or else its squared error


@jitable
def _block_loss(model: NetworkArrays, rows: Rows, parameters: Floats, block: int, is_cross_entropy: bool) -> float:
    """Leaves half the loss's derivative by each output in the deltas."""
    propagate(model, rows, parameters, block, 0)
    clear_deltas(model)
    targets = rows.targets[block]
    outputs = len(targets)
    predicted = model.values[0, -1 - outputs :]
    deltas = model.deltas[-outputs:]
    loss = 0.0
    for row in range(rows.lengths[block]):
        weight = rows.row_weights[block, 0, row] ** 2
        if not is_cross_entropy:
            for output in range(outputs):
                residual = predicted[output, row] - targets[output, row]
                deltas[output, row] = weight * residual
                loss += weight * residual**2
            continue
        highest = predicted[0, row]
        for output in range(outputs):
            highest = max(highest, predicted[output, row])
        odds = 0.0
        for output in range(outputs):
            deltas[output, row] = np.exp(predicted[output, row] - highest)
            odds += deltas[output, row]
        loss += 2 * weight * (highest + np.log(odds))
        for output in range(outputs):
            deltas[output, row] = weight * (deltas[output, row] / odds - targets[output, row])
            loss -= 2 * weight * targets[output, row] * predicted[output, row]
    return loss


@jitable
def _fill_input_norms(model: NetworkArrays, parameters: Floats, inputs: int, norms: Floats) -> None:
    for number in range(inputs):
        norms[number] = _TINY
    for index in range(len(parameters)):
        if model.sources[index] < inputs:
            norms[model.sources[index]] += parameters[index] ** 2
    for number in range(inputs):
        norms[number] = np.sqrt(norms[number])


@jitable
def _drop_unused_inputs(model: NetworkArrays, parameters: Floats, inputs: int, norms: Floats) -> None:
    _fill_input_norms(model, parameters, inputs, norms)
    strongest = 0.0
    for number in range(inputs):
        strongest = max(strongest, norms[number])
    for index in range(len(parameters)):
        if model.sources[index] < inputs and norms[model.sources[index]] < _UNUSED * strongest:
            parameters[index] = 0


@jitable
def _fill_gradient(
    model: NetworkArrays, rows: Rows, parameters: Floats, block: int, penalties: Penalties, vectors: Floats
) -> None:
    """Half the gradient of one block's share of E."""
    length = rows.lengths[block]
    inputs = rows.inputs.shape[1]
    share = length / rows.lengths.sum()
    _block_loss(model, rows, parameters, block, penalties.is_cross_entropy)
    backpropagate(model, rows, parameters, length, 0, len(model.curves) - 1)
    _fill_input_norms(model, parameters, inputs, vectors[_INPUT_NORMS])
    for index in range(len(parameters)):
        source = model.sources[index]
        delta = model.deltas[model.owners[index]]
        values = model.values[0, source]
        even = odd = splat(0.0)
        for r in range(0, length, 2 * LANES):
            even += load(delta, r) * load(values, r)
            odd += load(delta, r + LANES) * load(values, r + LANES)
        pull = penalties.decay + (penalties.lasso / 2 / vectors[_INPUT_NORMS, source] if source < inputs else 0.0)
        vectors[_GRADIENT, index] = total(even + odd) + share * pull * parameters[index]


@jitable
def _descend(
    model: NetworkArrays,
    rows: Rows,
    parameters: Floats,
    penalties: Penalties,
    is_fresh: bool,
    steps: int,
    seed: int,
    halt: Ints,
    vectors: Floats,
) -> float:
    """Returns the loss on all rows."""
    np.random.seed(seed)
    for gene in range(len(model.curves) if is_fresh else 0):
        redraw(model, rows, parameters, gene)
    gradient, mean, square = vectors[_GRADIENT], vectors[_MEAN], vectors[_SQUARE]
    for step in range(steps):
        if halt[0]:
            break
        _fill_gradient(model, rows, parameters, step % len(rows.lengths), penalties, vectors)
        done = (step + 1) / (steps + 1)
        rate = _PEAK_RATE * min(done / _WARM_UP, (1 + np.cos(np.pi * done)) / 2)
        rate *= np.sqrt(1 - _SQUARE_MEMORY ** (step + 1)) / (1 - _GRADIENT_MEMORY ** (step + 1))
        for index in range(len(parameters)):
            mean[index] += (1 - _GRADIENT_MEMORY) * (gradient[index] - mean[index])
            square[index] += (1 - _SQUARE_MEMORY) * (gradient[index] ** 2 - square[index])
            parameters[index] -= rate * mean[index] / (np.sqrt(square[index]) + _TINY)
    if penalties.lasso:
        _drop_unused_inputs(model, parameters, rows.inputs.shape[1], vectors[_INPUT_NORMS])
    loss = 0.0
    for block in range(len(rows.lengths)):
        loss += _block_loss(model, rows, parameters, block, penalties.is_cross_entropy)
    return loss


_descend_kernel = kernel(_descend)


class AdamProblem(NetworkProblem):
    """A plan's outer iterations are Adam's steps, in one cycle of its rate. The rows must be in random order."""

    def __init__(self, shape: Network, rows: Rows, penalties: Penalties) -> None:
        super().__init__(shape, rows)
        self.penalties = penalties
        if penalties.is_cross_entropy:
            self.residuals = 2 * int(np.count_nonzero(rows.row_weights))  # so that the mean error is in nats

    def prepare(self) -> None:
        self.improve(Population.of(self.bounds[:1]), Plan())

    def improve(self, population: Population, plan: Plan, max_evaluations: int = UNLIMITED) -> None:
        blocks = len(self.rows.lengths)
        steps = min(plan.outer.iterations, max_evaluations * blocks)
        for genome, fitness in zip(population.genomes, population.fitness, strict=True):
            vectors = np.zeros((_INPUT_NORMS + 1, len(genome)))
            arguments = genome, self.penalties, plan.fresh, steps, int(fitness["seed"]), self.halt, vectors
            fitness["squares"] = _descend_kernel(self._make_model(), self.rows, *arguments)
            fitness["error"] = fitness["squares"] + self.penalties.decay * genome @ genome
            fitness["evaluations"] = steps // blocks + 1


def steps_for(rows: int) -> int:
    blocks = -(-rows // BLOCK)
    return max(int(np.clip(_EPOCHS * blocks, *_STEP_LIMITS)), _FEWEST_EPOCHS * blocks)


def train_once(shape: Network, rows: Rows, penalties: Penalties, steps: int, seed: int) -> Network:
    problem = AdamProblem(shape, rows, penalties)
    individual = Population.of(problem.bounds[:1])
    individual.fitness["seed"] = seed
    problem.improve(individual, Plan(fresh=True, outer=Descent(iterations=steps)))
    return problem.network(individual.genomes[0])
