"""Reads a recipe: a TOML file of options, which may come from a stranger."""

import os
from pathlib import Path
from typing import Any

from bakeoff.core.commands.settings import flag, normalised
from bakeoff.core.contract.errors import InputError
from bakeoff.core.registry.libraries import lies_in
from bakeoff.core.registry.registry import Registry

DEFAULT_RECIPE = "iris-tutorial"
NEVER_SET = ("plugins", "adapter", "debug", "cluster", "force")
WRITTEN = ("out", "plots", "save", "feedback", "checkpoint")


def recipe_path(name: str, registry: Registry) -> Path:
    is_file = os.path.isfile(name) or name.lower().endswith(".toml") or os.sep in name
    return Path(name) if is_file else registry.find_recipe(name)


def read_recipe(path: Path) -> dict[str, Any]:
    """Its values, with paths made relative to the current folder."""
    import tomllib

    try:
        keys = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is not TOML: {error}") from None
    assignment = keys.pop("assignment", None)
    values = normalised(keys, f"key in {path.name}:")
    if refused := [name for name in NEVER_SET if name in values]:
        raise InputError(
            f"{path.name} sets {refused[0]}, but a recipe never loads code or lifts a guard; "
            f"give {flag(refused[0])} on the command line"
        )

    for text in (
        *values.get("learners", ()),
        *values.get("transform", ()),
        values.get("against", ""),
    ):
        if "." in (name := text.partition(":")[0].strip()) and lies_in(name, path.parent):
            raise InputError(
                f"{path.name} names {name}, which is code beside it, but a recipe never loads code"
            )

    def beside(key: str, name: str) -> str:
        place = path.parent / name
        if key not in WRITTEN:
            is_path = place.is_file() or "." in name.partition(":")[0]
            return os.path.normpath(place) if is_path else name
        if not place.resolve().is_relative_to(path.parent.resolve()):
            raise InputError(
                f"{path.name} may write only within its own folder; give {flag(key)} instead"
            )
        return str(place)

    for key in values.keys() & {"data", "test", *WRITTEN}:
        value = values[key]
        values[key] = (
            beside(key, value) if isinstance(value, str) else [beside(key, v) for v in value]
        )
    return values | ({} if assignment is None else {"assignment": assignment})
