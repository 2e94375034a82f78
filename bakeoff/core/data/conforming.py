"""Reads a second table with the columns, categories and classes of the first."""

import msgspec
import numpy as np

from bakeoff.core.contract.errors import InputError, counted, listed
from bakeoff.core.data.cells import Cells
from bakeoff.core.data.classes import LEFT_OUT, class_numbers, dropped_row_notes
from bakeoff.core.data.dataset import Dataset, Feature, Schema
from bakeoff.core.data.spellings import Lookup
from bakeoff.core.data.table import Table
from bakeoff.core.data.values import side_by_side
from bakeoff.core.numeric.arrays import Floats, Ints
from bakeoff.core.results.options import Options

UNSEEN = -1.0


def conform(table: Table, schema: Schema, options: Options, *, labelled: bool) -> Dataset:
    """Unless it is `labelled`, every row is kept, and has the class LEFT_OUT."""
    cells = Cells(table, as_in_training(options, schema))
    locate = _by_name if table.named and schema.named else _by_position
    positions, target = locate(table, schema)
    notes = list(table.notes)
    X = side_by_side(
        [
            _feature(cells, position, feature, notes)
            for position, feature in zip(positions, schema.features, strict=True)
        ]
    )
    if not labelled:
        return Dataset(table.name, schema, X, np.full(len(X), LEFT_OUT), notes=notes)
    if target is None:
        raise InputError(f"{table.name} has no label column '{schema.target}' to test against")
    y = _labels(cells, target, schema, notes)
    rows = y != LEFT_OUT
    if not rows.any():
        raise InputError(f"{table.name} has no row of the classes {listed(schema.classes)}")
    data = Dataset(table.name, schema, X, y, notes=notes)
    return data if rows.all() else data.take(np.flatnonzero(rows))


def as_in_training(options: Options, schema: Schema) -> Options:
    return msgspec.structs.replace(
        options,
        missing=options.missing or schema.missing,
        exact_text=options.exact_text or schema.exact_text,
    )


def _by_name(table: Table, schema: Schema) -> tuple[list[int], int | None]:
    exact = {name: at for at, name in enumerate(table.names)}
    wanted = {feature.name for feature in schema.features}
    positions, absent = [], []
    for feature in schema.features:
        at = exact[feature.name] if feature.name in exact else table.locate(feature.name)
        # A column 'a' cannot stand in for 'A' when both are features.
        if at is None or (table.names[at] != feature.name and table.names[at] in wanted):
            absent.append(f"'{feature.name}'")
        else:
            positions.append(at)
    if absent:
        raise InputError(
            f"{table.name} has no column {listed(absent)}; its columns are {listed(table.names)}"
        )
    target = table.locate(schema.target) if table.label is None else table.label
    return positions, None if target in positions else target


def _by_position(table: Table, schema: Schema) -> tuple[list[int], int | None]:
    others = [at for at in range(len(table.columns)) if at != table.label]
    positions = [feature.position for feature in schema.features]
    if len(others) == schema.width and table.label is None:
        return positions, schema.target_position
    if len(others) == schema.width - 1:
        return [others[at - (at > schema.target_position)] for at in positions], table.label
    if len(others) == len(positions):
        return others, table.label
    raise InputError(
        f"{table.name} has {counted(len(table.columns), 'column')}, but the training data had "
        f"{schema.width}, with the features {listed(feature.name for feature in schema.features)}"
    )


def _feature(cells: Cells, position: int, feature: Feature, notes: list[str]) -> Floats:
    if feature.categories is None:
        values = cells.numbers(position, feature.decimal).checked()
        if values.feature.unit and feature.unit and values.feature.unit != feature.unit:
            raise InputError(
                f"{cells.table.name}: '{feature.name}' is in {values.feature.unit}, "
                f"but was in {feature.unit} in training"
            )
        data = values.data
        notes += values.notes
    else:
        data, unseen = _recode(cells, position, feature.categories, feature.decimal)
        if unseen:
            notes.append(f"'{feature.name}' has categories not seen in training: {listed(unseen)}.")
    if np.isnan(data).all():
        notes.append(f"'{feature.name}' has no values in {cells.table.name}.")
    return data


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
    texts = cells.named_cells(position, mark)
    lookup = Lookup(known, exact=cells.options.exact_text)
    missing = cells.missing(texts.spellings)

    def recoded(spelling: str) -> float:
        found = lookup.find(spelling)
        return found if found is not None else np.nan if spelling in missing else UNSEEN

    data = np.array([recoded(spelling) for spelling in texts.spellings], float)[texts.codes]
    unseen = dict.fromkeys(texts.codes[data == UNSEEN].tolist())
    return data, [texts.spellings[code] for code in unseen]
