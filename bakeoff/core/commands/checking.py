"""`check`: runs the conformance checks on a file's learners, or on one learner by name."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from bakeoff.core.fit.conformance import CHECKS, checks
from bakeoff.core.registry.contenders import Contender, contender_for
from bakeoff.core.registry.faults import Failure
from bakeoff.core.registry.loading import Origin
from bakeoff.core.registry.registry import Entry, Registry


class Checked(NamedTuple):
    learner: str
    check: str
    failure: str | None


def check_all(registry: Registry, name: str | None) -> Iterator[Checked]:
    """Without a name, every learner in the registry's files."""
    if name:
        yield from _check(registry, contender_for(name, registry))
        return
    for file in registry.files:
        if failure := registry.failures.get(file):
            yield Checked(file.name, "loads", failure.reason)
        for found in registry.names_in.get(file, ()):
            entry = registry.learners[found]
            yield from _check(registry, Contender(entry.profile.name, entry))


def _check(registry: Registry, contender: Contender) -> Iterator[Checked]:
    entry, hung = contender.entry, False
    if isinstance(entry, Failure):
        yield Checked(contender.label, "loads", entry.reason)
        return
    for index, function in enumerate(CHECKS):
        if hung:
            reason: str | None = "not run, after the time-out"
        else:
            failure = registry.workers.call(entry.origin, _run, entry, contender.arguments, index)
            reason, hung = (
                (failure.reason, failure.status == "timeout") if failure else (None, False)
            )
        yield Checked(contender.label, function.__name__.replace("_", " "), reason)


def _run(_: Origin, entry: Entry, arguments: dict[str, Any], index: int) -> None:
    checks(entry.learner(), **arguments)[index]()
