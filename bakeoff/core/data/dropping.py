"""Recognises columns that would leak the label or teach nothing, and those that hold sentences."""

import re

import numpy as np

from bakeoff.core.data.numerals import DATE
from bakeoff.core.data.pooling import EMAIL, is_many_valued
from bakeoff.core.data.spellings import folded
from bakeoff.core.data.table import Table
from bakeoff.core.data.values import GLANCE, Values

FEWEST_ROWS = 10
DISTINCT_SHARE = 0.9
LONG_CODE = 100_000
MANY_CATEGORIES = 20
THIN, VERY_THIN = 0.2, 0.05  # shares of a column's cells that are filled
SHORT_SENTENCE, LONG_SENTENCE = 3, 8  # words
ID_NAMES = re.compile(
    r"(?:.* )?(?:id|idx|uuid|serial)(?: .*)?|(?:unnamed|index level) \d+|#|编号|序号"
    r"|(?:.* )?(?:no|nr|number|key|code)|index|(?:row|obs|case|sample|record|user|customer|patient)"
    r" ?(?:id|names?|num)?"
)
PERSONAL_NAMES = re.compile(r"(?:.* )?(?:(?:sur|user|full)?names?|address|street)(?: line)? ?\d?")


def words_of(name: str) -> str:
    """'PassengerId' and 'passenger_id' both become 'passenger id'."""
    return folded(re.sub(r"(?<=[a-z])(?=[A-Z])|[_.:\-]", " ", name))


def reason_to_drop(table: Table, column: Values) -> str | None:
    if reason := reason_uninformative(column):
        return reason
    if _has_row_names(table, column):
        return "row name"
    if column.is_words and _holds_dates(column):
        return "date or time"
    if is_nearly_empty(table, column):
        return "nearly empty"
    if column.is_words:
        return _reason_for_words(column)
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


def has_own_name(table: Table, column: Values) -> bool:
    header = table.headers[column.feature.position]
    return bool(header) and not header.startswith("Unnamed: ")  # as pandas calls a nameless one


def is_nearly_empty(table: Table, column: Values) -> bool:
    """Side notes, or cells that spilt over from their neighbours. A rare measurement is neither."""
    if len(column.glance) >= min(GLANCE, len(table)) / 2:
        return False
    filled = len(column.present)
    nameless = table.named and not has_own_name(table, column)
    if nameless or (column.is_words and len(column.distinct) > filled / 2):
        return filled < THIN * len(table)
    return not filled or (column.is_words and filled < VERY_THIN * len(table))


def holds_sentences(column: Values) -> bool:
    """Whether many different texts read as prose, and not as names, addresses or codes."""
    if not column.is_words or not (is_many_valued(column) or _is_nearly_unique(column)):
        return False
    if _is_named_like_id(column) or PERSONAL_NAMES.fullmatch(words_of(column.name)):
        return False
    texts = [text.split() for text in column.examples]
    words = [word for text in texts for word in text if any(map(str.isalpha, word))]
    if len(words) >= LONG_SENTENCE * len(texts):
        return True
    # Names have capitals, and nearly every address has a number.
    capitals = sum(word[0].isupper() or word[0].isdigit() for word in words)
    numbered = sum(any(word[0].isdigit() for word in text) for text in texts)
    return (
        len(words) >= SHORT_SENTENCE * len(texts)
        and capitals < len(words) / 2
        and numbered < DISTINCT_SHARE * len(texts)
    )


def _has_row_names(table: Table, column: Values) -> bool:
    """The nameless first column that R and pandas write."""
    nameless = table.named and column.feature.position == 0 and not table.headers[0]
    return nameless and column.is_whole and len(column.distinct) > len(column.data) / 2


def _reason_for_words(column: Values) -> str | None:
    if column.problem and not _is_named_like_id(column):
        return None  # numbers with a typo among them are refused, not dropped
    examples = column.examples
    if sum(" " not in text and bool(EMAIL.search(text)) for text in examples) > len(examples) / 2:
        return "identifier"
    unique = _is_nearly_unique(column)
    if not unique and not column.has_more_than(max(MANY_CATEGORIES, len(column.present) / 2)):
        return None
    has_phrases = sum(" " in text for text in examples) > len(examples) / 2
    return "identifier" if unique and not has_phrases else "free text"


def _holds_dates(column: Values) -> bool:
    dates = sum(bool(DATE.fullmatch(text)) for text in column.examples)
    return dates >= DISTINCT_SHARE * len(column.examples)


def _is_nearly_unique(column: Values) -> bool:
    if column.repeats_early:
        return False
    rows = len(column.present)
    return rows >= FEWEST_ROWS and len(column.distinct) >= DISTINCT_SHARE * rows


def _is_named_like_id(column: Values) -> bool:
    return ID_NAMES.fullmatch(words_of(column.name)) is not None
