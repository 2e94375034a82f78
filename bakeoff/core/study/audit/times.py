"""The column that puts rows in order of time."""

from collections.abc import Iterator

import numpy as np

from bakeoff.core.data.dataset import Dataset
from bakeoff.core.data.table import Column, Texts
from bakeoff.core.numeric.arrays import Floats, Ints
from bakeoff.core.study.audit.columns import column_of, distinct, holds_dates, other_columns
from bakeoff.core.study.audit.dates import is_time_of_day, seconds
from bakeoff.core.study.audit.names import may_count_time, means_birth, means_time
from bakeoff.core.study.audit.neighbours import are_near_copies

FEWEST_MOMENTS = 6
MOST_TRIED = 3
MOST_NAMES = 200  # a wide table has its time among the first or the last columns


def may_be_time(name: str, column: Column | None) -> bool:
    return means_time(name) or may_count_time(name) or holds_dates(column)


def moments_in(data: Dataset, name: str) -> Floats:
    """What --time means: a column's numbers, or its dates with any time of day beside them."""
    column = column_of(data, name)
    if not isinstance(column, Texts):
        return column
    moments = seconds(column)
    if not is_time_of_day(column) and not (moments % 86_400 > 0).any():
        for other in other_columns(data).values():
            if isinstance(other, Texts) and is_time_of_day(other):
                return moments + np.nan_to_num(seconds(other))
    return moments


def find_time(data: Dataset, *, in_file_order: bool, groups: Ints | None = None) -> str | None:
    """The column in whose order neighbouring rows are near copies.

    `in_file_order` says whether they are so as the file stands.
    """
    for tried, (name, is_date) in enumerate(_candidates(data)):
        if tried == MOST_TRIED or (groups is not None and not is_date):
            break
        moments = moments_in(data, name)
        known = np.flatnonzero(~np.isnan(moments))
        count, steps = distinct(moments[known]), np.diff(moments[known])
        if len(known) < 0.9 * len(moments) or count < FEWEST_MOMENTS:
            continue
        if groups is None and ((steps >= 0).all() or (steps <= 0).all()):
            if in_file_order:
                return name
            continue
        restarts = in_file_order and np.count_nonzero(steps) > 1.5 * count
        if not is_date and (restarts or may_count_time(name)):
            continue  # it counts within each of many series
        if are_near_copies(data, known[np.argsort(moments[known], kind="stable")], groups):
            return name
    return None


def _candidates(data: Dataset) -> Iterator[tuple[str, bool]]:
    """Names, each with whether the column holds dates. Those that do come first."""
    others, features = other_columns(data), data.schema.features
    dated = [
        name
        for name, column in others.items()
        if isinstance(column, Texts) and holds_dates(column) and not is_time_of_day(column)
    ]
    yield from ((name, True) for name in dated if not means_birth(name))
    ends = features[:MOST_NAMES] + features[-MOST_NAMES:] if len(features) > 1 else ()
    names = dict.fromkeys(
        [*list(others)[:MOST_NAMES], *(feature.name for feature in ends if not feature.text)]
    )
    for name in names:
        if may_be_time(name, others.get(name)) and name not in dated and not means_birth(name):
            yield name, False
