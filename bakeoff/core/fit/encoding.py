"""From a dataset's columns to inputs in the data's own units: gaps filled, categories one-hot."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from bakeoff.core.data.dataset import Dataset, Feature
from bakeoff.core.fit.words import Vocabulary
from bakeoff.core.numeric.arrays import Floats, Sparse
from bakeoff.core.numeric.columns import column_means

WIDE, MOSTLY_ZERO = 500, 5  # indicators stay sparse from this many inputs, and inputs a column
LONG = 1_000_000  # cells, from which narrower indicators are quicker sparse too


def category_counts(features: Sequence[Feature]) -> list[int]:
    return [len(feature.categories or ()) for feature in features]


def input_names(features: Sequence[Feature]) -> list[str]:
    """Of all inputs but words, which follow them."""
    return [
        feature.name if category is None else f"{feature.name}={category}"
        for feature in features
        if not feature.text
        for category in feature.categories or [None]
    ]


def width_of(data: Dataset) -> int:
    """The number of inputs, words aside."""
    return sum(len(f.categories or "1") for f in data.schema.features if not f.text)


def stays_sparse(data: Dataset) -> bool:
    if data.texts or not isinstance(data.X, np.ndarray):
        return True
    return width_of(data) > max(WIDE, MOSTLY_ZERO * data.X.shape[1])


def is_quicker_sparse(data: Dataset) -> bool:
    """For a loop over rows, whose time follows the entries that it reads."""
    width = width_of(data)
    return width > MOSTLY_ZERO * data.X.shape[1] and width * len(data.y) > LONG


def fill_for(X: Floats, categories: Sequence[int]) -> list[float]:
    """What stands in for a missing value: the mean, or the commonest category."""
    fill = np.nan_to_num(column_means(X))
    for column in np.flatnonzero(categories):
        known = X[X[:, column] >= 0, column]
        fill[column] = np.bincount(known.astype(np.int64), minlength=1).argmax()
    values: list[float] = fill.tolist()
    return values


def filled(X: Floats, fill: Sequence[float]) -> Floats:
    return np.where(np.isnan(X), fill, X) if X.size and np.isnan(X.min()) else X


def dense_inputs(X: Floats, categories: Sequence[int]) -> Floats:
    if not any(categories):
        return X
    places, values, width = _entries(X, categories)
    inputs = np.zeros((len(X), width))
    np.put_along_axis(inputs, places, values, axis=1)
    return inputs


def sparse_inputs(
    data: Dataset, X: Floats, categories: Sequence[int], vocabularies: Mapping[int, Vocabulary]
) -> "Sparse":
    """`X` is the dataset's, filled. A number has an entry even at 0, so it can be shifted."""
    from scipy import sparse

    plain = [at for at in range(X.shape[1]) if at not in vocabularies]
    places, values, width = _entries(X[:, plain], [categories[at] for at in plain])
    starts = np.arange(len(X) + 1) * len(plain)
    parts: list[Any] = [sparse.csr_array((values.ravel(), places.ravel(), starts), (len(X), width))]
    parts += [
        words.apply(data.texts[at], np.asarray(data.X)[:, at]) for at, words in vocabularies.items()
    ]
    return compact(sparse.hstack(parts, format="csr"))


def compact(matrix: Any) -> "Sparse":
    """As learners take it: float64, with sorted 32-bit indices."""
    from scipy import sparse

    rows = sparse.csr_array(matrix, dtype=np.float64)
    rows.sort_indices()
    indices, starts = (part.astype(np.int32, copy=False) for part in (rows.indices, rows.indptr))
    return sparse.csr_array((rows.data, indices, starts), rows.shape)


def _entries(X: Floats, categories: Sequence[int]) -> tuple[Any, Floats, int]:
    """Each cell's input and its value there, and the number of inputs."""
    counts = np.array(categories, np.int32)
    widths = np.maximum(counts, 1)
    codes = np.where(counts > 0, np.maximum(X, 0), 0).astype(np.int32)
    # A category that training never saw is -1, and switches on no indicator.
    return widths.cumsum() - widths + codes, np.where(counts > 0, X >= 0, X), int(widths.sum())
