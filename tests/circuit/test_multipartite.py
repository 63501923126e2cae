import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from f3hw.circuit.builder import Builder
from f3hw.circuit.interpreter import run
from f3hw.circuit.intervals import Interval
from f3hw.circuit.multipartite import all_forms, split_table


@given(st.sampled_from(all_forms()), st.floats(-3, 3))
def test_any_form_follows_a_line_to_within_its_roundings(form, slope):
    builder, x = Builder([Interval.of_width(form.bits)]), np.arange(2**form.bits)
    corrections, coarse, entries = split_table(builder.inputs[0], slope * x, np.ones(2**form.base), form)
    y = run(builder.finish([sum(corrections, coarse.lookup(np.rint(entries)))]), x[:, None])[:, 0]
    assert np.abs(y - slope * x).max() <= 0.5 + len(corrections)
