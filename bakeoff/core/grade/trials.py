"""A submission and the reference, side by side on one set of rows."""

from contextlib import suppress
from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from bakeoff.core.contract.learner import Learner
from bakeoff.core.fit.folds import Fold
from bakeoff.core.fit.job import Job
from bakeoff.core.fit.replay import first_weights, weights_after
from bakeoff.core.grade.observing import Observation, Observer
from bakeoff.core.grade.rules import Rule, Stepper, rule_learner
from bakeoff.core.grade.solution import Handling, Solution
from bakeoff.core.numeric.arrays import Floats, read_only
from bakeoff.core.numeric.orders import Orders
from bakeoff.core.registry.names import named
from bakeoff.core.registry.spec import LearnerSpec
from bakeoff.core.registry.trained import Endless
from bakeoff.core.results.options import Options

NO_RATE = 1e-300  # moves nothing, and yet passes a check that the rate is above 0
VISITS_TO_SEPARATE = 20_000
MARGIN = 0.15  # of a typical score; it keeps a perceptron's run short

Start = Literal["reference", "zero", "own"]


class Trial(Struct, frozen=True, eq=False):
    fold: Fold
    options: Options
    rate: float | None

    @property
    def signs(self) -> Floats:
        return 2.0 * self.fold.y - 1.0

    @property
    def width(self) -> int:
        return int(self.fold.X.shape[1])

    def lasting(self, epochs: int) -> "Trial":
        return replace(self, options=replace(self.options, epochs=epochs))

    def on(self, X: Floats, positive: np.ndarray) -> "Trial":
        fold = replace(self.fold, X=read_only(np.array(X)), y=positive.astype(np.int64))
        return replace(self, fold=fold)

    def orders(self) -> Orders:
        options = self.options
        return Orders(len(self.fold.y), options.epochs, options.order, (options.seed, 0))

    def job(self, learner: Learner, **arguments: object) -> Job:
        return Job(learner, arguments, self.fold, self.options, (self.options.seed, 0))

    def is_separable(self) -> bool:
        """Whether a perceptron soon gets every row right."""
        start = np.zeros(self.width + 1)
        stepper = Stepper(Rule("perceptron", "mistake"), self.fold.X, self.signs, start, 1.0)
        stepper.through(self.lasting(2 + VISITS_TO_SEPARATE // len(self.signs)).orders())
        return stepper.settled

    def separated(self) -> "Trial":
        """Only the rows that the least-squares line gets clearly right."""
        rows = np.column_stack((self.fold.X, np.ones(len(self.signs))))
        scores = rows @ np.linalg.lstsq(rows, self.signs - self.signs.mean())[0]
        keep = scores * self.signs > MARGIN * scores.std()
        return self.on(self.fold.X[keep], self.fold.y[keep])


def made_up(like: Trial, number: int, rows: int, epochs: int, *, separable: bool) -> Trial:
    """Rows of its width on which no score is near 0 by chance, with a rate of their own."""
    width, rng = like.width, np.random.default_rng((number, rows))
    positive = rng.permutation(rows) % 2 == 0
    positive ^= positive[0] != number % 2  # at zero weights, the first label shows the tie
    direction = rng.normal(size=width)
    direction /= np.linalg.norm(direction)
    X = rng.uniform(-1, 1, (rows, width)) / np.sqrt(width)
    along = np.where(positive, 1, -1) * rng.uniform(MARGIN, 0.7, rows) + 0.3 * (-1) ** (number // 2)
    X += np.outer(along - X @ direction, direction)
    if not separable:  # a row between two of the other class
        for label in (True, False)[: rows // 5 or 1]:
            one, two = np.flatnonzero(positive == label)[:2]
            X[np.flatnonzero(positive != label)[-1]] = 0.37 * X[one] + 0.63 * X[two]
    rate = like.rate and float(rng.uniform(0.02, 0.07))
    options = replace(like.options, epochs=epochs, order="fixed")
    return Trial(like.on(X, positive).fold, options, rate)


def probes(like: Trial) -> tuple[list[Trial], list[Trial]]:
    """Three that a line separates, and three that none does."""
    sizes = enumerate(((6, 2), (9, 3), (12, 6), (10, 3), (13, 5), (16, 8)))
    made = [made_up(like, number, *size, separable=number < 3) for number, size in sizes]
    return made[:3], made[3:]


def rate_name(reference: LearnerSpec) -> str | None:
    return reference.rate_name or next(iter(named(reference.profile.parameters, "rate")), None)


def reference_job(spec: LearnerSpec, learner: Learner, trial: Trial, **more: object) -> Job:
    rate = {name: trial.rate} if (name := rate_name(spec)) else {}
    return trial.job(learner, **(spec.arguments | rate | more))


def as_given_once(trial: Trial) -> Trial:
    """A class or a function is given the rows only once, so the reference keeps to that order."""
    if trial.options.order != "shuffle":
        return trial
    return replace(trial, options=replace(trial.options, order="shuffle-once"))


class Pair:
    """A submission, handled in one way, and the reference."""

    def __init__(self, solution: Solution, handling: Handling, spec: LearnerSpec, learner: Learner):
        self.solution, self.handling, self.spec, self.learner = solution, handling, spec, learner
        self._seen: dict[Trial, Observation | BaseException] = {}
        self._starts: dict[Trial, Floats | None] = {}

    def student(self, trial: Trial) -> Job:
        return trial.job(self.solution.learner(self.handling, trial.rate))

    def teacher(self, trial: Trial, rule: Rule | None, start: Start) -> Job:
        """The reference itself, or a rule in its place."""
        if rule:
            own = trial.lasting(rule.length or trial.options.epochs)
            return own.job(
                rule_learner(rule, self.start(trial, start)), eta=rule.rate or trial.rate
            )
        more = {}
        if start != "reference" and "init" in self.spec.profile.parameters:
            more["init"] = tuple(np.roll(self.start(trial, start), 1).tolist())
        return reference_job(self.spec, self.learner, trial, **more)

    def seen(self, trial: Trial) -> Observation | None:
        """At the end of a small trial; None if it failed there."""
        if trial not in self._seen:
            try:
                with self.solution.patience(trial.width):
                    self._seen[trial] = Observer(self.student(trial)).after(list(trial.orders()))
            except (Exception, Endless) as error:
                self._seen[trial] = error
        return seen if isinstance(seen := self._seen[trial], Observation) else None

    def failure(self, trial: Trial) -> BaseException | None:
        self.seen(trial)
        return error if isinstance(error := self._seen[trial], BaseException) else None

    def start(self, trial: Trial, which: Start) -> Floats:
        if which == "reference":
            return first_weights(reference_job(self.spec, self.learner, trial))
        own = self.own_start(trial) if which == "own" else None
        return np.zeros(trial.width + 1) if own is None else own

    def own_start(self, trial: Trial) -> Floats | None:
        """Its weights after no epoch, rate or row. On other rows, so that no learning counts."""
        if trial not in self._starts:
            other = trial.on(trial.fold.X[::-1] * 0.7 + 0.1, np.arange(len(trial.signs)) % 3 == 0)
            job, rows = self.student(replace(other, rate=NO_RATE)), np.arange(len(trial.signs))
            tries = [[rows[:0]]]
            if self.solution.entry:
                tries = [[], [rows], *tries] if self.solution.takes_limit else [*tries, [rows]]
            self._starts[trial] = None
            for orders in tries:
                with suppress(Exception, Endless), self.solution.patience(trial.width):
                    weights = weights_after(job, orders)
                    if weights is not None and np.isfinite(weights).all():
                        self._starts[trial] = np.where(np.abs(weights) < 1e-200, 0.0, weights)
                        break
        return self._starts[trial]
