"""A network's forward pass, Jacobian and genes, for the trainers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats, Ints
from f3hw.fuzzy.curves import CELLS, Spline
from f3hw.models import trainable
from f3hw.models.networks.network import Network
from f3hw.models.trainable import Rows
from f3hw.numerics.jit import jitable, method
from f3hw.numerics.simd import LANES, aligned, cubic_and_slope, load, splat, store, total

LINEAR = -1  # in place of a spline's index, for a unit without a neuron
# The Jacobian reuses the forward pass of this many blocks. Later ones are computed again, to bound memory.
_KEPT_BLOCKS = 16
_SPREAD_OCTAVES = 1  # a redrawn unit's weights vary in size by this much either way, to try soft and sharp neurons
# A fresh bias is a small share of the weights' size, and capped, so that the neuron stays on its steep part.
_BIAS_SHARE = 0.3
_MOST_BIAS_SPREAD = 1.0


class NetworkArrays(NamedTuple):
    """A network's wiring and one thread's scratch space. A bias is a weight on a last signal of ones."""

    starts: Ints  # per unit, into the parameters
    sources: Ints  # per parameter: the signal that it multiplies
    owners: Ints  # per parameter: the unit that it feeds
    curves: Ints  # per unit: its spline, or LINEAR
    spreads: Floats  # per unit: the size of fresh weights
    cubics: Floats  # (spline, cell, 4)
    placements: Floats  # (spline, 2): gain and offset
    choices: Ints  # the shape of the grid of splines that extra parameters choose from; empty if none do
    values: Floats  # (kept block, signal, row)
    slopes: Floats  # (kept block, unit, row)
    deltas: Floats  # (unit, row): the output's derivative by each unit's sum

    @classmethod
    def of(
        cls,
        network: Network,
        rows: Rows,
        splines: Sequence[Spline],
        curves: Sequence[int],
        spreads: Floats,
        choices: Sequence[int] = (),
    ) -> "NetworkArrays":
        units = len(network.units)
        ones = network.inputs + units  # the signal that biases multiply
        blocks, _, size = rows.inputs.shape
        slots = min(blocks, _KEPT_BLOCKS + 1)
        cubics = aligned(len(splines), CELLS + 2, 4)
        for index, spline in enumerate(splines):
            cubics[index] = spline.coefficients
        values = aligned(slots, ones + 1, size)
        values[:, ones] = 1
        return cls(
            starts=np.array(network.starts),
            sources=np.array([source for unit in network.units for source in (*unit.sources, ones)]),
            owners=np.repeat(np.arange(units), np.diff(network.starts)),
            curves=np.array(curves, dtype=np.int64),
            spreads=spreads,
            cubics=cubics,
            placements=np.array([(spline.gain, spline.offset) for spline in splines]).reshape(-1, 2),
            choices=np.array(choices, dtype=np.int64),
            values=values,
            slopes=aligned(slots, units, size),
            deltas=aligned(units, size),
        )


@jitable
def chosen_spline(choices: Ints, extra: Floats) -> int:
    """The place in the grid that the extra parameters, each in [0, 1), point to."""
    place = 0
    for axis in range(len(choices)):
        index = max(0, min(int(extra[axis] * choices[axis]), choices[axis] - 1))
        place = place * choices[axis] + index
    return place


@jitable
def propagate(model: NetworkArrays, rows: Rows, parameters: Floats, block: int, slot: int) -> None:
    length = rows.lengths[block]
    values = model.values[slot]
    slopes = model.slopes[slot]
    x = rows.inputs[block]
    inputs, pitch = x.shape
    chosen = chosen_spline(model.choices, parameters[len(model.sources) :])
    for index in range(0, inputs * pitch, LANES):
        store(values, index, load(x, index))
    for unit in range(len(model.curves)):
        signal = values[inputs + unit]
        bias = model.starts[unit + 1] - 1
        for r in range(0, length, 2 * LANES):
            left = right = splat(parameters[bias])
            for edge in range(model.starts[unit], bias):
                weight = splat(parameters[edge])
                index = model.sources[edge] * pitch + r
                left += weight * load(values, index)
                right += weight * load(values, index + LANES)
            store(signal, r, left)
            store(signal, r + LANES, right)
        if model.curves[unit] != LINEAR:
            spline = model.curves[unit] + chosen
            cubics = model.cubics[spline]
            gain = splat(model.placements[spline, 0])
            offset = splat(model.placements[spline, 1])
            for r in range(0, length, LANES):
                value, slope = cubic_and_slope(cubics, load(signal, r) * gain + offset)
                store(signal, r, value)
                store(slopes, unit * pitch + r, slope * gain)


@method(trainable.forward, NetworkArrays)
def _forward(model: NetworkArrays, rows: Rows, parameters: Floats, block: int) -> float:
    slot = min(block, _KEPT_BLOCKS)
    propagate(model, rows, parameters, block, slot)
    values = model.values[slot]
    targets = rows.targets[block]
    row_weights = rows.row_weights[block]
    first_output = len(values) - 1 - len(targets)
    squares = splat(0.0)
    for output in range(len(targets)):
        predicted = values[first_output + output]
        target = targets[output]
        for r in range(0, rows.lengths[block], LANES):
            residual = (load(target, r) - load(predicted, r)) * load(row_weights, r)
            squares += residual * residual
    return total(squares)


@jitable
def clear_deltas(model: NetworkArrays) -> None:
    for index in range(0, model.deltas.size, LANES):
        store(model.deltas, index, splat(0.0))


@jitable
def backpropagate(model: NetworkArrays, rows: Rows, parameters: Floats, length: int, slot: int, last_unit: int) -> None:
    """From the deltas of the outputs, up to `last_unit`, to those of all units."""
    deltas = model.deltas
    slopes = model.slopes[slot]
    inputs, pitch = rows.inputs.shape[1:]
    for unit in range(last_unit, -1, -1):
        delta = deltas[unit]
        if model.curves[unit] != LINEAR:
            for r in range(0, length, LANES):
                store(delta, r, load(delta, r) * load(slopes, unit * pitch + r))
        for edge in range(model.starts[unit], model.starts[unit + 1] - 1):
            if model.sources[edge] >= inputs:
                weight = splat(parameters[edge])
                upstream = deltas[model.sources[edge] - inputs]
                for r in range(0, length, LANES):
                    store(upstream, r, load(upstream, r) + weight * load(delta, r))


@method(trainable.differentiate, NetworkArrays)
def _differentiate(
    model: NetworkArrays, rows: Rows, parameters: Floats, block: int, output: int, free: Ints, out: np.ndarray
) -> None:
    slot = min(block, _KEPT_BLOCKS)
    if block >= _KEPT_BLOCKS and output == 0:
        propagate(model, rows, parameters, block, slot)
    values = model.values[slot]
    length = rows.lengths[block]
    output_unit = len(model.curves) - rows.targets.shape[1] + output
    clear_deltas(model)
    for r in range(0, length, LANES):
        store(model.deltas[output_unit], r, load(rows.row_weights[block], r))
    backpropagate(model, rows, parameters, length, slot, output_unit)
    for index in range(len(free)):
        delta = model.deltas[model.owners[free[index]]]
        source = values[model.sources[free[index]]]
        row = out[index]
        for r in range(0, length, LANES):
            store(row, r, load(delta, r) * load(source, r))
    predicted = values[rows.inputs.shape[1] + output_unit]
    target = rows.targets[block, output]
    residuals = out[len(free)]
    row_weights = rows.row_weights[block]
    for r in range(0, length, LANES):
        store(residuals, r, (load(target, r) - load(predicted, r)) * load(row_weights, r))


@method(trainable.redraw, NetworkArrays)
def _redraw(model: NetworkArrays, rows: Rows, parameters: Floats, gene: int) -> None:
    """A gene is one unit's weights. After those come the parameters that choose a spline, one gene each."""
    units = len(model.curves)
    blocks, inputs, _ = rows.inputs.shape
    if gene >= units:
        parameters[len(model.sources) + gene - units] = np.random.random()
        return
    block = np.random.randint(blocks)
    row = np.random.randint(rows.lengths[block])
    bias = model.starts[gene + 1] - 1
    spread = model.spreads[gene] * 2 ** np.random.uniform(-_SPREAD_OCTAVES, _SPREAD_OCTAVES)
    parameters[bias] = _BIAS_SHARE * min(spread, _MOST_BIAS_SPREAD) * np.random.standard_normal()
    for edge in range(model.starts[gene], bias):
        parameters[edge] = spread * np.random.standard_normal()
        if model.sources[edge] < inputs:
            # Put the neuron's steep part on a row of the data, so that it does not start out saturated.
            parameters[bias] -= parameters[edge] * rows.inputs[block, model.sources[edge], row]


@method(trainable.repair, NetworkArrays)
def _repair(model: NetworkArrays, parameters: Floats, before: Floats) -> None:
    """Any weights make a network."""
