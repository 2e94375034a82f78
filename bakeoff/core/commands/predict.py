"""`predict`: a saved model's answers for the rows of a file."""

import numpy as np
from msgspec import Struct

from bakeoff.core.commands.session import Session
from bakeoff.core.contract.errors import InputError
from bakeoff.core.data.conforming import conform
from bakeoff.core.fit.saving import read_model
from bakeoff.core.numeric.arrays import Floats, Ints
from bakeoff.core.study.sources import open_table


class Predictions(Struct):
    classes: tuple[str, ...]
    predicted: Ints
    scores: Floats  # with more than two classes, the winner's
    notes: list[str]


def predict(session: Session, model_path: str) -> Predictions:
    fitted, options = read_model(model_path), session.options
    table = open_table(options.data[0], options, session.registry, fitted.schema)
    data = conform(table, fitted.schema, options, labelled=False)
    answers = fitted.answers(data)
    assert answers.scores is not None
    scores = answers.scores if answers.scores.ndim == 1 else answers.scores.max(axis=1)
    if np.isnan(scores).any():
        raise InputError(f"row {np.isnan(scores).argmax() + 1} has numbers too large to score")
    return Predictions(fitted.schema.classes, answers.predicted, scores, data.notes)
