"""The averaged perceptron."""

import numpy as np

from bakeoff import (
    Epochs,
    Floats,
    Linear,
    Matrix,
    OnlineStep,
    Rate,
    Step,
    Steps,
    Trace,
    learner,
    online,
)
from bakeoff.plugins.learners.perceptron import RULES, Rule


@learner(sparse=True)
def averaged_perceptron(
    X: Matrix, y: Floats, epochs: Epochs, *, eta: Rate = 0.01, rule: Rule = "error"
) -> Steps:
    """The perceptron, answering with the mean of its weights after every row it visited.

    Y. Freund and R. E. Schapire, "Large margin classification using the perceptron algorithm",
    Machine Learning 37(3), 1999.
    """
    total, visits = np.zeros(X.shape[1] + 1), 0

    def average(step: OnlineStep) -> Step:
        nonlocal total, visits
        total, visits = total + summed(step.trace, X), visits + step.trace.visits
        return step.replace(model=Linear.of(total / max(visits, 1)))

    yield from online(RULES[rule], X, y, epochs, eta, then=average)


def summed(trace: Trace, X: Matrix) -> Floats:
    """The sum of an epoch's weights after each visit."""
    if isinstance(X, np.ndarray):
        weights, lifetimes = trace.lifetimes()
        return np.asarray(np.einsum("u,uj->j", lifetimes, weights))
    # Sparse rows are too wide to spell out each update: count each for the visits that follow it.
    shares = trace.steps * (trace.visits - trace.positions)
    moves: Floats = np.append(shares @ X[trace.rows], shares.sum())
    return trace.visits * trace.before.packed + moves
