"""Every update of a run: from the learner's own trace, or by replaying it on prefixes."""

import itertools
from collections.abc import Iterator

import numpy as np

from bakeoff.core.contract.learner import Update
from bakeoff.core.contract.models import Linear
from bakeoff.core.fit.job import Job
from bakeoff.core.fit.replay import first_weights, weights_after
from bakeoff.core.fit.training import Training
from bakeoff.core.numeric import kernels
from bakeoff.core.numeric.arrays import Floats, Ints, finite, finite_list
from bakeoff.core.results.document import Run, TraceEntry, UpdateCurves

MAX_TRACE = 100_000  # updates
MAX_TRACE_CELLS = 5_000_000  # updates x weights
MAX_CURVE = 2_000  # updates that are each scored on all rows
MAX_REPLAYED = 2_000  # row visits; the cost grows with their square


class Tracer:
    def __init__(self, job: Job) -> None:
        self.job = job
        widest = MAX_TRACE_CELLS // (job.fold.X.shape[1] + 1)
        self.limit = min(MAX_TRACE, widest) if job.options.trace else MAX_CURVE
        self.updates: list[tuple[int, Update]] = []
        self.start: Floats | None = None
        self.has_own = False
        self.notes: list[str] = []

    def see(self, training: Training) -> None:
        step = training.steps[0]
        if step.trace is not None:
            self.has_own = True
            self.start = step.start.packed if step.start else None
            room = self.limit + 1 - len(self.updates)
            self.updates += [
                (training.epochs, Update(*u)) for u in itertools.islice(step.trace, room)
            ]

    def finish(self, run: Run) -> None:
        if not self.has_own:
            if run.stop == "fitted" or weights_after(self.job, [self.job.orders()[0]]) is None:
                run.notes.append("no trace: it does not yield linear weights epoch by epoch")
                return
            self.start = first_weights(self.job)
            self.updates = list(self._replay(self.start, run.epochs or 0))
        if len(self.updates) > self.limit:
            self.updates.pop()
            self.notes.append(f"only its first {self.limit:,} updates are shown")
        if self.job.options.trace:
            run.trace = self._entries()
        if self.job.options.per_update:
            run.per_update = self._curves()
        run.notes += self.notes

    def _replay(self, weights: Floats, epochs: int) -> Iterator[tuple[int, Update]]:
        done: list[Ints] = []
        visits = 0
        for epoch, rows in zip(range(1, epochs + 1), self.job.orders(), strict=False):
            for length, row in enumerate(rows.tolist(), 1):
                if (visits := visits + 1) > MAX_REPLAYED:
                    self.notes.append(
                        f"it gives no trace of its own, so only its first {MAX_REPLAYED:,} steps "
                        "were replayed"
                    )
                    return
                after = weights_after(self.job, [*done, rows[:length]])
                if after is not None and not np.array_equal(after, weights, equal_nan=True):
                    weights = after
                    yield epoch, Update(row, Linear.of(after))
            done.append(rows)

    def _entries(self) -> list[TraceEntry]:
        fold = self.job.fold
        start = np.zeros(fold.X.shape[1] + 1) if self.start is None else self.start
        path = np.array([start, *(update.model.packed for _, update in self.updates)])
        own = fold.preparation.in_own_units(path[1:])
        rows = [int(update.row) for _, update in self.updates]
        return [
            TraceEntry(
                epoch=epoch,
                row=row + 1,
                score=finite(kernels.dot(fold.X, row, before) + 0.0),
                label=2 * int(fold.y[row]) - 1,
                bias=finite(after[-1]),
                weights=finite_list(after[:-1]),
            )
            for (epoch, _), row, before, after in zip(self.updates, rows, path, own, strict=False)
        ]

    def _curves(self) -> UpdateCurves:
        X, positive = self.job.fold.X, self.job.fold.y == 1
        updates = [update for _, update in self.updates[:MAX_CURVE]]

        def error(model: Linear) -> float:
            return int(np.count_nonzero((model(X) >= 0.0) != positive)) / len(X)

        kept = {id(update.kept): update.kept for update in updates if update.kept}
        errors = {key: error(model) for key, model in kept.items()}
        return UpdateCurves(
            current=[error(update.model) for update in updates],
            kept=[errors[id(update.kept)] for update in updates if update.kept] or None,
        )
