"""The column that tells whose each row is: a patient, a speaker, a device, a customer."""

import math
import re
from operator import itemgetter

import numpy as np

from bakeoff.core.data.dataset import Dataset
from bakeoff.core.data.table import Column, Texts
from bakeoff.core.numeric.arrays import Ints
from bakeoff.core.study.audit.columns import (
    GLANCE,
    MISSING,
    cells,
    codes_of,
    column_of,
    distinct,
    firsts,
    is_whole,
    keeping_labels,
    may_name,
    other_columns,
    repeats,
    scattered,
    ties_and_breaks,
)
from bakeoff.core.study.audit.grouping import Subjects
from bakeoff.core.study.audit.hashes import hashes
from bakeoff.core.study.audit.names import Naming, naming_of
from bakeoff.core.study.audit.neighbours import share_alike
from bakeoff.core.study.audit.stems import FIELDS, STEMS, has_stems, stems_of
from bakeoff.core.study.audit.times import may_be_time

MANY = 10
FEWEST_STEMS = 5
REPEATED = 0.05  # of the rows; twice this where no name speaks for the column
MOSTLY_REPEATED = 0.45  # for a feature: about two rows a value
STRAYS = 0.1  # the share of subjects whose label may change
ALIKE = 0.25
MOST_TRIED = 100  # --features may leave out thousands of columns


def find_subjects(data: Dataset) -> Subjects | None:
    """By the column's name, else by an identifier's stem, else by the rows of each value."""
    if named := named_subjects(data):
        return named[0]
    rows = scattered(len(data.y))
    for name in other_columns(data):
        if stem := _stem(data, name, rows):
            return _subjects(data, name, stem)
    return _by_label(data, rows) or _by_likeness(data, rows)


def subjects_in(data: Dataset, name: str) -> Subjects:
    """What --groups means: the column's values or, where they hardly repeat, their stems."""
    rows, column = scattered(len(data.y)), column_of(data, name)
    stem = _stem(data, name, rows)
    if not stem and isinstance(column, Texts) and repeats(column) == 0:
        cut = {stem: stems_of(column[rows], stem) for stem in reversed(STEMS)}
        stem = next((s for s in cut if 1 < len(cut[s].spellings) < len(rows)), None)
    return _subjects(data, name, stem)


def named_subjects(data: Dataset) -> list[Subjects]:
    """The columns that are named like subjects and repeat: the surest, then the widest, first."""
    features, found = data.schema.features, []
    names = [feature.name for feature in features if not feature.text and len(features) > 1]
    for name in dict.fromkeys([*names, *other_columns(data)]):
        if (naming := naming_of(name)) is None:
            continue
        if not may_name(column := column_of(data, name)) or repeats(column) < REPEATED:
            continue
        subjects = _subjects(data, name)
        is_flag = subjects.count < MANY and subjects.largest > 0.7
        fewest = _fewest(name, naming, in_words=not _has_digits(column))
        if subjects.repeated >= REPEATED and subjects.count >= fewest and not is_flag:
            found.append(((naming, subjects.count), subjects))
    return [subjects for _, subjects in sorted(found, key=itemgetter(0))]


def _subjects(data: Dataset, name: str, stem: str | None = None) -> Subjects:
    return Subjects.of(name, column_of(data, name), stem, data)


def _fewest(name: str, naming: Naming, *, in_words: bool) -> int:
    if naming is Naming.ID or (naming is Naming.SUBJECT_OR_KIND and in_words):
        return MANY
    return 3 if name.isalpha() and not name.lower().endswith("id") else 2  # or it is yes and no


def _has_digits(column: Column) -> bool:
    return not isinstance(column, Texts) or bool(re.search(r"\d", "".join(column.spellings[:5])))


def _stem(data: Dataset, name: str, rows: Ints) -> str | None:
    """The shortest stem whose rows keep one label, or are alike."""
    column = column_of(data, name)
    if not isinstance(column, Texts) or not has_stems(column) or may_be_time(name, column):
        return None
    if repeats(column) >= REPEATED:
        return None
    sample, groups, tried = column[rows], np.zeros(len(data.y), dtype=np.int64), set()
    for stem in (*STEMS, *FIELDS):
        codes = groups[rows] = stems_of(sample, stem).codes
        count = codes.max() + 1
        if count in tried or count < max(FEWEST_STEMS, 2 * len(data.schema.classes)):
            continue
        tried.add(count)
        if len(rows) - count >= 2 * REPEATED * len(rows) ** 2 / len(data.y) and (
            _keeps_label(codes, data.y[rows]) or share_alike(data, groups, rows) > ALIKE
        ):
            return stem
    return None


def _by_label(data: Dataset, rows: Ints) -> Subjects | None:
    """A column of many values that each keep one label: words before numbers, the widest first."""
    y, tries, found = data.y[rows], len(data.schema.features), []
    for name in dict.fromkeys(
        [*list(other_columns(data))[:MOST_TRIED], *_may_keep_label(data, rows)]
    ):
        column = column_of(data, name)
        is_text = isinstance(column, Texts)
        if may_be_time(name, column) or not may_name(column[rows]) or repeats(column[rows]) == 0:
            continue
        codes = codes_of(column[rows], data)
        if distinct(codes) <= MANY or not _keeps_label(codes, y, tries):
            continue
        # In copies of a row, every column keeps its label.
        once = firsts(hashes(data.take(rows))) == np.arange(len(rows))
        if name not in data.dropped and not _keeps_label(codes[once], y[once], tries):
            continue
        subjects = _subjects(data, name)
        if subjects.repeated < (2 * REPEATED if name in data.dropped else MOSTLY_REPEATED):
            continue
        if subjects.largest < 0.25 and (is_text or not _is_measurement(data, subjects, codes, y)):
            found.append(((not is_text, subjects.count), subjects))
    return min(found, key=itemgetter(0))[1] if found else None


def _by_likeness(data: Dataset, rows: Ints) -> Subjects | None:
    """A column of many codes, such as WT07, whose rows are alike though their label changes."""
    many = [f.name for f in data.schema.features if len(f.categories or ()) > MANY]
    for name in [*list(other_columns(data))[:MOST_TRIED], *many[:MANY]]:
        column = column_of(data, name)
        if not isinstance(column, Texts) or not has_stems(column) or may_be_time(name, column):
            continue
        if repeats(column) < MOSTLY_REPEATED or (found := _subjects(data, name)).count <= MANY:
            continue
        if found.largest < 0.25 and share_alike(data, found.groups, rows) > 2 * ALIKE:
            return found
    return None


def _may_keep_label(data: Dataset, rows: Ints) -> list[str]:
    """A quick look at all features at once."""
    if len(features := data.schema.features) < 2:
        return []
    columns, sample = cells(data, rows)
    kept = np.flatnonzero(is_whole(sample[:20]) & (distinct(sample[:20]) > 2))
    kept = kept[distinct(sample[:GLANCE, kept]) > MANY]
    kept = keeping_labels(sample, data.y[rows], kept, STRAYS * _chance_of_a_break(data.y))
    kept = kept[distinct(sample[:, kept]) < len(rows) - MANY]
    return [features[at].name for at in columns[kept] if not features[at].text]


def _keeps_label(codes: Ints, y: Ints, tries: int = 1) -> bool:
    """Whether values keep their label far oftener than the luckiest of `tries` columns would."""
    codes, y = codes[codes != MISSING], y[codes != MISSING]
    if not len(y):
        return False
    ties, breaks = ties_and_breaks(codes[:, np.newaxis], y)
    expected = ties[0] * _chance_of_a_break(y)
    mixed = distinct(codes[y != y[firsts(codes)]])
    return bool(
        expected >= 14 + 1.5 * math.log(tries)
        and breaks[0] <= STRAYS * expected
        and mixed <= STRAYS * (np.bincount(codes) > 1).sum()
    )


def _chance_of_a_break(y: Ints) -> float:
    return float(1 - ((np.bincount(y) / len(y)) ** 2).sum())


def _is_measurement(data: Dataset, subjects: Subjects, codes: Ints, y: Ints) -> bool:
    """Whether the label follows the order of a column's numbers.

    So it does where subjects were numbered class by class, but their rows are then listed
    together and are alike in the other columns.
    """
    name, groups = subjects.column, subjects.groups
    labels = y[np.unique(codes, return_index=True)[1]]
    if np.mean(labels[1:] != labels[:-1]) > _chance_of_a_break(labels) / 2:
        return False
    if (np.diff(groups) < 0).any():
        return True
    names = [feature.name for feature in data.schema.features]
    but = names.index(name) if name in names else None
    return share_alike(data, groups, np.arange(len(groups)), but) < 2 * ALIKE
