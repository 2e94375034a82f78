"""Picks the features among a table's columns, and sets them side by side."""

from dataclasses import dataclass, field

import msgspec
import numpy as np
from numpy.typing import NDArray

from bakeoff.core.contract.errors import InputError
from bakeoff.core.data.cells import Cells
from bakeoff.core.data.dataset import Feature, no_feature_left
from bakeoff.core.data.dropping import holds_sentences, reason_to_drop, reason_uninformative
from bakeoff.core.data.limits import check_size
from bakeoff.core.data.pooling import pooled
from bakeoff.core.data.ranges import rough_range
from bakeoff.core.data.roles import Roles
from bakeoff.core.data.table import Column
from bakeoff.core.data.values import Values, side_by_side
from bakeoff.core.numeric.arrays import Bools, Floats, Sparse

ALL_RARE = "rare values"  # why a column is dropped when pooling leaves it constant


@dataclass
class Selection:
    """A dataset's features. The fields mean what they do there."""

    features: list[Feature]
    X: Floats | Sparse
    dropped: dict[str, str]
    notes: list[str]
    texts: dict[int, NDArray[np.object_]] = field(default_factory=dict)
    aside: dict[str, Column] = field(default_factory=dict)
    left_out: dict[str, Column] = field(default_factory=dict)


def select(cells: Cells, columns: list[Values], roles: Roles, rows: Bools) -> Selection:
    """`columns` are all but the label."""
    used: dict[int, Values] = {}
    dropped, aside, left_out = {}, {}, {}
    for column in columns:
        at = column.feature.position
        if reason := roles.reason_to_drop(at):
            dropped[column.name] = reason
            if at not in (roles.groups, roles.time) and column.is_whole:
                left_out[column.name] = cells.aside(column, rows)
        elif isinstance(feature := _feature(cells, column, roles, rows), str):
            dropped[column.name] = feature
            if feature not in ("constant", "empty", "nearly empty"):
                aside[column.name] = cells.aside(column, rows)
        else:
            used[at] = feature
            if feature.feature.pooled:
                aside[column.name] = cells.aside(column, rows)
    if not used:
        raise no_feature_left(cells.table.name, dropped)
    features = [used[at] for at in roles.chosen or used if at in used]
    check_size(cells.table.name, len(features[0].data), len(features))
    return Selection(
        [column.feature for column in features],
        side_by_side([column.data for column in features]),
        dropped,
        [note for column in features for note in column.notes],
        {at: column.texts for at, column in enumerate(features) if column.texts is not None},
        aside,
        left_out,
    )


def _feature(cells: Cells, column: Values, roles: Roles, rows: Bools) -> Values | str:
    """The column as a feature of the rows in use, or the reason to drop it."""
    at = column.feature.position
    chosen, categorical = at in roles.chosen, at in roles.categorical
    if at in cells.table.unused and not chosen:
        return cells.table.unused[at]
    # Row numbers show best in the whole table, and a constant only in the rows that are used.
    reason = None if categorical else reason_to_drop(cells.table, column)
    may_be_text = not categorical and (chosen or reason in (None, "free text"))
    if may_be_text and (holds_sentences(column) or (chosen and reason == "free text")):
        return cells.sentences(at, rows)
    if not chosen and (reason := reason or reason_uninformative(column.of_rows(rows))):
        return reason
    used = cells.settled(column).checked().of_rows(rows)
    if used.is_words:
        used = used if rows.all() else used.as_categories()
        used = used if categorical else pooled(used)
        return ALL_RARE if used.is_constant and not chosen else used
    if refusal := cells.ambiguity(at):
        raise InputError(refusal)
    used.feature = msgspec.structs.replace(used.feature, span=rough_range(used.data))
    return used
