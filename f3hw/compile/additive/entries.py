"""The best entries for a table, from one histogram of its points.

Each point brings a run of numbers, which add up by address. For a squared error they are a weight and a weighted
residual. For classes they are the point's loss at each of the `LEVELS` values that the table could give it, so that
any loss is minimised exactly, and in whole numbers.
"""

from typing import Any, NamedTuple

import numpy as np

from f3hw.compile.additive.fields import Prices
from f3hw.numerics.jit import jitable
from f3hw.numerics.simd import add_run, aligned

MOST_ADDRESS_BITS = 8
MOMENTS = 2
LEVELS = 8
COPIES = 4  # of the histogram, so that an addition need not wait for the one before
MOST_WIDTH = 10
_BASE_PLACES = (0.1, 0.5, 0.9)  # where the codes' range lies in that of the ideal entries
LEVEL_BITS = 3
_SUM_GROWTH = 1.5  # bits by which the adder that takes a table is wider than it, on average

# An entry is base + (code << shift), with a code of `width` bits. Width 0 is a constant, and so no table.
# Only a table of neurons has a gain, and their number.
CODING = np.dtype(
    [
        ("width", int),
        ("shift", int),
        ("base", float),
        ("gain", int),
        ("neurons", int),
        ("loss", float),
        ("cells", float),
    ]
)
Coding = Any  # one record of CODING


class Histogram(NamedTuple):
    copies: np.ndarray  # flat (copy, address, number)
    sums: np.ndarray  # (number, address), so that vectors run across addresses
    least: np.ndarray  # scratch space, for each address
    codes: np.ndarray

    @classmethod
    def empty(cls, length: int) -> "Histogram":
        size = 1 << MOST_ADDRESS_BITS
        copies = aligned(COPIES * size * length, dtype=np.float32)
        return cls(
            copies, aligned(length, size, dtype=np.float32), aligned(size, dtype=np.float32), np.zeros(size, int)
        )


@jitable
def fill_histogram(runs: np.ndarray, addresses: np.ndarray, size: int, histogram: Histogram) -> None:
    """The number of addresses is a multiple of `COPIES`."""
    count = len(addresses)
    copies = histogram.copies
    length = runs.shape[1]
    pitch = max(size * length, LEVELS)
    for index in range(COPIES * pitch):
        copies[index] = 0
    if length == MOMENTS:
        for group in range(count // COPIES):
            for copy in range(COPIES):
                point = np.uint64(group * COPIES + copy)  # which spares numba's test for a negative index
                add_run(copies, copy * pitch + addresses[point] * MOMENTS, runs, np.int64(point) * MOMENTS, MOMENTS)
    else:
        for group in range(count // COPIES):
            for copy in range(COPIES):
                point = np.uint64(group * COPIES + copy)
                add_run(copies, copy * pitch + addresses[point] * LEVELS, runs, np.int64(point) * LEVELS, LEVELS)
    for copy in range(1, COPIES):
        for index in range(0, pitch, LEVELS):
            add_run(copies, index, copies, copy * pitch + index, LEVELS)
    for number in range(length):
        row = histogram.sums[number]
        for address in range(size):
            row[address] = copies[np.uint64(address * length + number)]


@jitable
def add_prior(histogram: Histogram, size: int, prior: float, middle: float) -> None:
    """Ridge: addresses with few points stay near the `middle` level, or near 0."""
    has_levels = len(histogram.sums) == LEVELS
    for number in range(LEVELS if has_levels else 1):
        addend = np.float32(prior * (number - middle) ** 2 if has_levels else prior)
        row = histogram.sums[number]
        for address in range(size):
            row[address] += addend


@jitable
def table_cells(address_bits: int, width: int, prices: Prices) -> float:
    """With its adder."""
    return width * prices.table_bits[address_bits] + width + _SUM_GROWTH + prices.adder_overhead if width else 0.0


@jitable
def _level_loss(histogram: Histogram, size: int, width: int, shift: int, base: int) -> float:
    least = histogram.least
    row = histogram.sums[base]
    for address in range(size):
        least[address] = row[address]
    for code in range(1, 1 << width):
        row = histogram.sums[base + (code << shift)]
        for address in range(size):
            least[address] = row[address] if row[address] < least[address] else least[address]
    loss = np.float32(0)
    for address in range(size):
        loss += least[address]
    return float(loss)


@jitable
def _nearest_code(histogram: Histogram, address: int, width: int, step: float, base: float) -> float:
    mean = histogram.sums[1, address] / histogram.sums[0, address]
    return min(max(np.floor((mean - base) / step + 0.5), 0.0), (1 << width) - 1.0)


@jitable
def _squared_loss(histogram: Histogram, size: int, width: int, shift: int, base: float) -> float:
    """Less the sum of squared residuals, which no table changes."""
    step = float(1 << shift)
    loss = 0.0
    for address in range(size):
        entry = base + step * _nearest_code(histogram, address, width, step, base)
        loss += entry * (entry * histogram.sums[0, address] - 2 * histogram.sums[1, address])
    return loss


@jitable
def fill_codes(histogram: Histogram, size: int, coding: Coding) -> None:
    for address in range(size):
        if len(histogram.sums) == MOMENTS:
            best = int(_nearest_code(histogram, address, coding.width, float(1 << coding.shift), coding.base))
        else:
            losses = histogram.sums[int(coding.base) :, address]
            best = 0
            for code in range(1 << coding.width):
                best = code if losses[code << coding.shift] < losses[best << coding.shift] else best
        histogram.codes[address] = best


@jitable
def offer(coding: Coding, width: int, shift: int, base: float, loss: float, cells: float, price: float) -> bool:
    is_better = loss + price * cells < coding.loss + price * coding.cells
    if is_better:
        coding.width = width
        coding.shift = shift
        coding.base = base
        coding.loss = loss
        coding.cells = cells
    return is_better


@jitable
def choose_coding(
    histogram: Histogram, bits: int, present: Coding, prices: Prices, price: float, limit: float, coding: Coding
) -> None:
    """Make `coding` the best within a bit of the present width. Its loss stays infinite if none can beat `limit`."""
    size = 1 << bits
    has_levels = len(histogram.sums) == LEVELS
    coding.loss = np.inf
    coding.cells = 0.0
    lowest = np.inf
    highest = -np.inf
    if has_levels:
        unrounded = _level_loss(histogram, size, LEVEL_BITS, 0, 0)
    else:
        unrounded = 0.0
        for address in range(size):
            mean = histogram.sums[1, address] / histogram.sums[0, address]
            unrounded -= mean * histogram.sums[1, address]
            lowest = min(lowest, mean)
            highest = max(highest, mean)
    narrowest = max(present.width - 1, 1) if bits else 0
    widest = min(present.width + 1, LEVEL_BITS if has_levels else MOST_WIDTH) if bits else 0
    for width in range(narrowest, widest + 1):
        cells = table_cells(bits, width, prices)
        top = (1 << width) - 1
        if unrounded + price * cells > limit:
            return
        if has_levels:
            for shift in range(LEVEL_BITS - width + 1):
                for level in range(LEVELS - (top << shift)):
                    offer(coding, width, shift, level, _level_loss(histogram, size, width, shift, level), cells, price)
            continue
        if width == present.width:
            loss = _squared_loss(histogram, size, width, present.shift, present.base)
            offer(coding, width, present.shift, present.base, loss, cells, price)
        covering = int(np.ceil(np.log2(max(highest - lowest, 1.0)))) - width
        for shift in range(max(covering - 1, 0), max(covering, 0) + 1):
            for place in _BASE_PLACES:
                base = lowest + place * (highest - lowest - (top << shift))
                offer(coding, width, shift, base, _squared_loss(histogram, size, width, shift, base), cells, price)
