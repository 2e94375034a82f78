"""Knows every plugin's offer by name. Other people's plugins are imported only when needed."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from msgspec import Struct

from bakeoff.core.contract.errors import InputError, listed, unknown
from bakeoff.core.contract.hooks import PROJECT
from bakeoff.core.contract.learner import Learner, Profile
from bakeoff.core.registry.faults import Failure, guarded
from bakeoff.core.registry.loading import Contents, Offer, Origin, describe, load
from bakeoff.core.registry.workers import Workers
from bakeoff.core.results.report import Report

SWITCH = "BAKEOFF_NO_PLUGINS"
NO_LEARNER = "it has no @learner function, and no class with fit and predict"


class Entry(Struct, frozen=True):
    """A learner that any process can load."""

    origin: Origin
    index: int  # in its plugin's offer
    profile: Profile

    def learner(self) -> Learner:
        return load(self.origin).learners[self.index]


def installed() -> list[Origin]:
    """The built-in plugin first, then those of other packages."""
    origins = {
        Origin(
            "built-in" if point.dist and point.dist.name == PROJECT else "package",
            point.dist.name if point.dist else point.name,
            f"{point.module}:{point.attr}" if point.attr else point.module,
        )
        for point in entry_points(group=PROJECT)
    }
    return sorted(origins, key=lambda origin: (origin.kind, origin.name, origin.address))


@cache
def built_in_origin() -> Origin:
    return installed()[0]


def built_in() -> Offer:
    return load(built_in_origin())


def file_origin(path: str) -> Origin:
    if not Path(path).is_file():
        raise InputError(f"{path} is a folder" if Path(path).is_dir() else f"no such file: {path}")
    return Origin("file", path, str(Path(path).resolve()))


class Registry:
    def __init__(self, workers: Workers, files: Sequence[str] = ()) -> None:
        self.workers = workers
        self.files = list({origin.address: origin for origin in map(file_origin, files)}.values())
        self.contents: dict[Origin, Contents] = {}
        self.failures: dict[Origin, Failure] = {}
        self.learners: dict[str, Entry] = {}
        self.names_in: dict[Origin, list[str]] = {}
        self.ambiguous: dict[str, list[str]] = {}
        self.clashes: list[str] = []
        self.has_guests = False
        self._add([built_in_origin(), *self.files, *(self.packages if self.files else ())])
        for origin in self.files:
            if (offer := self.contents.get(origin)) and not any(
                (offer.learners, offer.datasets, offer.reports)
            ):
                self.failures[origin] = Failure("error", NO_LEARNER)

    @cached_property
    def packages(self) -> list[Origin]:
        return [] if os.environ.get(SWITCH, "0") not in ("", "0") else installed()[1:]

    @property
    def file_learners(self) -> list[str]:
        return [name for file in self.files for name in self.names_in.get(file, ())]

    def load_packages(self) -> None:
        self._add(self.packages)

    def _add(self, origins: list[Origin]) -> None:
        new = [o for o in origins if o not in self.contents and o not in self.failures]
        isolated = sum(map(self.workers.isolates, new))
        with ThreadPoolExecutor(4) as threads:
            try:
                ask = threads.map if isolated > 1 else map
                answers = list(ask(lambda origin: self.workers.call(origin, describe), new))
            except KeyboardInterrupt:
                self.workers.stop()
                raise
        for origin, answer in zip(new, answers, strict=True):
            if isinstance(answer, Failure):
                self.failures[origin] = answer
            else:
                self.contents[origin] = answer
        self._name_learners()

    def _name_learners(self) -> None:
        """Where different learners share a name, each but a built-in gets its origin's in front."""
        by_name: dict[str, dict[str, list[Entry]]] = {}
        for origin, offer in self.contents.items():
            for index, profile in enumerate(offer.learners):
                versions = by_name.setdefault(profile.name, {})
                copies = versions.setdefault(offer.fingerprints[index], [])
                copies.append(Entry(origin, index, profile))
        self.learners, self.names_in, self.ambiguous, self.clashes = {}, {}, {}, []
        for name, versions in by_name.items():
            given = []
            for first, *copies in versions.values():
                unique = name
                if len(versions) > 1 and first.origin.kind != "built-in":
                    unique = f"{Path(first.origin.name).stem}.{name}"
                while unique in self.learners:
                    unique += "+"
                self.learners[unique] = first
                for entry in (first, *copies):
                    self.names_in.setdefault(entry.origin, []).append(unique)
                given.append(f"{unique} ({first.origin})")
            if len(given) > 1:
                self.clashes.append(f"Several learners are called {name}: {listed(given)}.")
                self.ambiguous |= {} if name in self.learners else {name: given}

    def find_learner(self, name: str) -> Entry | Failure:
        """A learner by name; a Failure if it may be in a file that did not load."""
        if name not in self.learners:
            self.load_packages()
        spellings = {known.casefold(): known for known in self.learners}
        for spelling in (name, spellings.get(name.casefold().replace("_", "-"))):
            if spelling in self.learners:
                return self.learners[spelling]
        if name in self.ambiguous:
            raise InputError(f"'{name}' is ambiguous; choose from {listed(self.ambiguous[name])}")
        if "." in name:
            guest = Origin("guest", name, built_in_origin().address)
            answer = self.workers.call(guest, describe)
            if isinstance(answer, Failure):
                return answer
            if answer.learners:
                self.has_guests = True
                return Entry(guest, 0, answer.learners[0])
        for origin in self.files:
            if failure := self.failures.get(origin):
                return Failure(failure.status, f"{origin} did not load: {failure.reason}")
        raise self._unknown("learner", name, list(self.learners))

    def _unknown(self, kind: str, name: str, known: list[str]) -> InputError:
        broken = [f"; {origin} did not load: {f.reason}" for origin, f in self.failures.items()]
        return InputError(f"{unknown(kind, name, known)}{''.join(broken)}")

    def _provider(self, has: Callable[[Contents], bool]) -> Origin | None:
        """The first plugin that has something. Built-ins come first, so none is replaced."""
        if not any(map(has, self.contents.values())):
            self.load_packages()
        origins = [origin for origin, contents in self.contents.items() if has(contents)]
        if len(origins) > 1 and origins[0].kind != "built-in":
            raise InputError(f"that name is offered twice, by {listed(map(str, origins))}")
        return origins[0] if origins else None

    def find_dataset(self, name: str) -> tuple[Origin, Callable[..., Any]] | None:
        origin = self._provider(lambda contents: name in contents.datasets)
        return (origin, load(origin).datasets[name]) if origin else None

    def formats(self, extension: str) -> list[Any]:
        return list(built_in().hooks.bakeoff_formats()[0])

    def find_recipe(self, name: str) -> Path:
        if origin := self._provider(lambda contents: name in contents.recipes):
            return self.contents[origin].recipes[name]
        raise self._unknown("recipe", name, [r for c in self.contents.values() for r in c.recipes])

    def find_report(self, key: str) -> Report:
        """By name, or by extension if `key` starts with a dot."""

        def keys(contents: Contents) -> list[str]:
            extensions = [e for group in contents.reports.values() for e in group]
            return extensions if key.startswith(".") else list(contents.reports)

        origin = self._provider(lambda contents: key in keys(contents))
        if origin is None:
            known = [k for contents in self.contents.values() for k in keys(contents)]
            raise self._unknown("extension" if key.startswith(".") else "format", key, known)
        report = next(r for r in load(origin).reports if key in (r.name, *r.extensions))
        if origin.trusted:
            return report
        return Report(report.name, report.extensions, lambda d: self.ask(origin, report.render, d))

    def ask(self, origin: Origin, function: Callable[..., Any], *args: Any) -> Any:
        """Call a plugin's dataset or report in this process; its failure is one line."""
        if origin.trusted or self.workers.debug:
            return function(*args)
        answer = guarded(function, *args)
        if isinstance(answer, Failure):
            raise InputError(f"{origin} failed: {answer.reason}")
        return answer
