"""Finds the learner to grade among a student's files."""

import sys
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from bakeoff.core.contract.learner import Learner
from bakeoff.core.contract.models import ContractError
from bakeoff.core.grade.assignment import STARTER, Assignment
from bakeoff.core.registry.entries import Entry, entry_of
from bakeoff.core.registry.files import definitions_in, guessed_in, run_script
from bakeoff.core.registry.names import closeness, means
from bakeoff.core.registry.scripts import script_of

OWN, IMPORTED = range(2)
NO_TRAINER = "it has no class or function that is given the rows and labels, and trains on them"


def find(
    files: Mapping[str, str | None], adapter: str | None, wanted: str, assignment: Assignment
) -> tuple[Learner | Entry, str]:
    """The learner and its file. `files` has the source of those that are notebooks."""
    modules, errors = dict[str, ModuleType](), list[BaseException]()
    for name, source in files.items():
        try:
            modules[name] = run_script(Path(name).resolve(), sparing=True, source=source)
        except (SyntaxError, ContractError) as error:
            errors.append(error)
    scripts = [script_of(vars(module)) for module in modules.values()]
    errors += [script.broken for script in scripts if script and script.broken]
    if adapter and modules:
        merged = sys.modules["submission"] = ModuleType("submission")
        for module in reversed(modules.values()):
            vars(merged).update({k: v for k, v in vars(module).items() if not k.startswith("__")})
        modules = {next(iter(modules)): run_script(Path(adapter).resolve(), sparing=True)}
    for whose in (OWN, IMPORTED):
        homes = {
            t: name for name in reversed(modules) for t in definitions_in(modules[name])[whose]
        }
        if found := (_named if assignment.entry else _guessed)(list(homes), wanted, assignment):
            break
    # What did not load may be what was meant, so it is not passed over for a mere guess.
    if errors and not any(map(_is_evident, found)):
        raise errors[0]
    if not found:
        entry = assignment.entry
        raise ContractError(f"it has no {entry} that takes the data" if entry else NO_TRAINER)

    def home(each: Learner | Entry) -> str:
        return homes[each if isinstance(each, Learner) else each.thing]

    def rank(each: Learner | Entry) -> tuple[bool, bool, int]:
        name = each.source.__name__
        return Path(home(each)).name != STARTER, name.lower() == wanted, closeness(name, wanted)

    best = max(reversed(found), key=rank)
    return best, home(best)


def _is_evident(found: Learner | Entry) -> bool:
    return isinstance(found, Learner) or bool(found.method) or means(found.name, "fit")


def _guessed(things: list[Any], wanted: str, assignment: Assignment) -> list[Any]:
    learners = [thing for thing in things if isinstance(thing, Learner)]
    return learners or guessed_in(things, assignment.arguments, wanted)


def _named(things: list[Any], wanted: str, assignment: Assignment) -> list[Any]:
    name, _, method = (assignment.entry or "").partition(".")
    found: list[Learner | Entry | None] = []
    for thing in (thing for thing in things if thing.__name__ == name):
        if isinstance(thing, Learner):
            found.append(thing)
        elif not method:
            found.append(entry_of(thing, assignment.arguments, wanted))
        elif hasattr(thing, method):
            found.append(Entry(thing, method, assignment.arguments))
    return [each for each in found if each]
