from dataclasses import replace
from itertools import product

import numpy as np
import pytest

import f3hw
from f3hw.circuit.interpreter import run
from f3hw.circuit.stimulus import stream_vectors
from f3hw.errors import InputError
from f3hw.fuzzy.flipflops import KINDS

NAMED = ("standard", "algebraic", "lukasiewicz", "trigonometric")
TABLES = {"drastic": None, "nilpotent": None, "hamacher": 0, "yager": 2, "dombi": 5, "frank": 9}
TABLES |= {"schweizer-sklar": -1, "dubois-prade": 0.5}
CASES = [(norm, None, bits) for norm in NAMED for bits in (4, 6, 9, 12, 16)] + [(*pair, 6) for pair in TABLES.items()]


def next_state(fixed, codes):
    return run(replace(fixed.circuit, states=0), codes)[:, 0]


@pytest.mark.parametrize(("norm", "p", "bits"), CASES)
def test_gates(norm, p, bits):
    fixed, top, exact = f3hw.quantize_flipflop(norm, bits, "gate", p=p), 2**bits - 1, f3hw.norm(norm, p)
    a = np.arange(top + 1)
    for edge, expected in ((top, (a, a * 0 + top)), (0, (a * 0, a))):
        for pair in ((a, a * 0 + edge), (a * 0 + edge, a)):
            assert np.array_equal(fixed.run(np.column_stack(pair)).T, expected)
    codes, _ = stream_vectors(fixed.circuit.inputs, None, 2**18)
    assert np.abs(fixed.run(codes).T - top * np.array([exact.t(*codes.T / top), exact.s(*codes.T / top)])).max() <= 1


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("norm", "p", "bits"), CASES)
def test_next_states(kind, norm, p, bits):
    fixed, top = f3hw.quantize_flipflop(f"{kind}-{norm}", bits, p=p), 2**bits - 1
    binary = np.array(list(product((0, 1), repeat=len(fixed.circuit.inputs))))
    expected = [row[0] if kind == "d" else (1 - row[1] if row[2] else row[0]) for row in binary]
    assert np.array_equal(next_state(fixed, binary * top), np.multiply(expected, top))
    codes, _ = stream_vectors(fixed.circuit.inputs, None, 2**18)
    worst = np.abs(next_state(fixed, codes) - top * f3hw.flipflop(f"{kind}-{norm}", p).next(*codes.T / top)).max()
    assert fixed.score.max_error[0] * top == pytest.approx(worst, abs=1e-6)
    assert worst <= 2 or norm in TABLES


def test_a_table_gate_states_its_limit():
    with pytest.raises(InputError, match="at most 6 bits"):
        f3hw.quantize_flipflop("jk-dombi", 8, p=2)
