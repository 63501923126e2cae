import csv
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import f3hw
from f3hw.errors import InputError
from f3hw.fuzzy.flipflops import KINDS
from f3hw.fuzzy.norms import FAMILIES

PARAMETERS = {
    "hamacher": st.floats(0, 20),
    "yager": st.floats(0.3, 30),
    "dombi": st.floats(0.3, 30),
    "frank": st.floats(1e-3, 0.9) | st.floats(1.1, 100),
    "schweizer-sklar": st.floats(-5, -0.1) | st.floats(0.1, 1),
    "dubois-prade": st.floats(0, 1),
}
degrees = st.lists(st.integers(0, 256), min_size=30, max_size=30).map(lambda codes: np.reshape(codes, (3, -1)) / 256)


def rows_of(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_flipflops_match_values_computed_at_50_digits(published):
    rows = rows_of(published / "golden" / "flipflops.csv")
    norms = {(row["norm"], row["p"]) for row in rows}
    assert {name for name, _ in norms} == set(FAMILIES)
    for (name, p), kind in product(norms, KINDS):
        own = [row for row in rows if (row["norm"], row["p"]) == (name, p)]
        j, k, q, expected = (np.array([float(row[key]) for row in own]) for key in ("j", "k", "q", kind))
        element = f3hw.flipflop(f"{kind}-{name}", p=float(p) if p else None)
        assert np.abs(element.next(*((j, q) if kind == "d" else (j, k, q))) - expected).max() < 1e-12, element


def test_neurons_match_values_computed_at_50_digits(published):
    rows = rows_of(published / "golden" / "neurons.csv")
    curves = {name: np.array([float(row[name]) for row in rows]) for name in rows[0]}
    x = curves.pop("x")
    assert max(np.abs(f3hw.neuron(name)(x) - expected).max() for name, expected in curves.items()) < 1e-12


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", FAMILIES)
@given(values=degrees, data=st.data())
def test_the_axioms_and_de_morgans_laws(name, values, data):
    norm, (a, b, c) = f3hw.norm(name, data.draw(PARAMETERS.get(name, st.none()))), values
    t, s = norm.t, norm.s
    assert np.array_equal(t(a, b), t(b, a))
    assert np.allclose(t(a, t(b, c)), t(t(a, b), c), rtol=0, atol=1e-9)
    assert (t(a, np.minimum(b, c)) <= t(a, np.maximum(b, c)) + 1e-15).all()
    assert np.array_equal(t(a, 1), a) and np.array_equal(s(a, 0), a) and not t(a, 0).any()
    assert np.allclose(1 - t(a, b), s(1 - a, 1 - b), rtol=0, atol=1e-15)
    assert np.allclose(1 - s(a, b), t(1 - a, 1 - b), rtol=0, atol=1e-15)


def test_scalars_give_scalars():
    # T(0.5, 0.75) + T(0.75, 0.25) less their product is 0.375 + 0.1875 − 0.0703125.
    assert f3hw.flipflop("reset-algebraic").next(0.5, 0.25, 0.25) == 0.4921875
    assert isinstance(f3hw.norm("dombi", p=5).s(0.2, 0.3), float)


@pytest.mark.parametrize("name", ["jk-algebraic", "reset-lukasiewicz", "set-standard"])
def test_a_run_equals_one_clock_after_another(name):
    rng, element, states = np.random.default_rng(0), f3hw.flipflop(name), [0.0]
    j, k, rst, en = *rng.random((2, 300)), rng.random(300) < 0.02, rng.random(300) < 0.8
    j[100:200] = k[100:200] = rst[100:200] = 0
    for clock in range(300):
        states.append(0 if rst[clock] else element.next(j[clock], k[clock], states[-1]) if en[clock] else states[-1])
    assert np.allclose(element.run(j, k, rst=rst, en=en), states[1:], rtol=0, atol=1e-14)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: f3hw.norm("dombi"), "p of the dombi norm must be positive"),
        (lambda: f3hw.norm("algebraic").t(1.5, 0), "from 0 to 1"),
        (lambda: f3hw.flipflop("jk-algebriac"), "Did you mean 'jk-algebraic'"),
        (lambda: f3hw.neuron("jk-standard"), "Q of the jk-standard neuron"),
        (lambda: f3hw.F3NNRegressor(2, "jk-drastic", q=0.3).fit([[0], [1], [2]], [0, 1, 0]), "no slope"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
