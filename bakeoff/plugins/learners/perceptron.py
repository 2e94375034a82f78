"""Rosenblatt's perceptron."""

from typing import Literal, TypeAlias

import numpy as np

from bakeoff import Epochs, Floats, Init, Matrix, MaxUpdates, Pick, Rate, Steps, learner, online


def by_error(score: float, label: float, eta: float) -> float:
    prediction = 1.0 if score >= 0.0 else -1.0
    return eta * (label - prediction)


def by_sign(score: float, label: float, eta: float) -> float:
    return eta * label if label * score <= 0.0 else 0.0


Rule: TypeAlias = Literal["error", "sign"]
RULES = {"error": by_error, "sign": by_sign}
# From weights of 0, eta changes no prediction, so tuning tries stopping early.
SPACE = {"max_updates": [None, 1_000, 100]}


@learner(sparse=True, space=SPACE)
def perceptron(
    X: Matrix,
    y: Floats,
    epochs: Epochs,
    *,
    eta: Rate = 0.01,
    rule: Rule = "error",
    init: Init = "zeros",
    max_updates: MaxUpdates = None,
    pick: Pick = "next",
    rng: np.random.Generator,
) -> Steps:
    """Rosenblatt's perceptron: moves the boundary towards each row it gets wrong.

    For each row x, with score = w.x + b:  w += rule(score, label, eta) * x.

    F. Rosenblatt, "The perceptron: a probabilistic model for information storage and
    organization in the brain", Psychological Review 65(6), 1958.
    """
    yield from online(
        RULES[rule], X, y, epochs, eta, init=init, pick=pick, max_updates=max_updates, rng=rng
    )
