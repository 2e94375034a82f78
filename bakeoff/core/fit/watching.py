"""Scores the model as it trains, for the curves, and says when training should stop."""

import math

import numpy as np

from bakeoff.core.contract.learner import Stop
from bakeoff.core.contract.models import Linear, Model, Predictor, decide
from bakeoff.core.fit import divergence
from bakeoff.core.fit.fitted import Answers, Fitted
from bakeoff.core.fit.folds import Fold
from bakeoff.core.fit.training import Training
from bakeoff.core.numeric import kernels
from bakeoff.core.numeric.arrays import Ints, finite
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
        self.seconds = 0.0  # that the latest model took over the test rows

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
        fold, is_tested = self.fold, self.draws and len(self.fold.y_test) > 0
        has_loss = any(callable(step.loss) for step in self.training.steps)
        if isinstance(model, Predictor) and not has_loss and (is_tested or not self.draws):
            self.train = Answers(model.classes_of(fold.X) if self.draws else fold.y[:0], None)
        else:  # one row is enough to show weights that are no longer finite
            X = fold.X if self.draws or has_loss else fold.X[:1]
            self.train = Answers(*decide(model, X, fold.classes))
        self.errors = [self._train_error(self.train.predicted)] if self.draws else []
        if is_tested:
            started = kernels.clock()
            self.test = Answers(*decide(model, fold.X_test, fold.classes))
            self.seconds = kernels.clock() - started
            self.errors.append(_error(self.test.predicted, fold.y_test))
        self.is_finite = self.train.finite and (self.test is None or self.test.finite)

    def _train_error(self, predicted: Ints) -> float:
        """Each row counts once, however often it is repeated."""
        return _error(predicted[: self.fold.distinct], self.fold.y[: self.fold.distinct])

    def _untrained_error(self) -> float:
        if start := self.training.start():
            return self._train_error(decide(start, self.fold.X, self.fold.classes)[0])
        # With no weights every score is 0: the second of two classes, or the first of more.
        return self._train_error(np.full(len(self.fold.y), int(self.fold.classes == 2)))

    def answers(self, fitted: Fitted) -> Answers:
        """The last model's, on the test rows or, if there are none, on the training rows."""
        fold, said = self.fold, self.test or self.train
        said.probabilities = fitted.probabilities(fold.X_test if self.test else fold.X, said.scores)
        return said if self.test else said.first(fold.distinct)

    def curves(self, model: Model) -> Curves:
        stages = getattr(model, "stages", None) if self.draws else None
        if stages and (staged := stages(self.fold.X)) is not None:
            self.train_errors = list(map(self._train_error, staged))
            if self.test:
                self.test_errors = [
                    _error(each, self.fold.y_test) for each in stages(self.fold.X_test)
                ]
        has_epochs = self.draws and self.training.stop != "fitted"
        counts = [count for count in self.updates if count is not None]
        if (history := self.training.history("updates")) is not None:
            counts = np.nan_to_num(history).astype(np.int64).tolist()
        if (history := self.training.history("loss")) is not None:
            self.losses = history.tolist()
        return Curves(
            updates=counts or None,
            train_error=self.train_errors,
            test_error=self.test_errors or None,
            untrained=self._untrained_error() if has_epochs else None,
            loss=[finite(loss) for loss in self.losses] or None,
        )


def _error(predicted: Ints, y: Ints) -> float:
    return int(np.count_nonzero(predicted != y)) / len(y)
