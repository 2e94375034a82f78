"""What a class or a function holds after training: its weights, and its own answers."""

import itertools
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from inspect import signature
from types import FrameType, FunctionType
from typing import Any

import numpy as np
from msgspec import Struct

from bakeoff.core.contract.models import ContractError
from bakeoff.core.numeric.arrays import Floats
from bakeoff.core.registry.entries import Entry, Form, explained, methods_of, parameters_of_method
from bakeoff.core.registry.names import Role, means, named
from bakeoff.core.registry.scripts import globals_of, script_of

ROWS_SAMPLED = 200


class Reading(Struct, frozen=True):
    """Where the weights and the bias are."""

    weights: str  # an attribute, or something returned
    bias: str | int  # another, or a place among the weights
    sign: int = 1  # -1 for a threshold, or a bias whose input is -1


class Predict(Struct, frozen=True):
    """Calls a predict in the way that it expects."""

    function: Callable[[Any], Any]
    form: Form
    at_once: bool  # it takes all the rows, not one
    place: int | None  # where it wants the bias's input, if training adds that itself

    def __call__(self, X: Floats) -> Any:
        rows = self.form.rows(X if self.place is None else np.insert(X, self.place, 1.0, axis=1))
        with explained():
            answers = self.function(rows) if self.at_once else list(map(self.function, rows))
        if (size := np.size(answers)) != len(X):
            raise ContractError(f"predict gave {size} answers for {len(X)} rows")
        return np.asarray(answers).ravel()


class Trained:
    def __init__(
        self,
        entry: Entry,
        form: Form,
        X: Floats,
        signs: Floats,
        settings: Mapping[Role, Any],
        given: Mapping[str, Any],
    ) -> None:
        self.form, self.width = form, X.shape[1]
        values = {**form.data(X, signs), **settings}
        self.instance, returned = entry.call(form, values, given)
        self.parts = _parts(returned, entry.returned_names)
        self.parts |= getattr(self.instance, "__dict__", {})
        if returned is None and entry.takes("weights") and not entry.method:
            self.parts["weights"] = values["weights"]  # changed in place
        self.predictor = _predictor(entry, self.instance, self.parts)
        # With as many rows as columns, a predict for one row might take them all for one.
        rows = min(len(X), ROWS_SAMPLED)
        chosen = np.linspace(0, len(X) - 1, rows + 3 * (0 <= rows - self.width <= 2)).astype(int)
        self.sample, self.positive = X[chosen], signs[chosen] > 0

    def numbers(self, name: str) -> Floats | None:
        value = self.parts.get(name)
        if (
            type(value) is list
            and value
            and isinstance(value[-1], np.ndarray)
            and value[-1].size > 1
        ):
            value = value[-1]  # the weights after each update
        if isinstance(value, list | tuple | int | float | np.ndarray | np.number):
            with suppress(TypeError, ValueError):  # the layers of a network, say
                return None if type(value) is bool else np.asarray(value, np.float64).ravel()
        return None

    def readings(self) -> list[Reading]:
        """Each way to find a line in what it holds, the likeliest first."""
        sizes = {k: len(held) for k in self.parts if (held := self.numbers(k)) is not None}
        order = sorted(sizes, key=lambda k: (not means(k, "kept"), not means(k, "weights")))
        vectors = [k for k in order if means(k, "weights", "kept")] or order
        biases = [k for k in order if sizes[k] == 1 and means(k, "bias", "threshold")]
        spare = [k for k in order if sizes[k] == 1 and k not in biases] if not biases else []
        found = []
        for name in vectors:
            if sizes[name] == self.width + 1 and not (self.form.ones and biases):
                places = (0,) if self.form.ones else (0, -1)
                found += [Reading(name, at, sign) for sign in (1, -1) for at in places]
            elif sizes[name] == self.width and not self.form.ones:
                others = [each for each in biases + spare if each != name]
                found += [Reading(name, other, sign) for other in others for sign in (1, -1)]
        return found

    def line(self, reading: Reading) -> Floats:
        """The weights, and then the bias."""
        weights = self.numbers(reading.weights)
        bias = self.numbers(reading.bias) if isinstance(reading.bias, str) else None
        if weights is not None and isinstance(reading.bias, int):
            weights, bias = np.delete(weights, reading.bias), weights[[reading.bias]]
        if weights is None or bias is None or (len(weights), len(bias)) != (self.width, 1):
            raise ContractError(f"its {reading.weights} no longer holds {self.width} weights")
        return np.append(weights, reading.sign * bias)

    @cached_property
    def predict(self) -> Predict | None:
        """Its own, if it has one."""
        if not self.predictor:
            return None
        errors = []
        # A row of a table ends with its label, which predict may expect and ignore.
        places = (self.width, None) if self.form.packing == "table" else (None, 0, self.width)
        for place, at_once in itertools.product(places, (True, False)):
            try:
                (found := Predict(self.predictor, self.form, at_once, place))(self.sample)
                return found
            except Exception as error:
                errors.append(error)
        raise errors[0]


def _predictor(entry: Entry, instance: Any, parts: dict[str, Any]) -> Callable[[Any], Any] | None:
    """Its method for that or, beside a function, one such as `predict(x, w, b)`."""
    for name in methods_of(entry.source, "predict") if entry.method else ():
        parameters = parameters_of_method(entry.source, name).values()
        required = sum(each.default is each.empty for each in parameters)
        if required == 1 or (name == "predict" and not required):
            return getattr(instance, name)  # type: ignore[no-any-return]
    namespace = {} if entry.method else globals_of(entry.source)
    for function in (namespace.get(name) for name in ("predict", "classify")):
        if type(function) is FunctionType:
            known: dict[str, Any] = {}
            wanted = [k for k, p in signature(function).parameters.items() if p.default is p.empty]
            for role in ("weights", "bias"):
                held = sorted(named(parts, role), key=lambda name: not means(name, "kept"))
                known |= {k: parts[v] for k, v in zip(named(wanted, role), held, strict=False)}
            rest = [name for name in wanted if name not in known]
            if known and len(rest) == 1:
                return _with_weights(function, known, rest[0])
    return None


def _with_weights(function: Any, known: dict[str, Any], rows: str) -> Callable[[Any], Any]:
    return lambda value: function(**known, **{rows: value})  # a saved model holds it by value


def _parts(returned: Any, names: list[str]) -> dict[str, Any]:
    if isinstance(returned, Mapping):
        return {str(name): value for name, value in returned.items()}
    if isinstance(returned, tuple | list) and len(returned) == len(names) > 1:
        return {"returned": returned} | dict(zip(names, returned, strict=True))
    if isinstance(returned, tuple) and not all(map(np.isscalar, returned)):
        return {f"returned {place}": value for place, value in enumerate(returned, 1)}
    if isinstance(returned, tuple | list | np.ndarray):
        return {"weights": returned}
    return dict(getattr(returned, "__dict__", {}))


class Endless(BaseException):
    """A loop ran on and on. No `except Exception` of its author's catches this."""


@contextmanager
def impatience(loops: bool, most_lines: int = 150_000) -> Iterator[None]:
    """For a trial on a few rows. With labels that it does not expect, a `while` may never end."""
    lines, before = itertools.count(), sys.gettrace()

    def count(frame: FrameType, event: str, _: object) -> Any:
        if event == "call" and not script_of(frame.f_globals):
            return None
        if next(lines) > most_lines:
            raise Endless
        return count

    sys.settrace(count if loops else before)
    try:
        yield
    finally:
        sys.settrace(before)
