"""A library's class, by its import path."""

import difflib
import pkgutil
import site
import sys
from collections.abc import Iterable, Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from pathlib import Path

from bakeoff.core.contract.errors import InputError, joined, unknown

SKLEARN = "sklearn"
CLASSIFIER, TRANSFORMER = ("fit", "predict"), ("fit", "transform")
# Those that pip knows by another name than Python does.
DISTRIBUTIONS = {SKLEARN: "scikit-learn", "imblearn": "imbalanced-learn"}
WELL_KNOWN = (*DISTRIBUTIONS, "xgboost", "lightgbm", "catboost")


def top_of(path: str) -> str:
    return path.partition(".")[0]


def distribution_of(path: str) -> str:
    return DISTRIBUTIONS.get(top_of(path), top_of(path))


def is_import_path(name: str) -> bool:
    return "." in name and all(part.isidentifier() for part in name.split("."))


def is_installed(path: str) -> bool:
    """Nothing is imported to find out."""
    return _top_module(path) is not None


def lies_in(path: str, folder: Path) -> bool:
    """Whether its code is in this folder or the current one, other than as an installed package.

    Nothing is imported to find out.
    """
    found = _top_module(path)
    places = (found.submodule_search_locations or [found.origin or ""]) if found else []
    homes = {Path(place).resolve().parent for place in places if place and Path(place).exists()}
    homes -= {Path(each).resolve() for each in (*site.getsitepackages(), site.USER_SITE) if each}
    return any(home.is_relative_to(f.resolve()) for home in homes for f in (folder, Path.cwd()))


def not_installed(path: str, module: str) -> InputError:
    """The error for a `path` that needs a module which is missing."""
    if Path(f"{module}.py").is_file():
        return InputError(
            f"{path}: {module}.py is not installed; load it with --plugin {module}.py"
        )
    near = difflib.get_close_matches(module.casefold(), WELL_KNOWN, n=1, cutoff=0.8)
    if near and near[0] != module:
        return InputError(f"{path}: there is no package {module}; did you mean '{near[0]}'?")
    return InputError(
        f"{path} needs a package that is not installed; try: pip install {distribution_of(module)}"
    )


def resolve_class(path: str, methods: Sequence[str] = CLASSIFIER) -> type:
    """The class, which must have these methods. `sklearn.NAME` needs no module."""
    module, _, name = path.rpartition(".")
    wrong = InputError(f"{path} is not a class with {joined(list(methods))}")
    # Importing some of Python's own modules, or any __main__, already runs a program.
    if not is_import_path(path) or top_of(path) in sys.stdlib_module_names or ".__" in path:
        raise wrong
    found = getattr(_imported(_home_of(name) if module == SKLEARN else module, path), name, None)
    if found is None:
        kind = "learner" if tuple(methods) == CLASSIFIER else "class"
        raise unknown(kind, path, _classes(module, methods))
    if not _has(found, methods):
        raise wrong
    assert isinstance(found, type)
    return found


def versions_of(modules: Iterable[str]) -> dict[str, str]:
    """By distribution, for those of these modules that are imported and state one."""
    found = {
        top: getattr(sys.modules.get(top), "__version__", None) for top in map(top_of, modules)
    }
    return {distribution_of(top): str(found[top]) for top in sorted(found) if found[top]}


def _top_module(path: str) -> ModuleSpec | None:
    try:
        return find_spec(top_of(path))
    except ValueError:  # it was made in memory
        return ModuleSpec(top_of(path), None)


def _has(thing: object, methods: Sequence[str]) -> bool:
    return isinstance(thing, type) and all(hasattr(thing, method) for method in methods)


def _imported(module: str, path: str) -> object:
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        missing = error.name or module
        if "." in missing and top_of(missing) == top_of(module):
            raise InputError(f"{path}: there is no module {missing}") from None
        raise not_installed(path, top_of(missing)) from None


def _home_of(name: str) -> str:
    """The module of scikit-learn that exports a name. Importing them all takes most of a second."""
    for module in pkgutil.iter_modules(import_module(SKLEARN).__path__, f"{SKLEARN}."):
        found = find_spec(module.name)
        source = Path(found.origin) if found and found.origin else None
        if not source or source.suffix != ".py" or "._" in module.name:
            continue
        if name.encode() in source.read_bytes() and "conftest" not in module.name:
            exported = getattr(import_module(module.name), name, None)
            if getattr(exported, "__module__", "").startswith(module.name):
                return module.name
    return SKLEARN


def _classes(module: str, methods: Sequence[str]) -> list[str]:
    if module == SKLEARN:
        from sklearn.utils import all_estimators

        members = all_estimators("classifier" if tuple(methods) == CLASSIFIER else None)
    else:
        members = vars(import_module(module)).items()
    return [f"{module}.{name}" for name, thing in members if _has(thing, methods)]
