"""The perceptron in its dual form."""

from collections.abc import Iterator
from functools import cache
from typing import Annotated, Literal

import numpy as np

from bakeoff import Allowed, Epochs, Floats, KernelModel, Linear, Rate, Step, Steps, Update, learner
from bakeoff.plugins.learners.perceptron import Rule
from bakeoff.plugins.learners.rates import RateOrAuto, resolved

COEFFICIENTS_SHOWN = 30


@learner(max_rows=5_000, space={"gamma": ["auto", "auto/10", "auto*10"]})
def kernel_perceptron(
    X: Floats,
    y: Floats,
    epochs: Epochs,
    *,
    kernel: Literal["rbf", "polynomial", "poly", "linear"] = "rbf",
    gamma: RateOrAuto = "auto",
    degree: Annotated[int, Allowed("integer", at_least=1, at_most=50)] = 2,
    eta: Rate = 1.0,
    rule: Rule = "sign",
) -> Steps:
    """The dual perceptron: a coefficient a row, and a kernel that bends the boundary.

    With s = sum of alpha_j y_j K(x_j, x) + b:  alpha_i += eta and b += eta y_i when y_i s <= 0.
    K(a, b) is exp(-gamma |a - b|^2), (a.b + 1)^degree or a.b; gamma=auto is 1 / columns.

    M. A. Aizerman, E. M. Braverman and L. I. Rozonoer, "Theoretical foundations of the potential
    function method in pattern recognition learning", Automation and Remote Control 25, 1964.
    """
    K = KernelModel(kernel, resolved(gamma, lambda: 1 / X.shape[1]), degree)
    to_row = cache(lambda i: K.similarity(X, X[i : i + 1])[:, 0] + 1.0)  # 1 for the bias
    stride = eta if rule == "sign" else 2 * eta
    alpha, scores = np.zeros(len(X)), np.zeros(len(X))

    def model(alpha: Floats) -> Linear:
        return Linear((alpha * y) @ X, alpha @ y)

    def replay(alpha: Floats, updated: list[int]) -> Iterator[Update]:
        for i in updated:
            alpha[i] += stride
            yield Update(i, model(alpha))

    for rows in epochs:
        before, updated = alpha.copy(), []
        for i in rows.tolist():
            if y[i] * scores[i] <= 0 if rule == "sign" else (scores[i] >= 0) != (y[i] > 0):
                alpha[i] += stride
                scores += stride * y[i] * to_row(i)
                updated.append(i)
        straight = kernel == "linear"
        yield Step(
            model(alpha) if straight else K.fitted(X, alpha * y, scores),
            len(updated),
            stop=None if updated else "converged",
            notes=describe(alpha),
            trace=replay(before, updated) if straight else None,
        )


def describe(alpha: Floats) -> str:
    if len(alpha) > COEFFICIENTS_SHOWN:
        return f"{np.count_nonzero(alpha):,} of {len(alpha):,} dual coefficients are not 0"
    return "dual coefficients: " + ", ".join(f"{value:g}" for value in alpha)
