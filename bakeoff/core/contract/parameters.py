"""Parameters of learners and datasets, and the `name:key=value,...` text that sets them."""

import ast
import inspect
import math
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from numbers import Integral, Real
from types import SimpleNamespace
from typing import Annotated, Any, Literal, TypeAlias, get_args, get_origin, get_type_hints

import numpy as np
from msgspec import Struct

from bakeoff.core.contract.errors import InputError, unknown

RATE_NAMES = ("eta", "learning_rate", "lr", "rate", "eta0")
SUPPLIED = frozenset({"rng", "class_names"})  # by bakeoff, to a function that declares them
QUOTED = r"""(?<!\w)(?:'[^']*'|"[^"]*")"""  # the apostrophe in a word opens nothing


class Allowed(Struct, frozen=True):
    """The values a parameter takes. Put it in `Annotated[...]`."""

    kind: Literal["number", "integer", "numbers", "boolean", "word"]
    words: tuple[str, ...] = ()  # allowed as well
    above: float | None = None
    at_least: float | None = None
    at_most: float | None = None
    multiples: bool = False  # of a word are allowed too: auto*10, auto/10

    def __str__(self) -> str:
        nouns = {
            "number": "a number",
            "integer": "a whole number",
            "numbers": "numbers with spaces between",
            "boolean": "true or false",
        }
        bounds = {"above": self.above, "of at least": self.at_least, "at most": self.at_most}
        limits = [f" {word} {bound:,.15g}" for word, bound in bounds.items() if bound is not None]
        numeric = [nouns[self.kind] + " and".join(limits)] if self.kind != "word" else []
        return (", or " if limits else " or ").join([*numeric, *self.words])

    def convert(self, value: object) -> object:
        """The value in its proper type; ValueError if it is not allowed."""
        for word in self.words:
            if isinstance(value, str | None) and str(value).casefold() == word.casefold():
                return None if word == "none" and self.kind != "word" else word
        if self.multiples and (found := re.fullmatch(r"(\w+)([*/])(.+)", str(value))):
            return f"{self.convert(found[1])}{found[2]}{self._number(found[3]):.15g}"
        if self.kind == "numbers":
            parts = value if isinstance(value, Iterable) else [value]
            return tuple(map(self._number, value.split() if isinstance(value, str) else parts))
        if self.kind == "boolean" and value in (True, False):
            return bool(value)
        if self.kind in ("number", "integer") and isinstance(value, Real):
            number = self._number(value)
            if self.kind == "number":
                return number
            if number.is_integer():
                return int(value) if isinstance(value, Integral) else int(number)
        raise ValueError(value)

    def _number(self, value: Any) -> float:
        number = float(value)
        if (
            isinstance(value, bool)
            or not math.isfinite(number)
            or (self.above is not None and number <= self.above)
            or (self.at_least is not None and number < self.at_least)
            or (self.at_most is not None and number > self.at_most)
        ):
            raise ValueError(value)
        return number


Rate: TypeAlias = Annotated[float, Allowed("number", above=0)]


class Parameter(Struct, frozen=True):
    """Plain data, so that a worker can describe a plugin without the caller importing it."""

    default: bool | int | float | str | None
    allowed: Allowed | None  # None takes any value
    required: bool = False


def parameters_of(function: Callable[..., Any], *, keyword_only: bool) -> dict[str, Parameter]:
    """A function's or a constructor's parameters, less those that bakeoff supplies."""
    found = {}
    for name, declared in inspect.signature(function).parameters.items():
        settable = declared.kind is declared.KEYWORD_ONLY or (
            declared.kind is declared.POSITIONAL_OR_KEYWORD
            and (not keyword_only or declared.default is not declared.empty)
        )
        if settable and name not in SUPPLIED:
            required = declared.default is declared.empty
            default = None if required else plain(declared.default)
            found[name] = Parameter(default, _allowed(_evaluated(declared, function)), required)
    return found


def with_defaults(summary: str, parameters: Mapping[str, Parameter]) -> str:
    """'A perceptron. (eta=0.01, rule=error)'."""
    defaults = ", ".join(
        name if parameter.required else f"{name}={parameter.default}"
        for name, parameter in parameters.items()
    )
    return f"{summary} ({defaults})".strip() if defaults else summary


def plain(value: Any) -> bool | int | float | str | None:
    """The value itself if it is a plain one, else its text."""
    return value if type(value) in (bool, int, float, str, type(None)) else repr(value)


def _evaluated(declared: inspect.Parameter, owner: Any) -> inspect.Parameter:
    """With a live annotation in place of the text that `from __future__` leaves.

    Each is tried alone: another may name a type that only a type checker imports.
    """
    if isinstance(declared.annotation, str):
        with suppress(Exception):
            function = inspect.unwrap(owner.__init__ if inspect.isclass(owner) else owner)
            holder = SimpleNamespace(__annotations__={declared.name: declared.annotation})
            hints = get_type_hints(holder, function.__globals__, include_extras=True)
            return declared.replace(annotation=hints[declared.name])
    return declared


def _allowed(declared: inspect.Parameter) -> Allowed | None:
    for extra in getattr(declared.annotation, "__metadata__", ()):
        if isinstance(extra, Allowed):
            return extra
    words = get_args(declared.annotation) if get_origin(declared.annotation) is Literal else ()
    if words and all(isinstance(word, str) for word in words):
        return Allowed("word", words)
    # A default of 1 does not rule out 0.5, so only a float or a bool says what is allowed.
    return {float: Allowed("number"), bool: Allowed("boolean")}.get(type(declared.default))


def parse_spec(spec: str) -> tuple[str, dict[str, str]]:
    """'pocket:eta=0.1' -> ('pocket', {'eta': '0.1'})."""
    name, _, rest = spec.partition(":")
    settings: dict[str, str] = {}
    for setting in filter(str.strip, split_values(rest)):
        key, equals, value = (part.strip() for part in setting.partition("="))
        if not (key and equals and value):
            raise InputError(f"in '{spec}', write '{setting}' as key=value")
        if key in settings:
            raise InputError(f"'{spec}' sets {key} twice")
        settings[key] = value
    return name.strip(), settings


def split_values(text: str) -> list[str]:
    """Split at the commas outside brackets and quotes."""
    parts, depth = [""], 0
    for piece in re.findall(QUOTED + "|.", text, re.DOTALL):
        if piece == "," and not depth:
            parts.append("")
        else:
            parts[-1] += piece
            depth = max(0, depth + (piece in ("(", "[", "{")) - (piece in (")", "]", "}")))
    return parts


def bind(owner: str, known: Mapping[str, Parameter], given: Mapping[str, Any]) -> dict[str, Any]:
    """Check the given values, as text or as they are, and return them in their proper types."""
    values = {}
    for key, raw in given.items():
        if key not in known:
            raise unknown(f"{owner} parameter", key, known)
        value, allowed = _literal(raw) if isinstance(raw, str) else raw, known[key].allowed
        if allowed is None and type(known[key].default) is int and isinstance(value, str):
            raise InputError(f"{owner}: {key} must be a number, not '{raw}'")
        try:
            values[key] = value if allowed is None else allowed.convert(value)
        except (ValueError, TypeError, OverflowError):
            raise InputError(f"{owner}: {key} must be {allowed}, not '{raw}'") from None
    return values


def checked_space(
    owner: str, known: Mapping[str, Parameter], space: Mapping[str, Iterable[Any]]
) -> dict[str, tuple[Any, ...]]:
    """The values to tune over, checked and as plain Python values."""
    checked = {}
    for key, given in space.items():
        values = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else []
        if not values:
            raise InputError(f"{owner}: the space of {key} must be a list of values")
        unboxed = (value.item() if isinstance(value, np.generic) else value for value in values)
        checked[key] = tuple(bind(owner, known, {key: value})[key] for value in unboxed)
    return checked


def _literal(text: str) -> object:
    constants = {"true": True, "false": False, "none": None}
    if text.casefold() in constants:
        return constants[text.casefold()]
    for number in (int, float):
        with suppress(ValueError):
            return number(text)
    # "1 -2" is two numbers, and must not be worked out as a sum.
    if re.fullmatch(r"[-+.\de]+(\s+[-+.\de]+)+", text):
        return text
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError):
        return text
