"""Pools a column's rare values, which would sink a learner and may name people."""

import math
import re
from dataclasses import replace

import msgspec
import numpy as np

from bakeoff.core.contract.errors import counted
from bakeoff.core.data.dataset import POOL
from bakeoff.core.data.values import Values

ALWAYS_FEW, ALWAYS_MANY = 20, 50  # values; between these, the rows that each has decide
ROWS_A_VALUE = 3
FEWEST_ROWS = 10
EMAIL = re.compile(r"[^\s@]@[\w-]+\.\w")


def is_many_valued(column: Values) -> bool:
    rows = len(column.present)
    return column.has_more_than(max(ALWAYS_FEW, min(ALWAYS_MANY, rows / ROWS_A_VALUE)))


def pooled(column: Values) -> Values:
    """Categories with the rare ones of many, and any email address, made into one."""
    categories = column.feature.categories or ()
    kept = np.array([not EMAIL.search(category) for category in categories], bool)
    if is_many_valued(column):
        sizes = np.bincount(column.present.astype(np.int64), minlength=len(categories))
        # The bar rises slowly, so a long table keeps more values, but never thousands.
        kept &= sizes >= max(FEWEST_ROWS, math.sqrt(len(column.present)) / 4)
    if kept.all():
        return column
    kept &= [category != POOL for category in categories]
    names = (*(categories[at] for at in np.flatnonzero(kept)), POOL)
    positions = np.append(np.where(kept, np.cumsum(kept) - 1, kept.sum()), np.nan)
    note = (
        f"Pooled {counted(int((~kept).sum()), 'rare value')} of '{column.name}' as {POOL}; "
        "--categorical keeps them apart."
    )
    return replace(
        column,
        feature=msgspec.structs.replace(column.feature, categories=names, pooled=True),
        data=positions[np.where(column.gaps, -1, column.data).astype(np.int64)],
        notes=[note],  # the earlier ones may quote a rare value
    )
