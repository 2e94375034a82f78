"""The class at an import path as a learner."""

from functools import partial
from typing import Any

from msgspec.structs import replace

from bakeoff.core.contract.errors import InputError
from bakeoff.core.contract.learner import Learner
from bakeoff.core.registry.address import Address
from bakeoff.core.registry.estimators import estimator_learner, is_estimator
from bakeoff.core.registry.libraries import resolve_class, top_of
from bakeoff.core.registry.plain_classes import class_learner
from bakeoff.core.registry.presets import Preset
from bakeoff.core.registry.reloading import afresh, own_modules
from bakeoff.core.registry.state import fresh_copy


def preset_learner(preset: Preset) -> Learner:
    kind = _class_at(preset.path)
    if is_estimator(kind):
        learner = estimator_learner(_template(kind, preset), preset.name)
    else:
        learner = class_learner(fresh_copy(kind))
        learner.function = partial(learner.function, **preset.settings)
    learner.profile = replace(
        learner.profile,
        name=preset.name,
        summary=preset.summary or learner.profile.summary,
        space=preset.space_of(learner.profile.parameters) or learner.profile.space,
        quadratic_from=preset.quadratic_from,
    )
    return learner


def _class_at(path: str) -> type:
    """Only a plain class has its package run again: an estimator keeps no state outside itself."""
    package, kind = Address("library", "", top_of(path)), None
    try:
        with afresh(package):
            kind = resolve_class(path)
        return kind
    finally:
        if kind is None or is_estimator(kind):
            own_modules.pop(package, None)


def _template(kind: type, preset: Preset) -> Any:
    try:
        return kind(**preset.settings)
    except TypeError as error:
        raise InputError(
            f"{preset.name} cannot be made from text ({error}); build it in Python and pass it "
            "to bakeoff.compare"
        ) from None
