"""A number for each row, equal where the rows are."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from bakeoff.core.data.dataset import Dataset
from bakeoff.core.numeric.arrays import Floats
from bakeoff.core.study.audit.columns import generator

Hashes: TypeAlias = NDArray[np.uint64]

BLOCK_CELLS = 2**15


def hashes(data: Dataset, start: int = 0, stop: int | None = None) -> Hashes:
    """A number for each row, from its features in `start:stop`. Those of parts add up."""
    X = data.X
    weights = generator().integers(2**64, size=int(X.shape[1]), dtype=np.uint64)
    weights |= np.uint64(1)
    stop = X.shape[1] if stop is None else stop
    weights[:start] = weights[stop:] = 0
    if not isinstance(X, np.ndarray):
        sums = np.cumsum(np.append(np.uint64(0), _bits(X.data) * weights[X.indices]))
        return np.diff(sums[X.indptr])
    total = np.zeros(len(X), dtype=np.uint64)
    for at, texts in data.texts.items():  # a text's position differs from file to file
        numbers = np.array([*map(hash, texts), 0]).view(np.uint64)
        total += numbers[np.nan_to_num(X[:, at], nan=-1).astype(np.int64)] * weights[at]
        weights[at] = 0
    step = 1 + BLOCK_CELLS // (stop - start)
    for row in range(0, len(X), step):
        total[row : row + step] += _bits(X[row : row + step, start:stop]) @ weights[start:stop]
    return total


def _bits(values: Floats) -> Hashes:
    bits = (values + 0.0).view(np.uint64)  # -0 becomes 0
    bits ^= bits >> np.uint64(37)  # a whole number's low bits are all 0
    bits *= np.uint64(0x9E3779B97F4A7C15)
    bits ^= bits >> np.uint64(32)
    return bits
