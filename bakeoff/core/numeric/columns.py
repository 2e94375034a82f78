"""Each column's range, mean and scale, in one pass where that is possible."""

from collections.abc import Iterator

import numpy as np

from bakeoff.core.numeric import kernels
from bakeoff.core.numeric.arrays import Floats, Ints

ROUNDING = 8 * np.finfo(np.float64).eps  # a column that varies less than this is constant
LARGEST_COUNT = 2.0**64  # below it, a difference of 1 or more is data, as between nanosecond times
NARROW = 1e-7  # of its mean: a long sum can lose more than all the spread of such a column


def scaling(inputs: Floats, scale: str) -> tuple[Floats, Floats]:
    """Each input's offset and factor."""
    width = inputs.shape[1]
    if scale == "none":
        return np.zeros(width), np.ones(width)
    low, high = column_range(inputs)
    size = np.maximum(np.abs(low), np.abs(high))
    half_range = high / 2 - low / 2
    varies = half_range > np.maximum(ROUNDING * size, np.finfo(np.float64).tiny)
    varies |= (half_range >= 0.5) & (size < LARGEST_COUNT)
    factor = np.divide(0.5, half_range, out=np.zeros(width), where=varies)
    if scale == "minmax":
        return low, factor
    # Squares are summed in units of the range, where 1e200 cannot overflow.
    mean, squares = column_means(inputs), np.zeros(width)
    for block in scaled_blocks(inputs, mean, factor):
        squares += np.einsum("ij,ij->j", block, block)
    return mean, np.divide(factor, np.sqrt(squares / len(inputs)), out=factor, where=varies)


def scaled_blocks(inputs: Floats, offset: Floats, factor: Floats) -> Iterator[Floats]:
    """The scaled inputs, a block at a time in one buffer, so that they never leave the cache."""
    blocks = kernels.blocks(len(inputs), 4 * inputs.shape[1])
    buffer = np.empty(inputs[blocks[0]].shape)
    for block in blocks:
        rows = inputs[block]
        yield kernels.rescale(rows, offset, factor, buffer[: len(rows)])


def column_range(X: Floats) -> tuple[Floats, Floats]:
    return _extreme(np.fmin, X), _extreme(np.fmax, X)


def _extreme(pick: np.ufunc, inputs: Floats) -> Floats:
    # Many rows laid end to end reduce several times faster than one short row at a time.
    rows, width = inputs.shape
    whole = rows - rows % 64
    folded = pick.reduce(inputs[:whole].reshape(-1, 64, width)) if whole else inputs
    extreme: Floats = pick.reduce(np.concatenate((folded, inputs[whole:])))
    return extreme


def column_means(X: Floats) -> Floats:
    """Of the values that are there; NaN for a column that has none."""
    counts = np.full(X.shape[1], len(X))
    with np.errstate(over="ignore", invalid="ignore"):
        sums = np.einsum("ij->j", X)
        if np.isnan(sums).any():
            counts -= gap_counts(X)
            parts = (X[block] for block in kernels.blocks(*X.shape))
            sums = sum(np.einsum("ij->j", np.where(np.isnan(part), 0, part)) for part in parts)
        means: Floats = sums / counts
    for column in np.flatnonzero(~np.isfinite(sums)):  # it overflowed
        means[column] = np.nansum(X[:, column] / counts[column])
    _mend_narrow(X, means)
    return means


def _mend_narrow(X: Floats, means: Floats) -> None:
    doubt = NARROW * np.abs(means)
    with np.errstate(over="ignore", invalid="ignore"):
        far = (np.abs(X[:8] - means) > doubt).any(axis=0)
        for column in np.flatnonzero((doubt > 0) & ~far):
            gaps = X[:, column] - means[column]
            if np.nanmax(np.abs(gaps)) <= doubt[column]:
                means[column] += np.nanmean(gaps)


def gap_counts(X: Floats) -> Ints:
    width = X.shape[1]
    counts = np.zeros(width, np.int64)
    for block in kernels.blocks(*X.shape):
        counts += np.bincount(np.flatnonzero(np.isnan(X[block])) % width, minlength=width)
    return counts
