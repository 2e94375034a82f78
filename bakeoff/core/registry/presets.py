"""A short name for a library's classifier. It is plain data, so offering one imports nothing."""

from typing import Any

from msgspec import Struct


class Preset(Struct, frozen=True):
    """Return it from `bakeoff_learners`, beside any other learners."""

    name: str
    path: str  # the class's import path
    summary: str = ""
    settings: dict[str, Any] = {}  # in place of the class's own defaults
    space: dict[str, tuple[Any, ...]] = {}  # the values that tuning tries
    quadratic_from: int | None = None  # training rows from which `-l strong` leaves it out
