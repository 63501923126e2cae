"""Which inputs to simulate."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from f3hw.arrays import Ints
from f3hw.circuit.graph import Circuit
from f3hw.circuit.interpreter import run
from f3hw.circuit.intervals import Interval
from f3hw.circuit.operations import Node, Op

EXHAUSTIVE_BITS = 22
RANDOM_VECTORS = 1_000_000


def every_code(inputs: Sequence[Interval]) -> Ints:
    axes = np.meshgrid(*(np.arange(low, high + 1) for low, high in inputs), indexing="ij")
    return np.stack([axis.ravel() for axis in axes], axis=1)


def random_codes(inputs: Sequence[Interval], count: int, rng: np.random.Generator) -> Ints:
    low, high = np.array(inputs).T
    return rng.integers(low, high + 1, (count, len(inputs)))


def corners(inputs: Sequence[Interval], rng: np.random.Generator) -> Ints:
    """Both ends of every input in all combinations, up to 14 inputs, and mixtures with the codes beside them."""
    edges = np.array(
        [np.clip([lo, hi, lo + 1, hi - 1, (lo + hi) // 2, (lo + hi) // 2 + 1], lo, hi) for lo, hi in inputs]
    )
    ends = [Interval(0, 1)] * len(inputs)
    choices = [every_code(ends) if len(inputs) <= 14 else random_codes(ends, 2**14, rng)]
    choices.append(random_codes([Interval(0, 5)] * len(inputs), 4096, rng))
    return edges[np.arange(len(inputs)), np.vstack(choices)]


def stream_vectors(inputs: Sequence[Interval], data: Ints | None, count: int | None) -> tuple[Ints, str]:
    """Every code where that is possible, or corners, data and random codes; and a name for the choice."""
    rng, bits = np.random.default_rng(0), sum(interval.width for interval in inputs)
    if bits <= EXHAUSTIVE_BITS and (count is None or 2**bits <= count):
        return every_code(inputs), "every input code"
    count = count or RANDOM_VECTORS
    parts = [corners(inputs, rng)[:count], *([] if data is None else [data[:count]]), random_codes(inputs, count, rng)]
    return np.vstack(parts), "corners and random codes" if data is None else "corners, the data and random codes"


def with_reset_and_enable(circuit: Circuit) -> Circuit:
    """A flip-flop's circuit as its core behaves: with `rst` and `en` before its other inputs."""
    nodes = [node._replace(argument=node.argument + 2) if node.op is Op.INPUT else node for node in circuit.nodes]
    reset, enable, state, zero, held, following = range(len(nodes), len(nodes) + 6)
    nodes += [Node(Op.INPUT, (), number) for number in (0, 1, len(circuit.inputs) + 1)] + [Node(Op.CONSTANT)]
    nodes += [Node(Op.SELECT, (enable, circuit.outputs[0], state)), Node(Op.SELECT, (reset, zero, held))]
    return replace(circuit, inputs=(Interval(0, 1),) * 2 + circuit.inputs, nodes=tuple(nodes), outputs=(following,))


def clocked_vectors(circuit: Circuit, count: int | None) -> tuple[Ints, str]:
    """Rows of rst, en and the inputs: long random runs, then every input in every state that can occur."""
    rng, inputs, length = np.random.default_rng(0), circuit.inputs[:-1], count or RANDOM_VECTORS
    values, extremes = random_codes(inputs, length, rng), corners(inputs, rng)
    at_corner = rng.random(length) < 0.1
    values[at_corner] = extremes[rng.integers(len(extremes), size=at_corner.sum())]
    rows = np.column_stack([rng.random(length) < 1e-3, rng.random(length) < 0.9, values])
    rows[0, 0] = 1
    if count is not None or sum(interval.width for interval in circuit.inputs) > EXHAUSTIVE_BITS:
        return rows, "random sequences"
    return np.vstack([rows, *_every_transition(circuit)]), "every input in every reachable state"


def _every_transition(circuit: Circuit) -> list[Ints]:
    codes, one_step = every_code(circuit.inputs[:-1]), replace(circuit, states=0)
    clocks = np.column_stack([np.zeros(len(codes), int), np.ones(len(codes), int), codes])
    routes, queue, runs = {0: np.array([[1, 0, *codes[0]]])}, [0], []
    for state in queue:
        following = run(one_step, np.column_stack([codes, np.full(len(codes), state)]))[:, 0]
        for reached, by in zip(*np.unique(following, return_index=True), strict=True):
            if reached not in routes:
                routes[reached] = np.vstack([routes[state], clocks[by]])
                queue.append(reached)
        approach = np.broadcast_to(routes[state], (len(codes), *routes[state].shape))
        runs.append(np.concatenate([approach, clocks[:, None]], axis=1).reshape(-1, clocks.shape[1]))
    return runs
