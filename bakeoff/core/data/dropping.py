"""Recognises columns that would leak the label or teach nothing."""

import re

import numpy as np

from bakeoff.core.data.numerals import DATE
from bakeoff.core.data.spellings import folded
from bakeoff.core.data.table import Table
from bakeoff.core.data.values import GLANCE, Values

FEWEST_ROWS = 10
DISTINCT_SHARE = 0.9
LONG_CODE = 100_000
MANY_CATEGORIES = 20
ID_NAMES = re.compile(
    r"(?:.* )?(?:id|idx|uuid|serial)(?: .*)?|(?:unnamed|index level) \d+|#|编号|序号"
    r"|(?:.* )?(?:no|nr|number|key|code)|index|(?:row|obs|case|sample|record|user|customer|patient)"
    r" ?(?:id|names?|num)?"
)


def reason_to_drop(table: Table, column: Values) -> str | None:
    if reason := reason_uninformative(column):
        return reason
    if _has_row_names(table, column):
        return "row name"
    if column.feature.categories is not None:
        return _reason_for_text(column, column.feature.categories)
    if column.repeats_early or not column.is_whole or not _is_nearly_unique(column):
        return None
    values = column.distinct
    if len(values) >= DISTINCT_SHARE * (float(values[-1]) - float(values[0]) + 1):
        return "row number"
    opens_with_codes = column.feature.position == 0 and np.median(values) >= LONG_CODE
    is_identifier = _is_named_like_id(column) if table.named else opens_with_codes
    return "identifier" if is_identifier else None


def reason_uninformative(column: Values) -> str | None:
    if not column.is_constant:
        return None
    return "constant" if len(column.present) else "empty"


def _has_row_names(table: Table, column: Values) -> bool:
    """The nameless first column that R and pandas write."""
    nameless = table.named and column.feature.position == 0 and not table.headers[0]
    return nameless and column.is_whole and len(column.distinct) > len(column.data) / 2


def _reason_for_text(column: Values, categories: tuple[str, ...]) -> str | None:
    sample = categories[:GLANCE]
    if sum(bool(DATE.fullmatch(text)) for text in sample) >= DISTINCT_SHARE * len(sample):
        return "date or time"
    if column.problem and not _is_named_like_id(column):
        return None  # numbers with a typo among them are refused, not dropped
    unique = _is_nearly_unique(column)
    if not unique and len(categories) <= max(MANY_CATEGORIES, len(column.present) / 2):
        return None
    has_phrases = sum(" " in text for text in sample) > len(sample) / 2
    return "identifier" if unique and not has_phrases else "free text"


def _is_nearly_unique(column: Values) -> bool:
    if column.repeats_early:
        return False
    rows = len(column.present)
    return rows >= FEWEST_ROWS and len(column.distinct) >= DISTINCT_SHARE * rows


def _is_named_like_id(column: Values) -> bool:
    # 'PassengerId' and 'passenger_id' both become 'passenger id'.
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[_.:\-]", " ", column.name)
    return ID_NAMES.fullmatch(folded(words)) is not None
