"""`assign`: writes a starter file, the assignment's recipe and a hand-out."""

import json
import os
from pathlib import Path
from string import Template
from typing import Any, get_args

from msgspec.structs import asdict

from bakeoff.core.commands.grade import reference_of
from bakeoff.core.commands.session import Session
from bakeoff.core.contract.errors import InputError
from bakeoff.core.grade.assignment import STARTER
from bakeoff.core.grade.catalogue import Convention, rule_of
from bakeoff.core.grade.handout import facts
from bakeoff.core.grade.reference import trials_for
from bakeoff.core.grade.trials import rate_name
from bakeoff.core.registry.faults import Failure
from bakeoff.core.registry.spec import LearnerSpec
from bakeoff.core.results.options import Options
from bakeoff.core.results.overwriting import check_outputs
from bakeoff.core.results.storage import write_atomically

TEMPLATES = Path(__file__).with_name("handout")
NOT_IN_RECIPES = ("plugins", "adapter", "debug", "jobs")
TO_WRITE = 'raise NotImplementedError("the rule is still to be written")'


def assign(session: Session, folder: str | Path) -> list[Path]:
    """The files written. Data files are copied, so that the folder can be handed out whole."""
    options, reference, folder = session.options, reference_of(session), Path(folder)
    supplies = session.supplies()
    datasets = [supplies.take(name).data for name in supplies.names]
    name, trial = next(iter(trials_for(reference, datasets, options, session.workers).items()))
    words = session.workers.call(reference.address, facts, reference, trial)
    if isinstance(words, Failure):
        raise InputError(f"the reference failed: {words.reason}")
    data = [Path(item).name if os.path.isfile(item) else item for item in options.data]
    if "-" in data or len(set(data)) < len(set(options.data)):
        raise InputError(
            "each dataset of an assignment must be built in, or a file with its own name"
        )
    words |= _starter(reference, options) | {"data": name, "options": _recipe(options, data)}
    words["costs"] = "\n".join(f"{convention} = 0" for convention in get_args(Convention))
    files: dict[Path, str | bytes] = {
        folder / file: Template((TEMPLATES / f"{file}.txt").read_text("utf-8")).substitute(words)
        for file in (STARTER, "assignment.toml", "handout.md")
    }
    for item in map(Path, filter(os.path.isfile, options.data)):
        if (folder / item.name).resolve() != item.resolve():
            files[folder / item.name] = item.read_bytes()
    if (taken := [path for path in files if path.exists()]) and not session.destination.force:
        raise InputError(f"{taken[0]} already exists; choose another folder, or add --force")
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, not a folder")
    folder.mkdir(parents=True, exist_ok=True)
    check_outputs(files, session.inputs)
    for path, content in files.items():
        write_atomically(path, content)
    return list(files)


def _starter(reference: LearnerSpec, options: Options) -> dict[str, str]:
    numbers = {k: v for k, v in reference.arguments.items() if type(v) in (int, float)}
    rate = {name: reference.value(name)} if (name := rate_name(reference)) else {}
    parameters, rule = rate | numbers | {"epochs": options.epochs}, rule_of(reference)
    loop = [TO_WRITE]
    if not rule or rule.batch == 1:
        loop = ["for x, label in zip(X, y):", f"    {TO_WRITE}"]
    return {
        "title": f"Write the {reference.profile.name}",
        "name": reference.profile.name.title().replace("-", ""),
        "parameters": ", ".join(f"{key}={value!r}" for key, value in parameters.items()),
        "attributes": "\n".join(f"{'':8}self.{key} = {key}" for key in parameters),
        "loop": "\n".join(f"{'':12}{line}" for line in loop),
    }


def _recipe(options: Options, data: list[str]) -> str:
    defaults = asdict(Options())
    values: dict[str, Any] = {"against": options.against, "data": data}
    values |= {key: getattr(options, key) for key in ("epochs", "order", "scale")}
    for key, value in asdict(options).items():
        if value != defaults[key] and key not in NOT_IN_RECIPES:
            values.setdefault(key, value)
    # TOML writes these values as JSON does.
    return "\n".join(f"{k} = {json.dumps(v, ensure_ascii=False)}" for k, v in values.items())
