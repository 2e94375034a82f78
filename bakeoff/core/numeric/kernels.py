"""Per-row loops, written once: run as plain Python on small jobs, compiled on large ones.

Both ways give the same bits, because `dot` fixes the order in which products are added.
A weight vector `w` holds a weight a column of `X`, and then the bias.
"""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, wraps
from typing import Annotated, Any, ParamSpec, TypeAlias, TypeVar

import numpy as np

from bakeoff.core.numeric.arrays import Floats, Ints

# A kernel's annotations are its one compiled signature: element type, dimensions, writable.
Matrix: TypeAlias = Annotated[Floats, "float64", 2, False]
Vector: TypeAlias = Annotated[Floats, "float64", 1, False]
Rows: TypeAlias = Annotated[Ints, "int64", 1, False]
Weights: TypeAlias = Annotated[Floats, "float64", 1, True]
Sheet: TypeAlias = Annotated[Floats, "float64", 2, True]
Positions: TypeAlias = Annotated[Ints, "int64", 1, True]

LANES = 8  # products added side by side; also the numbers in a cache line
BLOCK_CELLS = 1 << 18  # a block of rows that stays in the processor's cache
FETCHED_CELLS = 128  # of a wider row, the processor fetches the rest by itself

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")
Function = TypeVar("Function", bound=Callable[..., Any])


class _ThreadState(threading.local):
    compiled = False


class _Clock:
    """Seconds, on a clock that stands still while any thread compiles: that slows them all."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._reading = (0.0, math.inf)  # seconds lost so far, and when the clock was stopped

    def __call__(self) -> float:
        lost, stopped_at = self._reading
        return min(time.perf_counter(), stopped_at) - lost

    @contextmanager
    def stopped(self) -> Iterator[None]:
        with self._lock:
            self._reading = lost, stopped_at = self._reading[0], time.perf_counter()
            try:
                yield
            finally:
                self._reading = (lost + time.perf_counter() - stopped_at, math.inf)


clock = _Clock()
_state = _ThreadState()
_helpers: list[Callable[..., Any]] = []


@contextmanager
def compiling(wanted: bool = True) -> Iterator[None]:
    """Choose how this thread runs kernels."""
    before, _state.compiled = _state.compiled, wanted
    try:
        yield
    finally:
        _state.compiled = before


compiled = compiling


def helper(function: Function) -> Function:
    """Mark a function that kernels call."""
    _helpers.append(function)
    return function


def kernel(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    """Mark a loop to be compiled when the job is large enough to repay it."""
    machine_code: Callable[Arguments, Returned] | None = None

    @wraps(function)
    def run(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Returned:
        nonlocal machine_code
        if not _state.compiled:
            return function(*args, **kwargs)
        if machine_code is None:
            with clock.stopped():  # which also lets only one thread compile at a time
                from bakeoff.core.numeric.compiler import compile_kernel

                machine_code = compile_kernel(function, _helpers)
        return machine_code(*args, **kwargs)

    return run


def products(X: Floats, i: int | slice, w: Floats, j: int) -> Any:
    """Eight products from column `j` on. Compiled, this is one vector instruction."""
    return (X[i, j : j + LANES] * w[j : j + LANES]).T


def prefetch(array: Floats, offset: int) -> None:
    """Compiled, this asks the processor to start fetching `array.flat[offset]`."""


@helper
def dot(X: Floats, i: int | slice, w: Floats) -> Any:
    """The score w.x + b of row `i`; uncompiled, also of a slice of rows at once."""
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


@helper
def add_row(w: Floats, step: float, X: Floats, i: int) -> None:
    """w += step * x, where the bias's input is +1."""
    width = X.shape[1]
    for j in range(width):
        w[j] += step * X[i, j]
    w[width] += step


@helper
def row_at(rows: Ints, position: int, X: Floats, y: Floats) -> int:
    """`rows[position]`. It also starts fetching a later row, which memory cannot foresee."""
    width = X.shape[1]
    later = position + (24 if width <= 32 else 6 if width <= FETCHED_CELLS else 1)
    if later < len(rows) and (width <= FETCHED_CELLS or rows[later] != rows[position] + 1):
        prefetch(y, rows[later])
        first, cells = rows[later] * width, min(width, FETCHED_CELLS)
        for j in range(0, cells, LANES):
            prefetch(X, first + j)
        prefetch(X, first + cells - 1)
    return int(rows[position])


@kernel
def _score_rows(X: Matrix, w: Vector, scores: Weights) -> None:
    for i in range(len(X)):
        scores[i] = dot(X, i, w)


def score(X: Floats, w: Floats) -> Floats:
    """Every row's score, to the bit what a training loop computes for it."""
    scores = np.empty(len(X))
    if _state.compiled:
        _score_rows(X, w, scores)
    else:
        for block in blocks(len(X), min(X.shape[1], FETCHED_CELLS)):
            scores[block] = dot(X, block, w)
    return scores


@helper
def _rescaled(X: Floats, i: int | slice, j: int | slice, offset: Floats, factor: Floats) -> Any:
    return (X[i, j] - offset[j]) * factor[j]


@kernel
def _rescale_rows(X: Matrix, offset: Vector, factor: Vector, out: Sheet) -> None:
    for i in range(len(X)):
        for j in range(X.shape[1]):
            out[i, j] = _rescaled(X, i, j, offset, factor)


def rescale(X: Floats, offset: Floats, factor: Floats, out: Floats) -> Floats:
    """Write `(X - offset) * factor` to `out`, which may be `X`."""
    if _state.compiled:
        _rescale_rows(X, offset, factor, out)
    else:
        for block in blocks(*X.shape):
            out[block] = _rescaled(X, block, slice(None), offset, factor)
    return out


@lru_cache(maxsize=64)
def blocks(rows: int, width: int) -> tuple[slice, ...]:
    """Cut `rows` rows into slices that fit in the cache; always one at least."""
    size = max(1, BLOCK_CELLS // max(width, 1))
    return tuple(slice(start, start + size) for start in range(0, max(rows, 1), size))
