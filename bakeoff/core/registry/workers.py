"""Runs other people's code in worker processes, where a fault costs only that call."""

import sys
import threading
from collections import defaultdict
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from typing import TYPE_CHECKING, Any, Self, TypeVar

from bakeoff.core.registry.faults import INTERRUPTED, Failure, guarded
from bakeoff.core.registry.loading import Origin

if TYPE_CHECKING:
    from bakeoff.core.registry.worker import Worker

Value = TypeVar("Value")

DEFAULT_TIMEOUT = 300.0  # seconds for one fit
SHORT_TIMEOUT = 20.0  # for `check` and `grade`, whose data is small
IMPORT_TIMEOUT = 30.0
LEAST_IMPORT_TIMEOUT = 5.0  # a short limit on fits must still leave time to import a library


class Workers:
    """Without a `timeout`, and always for built-ins, calls run in this process."""

    def __init__(self, timeout: float | None, debug: bool = False) -> None:
        self.timeout, self.debug = None if debug else timeout, debug
        self.cancel = threading.Event()
        # A worker serves one plugin, so that none can spoil another's process.
        self._idle: dict[Origin, list[Worker]] = defaultdict(list)
        self._started: list[Worker] = []
        self._lock = threading.Lock()
        self._main_without_spec: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        for worker in self._started:
            worker.join()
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
            worker = self._start(origin) if is_new else self._idle[origin].pop()
        limit = min(max(self.timeout, LEAST_IMPORT_TIMEOUT), IMPORT_TIMEOUT)
        if is_new and (failure := worker.load(DEFAULT_TIMEOUT if origin.trusted else limit)):
            return failure
        answer = worker.call(function, args, self.timeout)
        if worker.alive:
            self._idle[origin].append(worker)
        return answer

    def release(self, origin: Origin) -> None:
        """End the workers of a plugin that is not needed for now."""
        for worker in self._idle.pop(origin, []):
            worker.stop()
            worker.join()

    def stop(self) -> None:
        with self._lock:
            self.cancel.set()
            for worker in self._started:
                worker.stop()

    def _start(self, origin: Origin) -> "Worker":
        from bakeoff.core.registry.worker import Worker

        main = sys.modules["__main__"]
        if getattr(main, "__spec__", None) is None:
            # Under this name workers do not run the caller's script again, so it needs no guard.
            main.__spec__, self._main_without_spec = ModuleSpec("__main__", None), main
        self._started.append(Worker(origin, self.cancel))
        return self._started[-1]
