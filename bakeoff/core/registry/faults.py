"""Turns a plugin's failure into a line that its author can act on."""

import sysconfig
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, TypeVar

from msgspec import Struct

from bakeoff.core.contract.errors import InputError
from bakeoff.core.contract.models import ContractError

Value = TypeVar("Value")

OWN_FOLDER = Path(__file__).parents[2]
LONGEST_MESSAGE = 400


class Failure(Struct, frozen=True):
    status: Literal["error", "timeout", "crashed", "interrupted"]
    reason: str


INTERRUPTED = Failure("interrupted", "stopped before it finished")


def guarded(function: Callable[..., Value], *args: Any, trusted: bool = False) -> Value | Failure:
    """Call code that may fail. A `trusted` function may still refuse the user's input."""
    try:
        return function(*args)
    except (Exception, SystemExit) as error:
        if trusted and isinstance(error, InputError):
            raise
        return Failure("error", explain(error))


def explain(error: BaseException) -> str:
    message = " ".join(str(error).split())[:LONGEST_MESSAGE]
    if isinstance(error, SystemExit):
        message = f"it called sys.exit({message})"
    elif isinstance(error, EOFError) and "reading a line" in message:
        message = "it tried to read standard input"
    elif isinstance(error, ValueError) and ("read-only" in message or "WRITEABLE" in message):
        message = "it tried to change X, y or the rows, which are read-only; work on a copy"
    elif not isinstance(error, ContractError | InputError | AssertionError) or not message:
        message = ": ".join(filter(None, (type(error).__name__, message)))
    return message if isinstance(error, SyntaxError) else message + _place(error)


def _place(error: BaseException) -> str:
    """The deepest line in the author's own code: the first file outside bakeoff, or a sibling."""
    frames = [
        (Path(frame.f_code.co_filename), line)
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    foreign = [(file, line) for file, line in frames if not _is_infrastructure(file)]
    if not foreign:
        return ""
    entry = foreign[0][0]
    home = entry if entry.parent.name.endswith("-packages") else entry.parent
    file, line = [
        (file, line)
        for file, line in foreign
        if file.is_relative_to(home) and "site-packages" not in file.relative_to(home).parts
    ][-1]
    return f" ({file.name}, line {line})"


def _is_infrastructure(file: Path) -> bool:
    if "site-packages" in file.parts:
        package = file.parts[file.parts.index("site-packages") + 1]
        return package in ("bakeoff", "pluggy", "numpy", "sklearn", "scipy", "joblib")
    homes = (OWN_FOLDER, Path(sysconfig.get_path("stdlib")))
    return file.name.startswith("<frozen") or any(map(file.is_relative_to, homes))
