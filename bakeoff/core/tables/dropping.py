"""Recognises columns that would leak the label or teach nothing."""

import re

import numpy as np

from bakeoff.core.tables.numerals import DATE
from bakeoff.core.tables.spellings import folded
from bakeoff.core.tables.table import Table
from bakeoff.core.tables.values import GLANCE, Values

FEWEST_ROWS = 10
DISTINCT_SHARE = 0.9
LONG_CODE = 100_000
MANY_CATEGORIES = 20
ID_NAMES = re.compile(
    r"(?:.* )?(?:id|idx|index level \d+|uuid|key|code|serial)(?: .*)?|unnamed \d+|#|编号|序号"
    r"|(?:.* )?(?:no|nr|number)|index|(?:row|obs|case|sample|record|user|customer|patient)"
    r" ?(?:id|names?|num)?"
)


def reason_to_drop(table: Table, column: Values) -> str | None:
    if reason := reason_uninformative(column):
        return reason
    if column.feature.categories is not None:
        return _reason_for_text(column, column.feature.categories)
    if not column.is_whole or not _is_nearly_unique(column):
        return None
    position, values = column.feature.position, column.distinct
    if len(values) >= DISTINCT_SHARE * (values[-1] - values[0] + 1):
        return "row number"
    if table.named:
        row_names = position == 0 and not table.headers[0]
        return "identifier" if row_names or ID_NAMES.fullmatch(_words(column.name)) else None
    return "identifier" if position == 0 and np.median(values) >= LONG_CODE else None


def reason_uninformative(column: Values) -> str | None:
    if not len(column.present):
        return "empty"
    return "constant" if column.is_constant else None


def _reason_for_text(column: Values, categories: tuple[str, ...]) -> str | None:
    sample = categories[:GLANCE]
    if sum(bool(DATE.fullmatch(text)) for text in sample) >= DISTINCT_SHARE * len(sample):
        return "date or time"
    if column.problem:  # numbers with a typo among them are refused, not dropped
        return None
    unique = _is_nearly_unique(column)
    if not unique and len(categories) <= max(MANY_CATEGORIES, len(column.present) / 2):
        return None
    has_phrases = sum(" " in text for text in sample) > len(sample) / 2
    return "identifier" if unique and not has_phrases else "free text"


def _is_nearly_unique(column: Values) -> bool:
    rows = len(column.present)
    # Repeats among the first rows rule out a long column without sorting it.
    if rows < FEWEST_ROWS or len(set(column.present[:GLANCE].tolist())) < min(rows, GLANCE) / 2:
        return False
    return len(column.distinct) >= DISTINCT_SHARE * rows


def _words(name: str) -> str:
    """'PassengerId' and 'passenger_id' as 'passenger id'."""
    return folded(re.sub(r"(?<=[a-z])(?=[A-Z])|[_.:\-]", " ", name))
