# mypy: allow-untyped-calls
"""An executor whose worker processes may crash, hang or print without harm to anyone else."""

import io
import itertools
import multiprocessing
import os
import re
import shutil
import signal
import sys
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, InvalidStateError
from contextlib import suppress
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any

import pebble
from threadpoolctl import threadpool_limits

from bakeoff.core.contract.errors import InputError
from bakeoff.core.registry.faults import INTERRUPTED, Failure, explain

POLL_SECONDS = 0.01
GRACE_SECONDS = 0.2  # between asking a worker to end and killing it
PRELOADED = ["bakeoff.core.study.tasks", "bakeoff.core.grade.examining", __name__]
THREAD_SETTINGS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
EXITED_QUIETLY = 86  # stands for status 0, which pebble would take for a planned end
BYTES_KEPT, LINES_SHOWN, LONGEST_LINE = 2_000, 3, 100

_calls = itertools.count()


class Isolation(Executor):
    """A future's result is the function's own, or a Failure that says how the call ended."""

    def __init__(self, size: int, folder: Path, limit: float, too_slow: str) -> None:
        pebble.CONSTS.sleep_unit, pebble.CONSTS.term_timeout = POLL_SECONDS, GRACE_SECONDS
        context: Any = multiprocessing.get_context("spawn" if os.name == "nt" else "forkserver")
        # What the caller has of scikit-learn, the workers are about to need.
        wanted = [name for name in list(sys.modules) if re.fullmatch(r"sklearn\.[a-z_]+", name)]
        context.set_forkserver_preload([*PRELOADED, *wanted])
        self.size, self.folder, self.limit, self.too_slow = size, folder, limit, too_slow
        self.printed = False
        self._pool: Any = pebble.ProcessPool(size, 0, _isolate, (folder,), context)
        self._waiting: set[Future[Any]] = set()

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        log, too_slow = self.folder / f"printed-{next(_calls)}", self.too_slow
        answer: Future[Any] = Future()
        self._waiting.add(answer)
        running = self._pool.schedule(_call, (log, function, *args), kwargs, self.limit)

        def settle(_: object) -> None:
            with suppress(InvalidStateError):  # it was cancelled meanwhile
                try:
                    answer.set_result(self._with_output(_result(running, too_slow), log))
                except Exception as error:
                    answer.set_exception(error)

        running.add_done_callback(settle)
        answer.add_done_callback(self._waiting.discard)
        answer.add_done_callback(lambda _: answer.cancelled() and running.cancel())
        return answer

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        """Kills the workers: a plugin cannot be trusted to finish."""
        self._pool.stop()
        for answer in list(self._waiting):
            with suppress(InvalidStateError):
                answer.set_result(INTERRUPTED)
        if wait:
            self._pool.join()

    def _with_output(self, answer: Any, log: Path) -> Any:
        if not log.exists():
            return answer
        lines = [line.strip() for line in log.read_text("utf-8", "replace").splitlines()]
        self.printed = True
        if not isinstance(answer, Failure) or not any(lines):
            return answer
        last = " / ".join([line[:LONGEST_LINE] for line in lines if line][-LINES_SHOWN:])
        return Failure(answer.status, f"{answer.reason}; it last printed: {last} (see --debug)")


def _result(future: Future[Any], too_slow: str) -> Any:
    try:
        return future.result()
    except TimeoutError:
        return Failure("timeout", too_slow)
    except pebble.ProcessExpired as death:
        if death.exitcode < 0:
            return Failure(
                "crashed", f"its process was killed: {signal.strsignal(-death.exitcode)}"
            )
        status = 0 if death.exitcode == EXITED_QUIETLY else death.exitcode
        return Failure("crashed", f"its process exited with status {status}")
    except (BrokenExecutor, CancelledError):
        return Failure("crashed", "its process ended")


class _LastBytes(io.RawIOBase):
    """Keeps the end of what is printed in a file, which outlasts a crash and never grows."""

    def __init__(self, path: Path) -> None:
        self.path, self.kept, self.file = path, b"", None  # type: Path, bytes, io.FileIO | None

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.kept = (self.kept + bytes(data))[-BYTES_KEPT:]
        self.file = self.file or io.FileIO(self.path, "w")
        self.file.seek(0)
        self.file.write(self.kept)
        return len(data)


def _call(log: Path, function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    stream: Any = _LastBytes(log)
    sys.stdout = sys.stderr = io.TextIOWrapper(stream, "utf-8", "replace", write_through=True)
    try:
        return function(*args, **kwargs)
    except InputError:
        raise
    except BaseException as error:
        return Failure("error", explain(error))


def _isolate(folder: Path) -> None:
    """Cut a new worker off from the terminal, and tie its life to its parent's."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    sys.dont_write_bytecode, sys.argv = True, [""]
    # Workers that each start a thread for every core spend their time waiting for each other.
    os.environ.update(dict.fromkeys(THREAD_SETTINGS, "1"), MPLBACKEND="Agg")
    threadpool_limits(1)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a Python handler would wait for a C call to end
    leave = os._exit
    os._exit = lambda status: leave(status or EXITED_QUIETLY)
    if sys.platform != "win32":
        _start_guard(folder)


def _start_guard(folder: Path) -> None:
    """A process that ends the worker and all that it started, once it or its parent is gone.

    A thread could not: a plugin in a long C call may never give it a turn.
    """
    parent = multiprocessing.parent_process()
    assert parent
    os.setsid()
    worker_ended, worker_lives = os.pipe()
    if os.fork():
        os.close(worker_ended)
        return
    os.close(worker_lives)
    if wait([parent.sentinel, worker_ended]) == [parent.sentinel]:
        shutil.rmtree(folder, ignore_errors=True)  # it holds the user's rows
    os.killpg(0, signal.SIGKILL)
