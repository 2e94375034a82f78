"""Finds the features and the label of a first table among the columns of a second."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bakeoff.core.contract.errors import InputError, counted, listed
from bakeoff.core.data.dataset import Feature, Schema
from bakeoff.core.data.table import Table

MOSTLY, HARDLY = 0.5, 0.1  # shares of a column's values that lie outside what training saw
FEW_ROWS = 5  # so few may be odd on purpose, and do not outweigh a header
WIDEST_REORDERED = 100  # columns; trying each feature in each takes their square


class Match(NamedTuple):
    positions: list[int]  # of each feature
    target: int | None
    by_name: bool
    notes: list[str]
    certain: bool = False  # the values cannot overrule it


def match(table: Table, schema: Schema) -> Match:
    if table.named and schema.named:
        return Match(
            *_by_name(table, schema), by_name=True, notes=[], certain=len(table) < FEW_ROWS
        )
    positions, target = _by_place(table, schema)
    if not (table.named or schema.named) and positions == [f.position for f in schema.features]:
        return Match(positions, target, by_name=False, notes=[])  # place is all that either has
    pairs = listed(
        f"'{feature.name}' is {_called(table, at)}"
        for feature, at in zip(schema.features, positions, strict=True)
    )
    note = f"Matched the columns of {table.name} by place: {pairs}."
    return Match(positions, target, by_name=False, notes=[note])


def refuse_another_order(
    table: Table,
    schema: Schema,
    found: Match,
    misfits: list[int],
    outside: Callable[[Feature, int], float],
) -> None:
    """Refuse if the features that do not fit their columns would all fit in another order.

    `outside` gives the share of a column's values that a feature never had in training.
    """
    columns = found.positions if found.by_name else list(range(len(table.columns)))
    if len(misfits) < 2 or len(columns) > WIDEST_REORDERED or found.certain:
        return
    from scipy.optimize import linear_sum_assignment

    shares = np.array([[outside(feature, at) for at in columns] for feature in schema.features])
    moved = np.not_equal.outer(found.positions, columns)
    shares = np.where(np.isnan(shares), moved, shares)  # an empty column fits only where it is
    features, best = linear_sum_assignment(shares + 1e-6 * moved)
    if shares[features, best].max() <= MOSTLY and shares[misfits, best[misfits]].max() <= HARDLY:
        pairs = listed(
            f"{_called(table, columns[best[at]])} fits '{schema.features[at].name}'"
            for at in misfits
        )
        cure = "correct its header" if found.by_name else "put them in the training data's order"
        raise InputError(
            f"{table.name} seems to have its columns in another order: {pairs}; {cure}"
        )


def _called(table: Table, position: int) -> str:
    return f"'{table.names[position]}'" if table.named else f"column {position + 1}"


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


def _by_place(table: Table, schema: Schema) -> tuple[list[int], int | None]:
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
