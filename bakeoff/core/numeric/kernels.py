"""Loops over all rows. Compiled or not, each gives the same bits."""

from functools import lru_cache
from typing import Any

import numpy as np

from bakeoff.core.numeric.arrays import Floats, Matrix
from bakeoff.core.numeric.machine import clock as clock
from bakeoff.core.numeric.machine import compiled, is_compiling
from bakeoff.core.numeric.machine import compiling as compiling
from bakeoff.core.numeric.rows import FETCHED_CELLS, dot_in_lanes
from bakeoff.core.numeric.rows import dot as dot

BLOCK_CELLS = 1 << 18  # a block of rows that stays in the processor's cache


@compiled
def _score_rows(X: Floats, w: Floats, scores: Floats) -> None:
    for i in range(len(X)):
        scores[i] = dot(X, i, w)


def score(X: Matrix, w: Floats) -> Floats:
    """Every row's score, with its products added in the order that a training loop uses."""
    if not isinstance(X, np.ndarray):
        return np.asarray(X @ w[:-1] + w[-1])
    scores = np.empty(len(X))
    if is_compiling():
        _score_rows(X, w, scores)
    else:
        for block in blocks(len(X), min(X.shape[1], FETCHED_CELLS)):
            scores[block] = dot_in_lanes(X, block, w)
    return scores


def _rescaled(X: Floats, i: int | slice, j: int | slice, offset: Floats, factor: Floats) -> Any:
    return (X[i, j] - offset[j]) * factor[j]


@compiled
def _rescale_rows(X: Floats, offset: Floats, factor: Floats, out: Floats) -> None:
    for i in range(len(X)):
        for j in range(X.shape[1]):
            out[i, j] = _rescaled(X, i, j, offset, factor)


def rescale(X: Floats, offset: Floats, factor: Floats, out: Floats) -> Floats:
    """Write `(X - offset) * factor` to `out`, which may be `X`."""
    if is_compiling():
        _rescale_rows(X, offset, factor, out)
    else:
        for block in blocks(*X.shape):
            out[block] = _rescaled(X, block, slice(None), offset, factor)
    return out


@lru_cache(maxsize=64)
def blocks(rows: int, width: int) -> tuple[slice, ...]:
    """Cut `rows` rows into slices that fit in the cache; always one at least."""
    size = max(1, BLOCK_CELLS // max(width, 1))
    return tuple(slice(start, start + size) for start in range(0, max(rows, 1), size))
