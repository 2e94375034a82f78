"""What a function reads from outside itself. Machine code holds all of it as constants."""

import dis
import hashlib
import marshal
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

PLAIN = (bool, int, float, complex, str, bytes, type(None), np.generic)
LIBRARIES = ("builtins", "math", "cmath", "operator", "_operator", "numpy", "numba")

_ours: dict[CodeType, str] = {}  # fingerprints, which last because our globals are constants


class Uncompilable(Exception):
    """The function reads what machine code cannot hold, such as a list or a random generator."""


def is_ours(value: Any) -> bool:
    """Whether it is defined in this package, and not merely in a module that is named like it."""
    return _home(value).startswith(("bakeoff.core.", "bakeoff.plugins.learners."))


def is_function(value: Any) -> bool:
    """Whether it is a Python function that numba does not know by itself."""
    return isinstance(value, FunctionType) and _home(value).partition(".")[0] not in LIBRARIES


def reads(function: Any) -> dict[str, Any]:
    """The globals that it names, and the variables of its closure."""
    return _globals(function) | _enclosed(function)


def fingerprint(function: Any, callers: tuple[Any, ...] = ()) -> str:
    """Equal for functions of equal code that read equal values, through any depth of calls."""
    if not function.__closure__ and function.__code__ in _ours:
        return _ours[function.__code__]
    if function in callers:
        raise Uncompilable  # numba needs to be told the types of a function that calls itself
    code, callers = function.__code__, (*callers, function)
    if not is_ours(function):
        found = (*_defaults(function), *reads(function).values())
        if _assigns_outside(code):
            raise Uncompilable  # numba would assign to a copy
        if int in map(type, found) and _has_variable_power(code):
            raise Uncompilable  # in numba's whole numbers 2 ** -1 is 0
        return _digest(code, found, callers)
    if code not in _ours:
        _ours[code] = _digest(code, (*_defaults(function), *_globals(function).values()), callers)
    enclosed = tuple(_enclosed(function).values())
    return _ours[code] + (_described(enclosed, _names(code), callers) if enclosed else "")


def _digest(code: CodeType, values: tuple[Any, ...], callers: tuple[Any, ...]) -> str:
    written = marshal.dumps(code, 0)  # later versions write equal code in different ways
    return hashlib.sha256(written + _described(values, _names(code), callers).encode()).hexdigest()


def _defaults(function: Any) -> tuple[Any, ...]:
    return *(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()


def _globals(function: Any) -> dict[str, Any]:
    space = function.__globals__
    return {name: _unwrapped(space[name]) for name in _names(function.__code__) if name in space}


def _enclosed(function: Any) -> dict[str, Any]:
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    try:
        return {name: _unwrapped(cell.cell_contents) for name, cell in cells}
    except ValueError:  # one is not yet assigned
        raise Uncompilable from None


def _unwrapped(value: Any) -> Any:
    """The function as written, if bakeoff's or numba's decorator is on it."""
    return getattr(value, "py_func", value) if callable(value) else value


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


@lru_cache(maxsize=256)
def _assigns_outside(code: CodeType) -> bool:
    return any(
        step.opname == "STORE_GLOBAL"
        or (step.opname == "STORE_DEREF" and step.argval in code.co_freevars)
        for part in _with_inner(code)
        for step in dis.get_instructions(part)
    )


@lru_cache(maxsize=256)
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
