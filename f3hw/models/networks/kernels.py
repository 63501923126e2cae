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

LINEAR = -1
# The Jacobian reuses the forward pass of this many blocks. Later ones are computed again, to bound memory.
_KEPT_BLOCKS = 16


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
        units, ones = len(network.units), network.inputs + len(network.units)
        blocks, _, size = rows.inputs.shape
        slots = min(blocks, _KEPT_BLOCKS + 1)
        cubics, values = aligned(len(splines), CELLS + 2, 4), aligned(slots, ones + 1, size)
        for index, spline in enumerate(splines):
            cubics[index] = spline.coefficients
        values[:, ones] = 1
        return cls(
            np.array(network.starts),
            np.array([source for unit in network.units for source in (*unit.sources, ones)]),
            np.repeat(np.arange(units), np.diff(network.starts)),
            np.array(curves, dtype=np.int64),
            spreads,
            cubics,
            np.array([(spline.gain, spline.offset) for spline in splines]).reshape(-1, 2),
            np.array(choices, dtype=np.int64),
            values,
            aligned(slots, units, size),
            aligned(units, size),
        )


@jitable
def chosen_spline(choices: Ints, extra: Floats) -> int:
    """The place in the grid that the extra parameters, each in [0, 1), point to."""
    place = 0
    for axis in range(len(choices)):
        place = place * choices[axis] + max(0, min(int(extra[axis] * choices[axis]), choices[axis] - 1))
    return place


@jitable
def _propagate(net: NetworkArrays, rows: Rows, parameters: Floats, block: int) -> None:
    slot, length = min(block, _KEPT_BLOCKS), rows.lengths[block]
    values, slopes, x = net.values[slot], net.slopes[slot], rows.inputs[block]
    inputs, pitch = x.shape
    chosen = chosen_spline(net.choices, parameters[len(net.sources) :])
    for at in range(0, inputs * pitch, LANES):
        store(values, at, load(x, at))
    for unit in range(len(net.curves)):
        own, bias = values[inputs + unit], net.starts[unit + 1] - 1
        for r in range(0, length, 2 * LANES):
            left = right = splat(parameters[bias])
            for edge in range(net.starts[unit], bias):
                weight, at = splat(parameters[edge]), net.sources[edge] * pitch + r
                left += weight * load(values, at)
                right += weight * load(values, at + LANES)
            store(own, r, left)
            store(own, r + LANES, right)
        if net.curves[unit] != LINEAR:
            spline = net.curves[unit] + chosen
            cubics = net.cubics[spline]
            gain, offset = splat(net.placements[spline, 0]), splat(net.placements[spline, 1])
            for r in range(0, length, LANES):
                value, slope = cubic_and_slope(cubics, load(own, r) * gain + offset)
                store(own, r, value)
                store(slopes, unit * pitch + r, slope * gain)


@method(trainable.forward, NetworkArrays)
def _forward(model: NetworkArrays, rows: Rows, parameters: Floats, block: int) -> float:
    _propagate(model, rows, parameters, block)
    values, targets, row_weights = (
        model.values[min(block, _KEPT_BLOCKS)],
        rows.targets[block],
        rows.row_weights[block],
    )
    squares = splat(0.0)
    for output in range(len(targets)):
        predicted, target = values[len(values) - 1 - len(targets) + output], targets[output]
        for r in range(0, rows.lengths[block], LANES):
            residual = (load(target, r) - load(predicted, r)) * load(row_weights, r)
            squares += residual * residual
    return total(squares)


@jitable
def _backpropagate(net: NetworkArrays, rows: Rows, parameters: Floats, block: int, output_unit: int) -> None:
    deltas, slopes, length = net.deltas, net.slopes[min(block, _KEPT_BLOCKS)], rows.lengths[block]
    inputs, pitch = rows.inputs.shape[1:]
    for at in range(0, deltas.size, LANES):
        store(deltas, at, splat(0.0))
    for r in range(0, length, LANES):
        store(deltas, output_unit * pitch + r, load(rows.row_weights, block * pitch + r))
    for unit in range(output_unit, -1, -1):
        own = deltas[unit]
        if net.curves[unit] != LINEAR:
            for r in range(0, length, LANES):
                store(own, r, load(own, r) * load(slopes, unit * pitch + r))
        for edge in range(net.starts[unit], net.starts[unit + 1] - 1):
            if net.sources[edge] >= inputs:
                weight, upstream = splat(parameters[edge]), deltas[net.sources[edge] - inputs]
                for r in range(0, length, LANES):
                    store(upstream, r, load(upstream, r) + weight * load(own, r))


@method(trainable.differentiate, NetworkArrays)
def _differentiate(
    model: NetworkArrays, rows: Rows, parameters: Floats, block: int, output: int, free: Ints, out: np.ndarray
) -> None:
    if block >= _KEPT_BLOCKS and output == 0:
        _propagate(model, rows, parameters, block)
    values, length = model.values[min(block, _KEPT_BLOCKS)], rows.lengths[block]
    output_unit = len(model.curves) - rows.targets.shape[1] + output
    _backpropagate(model, rows, parameters, block, output_unit)
    for index in range(len(free)):
        delta, source = model.deltas[model.owners[free[index]]], values[model.sources[free[index]]]
        row = out[index]
        for r in range(0, length, LANES):
            store(row, r, load(delta, r) * load(source, r))
    predicted, target = values[rows.inputs.shape[1] + output_unit], rows.targets[block, output]
    row, row_weights = out[len(free)], rows.row_weights[block]
    for r in range(0, length, LANES):
        store(row, r, (load(target, r) - load(predicted, r)) * load(row_weights, r))


@method(trainable.redraw, NetworkArrays)
def _redraw(model: NetworkArrays, rows: Rows, parameters: Floats, gene: int) -> None:
    """A gene is one unit's weights. After those come the parameters that choose a spline, one gene each."""
    units, (blocks, inputs, _) = len(model.curves), rows.inputs.shape
    if gene >= units:
        parameters[len(model.sources) + gene - units] = np.random.random()
        return
    block = np.random.randint(blocks)
    row, bias = np.random.randint(rows.lengths[block]), model.starts[gene + 1] - 1
    spread = model.spreads[gene] * 2 ** np.random.uniform(-1, 1)
    parameters[bias] = 0.3 * min(spread, 1.0) * np.random.standard_normal()
    for edge in range(model.starts[gene], bias):
        parameters[edge] = spread * np.random.standard_normal()
        if model.sources[edge] < inputs:
            # Put the neuron's steep part on a row of the data, so that it does not start out saturated.
            parameters[bias] -= parameters[edge] * rows.inputs[block, model.sources[edge], row]


@method(trainable.repair, NetworkArrays)
def _repair(model: NetworkArrays, parameters: Floats, before: Floats) -> None:
    """Any weights make a network."""
