"""Makes a table of a DataFrame, a dict of columns or a 2-D array."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from bakeoff.core.contract.errors import InputError
from bakeoff.core.data.limits import check_size
from bakeoff.core.data.numerals import spell_number
from bakeoff.core.data.table import Column, Table, Texts


def table_from(name: str, data: Any, y: Any = None, *, label: str | None = None) -> Table:
    """`y`, or else the column of `data` named `label`, is the declared label."""
    headers, sources, named = _split(name, data)
    if y is not None:
        headers.append(str(getattr(y, "name", None) or "label"))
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
    if y is not None:
        table.label = len(columns) - 1
    elif label is not None:
        table.label = table.find(label)
    return table


def column_from(header: str, source: Any) -> Column:
    if _is_pandas(source) and source.ndim == 1:
        return _series_column(source)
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
    if isinstance(source, np.ma.MaskedArray):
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
    elif hasattr(data, "toarray"):
        check_size(name, *data.shape)
        columns = list(data.toarray().T)
    else:
        array = _array(data)
        if array.dtype.names:
            return list(array.dtype.names), [array[key] for key in array.dtype.names], True
        if array.ndim != 2:
            raise InputError(
                f"{name} must be rows of equal length, one column a feature, "
                f"not a {type(data).__name__} of shape {array.shape}"
            )
        columns = list(array.T)
    return [f"x{number}" for number in range(1, len(columns) + 1)], columns, False
