"""The way into a class or a function that was not written for bakeoff."""

import ast
import inspect
import itertools
import traceback
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from copy import deepcopy
from functools import cached_property
from typing import Any, Literal

import numpy as np
from msgspec import Struct

from bakeoff.core.contract.models import ContractError
from bakeoff.core.numeric.arrays import Floats
from bakeoff.core.registry.names import Role, closeness, means, named
from bakeoff.core.registry.outdated import outdated
from bakeoff.core.registry.scripts import code_of, has_while, names_set, script_of

FRAME_ATTRIBUTES = ("iloc", "iterrows", "to_numpy", "values", "columns")
EPOCHS = 50  # for code that has no number of its own
DATA: tuple[Role, ...] = ("rows", "labels", "examples")
LIMITS: tuple[Role, ...] = ("epochs", "iterations")
SETTINGS: tuple[Role, ...] = (
    "rate",
    *LIMITS,
    "tolerance",
    "seed",
    "shuffle",
    "display",
    "intercept",
)
ARGUMENTS: tuple[Role, ...] = (
    *DATA,
    *SETTINGS,
    "width",
    "count",
    "weights",
    "kept",
    "bias",
    "threshold",
)


class Form(Struct, frozen=True):
    """One way to hand over the data."""

    negative: int = -1  # the label of the other class
    ones: bool = False  # each row starts with a 1, for the bias
    spare: bool = False  # the first weights have one more than a row has, for the bias
    packing: Literal["arrays", "lists", "columns", "table", "row", "transposed", "frame"] = "arrays"

    def rows(self, X: Floats) -> Any:
        rows = np.insert(X, 0, 1.0, axis=1) if self.ones else np.array(X)
        if self.packing == "frame":
            import pandas as pd

            return pd.DataFrame(rows)
        return (
            rows.tolist()
            if self.packing == "lists"
            else rows.T
            if self.packing == "transposed"
            else rows
        )

    def data(self, X: Floats, signs: Floats) -> dict[Role, Any]:
        rows, y = self.rows(X), np.where(signs > 0, 1, self.negative)
        width, is_upright = X.shape[1] + self.ones, self.packing in ("columns", "transposed")
        weights = np.zeros((width + self.spare, 1) if is_upright else width + self.spare)
        labels: Any = y.reshape({"columns": (-1, 1), "transposed": (1, -1)}.get(self.packing, -1))
        values: dict[Role, Any] = {"labels": labels, "weights": weights}
        if self.packing == "lists":
            values = {role: value.tolist() for role, value in values.items()}
        elif self.packing == "frame":
            values["labels"] = rows.assign(label=y).label
        values["kept"] = deepcopy(values["weights"])
        if self.packing == "table":
            values["examples"] = np.column_stack((rows, y))
        elif self.packing in ("arrays", "lists", "row"):
            values["examples"] = list(zip(rows, values["labels"], strict=True))
        return values | {"rows": rows, "width": width, "count": len(y), "bias": 0.0}


class Entry:
    """A function, or a class or an instance with the method that trains it."""

    def __init__(self, thing: Any, method: str | None, told: Mapping[str, Role] = {}) -> None:
        """`told` gives the roles of parameters whose names do not."""
        self.thing, self.method = thing, method
        self.source = thing if method is None or isinstance(thing, type) else type(thing)
        self.name: str = self.source.__name__
        self.built = _parameters(thing) if method and isinstance(thing, type) else {}
        self.called = parameters_of_method(self.source, method) if method else _parameters(thing)
        self.parameters = self.built | self.called
        self.roles = _roles(self.built, self.called) | {
            k: told[k] for k in told if k in self.parameters
        }

    def _roles_in(self, parameters: Iterable[str]) -> set[Role | None]:
        return set(map(self.roles.get, parameters))

    def takes(self, *roles: Role) -> bool:
        return any(role in roles for role in self.roles.values())

    @property
    def has_data(self) -> bool:
        return self.takes("examples") or (self.takes("rows") and self.takes("labels"))

    @cached_property
    def code(self) -> list[ast.AST]:
        return code_of(self.source)

    @cached_property
    def loops(self) -> bool:
        return has_while(self.code)

    @cached_property
    def returned_names(self) -> list[str]:
        """As in `return w, b`. They tell a bias from a count of updates."""
        name = self.method or self.name
        own = [n for n in self.code if isinstance(n, ast.FunctionDef) and n.name == name]
        values = [n.value for each in own for n in ast.walk(each) if isinstance(n, ast.Return)]
        several = [value.elts for value in values if isinstance(value, ast.Tuple | ast.List)]
        return [ast.unparse(each).removeprefix("self.") for each in (several or [[]])[0]]

    def forms(self) -> list[Form]:
        """The commonest first."""
        packings: Any = ("arrays", "table" if self.takes("examples") else "columns", "lists")
        if not self.takes("examples"):
            packings += ("transposed",)
            if any(getattr(node, "attr", None) in FRAME_ATTRIBUTES for node in self.code):
                packings += ("frame",)
        if self.method and not self.takes(*LIMITS) and {*DATA[:2]} <= self._roles_in(self.called):
            packings += ("row",)
        spares = (False, True) if self.takes("weights") else (False,)
        return [
            Form(negative, ones, spare, packing)
            for packing, negative, ones, spare in itertools.product(
                packings, (-1, 0), (False, True), spares
            )
            if not (ones and spare)
        ]

    def call(
        self, form: Form, values: Mapping[Role, Any], given: Mapping[str, Any]
    ) -> tuple[Any, Any]:
        """Train. Returns the instance, if there is one, and what training returned."""

        def arguments(parameters: Collection[str], **more: Any) -> dict[str, Any]:
            every: dict[Any, Any] = {**values, **more}
            known = {name: every[role] for name, role in self.roles.items() if role in every}
            return {k: v for k, v in {**known, **given}.items() if k in parameters}

        with explained(), ExitStack() as undo:
            for name, before in self._impose(values, module := inspect.getmodule(self.source)):
                undo.callback(setattr, module, name, before)
            if self.method is None:
                return None, self.thing(**arguments(self.called))
            is_class = isinstance(self.thing, type)
            instance = self.thing(**arguments(self.built)) if is_class else deepcopy(self.thing)
            self._impose(values, instance)
            train = getattr(instance, self.method)
            if not self.has_data:  # such as fit(self, *args)
                return instance, train(values["rows"], values["labels"])
            if form.packing != "row":
                return instance, train(**arguments(self.called))
            for _ in range(values.get("epochs", EPOCHS)):
                for row, label in values["examples"]:
                    train(**arguments(self.called, rows=row.copy(), labels=label))
            return instance, None

    def _impose(self, values: Mapping[Role, Any], owner: object) -> list[tuple[str, Any]]:
        """A setting without a parameter may be an attribute or a global. Returns what they were."""
        replaced = []
        for roles in (("rate",), LIMITS):
            for name in dir(owner) if roles[0] in values and not self.takes(*roles) else ():
                value = inspect.getattr_static(owner, name, None) if means(name, *roles) else None
                if isinstance(value, int | float) and value > 0:
                    replaced.append((name, value))
                    setattr(owner, name, values[roles[0]])
        return replaced


def entry_of(thing: Any, told: Mapping[str, Role] = {}, wanted: str = "") -> Entry | None:
    """None unless it is given the data. Of several methods, one named like `wanted` comes first."""
    if inspect.isfunction(thing):
        ways = [Entry(thing, None, told)]
    else:
        kind = thing if isinstance(thing, type) else type(thing)
        methods = sorted(methods_of(kind, "fit"), key=lambda name: -closeness(name, wanted))
        ways = [Entry(thing, method, told) for method in methods]
    return next((entry for entry in ways if entry.has_data), None)


def likeliest(entries: Iterable[Entry | None]) -> list[Entry]:
    """The classes; or else the functions that are named like a trainer, or look like one."""
    found = [entry for entry in entries if entry]
    return (
        [entry for entry in found if entry.method]
        or [entry for entry in found if means(entry.name, "fit")]
        or [entry for entry in found if entry.takes(*LIMITS)]
        or [entry for entry in found if _changes_weights(entry.code)]
    )


def _changes_weights(code: list[ast.AST]) -> bool:
    loops = (node for node in code if isinstance(node, ast.For | ast.While))
    return any(means(name, "weights") for loop in loops for name in names_set(loop))


def methods_of(kind: type, role: Role) -> list[str]:
    return [name for name in named(dir(kind), role) if callable(getattr(kind, name, None))]


def parameters_of_method(kind: type, name: str) -> dict[str, inspect.Parameter]:
    found = _parameters(getattr(kind, name))
    has_self = not isinstance(inspect.getattr_static(kind, name), staticmethod | classmethod)
    return dict(list(found.items())[has_self:])


def _parameters(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    every = inspect.signature(function).parameters
    return {k: p for k, p in every.items() if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)}


def _roles(*signatures: Mapping[str, inspect.Parameter]) -> dict[str, Role]:
    """Each parameter's. The last signature, which is the trainer's, chooses first."""
    found: dict[str, Role] = {}
    for parameters in reversed(signatures):
        for name, parameter in parameters.items():
            if name not in found and (role := _role(parameter, found.values())):
                found[name] = role
        unknown = [n for n, p in parameters.items() if n not in found and p.default is p.empty]
        if "labels" in found.values() and "rows" not in found.values():
            found = {name: "rows" if role == "examples" else role for name, role in found.items()}
        if "examples" not in found.values():  # whatever they are called, rows come before labels
            lacking = [role for role in DATA[:2] if role not in found.values()]
            found |= dict(zip(unknown, lacking, strict=False))
    return found


def _role(parameter: inspect.Parameter, taken: Collection[Role]) -> Role | None:
    roles = ARGUMENTS
    if parameter.default is not parameter.empty:
        roles = (*SETTINGS, "width", *(DATA[:2] if parameter.default is None else ()))
        taken = {*taken, *(LIMITS if "epochs" in taken else ())}
        if parameter.default is False and means(parameter.name, "bias"):
            return "intercept"
    free = (role for role in roles if role not in taken or role == "display")
    return next((role for role in free if means(parameter.name, role)), None)


@contextmanager
def explained() -> Iterator[None]:
    """Raise, in an error's place, its cause: outdated code, or a line that failed earlier."""
    try:
        yield
    except Exception as error:
        if message := outdated(error):
            raise ContractError(message).with_traceback(error.__traceback__) from None
        *_, (frame, _line) = traceback.walk_tb(error.__traceback__)
        script = script_of(frame.f_globals)
        if script and isinstance(error, NameError) and error.name in script.failures:
            raise script.failures[error.name] from None
        raise
