"""The perceptron, Adaline and the pocket, in each textbook's convention, and with slips."""

from collections.abc import Iterable
from typing import Literal

import numpy as np
from msgspec import Struct

from bakeoff.core.contract.learner import Epochs, Learner, Profile, Step, Steps, Stop, Update
from bakeoff.core.contract.models import Linear
from bakeoff.core.numeric.arrays import Floats, Ints

FOREVER = 20_000  # epochs, for a loop that ends only when no row is wrong
UNTIL_SETTLED = -1  # as a length: however many epochs its loss takes to settle
RESETS = ("bias reset", "weights reset")  # assigned at every row, right or wrong


class Rule(Struct, frozen=True):
    """For each row, `w += factor * rate * (label - output) * x`."""

    kind: Literal["perceptron", "adaline", "pocket"]
    # What a score of 0 predicts: +1, -1, the wrong label, 0 as np.sign does, or the right label.
    tie: Literal["positive", "negative", "mistake", "zero", "right"] = "positive"
    factor: float = 1.0
    low: float = -1.0  # the other class's label, as Adaline aims at it
    batch: int = 1  # 0 is all rows
    mean: bool = True
    # What its limit counts. `first` and `last` count updates, each on that mistake of all rows.
    unit: Literal["epochs", "updates", "visits", "first", "last"] = "epochs"
    most_updates: int | None = None
    rate: float | None = None  # its own, whatever it is given
    length: int | None = None  # its own limit
    each_update: bool = True  # the pocket is offered the weights then, or else after each epoch
    newest: bool = False  # of equally good weights, the pocket keeps the later
    empty: bool = False  # the pocket does not start with the first weights
    counts_by_tie: bool = False  # the pocket counts errors by `tie`, or else a score of 0 as +1
    slip: str | None = None

    def step(self, w: Floats, x: Floats, label: float, rate: float) -> float:
        score = float(w @ x) - (w[-1] if self.slip == "bias unused" else 0.0)
        if self.slip == "always":
            output = 0.0
        elif self.kind == "adaline":
            label, output = max(label, self.low), score
        elif score:
            output = 1.0 if score > 0 else -1.0
        else:
            output = self.output_at_zero(label)
        return self.factor * rate * (label - output) * (-1 if self.slip == "sign" else 1)

    def output_at_zero(self, label: float) -> float:
        outputs = {"positive": 1.0, "negative": -1.0, "mistake": -label, "right": label}
        return outputs.get(self.tie, 0.0)

    def moved(self, w: Floats, change: Floats, rate: float) -> Floats:
        """The weights and then the bias, after an update that should add `change`."""
        after, step = w + change, change[-1]
        match self.slip:
            case "bias assigned" | "bias reset":
                after[-1] = step
            case "bias forgotten":
                after[-1] = w[-1]
            case "bias repeated":
                after[-1] = w[-1] + step * (len(w) - 1)
            case "bias sign":
                after[-1] = w[-1] - step
            case "bias rate":
                after[-1] = w[-1] + step / rate
            case "weights assigned" | "weights reset":
                after[:-1] = change[:-1]
            case "no input":
                after = w + step
        return after


class Stepper:
    """A rule at work on some rows."""

    def __init__(self, rule: Rule, X: Floats, y: Floats, start: Floats, rate: float) -> None:
        self.rule, self.rate, self.w = rule, rule.rate or rate, start
        self.X, self.y = np.column_stack((X, np.ones(len(X)))), y.tolist()
        self.signs, self.kept = y, start
        self.fewest = len(y) + 1 if rule.empty or rule.kind != "pocket" else self._errors(start)
        self.visits = self.updates = self.turns = 0
        self.settled = False
        self.trace: list[tuple[int, Floats]] = []  # of the latest turn

    @property
    def answer(self) -> Floats:
        if self.rule.kind != "pocket":
            return self.w
        is_aliased = self.rule.slip == "weights aliased"
        return np.append(self.w[:-1], self.kept[-1]) if is_aliased else self.kept

    def through(self, orders: Iterable[Ints]) -> Floats:
        for rows in orders:
            if self.settled:
                break
            self.turn(rows)
        return self.answer

    def turn(self, order: Ints) -> None:
        """One of whatever its limit counts."""
        rule, rows, self.trace = self.rule, order.tolist(), []
        self.turns += 1
        if self.turns == 1 and rule.slip == "one short":
            return
        if self.turns == 1 and rule.slip == "one long":
            self.turn(order)
        parts = {"skips first": rows[1:], "skips last": rows[:-1], "only last": rows[-1:]}
        rows = parts.get(rule.slip or "", rows)
        if rule.unit == "epochs":
            size = rule.batch or max(len(rows), 1)
            for first in range(0, len(rows), size):
                self._learn(rows[first : first + size])
        elif rows:
            at = self.visits % len(rows) if rule.unit in ("updates", "visits") else 0
            ahead = rows[::-1] if rule.unit == "last" else rows[at:] + rows[:at]
            any(self._learn([i]) for i in ahead[: 1 if rule.unit == "visits" else None])
        if rule.kind == "pocket" and not rule.each_update:
            self._offer()
        self.settled = not self.trace and rule.unit != "visits" and rule.slip not in RESETS

    def _learn(self, rows: list[int]) -> bool:
        rule, X, i = self.rule, self.X, rows[-1]
        self.visits += len(rows)
        steps = [rule.step(self.w, X[row], self.y[row], self.rate) for row in rows]
        if self.updates == rule.most_updates or not (any(steps) or rule.slip in RESETS):
            return False
        change = steps[0] * X[i] if len(rows) == 1 else steps @ X[rows] / len(rows) ** rule.mean
        self.w = rule.moved(self.w, change, self.rate)
        self.updates += 1
        self.trace.append((i, self.w))
        if rule.kind == "pocket" and rule.each_update:
            self._offer()
        return True

    def _offer(self) -> None:
        errors, slip = self._errors(self.w), self.rule.slip
        gain = errors - self.fewest if slip == "worst" else self.fewest - errors
        if gain > 0 or (gain == 0 and self.rule.newest):
            self.kept, self.fewest = self.w, self.fewest if slip == "stale count" else errors
        elif slip == "from pocket":
            self.w = self.kept

    def _errors(self, w: Floats) -> int:
        outputs = np.sign(self.X @ w)
        if not outputs.all():
            rule = self.rule if self.rule.counts_by_tie else Rule("pocket")
            outputs = np.where(outputs, outputs, list(map(rule.output_at_zero, self.y)))
        return int(np.count_nonzero(outputs != self.signs))


def rule_learner(rule: Rule, start: Floats) -> Learner:
    def train(X: Floats, y: Floats, epochs: Epochs, *, eta: float) -> Steps:
        stepper = Stepper(rule, X, y, start, eta)
        for rows in epochs:
            stepper.turn(rows)
            model = Linear.of(stepper.answer)
            kept = model if rule.kind == "pocket" else None
            trace = (Update(row, Linear.of(w), kept) for row, w in stepper.trace)
            stop: Stop | None = "converged" if stepper.settled else None
            yield Step(model, stop=stop, trace=trace, start=Linear.of(start))

    return Learner(train, Profile(rule.kind, "", {}))
