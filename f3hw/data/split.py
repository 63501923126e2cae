"""Dealing a table's rows into folds."""

from math import ceil
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Ints, Mask
from f3hw.data.dataset import Dataset
from f3hw.data.groups import Groups, Kind, groupings, is_lattice

FOLDS = 5
_FEW_GROUPS = 250  # up to this many, a fifth is too few to measure on, and too many to lose
_MOST_HELD_OUT = 20_000  # rows: more would not make the figure better
_RARE_END = 0.02  # of the groups. An end that more of them share, such as a 0, is an ordinary value.
_MOST_KEPT = 0.8  # of the groups, that may be kept in for being at an end


class Split(NamedTuple):
    """The rows of each fold. Rows at the ends of a range are in none."""

    kind: Kind
    folds: list[Ints]
    is_small: bool  # whether to cross-validate on all folds, or else to hold out the first


def _groups_at_ends(data: Dataset, ids: Ints) -> Mask:
    """Groups that every model must train on, because predicting them would be extrapolation."""
    count = ids.max() + 1
    ends = [np.unique(ids[column == end]) for column in data.x.T for end in (column.min(), column.max())]
    ends.sort(key=len)
    points = data.x[np.unique(ids, return_index=True)[1]]
    is_grid = is_lattice(points) and len(np.unique(points, axis=0)) == count
    for common in (count // 2 if is_grid else _RARE_END * count, 0):
        kept = np.zeros(count, dtype=bool)
        for groups in ends:
            if len(groups) <= common:
                kept[groups] = True
            elif not kept[groups].any() and kept.sum() + 1 <= _MOST_KEPT * count:
                kept[groups[0]] = True
        if kept.mean() <= _MOST_KEPT:
            break
    return kept


def _deal(data: Dataset, groups: Groups, seed: int) -> Split | None:
    """None if the groups are too few, or if a class has a single one."""
    ids = groups.ids
    first_rows = np.unique(ids, return_index=True)[1]
    kept = _groups_at_ends(data, ids)
    rng = np.random.default_rng(seed)
    order = rng.permutation(len(first_rows))
    if data.x.shape[1] == 1:  # so that no two neighbours are out at once
        order = np.argsort(data.x[first_rows, 0], kind="stable")
    if data.signature.classes:
        labels = data.y[first_rows, 0]
        order = order[np.argsort(labels[order], kind="stable")]  # so that each fold gets its share of each class
        pairs = np.unique(np.column_stack([data.y[:, 0], ids]), axis=0)
        if groups.kind != "rows" and np.unique(pairs[:, 0], return_counts=True)[1].min() < 2:
            return None
    order = order[~kept[order]]
    if len(order) == 0:
        return None
    period = max(FOLDS, ceil(len(data) / _MOST_HELD_OUT)) if len(first_rows) > _FEW_GROUPS else FOLDS
    fold_of = np.full(len(first_rows), -1)
    fold_of[order] = (np.arange(len(order)) + rng.integers(period)) % period
    folds = [np.flatnonzero(fold_of[ids] == fold) for fold in range(FOLDS)]
    return Split(groups.kind, [rows for rows in folds if len(rows)], len(first_rows) <= _FEW_GROUPS)


def split(data: Dataset, seed: int, are_independent: bool = False) -> Split:
    """By the coarsest grouping that the table calls for and that leaves something to hold out."""
    splits = (_deal(data, groups, seed) for groups in groupings(data, are_independent))
    return next(filter(None, splits), Split("rows", [], True))
