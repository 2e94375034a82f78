"""Chooses the executor for a group of learners, and keeps it supplied with tasks."""

import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar

from msgspec import Struct

from bakeoff.core.registry.address import Address
from bakeoff.core.registry.workers import LIBRARIES, Inline, Workers
from bakeoff.core.study.shelf import Shelf
from bakeoff.core.study.tasks import Task, run_task

if TYPE_CHECKING:
    from bakeoff.core.study.checkpoint import Checkpoint
    from bakeoff.core.study.remote import Remote

Key = TypeVar("Key")
Submit: TypeAlias = Callable[..., Future[Any]]
Progress: TypeAlias = Callable[[str, int, int], None]  # the running learner, fits done, fits in all

NO_LIMIT = 1e7  # seconds


class Facilities(Struct):
    """What all the races of one command share."""

    workers: Workers
    checkpoint: "Checkpoint | None" = None
    remote: "Remote | None" = None
    progress: Progress | None = None


class Venue(NamedTuple):
    """Where tasks run."""

    submit: Submit  # a function, a task, a Shelf, and further arguments
    room: int  # tasks submitted and not yet done; each holds its split's rows
    is_local: bool  # it shares this process's memory
    answer: Callable[[Future[Any]], Any] = Future.result


@contextmanager
def venue_for(
    address: Address, facilities: Facilities, size: int, fits: int, heavy: bool, splits: int
) -> Iterator[Venue]:
    """`size` tasks side by side, each of up to `fits` fits.

    `heavy` work is worth limiting the libraries' own threads for.
    """
    workers, remote = facilities.workers, facilities.remote
    if remote:

        def send(function: Callable[..., Any], task: Task, shelf: Shelf, *args: Any) -> Future[Any]:
            return remote.submit(function, task, remote.deliver(shelf), *args)

        yield Venue(send, 2 * remote.size, False, remote.answer)
        return
    is_local = not workers.isolates(address)
    with ExitStack() as stack:
        executor: Executor = Inline()
        if not is_local:
            executor = workers.executor(address, size, fits)
        # Other people's code may not expect company, and shares the global generators.
        elif size > 1 and address.kind == "built-in" and not workers.debug:
            executor = ThreadPoolExecutor(size)
            stack.callback(executor.shutdown, wait=False, cancel_futures=True)
        if is_local and heavy:
            stack.enter_context(_one_thread())

        def submit(
            function: Callable[..., Any], task: Task, shelf: Shelf, *args: Any
        ) -> Future[Any]:
            data = shelf if is_local else shelf.put(workers.folder)
            return executor.submit(workers.guard(task.spec.address, function), task, data, *args)

        if is_local and address == LIBRARIES and size > 1 and not workers.debug:
            yield Venue(stack.enter_context(_spreading(submit, size, splits)), 2 * size, True)
            return
        # A task in each worker's queue hides the round trip.
        yield Venue(
            submit,
            1 if isinstance(executor, Inline) else size + (1 if is_local else size),
            is_local,
        )


@contextmanager
def _spreading(here: Submit, size: int, splits: int) -> Iterator[Submit]:
    """Runs libraries' estimators in this process until they prove slow enough to repay workers.

    Threads would not do: estimators hold the interpreter, and share its warning filters.
    """
    import multiprocessing

    spent = dict[str, float]()  # on each learner's latest task here
    may_start = not multiprocessing.current_process().daemon

    def submit(function: Callable[..., Any], task: Task, shelf: Shelf, *args: Any) -> Future[Any]:
        ahead = sum(spent.values()) * (splits - task.split.index - 1)
        if (
            may_start
            and function is run_task
            and (spare.has_started or ahead > spare.start_seconds)
        ):
            run = spare.guard(task.spec.address, function)
            return spare.executor(LIBRARIES, size).submit(run, task, shelf.put(spare.folder))
        started = time.perf_counter()
        future = here(function, task, shelf, *args)
        spent[task.spec.label] = time.perf_counter() - started
        return future

    with Workers(NO_LIMIT) as spare:
        yield submit


def _one_thread() -> Any:
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1)


def as_finished(
    submitted: Iterable[tuple[Key, Future[Any]]], room: int, waiting: dict[Future[Any], Key]
) -> Iterator[tuple[Key, Future[Any]]]:
    """Each future once it is done. `submitted` is advanced only when there is room.

    The caller may cancel futures in `waiting`, and take them out.
    """

    def finished() -> Iterator[tuple[Key, Future[Any]]]:
        done = [future for future in waiting if future.done()]
        # A future that its executor cancelled wakes nobody, so the wait is short.
        for future in done or wait(waiting, 1.0, FIRST_COMPLETED).done:
            if future in waiting:
                yield waiting.pop(future), future

    for key, future in submitted:
        waiting[future] = key
        while len(waiting) >= room:
            yield from finished()
    while waiting:
        yield from finished()
