"""Chooses where a plugin's code runs: in this process, or where a fault costs only that call."""

import os
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import ExitStack
from functools import cached_property, partial
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from bakeoff.core.registry.address import Address
from bakeoff.core.registry.faults import INTERRUPTED, Failure, guarded
from bakeoff.core.registry.loading import Contents, describe

if TYPE_CHECKING:
    from bakeoff.core.registry.isolation import Isolation

Value = TypeVar("Value")

# A short limit on fits must still leave time to import a library.
LEAST_IMPORT_SECONDS, MOST_IMPORT_SECONDS, LIBRARY_IMPORT_SECONDS = 5.0, 30.0, 300.0
LIBRARIES = Address("library", "")  # libraries' classifiers share their workers, and so imports


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Inline(Executor):
    """Runs each call at once, in the caller's thread."""

    def submit(self, function: Callable[..., Value], /, *args: Any, **kw: Any) -> Future[Value]:
        future: Future[Value] = Future()
        future.set_result(function(*args, **kw))
        return future


class Workers:
    """Without a `timeout`, and always for built-ins, calls run in this process."""

    def __init__(self, timeout: float | None, debug: bool = False, jobs: int | None = None) -> None:
        self.timeout, self.debug, self.jobs = None if debug else timeout, debug, jobs
        self.cancel = threading.Event()
        self._pools: dict[Address, Isolation] = {}  # a plugin each, so that none spoils another's
        self._import_seconds: dict[Address, float] = {}
        self._lock = threading.Lock()
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        with self._cleanup:
            for address in list(self._pools):
                self.release(address)

    @cached_property
    def folder(self) -> Path:
        """A private place for what passes between this process and its workers."""
        from tempfile import TemporaryDirectory

        made = TemporaryDirectory(prefix="bakeoff-", ignore_cleanup_errors=True)
        return Path(self._cleanup.enter_context(made))

    @property
    def has_started(self) -> bool:
        return bool(self._pools)

    @property
    def start_seconds(self) -> float:
        """About how much work repays starting workers. They fork from a server, which stays."""
        return 0.3 if "bakeoff.core.registry.isolation" in sys.modules else 3.0

    def isolates(self, address: Address) -> bool:
        return self.timeout is not None and address.kind != "built-in"

    def guard(self, address: Address, function: Callable[..., Value]) -> Callable[..., Any]:
        """The function, returning a Failure where it would raise."""
        return function if self.debug else partial(guarded, function, trusted=address.trusted)

    def executor(
        self, address: Address, size: int = 1, fits: int = 1, import_seconds: float = 0.0
    ) -> Executor:
        """With at least `size` processes and time for so many fits a call, if it is isolated."""
        if self.timeout is None or not self.isolates(address):
            return Inline()
        pool = self._pool(address, size)
        pool.limit = fits * self.timeout + 2 * (import_seconds or self.import_seconds(address))
        pool.too_slow = f"one fit took over {self.timeout:g} s; see --timeout"
        return pool

    def call(self, address: Address, function: Callable[..., Value], *args: Any) -> Value | Failure:
        """`function(*args)`, where this plugin's code runs; or why it failed."""
        if self.cancel.is_set():
            return INTERRUPTED
        answer: Value = self.executor(address).submit(self.guard(address, function), *args).result()
        return answer

    def describe(self, address: Address) -> Contents | Failure:
        """Load a plugin, under a time limit of its own."""
        if self.timeout is None or not self.isolates(address) or self.cancel.is_set():
            return self.call(address, describe, address)
        key, started = pool_of(address), time.perf_counter()
        # A library's workers are all wanted soon, so they import it side by side.
        pool = self._pool(address, min(self.jobs or cores(), cores()) if address.trusted else 1)
        limit = min(max(self.timeout, LEAST_IMPORT_SECONDS), MOST_IMPORT_SECONDS)
        pool.limit = LIBRARY_IMPORT_SECONDS if address.trusted else limit
        pool.too_slow = f"importing it took over {pool.limit:g} s"
        asked = [pool.submit(self.guard(address, describe), address) for _ in range(pool.size)]
        answer: Contents | Failure = asked[0].result()
        seconds = time.perf_counter() - started
        self._import_seconds[key] = max(seconds, self._import_seconds.get(key, 0.0))
        return answer

    def import_seconds(self, address: Address) -> float:
        """A new worker imports the plugin in its first call, which must not count against a fit."""
        return self._import_seconds.get(pool_of(address), 0.0)

    def has_printed(self, address: Address) -> bool:
        return address in self._pools and self._pools[address].printed

    def release(self, address: Address) -> None:
        """End the workers of a plugin that is not needed for now."""
        if pool := self._pools.pop(address, None):
            pool.shutdown()

    def stop(self) -> None:
        with self._lock:
            self.cancel.set()
            for pool in list(self._pools.values()):
                pool.shutdown(wait=False)

    def _pool(self, address: Address, size: int) -> "Isolation":
        from bakeoff.core.registry.isolation import Isolation

        key = pool_of(address)
        with self._lock:
            if self.cancel.is_set():
                raise KeyboardInterrupt
            main = sys.modules["__main__"]
            if getattr(main, "__spec__", None) is None:
                # Under this name workers do not run the caller's script, so it needs no guard.
                main.__spec__ = ModuleSpec("__main__", None)
                self._cleanup.callback(setattr, main, "__spec__", None)
            if key not in self._pools or self._pools[key].size < size:
                self.release(key)
                self._pools[key] = Isolation(size, self.folder, 0.0, "")
            return self._pools[key]


def pool_of(address: Address) -> Address:
    return LIBRARIES if address.kind == "library" else address
