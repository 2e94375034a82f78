"""Gallant's pocket algorithm."""

from collections.abc import Iterator
from copy import copy
from typing import Literal

import numpy as np

from bakeoff.core.contract.learner import Epochs, Steps, Update, learner
from bakeoff.core.contract.models import Linear
from bakeoff.core.numeric.arrays import Floats
from bakeoff.core.numeric.kernels import score
from bakeoff.plugins.learners.perceptron import Epoch, MaxUpdates, Pick, Rule, Walk
from bakeoff.plugins.learners.sieve import Sieve
from bakeoff.plugins.learners.weights import Init, Rate, first_weights

MAX_ROWS_CHECKED_EACH_UPDATE = 2_000  # above it, check=auto would make the time quadratic


@learner
def pocket(
    X: Floats,
    y: Floats,
    epochs: Epochs,
    *,
    eta: Rate = 0.01,
    rule: Rule = "error",
    init: Init = "zeros",
    max_updates: MaxUpdates = None,
    pick: Pick = "next",
    check: Literal["auto", "update", "epoch"] = "auto",
    rng: np.random.Generator,
) -> Steps:
    """The perceptron, answering with the best weights it has met so far.

    It updates as the perceptron does. Weights with strictly fewer training errors than those in
    the pocket replace them.

    S. I. Gallant, "Perceptron-based learning algorithms", IEEE Transactions on Neural
    Networks 1(2), 1990.
    """
    notes = []
    if check == "auto":
        check = "update" if len(X) <= MAX_ROWS_CHECKED_EACH_UPDATE else "epoch"
        notes = [f"checked its pocket after every {check}"]
    walk = Walk(X, y, first_weights(init, X, rng), eta, rule, max_updates=max_updates)
    best, sieve = Pocket(walk), Sieve(X, y) if check == "update" else None
    for rows in epochs:
        epoch = yield from walk.epoch(rows, rng if pick == "random" else None)
        trace = copy(best).replay(epoch, check == "update")
        if sieve:
            best.try_each(epoch, sieve)
        else:
            best.try_weights(walk.w)
        step = walk.report(epoch, best.model)
        step.trace, step.notes = trace, notes
        yield step


class Pocket:
    """The weights of fewest training errors."""

    def __init__(self, walk: Walk) -> None:
        self.walk, self.model, self.errors = walk, walk.start, len(walk.y) + 1
        self.try_weights(walk.w)

    def try_weights(self, w: Floats) -> None:
        errors = int(np.count_nonzero((score(self.walk.X, w) >= 0.0) != (self.walk.y > 0.0)))
        if errors < self.errors:
            self.model, self.errors = Linear.of(w), errors

    def try_each(self, epoch: Epoch, sieve: Sieve) -> None:
        """Try the weights after each update. The sieve spares those that are sure to lose."""
        for candidates in self.walk.path(epoch):
            at_least = sieve.sure_errors(candidates, self.errors)
            for index in np.flatnonzero(at_least < self.errors):
                if at_least[index] < self.errors:
                    self.try_weights(candidates[index])

    def replay(self, epoch: Epoch, each_update: bool) -> Iterator[Update]:
        for number, update in enumerate(self.walk.replay(epoch), 1):
            if each_update or number == len(epoch.rows):
                self.try_weights(update.model.packed)
            yield update._replace(kept=self.model)
