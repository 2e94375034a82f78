"""Chooses the label column, if one stands out by its name, the file's name, its place and shape."""

import re
from collections.abc import Mapping
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from bakeoff.core.contract.errors import InputError, counted, listed
from bakeoff.core.data.dropping import (
    has_own_name,
    holds_sentences,
    is_nearly_empty,
    reason_to_drop,
    words_of,
)
from bakeoff.core.data.table import Table
from bakeoff.core.data.values import Values

SURE_NAMES = re.compile(r"(?:class |target |true )?(?:labels?|targets?)(?: name| class)?|标签")
LIKELY_NAMES = re.compile(
    r"class(?:es|e| name)?|clase|klasse|species|esp[eé]cie|variety|diagnosis|outcome|survived"
    r"|churn|r[oó]tulo|etiqueta|类别"
)
# As often a property of the row, like a passenger's class, as the thing to predict.
DOUBTFUL_NAMES = re.compile(r"classe?|clase|klasse|类别|y|attrition|fraud|spam|sentiment")
HINTS = re.compile(
    r"type|kind|category|status|result|response|decision|choice|default|risk|quality"
    r"|died|dead|survive|exited|approved|purchased?"
)
# These say when, where or in which part a row was recorded; being last does not make one the label.
CIRCUMSTANCES = re.compile(r"year|month|day|city|country|site|batch|fold|split|subset")
SURE, LIKELY, DOUBTFUL, HINT, IN_FILE_NAME = 12, 9, 6, 2, 4
NAMES = ((SURE_NAMES, SURE), (DOUBTFUL_NAMES, DOUBTFUL), (LIKELY_NAMES, LIKELY), (HINTS, HINT))
LAST, AT_AN_END = 5, 1
TWO_VALUES, TELLING_WORDS = 2, 3
ENOUGH, LEAD = 4, 2

MOST_NUMBERED_CLASSES = 30
MOST_GUESSED_CLASSES = 100
FEW_CLASSES = 10
UNEVEN = 5  # the most common value over the rarest, in a count


class UndecidedLabel(InputError):
    """No column stands out. The message holds no cell's value, but the descriptions do."""

    def __init__(self, message: str, descriptions: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.descriptions = dict(descriptions or {})
        self.candidates = list(self.descriptions)  # best first


class Claim(NamedTuple):
    """A column's points."""

    column: Values
    name: int
    file_name: int
    place: int
    shape: int

    @property
    def points(self) -> int:
        return self.name + self.file_name + self.place + self.shape

    @property
    def is_named(self) -> bool:
        return bool(self.name or self.file_name)


def guess_label(table: Table, columns: list[Values]) -> tuple[Values, bool]:
    """The label, and whether only its place set it above the other candidates."""
    claims = sorted(_claims(table, columns), key=lambda claim: -claim.points)
    opening = f"{table.name}: cannot tell which column is the label"
    if not claims:
        for column in columns[-1:]:
            column.checked()
        raise InputError(f"{opening}, as none looks like classes; name it with --target")
    best, *rivals = claims
    if not _stands_out(best, rivals):
        claims.sort(key=lambda claim: not claim.is_named)  # place has proved a poor guide here
        names = listed(f"'{claim.column.name}'" for claim in claims)
        raise UndecidedLabel(
            f"{opening}; name it with --target. The likeliest come first: {names}",
            {claim.column.name: _description(claim.column) for claim in claims},
        )
    return best.column, bool(rivals) and not best.is_named


def refuse_measurement(table: Table, label: Values) -> None:
    count, rows = len(label.distinct), len(label.present)
    if label.is_words:
        fits = count <= max(FEW_CLASSES, 0.9 * rows)
    elif label.is_whole:
        most = MOST_NUMBERED_CLASSES if not _counts_up(label) else rows
        fits = count <= max(FEW_CLASSES, min(most, rows / 2))
    else:
        fits = count <= max(2, min(FEW_CLASSES, rows / 2))
    if not fits:
        raise InputError(
            f"{table.name}: '{label.name}' has {count:,} different values in {rows:,} rows, so it "
            f"is {'an identifier' if label.is_words else 'a measurement'} and no label; choose "
            "another with --target, or insist with --categorical"
        )


def _stands_out(best: Claim, rivals: list[Claim]) -> bool:
    if not rivals:
        return best.is_named or best.column.is_constant or _looks_like_classes(best.column)
    contested = best.name < SURE and any(rival.name >= DOUBTFUL for rival in rivals)
    return not contested and best.points >= max(ENOUGH, rivals[0].points + LEAD)


def _claims(table: Table, columns: list[Values]) -> list[Claim]:
    """One for each column that looks like classes or is named like a label."""
    filled = [column for column in columns if not is_nearly_empty(table, column)]
    usable = {column.name: column for column in filled if not reason_to_drop(table, column)}
    first, last = next(iter(usable.values()), None), next(reversed(filled), None)
    worded = sum(column.is_words for column in usable.values())
    has_x = any(words_of(column.name) == "x" for column in columns)
    file_name = f" {words_of(PurePath(table.name).stem)} "

    claims: list[Claim] = []
    for column in columns:
        name, is_usable = words_of(column.name), column.name in usable
        fits = is_usable and _looks_like_classes(column)
        by_name = 0 if name == "y" and (has_x or not fits) else _name_points(name)
        if not (fits or by_name >= DOUBTFUL or (column is last and _is_odd(column, is_usable))):
            continue
        place = AT_AN_END if column is first or column is last else 0
        if fits and column is last and not CIRCUMSTANCES.fullmatch(name):
            is_coordinate = has_x and name == "y" and not column.is_words and len(filled) > 2
            # Without a header, only the first column can be as likely as the last.
            is_count = (table.named or any(c.place for c in claims)) and _looks_like_count(column)
            if not (is_coordinate or is_count or column.gaps.any() or _ends_empty(table, columns)):
                place = LAST
        shape = TWO_VALUES if fits and len(column.distinct) == 2 else 0
        is_telling = worded == 1 or (shape and worded == len(usable))
        if fits and column.is_words and is_telling and not table.named:
            shape = TELLING_WORDS
        in_file_name = table.named and len(name) > 2 and f" {name} " in file_name
        claims.append(Claim(column, by_name, IN_FILE_NAME * in_file_name, place, shape))
    return claims


def _is_odd(column: Values, is_usable: bool) -> bool:
    """Whether it may be a label with too few classes, or too many, to look like one."""
    many_words = is_usable and column.is_words and not holds_sentences(column)
    return (column.is_constant or many_words) and not column.problem


def _name_points(name: str) -> int:
    return next((points for names, points in NAMES if names.fullmatch(name.removeprefix("is "))), 0)


def _ends_empty(table: Table, columns: list[Values]) -> bool:
    """Whether the last column has a name and no cells, as in rows that await their labels."""
    return has_own_name(table, columns[-1]) and not len(columns[-1].present)


def _looks_like_classes(column: Values) -> bool:
    if column.has_more_than(MOST_GUESSED_CLASSES):
        return False
    count, rows = len(column.distinct), len(column.present)
    if column.is_words:
        return count <= max(3, rows / 2)
    if not column.is_whole:
        return count == 2 and rows >= 4
    if _counts_up(column):
        return count <= max(3, rows / 2 if count <= FEW_CLASSES else rows / 3)
    return count <= max(2, min(MOST_NUMBERED_CLASSES, rows / 3))


def _counts_up(column: Values) -> bool:
    """Whether whole numbers run from 0 or 1 without a gap, as numbered classes do."""
    values = column.distinct
    return len(values) > 0 and values[0] in (0, 1) and values[-1] - values[0] + 1 == len(values)


def _looks_like_count(column: Values) -> bool:
    if column.is_words or len(column.distinct) <= FEW_CLASSES:
        return False
    sizes = np.bincount(np.searchsorted(column.distinct, column.present))
    return bool(sizes.max() > UNEVEN * sizes.min())


def _description(column: Values) -> str:
    count = len(column.distinct)
    examples = [name[:20] for name in column.name_each(column.distinct[:3])] + ["..."] * (count > 3)
    return f"{counted(count, 'value')}: {', '.join(examples)}" if count else "empty"
