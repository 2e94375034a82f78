"""Gallant's pocket algorithm."""

from collections.abc import Iterator
from copy import copy
from typing import Literal

import numpy as np

from bakeoff import (
    Epochs,
    Floats,
    Init,
    Linear,
    Matrix,
    MaxUpdates,
    Pick,
    Rate,
    Steps,
    Trace,
    Update,
    learner,
    online,
)
from bakeoff.plugins.learners.perceptron import RULES, SPACE, Rule
from bakeoff.plugins.learners.sieve import sieve_for

MAX_ROWS_CHECKED_EACH_UPDATE = 2_000  # above it, check=auto would make the time quadratic


class Pocket:
    """Holds the first weights of fewest training errors."""

    def __init__(self, X: Matrix, y: Floats, start: Linear) -> None:
        self.X, self.positive, self.errors = X, y > 0.0, len(y) + 1
        self.offer(start)

    def offer(self, model: Linear) -> None:
        errors = int(np.count_nonzero((model(self.X) >= 0.0) != self.positive))
        if errors < self.errors:
            self.model, self.errors = model, errors

    def replay(self, trace: Trace, each_update: bool) -> Iterator[Update]:
        for number, update in enumerate(trace, 1):
            if each_update or number == len(trace.rows):
                self.offer(update.model)
            yield update._replace(kept=self.model)


@learner(sparse=True, space=SPACE)
def pocket(
    X: Matrix,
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

    S. I. Gallant, "Perceptron-based learning algorithms", IEEE Transactions on Neural
    Networks 1(2), 1990.
    """
    notes = []
    if check == "auto":
        check = "update" if len(y) <= MAX_ROWS_CHECKED_EACH_UPDATE else "epoch"
        notes = [f"checked its pocket after every {check}"]
    best, sieve = None, sieve_for(X, y) if check == "update" else None
    for step in online(
        RULES[rule], X, y, epochs, eta, init=init, pick=pick, max_updates=max_updates, rng=rng
    ):
        best = best or Pocket(X, y, step.start)
        trace = copy(best).replay(step.trace, check == "update")
        # The sieve passes the weights after each update, less those that are sure to lose.
        for model in sieve.contenders(step.trace, best) if sieve else [step.model]:
            best.offer(model)
        yield step.replace(model=best.model, trace=trace, notes=notes)
