"""Runs a plugin file, a script or a notebook, and finds the learners in a module."""

import __future__

import ast
import builtins
import hashlib
import inspect
import sys
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from bakeoff.core.contract.learner import Learner
from bakeoff.core.registry.entries import Entry, entry_of, explained, likeliest
from bakeoff.core.registry.names import Role
from bakeoff.core.registry.notebooks import notebook_source
from bakeoff.core.registry.plain_classes import entry_learner, is_classifier
from bakeoff.core.registry.reloading import import_from
from bakeoff.core.registry.scripts import (
    DEFINITIONS,
    Script,
    globals_of,
    imports_of,
    names_set,
    needed,
    script_of,
)
from bakeoff.core.registry.stand_ins import stand_in

LIBRARIES = ("bakeoff", "sklearn", "mlxtend")


def run_file(path: Path) -> ModuleType:
    """If lines fail and no learner is left, the failure is raised."""
    module = run_script(path)
    script = script_of(vars(module))
    if script and (error := script.broken or script.first_failure) and not learners_in(module):
        raise error
    return module


def run_script(
    path: Path, *, sparing: bool = False, source: str | None = None, name: str | None = None
) -> ModuleType:
    """Run each statement, and go on past one that fails, unless the file is written for bakeoff.

    `sparing` runs only what the definitions need, draws nothing, and puts off slow imports.
    Without a `name` the module gets its own, so that a hundred files may all be perceptron.py.
    """
    module = ModuleType(name or f"bakeoff_plugin_{hashlib.sha256(bytes(path)).hexdigest()[:12]}")
    module.__file__ = str(path)
    text = source or (notebook_source(path) if path.suffix == ".ipynb" else path.read_bytes())
    import_from(path.parent)
    with explained():
        tree = ast.parse(text, path)
    sys.modules[module.__name__] = module
    if "bakeoff" in imports_of(tree) and not sparing and path.suffix != ".ipynb":
        exec(compile(tree, path, "exec", dont_inherit=True), vars(module))
        return module
    script, own = Script(tree), {"__import__": partial(_import, path.parent, sparing)}
    vars(module).update(__builtins__=vars(builtins) | own, __script__=script)
    for statement in needed(tree.body, is_imported=bool(name)) if sparing else tree.body:
        try:
            flags = __future__.annotations.compiler_flag
            code = compile(ast.Module([statement], []), path, "exec", flags, dont_inherit=True)
            with explained():
                exec(code, vars(module))
        except (Exception, SystemExit) as error:
            script.failures |= dict.fromkeys(names_set(statement), error)
            script.first_failure = script.first_failure or error
            if isinstance(statement, DEFINITIONS) or isinstance(error, SyntaxError):
                script.broken = script.broken or error
    return module


def _import(
    folder: Path,
    sparing: bool,
    name: str,
    globals: Mapping[str, object] | None = None,
    locals: Mapping[str, object] | None = None,
    fromlist: Sequence[str] = (),
    level: int = 0,
) -> Any:
    """A script's `import`. A file beside it is a script too, even as `from .utils import f`."""
    top, beside = name.partition(".")[0], folder / f"{name}.py"
    if name not in sys.modules and beside.is_file():
        spec = find_spec(top)
        if spec is None or spec.origin == str(beside):
            run_script(beside, sparing=sparing, name=name)
    real = partial(__import__, name, globals, locals, fromlist, 0 if beside.is_file() else level)
    return stand_in(top, fromlist or (), real) if sparing else real()


def definitions_in(module: object) -> tuple[list[Any], list[Any]]:
    """Its own learners, classes and functions, and those that it imports from other files."""
    homes: dict[Any, str] = {}
    for name, thing in vars(module).items():
        kind = type(thing)  # isinstance would wake a Deferred
        if issubclass(kind, Learner):
            homes[thing] = thing.source.__module__
        elif issubclass(kind, type | FunctionType) and not inspect.isabstract(thing):
            homes |= {} if name.startswith("_") else {thing: thing.__module__ or ""}
    package = getattr(module, "__name__", "").partition(".")[0]
    tops = {thing: home.partition(".")[0] for thing, home in homes.items()}
    return (
        [thing for thing, top in tops.items() if top == package],
        [thing for thing, top in tops.items() if top not in (package, *LIBRARIES)],
    )


def guessed_in(
    things: Iterable[Any], told: Mapping[str, Role] = {}, wanted: str = ""
) -> list[Entry]:
    plain = (thing for thing in things if not isinstance(thing, Learner))
    return likeliest(
        entry_of(thing, told, wanted) for thing in plain if script_of(globals_of(thing))
    )


def learners_in(module: object) -> list[Any]:
    """A module's own learners or, if it has none, those it imports from its author's files.

    Other names, and plain functions, are guessed at only in a script that has nothing plainer.
    """
    own, imported = definitions_in(module)
    for things in (own, imported):
        if plain := [each for each in things if isinstance(each, Learner) or is_classifier(each)]:
            return plain
    return [entry_learner(entry) for entry in guessed_in(own) or guessed_in(imported)]
