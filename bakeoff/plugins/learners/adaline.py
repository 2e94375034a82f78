"""Widrow and Hoff's Adaline."""

from typing import Literal

import numpy as np

from bakeoff import Epochs, Floats, Init, Matrix, Steps, learner, online
from bakeoff.plugins.learners.batches import Batch, in_batches
from bakeoff.plugins.learners.rates import RateOrAuto, resolved, safe_rate


def delta(score: float, label: float, eta: float) -> float:
    return eta * (label - score)


def mean_squared_error(y: Floats, scores: Floats) -> float:
    gaps = y - scores
    return float(np.einsum("i,i", gaps, gaps)) / len(y)


@learner(sparse=True, space={"eta": ["auto", "auto/10", "auto/100"]})
def adaline(
    X: Matrix,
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

    For each row x, with score = w.x + b:  w += delta(score, label, eta) * x.
    A batch of rows makes one update: the mean or the sum of theirs.

    B. Widrow and M. E. Hoff, "Adaptive switching circuits", IRE WESCON Convention Record, 1960.
    """
    size, mean = len(y) if batch == "all" else min(batch, len(y)), gradient == "mean"
    rate = resolved(eta, lambda: safe_rate(X, size) / (1 if mean else size))
    loss = mean_squared_error
    if size == 1:
        yield from online(delta, X, y, epochs, rate, init=init, rng=rng, loss=loss, always=True)
    else:
        yield from in_batches(delta, X, y, epochs, rate, size, mean, init, rng, loss)
