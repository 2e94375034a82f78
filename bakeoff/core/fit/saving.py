"""A fitted model as a file."""

from typing import Literal

import numpy as np
from msgspec import Struct

from bakeoff.core.contract.models import Linear, lines_of
from bakeoff.core.data.dataset import Schema
from bakeoff.core.fit.encoding import category_counts, input_names
from bakeoff.core.fit.fitted import Fitted
from bakeoff.core.fit.preparation import Preparation
from bakeoff.core.results.document import FORMAT
from bakeoff.core.results.options import Options
from bakeoff.core.results.storage import read_json, to_json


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


def model_file(fitted: Fitted, learner: str, options: Options) -> bytes | None:
    """None for a model that is not linear."""
    if (lines := lines_of(fitted.model)) is None:
        return None
    saved = SavedModel(
        learner=learner,
        settings=options,
        schema=fitted.schema,
        preparation=fitted.preparation,
        lines=lines.tolist(),
    )
    return to_json(saved).encode()


def read_model(path: str) -> Fitted:
    saved = read_json(path, SavedModel, "model")
    return Fitted(saved.schema, saved.preparation, Linear.of(np.array(saved.lines)))


def disclosures(fitted: Fitted) -> list[str]:
    """What its owner should know before passing the file on."""
    return []
