# mypy: disable-error-code="empty-body"
"""The hooks through which every plugin, built-in or not, offers what it has."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import pluggy

from bakeoff.core.contract.learner import Learner

PROJECT = "bakeoff"

hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


@hookspec
def bakeoff_learners() -> Iterable[Learner | type]:
    """`@learner` functions and fit/predict classes. Without this hook, the module is searched."""


@hookspec
def bakeoff_datasets() -> Iterable[Callable[..., Any]]:
    """Functions that return `(X, y)`, `(X, y, X_test, y_test)` or a table with a label column."""


@hookspec
def bakeoff_reports() -> Iterable[Any]:
    """Ways to show a result."""


@hookspec
def bakeoff_recipes() -> Iterable[Path]:
    """TOML files of options, each known by its file name."""


@hookspec(firstresult=True)
def bakeoff_find_learner(name: str) -> Learner | None:
    """A learner that is made on demand from a dotted name. Asked of the built-in plugin only."""


@hookspec
def bakeoff_formats() -> Iterable[Any]:
    """`Format` objects: kinds of data file."""


@hookspec(firstresult=True)
def bakeoff_plotter() -> Any:
    """What draws figures: `figure_files` and `overview`. Asked of the built-in plugin only."""
