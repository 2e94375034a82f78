"""Keeps a large sparse table sparse: its columns are all numbers, and are handled together."""

import numpy as np

from bakeoff.core.contract.errors import InputError, counted
from bakeoff.core.data.dataset import Feature, no_feature_left
from bakeoff.core.data.features import Selection
from bakeoff.core.data.limits import MAX_CELLS, MAX_COLUMNS
from bakeoff.core.data.numerals import missing_numbers
from bakeoff.core.data.roles import Roles
from bakeoff.core.data.table import SparseColumns, Table
from bakeoff.core.numeric.arrays import Bools, Sparse
from bakeoff.core.results.options import Options

SMALL_CELLS = 1_000_000
DENSE_SHARE = 0.25


def large_and_sparse(table: Table, roles: Roles) -> Sparse | None:
    """The table's matrix, unless it is small or full enough to be read as any other table."""
    if not isinstance(table.columns, SparseColumns):
        return None
    matrix = table.columns.matrix
    rows, width = matrix.shape
    is_full = DENSE_SHARE * rows * width <= matrix.nnz and rows * width <= MAX_CELLS
    if width < MAX_COLUMNS and (rows * width <= SMALL_CELLS or is_full):
        return None
    if roles.target is None or min([roles.target, *roles.categorical]) < width:
        raise InputError(
            f"{table.name} is large and sparse, so its columns are all read as numbers, "
            "and it needs its labels beside them; none can be --target or --categorical"
        )
    return matrix


def select_sparse(
    table: Table, matrix: Sparse, roles: Roles, rows: Bools, options: Options
) -> Selection:
    in_use = np.repeat(rows, np.diff(matrix.indptr))
    filled = np.bincount(matrix.indices[in_use], minlength=matrix.shape[1]) > 0
    dropped = {}
    for at, is_filled in enumerate(filled.tolist()):
        if reason := roles.reason_to_drop(at):
            dropped[table.names[at]] = reason
        elif not (is_filled or roles.chosen):
            dropped[table.names[at]] = "constant"
    kept = [at for at in roles.chosen or range(len(filled)) if table.names[at] not in dropped]
    if not kept:
        raise no_feature_left(table.name, dropped)
    X, notes = sparse_features(table, matrix, kept, options)
    X = X if rows.all() else X[np.flatnonzero(rows)]
    return Selection([Feature(table.names[at], at) for at in kept], X, dropped, notes)


def sparse_features(
    table: Table, matrix: Sparse, columns: list[int], options: Options
) -> tuple[Sparse, list[str]]:
    """A copy of these columns, as a dataset holds them, and a note if any value was missing."""
    X = matrix[:, columns]
    gaps = np.isnan(X.data) | np.isin(X.data, missing_numbers(options.missing))
    X.data[gaps] = 0
    if np.isinf(X.data).any():
        row = int(np.searchsorted(X.indptr, np.isinf(X.data).argmax(), side="right")) - 1
        raise InputError(f"{table.name}, {table.place([row])}: a value is infinite; correct it")
    X.eliminate_zeros()
    X.sort_indices()
    count = int(gaps.sum())
    return X, [f"Read {counted(count, 'missing value')} in {table.name} as 0."] if count else []
