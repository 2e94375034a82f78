"""What every command starts from: options, plugins and workers."""

import platform
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from msgspec import Struct

from bakeoff.core.commands.settings import (
    OUTPUT_KEYS,
    command_for,
    make_options,
    read_recipe,
    recipe_path,
)
from bakeoff.core.registry.registry import Registry
from bakeoff.core.registry.workers import Workers
from bakeoff.core.results.document import DataSummary, Document, Kind
from bakeoff.core.results.options import Options

LIBRARIES = ("numpy", "numba", "scipy", "pandas")


class Session(Struct):
    options: Options
    registry: Registry
    inputs: list[str | Path]  # every file it reads, which no output may replace
    output: dict[str, Any]  # format, out and plots, where they are set

    @property
    def workers(self) -> Workers:
        return self.registry.workers

    def document(self, kind: Kind, datasets: list[DataSummary]) -> Document:
        notes = list(self.registry.clashes)
        notes += [
            f"The {origin} did not load: {failure.reason}."
            for origin, failure in self.registry.failures.items()
            if origin.kind == "package"
        ]
        return Document(
            kind=kind,
            command=command_for(kind, self.options) if self.options.data else None,
            settings=self.options,
            versions=self._versions(),
            datasets=datasets,
            notes=notes,
        )

    def _versions(self) -> dict[str, str]:
        """Of bakeoff, and of the libraries and plugins that may have shaped the result."""
        names = ["bakeoff", *(name for name in LIBRARIES if name in sys.modules)]
        if "sklearn" in sys.modules or self.registry.has_guests:
            names.append("scikit-learn")
        names += [origin.name for origin in self.registry.contents if origin.kind == "package"]
        return {"python": platform.python_version()} | {name: version(name) for name in names}


@contextmanager
def open_session(
    flags: Mapping[str, Any],
    defaults: Mapping[str, Any] | None = None,
    default_timeout: float | None = None,
) -> Iterator[Session]:
    """With no timeout from any source, plugins run in this process."""
    recipe = flags.get("recipe")
    output = {key: flags[key] for key in OUTPUT_KEYS if flags.get(key)}
    flags = {key: value for key, value in flags.items() if key not in ("recipe", *OUTPUT_KEYS)}
    given = make_options(flags)
    with Workers(given.timeout or default_timeout, given.debug) as workers:
        registry = Registry(workers, given.plugins)
        path = recipe_path(str(recipe), registry) if recipe else None
        saved, saved_output = read_recipe(path) if path else ({}, {})
        options = make_options(flags, {**(defaults or {}), **saved})
        if options.timeout and not options.debug:
            workers.timeout = options.timeout
        files = [*options.data, *options.plugins, options.test, path]
        yield Session(options, registry, [file for file in files if file], saved_output | output)
