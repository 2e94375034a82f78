"""Rosenblatt's perceptron, and the walk over the rows that its relatives reuse."""

import sys
from collections.abc import Generator, Iterator
from typing import Annotated, Literal, NamedTuple, TypeAlias

import numpy as np

from bakeoff.core.contract.learner import PAUSE, Epochs, Pause, Step, Steps, Stop, Update, learner
from bakeoff.core.contract.models import Linear, Model
from bakeoff.core.contract.parameters import Allowed
from bakeoff.core.numeric.arrays import Floats, Ints
from bakeoff.core.numeric.kernels import (
    Matrix,
    Positions,
    Rows,
    Vector,
    Weights,
    add_row,
    blocks,
    dot,
    kernel,
    row_at,
)
from bakeoff.plugins.learners.weights import Init, Rate, first_weights

Rule: TypeAlias = Literal["error", "sign"]
Pick: TypeAlias = Literal["next", "random"]
MaxUpdates: TypeAlias = Annotated[int | None, Allowed("integer", ("none",), at_least=1)]

UPDATES_AT_ONCE = 512
MAX_DRAWS_PER_ROW = 100  # in one epoch of pick=random


@learner
def perceptron(
    X: Floats,
    y: Floats,
    epochs: Epochs,
    *,
    eta: Rate = 0.01,
    rule: Rule = "error",
    init: Init = "zeros",
    max_updates: MaxUpdates = None,
    pick: Pick = "next",
    rng: np.random.Generator,
) -> Steps:
    """Rosenblatt's perceptron: moves the boundary towards each row it gets wrong.

    With s = w.x + b, it predicts +1 when s >= 0 and -1 otherwise.
    rule=error: w += eta (y - prediction) x.  rule=sign: w += eta y x when y s <= 0.

    F. Rosenblatt, "The perceptron: a probabilistic model for information storage and
    organization in the brain", Psychological Review 65(6), 1958.
    """
    walk = Walk(X, y, first_weights(init, X, rng), eta, rule, max_updates=max_updates)
    for rows in epochs:
        epoch = yield from walk.epoch(rows, rng if pick == "random" else None)
        yield walk.report(epoch, Linear.of(walk.w))


@kernel
def perceptron_pass(
    X: Matrix,
    y: Vector,
    rows: Rows,
    w: Weights,
    eta: float,
    by_sign: bool,
    margin: float,
    updated_at: Positions,
) -> int:
    """Visit the rows in turn, noting where updates fall, until `updated_at` is full."""
    updates = 0
    for position in range(len(rows)):
        if updates == len(updated_at):
            break
        i = row_at(rows, position, X, y)
        s = dot(X, i, w)
        prediction = 1.0 if s >= 0.0 else -1.0
        if y[i] * s <= margin if by_sign else prediction != y[i]:
            add_row(w, eta * y[i] if by_sign else eta * (y[i] - prediction), X, i)
            updated_at[updates] = position
            updates += 1
    return updates


class Epoch(NamedTuple):
    before: Floats  # the weights at its start
    rows: Ints  # those that caused an update, in order
    positions: Ints  # of those rows in the epoch
    stop: Stop | None


class Walk:
    """The perceptron's weights as they change."""

    def __init__(
        self,
        X: Floats,
        y: Floats,
        w: Floats,
        eta: float,
        rule: Rule,
        margin: float = 0.0,
        max_updates: int | None = None,
    ) -> None:
        self.X, self.y, self.w, self.start = X, y, w, Linear.of(w)
        self.rule = (float(eta), rule == "sign", float(margin))
        self.stride = float(eta) if rule == "sign" else 2.0 * eta  # an update adds stride * y * x
        self.updates_left = max_updates or sys.maxsize

    def epoch(
        self, rows: Ints, rng: np.random.Generator | None = None
    ) -> Generator[Pause, None, Epoch]:
        """Visit the rows in order or, given `rng`, misclassified ones at random."""
        before = self.w.copy()
        if rng is None:
            positions = yield from self._visit_in_order(rows)
            settled = not len(positions)
        else:
            positions, settled = self._visit_at_random(rows, rng)
        stop: Stop | None = "converged" if settled else None if self.updates_left else "budget"
        return Epoch(before, rows[positions], positions, stop)

    def _visit(self, rows: Ints, most: int) -> Ints:
        updated_at = np.empty(min(most, self.updates_left), dtype=np.int64)
        updates = perceptron_pass(self.X, self.y, rows, self.w, *self.rule, updated_at)
        self.updates_left -= updates
        return updated_at[:updates]

    def _visit_in_order(self, rows: Ints) -> Generator[Pause, None, Ints]:
        first, *others = blocks(len(rows), self.X.shape[1])
        found = [self._visit(rows[first], min(first.stop, len(rows)))]
        for block in others:
            yield PAUSE
            found.append(self._visit(rows[block], first.stop) + block.start)
        return np.concatenate(found) if others else found[0]

    def _visit_at_random(self, rows: Ints, rng: np.random.Generator) -> tuple[Ints, bool]:
        """Up to one update a row. The next mistake among random draws is a random mistake."""
        found, wanted = [rows[:0]], len(rows)
        for _ in range(MAX_DRAWS_PER_ROW):
            if not (wanted and self.updates_left):
                break
            drawn = rng.integers(len(rows), size=len(rows))
            found.append(drawn[self._visit(rows[drawn], wanted)])
            wanted -= len(found[-1])
            if not len(found[-1]) and self._is_settled(rows):
                return np.concatenate(found), True
        return np.concatenate(found), False

    def _is_settled(self, rows: Ints) -> bool:
        room_for_one = np.empty(1, dtype=np.int64)
        return not perceptron_pass(self.X, self.y, rows, self.w.copy(), *self.rule, room_for_one)

    def path(self, epoch: Epoch) -> Iterator[Floats]:
        """The weights after each of an epoch's updates, a batch of updates at a time."""
        w = epoch.before
        for start in range(0, len(epoch.rows), UPDATES_AT_ONCE):
            rows = epoch.rows[start : start + UPDATES_AT_ONCE]
            changes = np.empty((len(rows), len(w)))
            changes[:, -1] = self.stride * self.y[rows]
            changes[:, :-1] = changes[:, -1:] * self.X[rows]
            changes[0] += w
            batch = changes.cumsum(axis=0)
            w = batch[-1]
            yield batch

    def replay(self, epoch: Epoch) -> Iterator[Update]:
        weights = (w for batch in self.path(epoch) for w in batch)
        for i, w in zip(epoch.rows.tolist(), weights, strict=True):
            yield Update(i, Linear.of(w))

    def lifetimes(self, epoch: Epoch, visits: int) -> tuple[Floats, Ints]:
        """All the weights of an epoch, and how many of its visits ended with each."""
        weights = np.vstack((epoch.before, *self.path(epoch)))
        return weights, np.diff(epoch.positions, prepend=0, append=visits)

    def report(self, epoch: Epoch, model: Model) -> Step:
        return Step(
            model, len(epoch.rows), stop=epoch.stop, trace=self.replay(epoch), start=self.start
        )
