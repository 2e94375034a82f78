"""A column once its cells are understood: numbers, or categories."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bakeoff.core.contract.errors import InputError
from bakeoff.core.data.dataset import Feature
from bakeoff.core.data.numerals import number_name
from bakeoff.core.numeric.arrays import Bools, Floats
from bakeoff.core.numeric.kernels import blocks

GLANCE = 1_000
BLOCK_CELLS = 2**17


@dataclass
class Values:
    feature: Feature
    data: Floats  # numbers, or positions in `feature.categories`; NaN where missing
    problem: str | None = None  # a refusal that matters only if the column is used
    notes: list[str] = field(default_factory=list)
    raw: bool = False  # the categories are the spellings as written, not yet merged or sorted
    texts: NDArray[np.object_] | None = None  # of a text feature, where `data` has positions

    @property
    def name(self) -> str:
        return self.feature.name

    @property
    def is_words(self) -> bool:
        return self.feature.categories is not None

    @cached_property
    def gaps(self) -> Bools:
        return np.isnan(self.data)

    @cached_property
    def present(self) -> Floats:
        return self.data[~self.gaps] if self.gaps.any() else self.data

    @cached_property
    def distinct(self) -> Floats:
        numbers = self.present
        if len(numbers) > BLOCK_CELLS and self.repeats_early:
            # Repeats are shed a block at a time, in the processor's cache.
            numbers = np.concatenate([_distinct(numbers[block]) for block in stretches(numbers)])
        return _distinct(numbers)

    @cached_property
    def glance(self) -> Floats:
        """The first values, which settle most questions about a long column."""
        first = self.data[:GLANCE]
        return first[~np.isnan(first)]

    @cached_property
    def distinct_at_a_glance(self) -> int:
        return len(_distinct(self.glance))

    @property
    def repeats_early(self) -> bool:
        """Whether the first rows show, without the rest being read, that values repeat a lot."""
        return self.distinct_at_a_glance < len(self.glance) / 2

    @cached_property
    def is_whole(self) -> bool:
        return _all_whole(self.glance) and _all_whole(self.present)

    @cached_property
    def is_constant(self) -> bool:
        varies = (self.glance != self.glance[:1]).any() or (self.present != self.present[:1]).any()
        return not varies

    def has_more_than(self, count: float) -> bool:
        """Whether there are more distinct values than `count`."""
        return self.distinct_at_a_glance > count or len(self.distinct) > count

    def checked(self) -> "Values":
        if self.problem:
            raise InputError(self.problem)
        return self

    def of_rows(self, rows: Bools) -> "Values":
        return self if rows.all() else replace(self, data=self.data[rows])

    def name_each(self, values: Floats) -> tuple[str, ...]:
        known = self.feature.categories
        return tuple(
            number_name(value) if known is None else known[int(value)] for value in values.tolist()
        )

    @property
    def category_names(self) -> tuple[str, ...]:
        """A name for each of the distinct values."""
        return self.name_each(self.distinct)

    @cached_property
    def examples(self) -> tuple[str, ...]:
        """Some of those names, from all over the column."""
        return self.name_each(self.distinct[:: 1 + len(self.distinct) // GLANCE])

    def as_categories(self) -> "Values":
        """The same column as categories, with only those that occur in it."""
        data = np.where(self.gaps, np.nan, np.searchsorted(self.distinct, self.data))
        feature = Feature(
            self.name, self.feature.position, self.category_names, self.feature.decimal
        )
        return replace(self, feature=feature, data=data)


def stretches(column: Floats) -> tuple[slice, ...]:
    """Cut a column so that a part, and the several arrays made from it, stay in the cache."""
    return blocks(len(column), 8)


def _distinct(numbers: Floats) -> Floats:
    # np.unique would import numpy.ma, which takes longer than reading a small file.
    ordered = np.sort(numbers)
    return np.concatenate((ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]))


def _all_whole(numbers: Floats) -> bool:
    parts = (numbers[block] for block in stretches(numbers))
    return all((part == np.rint(part)).all() for part in parts)


def side_by_side(columns: list[Floats]) -> Floats:
    """Stack columns into a C-ordered matrix, in blocks that stay in the processor's cache."""
    if len(columns) == 1:
        return np.ascontiguousarray(columns[0][:, np.newaxis])
    matrix = np.empty((len(columns[0]), len(columns)))
    step = max(GLANCE, BLOCK_CELLS // len(columns))

    def fill(start: int) -> None:
        rows = slice(start, start + step)
        np.stack([column[rows] for column in columns], axis=1, out=matrix[rows])

    with ThreadPoolExecutor(4) as threads:
        list((threads.map if len(matrix) > step else map)(fill, range(0, len(matrix), step)))
    return matrix
