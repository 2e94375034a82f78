"""Runs a plugin file, and finds the learners in a module."""

import hashlib
import inspect
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from bakeoff.core.contract.learner import Learner
from bakeoff.core.registry.plain_classes import is_classifier


def run_file(path: Path) -> ModuleType:
    """Under a name of its own, so that a hundred files may all be called perceptron.py."""
    module = ModuleType(f"bakeoff_plugin_{hashlib.sha256(bytes(path)).hexdigest()[:12]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    return module


def learners_in(module: object) -> list[Any]:
    """A module's own learners or, if it has none, those it imports from its author's files."""
    homes: dict[Any, str] = {}
    for name, thing in vars(module).items():
        if isinstance(thing, Learner):
            homes[thing] = thing.source.__module__
        elif isinstance(thing, type) and is_classifier(thing) and not inspect.isabstract(thing):
            homes |= {} if name.startswith("_") else {thing: thing.__module__}
    package = getattr(module, "__name__", "").partition(".")[0]
    own = [thing for thing, home in homes.items() if home.partition(".")[0] == package]
    libraries = ("bakeoff", "sklearn", "mlxtend")
    return own or [
        thing for thing, home in homes.items() if home.partition(".")[0] not in libraries
    ]
