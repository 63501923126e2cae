import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from f3hw.numerics.surgeon import Surgeon


def best_with(fixed, start, jacobian):
    """Least squares over the other parameters, and the error that is left."""
    moves = np.zeros(len(start))
    moves[list(fixed)] = np.array(list(fixed.values())) - start[list(fixed)]
    free = [index for index in range(len(start)) if index not in fixed]
    moves[free] = np.linalg.lstsq(jacobian[:, free], -jacobian @ moves)[0]
    return start + moves, np.square(jacobian @ moves).sum()


@given(st.permutations(range(9)) | st.just(list(range(8, -1, -1))), st.integers(0, 99))
def test_each_step_equals_least_squares_with_those_parameters_fixed(order, seed):
    rng = np.random.default_rng(seed)
    jacobian, start = rng.normal(size=(30, 9)), rng.normal(0, 3, 9)
    surgeon, fixed, error = Surgeon(start, jacobian.T @ jacobian), {}, 0.0
    for index in order[:-1]:
        fixed[index] = round(surgeon.parameters[index])
        error += surgeon.rises(np.array([index]), np.array([fixed[index]]))[0]
        surgeon.fix(index, fixed[index])
        expected, expected_error = best_with(fixed, start, jacobian)
        assert np.allclose(surgeon.parameters, expected) and error == pytest.approx(expected_error)
