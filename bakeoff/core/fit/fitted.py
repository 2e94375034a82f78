"""A trained model with its preparation: what is scored, what is saved, and what predicts."""

from typing import Any

import numpy as np
from msgspec import Struct

from bakeoff.core.contract.models import Model, decide, lines_of
from bakeoff.core.data.dataset import Dataset, Schema
from bakeoff.core.fit.preparation import Preparation
from bakeoff.core.numeric.arrays import Floats, Ints


class Answers(Struct):
    """A model's answers on some rows."""

    predicted: Ints
    scores: Floats | None  # of two classes, one a row; else a column a class

    @property
    def finite(self) -> bool:
        return self.scores is None or bool(np.isfinite(self.scores).all())

    def error(self, y: Ints) -> float:
        return int(np.count_nonzero(self.predicted != y)) / len(y)


class Fitted(Struct):
    schema: Schema
    preparation: Preparation
    model: Model

    def answers(self, data: Dataset) -> Answers:
        with np.errstate(all="ignore"):
            return self.answers_to(self.preparation.apply(data.X))

    def answers_to(self, inputs: Any) -> Answers:
        """For rows that are prepared already."""
        return Answers(*decide(self.model, inputs, len(self.schema.classes)))

    def own_lines(self) -> Floats | None:
        """A linear model's weights and bias in the data's own units: one line, or one a class."""
        lines = lines_of(self.model)
        return None if lines is None else self.preparation.in_own_units(lines)
