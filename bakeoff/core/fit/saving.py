"""A fitted model as a file."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from bakeoff.core.contract.errors import InputError
from bakeoff.core.contract.models import OneVsRest, Widened
from bakeoff.core.contract.nonlinear import KernelModel
from bakeoff.core.data.dataset import Schema
from bakeoff.core.fit.bundles import Bundle, pack, unpack
from bakeoff.core.fit.fitted import Fitted
from bakeoff.core.fit.preparation import Preparation
from bakeoff.core.fit.saved_parts import LinearPart, Part, Socket, part_of, placed
from bakeoff.core.fit.vetting import holds_rows
from bakeoff.core.registry.faults import explain
from bakeoff.core.registry.hushing import hushed
from bakeoff.core.results.document import FORMAT
from bakeoff.core.results.options import Options
from bakeoff.core.results.storage import read_json, to_json, without_home

HOLDS_ROWS = "The model holds rows of the training data: share it only as you would the data."
HOLDS_CODE = "The model holds code and all that the code kept, perhaps training rows."
NEEDS_TRUST = "To load the model, predict needs --trust."


class SavedModel(Struct, kw_only=True):
    format: int = FORMAT
    kind: Literal["model"] = "model"
    learner: str
    notes: list[str] = []
    settings: Options
    schema: Schema
    preparation: Preparation  # a transformer is a place among `objects`
    log_odds: bool = False
    prior_shift: list[Annotated[float, Meta(ge=0)]] | None = None
    lines: list[list[float]] | msgspec.UnsetType = msgspec.UNSET  # a linear model; or else
    model: Part | msgspec.UnsetType = msgspec.UNSET
    objects: Bundle | None = None


class _Notes(Struct):
    notes: list[str] = []


def model_file(fitted: Fitted, learner: str, options: Options) -> bytes:
    objects: list[Any] = []
    try:
        with hushed():
            part, preparation = part_of(fitted.model, objects), fitted.preparation
            stages = [
                replace(stage, transformer=placed(stage.transformer, objects))
                for stage in preparation.transforms
            ]
            bundle = pack(objects) if objects else None
    except Exception as error:
        raise InputError(f"the model of {learner} cannot be saved: {explain(error)}") from None
    saved = SavedModel(
        learner=without_home(learner),
        notes=_notes(fitted, objects, bundle),
        settings=without_home(options),
        schema=fitted.schema,
        preparation=replace(preparation, transforms=stages),
        log_odds=fitted.log_odds,
        prior_shift=fitted.prior_shift,
        lines=part.lines if isinstance(part, LinearPart) else msgspec.UNSET,
        model=msgspec.UNSET if isinstance(part, LinearPart) else part,
        objects=bundle,
    )
    return to_json(saved).encode()


def disclosures(content: bytes) -> list[str]:
    """What the owner of this model file should know before passing it on."""
    return msgspec.json.decode(content, type=_Notes).notes


def read_model(path: str, trust: bool = False) -> Fitted:
    return restored(read_json(path, SavedModel, "model"), path, trust)


def model_from(content: bytes, name: str, trust: bool = False) -> Fitted:
    """From what `model_file` gave, as in a worker."""
    return restored(msgspec.json.decode(content, type=SavedModel), name, trust)


def restored(saved: SavedModel, path: str, trust: bool) -> Fitted:
    try:
        with hushed():
            return _fitted(saved, unpack(saved.objects, path, trust) if saved.objects else [])
    except InputError:
        raise
    except Exception as error:
        cause = str(error) if type(error) is ValueError else explain(error)
        raise InputError(f"{path} is damaged: {' '.join(cause.split())}") from None


def _fitted(saved: SavedModel, objects: list[Any]) -> Fitted:
    schema, classes = saved.schema, len(saved.schema.classes)
    stages = [replace(s, transformer=objects[s.transformer]) for s in saved.preparation.transforms]
    preparation = replace(saved.preparation, transforms=stages)
    preparation.check(schema)
    if classes < 2 or len(saved.prior_shift or schema.classes) != classes or not schema.features:
        raise ValueError("its classes or its columns are incomplete")
    part = saved.model or LinearPart(saved.lines or [])
    model = part.model(Socket(classes, len(preparation.offset), objects))
    return Fitted(schema, preparation, model, saved.log_odds, saved.prior_shift)


def _notes(fitted: Fitted, objects: list[Any], bundle: Bundle | None) -> list[str]:
    model = fitted.model.model if isinstance(fitted.model, Widened) else fitted.model
    members = model.members if isinstance(model, OneVsRest) else [model]
    has_rows = any(isinstance(member, KernelModel) for member in members) or holds_rows(objects)
    said = {
        HOLDS_ROWS: has_rows,
        HOLDS_CODE: bundle and bundle.encoding == "pickle" and not has_rows,
        NEEDS_TRUST: bundle and bundle.needs_trust,
    }
    return [note for note, holds in said.items() if holds]
