"""Whether rows that stand next to each other, in some order, are near copies."""

import numpy as np

from bakeoff.core.data.dataset import Dataset
from bakeoff.core.numeric.arrays import Bools, Floats, Ints
from bakeoff.core.study.audit.columns import SAMPLE, cells, distinct, firsts, generator
from bakeoff.core.study.audit.hashes import hashes

STRETCHES = 20
QUERIES = 250
MOST_COLUMNS = 48
FEW_VALUES = 10  # a column with more is a measurement
FEWEST_ROWS = 40
FEWEST_IN_A_RUN = 8
MOST_KEYS = 8
WINDOWS = (0.02, 0.1)  # what is close, as a share of a run: for short and for long series
WEIGHTS = (1, 0.8)  # a wide window also sees a slow drift, which leaks little
FEWEST_CLOSE = 4
NEAR = 0.5
CORRELATION = 0.8


class Stretches:
    """A sample of consecutive rows, in the given order and without copies."""

    def __init__(self, data: Dataset, order: Ints) -> None:
        if len(order) > SAMPLE:
            length = SAMPLE // STRETCHES
            starts = np.linspace(0, len(order) - length, STRETCHES).astype(np.int64)
            order = order[np.add.outer(starts, np.arange(length)).ravel()]
        sample, features = data.take(order), data.schema.features
        kept = np.flatnonzero(firsts(hashes(sample)) == np.arange(len(order)))
        self.rows, self.y = order[kept], sample.y[kept]
        self.columns, self.cells = cells(sample, kept)
        is_number = [feature.categories is None and not feature.text for feature in features]
        self.is_number = np.array(is_number)[self.columns]

    def measurements(self, but: Bools | bool = False) -> Floats:
        """Some of the columns that hold many different numbers."""
        numbers = _some(np.flatnonzero(self.is_number > but), 4 * MOST_COLUMNS)
        many = numbers[distinct(self.cells[:, numbers]) > FEW_VALUES]
        return self.cells[:, _some(many, MOST_COLUMNS)]

    def sorting(self) -> tuple[Bools, Ints]:
        """The columns that the rows are sorted by, and the few sections that they make."""
        values = np.nan_to_num(self.cells, nan=1e300)
        is_key = np.zeros(len(self.columns), dtype=bool)
        runs = sections = self.y
        for _ in range(MOST_KEYS):
            order = np.argsort(runs, kind="stable")
            steps = np.diff(values[order], axis=0)[np.diff(runs[order]) == 0]
            changes = np.count_nonzero(steps, axis=0)
            is_monotone = (changes > 0) & ((steps >= 0).all(axis=0) | (steps <= 0).all(axis=0))
            is_key |= is_monotone
            slowest = np.argsort(changes, kind="stable")
            slowest = slowest[(changes[slowest] > 0) & (changes[slowest] < len(steps) / 2)]
            for at in slowest[:MOST_KEYS]:
                parts = firsts(runs * len(runs) + firsts(values[:, at]))
                if is_monotone[at] or distinct(parts) == distinct(runs) + changes[at]:
                    break  # each value is one unbroken run
            else:
                break
            runs = parts
            if distinct(runs) <= FEW_VALUES * distinct(self.y):
                sections = runs
        return is_key, sections


def are_near_copies(data: Dataset, order: Ints, groups: Ints | None = None) -> bool:
    """Whether neighbours in `order` are alike. With `groups`, only those of two groups count."""
    sample = Stretches(data, order)
    owners = sample.rows if groups is None else groups[sample.rows]
    if not _follow(sample.measurements(), sample.y, owners):
        return False
    # Looking for what the file is sorted by costs more, and can only clear it.
    is_key, sections = sample.sorting()
    return _follow(sample.measurements(but=is_key), sections, owners, is_sorted=bool(is_key.any()))


def share_alike(data: Dataset, groups: Ints, rows: Ints, but: int | None = None) -> float:
    """How much oftener than by chance the nearest neighbour of one of `rows` is of its group."""
    sample = Stretches(data, rows[np.argsort(groups[rows], kind="stable")])
    values, owners = sample.measurements(but=sample.columns == but), groups[sample.rows]
    company = np.bincount(owners)[owners] - 1
    if not values.size or not company.any():
        return 0.0
    asked = _some(np.flatnonzero(company), QUERIES)
    found = owners[_nearest(_ranks(values), asked, sample.rows)] == owners[asked]
    chance = np.minimum(company / np.bincount(sample.y)[sample.y], 1)[asked]
    return float(found.mean() - chance.mean())


def _follow(values: Floats, runs: Ints, owners: Ints, *, is_sorted: bool = False) -> bool:
    # Points in a plane are often listed along a drawn curve. Elsewhere a supple trend would
    # only hide long subjects.
    width = values.shape[1]
    degree = 5 if width == 2 else 3 if width <= 3 or is_sorted else 1
    near, correlation = _measure(values, runs, owners, degree)
    return near + correlation / 2 > NEAR or correlation > CORRELATION


def _measure(values: Floats, runs: Ints, owners: Ints, degree: int) -> tuple[float, float]:
    """The share of rows with their nearest neighbour close by, and the correlation of steps."""
    order = np.argsort(runs, kind="stable")
    order = order[np.bincount(runs)[runs[order]] >= FEWEST_IN_A_RUN]
    if len(order) < FEWEST_ROWS or not values.size:
        return 0.0, 0.0
    ends = np.flatnonzero(np.diff(runs[order])) + 1
    left = np.concatenate([_without_trend(part, degree) for part in np.split(values[order], ends)])
    left, owners = left[:, left.var(axis=0) > 0.05], owners[order]
    apart: Bools = owners[1:] != owners[:-1]
    if not left.size or apart.sum() < FEWEST_ROWS - 1:
        return 0.0, 0.0
    left /= left.std(axis=0)
    correlations = np.sort(1 - (np.diff(left, axis=0)[apart] ** 2).mean(axis=0) / 2)
    return _share_close(left, runs[order], owners), correlations[len(correlations) // 4]


def _share_close(points: Floats, runs: Ints, owners: Ints) -> float:
    """The share of rows, beyond chance, whose nearest neighbour is close to them in their run."""
    asked = _some(np.arange(len(points)), QUERIES)
    nearest, sizes = _nearest(points, asked, owners), np.bincount(runs)[runs[asked]]
    in_run = runs[nearest] == runs[asked]
    windows = np.maximum(FEWEST_CLOSE, np.multiply.outer(WINDOWS, sizes))
    close = (in_run & (abs(nearest - asked) <= windows)).mean(axis=1)
    chance = (in_run * (1 - (1 - windows / sizes) ** 2)).mean(axis=1)
    return float((WEIGHTS * (close - chance) / (1 - chance)).max())


def _without_trend(values: Floats, degree: int) -> Floats:
    """Ranks less their smooth drift along the rows, which is all that sorting causes."""
    ranks = _ranks(values)
    powers = np.vander(np.linspace(-1, 1, len(values)), 1 + (degree if len(values) >= 30 else 1))
    basis = np.linalg.qr(powers)[0]
    ranks -= basis @ (basis.T @ ranks)
    return ranks


def _ranks(values: Floats) -> Floats:
    """Each column's ranks, with a variance of 1. Ties fall at random, not by their place."""
    shuffled = generator().permutation(len(values))
    order = shuffled[np.argsort(values[shuffled], axis=0)]
    ranks = np.empty(values.shape)
    np.put_along_axis(ranks, order, np.linspace(0, 12**0.5, len(values))[:, np.newaxis], axis=0)
    return ranks


def _nearest(points: Floats, asked: Ints, owners: Ints) -> Ints:
    """For each of `asked`, the nearest point of another owner."""
    distances = points[asked] @ (-2 * points.T)
    distances += (points**2).sum(axis=1)
    distances[owners[asked, np.newaxis] == owners] = np.inf
    return np.asarray(distances.argmin(axis=1))


def _some(positions: Ints, most: int) -> Ints:
    """At most so many. They are drawn at random, as a fixed stride may fall in with a period."""
    return positions if len(positions) <= most else generator().choice(positions, most, False)
