"""Imputing, encoding and scaling, fitted on training rows only."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from bakeoff.core.data.dataset import Feature
from bakeoff.core.numeric import kernels
from bakeoff.core.numeric.arrays import Floats
from bakeoff.core.numeric.columns import column_means, scaling
from bakeoff.core.results.options import Scale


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
