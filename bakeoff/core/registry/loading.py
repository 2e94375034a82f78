"""Imports one plugin and asks it, through pluggy, what it offers."""

import hashlib
import inspect
import pickle
import pkgutil
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, Literal

import pluggy
from msgspec import Struct

from bakeoff.core.contract import hooks as hookspecs
from bakeoff.core.contract.errors import InputError
from bakeoff.core.contract.learner import Learner, Profile, name_of, summary_of
from bakeoff.core.contract.models import ContractError
from bakeoff.core.contract.parameters import parameters_of, with_defaults
from bakeoff.core.registry.estimators import estimator_learner, is_estimator
from bakeoff.core.registry.plain_classes import class_learner, is_classifier
from bakeoff.core.results.report import Report


class Origin(Struct, frozen=True):
    """Where a plugin comes from: enough for any process to load it."""

    kind: Literal["built-in", "package", "file", "guest", "object"]
    name: str  # a package's, a file's as typed, or a guest's
    address: str  # an entry point's value, or an absolute path
    thing: Any = None  # a caller's own object; pickled, if it goes to a worker

    @property
    def trusted(self) -> bool:
        """Its refusals are bakeoff's own."""
        return self.kind in ("built-in", "guest")

    def __str__(self) -> str:
        return {"built-in": "built-in", "package": f"package {self.name}"}.get(self.kind, self.name)


class Offer(Struct):
    """A loaded plugin."""

    hooks: pluggy.HookRelay
    learners: list[Learner]
    datasets: dict[str, Callable[..., Any]]
    reports: list[Report]
    recipes: dict[str, Path]


class Contents(Struct):
    """A plugin's offer as plain data."""

    learners: list[Profile]
    fingerprints: list[str]  # equal for the same code, wherever it was found
    datasets: dict[str, str]  # name -> summary
    reports: dict[str, tuple[str, ...]]  # name -> extensions
    recipes: dict[str, Path]


def load(origin: Origin) -> Offer:
    if origin.kind == "object":
        thing = pickle.loads(origin.thing) if isinstance(origin.thing, bytes) else origin.thing
        return _ask(_Offering([thing]))
    # A notebook edits a file and compares again.
    return _load(origin, Path(origin.address).stat().st_mtime_ns if origin.kind == "file" else 0)


@cache
def _load(origin: Origin, _version: int) -> Offer:
    if origin.kind == "file":
        return _ask(_import_file(Path(origin.address)))
    plugin = pkgutil.resolve_name(origin.address)
    if origin.kind == "guest":
        found = _ask(plugin).hooks.bakeoff_find_learner(name=origin.name)
        return _ask(_Offering([found] if found else []))
    if isinstance(plugin, Learner) or (isinstance(plugin, type) and is_classifier(plugin)):
        return _ask(_Offering([plugin]))
    return _ask(plugin() if isinstance(plugin, type) else plugin)


def describe(origin: Origin) -> Contents:
    offer = load(origin)
    return Contents(
        [learner.profile for learner in offer.learners],
        [_fingerprint(learner) if not origin.trusted else "" for learner in offer.learners],
        {
            name: with_defaults(summary_of(function), parameters_of(function, keyword_only=False))
            for name, function in offer.datasets.items()
        },
        {report.name: tuple(report.extensions) for report in offer.reports},
        offer.recipes,
    )


def as_learner(thing: Any) -> Learner:
    """From a `@learner` function, a scikit-learn classifier or a fit/predict class or instance."""
    if isinstance(thing, Learner):
        return thing
    if not is_classifier(thing):
        raise InputError(
            f"{thing!r} is no learner: give a name, a @learner function, or a class or object "
            "with fit and predict"
        )
    if not is_estimator(thing):
        return class_learner(thing)
    if isinstance(thing, type):
        return estimator_learner(thing(), thing.__name__.lower(), thing)
    return estimator_learner(thing, type(thing).__name__)


class _Offering:
    """Implements the hook for learners that came without one."""

    def __init__(self, learners: list[Any]) -> None:
        self.learners = learners

    @hookspecs.hookimpl
    def bakeoff_learners(self) -> list[Any]:
        return self.learners


def _ask(plugin: object) -> Offer:
    # A manager for each plugin, because one raising hook would lose every other's answer.
    manager = pluggy.PluginManager(hookspecs.PROJECT)
    manager.add_hookspecs(hookspecs)
    manager.register(plugin)
    manager.check_pending()
    hooks = manager.hook
    if not hooks.bakeoff_learners.get_hookimpls():
        manager.register(_Offering(_search(plugin)))

    def offered(hook: pluggy.HookCaller) -> list[Any]:
        return [item for answer in hook() for item in answer]

    reports = offered(hooks.bakeoff_reports)
    if not all(isinstance(report, Report) for report in reports):
        raise ContractError("bakeoff_reports must return Report objects")
    return Offer(
        hooks,
        [as_learner(thing) for thing in offered(hooks.bakeoff_learners)],
        {name_of(f): f for f in offered(hooks.bakeoff_datasets)},
        reports,
        {Path(path).stem: Path(path) for path in offered(hooks.bakeoff_recipes)},
    )


def _search(module: object) -> list[Any]:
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


def _import_file(path: Path) -> ModuleType:
    """Under a name of its own, so that a hundred files may all be called perceptron.py."""
    module = ModuleType(f"bakeoff_plugin_{hashlib.sha256(bytes(path)).hexdigest()[:12]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    return module


def _fingerprint(learner: Learner) -> str:
    file = getattr(sys.modules.get(learner.source.__module__), "__file__", None)
    code = Path(file).read_bytes() if file and Path(file).is_file() else b""
    return f"{hashlib.sha256(code).hexdigest()}:{learner.source.__qualname__}"
