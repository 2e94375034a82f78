"""A submission's learner: trained in any form that it accepts."""

import ast
import random
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from copy import deepcopy
from functools import cache
from types import FrameType
from typing import Any

import numpy as np
from msgspec import Struct

from bakeoff.core.contract.learner import Epochs, Learner, Profile, Steps
from bakeoff.core.contract.models import ContractError, Linear
from bakeoff.core.numeric.arrays import Floats
from bakeoff.core.registry.entries import LIMITS, Entry, Form, explained
from bakeoff.core.registry.names import Role, named
from bakeoff.core.registry.plain_classes import model_of, seeded
from bakeoff.core.registry.scripts import code_of, globals_of, has_while, script_of
from bakeoff.core.registry.trained import Reading, Trained, impatience

SETTINGS: dict[Role, Any] = {
    "shuffle": False,
    "display": False,
    "intercept": True,
    "threshold": 0.0,
}
RANDOM_ORDERS = {"shuffle", "permutation", "choice", "sample", "randint", "randrange", "integers"}
STATEFUL = (np.random.Generator, np.random.RandomState, random.Random)
READY_MADE = re.compile(
    r"bakeoff\.plugins\.learners.*:\w+|bakeoff\.core\.grade\.rules:turn|bakeoff\.core\.commands.*:(fit|partial_fit|train|compare)"
    r"|(sklearn|mlxtend)\.(linear_model|svm|neural_network|classifier).*:(partial_)?fit"
)
LONGEST_OWN_LIMIT, LINES_AN_EPOCH = 10_000, 40


class Handling(Struct, frozen=True):
    form: Form = Form()
    reading: Reading | None = None  # None where the weights are hidden, or it yields them


class Solution:
    def __init__(self, found: Learner | Entry, given: Mapping[str, Any], seed: int) -> None:
        """`given` are the reference's parameters and the assignment's; it gets those it has."""
        self.found, self.seed = found, seed
        self.entry = found if isinstance(found, Entry) else None
        parameters = found.parameters if isinstance(found, Entry) else found.profile.parameters
        code = code_of(found.source)
        names = {getattr(node, "attr", None) or getattr(node, "id", None) for node in code}
        self.draws_rows = not names.isdisjoint(RANDOM_ORDERS)
        self.given = {name: value for name, value in given.items() if name in parameters}
        if self.entry and self.draws_rows:  # it is watched as its limit grows
            self.given = {
                k: v for k, v in self.given.items() if self.entry.roles.get(k) not in LIMITS
            }
        self.rate_names = [] if self.entry else named(parameters, "rate")[:1]
        roles = self.entry.roles if self.entry else {}
        self.roles = {role for name, role in roles.items() if name not in self.given}
        self.takes_rate = bool(self.rate_names) or "rate" in self.roles
        self.takes_limit = not self.entry or not self.roles.isdisjoint(LIMITS)
        self.counts_epochs = not self.entry or "epochs" in self.roles
        namespace = globals_of(found.source) if script_of(globals_of(found.source)) else {}
        held = {name: value for name, value in namespace.items() if type(value) in STATEFUL}
        self._namespace, self._held = namespace, deepcopy(held)
        self.loops = has_while(code)
        numbers = dict.fromkeys(node.value for node in code if isinstance(node, ast.Constant))
        self.own_rates = [1.0, *(n for n in numbers if type(n) is float and 1e-6 < n < 1)]
        limits = [n for n in numbers if type(n) is int and 2 < n <= LONGEST_OWN_LIMIT]
        self.own_limits = sorted(limits, reverse=True)[:3]

    def _afresh(self) -> AbstractContextManager[None]:
        """Each training gets the same random numbers, even from a generator that is a global."""
        self._namespace.update(deepcopy(self._held))
        return seeded(self.seed)

    def patience(self, width: int) -> AbstractContextManager[None]:
        """For a trial on a few rows."""
        return impatience(self.loops, LINES_AN_EPOCH * (width + 3) * max([300, *self.own_limits]))

    def trained(self, form: Form, X: Floats, y: Floats, rate: float | None, limit: int) -> Trained:
        assert self.entry
        settings: dict[Role, Any] = SETTINGS | dict.fromkeys(LIMITS, limit)
        settings["seed"] = self.seed
        settings["tolerance"] = 0.0 if self.takes_limit else 1e-3
        if rate is not None:
            settings["rate"] = rate
        with self._afresh():
            return Trained(self.entry, form, X, y, settings, self.given)

    def learner(self, handling: Handling, rate: float | None) -> Learner:
        """It takes no arguments. A class or a function is given as many epochs as there are."""

        def yielding(X: Floats, y: Floats, epochs: Epochs, **supplied: Any) -> Steps:
            assert isinstance(self.found, Learner)
            rates = dict.fromkeys(self.rate_names if rate is not None else (), rate)
            with explained(), self._afresh():
                made = self.found(X, y, epochs, **(self.given | rates | supplied))
                yield from made if isinstance(made, Iterator) else [made]

        def fitting(X: Floats, y: Floats, epochs: Epochs) -> Steps:
            orders = list(epochs)
            rows = orders[0] if orders else np.arange(len(y))
            trained = self.trained(handling.form, X[rows], y[rows], rate, len(orders))
            reading = handling.reading
            yield Linear.of(trained.line(reading)) if reading else model_of(trained)

        if isinstance(self.found, Entry):
            return Learner(fitting, Profile(self.found.name, "", {}, plain_class=True))
        made = Learner(yielding, Profile(self.found.profile.name, "", {}), self.found.source)
        made.supplied = self.found.supplied
        return made


@cache
def _library_of(module: str, function: str) -> str | None:
    is_learner = READY_MADE.fullmatch(f"{module}:{function}")
    return module.partition(".")[0].replace("sklearn", "scikit-learn") if is_learner else None


@contextmanager
def own_work() -> Iterator[None]:
    """Refuse code that leaves the learning to a library."""
    libraries, before = list[str](), sys.getprofile()

    def watch(frame: FrameType, event: str, _: object) -> None:
        if event == "call" and (
            library := _library_of(frame.f_globals.get("__name__"), frame.f_code.co_name)
        ):
            libraries.append(library)

    sys.setprofile(watch)
    try:
        yield
    finally:
        sys.setprofile(before)
        if libraries:
            raise Borrowed(f"it calls {libraries[0]}'s learner; the rule must be its own")


class Borrowed(ContractError):
    """The learning is a library's."""
