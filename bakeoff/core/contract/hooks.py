# mypy: disable-error-code="empty-body"
"""The hooks through which every plugin, built-in or not, offers what it has."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import pluggy

PROJECT = "bakeoff"

hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


@hookspec
def bakeoff_learners() -> Iterable[Any] | Mapping[str, Any]:
    """`@learner` functions, fit/predict classes and estimators; a dict gives them names.

    Without this hook, the module is searched.
    """


@hookspec
def bakeoff_datasets() -> Iterable[Callable[..., Any]]:
    """Functions that return `(X, y)`, `(X, y, X_test, y_test)` or a table with a label column."""


@hookspec
def bakeoff_reports() -> Iterable[Any]:
    """`Report` objects: ways to show a result."""


@hookspec
def bakeoff_recipes() -> Iterable[Path]:
    """TOML files of options, each known by its file name."""


@hookspec
def bakeoff_formats() -> Iterable[Any]:
    """`Format` objects: kinds of data file."""


@hookspec
def bakeoff_figures() -> Iterable[Callable[[Any], Mapping[str, bytes]]]:
    """Functions from a result document to images by file name, which `--plots` writes."""
