"""Compiles a function with numba. The package's own machine code is kept on disk."""

import hashlib
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CellType, FunctionType
from typing import Any

import numba
from numba.extending import register_jitable

from bakeoff.core.numeric import intrinsics
from bakeoff.core.numeric.intrinsics import INLINED, OVERLOADED
from bakeoff.core.numeric.reads import fingerprint, is_function, is_ours, reads

OPTIONS = {"nogil": True, "error_model": "numpy"}
SOURCES = b"".join(Path(file).read_bytes() for file in (__file__, intrinsics.__file__))


def compile_for(function: Callable[..., Any], arguments: Sequence[Any]) -> Any:
    """The machine code for arguments like these, or None if numba cannot make any."""
    if numba.config.DISABLE_JIT:
        return None
    quiet = warnings.catch_warnings(action="ignore", category=numba.NumbaWarning)
    with quiet, suppress(Exception):  # numba raises errors of any kind
        signature = tuple(map(numba.typeof, arguments))
        if _is_all_ours(function):
            with suppress(RuntimeError, OSError):  # no folder can take the cache
                return _cached(_copy(function), fingerprint(function), signature)
        return numba.njit(signature, boundscheck=not is_ours(function), **OPTIONS)(_copy(function))
    return None


def _cached(function: Any, identity: str, signature: Any) -> Any:
    # numba watches only the function's own file, so all else goes into the name of the cache.
    digest = hashlib.sha256(SOURCES + f"{identity}{signature}".encode()).hexdigest()
    function.__qualname__ = f"{function.__name__}_{digest[:20]}"
    build = numba.njit(signature, cache=True, **OPTIONS)
    try:
        return build(function)
    except Exception:
        numba.njit(cache=True)(function).recompile()  # this empties a damaged cache
        return build(function)


def _is_all_ours(function: Any) -> bool:
    return is_ours(function) and all(
        map(_is_all_ours, filter(is_function, reads(function).values()))
    )


def _copy(function: Any) -> Any:
    """The function with what it reads as it is now, and with callees that numba can call."""
    values = {
        name: _callee(value) if is_function(value) else value
        for name, value in reads(function).items()
    }
    code = function.__code__
    cells = tuple(CellType(values[name]) for name in code.co_freevars)
    copy = FunctionType(code, function.__globals__ | values, None, function.__defaults__, cells)
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy


def _callee(function: Any) -> Any:
    if is_ours(function):
        return _registered(function)
    return numba.njit(boundscheck=True, **INLINED)(_copy(function))


@cache
def _registered(function: Any) -> Any:
    """Ours read only constants, and keep their identity, by which numba's cache knows them."""
    for callee in filter(is_function, reads(function).values()):
        _callee(callee)
    return function if function in OVERLOADED else register_jitable(**INLINED)(function)
