"""A trained linear model with its preparation, as JSON, and predictions from it."""

from typing import Literal

import numpy as np
from msgspec import Struct

from bakeoff.core.commands.session import Session
from bakeoff.core.contract.errors import InputError
from bakeoff.core.contract.models import Linear, decide
from bakeoff.core.data.conforming import conform
from bakeoff.core.data.dataset import Schema
from bakeoff.core.fit.preparation import Preparation, category_counts, input_names
from bakeoff.core.numeric.arrays import Floats, Ints
from bakeoff.core.results.document import FORMAT
from bakeoff.core.results.options import Options
from bakeoff.core.results.storage import read_json
from bakeoff.core.study.sources import open_table


class SavedModel(Struct, kw_only=True):
    format: int = FORMAT
    kind: Literal["model"] = "model"
    learner: str
    settings: Options
    schema: Schema
    preparation: Preparation
    lines: list[list[float]]  # weights, then bias, for prepared inputs: so predictions are exact

    def __post_init__(self) -> None:
        preparation, classes = self.preparation, len(self.schema.classes)
        width = len(input_names(self.schema.features))
        if (
            preparation.categories != category_counts(self.schema.features)
            or len(preparation.fill) != len(preparation.categories)
            or {len(preparation.offset), len(preparation.factor)} != {width}
            or {len(line) for line in self.lines} != {width + 1}
            or len(self.lines) not in ({1, 2} if classes == 2 else {classes})
        ):
            raise ValueError("its weights do not fit its columns and classes")


class Predictions(Struct):
    classes: tuple[str, ...]
    predicted: Ints
    scores: Floats  # with more than two classes, the winner's
    notes: list[str]


def predict(session: Session, model_path: str) -> Predictions:
    saved = read_json(model_path, SavedModel, "model")
    options = session.options
    table = open_table(options.data[0], options, session.registry, saved.schema)
    data = conform(table, saved.schema, options, labelled=False)
    X, notes = data.X, data.notes
    with np.errstate(all="ignore"):
        model, classes = Linear.of(np.array(saved.lines)), saved.schema.classes
        predicted, scores = decide(model, saved.preparation.apply(X), len(classes))
    assert scores is not None
    scores = scores if scores.ndim == 1 else scores.max(axis=1)
    if np.isnan(scores).any():
        raise InputError(f"row {np.isnan(scores).argmax() + 1} has numbers too large to score")
    return Predictions(classes, predicted, scores, notes)
