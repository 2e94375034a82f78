"""Knows every plugin's offer by name. Other people's plugins are imported only when needed."""

import os
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property, partial
from importlib.metadata import entry_points
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from bakeoff.core.contract.errors import InputError, listed, unknown
from bakeoff.core.contract.hooks import PROJECT
from bakeoff.core.contract.learner import Profile
from bakeoff.core.registry.address import Address, file_address
from bakeoff.core.registry.faults import Failure, guarded
from bakeoff.core.registry.libraries import is_import_path, is_installed, not_installed, top_of
from bakeoff.core.registry.loading import Contents, Plugin, load
from bakeoff.core.registry.presets import Preset
from bakeoff.core.registry.spec import LearnerSpec, broken
from bakeoff.core.registry.workers import Workers
from bakeoff.core.results.document import Document
from bakeoff.core.results.report import Report

if TYPE_CHECKING:
    from bakeoff.core.data.reading import Format

SWITCH = "BAKEOFF_NO_PLUGINS"
NO_LEARNER = "it has no @learner function, and no class with fit and predict"


def installed() -> list[Address]:
    """The built-in plugin first, then those of other packages."""
    addresses = {
        Address(
            "built-in" if point.dist and point.dist.name == PROJECT else "package",
            point.dist.name if point.dist else point.name,
            f"{point.module}:{point.attr}" if point.attr else point.module,
        )
        for point in entry_points(group=PROJECT)
    }
    return sorted(addresses, key=lambda address: (address.kind, address.name, address.location))


@cache
def built_in_address() -> Address:
    return installed()[0]


def built_in() -> Plugin:
    return load(built_in_address())


def _spelling(name: str, known: Collection[str]) -> str | None:
    folded = {each.casefold(): each for each in known}
    return name if name in known else folded.get(name.casefold().replace("_", "-"))


class Registry:
    def __init__(self, workers: Workers, files: Sequence[str] = ()) -> None:
        self.workers = workers
        self.files = list(
            {address.location: address for address in map(file_address, files)}.values()
        )
        self.contents: dict[Address, Contents] = {}
        self.failures: dict[Address, Failure] = {}
        self.learners: dict[str, LearnerSpec] = {}
        self.names_in: dict[Address, list[str]] = {}
        self.ambiguous: dict[str, list[str]] = {}
        self.clashes: list[str] = []
        self.libraries: dict[str, str] = {}  # whose classes were asked for: their versions
        self._add([built_in_address(), *self.files, *(self.packages if self.files else ())])
        for address in self.files:
            if (has := self.contents.get(address)) and not any(
                (has.learners, has.presets, has.datasets, has.reports, has.formats, has.draws)
            ):
                self.failures[address] = Failure("error", NO_LEARNER)

    @cached_property
    def packages(self) -> list[Address]:
        return [] if os.environ.get(SWITCH, "0") not in ("", "0") else installed()[1:]

    @property
    def file_learners(self) -> list[str]:
        names = [name for file in self.files for name in self.names_in.get(file, ())]
        return names + [name for name, (home, _) in self.presets.items() if home in self.files]

    @property
    def presets(self) -> dict[str, tuple[Address, Preset]]:
        """With their plugins. Of two with one name, the first stands."""
        found: dict[str, tuple[Address, Preset]] = {}
        for address, contents in self.contents.items():
            for preset in contents.presets:
                found.setdefault(preset.name, (address, preset))
        return found

    def load_packages(self) -> None:
        self._add(self.packages)

    def _add(self, addresses: list[Address]) -> None:
        new = [o for o in addresses if o not in self.contents and o not in self.failures]
        isolated = sum(map(self.workers.isolates, new))
        with ThreadPoolExecutor(4) as threads:
            try:
                ask = threads.map if isolated > 1 else map
                answers = list(ask(self.workers.describe, new))
            except KeyboardInterrupt:
                self.workers.stop()
                raise
        for address, answer in zip(new, answers, strict=True):
            if isinstance(answer, Failure):
                self.failures[address] = answer
            else:
                self.contents[address] = answer
        self._name_learners()

    def _name_learners(self) -> None:
        """Where different learners share a name, each but a built-in gets its plugin's in front."""
        by_name: dict[str, dict[str, list[LearnerSpec]]] = {}
        for address, contents in self.contents.items():
            for member, profile in enumerate(contents.learners):
                versions = by_name.setdefault(profile.name, {})
                copies = versions.setdefault(contents.identities[member], [])
                copies.append(LearnerSpec(profile.name, address, member, profile, contents.code))
        self.learners, self.names_in, self.ambiguous, self.clashes = {}, {}, {}, []
        for name, versions in by_name.items():
            given = []
            for first, *copies in versions.values():
                unique = name
                if len(versions) > 1 and first.address.kind != "built-in":
                    unique = f"{Path(first.address.name).stem}.{name}"
                while unique in self.learners:
                    unique += "+"
                self.learners[unique] = replace(first, label=unique)
                for spec in (first, *copies):
                    self.names_in.setdefault(spec.address, []).append(unique)
                given.append(f"{unique} ({first.address})")
            if len(given) > 1:
                self.clashes.append(f"Several learners are called {name}: {listed(given)}.")
                self.ambiguous |= {} if name in self.learners else {name: given}

    def find_learner(self, name: str) -> LearnerSpec:
        """A learner by name; a broken one if it may be in a file that did not load."""
        if name not in self.learners:
            self.load_packages()
        if spelling := _spelling(name, self.learners):
            return self.learners[spelling]
        if name in self.ambiguous:
            raise InputError(f"'{name}' is ambiguous; choose from {listed(self.ambiguous[name])}")
        if spelling := _spelling(name, self.presets):
            return self.preset_spec(self.presets[spelling][1])
        if is_import_path(name) and is_installed(name):
            spec = self.preset_spec(Preset(name, name))
            return replace(spec, profile=self.with_space(spec.profile, name))
        for address in self.files:
            if failure := self.failures.get(address):
                reason = f"{address} did not load: {failure.reason}"
                return broken(name, address, Failure(failure.status, reason))
        plugins = {Path(address.name).stem for address in self.contents}
        if is_import_path(name) and top_of(name) not in plugins and not name.endswith(".py"):
            raise not_installed(name, top_of(name))
        raise self._unknown("learner", name, [*self.learners, *self.presets, "all", "strong"])

    def preset_spec(self, preset: Preset) -> LearnerSpec:
        address = Address("library", preset.name, preset.path, preset)
        answer = self.workers.describe(address)
        if isinstance(answer, Failure):
            return broken(address.name, address, answer)
        self.libraries |= answer.libraries
        if not answer.learners[0].estimator:  # it may keep state, so it runs as a plugin does
            address = replace(address, kind="package")
        return LearnerSpec(address.name, address, 0, answer.learners[0], answer.code)

    def with_space(self, profile: Profile, path: str) -> Profile:
        """A class that a preset also names is tuned alike, but for what the user has set."""
        ends = (top_of(path), path.rpartition(".")[2])
        for _, preset in self.presets.values():
            if ends == (top_of(preset.path), preset.path.rpartition(".")[2]) and not profile.space:
                space = {
                    key: values
                    for key, values in preset.space_of(profile.parameters).items()
                    if key in profile.parameters and profile.parameters[key].default == values[0]
                }
                return replace(profile, space=space)
        return profile

    def _unknown(self, kind: str, name: str, known: list[str]) -> InputError:
        failed = [f"; {address} did not load: {f.reason}" for address, f in self.failures.items()]
        return InputError(f"{unknown(kind, name, known)}{''.join(failed)}")

    def _provider(self, has: Callable[[Contents], bool]) -> Address | None:
        """The first plugin that has something. Built-ins come first, so none is replaced."""
        if not any(map(has, self.contents.values())):
            self.load_packages()
        addresses = [address for address, contents in self.contents.items() if has(contents)]
        if len(addresses) > 1 and addresses[0].kind != "built-in":
            raise InputError(f"that name is offered twice, by {listed(map(str, addresses))}")
        return addresses[0] if addresses else None

    def find_dataset(self, name: str) -> tuple[Address, Callable[..., Any]] | None:
        address = self._provider(lambda contents: name in contents.datasets)
        return (address, load(address).datasets[name]) if address else None

    def formats(self, extension: str) -> list["Format"]:
        """The file formats to try, other people's first."""
        ours = built_in().formats()
        if not any(extension in each.extensions for each in ours):
            self.load_packages()
        theirs = [
            replace(
                each,
                recognises=partial(self.ask, address, each.recognises),
                read=partial(self.ask, address, each.read),
            )
            for address, contents in self.contents.items()
            if contents.formats
            for each in load(address).formats()
        ]
        return [*theirs, *ours]

    def figures(self, document: Document) -> dict[str, bytes]:
        """Every plugin's figures, by file name. None replaces a built-in one."""
        self.load_packages()
        images: dict[str, bytes] = {}
        for address, contents in self.contents.items():
            for draw in load(address).figures if contents.draws else ():
                drawn = self.ask(address, draw, document)
                images |= {n: drawn[name] for name in drawn if (n := Path(name).name) not in images}
        return images

    def find_recipe(self, name: str) -> Path:
        if address := self._provider(lambda contents: name in contents.recipes):
            return self.contents[address].recipes[name]
        raise self._unknown("recipe", name, [r for c in self.contents.values() for r in c.recipes])

    def find_report(self, key: str) -> Report:
        """By name, or by extension if `key` starts with a dot."""

        def keys(contents: Contents) -> list[str]:
            extensions = [e for group in contents.reports.values() for e in group]
            return extensions if key.startswith(".") else list(contents.reports)

        address = self._provider(lambda contents: key in keys(contents))
        if address is None:
            known = [k for contents in self.contents.values() for k in keys(contents)]
            raise self._unknown("extension" if key.startswith(".") else "format", key, known)
        report = next(r for r in load(address).reports if key in (r.name, *r.extensions))
        return replace(report, render=partial(self.ask, address, report.render))

    def ask(self, address: Address, function: Callable[..., Any], *args: Any) -> Any:
        """Call a plugin's function in this process; its failure is one line."""
        if address.trusted or self.workers.debug:
            return function(*args)
        answer = guarded(function, *args, trusted=True)
        if isinstance(answer, Failure):
            raise InputError(f"{address} failed: {answer.reason}")
        return answer
