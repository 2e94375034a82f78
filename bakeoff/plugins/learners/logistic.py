"""Logistic regression by stochastic gradient descent."""

import math
from collections.abc import Iterator

import numpy as np

from bakeoff.core.contract.learner import Epochs, Step, Steps, Update, learner
from bakeoff.core.contract.models import Linear
from bakeoff.core.numeric.arrays import Floats, Ints
from bakeoff.core.numeric.kernels import Matrix, Rows, Vector, Weights, add_row, dot, kernel, row_at
from bakeoff.plugins.learners.adaline import safe_rate
from bakeoff.plugins.learners.weights import Init, RateOrAuto, first_weights

LARGEST_EXPONENT = 700.0  # exp overflows soon after


@learner
def logistic(
    X: Floats,
    y: Floats,
    epochs: Epochs,
    *,
    eta: RateOrAuto = "auto",
    init: Init = "zeros",
    rng: np.random.Generator,
) -> Steps:
    """Logistic regression: each row pulls as hard as its label was unexpected.

    With s = w.x + b:  w += eta y x / (1 + exp(y s)).  Its loss is the mean of log(1 + exp(-y s)).

    D. R. Cox, "The regression analysis of binary sequences", Journal of the Royal Statistical
    Society B 20(2), 1958.
    """
    w = first_weights(init, X, rng)
    start = Linear.of(w)
    # This loss curves at most a quarter as much as Adaline's.
    rate = 4 * safe_rate(X, 1) if eta == "auto" else float(eta)

    def replay(rows: Ints, w: Floats) -> Iterator[Update]:
        for position, i in enumerate(rows.tolist()):
            logistic_pass(X, y, rows[position : position + 1], w, rate)
            yield Update(i, Linear.of(w))

    for rows in epochs:
        trace = replay(rows, w.copy())
        logistic_pass(X, y, rows, w, rate)
        yield Step(Linear.of(w), len(rows), loss=log_loss, trace=trace, start=start)


@kernel
def logistic_pass(X: Matrix, y: Vector, rows: Rows, w: Weights, eta: float) -> None:
    for position in range(len(rows)):
        i = row_at(rows, position, X, y)
        odds = math.exp(min(y[i] * dot(X, i, w), LARGEST_EXPONENT))
        add_row(w, eta * y[i] / (1.0 + odds), X, i)


def log_loss(y: Floats, scores: Floats) -> float:
    return float(np.logaddexp(0.0, -y * scores).mean())
