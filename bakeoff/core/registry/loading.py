"""Loads one plugin and asks it, through pluggy, what it offers."""

import hashlib
import pickle
import pkgutil
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pluggy
from msgspec import Struct, structs

from bakeoff.core.contract import hooks
from bakeoff.core.contract.errors import InputError
from bakeoff.core.contract.learner import Learner, Profile, name_of, summary_of
from bakeoff.core.contract.models import ContractError
from bakeoff.core.contract.parameters import parameters_of, with_defaults
from bakeoff.core.registry.address import Address
from bakeoff.core.registry.estimators import estimator_learner, is_estimator
from bakeoff.core.registry.files import learners_in, run_file
from bakeoff.core.registry.imported import preset_learner
from bakeoff.core.registry.libraries import SKLEARN, versions_of
from bakeoff.core.registry.plain_classes import class_learner, is_classifier
from bakeoff.core.registry.presets import Preset
from bakeoff.core.registry.reloading import afresh, own_modules
from bakeoff.core.registry.state import fresh_copy, versions_named_by
from bakeoff.core.results.report import Report

if TYPE_CHECKING:
    from bakeoff.core.data.reading import Format


class Plugin(Struct):
    """What a loaded plugin offers."""

    learners: list[Learner]
    datasets: dict[str, Callable[..., Any]] = {}
    reports: list[Report] = []
    figures: list[Callable[..., Any]] = []
    recipes: dict[str, Path] = {}
    formats: Callable[[], list["Format"]] = list  # asked only when a file is read
    files: list[str] = []  # that hold its own code
    presets: list[Preset] = []


class Contents(Struct):
    """The same as plain data, which a worker can send."""

    learners: list[Profile]
    identities: list[str]  # equal for the same learner, wherever it was found
    code: str  # a digest of the plugin's files, and the versions of the libraries that they use
    datasets: dict[str, str]  # name -> summary
    reports: dict[str, tuple[str, ...]]  # name -> extensions
    formats: dict[str, tuple[str, ...]]
    recipes: dict[str, Path]
    draws: bool
    presets: list[Preset]
    libraries: dict[str, str]  # of a class named by its import path: distribution -> version


# What keeps no state between fits: the built-in plugin, and estimators, which are cloned.
_kept: dict[Address, Plugin] = {}


def load(address: Address) -> Plugin:
    """Other people's code is run afresh each time, so that no fit inherits another's state."""
    if address in _kept:
        return _kept[address]
    if address.kind == "built-in":
        return _kept.setdefault(address, _ask(_entry_point(address)))
    if address.kind == "object":
        thing = pickle.loads(address.thing) if isinstance(address.thing, bytes) else address.thing
        return Plugin([as_learner(fresh_copy(thing))])
    if isinstance(address.thing, Preset):
        learner = preset_learner(address.thing)
        home = sys.modules.get(learner.source.__module__)
        plugin = Plugin([learner], files=[str(getattr(home, "__file__", ""))])
        return _kept.setdefault(address, plugin) if learner.profile.estimator else plugin
    with afresh(address) as files:
        is_file = address.kind == "file"
        plugin = _ask(run_file(Path(address.location)) if is_file else _entry_point(address))
    plugin.files = sorted(files.values())
    return plugin


def _entry_point(address: Address) -> object:
    found = pkgutil.resolve_name(address.location)
    if isinstance(found, Learner) or (isinstance(found, type) and is_classifier(found)):
        return _Offering([found])
    return found() if isinstance(found, type) else found


def describe(address: Address) -> Contents:
    plugin, ours = load(address), address.kind == "built-in"
    code = _digest(plugin.files)
    libraries = versions_named_by(sys.modules[name] for name in own_modules.get(address, ()))
    asked = {}
    if address.kind == "library":
        is_sklearn = plugin.learners[0].profile.estimator
        code += f" {address.thing.path} {address.thing.settings}"
        libraries = asked = versions_of([address.location, *([SKLEARN] if is_sklearn else ())])
    return Contents(
        [learner.profile for learner in plugin.learners],
        ["" if address.trusted else _identity(learner, code) for learner in plugin.learners],
        f"{code} {libraries}",
        {
            name: with_defaults(summary_of(function), parameters_of(function, keyword_only=False))
            for name, function in plugin.datasets.items()
        },
        {report.name: tuple(report.extensions) for report in plugin.reports},
        # The built-in formats take a while to import, and the bare command reads no file.
        {} if ours else {each.name: tuple(each.extensions) for each in plugin.formats()},
        plugin.recipes,
        bool(plugin.figures),
        plugin.presets,
        asked,
    )


def as_learner(thing: Any) -> Learner:
    """From a `@learner` function, a scikit-learn classifier or a fit/predict class or instance."""
    if isinstance(thing, Learner):
        return thing
    # An unfitted StackingClassifier hides its predict.
    if not (is_classifier(thing) or is_classifier(type(thing))):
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

    @hooks.hookimpl
    def bakeoff_learners(self) -> list[Any]:
        return self.learners


def _ask(found: object) -> Plugin:
    # A manager for each plugin, because one raising hook would lose every other's answer.
    manager = pluggy.PluginManager(hooks.PROJECT)
    manager.add_hookspecs(hooks)
    manager.register(found)
    manager.check_pending()
    relay = manager.hook
    if not relay.bakeoff_learners.get_hookimpls():
        manager.register(_Offering(learners_in(found)))

    def offered(hook: pluggy.HookCaller, kind: type = object) -> list[Any]:
        items = [item for answer in hook() for item in answer]
        if not all(isinstance(item, kind) for item in items):
            raise ContractError(f"{hook.name} must return {kind.__name__} objects")
        return items

    def formats() -> list["Format"]:
        from bakeoff.core.data.reading import Format

        return offered(relay.bakeoff_formats, Format)

    things = [pair for answer in relay.bakeoff_learners() for pair in _with_names(answer)]
    return Plugin(
        _named(pair for pair in things if not isinstance(pair[1], Preset)),
        {name_of(function): function for function in offered(relay.bakeoff_datasets)},
        offered(relay.bakeoff_reports, Report),
        offered(relay.bakeoff_figures),
        {Path(path).stem: Path(path) for path in offered(relay.bakeoff_recipes)},
        formats,
        presets=[
            structs.replace(thing, name=name or thing.name)
            for name, thing in things
            if isinstance(thing, Preset)
        ],
    )


def _with_names(answer: Iterable[Any] | Mapping[str, Any]) -> Iterable[tuple[str, Any]]:
    """A dict names its learners."""
    return answer.items() if isinstance(answer, Mapping) else (("", thing) for thing in answer)


def _named(pairs: Iterable[tuple[str, Any]]) -> list[Learner]:
    """The second of one name gets a number: SVC-2."""
    learners, times = [], Counter[str]()
    for given, thing in pairs:
        learner = copy(as_learner(thing))
        name = str(given) or learner.profile.name
        times[name] += 1
        numbered = f"{name}-{times[name]}" if times[name] > 1 else name
        learner.profile = structs.replace(learner.profile, name=numbered)
        learners.append(learner)
    return learners


def _identity(learner: Learner, code: str) -> str:
    """An instance is made by its plugin's code; a function is its own file's."""
    file = getattr(sys.modules.get(learner.source.__module__), "__file__", None)
    own = code if learner.profile.plain_class else _digest([file] if file else [])
    return f"{own}:{learner.source.__qualname__}"


def _digest(files: Iterable[str]) -> str:
    contents = (Path(file).read_bytes() for file in files if Path(file).is_file())
    return hashlib.sha256(b"\0".join(contents)).hexdigest()
