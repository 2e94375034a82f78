"""Test rows that the user gave: those that training has already seen are not scored."""

from dataclasses import replace

import numpy as np

from bakeoff.core.contract.errors import InputError
from bakeoff.core.data.dataset import Dataset
from bakeoff.core.data.table import Texts, as_texts
from bakeoff.core.numeric.arrays import Ints
from bakeoff.core.study.audit.columns import as_groups, column_of
from bakeoff.core.study.audit.copies import find_test_copies
from bakeoff.core.study.audit.grouping import Subjects


def screen_test(
    data: Dataset, subjects: Subjects | None, *, by_hand: bool
) -> tuple[Dataset, list[str]]:
    """The dataset with the test rows that remain, and what to say of the others."""
    test, said = data.test, []
    assert test
    rows, unseen = len(test.y), ~find_test_copies(data, test)
    if not unseen.any():
        raise InputError(
            "every test row copies a training row, so none is left to test on; "
            "use --train-only to score the training rows"
        )
    if not unseen.all():
        said.append(
            f"Not scored, as copies of training rows: {(~unseen).sum():,} of {rows:,} test rows; "
            "--split random scores them."
        )
    if subjects and (groups := _test_groups(data, test, subjects)) is not None:
        test, name = replace(test, groups=as_groups(groups)), subjects.column
        known = unseen & (groups <= subjects.groups.max())
        count = f"{known.sum():,} of {rows:,} test rows"
        if by_hand and known.any():
            unseen &= ~known
            if not unseen.any():
                raise InputError(f"{test.name} has no '{name}' that training lacks; drop --groups")
            said.append(f"Not scored, as their '{name}' is also in training: {count}.")
        elif known.any():
            said.append(
                f"In {count}, '{name}' is a subject that also trains, so new subjects may score "
                "lower; --groups leaves those rows out."
            )
    if not unseen.all():
        test = test.take(np.flatnonzero(unseen))
    return replace(data, test=test), said


def _test_groups(data: Dataset, test: Dataset, subjects: Subjects) -> Ints | None:
    """The test rows' subjects, numbered as in training and then onwards."""
    if subjects.column is None:
        return None
    try:
        ours, theirs = (as_texts(column_of(one, subjects.column)) for one in (data, test))
    except ValueError:  # the test rows have no such column
        return None
    codes = np.concatenate([ours.codes, theirs.codes + len(ours.spellings)])
    both = Texts([*ours.spellings, *theirs.spellings], codes)
    return Subjects.of(subjects.column, both, subjects.stem, data).groups[len(ours) :]
