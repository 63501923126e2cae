from dataclasses import replace
from math import isqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from f3hw.circuit import arithmetic
from f3hw.circuit.builder import Builder
from f3hw.circuit.graph import Circuit
from f3hw.circuit.interpreter import run
from f3hw.circuit.intervals import Interval
from f3hw.circuit.operations import Node, Op, Table
from f3hw.circuit.stimulus import every_code
from f3hw.circuit.tables import tabulate
from f3hw.errors import InputError
from tests.random_circuits import circuits


def sweep(make, *inputs):
    builder, codes = Builder(inputs), every_code(inputs)
    return *codes.T, run(builder.finish([make(*builder.inputs)]), codes)[:, 0]


@given(circuits())
def test_the_interpreter_equals_python_integers(case):
    circuit, codes, expected = case
    assert np.array_equal(run(circuit, codes), expected)


@given(circuits())
def test_no_value_leaves_its_interval(case):
    circuit, codes, _ = case
    every_node = replace(circuit, outputs=tuple(range(len(circuit.nodes))))
    values = run(every_node, codes)
    for intervals in (circuit.intervals, every_node.intervals):
        low, high = np.array(intervals).T
        assert ((low <= values) & (values <= high)).all()


def test_a_circuit_worked_on_paper():
    builder = Builder([Interval(-8, 7)])
    (x,) = builder.inputs
    y = ((x * 3 - 5) >> 2).max(-6)
    assert y.interval == (-6, 4)
    assert run(builder.finish([y]), [[-8], [-1], [2], [7]])[:, 0].tolist() == [-6, -2, 0, 4]


@given(st.integers(-(2**20), 2**20))
def test_signed_digits_are_exact_and_never_adjacent(value):
    digits = arithmetic.signed_digits(value)
    assert sum(sign << place for sign, place in digits) == value
    assert (np.diff([place for _, place in digits]) > 1).all()


@pytest.mark.parametrize("signed", [False, True])
def test_products_by_adders(signed):
    a, b, product = sweep(arithmetic.product_by_adders, Interval.of_width(6, True), Interval.of_width(4, signed))
    assert np.array_equal(product, a * b)


def test_square_root():
    x, root = sweep(arithmetic.square_root, Interval.of_width(13))
    assert root.tolist() == list(map(isqrt, x))


def test_argmax_takes_the_first_among_equals():
    *columns, place = sweep(lambda *wires: arithmetic.argmax(wires), *[Interval(-1, 2)] * 5)
    assert np.array_equal(place, np.argmax(columns, axis=0))


@pytest.mark.parametrize("bits", [6, 12, 16])
def test_a_tabulated_curve_is_within_a_step(bits):
    def curve(x):
        return np.sin(3 * x / 2**bits) * 2**bits

    x, y = sweep(lambda wire: tabulate(wire, curve), Interval.of_width(bits))
    assert np.abs(y - curve(x)).max() < 1


def test_a_signal_past_the_limit_is_refused():
    (x,) = Builder([Interval.of_width(32)]).inputs
    with pytest.raises(InputError, match="64 bits, and the limit is 62"):
        x * x


def test_no_look_up_can_leave_its_table():
    nodes = Node(Op.INPUT), Node(Op.LOOKUP, (0,))
    with pytest.raises(InputError, match="inside its table"):
        run(Circuit((Interval(0, 3),), nodes, (Table(0, (1, 2)),), (1,)), [[3]])
    with pytest.raises(InputError, match="from 0 to 1"):
        run(Circuit((Interval(0, 1),), nodes, (Table(0, (1, 2)),), (1,)), [[3]])
