"""Blocks of consecutive rows, for near copies that no column groups or dates."""

import math

import numpy as np

from bakeoff.core.data.dataset import Dataset
from bakeoff.core.numeric.arrays import Ints
from bakeoff.core.results.options import Options
from bakeoff.core.study.audit.columns import SAMPLE, cells, distinct
from bakeoff.core.study.schemes import BLOCKS, DEFAULT_FOLDS


def blocks_of(data: Dataset, rows: Ints, options: Options) -> Ints:
    """The block of each of `rows`. If they are sorted by class, a block has some of each."""
    folds, y = options.cv or DEFAULT_FOLDS, data.y[rows]
    count = folds * math.ceil(BLOCKS / folds)
    kinds = y if _is_sorted(y) else np.zeros_like(y)
    even, natural = np.empty((2, len(rows)), dtype=np.int64)
    for kind in np.flatnonzero(np.bincount(kinds)):
        members = np.flatnonzero(kinds == kind)
        places = np.arange(len(members))
        even[members] = places * count // len(members)
        natural[members] = np.searchsorted(_cuts(data, rows[members], count), places, side="right")
    is_natural = distinct(natural) >= folds and not options.test_size
    return np.unique(natural if is_natural else even, return_inverse=True)[1]


def _cuts(data: Dataset, rows: Ints, count: int) -> Ints:
    """Each even cut moves to the largest jump near it, where one subject may end."""
    reach = min(len(rows) // count, SAMPLE // 2)
    cuts = -(-np.arange(1, count) * len(rows) // count)
    if reach < 2:
        return cuts
    for at, cut in enumerate(cuts.tolist()):
        near = cells(data, rows[cut - reach : cut + reach])[1]
        steps = np.nan_to_num(abs(np.diff(near, axis=0)))
        usual = steps.mean(axis=0)
        cuts[at] += 1 - reach + (steps[:, usual > 0] / usual[usual > 0]).sum(axis=1).argmax()
    return np.sort(cuts)


def _is_sorted(y: Ints) -> bool:
    """Whether the class explains nearly as much of a row's place as it could."""
    sizes, places = np.bincount(y), np.linspace(-1, 1, len(y))
    explained = (np.bincount(y, places) ** 2 / np.maximum(sizes, 1)).sum() / (places**2).sum()
    return bool(explained > 0.9 * (1 - ((sizes / len(y)) ** 3).sum()))
