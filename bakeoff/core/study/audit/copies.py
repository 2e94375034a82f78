"""Rows that are copies of each other, and not equal by chance."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from bakeoff.core.data.dataset import Dataset
from bakeoff.core.numeric.arrays import Bools, Ints
from bakeoff.core.study.audit.columns import (
    as_groups,
    cells,
    combinations,
    distinct,
    firsts,
    generator,
    scattered,
)
from bakeoff.core.study.audit.hashes import Hashes, hashes

EXCESS = 0.05  # of all rows, over what chance gives
CLASS_EXCESS = 0.25  # of one class, as after oversampling
FEWEST_COPIES = 10
COMMON = 0.1  # a row that fills this much of a file is a common value
MOST_PARTS = 32


def find_copies(data: Dataset, groups: Ints | None = None) -> Ints | None:
    """For each row, the first that it equals. Copies within one of `groups` do not count."""
    whole, y = hashes(data), data.y
    if len(y) - distinct(whole) < FEWEST_COPIES:
        return None
    first, rows = firsts(whole), np.arange(len(y))
    counts = np.bincount(first)
    is_common = counts[first] > max(COMMON * len(y), FEWEST_COPIES)
    counted = ~is_common
    if groups is not None:
        counted &= firsts(first * len(y) + groups) == rows
    copies = counted & (first != rows)
    excess = np.bincount(y[copies], minlength=y.max() + 1)
    if not _are_many(excess, y):
        return None
    is_repeated_file = np.gcd.reduce(counts) > 1
    if not data.texts:
        if _is_small_space(data) and not is_repeated_file:
            return None
        parts, labels = _parts([data])[:, counted], y[counted]
        by_chance = firsts(_shuffled(parts, labels)) != np.arange(len(labels))
        excess -= np.bincount(labels[by_chance], minlength=len(excess))
        if not _are_many(excess, y) or (not is_repeated_file and _crowded(parts, copies[counted])):
            return None
    return np.where(is_common, rows, first)


def merged(groups: Ints, first: Ints) -> Ints:
    """Groups that share a copy become one, unless that would chain most rows together."""
    ends = np.array([groups, groups[first]])
    ends, lowest = ends[:, ends[0] != ends[1]], np.arange(groups.max() + 1)
    while ((roots := lowest[ends])[0] != roots[1]).any():
        np.minimum.at(lowest, roots.max(axis=0), roots.min(axis=0))
        while (lowest != (lower := lowest[lowest])).any():
            lowest = lower
    joined = as_groups(lowest[groups])
    return joined if np.bincount(joined).max() <= len(groups) / 2 else groups


def find_test_copies(data: Dataset, test: Dataset) -> Bools:
    """Which test rows copy a training row."""
    known, tested, rows = hashes(data), hashes(test), len(data.y)
    values, counts = np.unique(known, return_counts=True)
    copies = _among(tested, values[counts <= max(COMMON * rows, FEWEST_COPIES)])
    if data.texts or not copies.any():
        return copies
    if _is_small_space(data):
        return np.zeros_like(copies)
    parts = _parts([data, test])
    shuffled = _shuffled(parts, np.concatenate([data.y, test.y]))
    excess = copies.mean() - _among(shuffled[rows:], shuffled[:rows]).mean()
    is_chance = excess < min(EXCESS, copies.mean() / 2) or (
        not copies.all() and _crowded(parts, np.concatenate([np.zeros(rows, bool), copies]))
    )
    return np.zeros_like(copies) if is_chance else copies


def _are_many(copies: Ints, y: Ints) -> bool:
    """Whether these counts, one for each class, are enough to change a score."""
    in_a_class = copies >= np.maximum(CLASS_EXCESS * np.bincount(y), FEWEST_COPIES)
    return bool(copies.sum() >= max(EXCESS * len(y), FEWEST_COPIES) or in_a_class.any())


def _among(values: Hashes, known: Hashes) -> Bools:
    ordered = np.sort(known)
    return np.searchsorted(ordered, values) < np.searchsorted(ordered, values, side="right")


def _is_small_space(data: Dataset) -> bool:
    """Whether there is a row for each combination of values, so that rows must repeat."""
    return combinations(cells(data, scattered(len(data.y)))[1]) <= len(data.y)


def _parts(sets: Sequence[Dataset]) -> Hashes:
    """The hashes of each variable, over the rows of all `sets`."""
    data = sets[0]
    columns, sample = cells(data, scattered(len(data.y)))
    # The 0/1 columns that encode one category are one variable.
    starts, taken = [], np.ones(len(sample), dtype=bool)
    is_flag = ((sample == 0) | (sample == 1)).all(axis=0)
    for at, is_set, flag in zip(columns.tolist(), sample.T != 0, is_flag, strict=True):
        if not flag or (taken & is_set).any():
            starts.append(at)
            taken = is_set | ~flag
        else:
            taken |= is_set
    edges = [0, *starts[:: 1 + len(starts) // MOST_PARTS][1:], data.X.shape[1]]
    return np.array(
        [np.concatenate([hashes(one, *span) for one in sets]) for span in pairwise(edges)]
    )


def _shuffled(parts: Hashes, y: Ints) -> Hashes:
    """The rows that chance gives: each variable is shuffled within each class."""
    random, total = generator(), np.zeros(len(y), dtype=np.uint64)
    for rows in np.split(np.argsort(y, kind="stable"), np.cumsum(np.bincount(y))[:-1]):
        # Turning one random order by different amounts pairs them as a shuffle of each would.
        order, turns = random.permutation(rows), random.integers(1 + len(rows), size=len(parts))
        total[rows] = sum(np.roll(part[order], n) for part, n in zip(parts, turns, strict=True))
    return total


def _crowded(parts: Hashes, copies: Bools) -> bool:
    """Whether most of these rows also have a twin that differs in just one variable.

    Related variables, as in a survey, repeat far more than shuffled ones, but then the rows
    next to a repeated one occur as well. A twin in the richest variable proves nothing.
    """
    whole = parts.sum(axis=0)
    different = firsts(whole) == np.arange(len(whole))
    richest = distinct(parts[:, scattered(len(whole))].T).argmax()
    asked = np.flatnonzero(copies)[scattered(int(copies.sum()))]
    has_twin = np.zeros(len(asked), dtype=bool)
    for at, part in enumerate(parts):
        if at != richest:
            rest = whole - part
            ordered = np.sort(rest[different])
            has_twin |= _among(rest[asked], ordered[1:][ordered[1:] == ordered[:-1]])
    return bool(has_twin.mean() > 0.5)
