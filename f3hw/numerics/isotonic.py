"""The nearest monotonic values."""

import numpy as np

from f3hw.arrays import Floats


def rising(values: Floats, axis: int = 0) -> Floats:
    """The values that never fall along an axis, and are nearest in the worst case. Other axes keep their trends."""
    above = np.maximum.accumulate(values, axis)
    below = np.flip(np.minimum.accumulate(np.flip(values, axis), axis), axis)
    return (above + below) / 2


def direction_of(values: Floats, axis: int = 0) -> int:
    """1 if rising values fit better than falling ones, and else −1."""
    up, down = (np.square(rising(sign * values, axis) - sign * values).sum() for sign in (1, -1))
    return 1 if up <= down else -1
