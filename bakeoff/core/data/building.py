"""A table and the options in, a dataset out."""

from collections.abc import Container

from bakeoff.core.contract.errors import InputError
from bakeoff.core.data.cells import Cells
from bakeoff.core.data.classes import LEFT_OUT, choose_classes, dropped_row_notes
from bakeoff.core.data.dataset import Dataset, Schema, no_feature_left
from bakeoff.core.data.dropping import reason_to_drop, reason_uninformative
from bakeoff.core.data.label import guess_label, refuse_measurement
from bakeoff.core.data.limits import check_size
from bakeoff.core.data.table import Column, Table
from bakeoff.core.data.values import Values, side_by_side
from bakeoff.core.numeric.arrays import Bools
from bakeoff.core.results.options import Options


def build_dataset(table: Table, options: Options, *, need_two_classes: bool = True) -> Dataset:
    if len(table.columns) < 2:
        raise InputError(
            f"{table.name} has one column, and a label and a feature are needed"
            + ("; is its --separator unusual?" if table.line_word == "line" else "")
        )
    cells = Cells(table, options)
    categorical = {table.find(name) for name in options.categorical}
    columns = [cells.values(at, categorical=at in categorical) for at in range(len(table.columns))]
    chosen = list(dict.fromkeys(table.find(name) for name in options.features))
    unwanted = {table.find(name) for name in options.drop}
    groups, time = (None if r is None else table.find(r) for r in (options.groups, options.time))
    flags = {at: flag for at, flag in ((groups, "--groups"), (time, "--time")) if at is not None}
    aside = set(flags)
    flags |= dict.fromkeys(chosen, "--features") | dict.fromkeys(unwanted, "--drop")

    label = cells.settled(_label(table, columns, options, excluded=flags))
    target = label.feature.position
    if target in flags:
        raise InputError(f"'{label.name}' is the label, so it cannot be in {flags[target]}")
    if target not in categorical and not options.classes:
        refuse_measurement(table, label.checked())
    if label.feature.unit:  # the classes 2D and 3D are not numbers
        label = cells.categories(target)
    classes = choose_classes(table, label.checked(), options)
    if need_two_classes and len(classes.names) < 2:
        raise InputError(
            f"{table.name}: '{label.name}' has only the class '{classes.names[0]}'; two are needed"
        )
    rows = classes.y != LEFT_OUT

    dropped = {}
    for at, column in enumerate(columns):
        if at == target or flags.get(at) == "--features":
            continue
        if at in flags:
            dropped[column.name] = f"named in {flags[at]}"
        elif chosen:
            dropped[column.name] = "not in --features"
        elif reason := _reason_to_drop(table, column, rows, insisted=at in categorical):
            dropped[column.name] = reason
            if reason not in ("constant", "empty"):
                aside.add(at)
    order = chosen or [at for at in range(len(columns)) if at != target]
    features = [
        _feature(cells, columns[at], rows) for at in order if table.names[at] not in dropped
    ]
    if not features:
        raise no_feature_left(table.name, dropped)
    y = classes.y if rows.all() else classes.y[rows]
    _check_encoded_size(table, features, len(y))

    schema = Schema(
        features=tuple(column.feature for column in features),
        target=label.name,
        target_position=target,
        classes=classes.names,
        width=len(columns),
        named=table.named,
        merged_classes=classes.merged,
        omitted_classes=classes.omitted,
        missing=options.missing,
        exact_text=options.exact_text,
    )
    notes = [
        *table.notes,
        *dropped_row_notes(table, classes.y, label.gaps, classes.omitted),
        *(note for column in (label, *features) for note in column.notes),
    ]
    X = side_by_side([column.data for column in features])
    return Dataset(
        table.name,
        schema,
        X,
        y,
        table.reading,
        dropped,
        notes,
        aside={table.names[at]: _aside(table, columns[at], rows) for at in sorted(aside)},
        groups_column=None if groups is None else table.names[groups],
        time_column=None if time is None else table.names[time],
    )


def _aside(table: Table, column: Values, rows: Bools) -> Column:
    """Numbers as they were read, and words as they were written."""
    cells = table.columns[column.feature.position] if column.is_text else column.data
    return cells if rows.all() else cells[rows]


def _label(
    table: Table, columns: list[Values], options: Options, excluded: Container[int]
) -> Values:
    if options.target is not None:
        return columns[table.find(options.target)]
    if table.label is not None:
        return columns[table.label]
    return guess_label(table, [c for c in columns if c.feature.position not in excluded])


def _reason_to_drop(table: Table, column: Values, rows: Bools, *, insisted: bool) -> str | None:
    # Row numbers show best in the whole table, and a constant only in the rows that are used.
    reason = None if insisted else reason_to_drop(table, column)
    return reason or reason_uninformative(column.of_rows(rows))


def _feature(cells: Cells, column: Values, rows: Bools) -> Values:
    used = cells.settled(column).checked().of_rows(rows)
    if used.is_text:
        return used if rows.all() else used.as_categories()
    if refusal := cells.ambiguity(column.feature.position):
        raise InputError(refusal)
    return used


def _check_encoded_size(table: Table, features: list[Values], rows: int) -> None:
    widths = {column.name: len(column.feature.categories or "1") for column in features}
    widest = max(widths, key=widths.__getitem__)
    cure = f" once encoded; --drop '{widest}', which has {widths[widest]:,} categories"
    check_size(table.name, rows, sum(widths.values()), cure if widths[widest] > 2 else "")
