"""Gallant's pocket algorithm."""

from collections.abc import Iterator
from copy import copy
from typing import Literal

import numpy as np

from bakeoff.core.arrays import Floats, Ints
from bakeoff.core.contract import Epochs, Steps, Update, learner
from bakeoff.core.kernels import Matrix, Rows, Vector, Weights, add_row, dot, kernel, score
from bakeoff.core.models import Linear
from bakeoff.plugins.learners.perceptron import Epoch, MaxUpdates, Pick, Rule, Walk
from bakeoff.plugins.learners.weights import Init, Rate, first_weights

MAX_ROWS_CHECKED_EACH_UPDATE = 2_000  # above it, check=auto would make the time quadratic
UPDATES_BETWEEN_SORTS = 128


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
    best = Pocket(walk)
    for rows in epochs:
        epoch = yield from walk.epoch(rows, rng if pick == "random" else None)
        trace = copy(best).replay(epoch, check == "update")
        if check == "update":
            best.try_each(epoch.before.copy(), epoch.rows)
        else:
            best.try_weights(walk.w)
        step = walk.report(epoch, best.model)
        step.trace, step.notes = trace, notes
        yield step


@kernel
def keep_best(
    X: Matrix,
    y: Vector,
    hardest_first: Rows,
    updated: Rows,
    stride: float,
    w: Weights,
    best: Weights,
    fewest: int,
) -> int:
    """Redo each update, and copy `w` to `best` whenever it makes fewer errors than `fewest`."""
    for row in updated:
        add_row(w, stride * y[row], X, row)
        errors = 0
        for i in hardest_first:
            errors += (dot(X, i, w) >= 0.0) != (y[i] > 0.0)
            if errors >= fewest:
                break
        if errors < fewest:
            fewest = errors
            for j in range(len(w)):
                best[j] = w[j]
    return fewest


class Pocket:
    """The weights of fewest training errors."""

    def __init__(self, walk: Walk) -> None:
        self.walk, self.model, self.errors = walk, walk.start, len(walk.y) + 1
        self.hardest_first: Ints | None = None
        self.try_weights(walk.w)

    def try_weights(self, w: Floats) -> None:
        errors = int(np.count_nonzero((score(self.walk.X, w) >= 0.0) != (self.walk.y > 0.0)))
        if errors < self.errors:
            self.model, self.errors = Linear.of(w), errors

    def try_each(self, w: Floats, updated: Ints) -> None:
        """Try the weights after each update, starting from `w`."""
        X, y, stride = self.walk.X, self.walk.y, self.walk.stride
        for start in range(0, len(updated), UPDATES_BETWEEN_SORTS):
            if self.hardest_first is None:
                # Losers reach the pocket's count of errors soonest on the rows it finds hardest.
                self.hardest_first = np.argsort(y * self.model(X))
            best, some = np.empty_like(w), updated[start : start + UPDATES_BETWEEN_SORTS]
            errors = keep_best(X, y, self.hardest_first, some, stride, w, best, self.errors)
            if errors < self.errors:
                self.model, self.errors, self.hardest_first = Linear.of(best), errors, None

    def replay(self, epoch: Epoch, each_update: bool) -> Iterator[Update]:
        for number, update in enumerate(self.walk.replay(epoch), 1):
            if each_update or number == len(epoch.rows):
                self.try_weights(update.model.packed)
            yield update._replace(kept=self.model)
