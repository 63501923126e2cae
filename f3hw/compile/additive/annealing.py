"""Simulated annealing of one table's fields, while the rest of the circuit stands still."""

from typing import NamedTuple

import numpy as np

from f3hw.compile.additive.entries import (
    CODING,
    COPIES,
    MOST_ADDRESS_BITS,
    Histogram,
    add_prior,
    choose_coding,
    fill_codes,
    fill_histogram,
)
from f3hw.compile.additive.fields import (
    FIELD,
    Prices,
    Shared,
    add_digits,
    address_bits,
    cells_of_fields,
    field_cells,
    fill_addresses,
)
from f3hw.compile.additive.mutations import Moments, draw_field, mutate_field, normalize
from f3hw.compile.additive.neurons import Group, choose_neurons, fill_neuron_codes
from f3hw.numerics.jit import jitable, kernel
from f3hw.numerics.simd import aligned

SLOTS = 6  # for fields, in a table
_MOVES_PER_SLOT = 8  # in a row, which share the work of the other fields' digits
_NEW_FIELD_CHANCE = 0.2
_REMOVAL_CHANCE = 0.03
_SAMPLING_ROUNDS = 3  # each finds more points that are sure to be taken, which leaves room for others
_NEGLIGIBLE = 1e-30  # an importance
PRESENT, TRIAL = range(2)
_LEAST_SPREAD = 0.3  # of an input, in codes


class Sample(NamedTuple):
    """Some points, as one table sees them, and a thread's scratch space."""

    codes: np.ndarray  # (input, point)
    runs: np.ndarray  # (point, number): see entries.py
    moments: Moments
    points: np.ndarray  # which ones these are
    sums: np.ndarray
    others: np.ndarray  # the address without one field
    addresses: np.ndarray
    histogram: Histogram
    group: Group
    spare_field: np.ndarray
    codings: np.ndarray  # at PRESENT and TRIAL

    @classmethod
    def empty(cls, inputs: int, points: int, length: int) -> "Sample":
        return cls(
            aligned(inputs, points, dtype=np.int16),
            aligned(points, length, dtype=np.float32),
            Moments(np.zeros(inputs), np.zeros(inputs)),
            aligned(points, dtype=np.uint32),
            aligned(points, dtype=np.int16),
            aligned(points, dtype=np.int16),
            aligned(points, dtype=np.int16),
            Histogram.empty(length),
            Group.empty(),
            np.zeros(1, dtype=FIELD),
            np.zeros(2, dtype=CODING),
        )


class Objective(NamedTuple):
    """A table's energy is loss + price × cells + entry_price × entries."""

    price: float
    entry_price: float  # makes up for what an entry gains by chance on a sample
    prior: float  # the weight of a ridge that draws entries to `middle`
    middle: float
    temperature: float
    moves: int
    seed: int
    shapes: np.ndarray  # of a `Layer`, or empty where entries are free


@jitable
def _choose_points(importance: np.ndarray, sample: Sample) -> tuple[int, float]:
    """Systematic sampling. Returns how many points it took, and the importance from which a point is sure to be one."""
    room = len(sample.points) - COPIES
    certain = np.float32(np.inf)
    for _ in range(_SAMPLING_ROUNDS):
        others = np.float32(0)
        taken = np.int32(0)
        for point in range(len(importance)):
            others += importance[point] if importance[point] < certain else np.float32(0)
            taken += importance[point] >= certain
        certain = np.float32(others / np.maximum(room - taken, 1) + _NEGLIGIBLE)
    count = 0
    position = np.random.random()
    for point in range(len(importance)):
        sample.points[count] = point
        position += min(importance[point] / certain, 1.0)
        count = min(int(position), room)
    return count, float(certain)


@jitable
def _draw(codes: np.ndarray, runs: np.ndarray, importance: np.ndarray, sample: Sample) -> int:
    """Fill the sample with points in proportion to their importance, each weighted to stand for those left out."""
    count, certain = _choose_points(importance, sample)
    for place in range(count):
        point = sample.points[place]
        weight = np.float32(max(certain / importance[point], 1.0))
        for number in range(runs.shape[1]):
            sample.runs[place, number] = weight * runs[point, number]
    for number in range(len(codes)):
        column = codes[number]
        total = squares = 0
        for place in range(count):
            code = column[sample.points[place]]
            sample.codes[number, place] = code
            total += code
            squares += code * code
        mean = total / max(count, 1)
        sample.moments.means[number] = mean
        sample.moments.spreads[number] = np.sqrt(max(squares / max(count, 1) - mean**2, _LEAST_SPREAD**2))
    while count % COPIES:
        for number in range(runs.shape[1]):
            sample.runs[count, number] = 0
        count += 1
    return count


@jitable
def _fit_entries(
    runs: np.ndarray,
    addresses: np.ndarray,
    bits: int,
    sample: Sample,
    prices: Prices,
    objective: Objective,
    limit: float,
) -> float:
    """Leaves the best coding in the trial's place. Returns its energy without the fields, if that beats `limit`."""
    trial = sample.codings[TRIAL]
    for_entries = objective.entry_price * (1 << bits)
    fill_histogram(runs, addresses, 1 << bits, sample.histogram)
    add_prior(sample.histogram, 1 << bits, objective.prior, objective.middle)
    if bits and len(objective.shapes):
        choose_neurons(sample.histogram, bits, objective.shapes, sample.group, prices, objective.price, trial)
    else:
        present = sample.codings[PRESENT]
        choose_coding(sample.histogram, bits, present, prices, objective.price, limit - for_entries, trial)
    return trial.loss + objective.price * trial.cells + for_entries


@jitable
def _choose_slot(fields: np.ndarray) -> int:
    """One of the fields, or one empty slot if the address has room."""
    has_room = address_bits(fields) < MOST_ADDRESS_BITS
    first_empty = 0
    while first_empty < len(fields) and fields[first_empty].bits:
        first_empty += 1
    while True:
        slot = np.random.randint(len(fields))
        if fields[slot].bits or (has_room and slot == first_empty):
            return slot


@jitable
def _propose(fields: np.ndarray, slot: int, other_bits: int, sample: Sample, shared: Shared, prices: Prices) -> bool:
    """Put a rival of one field in the spare one. Returns whether it can be built."""
    sample.spare_field[0] = fields[slot]
    trial = sample.spare_field[0]
    chance = np.random.random()
    if not trial.bits or chance < _NEW_FIELD_CHANCE:
        draw_field(sample.spare_field, 0, MOST_ADDRESS_BITS - other_bits, shared, sample.moments)
    elif chance > 1 - _REMOVAL_CHANCE:
        trial.bits = 0
    else:
        mutate_field(trial, sample.moments)
    return normalize(trial, prices) and 0 < other_bits + trial.bits <= MOST_ADDRESS_BITS


@jitable
def _anneal(
    fields: np.ndarray,
    codes: np.ndarray,
    runs: np.ndarray,
    importance: np.ndarray,
    sample: Sample,
    shared: Shared,
    prices: Prices,
    objective: Objective,
) -> None:
    """Change `fields`, and the sample's present coding, in place."""
    np.random.seed(objective.seed)
    count = _draw(codes, runs, importance, sample)
    bits = address_bits(fields)
    addresses = sample.addresses[:count]
    fill_addresses(fields, sample.codes, count, sample.sums, addresses)
    energy = _fit_entries(sample.runs, addresses, bits, sample, prices, objective, np.inf) if bits else np.inf
    trial = sample.spare_field[0]
    for _ in range(objective.moves // _MOVES_PER_SLOT):
        slot = _choose_slot(fields)
        cells = field_cells(fields[slot], shared, prices)
        field_bits = fields[slot].bits
        other_bits = address_bits(fields) - field_bits
        fields[slot].bits = 0
        fill_addresses(fields, sample.codes, count, sample.sums, sample.others)
        fields[slot].bits = field_bits
        for _ in range(_MOVES_PER_SLOT):
            if not _propose(fields, slot, other_bits, sample, shared, prices):
                continue
            for point in range(count):
                addresses[point] = sample.others[point]
            if trial.bits:
                add_digits(trial, sample.codes, count, sample.sums, addresses)
            bits = other_bits + trial.bits
            trial_cells = field_cells(trial, shared, prices)
            limit = energy + objective.price * (cells - trial_cells) + objective.temperature * np.random.exponential()
            trial_energy = _fit_entries(sample.runs, addresses, bits, sample, prices, objective, limit)
            if trial_energy < limit:
                fields[slot] = trial
                sample.codings[PRESENT] = sample.codings[TRIAL]
                energy = trial_energy
                cells = trial_cells


@jitable
def _refit(
    fields: np.ndarray,
    addresses: np.ndarray,
    runs: np.ndarray,
    sample: Sample,
    shared: Shared,
    prices: Prices,
    objective: Objective,
) -> float:
    """The table's energy on all points. Leaves its coding in the trial's place, and its codes in the histogram."""
    bits = address_bits(fields)
    energy = _fit_entries(runs, addresses, bits, sample, prices, objective, np.inf)
    if bits and len(objective.shapes):
        fill_neuron_codes(sample.histogram, sample.group.curve[: 1 << bits], sample.codings[TRIAL])
    else:
        fill_codes(sample.histogram, 1 << bits, sample.codings[TRIAL])
    return energy + objective.price * cells_of_fields(fields, shared, prices)


anneal = kernel(_anneal)
refit = kernel(_refit)
