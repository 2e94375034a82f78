"""What a learner shows of itself, after whole epochs or part of one."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np
from msgspec import Struct, structs

from bakeoff.core.contract.models import Model, decide, lines_of
from bakeoff.core.fit.job import Job
from bakeoff.core.fit.replay import model_after
from bakeoff.core.numeric.arrays import Floats, Ints, read_only

TOLERANCE = 1e-6  # of the largest weight; another order of summation stays far below it
POINTS_AROUND = 200


class Observation(Struct):
    """Its weights and then the bias or, if it hides them, which of some points it calls +1."""

    weights: Floats | None
    points: Floats | None = None
    predicted: Ints | None = None

    def agrees(self, weights: Floats | None, size: float = 0.0) -> bool:
        """With the given weights, as far as can be seen. `size` is how large weights have been."""
        if weights is None or not np.isfinite(weights).all():
            return False
        slack = TOLERANCE * max(size, np.abs(weights).max())
        if self.weights is not None:
            return bool(np.abs(self.weights - weights).max() <= slack)
        assert self.points is not None
        scores = self.points @ weights[:-1] + weights[-1]
        clear = np.abs(scores) > slack
        return bool(((scores >= 0) == self.predicted)[clear].all())

    def same_as(self, other: "Observation") -> bool:
        if self.weights is None or other.weights is None:
            return bool(np.all(self.predicted == other.predicted))
        return bool(np.allclose(self.weights, other.weights, rtol=1e-9, atol=1e-12, equal_nan=True))


def points_around(X: Floats) -> Floats:
    """The rows, and enough other points to pin a boundary down."""
    noise = np.random.default_rng(0).normal(size=(POINTS_AROUND, X.shape[1]))
    return read_only(np.vstack((X, X.mean(axis=0) + 2 * X.std(axis=0) * noise)))


class Observer:
    def __init__(self, job: Job) -> None:
        self.job, self.runs_own_epochs = job, job.learner.profile.plain_class

    @cached_property
    def points(self) -> Floats:
        return points_around(self.job.fold.X)

    def path(self, orders: Sequence[Ints]) -> dict[int, Observation]:
        """By epoch. Of a learner that runs its own epochs, only the last is seen."""
        if self.runs_own_epochs:
            return {len(orders): self.after(orders)}
        training, seen = self.job.training(orders), {}
        for model in training:
            seen[training.epochs] = self._look(model)
        return seen

    def after(self, orders: Sequence[Ints]) -> Observation:
        return self._look(model_after(self.job, orders))

    def after_visits(self, orders: Sequence[Ints]) -> Observation:
        """The same visits as one long epoch, for a learner that ignores the order it is given."""
        rows, fold = np.concatenate(orders), self.job.fold
        laid_out = structs.replace(fold, X=fold.X[rows], y=fold.y[rows])
        job = structs.replace(self.job, fold=laid_out)
        return self._look(model_after(job, [np.arange(len(rows))]))

    def _look(self, model: Model) -> Observation:
        if (lines := lines_of(model)) is not None:
            decide(model, self.job.fold.X[:1], 2)  # it may have too few weights
            return Observation(lines[-1].copy())
        predicted, scores = decide(model, self.points, 2)
        if scores is not None:
            # A linear function gives its weights away at the origin and the unit vectors.
            with suppress(Exception):
                width = self.points.shape[1]
                probed = decide(model, np.eye(width + 1, width), 2)[1]
                assert probed is not None
                weights = np.append(probed[:-1] - probed[-1], probed[-1])
                if np.ptp(scores) and np.allclose(self.points @ weights[:-1] + weights[-1], scores):
                    return Observation(weights)
        return Observation(None, self.points, predicted)
