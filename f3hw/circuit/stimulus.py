"""Which inputs to simulate."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from f3hw.arrays import Ints
from f3hw.circuit.graph import Circuit
from f3hw.circuit.interpreter import run
from f3hw.circuit.intervals import Interval
from f3hw.circuit.operations import Node, Op

# These trade coverage against the time that a simulation takes.
EXHAUSTIVE_BITS = 22
RANDOM_VECTORS = 1_000_000
_EXHAUSTIVE_CORNER_INPUTS = 14
_EDGE_MIXTURES = 4096

# Shares of a flip-flop's random clocks.
_CORNER_SHARE = 0.1  # uniform codes seldom reach the ends of a range
_RESET_SHARE = 1e-3  # rare, so that the state runs long between resets
_ENABLE_SHARE = 0.9  # high, since a disabled clock tests only that the state holds


def every_code(inputs: Sequence[Interval]) -> Ints:
    axes = np.meshgrid(*(np.arange(low, high + 1) for low, high in inputs), indexing="ij")
    return np.stack([axis.ravel() for axis in axes], axis=1)


def random_codes(inputs: Sequence[Interval], count: int, rng: np.random.Generator) -> Ints:
    low, high = np.array(inputs).T
    return rng.integers(low, high + 1, (count, len(inputs)))


def _edge_codes(interval: Interval) -> Ints:
    """The two ends first, then the codes beside them and those in the middle."""
    low, high = interval
    middle = (low + high) // 2
    return np.clip([low, high, low + 1, high - 1, middle, middle + 1], low, high)


def corners(inputs: Sequence[Interval], rng: np.random.Generator) -> Ints:
    """Both ends of every input, in all combinations if there are few, and mixtures with the codes beside them."""
    edges = np.array([_edge_codes(interval) for interval in inputs])
    either_end = [Interval(0, 1)] * len(inputs)
    any_edge = [Interval(0, edges.shape[1] - 1)] * len(inputs)
    if len(inputs) <= _EXHAUSTIVE_CORNER_INPUTS:
        ends = every_code(either_end)
    else:
        ends = random_codes(either_end, 2**_EXHAUSTIVE_CORNER_INPUTS, rng)
    mixtures = random_codes(any_edge, _EDGE_MIXTURES, rng)
    return edges[np.arange(len(inputs)), np.vstack([ends, mixtures])]


def stream_vectors(inputs: Sequence[Interval], data: Ints | None, count: int | None) -> tuple[Ints, str]:
    """Every code where that is possible, or corners, data and random codes; and a name for the choice."""
    bits = sum(interval.width for interval in inputs)
    if bits <= EXHAUSTIVE_BITS and (count is None or 2**bits <= count):
        return every_code(inputs), "every input code"
    count = count or RANDOM_VECTORS
    rng = np.random.default_rng(0)
    extremes = corners(inputs, rng)[:count]
    uniform = random_codes(inputs, count, rng)
    if data is None:
        return np.vstack([extremes, uniform]), "corners and random codes"
    return np.vstack([extremes, data[:count], uniform]), "corners, the data and random codes"


def with_reset_and_enable(circuit: Circuit) -> Circuit:
    """A flip-flop's circuit as its core behaves: with `rst` and `en` before its other inputs."""
    inputs = (Interval(0, 1), Interval(0, 1), *circuit.inputs)
    nodes = [node._replace(argument=node.argument + 2) if node.op is Op.INPUT else node for node in circuit.nodes]

    def append(op: Op, *operands: int, argument: int = 0) -> int:
        nodes.append(Node(op, operands, argument))
        return len(nodes) - 1

    reset = append(Op.INPUT, argument=0)
    enable = append(Op.INPUT, argument=1)
    state = append(Op.INPUT, argument=len(inputs) - 1)
    zero = append(Op.CONSTANT, argument=0)
    unless_reset = append(Op.SELECT, enable, circuit.outputs[0], state)
    next_state = append(Op.SELECT, reset, zero, unless_reset)
    return replace(circuit, inputs=inputs, nodes=tuple(nodes), outputs=(next_state,))


def clocked_vectors(circuit: Circuit, count: int | None) -> tuple[Ints, str]:
    """Rows of rst, en and the inputs: long random runs, then every input in every state that can occur."""
    rows = _random_clocks(circuit.inputs[:-1], count or RANDOM_VECTORS)
    if count is not None or sum(interval.width for interval in circuit.inputs) > EXHAUSTIVE_BITS:
        return rows, "random sequences"
    return np.vstack([rows, *_every_transition(circuit)]), "every input in every reachable state"


def _random_clocks(inputs: Sequence[Interval], count: int) -> Ints:
    rng = np.random.default_rng(0)
    values = random_codes(inputs, count, rng)
    extremes = corners(inputs, rng)
    at_corner = rng.random(count) < _CORNER_SHARE
    values[at_corner] = extremes[rng.integers(len(extremes), size=at_corner.sum())]
    reset = rng.random(count) < _RESET_SHARE
    reset[0] = True
    enable = rng.random(count) < _ENABLE_SHARE
    return np.column_stack([reset, enable, values])


def _every_transition(circuit: Circuit) -> list[Ints]:
    """A breadth-first search of the states. Each input is tried after the shortest route from a reset."""
    one_step = replace(circuit, states=0)
    codes = every_code(circuit.inputs[:-1])
    clocks = np.column_stack([np.zeros(len(codes), int), np.ones(len(codes), int), codes])
    reset_clock = [1, 0, *codes[0]]
    routes = {0: np.array([reset_clock])}
    queue = [0]
    runs = []
    for state in queue:
        route = routes[state]
        next_states = run(one_step, np.column_stack([codes, np.full(len(codes), state)]))[:, 0]
        for next_state, row in zip(*np.unique(next_states, return_index=True), strict=True):
            if next_state not in routes:
                routes[next_state] = np.vstack([route, clocks[row]])
                queue.append(next_state)
        repeated_route = np.broadcast_to(route, (len(codes), *route.shape))
        sequences = np.concatenate([repeated_route, clocks[:, None]], axis=1)
        runs.append(sequences.reshape(-1, clocks.shape[1]))
    return runs
