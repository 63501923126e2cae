import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from f3hw.circuit.builder import Builder
from f3hw.circuit.interpreter import run
from f3hw.circuit.intervals import Interval
from f3hw.circuit.tables import all_splits, split_table


@given(st.sampled_from(all_splits()), st.floats(-3, 3))
def test_any_split_follows_a_line_to_within_its_roundings(split, slope):
    builder, x = Builder([Interval.of_width(split.bits)]), np.arange(2**split.bits)
    corrections, coarse, entries = split_table(builder.inputs[0], slope * x, np.ones(2**split.base), split)
    y = run(builder.finish([sum(corrections, coarse.lookup(np.rint(entries)))]), x[:, None])[:, 0]
    assert np.abs(y - slope * x).max() <= 0.5 + len(corrections)


@given(st.sampled_from(all_splits()), st.floats(0, 0.4))
def test_addresses_that_cannot_occur_do_not_bias_their_neighbours(split, unused):
    x = np.arange(2**split.bits)
    reached = x[int(unused * len(x)) :]
    builder = Builder([Interval(int(reached[0]), int(reached[-1]))])
    corrections, coarse, entries = split_table(builder.inputs[0], 3.0 * x, np.ones(2**split.base), split)
    y = run(builder.finish([sum(corrections, coarse.lookup(np.rint(entries)))]), reached[:, None])[:, 0]
    assert np.abs(y - 3 * reached).max() <= 0.5 + len(corrections)
