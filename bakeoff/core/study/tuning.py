"""`--tune`: chooses among a learner's variants on splits of the training rows alone."""

import math
import threading
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from bakeoff.core.contract.errors import InputError
from bakeoff.core.fit.fitting import fit
from bakeoff.core.registry.choosing import variants
from bakeoff.core.registry.spec import LearnerSpec
from bakeoff.core.results.options import Options
from bakeoff.core.stats.criterion import Criterion
from bakeoff.core.study.jobs import job_on
from bakeoff.core.study.scoring import merit
from bakeoff.core.study.shelf import Shelf
from bakeoff.core.study.splitters import Split, Splitter

FINALISTS = 2


def candidates_of(spec: LearnerSpec, grid: dict[str, list[str]]) -> list[LearnerSpec]:
    """From the values of --sweep, or else the learner's own space less what its spec fixes.

    Those nearest to the defaults come first, and so win ties.
    """
    space = {key: values for key, values in spec.profile.space.items() if key not in spec.arguments}

    def changes(variant: LearnerSpec) -> int:
        return sum(variant.value(key) != spec.value(key) for key in variant.swept)

    return sorted(variants(spec, grid) or variants(spec, space), key=changes)


def tune(
    candidates: Sequence[LearnerSpec],
    shelf: Shelf,
    split: Split,
    options: Options,
    criterion: Criterion,
    cancel: threading.Event | None,
) -> LearnerSpec | None:
    """The best of them; None if the training rows cannot be split.

    After each inner fold the worse half is dropped, down to two, and so is any that is hopeless.
    """
    inner, splits = shelf.once(
        split, ("inner", options.seed), lambda: _inner(shelf, split, options)
    )
    if not splits:
        return None
    quiet = replace(options, trace=False, per_update=False)
    merits: dict[int, list[float]] = {at: [] for at in range(len(candidates))}
    rows = 0
    for part in splits:
        for at, found in merits.items():
            try:
                with job_on(inner, part, candidates[at], quiet, cancel) as job:
                    done = fit(job, curves=False)
                    fold = job.fold
                    value = (
                        -math.inf
                        if done.diverged
                        else merit(criterion, done.fitted, fold.X_test, fold.y_test)
                    )
            except (ValueError, ArithmeticError):  # such as more neighbours than rows
                value = -math.inf
            found.append(value)
        rows += len(part.test)
        means = {at: _mean(found) for at, found in merits.items()}
        ranked = sorted(means, key=lambda at: (-round(means[at], 12), at))
        # Twice the largest standard error that a share of so many rows can have.
        hopeless = means[ranked[0]] - criterion.span / math.sqrt(rows)
        kept = ranked[: max(FINALISTS, math.ceil(len(ranked) / 2))]
        merits = {at: merits[at] for at in kept if means[at] >= hopeless}
        if len(merits) == 1:
            break
    return candidates[ranked[0]]


def _mean(values: list[float]) -> float:
    """A fold on which the metric is undefined says nothing."""
    known = [value for value in values if not math.isnan(value)]
    return float(np.mean(known)) if known else 0.0


def _inner(shelf: Shelf, split: Split, options: Options) -> tuple[Shelf, list[Split]]:
    """The training rows keep their groups and times, so these splits are of the outer kind."""
    data = shelf.data.take(split.train)
    try:
        splitter = Splitter(data, Options(repeats=1, seed=options.seed))
        return Shelf(data, splitter.folds), list(splitter.splits(data, 0))
    except InputError:
        return Shelf(data), []
