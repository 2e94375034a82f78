"""The averaged perceptron."""

import numpy as np

from bakeoff import Epochs, Floats, Linear, Matrix, Rate, Steps, learner, online
from bakeoff.plugins.learners.perceptron import RULES, Rule


@learner
def averaged_perceptron(
    X: Matrix, y: Floats, epochs: Epochs, *, eta: Rate = 0.01, rule: Rule = "error"
) -> Steps:
    """The perceptron, answering with the mean of its weights after every row it visited.

    Y. Freund and R. E. Schapire, "Large margin classification using the perceptron algorithm",
    Machine Learning 37(3), 1999.
    """
    total, visits = np.zeros(X.shape[1] + 1), 0
    for step in online(RULES[rule], X, y, epochs, eta):
        weights, lifetimes = step.trace.lifetimes()
        total += np.einsum("u,uj->j", lifetimes, weights)
        visits += step.trace.visits
        yield step.replace(model=Linear.of(total / max(visits, 1)))
