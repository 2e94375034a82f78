"""From `-l`, `--plugin` and `--sweep` to the rows of the table."""

import itertools
import math
from collections.abc import Collection, Mapping, Sequence
from typing import Any, TypeAlias

from msgspec.structs import replace

from bakeoff.core.contract.errors import InputError, unknown
from bakeoff.core.contract.parameters import bind, parse_spec, split_values
from bakeoff.core.registry.address import Address
from bakeoff.core.registry.loading import as_learner
from bakeoff.core.registry.presets import Preset
from bakeoff.core.registry.registry import Registry, built_in_address
from bakeoff.core.registry.spec import LearnerSpec, broken
from bakeoff.core.results.document import BASELINE

DEFAULT_LEARNERS = ("perceptron", "adaline", "pocket")
MAX_SWEEP = 200

Wanted: TypeAlias = tuple[str | None, Any]  # a label if one is given, and text or an object


def spec_for(text: str, registry: Registry) -> LearnerSpec:
    """From `NAME:key=value,...`."""
    name, settings = parse_spec(text)
    spec = registry.find_learner(name)
    arguments = {} if spec.failure else bind(name, spec.profile.parameters, settings)
    return replace(spec, label=text, arguments=arguments)


def spec_of(thing: Any, registry: Registry) -> LearnerSpec:
    """From a caller's own function, class or estimator."""
    if isinstance(thing, Preset):
        return registry.preset_spec(thing)
    profile = as_learner(thing).profile
    kind = thing if isinstance(thing, type) else type(thing)
    profile = registry.with_space(profile, f"{kind.__module__}.{kind.__name__}")
    address = Address("object", profile.name, thing=thing)
    if registry.workers.isolates(address):
        import cloudpickle

        address = replace(address, thing=cloudpickle.dumps(thing))
    return LearnerSpec(profile.name, address, 0, profile)


def choose(wanted: Sequence[Wanted], registry: Registry) -> list[LearnerSpec]:
    """With none wanted: the default learners, and those of the plugin files."""
    wanted = wanted or [(None, name) for name in (*DEFAULT_LEARNERS, *registry.file_learners)]
    chosen: dict[str, LearnerSpec] = {}
    for label, thing in wanted:
        if isinstance(thing, str) and (group := _group(thing, registry)):
            for spec in group:
                chosen.setdefault(spec.label, replace(spec, optional=True))
            continue
        spec = spec_for(thing, registry) if isinstance(thing, str) else spec_of(thing, registry)
        if label or not isinstance(thing, str):
            is_baseline = isinstance(thing, str) and thing == BASELINE
            taken = {*chosen, *(() if is_baseline else (BASELINE,))}
            spec = replace(spec, label=_unused(label or spec.label, taken))
        chosen[spec.label] = spec
    if not any(spec.failure for spec in chosen.values()):
        for file in registry.files:
            if failure := registry.failures.get(file):
                chosen[file.name] = broken(file.name, file, failure)
    return list(chosen.values())


def _group(name: str, registry: Registry) -> list[LearnerSpec]:
    """The members of `all` or of `strong`; none for any other name."""
    ours = built_in_address()
    if name == "all":
        names = (registry.names_in.get(address, ()) for address in (ours, *registry.files))
        return [registry.learners[name] for name in itertools.chain(*names)]
    if name != "strong" or name in registry.learners:
        return []
    return [registry.learners[name] for name in DEFAULT_LEARNERS] + [
        replace(registry.preset_spec(preset), label=_unused(preset.name, registry.learners))
        for preset in registry.contents[ours].presets
    ]


def _unused(label: str, taken: Collection[str]) -> str:
    labels = (f"{label} ({n})" if n > 1 else label for n in itertools.count(1))
    return next(label for label in labels if label not in taken)


def with_baseline(specs: list[LearnerSpec], registry: Registry) -> list[LearnerSpec]:
    return [*(spec for spec in specs if spec.label != BASELINE), spec_for(BASELINE, registry)]


def swept(specs: list[LearnerSpec], sweeps: Sequence[str]) -> list[LearnerSpec]:
    grid = sweep_grid(specs, sweeps)
    return [row for spec in specs for row in variants(spec, grid) or [spec]]


def sweep_grid(specs: list[LearnerSpec], sweeps: Sequence[str]) -> dict[str, list[str]]:
    grid: dict[str, list[str]] = {}
    known = {key for spec in specs for key in spec.profile.parameters}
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
    return grid


def variants(spec: LearnerSpec, grid: Mapping[str, Sequence[Any]]) -> list[LearnerSpec]:
    """One for each combination of the values of those parameters that the learner has."""
    profile = spec.profile
    keys = [key for key in grid if key in profile.parameters]
    if fixed := [key for key in keys if key in spec.arguments]:
        raise InputError(f"{spec.label} sets {fixed[0]}, and so does --sweep; drop one")
    rows = []
    for values in itertools.product(*(grid[key] for key in keys)) if keys else ():
        given = dict(zip(keys, values, strict=True))
        texts = {key: str(value) for key, value in given.items()}
        settings = ",".join(map("=".join, texts.items()))
        label = f"{spec.label}{',' if spec.arguments else ':'}{settings}"
        arguments = spec.arguments | bind(profile.name, profile.parameters, given)
        rows.append(
            replace(spec, label=label, arguments=arguments, sweep_of=spec.label, swept=texts)
        )
    return rows
