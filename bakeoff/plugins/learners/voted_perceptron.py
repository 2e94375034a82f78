"""The voted perceptron."""

import numpy as np

from bakeoff.core.contract.learner import Epochs, Steps, learner
from bakeoff.core.numeric import kernels
from bakeoff.core.numeric.arrays import Floats, Ints
from bakeoff.plugins.learners.perceptron import Rule, Walk
from bakeoff.plugins.learners.weights import Rate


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
    walk = Walk(X, y, np.zeros(X.shape[1] + 1), eta, rule)
    ballot = Ballot()
    for rows in epochs:
        epoch = yield from walk.epoch(rows)
        ballot = ballot.joined_by(*walk.lifetimes(epoch, len(rows)))
        yield walk.report(epoch, ballot)


class Ballot:
    """Each epoch's voters with their votes."""

    def __init__(self) -> None:
        self.epochs: list[tuple[Floats, Ints]] = []
        # The training and test rows are scored after every epoch; only new voters need asking.
        self.tallies: list[tuple[Floats, int, Floats]] = []

    def joined_by(self, voters: Floats, votes: Ints) -> "Ballot":
        larger = Ballot()
        larger.epochs, larger.tallies = [*self.epochs, (voters, votes)], self.tallies
        return larger

    def __call__(self, X: Floats) -> Floats:
        asked, tally = 0, np.zeros(len(X))
        for rows, epochs, earlier in self.tallies:
            if rows is X and epochs <= len(self.epochs):
                asked, tally = epochs, earlier.copy()
        for voters, votes in self.epochs[asked:]:
            for block in kernels.blocks(len(X), len(voters)):
                in_favour = X[block] @ voters[:, :-1].T >= -voters[:, -1]
                tally[block] += 2 * (in_favour @ votes.astype(np.float64)) - votes.sum()
        if not X.flags.writeable:
            self.tallies = [*self.tallies[-1:], (X, len(self.epochs), tally.copy())]
        return tally
