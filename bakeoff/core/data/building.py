"""A table and the options in, a dataset out."""

from collections import defaultdict
from functools import cache

import numpy as np

from bakeoff.core.contract.errors import InputError, counted
from bakeoff.core.data.cells import Cells
from bakeoff.core.data.classes import LEFT_OUT, choose_classes, dropped_row_notes
from bakeoff.core.data.dataset import Dataset, Schema, in_brief
from bakeoff.core.data.features import select
from bakeoff.core.data.in_memory import column_from
from bakeoff.core.data.label import guess_label, refuse_measurement
from bakeoff.core.data.roles import Roles
from bakeoff.core.data.sparse_rows import large_and_sparse, select_sparse
from bakeoff.core.data.table import Table
from bakeoff.core.data.values import Values
from bakeoff.core.results.options import Options

MOST_NAMED = 200  # columns dropped for one reason; more are only counted


def build_dataset(table: Table, options: Options, *, need_two_classes: bool = True) -> Dataset:
    if len(table.columns) < 2:
        raise InputError(
            f"{table.name} has one column, and a label and a feature are needed"
            + ("; is its --separator unusual?" if table.line_word == "line" else "")
        )
    cells, roles = Cells(table, options), Roles.of(table, options)
    matrix, positions = large_and_sparse(table, roles), range(len(table.columns))

    @cache
    def column(at: int) -> Values:
        return cells.values(at, categorical=at in roles.categorical)

    if roles.target is None:
        free = [at for at in positions if at not in roles.flags and at not in table.unused]
        label, by_place = guess_label(table, [column(at) for at in free])
    else:
        label, by_place = column(roles.target), False
    target = label.feature.position
    if target in roles.flags:
        raise InputError(f"'{label.name}' is the label, so it cannot be in {roles.flags[target]}")
    if target not in roles.categorical and not options.classes:
        refuse_measurement(table, label.checked())
    label = cells.as_label(label)
    classes = choose_classes(table, label, options)
    if need_two_classes and len(classes.names) < 2:
        raise InputError(
            f"{table.name}: '{label.name}' has only the class '{classes.names[0]}'; two are needed"
        )
    rows = classes.y != LEFT_OUT

    if matrix is None:
        chosen = select(cells, [column(at) for at in positions if at != target], roles, rows)
    else:
        chosen = select_sparse(table, matrix, roles, rows, options)
    schema = Schema(
        features=tuple(chosen.features),
        target=label.name,
        target_position=target,
        classes=classes.names,
        width=len(positions),
        named=table.named,
        merged_classes=classes.merged,
        omitted_classes=classes.omitted,
        missing=options.missing,
        exact_text=options.exact_text,
        points_may_group=table.points_may_group if cells.marks.any_known else None,
        sparse=matrix is not None,
    )
    row_notes = dropped_row_notes(table, classes.y, label.gaps, classes.omitted)
    apart = [at for at in (roles.groups, roles.time) if at is not None]
    for name, level in table.index.items():  # no feature, but it may name subjects or times
        if name not in table.names:
            chosen.left_out[name] = column_from(name, level)[rows]
    return Dataset(
        table.name,
        schema,
        chosen.X,
        classes.y if rows.all() else classes.y[rows],
        table.reading,
        _counted_if_many(chosen.dropped),
        [*table.notes, *row_notes, *label.notes, *in_brief(chosen.notes)],
        rows=None if rows.all() else np.flatnonzero(rows),
        texts=chosen.texts,
        aside=chosen.aside | {table.names[at]: cells.aside(column(at), rows) for at in apart},
        left_out=chosen.left_out,
        groups_column=None if roles.groups is None else table.names[roles.groups],
        time_column=None if roles.time is None else table.names[roles.time],
        label_by_place=by_place,
    )


def _counted_if_many(dropped: dict[str, str]) -> dict[str, str]:
    by_reason = defaultdict(list)
    for name, reason in dropped.items():
        by_reason[reason].append(name)
    many = {reason: names for reason, names in by_reason.items() if len(names) > MOST_NAMED}
    return {name: reason for name, reason in dropped.items() if reason not in many} | {
        f"{names[0]} and {counted(len(names) - 1, 'other column')}": reason
        for reason, names in many.items()
    }
