"""What a function reads from outside itself. Machine code holds all of it as constants."""

import dis
import hashlib
import marshal
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from itertools import pairwise
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

PLAIN = (bool, int, float, complex, str, bytes, type(None), np.generic)
LIBRARIES = ("builtins", "math", "cmath", "operator", "_operator", "numpy", "numba")


class Uncompilable(Exception):
    """The function reads what machine code cannot hold, such as a list or a random generator."""


def unwrapped(value: Any) -> Any:
    """The function as written, if bakeoff's or numba's decorator is on it."""
    return getattr(value, "py_func", value) if callable(value) else value


def is_ours(value: Any) -> bool:
    """Whether it is defined in this package, and not merely in a module that is named like it."""
    return _home(value).startswith(("bakeoff.core.", "bakeoff.plugins.learners."))


def is_function(value: Any) -> bool:
    """Whether it is a Python function that numba does not know by itself."""
    return isinstance(value, FunctionType) and _home(value).partition(".")[0] not in LIBRARIES


def reads(function: Any) -> dict[str, Any]:
    """The globals that it names, and the variables of its closure."""
    code, space = function.__code__, function.__globals__
    found = {name: space[name] for name in _names(code) if name in space}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # not yet assigned
            found[name] = cell.cell_contents
    return {name: unwrapped(value) for name, value in found.items()}


def fingerprint(function: Any, callers: tuple[Any, ...] = ()) -> str:
    """Equal for functions of equal code that read equal values, through any depth of calls."""
    if function in callers:
        raise Uncompilable  # numba needs to be told the types of a function that calls itself
    if is_ours(function) and not function.__closure__:
        return _our_fingerprint(function)
    return _fingerprint(function, callers)


def _fingerprint(function: Any, callers: tuple[Any, ...] = ()) -> str:
    code, callers = function.__code__, (*callers, function)
    found = (*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values())
    found += tuple(reads(function).values())
    if int in map(type, found) and not is_ours(function) and _has_variable_power(code):
        raise Uncompilable  # in numba's whole numbers 2 ** -1 is 0
    values = _described(found, _names(code), callers)
    # Later versions of marshal write equal code in different ways.
    return hashlib.sha256(marshal.dumps(code, 0) + values.encode()).hexdigest()


_our_fingerprint = cache(_fingerprint)


def _described(value: Any, names: tuple[str, ...], callers: tuple[Any, ...]) -> str:
    if isinstance(value, PLAIN):
        return repr(value)
    if isinstance(value, tuple):
        parts = [_described(part, names, callers) for part in value]
        return repr((getattr(value, "_fields", ()), parts))
    if isinstance(value, np.ndarray):
        return f"{value.dtype}{value.shape}{hashlib.sha256(value.tobytes()).hexdigest()}"
    if is_function(value):
        return fingerprint(value, callers)
    home = _home(value).split(".")
    # Compiled, random numbers come from a generator that no seed of ours reaches.
    if "random" in home or (home == ["numpy"] and "random" in names):
        raise Uncompilable
    if isinstance(value, ModuleType) and home[0] not in LIBRARIES and value not in callers:
        used = tuple((name, getattr(value, name)) for name in names if name in vars(value))
        return _described(used, names, (*callers, value))
    if isinstance(value, ModuleType | np.ufunc) or (
        callable(value) and (home[0] in LIBRARIES or is_ours(value))
    ):
        return f"{home}{getattr(value, '__name__', value)}"
    raise Uncompilable


def _has_variable_power(code: CodeType) -> bool:
    return any(
        second.argrepr in ("**", "**=") and not first.opname.endswith(("CONST", "SMALL_INT"))
        for first, second in pairwise(dis.get_instructions(code))
    )


def _home(value: Any) -> str:
    name = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
    return name or ""


@lru_cache(maxsize=256)
def _names(code: CodeType) -> tuple[str, ...]:
    return tuple(name for part in _with_inner(code) for name in part.co_names)


def _with_inner(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_inner(constant)
