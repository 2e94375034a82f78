"""Makes a table of a data frame, a dict of columns, a 2-D array or a sparse matrix."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from bakeoff.core.contract.errors import InputError
from bakeoff.core.data.limits import check_sparse_size
from bakeoff.core.data.numerals import spell_number
from bakeoff.core.data.table import Column, SparseColumns, Table, Texts
from bakeoff.core.numeric.arrays import is_sparse


def table_from(name: str, data: Any, y: Any = None, *, label: str | None = None) -> Table:
    """`y`, or else the column of `data` named `label`, is the declared label."""
    if is_sparse(data):
        return _sparse_table(name, data, y)
    headers, sources, named = _split(name, data)
    if y is not None:
        headers.append(_label_name(y))
        sources.append(y)
    columns = [column_from(*pair) for pair in zip(headers, sources, strict=True)]
    for header, column in zip(headers, columns, strict=True):
        if len(column) != len(columns[0]):
            raise InputError(
                f"{name}: '{header}' has {len(column):,} rows, "
                f"but '{headers[0]}' has {len(columns[0]):,}"
            )
        if not isinstance(column, Texts) and (infinite := np.isinf(column)).any():
            row = infinite.argmax() + 1
            raise InputError(f"{name}, row {row}: '{header}' has an infinite value")
    table = Table(name, headers, columns, "a table in memory", named)
    if _is_pandas(data):
        levels = map(data.index.get_level_values, range(data.index.nlevels))
        telling = [level for level in levels if level.name or level.dtype.kind == "M"]
        table.index = {str(level.name or "date"): level for level in telling}
    if y is not None:
        table.label = len(columns) - 1
    elif label is not None:
        table.label = table.find(label)
    return table


def column_from(header: str, source: Any) -> Column:
    if _is_pandas(source) and source.ndim == 1:
        return _series_column(source)
    if _is_foreign(source) and not hasattr(type(source), "columns"):
        return _foreign_column(source)
    array = _array(source)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise InputError(f"'{header}' must have one value a row, not the shape {array.shape}")
    if array.dtype.kind == "c":
        raise InputError(f"'{header}' holds complex numbers")
    if array.dtype.kind in "iuf":
        return array.astype(np.float64, copy=False)
    if array.dtype.kind in "UbMm":
        distinct, codes = np.unique(array, return_inverse=True)
        return Texts([cell_text(cell) for cell in distinct], codes)
    cells = array.tolist()
    if all(cell is None or type(cell) in (float, int) for cell in cells):
        return np.array(cells, dtype=np.float64)
    return Texts.of(map(cell_text, cells))


def cell_text(cell: object) -> str:
    """Any Python value as the text of a cell."""
    if isinstance(cell, str):
        return str(cell).strip()
    if isinstance(cell, Real) and not isinstance(cell, bool):
        return spell_number(float(cell))
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    return "" if cell is None else str(cell)


def _is_pandas(source: object) -> bool:
    return hasattr(source, "iloc") or type(source).__module__.startswith("pandas")


def _is_foreign(source: object) -> bool:
    """Whether it is a frame or a column of polars, Arrow or another library that narwhals knows."""
    signs = ("__arrow_c_stream__", "__arrow_c_array__", "collect_schema")
    return not _is_pandas(source) and any(hasattr(type(source), sign) for sign in signs)


def _label_name(y: object) -> str:
    return str(getattr(y, "name", None) or "label")


def _numbered(count: int) -> list[str]:
    return [f"x{number}" for number in range(1, count + 1)]


def _sparse_table(name: str, data: Any, y: Any) -> Table:
    from scipy.sparse import csr_array

    if data.ndim != 2 or data.dtype.kind == "c":
        raise InputError(f"{name} must be a matrix of real numbers, one column a feature")
    rows, width = data.shape
    check_sparse_size(name, width, data.nnz)
    matrix = csr_array(data, dtype=np.float64, copy=True)
    matrix.sum_duplicates()
    labels = [] if y is None else [column_from(_label_name(y), y)]
    if labels and len(labels[0]) != rows:
        raise InputError(f"{name} has {rows:,} rows, but there are {len(labels[0]):,} labels")
    headers = _numbered(width) + [_label_name(y)] * len(labels)
    columns = SparseColumns(matrix, labels)
    return Table(name, headers, columns, "a sparse matrix", False, width if labels else None)


def _foreign_column(source: Any) -> Column:
    import narwhals

    series = narwhals.from_native(source, series_only=True, pass_through=True)
    if not isinstance(series, narwhals.Series):
        return column_from("", np.asarray(source))
    if series.dtype.is_numeric():
        return np.asarray(series.cast(narwhals.Float64).to_numpy(), dtype=np.float64)
    categorical = series.dtype in (narwhals.Categorical, narwhals.Enum)
    return Texts.of(map(cell_text, series.to_list()), categorical=categorical)


def _series_column(source: Any) -> Column:
    import pandas as pd

    series = pd.Series(source)
    if series.dtype.kind in "iuf":
        return series.to_numpy(dtype=np.float64, na_value=np.nan)
    if series.dtype.kind == "c":
        raise InputError(f"'{series.name}' holds complex numbers")
    if series.dtype == object:  # cells may be lists, which cannot be hashed
        series = series.map(cell_text, na_action="ignore")
    codes, distinct = series.factorize()
    spellings = [cell_text(cell) for cell in distinct]
    categorical = isinstance(series.dtype, pd.CategoricalDtype)
    return Texts([*spellings, ""], np.where(codes < 0, len(spellings), codes), categorical)


def _array(source: Any) -> np.ndarray[Any, Any]:
    if hasattr(source, "fill_value") and np.ma.isMaskedArray(source):  # np.ma is slow to import
        return np.where(np.ma.getmaskarray(source), np.array(None), source.data)
    # Left to itself, NumPy would turn a list of numbers and words into words.
    return (
        np.array(source, dtype=object) if isinstance(source, list | tuple) else np.asarray(source)
    )


def _split(name: str, data: Any) -> tuple[list[str], list[Any], bool]:
    """Headers, columns, and whether the headers are the data's own."""
    if isinstance(data, Mapping):
        return [str(key) for key in data], list(data.values()), True
    if _is_pandas(data) and data.ndim == 2:
        columns = [column for _, column in data.items()]
        if list(data.columns) != list(range(len(columns))):
            return [str(key) for key in data.columns], columns, True
    elif _is_foreign(data) and hasattr(type(data), "columns"):
        import narwhals

        frame = narwhals.from_native(data)
        frame = frame.collect() if isinstance(frame, narwhals.LazyFrame) else frame
        return frame.columns, list(frame.iter_columns()), True
    else:
        array = _array(data)
        if array.dtype.names:
            return list(array.dtype.names), [array[key] for key in array.dtype.names], True
        if array.ndim == 1 and any(isinstance(cell, str) for cell in array):  # a text a row
            header = getattr(data, "name", None)
            return [str(header or "x1")], [data], bool(header)
        if array.ndim != 2:
            raise InputError(
                f"{name} must be rows of equal length, one column a feature, "
                f"not of the shape {array.shape}"
            )
        columns = list(array.T)
    return _numbered(len(columns)), columns, False
