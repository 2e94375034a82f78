"""What a loop does with one row, dense or sparse. Plain and compiled, each gives the same bits.

A weight vector `w` holds a weight a column of `X`, and then the bias.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bakeoff.core.numeric.arrays import Floats, Ints, Matrix, Sparse, read_only

LANES = 8  # products added side by side; also the numbers in a cache line
FETCHED_CELLS = 128  # of a wider row, the processor fetches the rest by itself


class Packed(NamedTuple):
    """SciPy's sparse rows, in a form that numba takes."""

    data: Floats
    indices: NDArray[Any]
    indptr: NDArray[Any]
    shape: tuple[int, int]


def packed(matrix: Sparse) -> Packed:
    X = matrix.tocsr()
    # An index without a sign needs no test for counting from the end.
    unsigned = (index.view(f"u{index.itemsize}") for index in (X.indices, X.indptr))
    data, indices, indptr = (read_only(part.view()) for part in (X.data, *unsigned))
    return Packed(data, indices, indptr, X.shape)


def dot(X: Matrix, i: int, w: Floats) -> Any:
    """The score w.x + b of row `i`."""
    return (_dense_dot if isinstance(X, np.ndarray) else _sparse_dot)(X, i, w)


def add_row(w: Floats, step: float, X: Matrix, i: int) -> None:
    """w += step * x, where x is row `i` and the bias's input is +1."""
    (_dense_add if isinstance(X, np.ndarray) else _sparse_add)(w, step, X, i)


def row_at(rows: Ints, position: int, X: Matrix, y: Floats) -> int:
    """`rows[position]`. Compiled, it also starts fetching a later row: memory cannot foresee it."""
    return (_dense_row if isinstance(X, np.ndarray) else _sparse_row)(rows, position, X, y)


def products(X: Floats, i: int | slice, w: Floats, j: int) -> Any:
    """Eight products from column `j` on. Compiled, this is one vector instruction."""
    return (X[i, j : j + LANES] * w[j : j + LANES]).T


def add_lanes(w: Floats, step: float, X: Floats, i: int, j: int) -> None:
    """Eight weights from column `j` on. Stored as `products` loads them, they are ready sooner."""
    w[j : j + LANES] += step * X[i, j : j + LANES]


def prefetch(array: NDArray[Any], offset: int) -> None:
    """Compiled, this asks the processor to start fetching `array.flat[offset]`."""


def dot_in_lanes(X: Floats, i: int | slice, w: Floats) -> Any:
    """Uncompiled, it also scores a slice of rows at once."""
    width = X.shape[1]
    whole = width - width % LANES
    total = 0.0
    if whole:
        s = products(X, i, w, 0)
        # In pairs, so that each addition to `s` has half as many to wait for.
        for j in range(LANES, whole - LANES, 2 * LANES):
            s = s + (products(X, i, w, j) + products(X, i, w, j + LANES))
        if whole % (2 * LANES) == 0:
            s = s + products(X, i, w, whole - LANES)
        total = ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]))
    for j in range(whole, width):
        total = total + X[i, j] * w[j]
    return total + w[width]


def _check(X: Any, i: int, w: Floats) -> None:
    """Machine code would read and write past the arrays' ends."""
    if not (0 <= i < X.shape[0] and len(w) == X.shape[1] + 1):
        raise IndexError("X has no such row, or w is not a weight a column and then the bias")


def _dense_dot(X: Any, i: int, w: Floats) -> Any:
    _check(X, i, w)
    return dot_in_lanes(X, i, w)


def _sparse_dot(X: Any, i: int, w: Floats) -> Any:
    _check(X, i, w)
    total = 0.0
    for k in range(X.indptr[i], X.indptr[i + 1]):
        total = total + X.data[k] * w[X.indices[k]]
    return total + w[X.shape[1]]


def _dense_add(w: Floats, step: float, X: Any, i: int) -> None:
    _check(X, i, w)
    width = X.shape[1]
    whole = width - width % LANES
    for j in range(0, whole, LANES):
        add_lanes(w, step, X, i, j)
    for j in range(whole, width):
        w[j] += step * X[i, j]
    w[width] += step


def _sparse_add(w: Floats, step: float, X: Any, i: int) -> None:
    _check(X, i, w)
    for k in range(X.indptr[i], X.indptr[i + 1]):
        w[X.indices[k]] += step * X.data[k]
    w[X.shape[1]] += step


def _dense_row(rows: Ints, position: int, X: Any, y: Floats) -> int:
    width = X.shape[1]
    later = position + (24 if width <= 32 else 6 if width <= FETCHED_CELLS else 1)
    if later < len(rows) and (width <= FETCHED_CELLS or rows[later] != rows[position] + 1):
        prefetch(y, rows[later])
        first, cells = rows[later] * width, min(width, FETCHED_CELLS)
        for j in range(0, cells, LANES):
            prefetch(X, first + j)
        prefetch(X, first + cells - 1)
    return int(rows[position])


def _sparse_row(rows: Ints, position: int, X: Any, y: Floats) -> int:
    if position + 12 < len(rows) and 0 <= rows[position + 4] < X.shape[0]:
        prefetch(X.indptr, rows[position + 12])  # where a row lies must be fetched before it can be
        prefetch(y, rows[position + 12])
        later = rows[position + 4]
        first = np.int64(X.indptr[later])
        end = min(np.int64(X.indptr[later + 1]), first + FETCHED_CELLS)
        for k in range(first, end + LANES - 1, LANES):
            prefetch(X.data, k)
            prefetch(X.indices, k)
    return int(rows[position])


BY_LAYOUT: dict[Any, tuple[Callable[..., Any], Callable[..., Any]]] = {
    dot: (_dense_dot, _sparse_dot),
    add_row: (_dense_add, _sparse_add),
    row_at: (_dense_row, _sparse_row),
}
