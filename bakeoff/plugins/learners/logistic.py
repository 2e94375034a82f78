"""Logistic regression by stochastic gradient descent."""

import math

import numpy as np

from bakeoff import Epochs, Floats, Init, Matrix, Steps, learner, online
from bakeoff.plugins.learners.rates import RateOrAuto, resolved, safe_rate

LARGEST_EXPONENT = 700.0  # exp overflows soon after


def surprise(score: float, label: float, eta: float) -> float:
    return eta * label / (1.0 + math.exp(min(label * score, LARGEST_EXPONENT)))


def log_loss(y: Floats, scores: Floats) -> float:
    return float(np.logaddexp(0.0, -y * scores).mean())


@learner(sparse=True, log_odds=True, space={"eta": ["auto", "auto/10", "auto/100"]})
def logistic(
    X: Matrix,
    y: Floats,
    epochs: Epochs,
    *,
    eta: RateOrAuto = "auto",
    init: Init = "zeros",
    rng: np.random.Generator,
) -> Steps:
    """Logistic regression: each row pulls as hard as its label was unexpected.

    D. R. Cox, "The regression analysis of binary sequences", Journal of the Royal Statistical
    Society B 20(2), 1958.
    """
    # This loss curves at most a quarter as much as Adaline's.
    rate = resolved(eta, lambda: 4 * safe_rate(X, 1))
    yield from online(surprise, X, y, epochs, rate, init=init, rng=rng, loss=log_loss, always=True)
