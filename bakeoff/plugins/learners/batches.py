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
        X: Matrix, y: Floats, rows: Ints, w: Floats, eta: float, size: int, mean: bool
    ) -> None:
        total = np.zeros(len(w))
        for first in range(0, len(rows), size):
            count = min(size, len(rows) - first)
            for position in range(first, first + count):
                i = row_at(rows, position, X, y)
                add_row(total, delta(dot(X, i, w), y[i], 1.0), X, i)
            for j in range(len(w)):
                w[j] += (eta / count if mean else eta) * total[j]
                total[j] = 0.0

    sums = Sums(X, y) if size == len(y) > X.shape[1] <= MAX_GRAM_WIDTH else None

    def learn(rows: Ints, w: Floats) -> None:
        if sums and len(rows) == len(y):
            w += (eta / size if mean else eta) * sums.downhill(w)
        else:
            descend(X, y, rows, w, eta, size, mean)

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
