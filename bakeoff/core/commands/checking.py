"""`check`: runs the conformance checks on a file's learners, or on one learner by name."""

from collections.abc import Iterator
from typing import NamedTuple

from bakeoff.core.contract.errors import InputError
from bakeoff.core.fit.conformance import CHECKS, checks
from bakeoff.core.registry.choosing import spec_for
from bakeoff.core.registry.registry import Registry
from bakeoff.core.registry.spec import LearnerSpec


class Checked(NamedTuple):
    learner: str
    check: str
    failure: str | None


def check_all(registry: Registry, name: str | None) -> Iterator[Checked]:
    """One learner, or every learner of a package; without a name, those of the plugin files."""
    plugins = [each for each in registry.packages if name and _same(each.name, name)]
    if name and not plugins:
        yield from _check(registry, spec_for(name, registry))
        return
    registry.load_packages()
    for plugin in plugins or registry.files:
        if failure := registry.failures.get(plugin):
            yield Checked(plugin.name, "loads", failure.reason)
        elif plugin not in registry.names_in:
            raise InputError(f"{plugin} has no learner to check")
        for found in registry.names_in.get(plugin, ()):
            yield from _check(registry, registry.learners[found])


def _same(package: str, name: str) -> bool:
    return package.lower().replace("_", "-") == name.lower().replace("_", "-")


def _check(registry: Registry, spec: LearnerSpec) -> Iterator[Checked]:
    if spec.failure:
        yield Checked(spec.label, "loads", spec.failure.reason)
        return
    hung = False
    for index, function in enumerate(CHECKS):
        reason: str | None = "not run, after the time-out"
        if not hung:
            failure = registry.workers.call(spec.address, _run, spec, index)
            reason = failure.reason if failure else None
            hung = failure is not None and failure.status == "timeout"
        yield Checked(spec.label, function.__name__.replace("_", " "), reason)


def _run(spec: LearnerSpec, index: int) -> None:
    checks(spec.load(), **spec.arguments)[index]()
