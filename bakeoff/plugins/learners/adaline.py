"""Widrow and Hoff's Adaline."""

import math
from collections.abc import Iterator
from typing import Annotated, Literal, TypeAlias

import numpy as np

from bakeoff.core.contract.learner import PAUSE, Epochs, Step, Steps, Update, learner
from bakeoff.core.contract.models import Linear
from bakeoff.core.contract.parameters import Allowed
from bakeoff.core.numeric.arrays import Floats, Ints
from bakeoff.core.numeric.kernels import (
    Matrix,
    Rows,
    Vector,
    Weights,
    add_row,
    blocks,
    dot,
    kernel,
    row_at,
)
from bakeoff.plugins.learners.weights import Init, RateOrAuto, first_weights, squared_lengths

Batch: TypeAlias = Annotated[int | Literal["all"], Allowed("integer", ("all",), at_least=1)]

MAX_GRAM_WIDTH = 1_000


@learner
def adaline(
    X: Floats,
    y: Floats,
    epochs: Epochs,
    *,
    eta: RateOrAuto = "auto",
    batch: Batch = 1,
    gradient: Literal["mean", "sum"] = "mean",
    init: Init = "zeros",
    rng: np.random.Generator,
) -> Steps:
    """Adaline: gradient descent on the squared gap between score and label.

    With s = w.x + b:  w += eta (y - s) x, for each row or as the mean or sum over a batch.
    Its loss is the mean of (y - s)^2 at the end of the epoch.

    B. Widrow and M. E. Hoff, "Adaptive switching circuits", IRE WESCON Convention Record, 1960.
    """
    w = first_weights(init, X, rng)
    start = Linear.of(w)
    size = len(X) if batch == "all" else min(batch, len(X))
    mean = gradient == "mean"
    rate = safe_rate(X, size) / (1 if mean else size) if eta == "auto" else float(eta)
    sums = Sums(X, y) if size == len(X) > X.shape[1] <= MAX_GRAM_WIDTH else None

    def learn(rows: Ints, w: Floats) -> None:
        if size == 1:
            online_pass(X, y, rows, w, rate)
        elif sums and len(rows) == len(X):
            w += (rate / size if mean else rate) * sums.downhill(w)
        else:
            batch_pass(X, y, rows, w, np.zeros_like(w), rate, size, mean)

    def replay(rows: Ints, w: Floats) -> Iterator[Update]:
        for first in range(0, len(rows), size):
            learn(one_batch := rows[first : first + size], w)
            yield Update(int(one_batch[-1]), Linear.of(w))

    for rows in epochs:
        trace = replay(rows, w.copy())
        for block in blocks(len(rows), X.shape[1]) if size == 1 else [slice(None)]:
            if block.start:
                yield PAUSE
            learn(rows[block], w)
        updates = -(-len(rows) // size)
        yield Step(Linear.of(w), updates, loss=mean_squared_error, trace=trace, start=start)


@kernel
def online_pass(X: Matrix, y: Vector, rows: Rows, w: Weights, eta: float) -> None:
    for position in range(len(rows)):
        i = row_at(rows, position, X, y)
        add_row(w, eta * (y[i] - dot(X, i, w)), X, i)


@kernel
def batch_pass(
    X: Matrix, y: Vector, rows: Rows, w: Weights, total: Weights, eta: float, size: int, mean: bool
) -> None:
    for first in range(0, len(rows), size):
        count = min(size, len(rows) - first)
        for position in range(first, first + count):
            i = row_at(rows, position, X, y)
            add_row(total, y[i] - dot(X, i, w), X, i)
        for j in range(len(w)):
            w[j] += (eta / count if mean else eta) * total[j]
            total[j] = 0.0


class Sums:
    """Over all rows, the sum of (y - w.x) x is X'y - X'X w: no epoch need visit the rows."""

    def __init__(self, X: Floats, y: Floats) -> None:
        self.gram = np.empty((X.shape[1] + 1,) * 2)
        self.gram[:-1, :-1] = X.T @ X
        self.gram[-1] = self.gram[:, -1] = np.append(np.einsum("ij->j", X), len(X))
        self.target = np.append(y @ X, y.sum())

    def downhill(self, w: Floats) -> Floats:
        return self.target - self.gram @ w


def mean_squared_error(y: Floats, scores: Floats) -> float:
    gaps = y - scores
    return float(np.einsum("i,i", gaps, gaps)) / len(y)


def safe_rate(X: Floats, batch: int) -> float:
    """A rate at which no update, as a mean over `batch` rows, can overshoot."""
    lengths = squared_lengths(X)
    if math.isinf(lengths.mean()):
        return math.nan  # reported as an overflow; a rate of 0 would learn nothing in silence
    if batch == len(X) > 1:
        return float(1 / lengths.mean())
    # Each update shakes the weights. With many rows, smaller steps get as far and shake less.
    share = min(0.1, max(500, 10 * X.shape[1]) / len(X))
    return float(min(share * batch / lengths.mean(), 1 / lengths.max()))
