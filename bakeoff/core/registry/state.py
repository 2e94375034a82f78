"""Keeps a caller's own learner from carrying anything from one fit to the next."""

import dis
import hashlib
import os
import pickle
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import copy, deepcopy
from itertools import pairwise
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from bakeoff.core.contract.learner import Learner

MUTABLE = (list, dict, set, deque, bytearray, np.ndarray)
ADDING = ("append", "extend", "add", "write")
LIBRARIES = ("builtins", "abc", "typing", "bakeoff", "numpy", "sklearn")


def fresh_copy(thing: Any) -> Any:
    """With its own default arguments and class attributes, as they were before any fit."""
    if isinstance(thing, Learner):
        twin = copy(thing)
        twin.function = _copied(thing.function)
        return twin
    kind = thing if isinstance(thing, type) else type(thing)
    copies = {name: _copied(value) for name, value in _attributes(kind) if _holds_state(value)}
    if not copies:
        return thing
    about = {name: getattr(kind, name) for name in ("__module__", "__qualname__", "__doc__")}
    subclass = type(kind)(kind.__name__, (kind,), copies | about)
    if thing is kind:
        return subclass
    instance = copy(thing)
    instance.__class__ = subclass
    return instance


def outside_state(thing: Any) -> dict[str, bytes]:
    """A digest of each value that its code reads and no copy resets: globals and closures."""
    values = ((name, value) for name, value in _reachable(thing) if not callable(value))
    return {name: digest for name, value in values if (digest := _digest(value))}


def code_digest(thing: Any) -> str:
    """It changes with a caller's code, the values that it reads, and its libraries' versions."""
    parts: list[object] = []
    for name, value in _reachable(thing):
        if isinstance(value, FunctionType):
            codes = _codes(value)
            constants = [c for code in codes for c in code.co_consts if not isinstance(c, CodeType)]
            parts += [[(code.co_code, code.co_names) for code in codes], constants]
            parts += [value.__defaults__, value.__kwdefaults__]
        parts += [name, _version_of(value), None if callable(value) else _digest(value)]
    if not isinstance(thing, Learner | type | FunctionType):
        # What cannot be pickled cannot be recognised again.
        parts.append(_digest(thing) or os.urandom(16))
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _reachable(thing: Any) -> Iterator[tuple[str, Any]]:
    """Its function or class, and what that names, through its own module's functions."""
    source = thing.source if isinstance(thing, Learner) else thing
    start = source if isinstance(source, type | FunctionType) else type(source)
    waiting: list[tuple[str, Any]] = [("", start)]
    seen: dict[int, object] = {}
    while waiting:
        name, value = waiting.pop()
        if id(value) not in seen:
            seen[id(value)] = value
            yield name, value
            is_own = getattr(value, "__module__", None) == start.__module__
            if is_own and isinstance(value, type | FunctionType):
                waiting += _attributes(value) if isinstance(value, type) else _read_by(value)


def _digest(value: Any) -> bytes | None:
    try:
        return hashlib.sha256(pickle.dumps(value)).digest()
    except Exception:  # a module, an open file or a lock holds no rows
        return None


def _version_of(value: Any) -> tuple[str, str]:
    """Of the library that it comes from; "" if none is known."""
    home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
    top = str(home).partition(".")[0]
    return top, "" if top == "bakeoff" else str(getattr(sys.modules.get(top), "__version__", ""))


def versions_named_by(modules: Iterable[object]) -> dict[str, str]:
    """Of the libraries that these modules' globals come from."""
    found = {_version_of(thing) for module in modules for thing in vars(module).values()}
    return {top: version for top, version in sorted(found) if version}


def _attributes(kind: type) -> Iterator[tuple[str, Any]]:
    """Those that its author wrote, a subclass's last."""
    for base in reversed(kind.__mro__):
        if base.__module__.partition(".")[0] not in LIBRARIES:
            for name, value in vars(base).items():
                if isinstance(value, FunctionType) or not name.startswith(("__", "_abc")):
                    yield name, getattr(kind, name) if isinstance(value, FunctionType) else value


def _holds_state(value: Any) -> bool:
    if not isinstance(value, FunctionType):
        return isinstance(value, MUTABLE)
    defaults = [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
    return any(isinstance(default, MUTABLE) for default in defaults)


def _copied(value: Any) -> Any:
    if not _holds_state(value):
        return value
    if not isinstance(value, FunctionType):
        return deepcopy(value)
    defaults = deepcopy(value.__defaults__)
    twin = FunctionType(value.__code__, value.__globals__, None, defaults, value.__closure__)
    twin.__kwdefaults__ = deepcopy(value.__kwdefaults__)
    twin.__annotations__ = value.__annotations__
    vars(twin).update(vars(value))
    return twin


def _codes(function: FunctionType) -> list[CodeType]:
    codes = [function.__code__]
    for code in codes:
        codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
    return codes


def _read_by(function: FunctionType) -> Iterator[tuple[str, Any]]:
    """The globals and enclosed values that it reads. One that it only adds to is a log."""
    values = dict(function.__globals__)
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # not yet assigned
            values[name] = cell.cell_contents
    for code in _codes(function):
        for load, use in pairwise(dis.get_instructions(code)):
            is_read = load.opname in ("LOAD_GLOBAL", "LOAD_DEREF") and use.argval not in ADDING
            if is_read and load.argval in values:
                yield load.argval, values[load.argval]
