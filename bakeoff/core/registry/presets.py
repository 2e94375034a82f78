"""A short name for a library's classifier. It is plain data, so offering one imports nothing."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from bakeoff.core.contract.parameters import Parameter


class Preset(Struct, frozen=True):
    """Return it from `bakeoff_learners`, beside any other learners."""

    name: str
    path: str  # the class's import path
    summary: str = ""
    settings: dict[str, Any] = {}  # in place of the class's own defaults
    space: dict[str, tuple[Any, ...]] = {}  # the values that tuning tries
    quadratic_from: int | None = None  # training rows from which `-l strong` leaves it out

    def space_of(self, parameters: Mapping[str, Parameter]) -> dict[str, tuple[Any, ...]]:
        """The part that the installed class takes: a space may give a parameter's two names."""
        return {
            key: values
            for key, values in self.space.items()
            if key in parameters and str(parameters[key].default) != "deprecated"
        }
