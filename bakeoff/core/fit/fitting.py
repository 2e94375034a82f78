"""One fit, from its first epoch to its last. Every command and `Classifier` train here."""

import math

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from bakeoff.core.fit import divergence
from bakeoff.core.fit.fitted import Answers, Fitted
from bakeoff.core.fit.job import Job
from bakeoff.core.fit.tracing import Tracer
from bakeoff.core.fit.watching import Watcher
from bakeoff.core.fit.weights import record_weights
from bakeoff.core.results.document import Run

RATES_TRIED = 14
EPOCHS_TRIED = 20


class Fit(Struct):
    fitted: Fitted
    run: Run
    epochs: int
    diverged: str | None  # how
    answers: Answers | None  # on the test rows or, if there are none, on the training rows


@np.errstate(all="ignore")
def fit(job: Job, *, curves: bool = True) -> Fit:
    """Without `curves`, no row is scored for the record: there are no errors and no answers."""
    fold, options = job.fold, job.options
    training = job.training(job.orders())
    watcher = Watcher(training, fold, options.tol, curves)
    traced = (options.trace or options.per_update) and not job.learner.profile.featureless
    tracer = Tracer(job) if traced and curves else None
    stop = None
    for model in training:
        if tracer:
            tracer.see(training)
        if watcher.sees_every_epoch and (stop := watcher.see(model)):
            break
    if not watcher.sees_every_epoch:
        stop = watcher.see(model)
    stop, drawn, losses = stop or training.stop, watcher.curves(model), watcher.losses
    if losses and divergence.ended_diverging(losses, watcher.untrained):
        stop = "diverged"
    epochs = training.epochs if stop != "fitted" else len(drawn.updates or losses)
    run = Run(
        epochs=None if stop == "fitted" and epochs < 2 else epochs,
        updates=sum(drawn.updates) if drawn.updates else None,
        stop=stop,
        seconds=round(training.seconds + watcher.seconds, 6),
        curves=drawn,
        notes=training.notes(),
    )
    if run.stop == "fitted" and len(drawn.train_error or ()) > 1:
        run.epochs = len(drawn.train_error or ())
    if tracer:
        tracer.finish(run)
    fitted = Fitted(
        fold.schema, fold.preparation, model, job.learner.profile.log_odds, job.prior_shift
    )
    done = Fit(fitted, run, training.epochs, None, None)
    if stop == "diverged":
        done.diverged = divergence.describe(losses, watcher.untrained, max(epochs, len(losses)))
    elif curves:
        run.train_error, run.test_error = (*watcher.errors, None)[:2]
        record_weights(run, fitted)
        done.answers = watcher.answers(fitted)
    return done


def rate_that_works(job: Job, name: str, rate: float) -> float | None:
    """The largest power of ten below `rate` that, even doubled, brings the loss down."""
    epochs = min(max(job.options.epochs, 8), EPOCHS_TRIED)
    options = replace(job.options, epochs=epochs, trace=False, per_update=False)
    highest = math.ceil(math.log10(rate)) - 1
    for power in range(highest, highest - RATES_TRIED, -1):
        candidate = float(f"1e{power}")
        arguments = {**job.arguments, name: 2 * candidate}
        run = fit(replace(job, arguments=arguments, options=options)).run
        losses = [loss for loss in run.curves.loss or () if loss is not None]
        if run.stop != "diverged" and (len(losses) < 2 or (np.diff(losses) < 0).any()):
            return candidate
    return None
