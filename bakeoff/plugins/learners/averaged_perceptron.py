"""The averaged perceptron."""

import numpy as np

from bakeoff.core.contract.learner import Epochs, Steps, learner
from bakeoff.core.contract.models import Linear
from bakeoff.core.numeric.arrays import Floats
from bakeoff.plugins.learners.perceptron import Rule, Walk
from bakeoff.plugins.learners.weights import Rate


@learner
def averaged_perceptron(
    X: Floats, y: Floats, epochs: Epochs, *, eta: Rate = 0.01, rule: Rule = "error"
) -> Steps:
    """The perceptron, answering with the mean of its weights after every row it visited.

    Y. Freund and R. E. Schapire, "Large margin classification using the perceptron algorithm",
    Machine Learning 37(3), 1999.
    """
    walk = Walk(X, y, np.zeros(X.shape[1] + 1), eta, rule)
    total, visited = np.zeros_like(walk.w), 0
    for rows in epochs:
        epoch = yield from walk.epoch(rows)
        weights, lifetimes = walk.lifetimes(epoch, len(rows))
        total += np.einsum("u,uj->j", lifetimes, weights)
        visited += len(rows)
        yield walk.report(epoch, Linear.of(total / max(visited, 1)))
