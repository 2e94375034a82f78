"""Keeps a caller's own learner from carrying anything from one fit to the next."""

import dis
import hashlib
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
    """A digest of each value that its code names and no copy resets: globals and closures."""
    source = thing.source if isinstance(thing, Learner) else thing
    start = source if isinstance(source, type | FunctionType) else type(source)
    waiting: list[tuple[str, Any]] = [("", start)]
    seen, digests = set(), {}
    while waiting:
        name, value = waiting.pop()
        if id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, type | FunctionType):
            if value.__module__ == start.__module__:
                waiting += _attributes(value) if isinstance(value, type) else _read_by(value)
        elif not callable(value):
            with suppress(Exception):  # a module, an open file or a lock holds no rows
                digests[name] = hashlib.sha256(pickle.dumps(value)).digest()
    return digests


def versions_named_by(modules: Iterable[object]) -> dict[str, str]:
    """Of the libraries that these modules' globals come from."""
    things = (thing for module in modules for thing in vars(module).values())
    homes = {
        t.__name__ if isinstance(t, ModuleType) else getattr(t, "__module__", "") for t in things
    }
    tops = sorted({str(home).partition(".")[0] for home in homes})
    found = {
        top: getattr(sys.modules.get(top), "__version__", None) for top in tops if top != "bakeoff"
    }
    return {top: str(version) for top, version in found.items() if version}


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


def _read_by(function: FunctionType) -> Iterator[tuple[str, Any]]:
    """The globals and enclosed values that it reads. One that it only adds to is a log."""
    values = dict(function.__globals__)
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # not yet assigned
            values[name] = cell.cell_contents
    codes = [function.__code__]
    for code in codes:
        codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
        for load, use in pairwise(dis.get_instructions(code)):
            is_read = load.opname in ("LOAD_GLOBAL", "LOAD_DEREF") and use.argval not in ADDING
            if is_read and load.argval in values:
                yield load.argval, values[load.argval]
