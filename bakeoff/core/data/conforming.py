"""Reads a second table with the columns, categories and classes of the first."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache

import msgspec
import numpy as np

from bakeoff.core.contract.errors import InputError, counted, listed
from bakeoff.core.data.cells import Cells
from bakeoff.core.data.classes import LEFT_OUT, class_numbers, dropped_row_notes
from bakeoff.core.data.dataset import UNSEEN, Dataset, Feature, Schema, in_brief
from bakeoff.core.data.limits import check_size
from bakeoff.core.data.matching import MOSTLY, Match, match, refuse_another_order
from bakeoff.core.data.numerals import PLAIN, number_name
from bakeoff.core.data.pooling import ALWAYS_FEW, EMAIL
from bakeoff.core.data.ranges import share_outside
from bakeoff.core.data.sparse_rows import sparse_features
from bakeoff.core.data.spellings import MISSING_AMONG_NUMBERS, Lookup, missing_among
from bakeoff.core.data.table import SparseColumns, Table, Texts, as_texts, compact
from bakeoff.core.data.values import Values, side_by_side
from bakeoff.core.numeric.arrays import Floats, Ints
from bakeoff.core.results.options import Options

TRIAL_ROWS = 100


def conform(
    table: Table, schema: Schema, options: Options, *, labelled: bool, redrawn: bool = False
) -> Dataset:
    """Unless it is `labelled`, every row is kept, and has the class LEFT_OUT.

    A `redrawn` table comes from the first one's generator, so its order is right wherever it lies.
    """
    cells = Cells(
        table if schema.sparse else table.with_blanks_emptied(), as_in_training(options, schema)
    )
    found = match(table, schema)
    found = found._replace(certain=found.certain or redrawn)
    data = (_sparse_rows if schema.sparse else _dense_rows)(cells, schema, found)
    data.notes = [*table.notes, *found.notes, *in_brief(data.notes)]
    if not labelled:
        return data
    if found.target is None:
        raise InputError(f"{table.name} has no label column '{schema.target}' to test against")
    data.y = _labels(cells, found.target, schema, data.notes)
    rows = data.y != LEFT_OUT
    if not rows.any():
        raise InputError(f"{table.name} has no row of the classes {listed(schema.classes)}")
    data = data if rows.all() else data.take(np.flatnonzero(rows))
    if not isinstance(table.columns, SparseColumns):
        whole = {at for at, f in zip(found.positions, schema.features, strict=True) if not f.pooled}
        others = sorted(set(range(len(table.columns))) - whole - {found.target})
        data.aside = {table.names[at]: cells.aside(cells.values(at), rows) for at in others}
    return data


def as_in_training(options: Options, schema: Schema) -> Options:
    return msgspec.structs.replace(
        options,
        missing=options.missing or schema.missing,
        exact_text=options.exact_text or schema.exact_text,
    )


def cells_as_written(table: Table, reference: str) -> tuple[str, list[str]]:
    """The name of the column that an option means, and its cell in every row."""
    position = table.find(reference)
    column = table.columns[position]
    if isinstance(column, Texts):
        cells = [column.spellings[code] for code in column.codes.tolist()]
    else:
        cells = ["" if math.isnan(cell) else number_name(cell) for cell in column.tolist()]
    return table.names[position], cells


def _sparse_rows(cells: Cells, schema: Schema, found: Match) -> Dataset:
    from scipy.sparse import csr_array

    table, positions = cells.table, found.positions
    if isinstance(table.columns, SparseColumns):
        matrix = table.columns.matrix
    else:
        matrix = csr_array(side_by_side([cells.numbers(at).checked().data for at in positions]))
        positions = list(range(len(positions)))
    X, notes = sparse_features(table, matrix, positions, cells.options)
    return Dataset(table.name, schema, X, np.full(len(table), LEFT_OUT), notes=notes)


def _dense_rows(cells: Cells, schema: Schema, found: Match) -> Dataset:
    table, positions = cells.table, found.positions
    check_size(table.name, len(table), len(positions))
    pairs = list(zip(schema.features, positions, strict=True))
    columns = [_feature(cells, schema, feature, at).checked() for feature, at in pairs]
    notes, misfits = [], []
    for at, (feature, column) in enumerate(zip(schema.features, columns, strict=True)):
        notes += column.notes
        outside = share_outside(feature, column.data)
        if np.isnan(outside):
            notes.append(f"'{feature.name}' has no values in {table.name}.")
        elif outside > MOSTLY:
            misfits.append(at)
            if feature.span:
                notes.append(
                    f"'{feature.name}' in {table.name} lies mostly outside what training saw, "
                    f"about {feature.span[0]:,.15g} to {feature.span[1]:,.15g}."
                )
    refuse_another_order(table, schema, found, misfits, _trial(cells, schema))
    X = side_by_side([column.data for column in columns])
    texts = {at: column.texts for at, column in enumerate(columns) if column.texts is not None}
    return Dataset(table.name, schema, X, np.full(len(X), LEFT_OUT), notes=notes, texts=texts)


def _trial(cells: Cells, schema: Schema) -> Callable[[Feature, int], float]:
    """How badly a feature fits any column, judged on some of the rows."""

    @cache
    def sample() -> Cells:
        rows = slice(None, None, 1 + len(cells.table) // TRIAL_ROWS)
        columns = [compact(column[rows]) for column in cells.table.columns]
        return Cells(replace(cells.table, columns=columns, lines=None), cells.options)

    def outside(feature: Feature, position: int) -> float:
        column = _feature(sample(), schema, feature, position)
        return 1.0 if column.problem else share_outside(feature, column.data)

    return outside


def _feature(cells: Cells, schema: Schema, feature: Feature, position: int) -> Values:
    table = cells.table
    if feature.text:
        return cells.sentences(position)
    if feature.categories is not None:
        return _categories(cells, feature, feature.categories, position)
    # The training file's mark settles doubts only in a file of the same kind.
    alike = schema.points_may_group == table.points_may_group or (
        schema.points_may_group is None and feature.decimal == ","
    )
    column = cells.numbers(position, feature.decimal if alike else None)
    if column.feature.unit and feature.unit and column.feature.unit != feature.unit:
        column.problem = (
            f"{table.name}: '{feature.name}' is in {column.feature.unit}, "
            f"but was in {feature.unit} in training"
        )
    elif not alike:
        column.problem = cells.ambiguity(position) or column.problem
    return column


def _categories(cells: Cells, feature: Feature, known: tuple[str, ...], position: int) -> Values:
    data, unseen = _recode(cells, position, known, feature.decimal)
    if feature.pooled:
        return Values(feature, np.where(data == UNSEEN, len(known) - 1, data))
    if not unseen:
        return Values(feature, data)
    private = len(known) + len(unseen) > ALWAYS_FEW or any(map(EMAIL.search, unseen))
    which = counted(len(unseen), "value") if private else listed(unseen)
    note = f"'{feature.name}' has categories not seen in training: {which}."
    return Values(feature, data, notes=[note])


def _labels(cells: Cells, position: int, schema: Schema, notes: list[str]) -> Ints:
    numbers = class_numbers(schema.classes, schema.merged_classes)
    numbers |= dict.fromkeys(schema.omitted_classes, LEFT_OUT)
    data, unseen = _recode(cells, position, tuple(numbers), schema.features[0].decimal)
    if unseen:
        what = f"the class '{unseen[0]}', which is not one of {listed(numbers)}"
        raise InputError(cells.complaint(position, int((data == UNSEEN).argmax()), what))
    unlabelled = np.isnan(data)
    lookup = np.array([*numbers.values(), LEFT_OUT])
    y = lookup[np.where(unlabelled, -1, data).astype(np.int64)]
    notes += dropped_row_notes(cells.table, y, unlabelled, schema.omitted_classes)
    return y


def _recode(
    cells: Cells, position: int, known: tuple[str, ...], mark: str
) -> tuple[Floats, list[str]]:
    """Each cell's position in `known`, and the spellings not there, in order of appearance."""
    written, texts = as_texts(cells.table.columns[position]), cells.named_cells(position, mark)
    lookup = Lookup(known, exact=cells.options.exact_text)
    missing = cells.missing(texts.spellings, exact=texts.exact)
    if not cells.options.missing and all(map(PLAIN["."].fullmatch, known)):
        missing |= missing_among(texts.spellings, MISSING_AMONG_NUMBERS)

    def recoded(spelling: str, name: str) -> float:
        found = lookup.find(spelling, name) if name else None
        return found if found is not None else np.nan if name in missing else UNSEEN

    data = np.array(list(map(recoded, written.spellings, texts.spellings)), float)[texts.codes]
    unseen = dict.fromkeys(texts.codes[data == UNSEEN].tolist())
    return data, [texts.spellings[code] for code in unseen]
