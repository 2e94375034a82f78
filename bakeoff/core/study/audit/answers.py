"""Columns that give the answer away: the label under other names, or in their gaps."""

import numpy as np

from bakeoff.core.data.dataset import Dataset
from bakeoff.core.data.table import Column
from bakeoff.core.numeric.arrays import Bools, Floats, Ints
from bakeoff.core.study.audit.columns import (
    MISSING,
    cells,
    codes_of,
    column_of,
    combinations,
    distinct,
    keeping_labels,
    may_name,
    scattered,
)
from bakeoff.core.study.audit.hashes import hashes
from bakeoff.core.study.audit.names import Naming, naming_of

FEWEST_ROWS = 30  # in fewer, a column may match the label by luck or by design
ROWS_A_VALUE = 10
FEW_VALUES = 10
STRAY_GAPS = 0.1  # of the rows on the smaller side

RENAMED, GAPS = "the label under other names", "its gaps are the label"


def find_answers(data: Dataset) -> dict[str, str]:
    """The name of each such feature, and the reason to drop it."""
    sizes = np.bincount(data.y)
    if len(data.y) < FEWEST_ROWS or len(data.y) - sizes.max() < ROWS_A_VALUE:
        return {}
    rows = scattered(len(data.y))
    columns, sample = cells(data, rows)
    reasons = {}
    for at in columns[_may_be_answers(sample, data.y[rows])].tolist():
        name = data.schema.features[at].name
        column = column_of(data, name)
        codes = codes_of(column, data)
        if _gaps_are_label(codes == MISSING, data.y):
            reasons[name] = GAPS
        elif _values_are_label(codes, data.y, _most_values(name, column, len(sizes))):
            reasons[name] = RENAMED
    return {} if reasons and _is_truth_table(data, sample) else reasons


def _may_be_answers(sample: Floats, y: Ints) -> Bools:
    """A quick look at all columns at once."""
    gaps, sizes = np.isnan(sample), np.bincount(y)
    gappy = np.flatnonzero(gaps.any(axis=0))
    chosen = np.zeros(sample.shape[1], dtype=bool)
    for label in np.flatnonzero(sizes) if len(gappy) else ():
        share = gaps[y == label][:, gappy].mean(axis=0)
        chosen[gappy] |= abs(share - gaps[y != label][:, gappy].mean(axis=0)) > 0.5
    most = max(FEW_VALUES, 3 * len(sizes)) + 1
    few = np.flatnonzero(distinct(sample[: 10 * most]) <= most)
    chosen[keeping_labels(sample, y, few, strays=0)] = True
    return chosen


def _gaps_are_label(gaps: Bools, y: Ints) -> bool:
    """Whether one class has the gaps, or all the values."""
    sizes = np.bincount(y)
    smaller = np.minimum(sizes, len(y) - sizes)
    strays = sizes + gaps.sum() - 2 * np.bincount(y[gaps], minlength=len(sizes))
    strays = np.minimum(strays, len(y) - strays)
    return bool(((smaller >= ROWS_A_VALUE) & (strays <= STRAY_GAPS * smaller)).any())


def _most_values(name: str, column: Column, classes: int) -> int:
    """With more values, fractions are a measurement, and patients are subjects."""
    is_subject = naming_of(name) in (Naming.SUBJECT, Naming.SUBJECT_OR_KIND)
    return classes if is_subject or not may_name(column) else max(FEW_VALUES, 3 * classes)


def _values_are_label(codes: Ints, y: Ints, most: int) -> bool:
    """Whether there are few values, and each gives one class."""
    present = codes != MISSING
    codes, y = codes[present], y[present]
    values = int(distinct(codes))
    if present.mean() < 0.5 or distinct(y) < 2 or values > min(most, len(y) / ROWS_A_VALUE):
        return False
    return int(distinct(codes * (y.max() + 1) + y)) == values


def _is_truth_table(data: Dataset, sample: Floats) -> bool:
    """Whether the rows list each combination of values once: a rule may then use one column."""
    rows = len(data.y)
    return combinations(sample) == rows and int(distinct(hashes(data))) == rows
