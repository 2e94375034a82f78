"""Samples of a dataset's rows and columns, and values as numbers from 0."""

import math

import numpy as np
from numpy.typing import NDArray

from bakeoff.core.data.dataset import Dataset
from bakeoff.core.data.numerals import DATE
from bakeoff.core.data.spellings import MISSING_WORDS
from bakeoff.core.data.table import Column, Texts
from bakeoff.core.numeric.arrays import Bools, Floats, Ints

SAMPLE = 2_000
GLANCE = 200
SPARSE_COLUMNS = 200
MISSING = -1


def generator() -> np.random.Generator:
    """What the audit finds is a fact about the file, so --seed has no part in it."""
    return np.random.default_rng(0)


def scattered(rows: int) -> Ints:
    """Rows in random order, and enough of them for values that occur twice to meet."""
    size = min(rows, max(SAMPLE, 20 * math.isqrt(rows)))
    return generator().choice(rows, size, replace=False)


def cells(data: Dataset, rows: Ints) -> tuple[Ints, Floats]:
    """Positions of features, and their values in these rows. Of sparse data, only the fullest."""
    if isinstance(data.X, np.ndarray):
        return np.arange(data.X.shape[1]), data.X.take(rows, axis=0)
    part = data.X[rows]
    filled = np.bincount(part.indices, minlength=part.shape[1])
    columns = np.sort(np.argsort(-filled, kind="stable")[:SPARSE_COLUMNS])
    return columns, part[:, columns].toarray()


def other_columns(data: Dataset) -> dict[str, Column]:
    """The columns that `X` lacks. One that --drop names still tells whose a row is, or when."""
    return data.aside | data.left_out


def column_of(data: Dataset, name: str) -> Column:
    """The cells of a feature or of another column, before any was pooled."""
    for others in (data.aside, data.left_out):
        if name in others:
            return others[name]
    at = [feature.name for feature in data.schema.features].index(name)
    numbers = data.X[:, at] if isinstance(data.X, np.ndarray) else data.X[:, [at]].toarray()[:, 0]
    if (categories := data.schema.features[at].categories) is None:
        return np.ascontiguousarray(numbers)
    return Texts([*categories, ""], np.nan_to_num(numbers, nan=len(categories)).astype(np.int64))


def holds_dates(column: Column | None) -> bool:
    """Whether most cells are written as a date or a time of day."""
    if not isinstance(column, Texts):
        return False
    words = [word for word in column.spellings[:50] if word[-1:].isdigit() or len(word) > 4]
    return sum(bool(DATE.fullmatch(word)) for word in words) > len(words) / 2


def is_whole(numbers: Floats) -> Bools:
    """For each column, whether it has no fraction."""
    return np.asarray(~(np.floor(numbers) < numbers).any(axis=0))


def may_name(column: Column) -> bool:
    """Whether it holds words or whole numbers."""
    return isinstance(column, Texts) or bool(is_whole(column))


def repeats(column: Column) -> float:
    """The share of cells that repeat an earlier one."""
    return 1 - int(distinct(column.codes if isinstance(column, Texts) else column)) / len(column)


def codes_of(column: Column, data: Dataset) -> Ints:
    """A number for each value, or MISSING. Numbers keep their order."""
    if not isinstance(column, Texts):
        return np.where(np.isnan(column), MISSING, np.unique(column, return_inverse=True)[1])
    missing = {word.lower() for word in ("", *(data.schema.missing or MISSING_WORDS))}
    seen: dict[str, int] = {}
    used, inverse = np.unique(column.codes, return_inverse=True)
    words = (column.spellings[at] for at in used.tolist())
    # As among categories, case tells only short codes apart.
    codes = [
        MISSING
        if (lower := word.lower()) in missing
        else seen.setdefault(word if data.schema.exact_text or len(word) < 3 else lower, len(seen))
        for word in words
    ]
    return np.array(codes, dtype=np.int64)[inverse]


def firsts(values: NDArray[np.generic]) -> Ints:
    """For each row, the first row that has its value."""
    _, first, inverse = np.unique(values, return_index=True, return_inverse=True)
    return first[inverse]


def as_groups(codes: Ints) -> Ints:
    """Groups numbered as they first appear. A row with a missing value is alone in its group."""
    rows = np.arange(len(codes))
    first = np.where(codes == MISSING, rows, firsts(codes))
    numbers: Ints = np.cumsum(first == rows) - 1
    return numbers[first]


def distinct(values: NDArray[np.generic]) -> Ints:
    """How many different values each column has. NaN counts as one."""
    ordered = np.sort(values, axis=0)
    is_new = (ordered[1:] != ordered[:-1]) & (ordered[:-1] == ordered[:-1])
    return np.asarray(is_new.sum(axis=0) + bool(len(values)))


def combinations(values: Floats) -> float:
    """How many different rows the values of these columns could make."""
    return math.prod(map(float, distinct(values).tolist()))


def ties_and_breaks(values: NDArray[np.generic], y: Ints) -> tuple[Ints, Ints]:
    """For each column, sorted: how often a value repeats, and how often the label then changes."""
    order = np.argsort(values, axis=0)
    ordered, labels = np.take_along_axis(values, order, axis=0), y[order]
    ties = ordered[1:] == ordered[:-1]
    return ties.sum(axis=0), (ties & (labels[1:] != labels[:-1])).sum(axis=0)


def keeping_labels(sample: Floats, y: Ints, columns: Ints, strays: float) -> Ints:
    """Those of `columns` in which at most this share of repeated values changes its label."""
    for rows in (GLANCE // 5, GLANCE, len(y)):  # most columns fail on the first rows
        ties, breaks = ties_and_breaks(sample[:rows].take(columns, axis=1), y[:rows])
        columns = columns[breaks <= strays * ties + 3 * np.sqrt(strays * ties)]
    return columns
