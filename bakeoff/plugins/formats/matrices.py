"""MATLAB's .mat and NumPy's .npz, with a matrix X and labels y."""

import io
import math
import warnings
from collections.abc import Collection
from typing import Any

import numpy as np

from bakeoff.core.contract.errors import InputError, listed
from bakeoff.core.data.limits import check_size
from bakeoff.core.data.source import Source
from bakeoff.core.data.unpacking import ZIP, zip_members

X_NAMES = ("x", "x_train", "xtrain", "features", "fea", "data")
Y_NAMES = ("y", "y_train", "ytrain", "labels", "label", "gnd", "target")
ZIP_NAME = slice(30, None)  # where an archive has the name of its first member


def is_mat(source: Source) -> bool:
    start = source.read(128)
    return start.startswith(b"MATLAB") and start[126:] in (b"IM", b"MI")


def is_npz(source: Source) -> bool:
    start = source.read(512)
    length = int.from_bytes(start[26:28], "little")
    return start.startswith(ZIP) and start[ZIP_NAME][:length].endswith(b".npy")


def read_mat(source: Source) -> tuple[Any, Any]:
    from scipy.io import loadmat, whosmat

    if source.read(10) == b"MATLAB 7.3":
        raise InputError(f"{source.name} is in MATLAB's format 7.3; save it again with -v7")
    file: Any = io.BytesIO(source.read())
    with source.refusing_damage("MATLAB file"), warnings.catch_warnings(action="error"):
        variables = {name: (shape, kind) for name, shape, kind in whosmat(file)}
        names = _chosen(source, variables)
        for shape, kind in (variables[name] for name in names):
            if kind != "sparse":
                check_size(source.name, shape[0], 1 if min(shape) == 1 else math.prod(shape[1:]))
        warnings.simplefilter("ignore", DeprecationWarning)  # either kind of sparse result will do
        found = loadmat(file, variable_names=names)
        return _pair(*(_without_cells(found[name]) for name in names))


def read_npz(source: Source) -> tuple[Any, Any]:
    with source.refusing_damage("NumPy archive"):
        zip_members(source.file, source.name)
        source.file.seek(0)
        with np.load(source.file, allow_pickle=False) as archive:
            names = _chosen(source, archive.files)
            try:
                return _pair(*(archive[name] for name in names))
            except ValueError as error:
                if "allow_pickle" not in str(error):
                    raise
    raise InputError(
        f"{source.name} holds pickled objects, which could run code; "
        "save numbers, or text as y.astype(str)"
    )


def _chosen(source: Source, variables: Collection[str]) -> list[str]:
    """The name of X, and that of y, which only a second file may lack."""
    lowered = {name.lower(): name for name in sorted(variables, reverse=True)}
    X, y = ([lowered[n] for n in names if n in lowered][:1] for names in (X_NAMES, Y_NAMES))
    if not X or not (y or source.like):
        raise InputError(f"{source.name} needs X and y, but holds {listed(variables) or 'nothing'}")
    if others := [name for name in variables if name not in X + y]:
        source.notes.append(f"Read {' and '.join(X + y)} of {source.name}, not {listed(others)}.")
    return X + y


def _without_cells(array: Any) -> Any:
    """MATLAB keeps each text of a cell array in an array of its own."""
    if array.dtype != object:
        return array
    cells = [cell.item() if cell.size else None for cell in array.flat]
    return np.array(cells, dtype=object).reshape(array.shape)


def _pair(X: Any, y: Any = None) -> tuple[Any, Any]:
    if hasattr(y, "toarray") and 1 in y.shape:
        y = y.toarray()
    if y is not None and y.ndim == 2 and len(y) == 1:
        y = y[0]
    return X[:, np.newaxis] if X.ndim == 1 else X, y
