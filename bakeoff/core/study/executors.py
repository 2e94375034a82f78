"""Chooses the executor for a group of learners, and keeps it supplied with tasks."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple, TypeVar

from bakeoff.core.registry.address import Address
from bakeoff.core.registry.workers import Inline, Workers
from bakeoff.core.study.shelf import Shelf

Key = TypeVar("Key")


class Venue(NamedTuple):
    """Where tasks run."""

    executor: Executor
    room: int  # tasks submitted and not yet done; each holds its split's rows
    deliver: Callable[[Shelf], Any]  # what a task is given for its data
    is_local: bool  # it shares this process's memory


@contextmanager
def venue_for(address: Address, workers: Workers, size: int, heavy: bool) -> Iterator[Venue]:
    """`size` tasks side by side. `heavy` work is worth limiting the libraries' own threads for."""
    if workers.isolates(address):
        # A second task in each worker's queue hides the round trip.
        executor = workers.executor(address, size)
        yield Venue(executor, 2 * size, lambda shelf: shelf.put(workers.folder), False)
        return
    with ExitStack() as stack:
        if heavy:
            from threadpoolctl import threadpool_limits

            stack.enter_context(threadpool_limits(1))
        # Other people's code may not expect company, and shares the global generators.
        if size == 1 or address.kind != "built-in":
            yield Venue(Inline(), 1, lambda shelf: shelf, True)
        else:
            threads = ThreadPoolExecutor(size)
            stack.callback(threads.shutdown, wait=False, cancel_futures=True)
            yield Venue(threads, size + 1, lambda shelf: shelf, True)


def as_finished(
    submitted: Iterable[tuple[Key, Future[Any]]], room: int, waiting: dict[Future[Any], Key]
) -> Iterator[tuple[Key, Any]]:
    """Each answer as it comes. `submitted` is advanced only when there is room.

    The caller may cancel futures in `waiting`, and take them out.
    """

    def finished() -> Iterator[tuple[Key, Any]]:
        done = [future for future in waiting if future.done()]
        for future in done or wait(waiting, return_when=FIRST_COMPLETED).done:
            if future in waiting:
                yield waiting.pop(future), future.result()

    for key, future in submitted:
        waiting[future] = key
        while len(waiting) >= room:
            yield from finished()
    while waiting:
        yield from finished()
