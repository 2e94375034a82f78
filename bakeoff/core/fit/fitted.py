"""A trained model with its preparation: what is scored, what is saved, and what predicts."""

from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple

from bakeoff.core.contract.models import Model, Predictor, decide, lines_of
from bakeoff.core.data.dataset import Dataset, Schema
from bakeoff.core.fit.preparation import Preparation
from bakeoff.core.numeric.arrays import Floats, Ints


class Answers(Struct):
    """A model's answers on some rows."""

    predicted: Ints
    scores: Floats | None  # of two classes, one a row; else a column a class
    probabilities: Floats | None = None  # a column a class

    @property
    def finite(self) -> bool:
        return self.scores is None or bool(np.isfinite(self.scores).all())

    def first(self, rows: int | None) -> "Answers":
        return Answers(*(None if part is None else part[:rows] for part in astuple(self)))  # type: ignore[arg-type]


class Fitted(Struct):
    schema: Schema
    preparation: Preparation
    model: Model
    log_odds: bool = (
        False  # the scores are log-odds: of the second class, or of each against the rest
    )
    # After balanced training: each class's real share of the rows over the share it trained with.
    prior_shift: list[float] | None = None

    def answers(self, data: Dataset) -> Answers:
        with np.errstate(all="ignore"):
            return self.answers_to(self.preparation.apply(data))

    def answers_to(self, inputs: Any) -> Answers:
        """For rows that are prepared already."""
        answers = Answers(*decide(self.model, inputs, len(self.schema.classes)))
        answers.probabilities = self.probabilities(inputs, answers.scores)
        return answers

    def probabilities(self, inputs: Any, scores: Floats | None) -> Floats | None:
        """For data in which the classes have their real shares."""
        chances = self.model.probabilities(inputs) if isinstance(self.model, Predictor) else None
        if chances is None and self.log_odds and scores is not None:
            columns = scores if scores.ndim == 2 else np.column_stack((-scores, scores))
            logs = -np.logaddexp(0.0, -columns)
            chances = np.exp(logs - logs.max(axis=1, keepdims=True))
        elif chances is None or self.prior_shift is None:
            return chances
        shifted: Floats = chances * (self.prior_shift or 1.0)
        shifted /= shifted.sum(axis=1, keepdims=True)
        return shifted

    def own_lines(self) -> Floats | None:
        """A linear model's weights and bias in the data's own units: one line, or one a class."""
        lines = lines_of(self.model)
        return None if lines is None else self.preparation.in_own_units(lines)
