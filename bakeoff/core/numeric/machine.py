"""`@compiled`: a loop runs as plain Python on a small job, and as machine code on a large one."""

import inspect
import math
import threading
import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np

from bakeoff.core.numeric.arrays import is_sparse
from bakeoff.core.numeric.reads import Uncompilable, fingerprint
from bakeoff.core.numeric.rows import packed

CELLS_WORTH_COMPILING = 100_000  # in a call's arguments, where nobody has chosen

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")


class _Choice(threading.local):
    wanted: bool | None = None


class _Clock:
    """Seconds, on a clock that stands still while any thread compiles: that slows them all."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._reading = (0.0, math.inf)  # seconds lost so far, and when the clock was stopped

    def __call__(self) -> float:
        lost, stopped_at = self._reading
        return min(time.perf_counter(), stopped_at) - lost

    @contextmanager
    def stopped(self) -> Iterator[None]:
        with self._lock:
            self._reading = lost, stopped_at = self._reading[0], time.perf_counter()
            try:
                yield
            finally:
                self._reading = (lost + time.perf_counter() - stopped_at, math.inf)


clock = _Clock()
_choice = _Choice()
_made: dict[Hashable, Callable[..., Any] | None] = {}


@contextmanager
def compiling(wanted: bool = True) -> Iterator[None]:
    """Choose how this thread runs `@compiled` functions."""
    before, _choice.wanted = _choice.wanted, wanted
    try:
        yield
    finally:
        _choice.wanted = before


def is_compiling(*arguments: Any) -> bool:
    """Whether this thread would compile a call with these arguments."""
    if _choice.wanted is not None:
        return _choice.wanted
    return sum(getattr(argument, "size", 0) for argument in arguments) >= CELLS_WORTH_COMPILING


def compiled(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    """Have numba compile a loop, with the functions that it calls, when the job repays the wait.

    What numba cannot compile runs as plain Python.
    """

    @wraps(function)
    def run(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Returned:
        if not is_compiling(*args, *kwargs.values()):
            return function(*args, **kwargs)
        given: Sequence[Any] = args
        if kwargs or function.__defaults__ or function.__kwdefaults__:
            bound = inspect.signature(function).bind(*args, **kwargs)
            bound.apply_defaults()
            given = list(bound.arguments.values())
        given = [packed(value) if is_sparse(value) else value for value in given]
        code: Callable[..., Returned] | None = machine_code(function, given)
        return code(*given) if code else function(*args, **kwargs)

    run.py_func = function  # type: ignore[attr-defined]  # as numba's own decorator has it
    return run


def machine_code(
    function: Callable[..., Any], arguments: Sequence[Any]
) -> Callable[..., Any] | None:
    """The function compiled for arguments like these; None if it cannot be.

    It is kept by what the function is and reads, since a plugin is loaded anew for every fit.
    """
    try:
        key = (fingerprint(function), *map(_kind, arguments))
    except Uncompilable:
        return None
    if key not in _made:
        with clock.stopped():  # which also lets only one thread compile at a time
            from bakeoff.core.numeric.compiler import compile_for

            if key not in _made:
                _made[key] = compile_for(function, arguments)
    return _made[key]


def _kind(value: Any) -> Any:
    """What decides numba's type of a value, at a tenth of the cost of asking."""
    if isinstance(value, np.ndarray):
        flags = value.flags
        return value.dtype, value.ndim, flags.c_contiguous, flags.f_contiguous, flags.writeable
    if isinstance(value, list | set | dict):
        raise Uncompilable
    return (type(value), *map(_kind, value)) if isinstance(value, tuple) else type(value)
