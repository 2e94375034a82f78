"""Runs every contender on every split of a dataset: in threads, or through workers."""

import itertools
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from msgspec import structs

from bakeoff.core.contract.parameters import RATE_NAMES
from bakeoff.core.fit.fitting import Job, Outcome, fit, rate_that_works
from bakeoff.core.fit.geometry import Plane
from bakeoff.core.fit.training import Cancelled
from bakeoff.core.numeric import kernels
from bakeoff.core.registry.contenders import Contender
from bakeoff.core.registry.faults import INTERRUPTED, Failure
from bakeoff.core.registry.registry import Entry
from bakeoff.core.registry.workers import Workers
from bakeoff.core.study.splits import Plan, Split

Progress: TypeAlias = Callable[[str, int, int], None]  # the running learner, fits done, fits in all

# In visits of a row by a learner, weighted by the row's width: see `work`.
WORTH_COMPILING = 1_500_000
WORTH_A_THREAD = 300_000  # one fit; smaller ones would only queue for the interpreter
WORTH_A_WORKER = 500_000
LARGE_FOLD = 5_000_000  # cells


def work(plan: Plan, epochs: int) -> int:
    """A rough cost of one fit."""
    rows, width = plan.protocol.train_rows, plan.width
    return rows * (width + 8) * epochs * (len(plan.sizes) if len(plan.sizes) > 2 else 1)


def worth_compiling(plans: Sequence[Plan], contenders: Sequence[Contender]) -> bool:
    """Whether plain Python would take longer than loading the compiled loops."""
    built_ins = sum(
        isinstance(c.entry, Entry)
        and c.entry.origin.kind == "built-in"
        and not c.entry.profile.featureless
        for c in contenders
    )
    return (
        built_ins * sum(work(plan, plan.options.epochs) * plan.protocol.splits for plan in plans)
        > WORTH_COMPILING
    )


class Tally:
    """One contender's outcomes so far."""

    def __init__(self, contender: Contender) -> None:
        self.contender = contender
        self.outcomes: dict[int, Outcome] = {}
        self.failures: dict[int, Failure] = {}
        if isinstance(contender.entry, Failure):
            self.failures[-1] = contender.entry
        self.advice = ""

    @property
    def failure(self) -> Failure | None:
        """The earliest split's, so that it does not depend on which thread came first."""
        return self.failures[min(self.failures)] if self.failures else None

    @property
    def finished(self) -> int:
        return next(split for split in itertools.count() if split not in self.outcomes)


class Race:
    def __init__(
        self,
        plan: Plan,
        contenders: Sequence[Contender],
        workers: Workers,
        plane: Plane | None,
        compiled: bool,
        progress: Progress | None,
    ) -> None:
        self.plan, self.workers, self.plane, self.compiled = plan, workers, plane, compiled
        self.tallies = [Tally(contender) for contender in contenders]
        self.progress, self.started = progress, itertools.count()
        self.splits = plan.protocol.splits  # fewer after an interruption

    def run(self) -> list[Tally]:
        """Built-ins go first, so that their results stand if a plugin has to be interrupted."""
        entries = [
            (t, t.contender.entry) for t in self.tallies if isinstance(t.contender.entry, Entry)
        ]
        ours = [(t, entry) for t, entry in entries if entry.origin.kind == "built-in"]
        try:
            self._run_all(ours, self._threads_for(len(ours)))
            for tally, entry in entries:
                if entry.origin.kind != "built-in":
                    self._run_all([(tally, entry)], self._workers_for(entry))
            for tally, entry in entries:
                self._advise(tally, entry)
        except (KeyboardInterrupt, Cancelled):
            self.workers.stop()
            self._keep_finished()
        return self.tallies

    def _threads_for(self, learners: int) -> int:
        plan = self.plan
        if plan.options.jobs or not self.compiled or work(plan, 1) < WORTH_A_THREAD:
            return plan.options.jobs or 1
        # Each split in progress is a copy of the data.
        large = plan.protocol.train_rows * plan.width > LARGE_FOLD
        return min(cores(), learners) if large else cores()

    def _workers_for(self, entry: Entry) -> int:
        plan = self.plan
        if not self.workers.isolates(entry.origin):
            return 1
        worthwhile = work(plan, plan.options.epochs) * self.splits > WORTH_A_WORKER
        return min(plan.options.jobs or (cores() if worthwhile else 1), self.splits)

    def _run_all(self, entries: list[tuple[Tally, Entry]], threads: int) -> None:
        def tasks() -> Iterator[tuple[Tally, Entry, int, Split]]:
            for index, split in enumerate(self.plan.splits()):
                yield from ((t, entry, index, split) for t, entry in entries if not t.failures)

        side_by_side(self._run_one, tasks(), threads, self.workers)

    def _job(self, tally: Tally, entry: Entry, index: int, split: Split) -> Job:
        plan = self.plan
        with kernels.compiled(self.compiled):
            fold = split.fold()
        return Job(
            entry,
            tally.contender.arguments,
            fold,
            plan.options,
            (plan.options.seed, index),
            compiled=self.compiled and entry.origin.kind == "built-in",
            plane=self.plane if index == 0 else None,
            keep_answers=plan.has_one_test_set,
        )

    def _run_one(self, tally: Tally, entry: Entry, index: int, split: Split) -> None:
        if self.progress:
            self.progress(
                tally.contender.label, next(self.started), self.splits * len(self.tallies)
            )
        cancel = None if self.workers.isolates(entry.origin) else self.workers.cancel
        answer = self.workers.call(entry.origin, fit, self._job(tally, entry, index, split), cancel)
        if isinstance(answer, Failure):
            tally.failures[index] = answer
        else:
            tally.outcomes[index] = answer

    def _advise(self, tally: Tally, entry: Entry) -> None:
        """After divergence, find a cure by trying it."""
        diverged = [index for index, outcome in tally.outcomes.items() if outcome.reason]
        if tally.failures or not diverged:
            return
        cures = ["--scale standard"] if self.plan.options.scale != "standard" else []
        known = entry.profile.parameters
        name = next((name for name in RATE_NAMES if name in known), None)
        rate = tally.contender.arguments.get(name, known[name].default) if name else None
        if name and isinstance(rate, float | int) and rate > 0:
            split = next(itertools.islice(self.plan.splits(), min(diverged), None))
            job = structs.replace(self._job(tally, entry, min(diverged), split), plane=None)
            found = self.workers.call(entry.origin, rate_that_works, job, name, rate)
            if isinstance(found, float):
                cures.insert(0, f"{name}={found:g}")
            elif not entry.origin.trusted:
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


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def side_by_side(
    function: Callable[..., None],
    tasks: Iterator[tuple[object, ...]],
    threads: int,
    workers: Workers,
) -> None:
    """Call `function(*task)` for each task. A task is made only when a thread is free for it."""
    turn, raised = threading.Lock(), list[BaseException]()

    def serve() -> None:
        try:
            while not raised:
                with turn:
                    task = next(tasks, None)
                if task is None:
                    return
                function(*task)
                del task
        except BaseException as error:
            raised.append(error)
            workers.stop()

    helpers = [threading.Thread(target=serve, daemon=True) for _ in range(threads - 1)]
    for helper in helpers:
        helper.start()
    serve()
    for helper in helpers:
        helper.join(0.5 if raised else None)
    if raised:
        raise raised[0]
