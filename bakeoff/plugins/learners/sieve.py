"""Rules out most of the pocket's candidates at a fraction of the cost of scoring them."""

from collections.abc import Iterator
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from bakeoff import Floats, Ints, Linear, Matrix, Trace
from bakeoff.plugins.learners.rates import squared_lengths

ROWS_AT_ONCE = 255  # so that a count of errors fits in a byte
FEWEST_ROWS_SORTED = 1_000
SCORES_AT_ONCE = 1 << 18
ROUNDING = 1e-10  # far more than sums in double precision lose


class Holder(Protocol):
    errors: float  # those to beat, which fall as contenders are tried


def sieve_for(X: Matrix, y: Floats) -> "DenseSieve | SparseSieve":
    return DenseSieve(X, y) if isinstance(X, np.ndarray) else SparseSieve(X, y)


class DenseSieve:
    """Scores many candidates at once in single precision, on the hardest rows first.

    It counts only errors that rounding cannot explain, so it never rules out a winner.
    """

    def __init__(self, X: Floats, y: Floats) -> None:
        self.rows = _directions(np.column_stack((X * y[:, np.newaxis], y)))
        self.rounding = (X.shape[1] + 8) * np.finfo(np.float32).eps
        self.typical = np.zeros(X.shape[1] + 1, dtype=np.float32)
        self.batches = 0

    def contenders(self, trace: Trace, best: Holder) -> Iterator[Linear]:
        """In order, the weights after those updates that may have beaten the best."""
        for candidates in trace.path():
            at_least = self.sure_errors(candidates, best.errors)
            for index in np.flatnonzero(at_least < best.errors):
                if at_least[index] < best.errors:
                    yield Linear.of(candidates[index])

    def sure_errors(self, candidates: Floats, enough: float) -> Ints:
        """A lower bound on each candidate's errors; counting stops at `enough`."""
        directions = _directions(candidates)
        self._sort_rows(directions)
        errors, left = np.zeros(len(candidates), dtype=np.int64), np.arange(len(candidates))
        for start in range(0, len(self.rows), ROWS_AT_ONCE):
            wrong = self.rows[start : start + ROWS_AT_ONCE] @ directions.T < -self.rounding
            errors[left] += wrong.view(np.uint8).sum(axis=0, dtype=np.uint8)
            if start + ROWS_AT_ONCE >= enough:
                still = errors[left] < enough
                left, directions = left[still], directions[still]
                if not len(left):
                    break
        return errors

    def _sort_rows(self, directions: NDArray[np.float32]) -> None:
        """The typical candidate settles as training goes on, so sorts grow ever rarer."""
        if len(self.rows) >= FEWEST_ROWS_SORTED:
            self.typical += directions.sum(axis=0)
            self.batches += 1
            if self.batches.bit_count() == 1:
                self.rows = self.rows.take(np.argsort(self.rows @ self.typical), axis=0)


class SparseSieve:
    """Follows the rows' scores through the updates, and spells out only the weights that may win.

    An update on row i adds step * (x_i.x + 1) to the score of row x.
    """

    def __init__(self, X: Any, y: Floats) -> None:
        self.X, self.columns, self.y = X, X.T.tocsr(), y
        self.longest = float(np.sqrt(squared_lengths(X).max()))

    def contenders(self, trace: Trace, best: Holder) -> Iterator[Linear]:
        reach = np.linalg.norm(trace.before.packed) + self.longest * np.abs(trace.steps).sum()
        doubt, scores = ROUNDING * self.longest * reach, trace.before(self.X)
        size = 1 + SCORES_AT_ONCE // len(scores)
        for first in range(0, len(trace.rows), size):
            some = slice(first, first + size)
            moves = (self.X[trace.rows[some]] @ self.columns).toarray() + 1.0
            moves *= trace.steps[some, np.newaxis]
            moves[0] += scores
            scores = moves.cumsum(axis=0, out=moves)[-1].copy()
            moves *= self.y
            at_least, at_most = (moves < -doubt).sum(axis=1), (~(moves > doubt)).sum(axis=1)
            for index in np.flatnonzero(at_least <= at_most.min()):
                if at_least[index] < best.errors:
                    yield trace.after(first + int(index) + 1)


def _directions(vectors: Floats) -> NDArray[np.float32]:
    """Of length 1. A vector that is zero or overflows gets no direction, and so no sure errors."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return np.asarray(vectors / np.maximum(lengths, 1e-150)[:, np.newaxis], dtype=np.float32)
