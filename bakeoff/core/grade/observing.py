"""What a learner shows of itself, after whole epochs or part of one."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from msgspec import Struct, structs

from bakeoff.core.contract.models import Model, decide, lines_of
from bakeoff.core.fit.job import Job
from bakeoff.core.numeric.arrays import Floats, Ints, read_only

EPOCH_NAMES = (
    "n_iter",
    "epochs",
    "n_epochs",
    "num_epochs",
    "n_iters",
    "max_iter",
    "max_epochs",
    "iterations",
    "n_iterations",
    "num_iterations",
)
TOLERANCE = 1e-6  # of the largest weight; another order of summation stays far below it


class Observation(Struct):
    weights: Floats | None  # then the bias
    predicted: Ints

    def agrees(self, weights: Floats | None, X: Floats, size: float) -> bool:
        """With the given weights, as far as can be seen. `size` is how large weights have been."""
        if weights is None:
            return False
        if self.weights is not None:
            return bool(np.allclose(self.weights, weights, rtol=TOLERANCE, atol=TOLERANCE * size))
        scores = X @ weights[:-1] + weights[-1]
        clear = np.abs(scores) > TOLERANCE * size
        return bool(((scores >= 0) == self.predicted)[clear].all())

    def same_as(self, other: "Observation") -> bool:
        if self.weights is None or other.weights is None:
            return np.array_equal(self.predicted, other.predicted)
        return bool(np.allclose(self.weights, other.weights, rtol=1e-9, atol=1e-12, equal_nan=True))


class Observer:
    def __init__(self, job: Job) -> None:
        self.job, self.X = job, read_only(job.fold.X)
        profile = job.learner.profile
        self.runs_own_epochs = profile.plain_class
        self.epochs_name = next((name for name in EPOCH_NAMES if name in profile.parameters), None)
        self.updates: Floats | None = None  # a plain class's own count, from its latest fit

    def path(self, orders: Sequence[Ints]) -> dict[int, Observation]:
        """By epoch, for a learner that yields as it goes."""
        training = self.job.training(orders)
        seen = {}
        for model in training:
            seen[training.epochs] = self._look(model)
        return seen

    def after(self, orders: Sequence[Ints], job: Job | None = None) -> Observation:
        job = job or self.job
        if self.runs_own_epochs and self.epochs_name:
            job = structs.replace(job, arguments={**job.arguments, self.epochs_name: len(orders)})
        training = job.training(orders)
        *_, last = training
        self.updates = training.history("updates")
        return self._look(last)

    def after_visits(self, orders: Sequence[Ints]) -> Observation:
        """The same visits as one long epoch, for a learner that ignores the order it is given."""
        rows, fold = np.concatenate(orders), self.job.fold
        laid_out = structs.replace(fold, X=fold.X[rows], y=fold.y[rows])
        return self.after([np.arange(len(rows))], structs.replace(self.job, fold=laid_out))

    def _look(self, model: Model) -> Observation:
        predicted, scores = decide(model, self.X, 2)
        if (lines := lines_of(model)) is not None:
            return Observation(lines[-1].copy(), predicted)
        if scores is not None:
            # A linear function gives its weights away at the origin and the unit vectors.
            with suppress(Exception):
                width = self.X.shape[1]
                probed = decide(model, np.eye(width + 1, width), 2)[1]
                assert probed is not None
                weights = np.append(probed[:-1] - probed[-1], probed[-1])
                if np.ptp(scores) and np.allclose(self.X @ weights[:-1] + weights[-1], scores):
                    return Observation(weights, predicted)
        return Observation(None, predicted)
