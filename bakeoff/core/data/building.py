"""A table and the options in, a dataset out."""

import numpy as np

from bakeoff.core.contract.errors import InputError, listed
from bakeoff.core.data.cells import Cells
from bakeoff.core.data.classes import LEFT_OUT, choose_classes, dropped_row_notes
from bakeoff.core.data.dataset import Dataset, Schema
from bakeoff.core.data.dropping import FEWEST_ROWS, reason_to_drop, reason_uninformative
from bakeoff.core.data.label import guess_label, refuse_measurement
from bakeoff.core.data.limits import check_size
from bakeoff.core.data.table import Table
from bakeoff.core.data.values import GLANCE, Values, side_by_side
from bakeoff.core.numeric.arrays import Bools, Ints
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

    label = _label(table, columns, options, excluded={*chosen, *unwanted})
    target = label.feature.position
    if target in chosen or target in unwanted:
        flag = "--features" if target in chosen else "--drop"
        raise InputError(f"'{label.name}' is the label, so it cannot be in {flag}")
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
        if at in unwanted:
            dropped[column.name] = "named in --drop"
        elif at == target:
            continue
        elif chosen:
            if at not in chosen:
                dropped[column.name] = "not in --features"
        elif reason := _reason_to_drop(table, column, rows, insisted=at in categorical):
            dropped[column.name] = reason
    order = chosen or [at for at in range(len(columns)) if at != target]
    features = [
        _feature(cells, columns[at], rows) for at in order if table.names[at] not in dropped
    ]
    if not features:
        reasons = listed(f"'{name}' ({reason})" for name, reason in dropped.items())
        raise InputError(f"{table.name}: no feature is left without {reasons}; see --features")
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
        *(
            f"'{column.name}' is the label under other names; --drop it for a fair comparison."
            for column in features
            if _repeats_label(column, y, len(classes.names))
        ),
    ]
    X = side_by_side([column.data for column in features])
    return Dataset(table.name, schema, X, y, table.reading, dropped, notes)


def _label(table: Table, columns: list[Values], options: Options, excluded: set[int]) -> Values:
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
    used = column.checked().of_rows(rows)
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


def _repeats_label(column: Values, y: Ints, classes: int) -> bool:
    if len(y) < FEWEST_ROWS * classes or column.distinct_at_a_glance > classes:
        return False
    value_of_class = np.empty(classes)
    for rows in (slice(GLANCE), slice(None)):
        value_of_class[y[rows]] = column.data[rows]
        if (value_of_class[y[rows]] != column.data[rows]).any():
            return False
    return len(column.distinct) == classes > 1
