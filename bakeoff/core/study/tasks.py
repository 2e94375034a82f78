"""A task is one learner on one split, as plain data. Any thread, process or machine can run it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Literal

import numpy as np
from msgspec import Struct

from bakeoff.core.fit.fitted import Answers, Fitted
from bakeoff.core.fit.fitting import fit, rate_that_works
from bakeoff.core.fit.geometry import Plane
from bakeoff.core.fit.job import Job
from bakeoff.core.numeric import kernels
from bakeoff.core.numeric.arrays import Ints
from bakeoff.core.numeric.orders import LEARNER
from bakeoff.core.registry.plain_classes import seeded
from bakeoff.core.registry.spec import LearnerSpec
from bakeoff.core.results.document import Region, Run
from bakeoff.core.results.options import Options
from bakeoff.core.stats import metrics
from bakeoff.core.study.shelf import Shelf, shelf_at
from bakeoff.core.study.splitters import Split

# A model goes to another process only as the bytes of its file.
Keep = Literal["nothing", "fitted", "saved"]


class Task(Struct, frozen=True):
    fingerprint: str  # of the dataset
    split: Split
    spec: LearnerSpec
    options: Options  # only those that a fit reads
    compiled: bool = False  # it changes the speed, and no bit of the outcome
    plane: Plane | None = None  # where to draw the model's regions
    keep: Keep = "nothing"


class Outcome(Struct):
    run: Run
    diverged: str | None = None  # how
    confusion: Ints | None = None
    roc_auc: float | None = None
    answers: Answers | None = None  # for each test row
    region: Region | None = None
    fitted: Fitted | None = None
    saved: bytes | None = None


def run_task(task: Task, data: Shelf | Path, cancel: threading.Event | None = None) -> Outcome:
    with _job(task, data, cancel) as job:
        done, fold = fit(job), job.fold
        outcome = Outcome(done.run, done.diverged)
        if done.answers is None:
            return outcome
        answers, y = done.answers, fold.y_test if len(fold.y_test) else fold.y
        outcome.confusion = metrics.confusion(y, answers.predicted, fold.classes)
        outcome.roc_auc = None if answers.scores is None else metrics.roc_auc(y, answers.scores)
        outcome.answers = answers if len(fold.y_test) else None
        outcome.region = task.plane.region(done.fitted) if task.plane else None
        if task.keep == "fitted":
            outcome.fitted = done.fitted
        elif task.keep == "saved":
            from bakeoff.core.fit.saving import model_file

            outcome.saved = model_file(done.fitted, task.spec.label, task.options)
        return outcome


def cure_task(task: Task, data: Shelf | Path, name: str, rate: float) -> float | None:
    """After divergence: a value of the parameter `name` that works."""
    with _job(task, data, None) as job:
        return rate_that_works(job, name, rate)


@contextmanager
def _job(task: Task, data: Shelf | Path, cancel: threading.Event | None) -> Iterator[Job]:
    spec, seed = task.spec, (task.options.seed, task.split.index)
    shelf = shelf_at(data) if isinstance(data, Path) else data
    with kernels.compiling(task.compiled), np.errstate(all="ignore"):
        fold = shelf.fold(task.split, task.options)
        # Other people's code may draw from the global generators, even as it is loaded.
        with nullcontext() if spec.address.trusted else seeded((LEARNER, *seed)):
            yield Job(spec.load(), spec.arguments, fold, task.options, seed, cancel)
