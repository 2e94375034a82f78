"""Runs every learner on every split of one dataset."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from typing import Any, TypeAlias

import numpy as np
from msgspec.structs import replace

from bakeoff.core.fit.geometry import Plane
from bakeoff.core.fit.training import Cancelled
from bakeoff.core.registry.address import Address
from bakeoff.core.registry.faults import INTERRUPTED, Failure
from bakeoff.core.registry.spec import LearnerSpec
from bakeoff.core.registry.state import outside_state
from bakeoff.core.registry.workers import Workers, pool_of
from bakeoff.core.results.options import for_fitting
from bakeoff.core.study.executors import Venue, as_finished, venue_for
from bakeoff.core.study.shelf import Shelf
from bakeoff.core.study.sources import Supply
from bakeoff.core.study.splitters import Split, Splitter
from bakeoff.core.study.tally import Tally, Tested
from bakeoff.core.study.tasks import Outcome, Task, cure_task, run_task
from bakeoff.core.study.workload import Workload

Progress: TypeAlias = Callable[[str, int, int], None]  # the running learner, fits done, fits in all


class Race:
    def __init__(
        self,
        supply: Supply,
        splitter: Splitter,
        specs: Sequence[LearnerSpec],
        workers: Workers,
        workload: Workload,
        plane: Plane | None = None,
        keep: bool = False,
        progress: Progress | None = None,
    ) -> None:
        """`plane` and `keep` ask for the first split's regions and models."""
        self.supply, self.splitter, self.workers, self.workload = (
            supply,
            splitter,
            workers,
            workload,
        )
        self.plane, self.keep, self.progress = plane, keep, progress
        self.tallies = [Tally(spec) for spec in specs]
        self.tested: dict[int, Tested] = {}  # by split
        self.splits = splitter.protocol.splits  # fewer after an interruption
        self._options, self._done = for_fitting(splitter.options), 0
        self._shelf = Shelf(splitter.data)

    def run(self) -> None:
        """Built-ins go first, so that their results stand if a plugin has to be interrupted."""
        groups: dict[Address, list[Tally]] = {}
        for tally in sorted(self.tallies, key=lambda tally: tally.spec.address.kind != "built-in"):
            if not tally.failures:
                groups.setdefault(pool_of(tally.spec.address), []).append(tally)
        try:
            for tallies in groups.values():
                self._run_group(tallies)
        except (KeyboardInterrupt, Cancelled):
            self.workers.stop()
            self._keep_finished()

    def _run_group(self, tallies: list[Tally]) -> None:
        """Learners that run in one place."""
        address, workload = tallies[0].spec.address, self.workload
        size = workload.side_by_side([tally.spec for tally in tallies])
        watched = address.kind == "object" and not self.workers.isolates(address)
        before = outside_state(address.thing) if watched else {}
        waiting: dict[Future[Any], tuple[Tally, int]] = {}
        with venue_for(address, self.workers, size, workload.is_heavy(address)) as venue:
            submitted = self._submitted(tallies, venue)
            for (tally, index), answer in as_finished(submitted, venue.room, waiting):
                self._record(tally, index, answer)
                for future, (other, later) in list(waiting.items()) if tally.failures else ():
                    if other is tally and later > min(tally.failures) and future.cancel():
                        del waiting[future]
            for tally in tallies:
                if before and not tally.failures:
                    self._check_state(tally, venue, before)
                if not tally.failures:
                    self._advise(tally, venue)
                if self.workers.has_printed(address) and not tally.failures:
                    tally.notes.append("what it printed is hidden; --debug shows it")

    def _splits(self) -> Iterator[tuple[Shelf, Split]]:
        for repeat in range(self.splitter.repeats):
            redrawn = repeat and self.splitter.options.redraw
            shelf = Shelf(self.supply.redrawn(repeat)) if redrawn else self._shelf
            for split in self.splitter.splits(shelf.data, repeat):
                if split.index not in self.tested:
                    y = (shelf.data.test or shelf.data).y[split.test]
                    self.tested[split.index] = Tested(
                        repeat, split.test, y, self.splitter.units(split)
                    )
                yield shelf, split

    def _submitted(
        self, tallies: list[Tally], venue: Venue
    ) -> Iterator[tuple[tuple[Tally, int], Future[Any]]]:
        cancel = self.workers.cancel if venue.is_local else None
        for shelf, split in self._splits():
            if all(tally.failures for tally in tallies):
                return
            data = venue.deliver(shelf)
            for tally in (tally for tally in tallies if not tally.failures):
                if self.progress:
                    self.progress(tally.spec.label, self._done, self.splits * len(self.tallies))
                task = self._task(tally.spec, shelf, split, venue)
                run = self.workers.guard(tally.spec.address, run_task)
                yield (tally, split.index), venue.executor.submit(run, task, data, cancel)

    def _task(self, spec: LearnerSpec, shelf: Shelf, split: Split, venue: Venue) -> Task:
        compiled = self.workload.compiles(spec)
        task = Task(shelf.data.fingerprint, split, spec, self._options, compiled)
        if split.index:
            return task
        keep = "nothing" if not self.keep else "fitted" if venue.is_local else "saved"
        return replace(task, plane=self.plane, keep=keep)

    def _record(self, tally: Tally, index: int, answer: Outcome | Failure) -> None:
        self._done += 1
        if isinstance(answer, Failure):
            tally.failures[index] = answer
        else:
            tally.outcomes[index] = answer

    def _again(
        self, tally: Tally, venue: Venue, index: int, function: Callable[..., Any], *args: Any
    ) -> Any:
        shelf, split = next(itertools.islice(self._splits(), index, None))
        task = self._task(tally.spec, shelf, split, venue)
        run = self.workers.guard(tally.spec.address, function)
        return venue.executor.submit(run, task, venue.deliver(shelf), *args).result()

    def _check_state(self, tally: Tally, venue: Venue, before: dict[str, bytes]) -> None:
        """A learner may keep a log. It may not answer the first split differently for it."""
        now = outside_state(tally.spec.address.thing)
        changed = [name for name in before if before[name] != now.get(name)]
        first = tally.outcomes[0].answers
        if not (changed and first):
            return
        second = getattr(self._again(tally, venue, 0, run_task), "answers", None)
        if second is None or not np.array_equal(first.predicted, second.predicted):
            reason = f"it remembers earlier fits, and so its test rows, in '{changed[0]}'"
            tally.failures[0] = Failure("error", f"{reason}; make that anew in each fit")

    def _advise(self, tally: Tally, venue: Venue) -> None:
        """After divergence, find a cure by trying it."""
        diverged = [index for index, outcome in tally.outcomes.items() if outcome.diverged]
        if not diverged:
            return
        spec = tally.spec
        cures = ["--scale standard"] if self._options.scale != "standard" else []
        rate = spec.value(name) if (name := spec.rate_name) else None
        if isinstance(rate, float | int) and rate > 0:
            found = self._again(tally, venue, min(diverged), cure_task, name, rate)
            if isinstance(found, float):
                cures.insert(0, f"{name}={found:g}")
            elif not spec.address.trusted:
                tally.advice = "; no smaller rate helps, so check the update and its sign"
                return
        tally.advice = f"; try {' or '.join(cures or ['a smaller learning rate'])}"

    def _keep_finished(self) -> None:
        """Keep the learners that are done or, if none is, the splits that all have done."""
        done = [tally.finished for tally in self.tallies if tally.finished and not tally.failures]
        if self.splits not in done:
            self.splits = min(done, default=self.splits)
        for tally in self.tallies:
            if tally.finished < self.splits and not tally.failures:
                tally.failures[tally.finished] = INTERRUPTED
