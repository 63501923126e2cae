"""Rows with a mean of 0 and a variance of 1 in each column, as the trainers of networks want them."""

from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats

_NO_GAIN = 1e-300  # as good as 0, but `Network.rescaled` can divide by it


class Standardized(NamedTuple):
    """The maps are for `Network.rescaled`. A constant column has taught a network nothing, so it has no gain."""

    values: Floats
    variance: float  # of the given columns, on average
    from_given: tuple[Floats, Floats]
    to_given: tuple[Floats, Floats]

    @classmethod
    def of(cls, given: Floats) -> "Standardized":
        mean = given.mean(axis=0)
        varies = np.ptp(given, axis=0) > 0
        deviation = np.where(varies, given.std(axis=0), 1)
        gain = np.where(varies, 1 / deviation, _NO_GAIN)
        values = np.where(varies, (given - mean) / deviation, 0)
        to_given = (mean, np.where(varies, deviation, _NO_GAIN))
        return cls(values, float(np.mean(deviation**2)), (-mean * gain, gain), to_given)
