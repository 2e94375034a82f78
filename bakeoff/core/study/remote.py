"""Runs tasks on a caller's executor or a Dask cluster, whose workers lack this machine's files."""

import multiprocessing
import pickle
import tempfile
import threading
import uuid
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from bakeoff.core.contract.errors import ClusterLost, InputError
from bakeoff.core.registry.address import Address
from bakeoff.core.registry.faults import Failure
from bakeoff.core.registry.loading import load
from bakeoff.core.registry.workers import Workers, cores
from bakeoff.core.results.options import DEFAULT_TIMEOUT
from bakeoff.core.study.shelf import Shelf
from bakeoff.core.study.tasks import Task

CONNECT_SECONDS = 5


class Parcel(Struct):
    """What a task needs beside its data."""

    visit: str  # the same for all the tasks of one command
    timeout: float | None  # None runs plugins in the worker's own process
    files: dict[str, bytes]  # a plugin file and those that it imports, by path from its folder
    import_seconds: float


class Remote:
    def __init__(self, executor: Executor, client: Any, workers: Workers) -> None:
        self.executor, self.client, self.workers = executor, client, workers
        self.visit = uuid.uuid4().hex
        self._files: dict[Address, dict[str, bytes]] = {}
        self._delivered: tuple[Shelf, Any] | None = None

    @property
    def size(self) -> int:
        threads = sum(self.client.nthreads().values()) if self.client else 0
        return self.workers.jobs or threads or cores()

    def deliver(self, shelf: Shelf) -> Any:
        """On Dask, a future: each worker fetches it once, and the scheduler can make it again."""
        if not self.client:
            return shelf
        if not self._delivered or self._delivered[0] is not shelf:
            with warnings.catch_warnings(action="ignore"):  # of its size, which is intended
                content, key = pickle.dumps(shelf), f"data-{shelf.data.fingerprint}"
                self._delivered = shelf, self.client.submit(pickle.loads, content, key=key)
        return self._delivered[1]

    def submit(
        self, function: Callable[..., Any], task: Task, data: Any, *args: Any
    ) -> Future[Any]:
        address = task.spec.address
        if address.kind == "file" and address not in self._files:
            folder = Path(address.location).parent
            found = self.workers.call(address, _files_of, address)
            paths = [Path(address.location), *map(Path, found if isinstance(found, list) else ())]
            self._files[address] = {p.relative_to(folder).as_posix(): p.read_bytes() for p in paths}
        timeout = self.workers.timeout or DEFAULT_TIMEOUT if self.client else None
        parcel = Parcel(
            self.visit, timeout, self._files.get(address, {}), self.workers.import_seconds(address)
        )
        if isinstance(self.executor, ThreadPoolExecutor):
            return self.executor.submit(self.workers.guard(address, function), task, data, *args)
        import cloudpickle

        return self.executor.submit(
            _on_worker, cloudpickle.dumps((parcel, function, task, args)), data
        )

    def answer(self, future: Future[Any]) -> Any:
        try:
            return future.result()
        except InputError:
            raise
        except Exception as error:
            if type(error).__name__ == "KilledWorker":
                return Failure("crashed", "each worker that ran it died")
            if isinstance(error, CancelledError):
                raise ClusterLost("the cluster stopped before its tasks were done") from None
            cause = " ".join(f"{type(error).__name__}: {error}".split())[:200]
            hint = "; install bakeoff on its workers" if isinstance(error, ImportError) else ""
            raise ClusterLost(f"the cluster failed ({cause}){hint}") from None


@contextmanager
def connected(address: str | None, executor: Any, workers: Workers) -> Iterator[Remote | None]:
    """`executor` is a caller's `Executor` or Dask `Client`."""
    if address and executor is not None:
        raise InputError("cluster and executor contradict each other; choose one")
    if (address or executor is not None) and workers.debug:
        raise InputError("--debug runs plugins in this process, so it cannot go with a cluster")
    with ExitStack() as stack:
        client = stack.enter_context(_client(address)) if address else executor
        if hasattr(client, "get_executor"):
            remote = Remote(client.get_executor(pure=False), client, workers)
            yield remote
            with suppress(Exception):  # a worker that is gone needs no tidying
                client.run(_leave, remote.visit, on_error="ignore")
        elif executor is None or isinstance(executor, Executor):
            yield None if executor is None else Remote(executor, None, workers)
        else:
            raise InputError(f"executor must be an Executor or a Dask Client, not {executor!r}")


def _files_of(address: Address) -> list[str]:
    return load(address).files


def _client(address: str) -> Any:
    import logging

    try:
        from distributed import Client
    except ImportError:
        raise InputError("--cluster needs Dask: pip install distributed") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    made: Future[Any] = Future()

    def connect() -> None:
        try:
            made.set_result(Client(address, timeout=CONNECT_SECONDS, set_as_default=False))
        except Exception as error:
            made.set_exception(error)

    # Dask's own limit does not cover a port that accepts the call and then says nothing.
    threading.Thread(target=connect, daemon=True).start()
    try:
        client = made.result(CONNECT_SECONDS + 1)
    except Exception as error:
        cause = str(error) if isinstance(error, ValueError) else "no Dask scheduler answers there"
        raise InputError(f"cannot reach {address}: {cause}") from None
    try:
        client.wait_for_workers(1, timeout=CONNECT_SECONDS)
    except TimeoutError:
        client.close()
        raise InputError(
            f"the cluster at {address} has no worker; start one: dask worker {address}"
        ) from None
    return client


# On a worker: the processes and the plugin files of each command, for each of its threads.
_visits: dict[tuple[str, int], tuple[Workers, Path, ExitStack]] = {}


def _on_worker(content: bytes, shelf: Shelf) -> Any:
    parcel, function, task, args = pickle.loads(content)
    key = (parcel.visit, threading.get_ident())
    if key not in _visits:
        # A command that was killed could not tidy up after itself.
        for other in [each for each in list(_visits) if each[1] == key[1]]:
            _visits.pop(other)[2].close()
        if parcel.timeout:
            multiprocessing.current_process().daemon = False  # or it may start no process
        stack = ExitStack()
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="bakeoff-")))
        _visits[key] = stack.enter_context(Workers(parcel.timeout)), folder, stack
    workers, folder, _ = _visits[key]
    address = _unpacked(task.spec.address, parcel.files, folder)
    if (
        workers.isolates(address)
        and address.kind == "object"
        and not isinstance(address.thing, bytes)
    ):
        import cloudpickle

        address = replace(address, thing=cloudpickle.dumps(address.thing))
    moved = [replace(spec, address=address) for spec in task.spec.candidates]
    task = replace(task, spec=replace(task.spec, address=address, candidates=moved))
    data = shelf.put(workers.folder) if workers.isolates(address) else shelf
    executor = workers.executor(address, 1, task.spec.fits, parcel.import_seconds)
    return executor.submit(workers.guard(address, function), task, data, *args).result()


def _unpacked(address: Address, files: dict[str, bytes], folder: Path) -> Address:
    if not files:
        return address
    home = folder / uuid.uuid5(uuid.NAMESPACE_URL, address.location).hex
    for name, content in files.items() if not home.exists() else ():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_bytes(content)
    return replace(address, location=str(home / next(iter(files))))


def _leave(visit: str) -> None:
    for key in [key for key in list(_visits) if key[0] == visit]:
        _visits.pop(key)[2].close()
