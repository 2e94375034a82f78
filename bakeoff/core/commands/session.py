"""What every command starts from: options, plugins and workers."""

import platform
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from bakeoff.core.commands.recipes import read_recipe, recipe_path
from bakeoff.core.commands.settings import checked, command_for, make_options, normalised
from bakeoff.core.contract.errors import InputError
from bakeoff.core.data.table import Table
from bakeoff.core.fit.transforms import transformer_for
from bakeoff.core.registry.choosing import Wanted, choose, sweep_grid, swept
from bakeoff.core.registry.registry import Registry
from bakeoff.core.registry.spec import LearnerSpec
from bakeoff.core.registry.state import code_digest
from bakeoff.core.registry.workers import Workers
from bakeoff.core.results.document import DataSummary, Document, Kind
from bakeoff.core.results.options import Destination, Options
from bakeoff.core.results.storage import without_home
from bakeoff.core.study.executors import Facilities, Progress
from bakeoff.core.study.sources import Supplies
from bakeoff.core.study.tasks import Keep
from bakeoff.core.study.tuning import candidates_of

LIBRARIES = ("numpy", "numba", "scipy", "pandas")


class Objects(Struct):
    """What a Python caller gave in place of names and numbers."""

    table: Table | None = None
    learners: Sequence[Wanted] = ()
    test: Table | None = None
    groups: Any = None
    cv: Any = None
    metric: Callable[..., Any] | None = None
    executor: Any = None

    @property
    def are_all_names(self) -> bool:
        things = (self.table, self.test, self.groups, self.cv, self.metric)
        return all(t is None for t in things) and all(type(t) is str for _, t in self.learners)


@dataclass
class Session:
    options: Options
    destination: Destination
    registry: Registry
    inputs: list[str | Path]  # every file it reads, which no output may replace
    recipe: Path | None = None
    assignment: Any = None  # the recipe's [assignment] table, as TOML gives it
    objects: Objects = field(default_factory=Objects)
    draws: bool = False  # figures may be drawn from its result
    checks: list[Callable[[Document], None]] = field(default_factory=list)  # of the reports wanted
    keeps: Keep = "nothing"  # of the first split's models
    progress: Progress | None = None
    turn: tuple[int, int] = (0, 1)  # which dataset is running, of how many
    saved: bool = False  # the model that --save asks for is written

    def __post_init__(self) -> None:
        self.shared = Facilities(self.workers)

    @property
    def workers(self) -> Workers:
        return self.registry.workers

    def learners(self, otherwise: Sequence[str] = ()) -> list[LearnerSpec]:
        """The rows of the table. With --tune, a sweep's values are tried within each row."""
        options = self.options
        wanted = self.objects.learners or [(None, text) for text in options.learners or otherwise]
        specs = [
            replace(thing, label=label or thing.label, swept={}, sweep_of=None, optional=False)
            for label, thing in wanted
            if isinstance(thing, LearnerSpec)
        ]
        others = [(label, thing) for label, thing in wanted if not isinstance(thing, LearnerSpec)]
        specs += choose(others, self.registry) if others or not specs else []
        if self.destination.checkpoint:
            specs = [
                replace(spec, code=code_digest(spec.address.thing))
                if spec.address.kind == "object"
                else spec
                for spec in specs
            ]
        if not options.tune:
            return swept(specs, options.sweep)
        grid = sweep_grid(specs, options.sweep)
        return [replace(spec, candidates=candidates_of(spec, grid)) for spec in specs]

    def supplies(self) -> Supplies:
        objects = self.objects
        items = [objects.table] if objects.table else self.options.data
        if not items:
            raise InputError("name the data: a file, or a name such as iris")
        return Supplies(items, self.options, self.registry, objects.test, objects.groups)

    @contextmanager
    def facilities(self) -> Iterator[None]:
        """Open the checkpoint and the cluster, and check the transforms, before any training."""
        to, executor = self.destination, self.objects.executor
        for text in self.options.transform:
            transformer_for(text)
        self.shared.progress = self._report if self.progress else None
        with ExitStack() as stack:
            if to.checkpoint:
                from bakeoff.core.study.checkpoint import Checkpoint

                self.shared.checkpoint = Checkpoint(to.checkpoint)
            if to.cluster or executor is not None:
                from bakeoff.core.study.remote import connected

                remote = stack.enter_context(connected(to.cluster, executor, self.workers))
                self.shared.remote = remote
            yield

    def _report(self, label: str, done: int, total: int) -> None:
        """Progress through the whole study, as if all its datasets were alike."""
        assert self.progress
        place, datasets = self.turn
        self.progress(label, place * total + done, datasets * total)

    def document(self, kind: Kind, datasets: list[DataSummary]) -> Document:
        document = Document(
            kind=kind, command=None, settings=self.options, versions={}, datasets=datasets
        )
        self.spell_out(document, {})
        return document

    def spell_out(self, document: Document, choice: Mapping[str, Any]) -> None:
        """Give the command that repeats the run, with what bakeoff chose by itself."""
        if self.options.data and self.objects.are_all_names:
            document.command = command_for(document.kind, replace(self.options, **choice))

    def finished(self, document: Document) -> Document:
        """With what is known only at the end: which plugins and libraries took part."""
        registry = self.registry
        document.notes[:0] = registry.clashes + [
            f"The {address} did not load: {failure.reason}."
            for address, failure in registry.failures.items()
            if address.kind == "package"
        ]
        names = ["bakeoff", *(name for name in LIBRARIES if name in sys.modules)]
        if "sklearn" in sys.modules:
            names.append("scikit-learn")
        names += [address.name for address in registry.contents if address.kind == "package"]
        document.versions = {"python": platform.python_version()}
        document.versions |= {name: version(name) for name in names} | registry.libraries
        return without_home(document)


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
        inputs = [
            file
            for file in (*options.data, *options.plugins, options.test, options.adapter, path)
            if file
        ]
        destination = checked(saved | flags, Destination)
        yield Session(options, destination, registry, inputs, path, saved.get("assignment"))
