"""The voted perceptron."""

import numpy as np

from bakeoff import Epochs, Floats, OnlineStep, Rate, Step, Steps, VotedModel, learner, online
from bakeoff.plugins.learners.perceptron import RULES, Rule


@learner(max_rows=10_000)
def voted_perceptron(
    X: Floats, y: Floats, epochs: Epochs, *, eta: Rate = 0.01, rule: Rule = "error"
) -> Steps:
    """The perceptron, where all the weights it ever had vote.

    Each has a vote for the row that made it and for each row it then survived:
    s = sum of votes * (+1 if w.x + b >= 0 else -1).

    Y. Freund and R. E. Schapire, "Large margin classification using the perceptron algorithm",
    Machine Learning 37(3), 1999.
    """
    model = VotedModel(np.empty((0, X.shape[1] + 1)), [])

    def vote(step: OnlineStep) -> Step:
        nonlocal model
        model = model.joined_by(*step.trace.lifetimes())
        return step.replace(model=model)

    yield from online(RULES[rule], X, y, epochs, eta, then=vote)
