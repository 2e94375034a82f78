"""Runs other people's code in worker processes, where a fault costs only that call."""

import os
import signal
import sys
import threading
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import suppress
from importlib.machinery import ModuleSpec
from typing import TYPE_CHECKING, Any, Self, TypeVar

from bakeoff.core.faults import INTERRUPTED, Failure, guarded
from bakeoff.core.loading import Origin, load

if TYPE_CHECKING:
    from pebble import ProcessPool

Value = TypeVar("Value")

DEFAULT_TIMEOUT = 300.0  # seconds for one fit
SHORT_TIMEOUT = 20.0  # for `check` and `grade`, whose data is small
IMPORT_TIMEOUT = 30.0
LEAST_IMPORT_TIMEOUT = 5.0  # a short limit on fits must still leave time to import a library
POLL_SECONDS = 0.01


class Workers:
    """Without a `timeout`, and always for built-ins, calls run in this process."""

    def __init__(self, timeout: float | None, debug: bool = False) -> None:
        self.timeout, self.debug = None if debug else timeout, debug
        self.cancel = threading.Event()
        # A worker serves one plugin, so that none can spoil another's process.
        self._idle: dict[Origin, list[ProcessPool]] = defaultdict(list)
        self._started: list[ProcessPool] = []
        self._lock = threading.Lock()
        self._main_without_spec: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        for pool in self._started:
            pool.join()
        if self._main_without_spec:
            self._main_without_spec.__spec__ = None

    def isolates(self, origin: Origin) -> bool:
        return self.timeout is not None and origin.kind != "built-in"

    def call(self, origin: Origin, function: Callable[..., Value], *args: Any) -> Value | Failure:
        """`function(origin, *args)`, or why it failed."""
        if self.debug:
            return function(origin, *args)
        if self.timeout is None or not self.isolates(origin):
            return guarded(function, origin, *args, trusted=origin.trusted)
        with self._lock:
            if self.cancel.is_set():
                return INTERRUPTED
            is_new = not self._idle[origin]
            pool = self._start() if is_new else self._idle[origin].pop()
        if is_new:
            limit = min(max(self.timeout, LEAST_IMPORT_TIMEOUT), IMPORT_TIMEOUT)
            if origin.trusted:
                limit = DEFAULT_TIMEOUT
            if failure := self._wait(pool, origin, _import, (), limit, "importing it"):
                return failure
        answer = self._wait(pool, origin, function, args, self.timeout, "one fit")
        if pool.active:
            self._idle[origin].append(pool)
        return answer

    def release(self, origin: Origin) -> None:
        """End the workers of a plugin that is no longer needed."""
        for pool in self._idle.pop(origin, []):
            pool.stop()

    def stop(self) -> None:
        with self._lock:
            self.cancel.set()
            for pool in self._started:
                pool.stop()

    def _start(self) -> "ProcessPool":
        import multiprocessing

        import pebble

        pebble.CONSTS.sleep_unit, pebble.CONSTS.term_timeout = POLL_SECONDS, 0.2
        main = sys.modules["__main__"]
        if getattr(main, "__spec__", None) is None:
            # Under this name workers do not run the caller's script again, so it needs no guard.
            main.__spec__, self._main_without_spec = ModuleSpec("__main__", None), main
        context: Any = multiprocessing.get_context("spawn" if os.name == "nt" else "forkserver")
        context.set_forkserver_preload(["bakeoff.core.fitting", "pebble", __name__])
        self._started.append(pebble.ProcessPool(1, initializer=_isolate, context=context))
        return self._started[-1]

    def _wait(
        self,
        pool: "ProcessPool",
        origin: Origin,
        function: Callable[..., Value],
        args: tuple[Any, ...],
        limit: float,
        task: str,
    ) -> Value | Failure:
        from pebble import ProcessExpired

        try:
            call = (function, origin, *args)
            future = pool.schedule(guarded, call, {"trusted": origin.trusted}, timeout=limit)
            ended = threading.Event()
            future.add_done_callback(lambda _: ended.set())
            while not ended.wait(0.05):
                if self.cancel.is_set():
                    return INTERRUPTED
            answer: Value | Failure = future.result()
            if function is not _import or answer is None:
                return answer
        except TimeoutError:
            hint = "; --timeout allows more" if function is not _import else ""
            answer = Failure("timeout", f"{task} took over {limit:g} s{hint}")
        except ProcessExpired as death:
            answer = Failure("crashed", _cause_of_death(death.exitcode))
        except (BrokenExecutor, CancelledError, RuntimeError):
            answer = (
                INTERRUPTED if self.cancel.is_set() else Failure("crashed", "its process ended")
            )
        pool.stop()
        return answer


def _cause_of_death(status: int) -> str:
    if status < 0:
        return f"its process was killed: {signal.strsignal(-status)}"
    return f"its process exited with status {status}"


def _import(origin: Origin) -> None:
    sys.argv = [origin.name]
    load(origin)


def _isolate() -> None:
    """Cut a new worker off from the terminal, and tie its life to its parent's."""
    import multiprocessing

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
