"""Runs every learner on every split of one dataset."""

import itertools
import pickle
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from bakeoff.core.fit.geometry import Plane
from bakeoff.core.fit.training import Cancelled
from bakeoff.core.registry.address import Address
from bakeoff.core.registry.anatomy import library_of, parts
from bakeoff.core.registry.faults import INTERRUPTED, Failure
from bakeoff.core.registry.spec import LearnerSpec
from bakeoff.core.registry.state import code_digest, outside_state
from bakeoff.core.registry.workers import LIBRARIES, pool_of
from bakeoff.core.study.contest import Contest
from bakeoff.core.study.executors import Facilities, Venue, as_finished, venue_for
from bakeoff.core.study.shelf import Shelf
from bakeoff.core.study.splitters import Split
from bakeoff.core.study.tally import Tally, Tested
from bakeoff.core.study.tasks import Keep, Outcome, Task, cure_task, run_task
from bakeoff.core.study.workload import Workload

Ticket = tuple[Tally, int, str | None]  # whose task it is, its split, and its key in a checkpoint


class Extras(Struct):
    """What a race gives beside scores and curves."""

    plane: Plane | None = None  # the first split's regions
    keep: Keep = "nothing"  # the first split's models; "fitted" where they are in this process
    explained: list[int] = []  # the importance of these columns, on the first repeat alone


class Race:
    def __init__(
        self,
        contest: Contest,
        specs: Sequence[LearnerSpec],
        facilities: Facilities,
        extras: Extras,
        datasets: int = 1,
    ) -> None:
        self.contest, self.facilities, self.extras = contest, facilities, extras
        self.splitter, self.criterion = contest.splitter, contest.criterion
        self.workers, self.workload = facilities.workers, Workload(contest, specs, datasets)
        self.tallies = [Tally(spec) for spec in specs]
        self.tested: dict[int, Tested] = {}  # by split
        self.repeats = 1 if extras.explained else self.splitter.repeats
        self.splits = self.splitter.folds * self.repeats  # fewer after an interruption
        self._shelf, self._done = Shelf(self.splitter.data), 0

    def run(self) -> "Race":
        """Built-ins go first, so that their results stand if a plugin has to be interrupted."""
        groups: dict[Address | None, list[Tally]] = {}
        for tally in sorted(self.tallies, key=lambda tally: tally.spec.address.kind != "built-in"):
            if not tally.failures:
                place = None if self.facilities.remote else self._place_of(tally.spec)
                groups.setdefault(place, []).append(tally)
        try:
            for place, tallies in groups.items():
                self._run_group(place or tallies[0].spec.address, tallies)
        except (KeyboardInterrupt, Cancelled):
            self.workers.stop()
            self._keep_finished()
        self._shelf.clear()
        return self

    def _place_of(self, spec: LearnerSpec) -> Address:
        """A caller's estimator that is all scikit-learn's runs wherever those named by text do."""
        address = spec.address
        if (
            address.kind == "object"
            and spec.profile.estimator
            and not self.workers.isolates(address)
        ):
            with suppress(Exception):
                homes = set(map(library_of, parts(address.thing)))
                if homes == {"sklearn"} and b"__main__" not in pickle.dumps(address.thing):
                    return LIBRARIES
        return pool_of(address)

    def _run_group(self, address: Address, tallies: list[Tally]) -> None:
        """Learners that run in one place."""
        specs, checkpoint = [tally.spec for tally in tallies], self.facilities.checkpoint
        size = self.workload.side_by_side(address, len(specs))
        fits, heavy = max(spec.fits for spec in specs), self.workload.is_heavy(address)
        waiting: dict[Future[Any], Ticket] = {}
        with venue_for(address, self.facilities, size, fits, heavy, self.splits) as venue:
            watched = address.kind == "object" and venue.is_local
            before = outside_state(address.thing) if watched else {}
            submitted = self._submitted(tallies, venue)
            for (tally, index, key), future in as_finished(submitted, venue.room, waiting):
                answer = venue.answer(future)
                self._record(tally, index, answer)
                is_sound = key and (not before or before == outside_state(address.thing))
                if checkpoint and key and is_sound and isinstance(answer, Outcome):
                    checkpoint.write(key, answer)
                for other, (whose, later, _) in list(waiting.items()) if tally.failures else ():
                    if whose is tally and later > min(tally.failures) and other.cancel():
                        del waiting[other]
            for tally in tallies:
                if before and not tally.failures:
                    self._check_state(tally, venue, before)
                if not tally.failures:
                    self._advise(tally, venue)
                if self.workers.has_printed(tally.spec.address) and not tally.failures:
                    tally.notes.append("what its file printed is hidden; --debug shows it")

    def _splits(self) -> Iterator[tuple[Shelf, Split]]:
        for repeat in range(self.repeats):
            redrawn = repeat and self.splitter.options.redraw
            shelf = Shelf(self.contest.supply.redrawn(repeat)) if redrawn else self._shelf
            for split in self.splitter.splits(shelf.data, repeat):
                if split.index not in self.tested:
                    y, units = (
                        (shelf.data.test or shelf.data).y[split.test],
                        self.splitter.units(split),
                    )
                    self.tested[split.index] = Tested(repeat, split.test, y, units)
                yield shelf, split

    def _submitted(
        self, tallies: list[Tally], venue: Venue
    ) -> Iterator[tuple[Ticket, Future[Any]]]:
        cancel = self.workers.cancel if venue.is_local else None
        checkpoint, progress = self.facilities.checkpoint, self.facilities.progress
        for shelf, split in self._splits():
            if all(tally.failures for tally in tallies):
                return
            for tally in (tally for tally in tallies if not tally.failures):
                if progress:
                    progress(tally.spec.label, self._done, self.splits * len(self.tallies))
                task = self._task(tally.spec, shelf, split, venue)
                key = checkpoint.key_of(task, self._metric_code) if checkpoint else None
                if checkpoint and key and (kept := checkpoint.read(key)):
                    self._record(tally, split.index, kept)
                else:
                    yield (tally, split.index, key), venue.submit(run_task, task, shelf, cancel)

    @cached_property
    def _metric_code(self) -> str:
        function = self.criterion.function
        return self.criterion.name + (code_digest(function) if function else "")

    def _task(self, spec: LearnerSpec, shelf: Shelf, split: Split, venue: Venue) -> Task:
        extras, criterion = self.extras, self.criterion
        if not (spec.candidates or extras.explained):
            criterion = criterion._replace(function=None)
        task = Task(
            shelf.data.fingerprint,
            split,
            spec,
            self.contest.options,
            criterion,
            has_words=bool(shelf.data.texts),
            compiled=self.workload.compiles(spec),
            explained=extras.explained,
        )
        if split.index:
            return task
        keep, plane = extras.keep, extras.plane
        if keep == "fitted" and (not venue.is_local or self.facilities.checkpoint):
            keep, plane = "nothing", plane and replace(plane, is_drawn=True)
        if self.facilities.checkpoint:  # so that asking for figures later reruns nothing
            plane = plane and replace(plane, is_drawn=True)
        return replace(task, plane=plane, keep=keep)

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
        return venue.answer(venue.submit(function, task, shelf, *args))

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
        cures = ["--scale standard"] if self.contest.options.scale != "standard" else []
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
