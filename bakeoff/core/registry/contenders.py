"""From `-l`, `--plugin` and `--sweep` to the rows of the table."""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct, structs

from bakeoff.core.contract.errors import InputError, unknown
from bakeoff.core.contract.parameters import bind, parse_spec, split_values
from bakeoff.core.registry.faults import Failure
from bakeoff.core.registry.loading import Origin, as_learner
from bakeoff.core.registry.registry import Entry, Registry, built_in_origin
from bakeoff.core.results.options import Options

DEFAULT_LEARNERS = ("perceptron", "adaline", "pocket")
BASELINE = "baseline"
MAX_SWEEP = 200


class Contender(Struct):
    """A learner with its parameter values."""

    label: str
    entry: Entry | Failure
    arguments: dict[str, Any] = {}
    optional: bool = False  # it came with `-l all`
    sweep_of: str | None = None
    swept: dict[str, str] = {}


def contender_for(spec: str, registry: Registry) -> Contender:
    name, settings = parse_spec(spec)
    entry = registry.find_learner(name)
    if isinstance(entry, Failure):
        return Contender(spec, entry)
    return Contender(spec, entry, bind(name, entry.profile.parameters, settings))


def contender_of(label: str | None, thing: Any, registry: Registry) -> Contender:
    """From a caller's own function, class or estimator."""
    learner = as_learner(thing)
    origin = Origin("object", learner.profile.name, "", learner)
    if registry.workers.isolates(origin):
        import cloudpickle

        origin = structs.replace(origin, thing=cloudpickle.dumps(learner))
    return Contender(label or learner.profile.name, Entry(origin, 0, learner.profile))


def choose(
    options: Options, registry: Registry, objects: Sequence[tuple[str | None, Any]] = ()
) -> list[Contender]:
    """`objects` are a Python caller's learners, each a spec or an object, with a label or None."""
    wanted: list[tuple[str | None, Any]] = list(objects or ((None, s) for s in options.learners))
    if not wanted:
        wanted = [(None, name) for name in (*DEFAULT_LEARNERS, *registry.file_learners)]
    chosen: dict[str, Contender] = {}
    for label, thing in wanted:
        if not isinstance(thing, str):
            contender = contender_of(label, thing, registry)
            labels = (
                f"{contender.label} ({n})" if n > 1 else contender.label for n in itertools.count(1)
            )
            contender.label = next(label for label in labels if label not in chosen)
            chosen[contender.label] = contender
        elif thing == "all":
            for origin in (built_in_origin(), *registry.files):
                for name in registry.names_in.get(origin, ()):
                    chosen.setdefault(name, Contender(name, registry.learners[name], optional=True))
        else:
            contender = contender_for(thing, registry)
            contender.label = label or thing
            chosen[contender.label] = contender
    if not any(isinstance(contender.entry, Failure) for contender in chosen.values()):
        for file in registry.files:
            if file in registry.failures:
                chosen[file.name] = Contender(file.name, registry.failures[file])
    return _swept(list(chosen.values()), options.sweep)


def with_baseline(contenders: list[Contender], registry: Registry) -> list[Contender]:
    others = [contender for contender in contenders if contender.label != BASELINE]
    return [*others, contender_for(BASELINE, registry)]


def _swept(contenders: list[Contender], sweeps: Sequence[str]) -> list[Contender]:
    grid: dict[str, list[str]] = {}
    known = {
        key for c in contenders if isinstance(c.entry, Entry) for key in c.entry.profile.parameters
    }
    for sweep in sweeps:
        key, _, text = (part.strip() for part in sweep.partition("="))
        values = [value.strip() for value in split_values(text)]
        if not all(values):
            raise InputError(f"write --sweep {sweep} as key=a,b,c")
        if key not in known:
            raise unknown("parameter to sweep", key, known)
        grid[key] = list(dict.fromkeys([*grid.get(key, []), *values]))
    if (size := math.prod(map(len, grid.values()))) > MAX_SWEEP:
        raise InputError(f"the sweep has {size:,} combinations; the limit is {MAX_SWEEP}")
    return [row for contender in contenders for row in _rows_of(contender, grid)]


def _rows_of(contender: Contender, grid: Mapping[str, list[str]]) -> list[Contender]:
    if isinstance(contender.entry, Failure):
        return [contender]
    profile = contender.entry.profile
    keys = [key for key in grid if key in profile.parameters]
    if fixed := [key for key in keys if key in contender.arguments]:
        raise InputError(f"{contender.label} sets {fixed[0]}, and so does --sweep; drop one")
    rows = []
    for values in itertools.product(*(grid[key] for key in keys)) if keys else ():
        swept = dict(zip(keys, values, strict=True))
        settings = ",".join(f"{key}={value}" for key, value in swept.items())
        label = f"{contender.label}{',' if contender.arguments else ':'}{settings}"
        arguments = contender.arguments | bind(profile.name, profile.parameters, swept)
        rows.append(
            Contender(label, contender.entry, arguments, contender.optional, contender.label, swept)
        )
    return rows or [contender]
