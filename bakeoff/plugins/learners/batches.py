"""Adaline's updates, made a batch of rows at a time."""

from collections.abc import Callable, Iterator
from typing import Annotated, Literal, TypeAlias

import numpy as np

from bakeoff import (
    Allowed,
    Epochs,
    Floats,
    Init,
    Ints,
    Linear,
    Matrix,
    Step,
    Steps,
    Update,
    add_row,
    compiled,
    dot,
    first_weights,
    row_at,
)

Batch: TypeAlias = Annotated[int | Literal["all"], Allowed("integer", ("all",), at_least=1)]

MAX_GRAM_WIDTH = 1_000


def in_batches(
    delta: Callable[[float, float, float], float],
    X: Matrix,
    y: Floats,
    epochs: Epochs,
    eta: float,
    size: int,
    mean: bool,
    init: Init,
    rng: np.random.Generator,
    loss: Callable[[Floats, Floats], float],
) -> Steps:
    @compiled
    def descend(
        X: Matrix, y: Floats, rows: Ints, w: Floats, eta: float, size: int, mean: bool, dense: bool
    ) -> None:
        gaps, total = np.empty(size), np.zeros(len(w) if dense else 0)
        for first in range(0, len(rows), size):
            count = min(size, len(rows) - first)
            rate = eta / count if mean else eta
            for n in range(count):
                i = row_at(rows, first + n, X, y)
                gaps[n] = delta(dot(X, i, w), y[i], 1.0)
                if dense:
                    add_row(total, gaps[n], X, i)
            if dense:
                for j in range(len(w)):
                    w[j] += rate * total[j]
                    total[j] = 0.0
            else:  # a pass over all the weights would cost more than the batch
                for n in range(count):
                    add_row(w, rate * gaps[n], X, rows[first + n])

    whole = size == len(y) > X.shape[1] <= MAX_GRAM_WIDTH
    sums = Sums(X, y) if whole and isinstance(X, np.ndarray) else None

    def learn(rows: Ints, w: Floats) -> None:
        if sums and len(rows) == len(y):
            w += (eta / size if mean else eta) * sums.downhill(w)
        else:
            descend(X, y, rows, w, eta, size, mean, isinstance(X, np.ndarray))

    def replay(rows: Ints, w: Floats) -> Iterator[Update]:
        for first in range(0, len(rows), size):
            learn(batch := rows[first : first + size], w)
            yield Update(int(batch[-1]), Linear.of(w))

    w = first_weights(init, X, rng)
    start = Linear.of(w)
    for rows in epochs:
        trace = replay(rows, w.copy())
        learn(rows, w)
        yield Step(Linear.of(w), -(-len(rows) // size), loss, trace=trace, start=start)


class Sums:
    """Over all rows, the sum of (y - w.x) x is X'y - X'X w: no epoch need visit the rows."""

    def __init__(self, X: Floats, y: Floats) -> None:
        self.gram = np.empty((X.shape[1] + 1,) * 2)
        self.gram[:-1, :-1] = X.T @ X
        self.gram[-1] = self.gram[:, -1] = np.append(np.einsum("ij->j", X), len(X))
        self.target = np.append(y @ X, y.sum())

    def downhill(self, w: Floats) -> Floats:
        return self.target - self.gram @ w
