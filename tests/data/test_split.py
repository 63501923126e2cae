import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import f3hw
from f3hw.data.dataset import Dataset
from f3hw.data.split import split

SEEDS = st.integers(0, 999)


def dataset(x, rng):
    return Dataset.of(x, np.sin(x.sum(axis=1, keepdims=True)) + 0.01 * rng.normal(size=(len(x), 1)))


def fold_of_each_row(data, seed):
    dealt = split(data, seed)
    folds = np.full(len(data), -1)
    for number, rows in enumerate(dealt.folds):
        assert (folds[rows] == -1).all()
        folds[rows] = number
    return dealt.kind, folds


@given(SEEDS, st.integers(10, 600), st.integers(1, 5))
def test_random_rows_are_dealt_singly_and_their_ends_stay_in(seed, rows, inputs):
    rng = np.random.default_rng(seed)
    x = rng.random((rows + 4 * inputs, inputs))
    kind, folds = fold_of_each_row(dataset(x, rng), seed)
    assert (folds[x.argmin(axis=0)] == -1).all() and (folds[x.argmax(axis=0)] == -1).all()
    assert kind == "rows" or inputs == 1  # on a line, points fall into pairs by chance


@given(SEEDS, st.sampled_from([0, 1e-4]))
def test_repeats_of_a_reading_stay_together(seed, jitter):
    rng = np.random.default_rng(seed)
    readings = rng.permutation(np.repeat(np.arange(60), 6))
    x = rng.random((60, 2))[readings] + jitter * rng.normal(size=(360, 2))
    _, folds = fold_of_each_row(dataset(x, rng), seed)
    assert all(len(set(folds[readings == reading])) == 1 for reading in range(60))


@given(SEEDS)
def test_a_slow_log_is_held_out_in_stretches(seed):
    rng = np.random.default_rng(seed)
    time = np.linspace(0, 1, 2000)[:, None]
    spiral = (0.2 + time) * np.sin(rng.uniform(20, 40) * time + (0, np.pi / 2))
    kind, folds = fold_of_each_row(dataset(spiral, rng), seed)
    assert kind == "stretches" and np.mean(folds[1:] == folds[:-1]) > 0.85


@given(SEEDS)
def test_a_coarse_map_is_held_out_by_levels_and_never_by_its_outer_ones(seed):
    rng = np.random.default_rng(seed)
    x = rng.permutation([(a, b) for a in np.linspace(0, 1, 70) for b in np.linspace(0, 1, 6)])
    kind, folds = fold_of_each_row(dataset(x, rng), seed)
    assert kind == "levels" and all(len(set(folds[x[:, 1] == level])) == 1 for level in set(x[:, 1]))
    assert (folds[np.isin(x[:, 1], (0, 1))] == -1).all()


def test_the_same_table_with_fewer_decimals_is_not_taken_for_unseen_rows(model, table):
    fixed = f3hw.quantize(model, np.loadtxt(table, delimiter=",", skiprows=1).round(3), bits=10)
    assert "held-out" not in fixed.score.basis and any("not the table" in note for note in fixed.notes)


@pytest.mark.parametrize("budget", [{}, {"max_rmse": 0.08}, {"max_error": 0.3}, {"bits": 8}])
def test_held_out_rows_shape_nothing(budget, tmp_path):
    rng = np.random.default_rng(0)
    x = rng.random((500, 2))
    y = np.sin(3 * x[:, 0]) + x[:, 1] + 0.02 * rng.normal(size=500)
    options = budget | {"effort": 0.03, "verify": False, "synth": False, "hidden": 3}
    first = f3hw.build(np.column_stack([x, y]), tmp_path, **options)
    held_out = [row for row in first.model.training.folds[0].rows if y.min() + 0.1 < y[row] < y.max() - 0.1]
    y[held_out] += 0.01
    second = f3hw.build(np.column_stack([x, y]), tmp_path, **options)
    assert first.fixed.circuit == second.fixed.circuit and first.fixed.score != second.fixed.score
