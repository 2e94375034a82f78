"""The perceptron in its dual form."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Annotated, Literal

import numpy as np

from bakeoff.core.contract.learner import Epochs, Step, Steps, Update, learner
from bakeoff.core.contract.models import Linear
from bakeoff.core.contract.parameters import Allowed
from bakeoff.core.numeric import kernels
from bakeoff.core.numeric.arrays import Floats
from bakeoff.plugins.learners.perceptron import Rule
from bakeoff.plugins.learners.weights import Rate, RateOrAuto

COEFFICIENTS_SHOWN = 30


@learner(max_rows=5_000)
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
    K = partial(similarity, kernel, 1 / X.shape[1] if gamma == "auto" else gamma, degree)
    to_row = cache(lambda i: K(X, X[i : i + 1])[:, 0] + 1.0)  # the 1 is the bias's share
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
            model(alpha) if straight else Expansion(K, X, alpha * y, scores.copy()),
            len(updated),
            stop=None if updated else "converged",
            notes=describe(alpha),
            trace=replay(before, updated) if straight else None,
        )


def similarity(kernel: str, gamma: float, degree: int, A: Floats, B: Floats) -> Floats:
    """K(a, b) for each row of A and each of B."""
    if kernel == "rbf":
        A, B = A - B[0], B - B[0]  # far from 0, the squares below would swamp the distance
        squares = np.einsum("ij,ij->i", A, A)[:, np.newaxis] + np.einsum("ij,ij->i", B, B)
        closeness: Floats = np.exp(-gamma * np.maximum(squares - 2 * A @ B.T, 0.0))
        return closeness
    return A @ B.T if kernel == "linear" else (A @ B.T + 1.0) ** degree


class Expansion:
    """Scores a row by its similarity to the training rows."""

    def __init__(
        self, K: Callable[[Floats, Floats], Floats], X: Floats, signed: Floats, scores: Floats
    ) -> None:
        self.K, self.X, self.signed, self.training_scores = K, X, signed, scores

    def __call__(self, X: Floats) -> Floats:
        if X is self.X:
            return self.training_scores
        used, scores = self.signed != 0, np.full(len(X), self.signed.sum())
        support = self.X[used]
        for block in kernels.blocks(len(X), len(support)) if len(support) else ():
            scores[block] += self.K(X[block], support) @ self.signed[used]
        return scores


def describe(alpha: Floats) -> str:
    if len(alpha) > COEFFICIENTS_SHOWN:
        return f"{np.count_nonzero(alpha):,} of {len(alpha):,} dual coefficients are not 0"
    return "dual coefficients: " + ", ".join(f"{value:g}" for value in alpha)
