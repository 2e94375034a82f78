"""Imputing, encoding and scaling, fitted on training rows only."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct

from bakeoff.core.data.dataset import Feature
from bakeoff.core.numeric import kernels
from bakeoff.core.numeric.arrays import Floats, Ints
from bakeoff.core.results.options import Scale

ROUNDING = 8 * np.finfo(np.float64).eps  # a column that varies less than this is constant


class Preparation(Struct, frozen=True):
    """Source columns -> inputs in the data's own units -> `(input - offset) * factor`."""

    categories: list[int]  # a column: how many it has; 0 for numbers
    fill: list[float]  # a column: what stands in for a missing value
    offset: list[float]  # an input
    factor: list[float]  # an input; 0 silences one that never varied in training

    def encode(self, X: Floats) -> Floats:
        return _encode(_filled(X, self.fill), self.categories)

    @property
    def rescales(self) -> bool:
        return any(self.offset) or any(factor != 1 for factor in self.factor)

    def scale(self, inputs: Floats, *, in_place: bool = False) -> Floats:
        if not self.rescales:
            return inputs
        out = inputs if in_place else np.empty(inputs.shape)
        return kernels.rescale(inputs, np.array(self.offset), np.array(self.factor), out)

    def apply(self, X: Floats) -> Floats:
        return self.scale(self.encode(X))

    def in_own_units(self, lines: Floats) -> Floats:
        """Rows of weights and a bias for scaled inputs, as the same lines for unscaled ones."""
        own = lines + 0.0
        if self.rescales:
            own[:, :-1] *= self.factor
            own[:, -1] -= (own[:, :-1] * self.offset).sum(axis=1)
            own += 0.0  # no negative zeros
        return own


def category_counts(features: Sequence[Feature]) -> list[int]:
    return [len(feature.categories or ()) for feature in features]


def input_names(features: Sequence[Feature]) -> list[str]:
    return [
        feature.name if category is None else f"{feature.name}={category}"
        for feature in features
        for category in feature.categories or [None]
    ]


def prepare(X: Floats, categories: list[int], scale: Scale) -> tuple[Preparation, Floats]:
    """Fit on training rows. Also returns them encoded, not yet scaled: perhaps `X` itself."""
    fill = np.nan_to_num(column_means(X))
    for column in np.flatnonzero(categories):
        known = X[X[:, column] >= 0, column]
        fill[column] = np.bincount(known.astype(np.int64), minlength=1).argmax()
    inputs = _encode(_filled(X, fill.tolist()), categories)
    offset, factor = scaling(inputs, scale)
    if any(categories):
        # Indicators stay 0 and 1: scaled, a rare category would dwarf every other input.
        indicator = np.repeat(np.array(categories, dtype=bool), np.maximum(categories, 1))
        offset[indicator], factor[indicator] = 0.0, inputs[:, indicator].any(axis=0)
    return Preparation(categories, fill.tolist(), offset.tolist(), factor.tolist()), inputs


def scaling(inputs: Floats, scale: Scale) -> tuple[Floats, Floats]:
    """Each input's offset and factor."""
    width = inputs.shape[1]
    if scale == "none":
        return np.zeros(width), np.ones(width)
    low, high = column_range(inputs)
    size = np.maximum(np.abs(low), np.abs(high))
    half_range = high / 2 - low / 2
    varies = half_range > np.maximum(ROUNDING * size, np.finfo(np.float64).tiny)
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
    return means


def gap_counts(X: Floats) -> Ints:
    width = X.shape[1]
    counts = np.zeros(width, np.int64)
    for block in kernels.blocks(*X.shape):
        counts += np.bincount(np.flatnonzero(np.isnan(X[block])) % width, minlength=width)
    return counts


def _filled(X: Floats, fill: list[float]) -> Floats:
    return np.where(np.isnan(X), fill, X) if X.size and np.isnan(X.min()) else X


def _encode(X: Floats, categories: list[int]) -> Floats:
    if not any(categories):
        return X
    columns = [
        column[:, np.newaxis] == np.arange(count) if count else column[:, np.newaxis]
        for column, count in zip(X.T, categories, strict=True)
    ]
    return np.ascontiguousarray(np.concatenate(columns, axis=1, dtype=np.float64))
