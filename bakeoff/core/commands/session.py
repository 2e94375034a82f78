"""What every command starts from: options, plugins and workers."""

import platform
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from msgspec import Struct

from bakeoff.core.commands.recipes import read_recipe, recipe_path
from bakeoff.core.commands.settings import checked, command_for, make_options, normalised
from bakeoff.core.registry.registry import Registry
from bakeoff.core.registry.workers import Workers
from bakeoff.core.results.document import DataSummary, Document, Kind
from bakeoff.core.results.options import Destination, Options
from bakeoff.core.study.race import Progress

LIBRARIES = ("numpy", "numba", "scipy", "pandas")


class Session(Struct):
    options: Options
    destination: Destination
    registry: Registry
    inputs: list[str | Path]  # every file it reads, which no output may replace
    recipe: Path | None = None
    assignment: Any = None  # the recipe's [assignment] table, as TOML gives it
    draws: bool = True  # figures may be drawn from its result
    progress: Progress | None = None

    @property
    def workers(self) -> Workers:
        return self.registry.workers

    def document(self, kind: Kind, datasets: list[DataSummary]) -> Document:
        return Document(
            kind=kind,
            command=command_for(kind, self.options) if self.options.data else None,
            settings=self.options,
            versions={},
            datasets=datasets,
        )

    def finished(self, document: Document) -> Document:
        """With what is known only at the end: which plugins and libraries took part."""
        registry = self.registry
        document.notes[:0] = registry.clashes + [
            f"The {address} did not load: {failure.reason}."
            for address, failure in registry.failures.items()
            if address.kind == "package"
        ]
        names = ["bakeoff", *(name for name in LIBRARIES if name in sys.modules)]
        if "sklearn" in sys.modules or registry.libraries:
            names.append("scikit-learn")
        names += [address.name for address in registry.contents if address.kind == "package"]
        document.versions = {"python": platform.python_version()}
        document.versions |= {name: version(name) for name in names}
        return document


@contextmanager
def open_session(
    flags: Mapping[str, Any],
    defaults: Mapping[str, Any] | None = None,
    default_timeout: float | None = None,
) -> Iterator[Session]:
    """With no timeout from any source, plugins run in this process."""
    recipe = flags.get("recipe")
    flags = normalised({key: flags[key] for key in flags if key != "recipe"}, "option")
    given = make_options(flags)
    with Workers(given.timeout or default_timeout, given.debug, given.jobs) as workers:
        registry = Registry(workers, given.plugins)
        path = recipe_path(str(recipe), registry) if recipe else None
        saved = {**(defaults or {}), **(read_recipe(path) if path else {})}
        options = make_options(flags, saved)
        if options.timeout and not options.debug:
            workers.timeout = options.timeout
        files = [*options.data, *options.plugins, options.test, path]
        destination = checked(saved | flags, Destination)
        inputs = [file for file in files if file]
        yield Session(options, destination, registry, inputs, path, saved.get("assignment"))
