"""Builds the options from flags and a recipe, checks them, and writes them as a command."""

import os
import re
import reprlib
import shlex
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar, get_args

import msgspec

from bakeoff.core.contract.errors import InputError, unknown
from bakeoff.core.results.document import Kind
from bakeoff.core.results.options import Destination, Flag, Options, Words

Settings = TypeVar("Settings", Options, Destination)

PROTOCOLS = ("cv", "test_size", "test", "train_only")
APART = ("split", "groups", "time")
SINGULARS = {"learner": "learners", "plugin": "plugins"}
PATHS = ("data", "test", "plugins", "adapter")
NO_EFFECT_ON_RESULTS = ("jobs", "debug")


class Option(NamedTuple):
    name: str
    kind: Any  # bool, int, float, str or Words
    default: Any
    flag: Flag

    @property
    def spellings(self) -> Words:
        return self.flag.spellings or ("--" + self.name.replace("_", "-"),)

    @property
    def is_repeated(self) -> bool:
        return self.kind == Words and self.flag.metavar != "A,B"


def _declared(settings: type[Settings]) -> dict[str, Option]:
    found, defaults = {}, settings()
    for name, annotation in settings.__annotations__.items():
        kind, *_, flag = get_args(annotation)
        while kind != Words and get_args(kind):  # through `| None`, limits and literals
            kind = get_args(kind)[0]
        kind = str if isinstance(kind, str) else kind
        found[name] = Option(name, kind, getattr(defaults, name), flag)
    return found


OPTIONS = _declared(Options) | _declared(Destination)


def flag(name: str) -> str:
    return OPTIONS[name].spellings[-1].partition("/")[0]


def make_options(flags: Mapping[str, Any], recipe: Mapping[str, Any] | None = None) -> Options:
    """Flags win over the recipe, and a protocol flag replaces the recipe's whole protocol."""
    given, saved = normalised(flags, "option"), dict(recipe or {})
    if any(given.get(name) for name in PROTOCOLS):
        saved = {k: v for k, v in saved.items() if k not in (*PROTOCOLS, "repeats", "redraw")}
    if given.keys() & set(APART):
        saved = {k: v for k, v in saved.items() if k not in APART}
    options = checked(saved | given, Options)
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
    if options.split != "auto" and (options.groups or options.time):
        raise InputError(f"--split {options.split} cannot go with --groups or --time; choose one")
    if options.test and len(options.data) > 1:
        raise InputError("--test goes with one dataset, not with several")
    return options


def normalised(values: Mapping[str, Any], noun: str) -> dict[str, Any]:
    """The values that are set, under the options' own names and in their types."""
    found = {}
    for key, value in values.items():
        option = OPTIONS.get(SINGULARS.get(key, key).replace("-", "_"))
        if option is None:
            raise unknown(noun, key, OPTIONS)
        if hasattr(value, "tolist"):
            value = value.tolist()
        if value is None or (isinstance(value, list | tuple) and not value):
            continue
        if option.name == "sweep" and isinstance(value, Mapping):
            value = [f"{key}={','.join(map(str, items))}" for key, items in value.items()]
        if option.kind == Words:
            if isinstance(value, str) and not option.is_repeated:
                value = [part.strip() for part in value.split(",")]
            value = [str(item) for item in (value if isinstance(value, list | tuple) else [value])]
        elif option.name == "metric":
            value = re.sub("[- ]", "_", str(value).lower())
        elif option.kind is str:
            value = str(value)
        found[option.name] = _expanded(value) if option.name in PATHS else value
    return found


def _expanded(paths: Any) -> Any:
    """A result writes the home folder as `~`, and no shell expands that within quotes."""
    return os.path.expanduser(paths) if isinstance(paths, str) else list(map(_expanded, paths))


def checked(values: Mapping[str, Any], settings: type[Settings]) -> Settings:
    """Those of the values that belong to `settings`."""
    try:
        return msgspec.convert(values, settings)
    except msgspec.ValidationError as error:
        name = re.findall(r"\$\.(\w+)", str(error))[-1]
    info = next(f.type for f in msgspec.inspect.type_info(settings).fields if f.name == name)  # type: ignore[attr-defined]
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
    raise InputError(f"{flag(name)} must be {wanted}, not {reprlib.repr(values[name])}")


def command_for(kind: Kind, options: Options) -> list[str]:
    """The command that repeats a run, with every option that is not at its default."""
    words = [f"bakeoff {kind}"]
    for name, value in msgspec.structs.asdict(options).items():
        option, always = OPTIONS[name], name == "seed" and kind != "inspect"
        if name in NO_EFFECT_ON_RESULTS or (value == option.default and not always):
            continue
        if name == "data" and kind != "grade":
            words += map(shlex.quote, value)
        elif isinstance(value, bool):
            words.append(flag(name) if value else f"--no-{name}")
        elif option.is_repeated:
            words += [f"{flag(name)} {shlex.quote(item)}" for item in value]
        else:
            text = ",".join(value) if option.kind == Words else str(value)
            words.append(f"{flag(name)} {shlex.quote(text)}")
    return words
