"""Scores the model as it trains, for the curves, and says when training should stop."""

import math

import numpy as np

from bakeoff.core.contract.learner import Stop
from bakeoff.core.contract.models import Linear, Model, decide
from bakeoff.core.fit import divergence
from bakeoff.core.fit.fitted import Answers
from bakeoff.core.fit.folds import Fold
from bakeoff.core.fit.training import Training
from bakeoff.core.numeric.arrays import finite
from bakeoff.core.results.document import Curves


class Watcher:
    """Without `curves`, it scores only what a decision hangs on."""

    def __init__(self, training: Training, fold: Fold, tol: float | None, curves: bool) -> None:
        self.training, self.fold, self.tol, self.draws = training, fold, tol, curves
        self.updates: list[int | None] = []
        self.losses: list[float] = []
        self.train_errors: list[float] = []
        self.test_errors: list[float] = []
        self.untrained: float | None = None
        self.test: Answers | None = None
        self.weights: bytes | None = None

    @property
    def sees_every_epoch(self) -> bool:
        return self.draws or self.tol is not None

    def see(self, model: Model) -> Stop | None:
        training = self.training
        weights = model.packed.tobytes() if isinstance(model, Linear) else None
        if weights is None or weights != self.weights:  # a pocket seldom changes
            self.weights = weights
            self._score(model)
        if self.draws:
            self.train_errors.append(self.errors[0])
            self.test_errors += self.errors[1:]
            self.updates.append(training.updates())
        if (loss := training.loss(self.train.scores)) is not None:
            if not self.losses:
                self.untrained = training.untrained_loss()
            self.losses.append(loss)
            if divergence.has_exploded(self.losses, self.untrained):
                return "diverged"
        if not self.is_finite:
            self.losses = self.losses and [*self.losses[:-1], math.inf]
            return "diverged"
        return "converged" if divergence.has_settled(self.losses, self.tol) else None

    def _score(self, model: Model) -> None:
        fold = self.fold
        # One row is enough to show weights that are no longer finite.
        every_row = self.draws or any(callable(step.loss) for step in self.training.steps)
        self.train = Answers(*decide(model, fold.X if every_row else fold.X[:1], fold.classes))
        self.errors = [self.train.error(fold.y)] if self.draws else []
        if self.draws and len(fold.y_test):
            self.test = Answers(*decide(model, fold.X_test, fold.classes))
            self.errors.append(self.test.error(fold.y_test))
        self.is_finite = self.train.finite and (self.test is None or self.test.finite)

    def curves(self) -> Curves:
        counts = [count for count in self.updates if count is not None]
        if (history := self.training.history("updates")) is not None:
            counts = np.nan_to_num(history).astype(np.int64).tolist()
        if (history := self.training.history("loss")) is not None:
            self.losses = history.tolist()
        return Curves(
            updates=counts or None,
            train_error=self.train_errors,
            test_error=self.test_errors or None,
            loss=[finite(loss) for loss in self.losses] or None,
        )
