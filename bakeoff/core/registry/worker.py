# mypy: allow-untyped-calls
"""One pebble worker process, serving one plugin."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import suppress
from typing import Any, TypeVar

import pebble

from bakeoff.core.registry.faults import INTERRUPTED, Failure, guarded
from bakeoff.core.registry.loading import Origin, load

Value = TypeVar("Value")

POLL_SECONDS = 0.01
GRACE_SECONDS = 0.2  # between asking a worker to end and killing it
PRELOADED = ["bakeoff.core.grade.marking", __name__]


class _Context:
    """A multiprocessing context that remembers its processes.

    pebble takes an exit with status 0 for a planned one: it starts another worker and waits on.
    """

    def __init__(self) -> None:
        self.real: Any = multiprocessing.get_context("spawn" if os.name == "nt" else "forkserver")
        self.real.set_forkserver_preload(PRELOADED)
        self.processes: list[Any] = []

    def __getattr__(self, name: str) -> Any:
        return getattr(self.real, name)

    def Process(self, **arguments: Any) -> Any:
        self.processes.append(self.real.Process(**arguments))
        return self.processes[-1]


class Worker:
    def __init__(self, origin: Origin, cancel: threading.Event) -> None:
        pebble.CONSTS.sleep_unit, pebble.CONSTS.term_timeout = POLL_SECONDS, GRACE_SECONDS
        self.origin, self.cancel, self.alive = origin, cancel, True
        self.context: Any = _Context()
        self.pool: Any = pebble.ProcessPool(1, initializer=_isolate, context=self.context)

    def load(self, limit: float) -> Failure | None:
        failure = self._run(_import, (), limit, f"importing it took over {limit:g} s")
        if failure:
            self.stop()
        return failure

    def call(
        self, function: Callable[..., Value], args: tuple[Any, ...], limit: float
    ) -> Value | Failure:
        return self._run(function, args, limit, f"one fit took over {limit:g} s; see --timeout")

    def stop(self) -> None:
        if self.alive:
            self.alive = False
            self.pool.stop()

    def join(self) -> None:
        if self.pool:
            self.pool.join()
            self.pool = self.context = None  # frees its pipes

    def _run(
        self, function: Callable[..., Value], args: tuple[Any, ...], limit: float, too_slow: str
    ) -> Value | Failure:
        how = {"trusted": self.origin.trusted, "in_worker": True}
        processes, ended = self.context.processes, threading.Event()
        try:
            future = self.pool.schedule(guarded, (function, self.origin, *args), how, limit)
        except RuntimeError:  # stopped meanwhile
            return INTERRUPTED
        future.add_done_callback(lambda _: ended.set())
        while not (ended.wait(POLL_SECONDS) or self.cancel.is_set() or len(processes) > 1):
            pass
        failure = Failure("crashed", _cause_of_death(0))
        try:
            if future.done():
                answer: Value | Failure = future.result()
                return answer
        except TimeoutError:
            failure = Failure("timeout", too_slow)
        except pebble.ProcessExpired as death:
            failure = Failure("crashed", _cause_of_death(death.exitcode))
        except (BrokenExecutor, CancelledError):
            failure = Failure("crashed", "its process ended")
        self.stop()
        return INTERRUPTED if self.cancel.is_set() else failure


def _cause_of_death(status: int) -> str:
    if status < 0:
        return f"its process was killed: {signal.strsignal(-status)}"
    return f"its process exited with status {status}"


def _import(origin: Origin) -> None:
    sys.argv = [origin.name]
    load(origin)


def _isolate() -> None:
    """Cut a new worker off from the terminal, and tie its life to its parent's."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    os.environ["MPLBACKEND"] = "Agg"
    sys.dont_write_bytecode = True

    def end(*_: object) -> None:
        with suppress(AttributeError):  # Windows has no process groups
            os.killpg(os.getpid(), signal.SIGKILL)
        os._exit(1)

    def outlive_no_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            end()

    with suppress(AttributeError):
        os.setsid()  # what the plugin starts ends with it
    signal.signal(signal.SIGTERM, end)
    threading.Thread(target=outlive_no_parent, daemon=True).start()
