"""A task is one learner on one split, as plain data. Any thread, process or machine can run it."""

import pickle
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple

from bakeoff.core.fit.fitted import Answers
from bakeoff.core.fit.fitting import fit, rate_that_works
from bakeoff.core.fit.geometry import Plane
from bakeoff.core.fit.job import Job
from bakeoff.core.fit.weights import heaviest
from bakeoff.core.numeric import kernels
from bakeoff.core.numeric.arrays import Ints
from bakeoff.core.registry.spec import LearnerSpec
from bakeoff.core.results.document import Region, Run
from bakeoff.core.results.options import Options
from bakeoff.core.stats import metrics
from bakeoff.core.stats.criterion import Criterion
from bakeoff.core.study.importance import importance
from bakeoff.core.study.jobs import job_on
from bakeoff.core.study.shelf import Shelf, shelf_at
from bakeoff.core.study.splitters import Split
from bakeoff.core.study.tuning import tune

# A model leaves another process only as the bytes of its file.
Keep = Literal["nothing", "fitted", "saved"]


class Task(Struct, frozen=True):
    fingerprint: str  # of the dataset
    split: Split
    spec: LearnerSpec
    options: Options  # only those that a fit reads
    criterion: Criterion
    has_words: bool = False
    compiled: bool = False  # it changes the speed, and no bit of the outcome
    plane: Plane | None = None  # where to draw the model's regions
    keep: Keep = "nothing"
    explained: list[int] = []  # the columns to shuffle

    def __reduce__(self) -> tuple[Any, ...]:
        """A caller's metric may be a lambda, which only cloudpickle can write."""
        if self.criterion.function is None:
            return Task, astuple(self)
        import cloudpickle

        return _unpickled, (cloudpickle.dumps(astuple(self)),)


def _unpickled(fields: bytes) -> Task:
    return Task(*pickle.loads(fields))


class Outcome(Struct):
    run: Run
    diverged: str | None = None  # how
    confusion: Ints | None = None
    of_scores: dict[str, float | None] = {}  # the metrics that a confusion matrix cannot give
    answers: Answers | None = None  # for each test row
    chosen: dict[str, str] | None = None  # by tuning
    inputs: list[str] | None = None  # what the weights multiply, after a transform
    heaviest: dict[str, float] = {}
    importance: dict[str, float] = {}
    region: Region | None = None
    fitted: Any = None  # a Fitted, where it is kept
    saved: bytes | None = None


def run_task(task: Task, data: Shelf | Path, cancel: threading.Event | None = None) -> Outcome:
    criterion = task.criterion
    with _running(task, data) as shelf:
        split, options, candidates = task.split, task.options, task.spec.candidates
        tuned = candidates and tune(candidates, shelf, split, options, criterion, cancel)
        with job_on(shelf, split, tuned or task.spec, options, cancel) as job:
            outcome = _outcome(task, job, shelf, criterion)
    if tuned:
        outcome.chosen = tuned.swept
    elif candidates:
        outcome.run.notes.append("not tuned: its training rows are too few to split again")
    return outcome


def _outcome(task: Task, job: Job, shelf: Shelf, criterion: Criterion) -> Outcome:
    done, fold = fit(job), job.fold
    outcome, fitted, said = Outcome(done.run, done.diverged), done.fitted, done.answers
    if said is None:
        return outcome
    y = fold.y_test if len(fold.y_test) else fold.y[: fold.distinct]
    outcome.confusion = metrics.confusion(y, said.predicted, fold.classes)
    outcome.of_scores = metrics.of_scores(y, said.scores, said.probabilities, criterion.positive)
    outcome.answers = said if len(fold.y_test) else None
    if task.options.transform and done.run.weights:
        outcome.inputs = fold.preparation.names(fold.schema)
    if task.split.index == 0 and not task.spec.profile.featureless:
        outcome.heaviest = heaviest(fitted, fold.X)
    outcome.region = task.plane.region(fitted) if task.plane else None
    if task.explained:
        test = (shelf.data.test or shelf.data).take(task.split.test)
        outcome.importance = importance(fitted, test, task.explained, criterion, job.seed)
    if task.keep == "fitted":
        outcome.fitted = fitted
    elif task.keep == "saved":
        from bakeoff.core.fit.saving import model_file

        outcome.saved = model_file(fitted, task.spec.label, task.options)
    return outcome


def cure_task(task: Task, data: Shelf | Path, name: str, rate: float) -> float | None:
    """After divergence: a value of the parameter `name` that works."""
    with (
        _running(task, data) as shelf,
        job_on(shelf, task.split, task.spec, task.options, None) as job,
    ):
        return rate_that_works(job, name, rate)


@contextmanager
def _running(task: Task, data: Shelf | Path) -> Iterator[Shelf]:
    with kernels.compiling(task.compiled), np.errstate(all="ignore"):
        yield shelf_at(data) if isinstance(data, Path) else data
