import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from f3hw.numerics.linalg import inverse_root


@given(st.integers(1, 70))
def test_inverse_root_equals_lapack(size):
    rows = np.random.default_rng(size).normal(size=(2 * size + 3, size))
    root = inverse_root(rows.T @ rows)
    assert np.allclose(root.T @ root, np.linalg.inv(rows.T @ rows), atol=1e-9)
