"""Gallant's pocket algorithm."""

import math
from collections.abc import Iterator
from copy import copy
from typing import Any, Literal

import numpy as np

from bakeoff import (
    Epochs,
    Floats,
    Init,
    Linear,
    Matrix,
    MaxUpdates,
    OnlineStep,
    Pick,
    Rate,
    Step,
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

    def __init__(self, X: Matrix, y: Floats, check: str) -> None:
        self.X, self.positive, self.errors, self.notes = X, y > 0.0, math.inf, []
        if check == "auto":
            check = "update" if len(y) <= MAX_ROWS_CHECKED_EACH_UPDATE else "epoch"
            self.notes = ["checked its pocket after every epoch"] if check == "epoch" else []
        self.sieve = sieve_for(X, y) if check == "update" else None

    def offer(self, model: Linear) -> None:
        errors = np.count_nonzero((model(self.X) >= 0.0) != self.positive)
        if errors < self.errors:
            self.model, self.errors = model, int(errors)

    def keep_best(self, step: OnlineStep) -> Step:
        if self.errors == math.inf:
            self.offer(step.start)
        trace = copy(self).replay(step.trace)
        # The sieve passes the weights after each update, less those that are sure to lose.
        for model in self.sieve.contenders(step.trace, self) if self.sieve else [step.model]:
            self.offer(model)
        return step.replace(model=self.model, trace=trace, notes=self.notes)

    def replay(self, trace: Trace) -> Iterator[Update]:
        for number, update in enumerate(trace, 1):
            if self.sieve or number == len(trace.rows):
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
    options: dict[str, Any] = {"init": init, "pick": pick, "max_updates": max_updates, "rng": rng}
    yield from online(RULES[rule], X, y, epochs, eta, **options, then=Pocket(X, y, check).keep_best)
