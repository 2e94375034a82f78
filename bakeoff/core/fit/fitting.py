"""One job: a learner on a split, from its first epoch to its scores."""

import math
import threading
from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec import Struct, structs

from bakeoff.core.contract.learner import Stop
from bakeoff.core.contract.models import Linear, Model, decide, lines_of
from bakeoff.core.fit import divergence
from bakeoff.core.fit.folds import Fold
from bakeoff.core.fit.geometry import Plane
from bakeoff.core.fit.tracing import Tracer
from bakeoff.core.fit.training import Training
from bakeoff.core.numeric import kernels
from bakeoff.core.numeric.arrays import Floats, Ints, finite, finite_list, read_only
from bakeoff.core.numeric.orders import Orders, Seed
from bakeoff.core.registry.loading import Origin
from bakeoff.core.registry.registry import Entry
from bakeoff.core.results.document import Curves, Region, Run
from bakeoff.core.results.options import Options
from bakeoff.core.stats import metrics

RATES_TRIED = 14
EPOCHS_TRIED = 20


class Job(Struct):
    """Plain data, so that any thread or process can run it."""

    entry: Entry
    arguments: dict[str, Any]
    fold: Fold
    options: Options
    seed: Seed
    compiled: bool = False
    plane: Plane | None = None  # where to draw the model's regions
    keep_answers: bool = False  # for tests on single rows

    def orders(self) -> Orders:
        return Orders(len(self.fold.y), self.options.epochs, self.options.order, self.seed)

    def training(self, orders: Sequence[Ints], cancel: threading.Event | None = None) -> Training:
        fold, learner = self.fold, self.entry.learner()
        X = read_only(fold.X)
        return Training(learner, self.arguments, X, fold.y, fold.classes, orders, self.seed, cancel)


class Outcome(Struct):
    run: Run
    reason: str | None = None  # why it diverged
    confusion: Ints | None = None
    roc_auc: float | None = None
    lines: Floats | None = None  # for scaled inputs
    region: Region | None = None
    answers: tuple[Ints, Ints, Floats | None] | None = None  # true, predicted, scores


class Answers(Struct):
    """A model's answers on some rows."""

    predicted: Ints
    scores: Floats | None
    error: float

    @property
    def finite(self) -> bool:
        return self.scores is None or bool(np.isfinite(self.scores).all())


class Watcher:
    """Scores the model after each epoch, and says when training should stop."""

    def __init__(self, training: Training, fold: Fold, tol: float | None) -> None:
        self.training, self.fold, self.tol = training, fold, tol
        self.X_test = read_only(fold.X_test)
        self.updates: list[int | None] = []
        self.losses: list[float] = []
        self.train_errors: list[float] = []
        self.test_errors: list[float] = []
        self.untrained: float | None = None
        self.test: Answers | None = None
        self.weights: bytes | None = None

    def see(self, model: Model) -> Stop | None:
        training, fold = self.training, self.fold
        weights = model.packed.tobytes() if isinstance(model, Linear) else None
        if weights is None or weights != self.weights:  # a pocket seldom changes
            self.weights, self.train = weights, self._answers(model, training.X, fold.y)
            if len(fold.y_test):
                self.test = self._answers(model, self.X_test, fold.y_test)
        self.train_errors.append(self.train.error)
        if self.test:
            self.test_errors.append(self.test.error)
        self.updates.append(training.updates())
        if (loss := training.loss(self.train.scores)) is not None:
            if not self.losses:
                self.untrained = training.untrained_loss()
            self.losses.append(loss)
            if divergence.has_exploded(self.losses, self.untrained):
                return "diverged"
        if not (self.train.finite and (self.test is None or self.test.finite)):
            self.losses = self.losses and [*self.losses[:-1], math.inf]
            return "diverged"
        return "converged" if divergence.has_settled(self.losses, self.tol) else None

    def _answers(self, model: Model, X: Floats, y: Ints) -> Answers:
        predicted, scores = decide(model, X, self.fold.classes)
        return Answers(predicted, scores, int(np.count_nonzero(predicted != y)) / len(y))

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


def fit(_: Origin, job: Job, cancel: threading.Event | None = None) -> Outcome:
    with kernels.compiled(job.compiled), np.errstate(all="ignore"):
        return _fit(job, cancel)


def _fit(job: Job, cancel: threading.Event | None) -> Outcome:
    fold, options = job.fold, job.options
    training = job.training(job.orders(), cancel)
    watcher = Watcher(training, fold, options.tol)
    traced = (options.trace or options.per_update) and not job.entry.profile.featureless
    tracer = Tracer(job) if traced else None
    stop = None
    for model in training:
        if tracer:
            tracer.see(training)
        if stop := watcher.see(model):
            break
    stop, curves, losses = stop or training.stop, watcher.curves(), watcher.losses
    if losses and divergence.ended_diverging(losses, watcher.untrained):
        stop = "diverged"
    epochs = training.epochs if stop != "fitted" else len(curves.updates or losses)
    lines = lines_of(model)
    run = Run(
        metrics=None,
        train_error=None,
        test_error=None,
        epochs=None if stop == "fitted" and epochs < 2 else epochs,
        updates=sum(curves.updates) if curves.updates else None,
        stop=stop,
        seconds=round(training.seconds, 6),
        bias=None,
        weights=None,
        curves=curves,
        confusion=None,
        notes=training.notes(),
    )
    if tracer:
        tracer.finish(run)
    if stop == "diverged":
        last = max(epochs, len(losses))
        return Outcome(run, divergence.describe(losses, watcher.untrained, last))
    if lines is not None:
        own = fold.preparation.in_own_units(lines)
        biases, weights = finite_list(own[:, -1]), [finite_list(line) for line in own[:, :-1]]
        if len(own) == 1:
            run.bias, run.weights = biases[0], [*weights[0]]
        else:
            run.bias, run.weights = biases, [*weights]
    run.train_error = watcher.train.error
    run.test_error = watcher.test.error if watcher.test else None
    judged, y = (watcher.test, fold.y_test) if watcher.test else (watcher.train, fold.y)
    return Outcome(
        run,
        confusion=metrics.confusion(y, judged.predicted, fold.classes),
        roc_auc=None if judged.scores is None else metrics.roc_auc(y, judged.scores),
        lines=lines,
        region=job.plane.region(model, fold) if job.plane else None,
        answers=_answers_kept(y, judged, options) if job.keep_answers else None,
    )


def _answers_kept(y: Ints, judged: Answers, options: Options) -> tuple[Ints, Ints, Floats | None]:
    return y, judged.predicted, judged.scores if options.metric == "roc_auc" else None


def rate_that_works(origin: Origin, job: Job, name: str, rate: float) -> float | None:
    """The largest power of ten below `rate` that, even doubled, brings the loss down."""
    epochs = min(max(job.options.epochs, 8), EPOCHS_TRIED)
    options = structs.replace(job.options, epochs=epochs, trace=False, per_update=False)
    highest = math.ceil(math.log10(rate)) - 1
    for power in range(highest, highest - RATES_TRIED, -1):
        candidate = float(f"1e{power}")
        arguments = job.arguments | {name: 2 * candidate}
        run = fit(origin, structs.replace(job, arguments=arguments, options=options)).run
        losses = [loss for loss in run.curves.loss or () if loss is not None]
        if run.stop != "diverged" and (len(losses) < 2 or (np.diff(losses) < 0).any()):
            return candidate
    return None
