"""Random circuits, each with an oracle on Python's own integers."""

import operator

import numpy as np
from hypothesis import strategies as st

from f3hw.circuit.builder import Builder
from f3hw.circuit.intervals import Interval
from f3hw.circuit.stimulus import corners, random_codes

# What each step means on wires, and on integers.
BINARY = {
    "+": (operator.add,) * 2,
    "-": (operator.sub,) * 2,
    "*": (operator.mul,) * 2,
    "min": (lambda a, b: a.min(b), min),
    "max": (lambda a, b: a.max(b), max),
    "<": (lambda a, b: a.less(b), lambda a, b: int(a < b)),
}


def scrambled(address):
    return (address * 37 + 11) % 29 - 9


@st.composite
def circuits(draw):
    """A circuit, input codes, and the outputs that they must give."""
    ports = draw(st.lists(st.builds(Interval.of_width, st.integers(1, 9), st.booleans()), min_size=1, max_size=3))
    rng, builder = np.random.default_rng(0), Builder(ports)
    codes = np.vstack([corners(ports, rng)[:24], random_codes(ports, 24, rng)])
    pool = [(wire, codes[:, at].tolist()) for at, wire in enumerate(builder.inputs)]
    for _ in range(draw(st.integers(3, 20))):
        (a, xs), (b, ys), (c, zs) = (pool[-draw(st.integers(1, len(pool)))] for _ in range(3))
        if draw(st.integers(0, 3)) == 0:
            constant = draw(st.integers(-70, 70) | st.sampled_from([0, 1, 15, 16, 63, 255]))
            b, ys = builder.wire(constant), [constant] * len(codes)
            (a, xs), (b, ys) = draw(st.permutations([(a, xs), (b, ys)]))
        kind, n = draw(st.sampled_from([*BINARY, "<<", ">>", "wrap", "select", "table"])), draw(st.integers(1, 6))
        if kind in BINARY:
            step = BINARY[kind][0](a, b), list(map(BINARY[kind][1], xs, ys))
        elif kind == "select":
            step = a.select(b, c), [y if x else z for x, y, z in zip(xs, ys, zs, strict=True)]
        elif kind == "table" and a.interval.size <= 1024:
            step = a.lookup(scrambled(a.addresses)), list(map(scrambled, xs))
        elif kind == "wrap":
            step = a.wrap(n), [x % 2**n for x in xs]
        else:
            step = (a << n, [x << n for x in xs]) if kind == "<<" else (a >> n, [x >> n for x in xs])
        if step[0].interval.width <= 28:
            pool.append(step)
    wires, columns = zip(*pool, strict=True)
    return builder.finish(wires), codes, np.array(columns).T
