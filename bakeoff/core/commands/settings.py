"""Builds the options from a recipe and flags, checks them, and writes them as a command."""

import os
import re
import shlex
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from bakeoff.core.contract.errors import InputError, unknown
from bakeoff.core.registry.registry import Registry
from bakeoff.core.results.document import Kind
from bakeoff.core.results.options import Options

DEFAULT_RECIPE = "iris-tutorial"
PROTOCOLS = ("cv", "test_size", "test", "train_only")
COMMA_LISTS = ("features", "drop", "categorical", "classes", "missing")
REPEATED = {"data": "", "learners": "-l", "plugins": "--plugin", "sweep": "--sweep"}
TEXTS = ("target", "positive", "test", "sheet")
SINGULARS = {"learner": "learners", "plugin": "plugins"}
NOT_IN_RECIPES = ("plugins", "debug")
OUTPUT_KEYS = ("format", "out", "plots")
NO_EFFECT_ON_RESULTS = ("jobs", "debug")
DEFAULTS = Options()


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def make_options(flags: Mapping[str, Any], recipe: Mapping[str, Any] | None = None) -> Options:
    """Flags win over the recipe, and a protocol flag replaces the recipe's whole protocol."""
    given = _normalised(flags, "option")
    saved = dict(recipe or {})
    if any(given.get(name) for name in PROTOCOLS):
        saved = {k: v for k, v in saved.items() if k not in (*PROTOCOLS, "repeats", "redraw")}
    options = _checked(saved | given)
    if len(chosen := [flag(name) for name in PROTOCOLS if getattr(options, name)]) > 1:
        raise InputError(f"{' and '.join(chosen)} contradict each other; choose one")
    if both := [name for name in options.features if name in options.drop]:
        raise InputError(f"--features and --drop contradict each other: both name {both[0]}")
    if given.get("debug") and given.get("timeout"):
        raise InputError(
            "--debug and --timeout contradict each other: only a worker can be stopped"
        )
    if [*options.data, options.test].count("-") > 1:
        raise InputError("standard input can be read only once")
    if options.test and len(options.data) > 1:
        raise InputError("--test goes with one dataset, not with several")
    return options


def _normalised(values: Mapping[str, Any], kind: str) -> dict[str, Any]:
    found = {}
    for key, value in values.items():
        name = SINGULARS.get(key, key).replace("-", "_")
        if name not in Options.__struct_fields__:
            raise unknown(kind, key, Options.__struct_fields__)
        if hasattr(value, "tolist"):
            value = value.tolist()
        if value is None or (isinstance(value, list | tuple) and not value):
            continue
        if name in COMMA_LISTS and isinstance(value, str):
            value = [part.strip() for part in value.split(",")]
        if name == "sweep" and isinstance(value, Mapping):
            value = [f"{key}={','.join(map(str, items))}" for key, items in value.items()]
        if name in (*COMMA_LISTS, *REPEATED):
            value = [str(item) for item in (value if isinstance(value, list | tuple) else [value])]
        elif name == "metric":
            value = re.sub("[- ]", "_", str(value).lower())
        found[name] = str(value) if name in TEXTS else value
    return found


def _checked(values: dict[str, Any]) -> Options:
    try:
        return msgspec.convert(values, Options)
    except msgspec.ValidationError as error:
        name = re.findall(r"\$\.(\w+)", str(error))[-1]
    info = next(f.type for f in msgspec.inspect.type_info(Options).fields if f.name == name)  # type: ignore[attr-defined]
    info = getattr(info, "types", [info])[0]
    if isinstance(info, msgspec.inspect.LiteralType):
        raise unknown(flag(name), str(values[name]), map(str, info.values))
    nouns = {"IntType": "a whole number", "FloatType": "a number", "BoolType": "true or false"}
    words = {"gt": "above", "ge": "of at least", "lt": "below", "le": "at most"}
    bounds = {word: getattr(info, key, None) for key, word in words.items()}
    limits = " and ".join(
        f"{word} {b:,.12g}" for word, b in bounds.items() if b is not None and b < 1e99
    )
    wanted = f"{nouns.get(type(info).__name__, 'text')} {limits}".strip()
    raise InputError(f"{flag(name)} must be {wanted}, not {values[name]!r}")


def recipe_path(name: str, registry: Registry) -> Path:
    is_file = os.path.isfile(name) or name.lower().endswith(".toml") or os.sep in name
    return Path(name) if is_file else registry.find_recipe(name)


def read_recipe(path: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    """Its options and its outputs, with paths made relative to the current folder."""
    try:
        keys = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is not TOML: {error}") from None
    outputs = {name: keys.pop(name) for name in OUTPUT_KEYS if name in keys}
    values = _normalised(keys, f"key in {path.name}:")
    for name in NOT_IN_RECIPES:
        if name in values:
            raise InputError(
                f"{path.name} sets {name}, but a recipe never loads code; "
                f"give {REPEATED.get(name, flag(name))} on the command line"
            )

    def beside(name: str) -> str:
        is_path = (path.parent / name).is_file() or "." in name.partition(":")[0]
        return os.path.normpath(path.parent / name) if is_path else name

    if "data" in values:
        values["data"] = [beside(name) for name in values["data"]]
    if "test" in values:
        values["test"] = beside(values["test"])
    return values, {name: _output(path, name, value) for name, value in outputs.items()}


def _output(recipe: Path, key: str, value: Any) -> Any:
    """A recipe may come from a stranger, so it writes only within its own folder."""
    if key == "format":
        return str(value)
    paths = [recipe.parent / str(item) for item in (value if isinstance(value, list) else [value])]
    if not all(path.resolve().is_relative_to(recipe.parent.resolve()) for path in paths):
        raise InputError(
            f"{recipe.name} may write only within its own folder; give --{key} instead"
        )
    return [str(path) for path in paths] if key == "out" else next(map(str, paths), None)


def command_for(kind: Kind, options: Options) -> list[str]:
    """The command that repeats a run, with every option that is not at its default."""
    words = [f"bakeoff {kind}"]
    for name, value in msgspec.structs.asdict(options).items():
        always = name == "seed" and kind != "inspect"
        if name in NO_EFFECT_ON_RESULTS or (value == getattr(DEFAULTS, name) and not always):
            continue
        if name in REPEATED:
            words += [f"{REPEATED[name]} {shlex.quote(item)}".strip() for item in value]
        elif isinstance(value, bool):
            words.append(flag(name if value else f"no_{name}"))
        else:
            text = ",".join(value) if name in COMMA_LISTS else str(value)
            words.append(f"{flag(name)} {shlex.quote(text)}")
    return words
