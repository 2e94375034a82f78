"""Keeps libraries' warnings off the terminal, also while several threads train."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

_lock, _filters = threading.Lock(), ExitStack()
_heard: dict[int, list[str]] = {}  # by thread


@contextmanager
def hushed() -> Iterator[list[str]]:
    """The first line of each warning that this thread raises meanwhile.

    The filters are the whole process's. If each thread put back those that it found, the caller
    could be left with none; so the first to come changes them, and the last to go restores them.
    """
    thread, heard = threading.get_ident(), list[str]()
    with _lock:
        if not _heard:
            _filters.enter_context(warnings.catch_warnings(action="always"))
            warnings.showwarning = _hear
        outer, _heard[thread] = _heard.get(thread), heard
    try:
        yield heard
    finally:
        with _lock:
            if outer is None:
                del _heard[thread]
            else:
                _heard[thread] = outer
            if not _heard:
                _filters.close()


def _hear(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
    line, heard = str(message).strip().partition("\n")[0], _heard.get(threading.get_ident(), [])
    if line not in heard and not issubclass(category, DeprecationWarning):  # meant for developers
        heard.append(line)
