"""`predict`: a saved model's answers for the rows of a file."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from bakeoff.core.commands.session import Session
from bakeoff.core.contract.errors import InputError, counted
from bakeoff.core.data.conforming import cells_as_written, conform
from bakeoff.core.data.table import Table
from bakeoff.core.fit.fitted import Fitted
from bakeoff.core.fit.saving import read_model
from bakeoff.core.numeric.arrays import Floats, Ints
from bakeoff.core.registry.faults import Failure, guarded
from bakeoff.core.results.options import Options
from bakeoff.core.study.sources import open_table

BLANK = -1


class Predictions(Struct):
    """An entry for each row of the table. A row that holds no data has BLANK and NaN."""

    classes: tuple[str, ...]
    predicted: Ints
    scores: Floats  # with more than two classes, the winner's; NaN if the model has none
    probabilities: Floats | None
    notes: list[str]
    kept: dict[str, list[str]] = {}


def predict(
    session: Session, model_path: str, keep: Sequence[str] = (), trust: bool = False
) -> Predictions:
    fitted, options = read_model(model_path, trust), session.options
    reading = replace(options, categorical=tuple(keep))  # a large file keeps their spelling
    table = open_table(options.data[0], reading, session.registry, fitted.schema, every_row=True)
    kept = dict(cells_as_written(table, reference) for reference in keep)
    predictions = predictions_for(table, fitted, options)
    predictions.kept = kept
    return predictions


def predictions_for(table: Table, fitted: Fitted, options: Options) -> Predictions:
    data = conform(table, fitted.schema, options, labelled=False)
    rows, notes = np.delete(np.arange(len(table)), table.blank), data.notes
    if not len(rows):
        raise InputError(f"{table.name} has no rows of data")
    if table.blank:
        data = data.take(rows)
        notes = [*notes, f"No prediction for {counted(len(table.blank), 'row')} without data."]
    answers = guarded(fitted.answers, data, trusted=True)
    if isinstance(answers, Failure):
        raise InputError(f"the model failed on {table.name}: {answers.reason}")
    scores = answers.scores
    if scores is not None and scores.ndim == 2:
        scores = scores.max(axis=1)
    if scores is not None and np.isnan(scores).any():
        raise InputError(
            f"row {rows[np.isnan(scores).argmax()] + 1} has numbers too large to score"
        )

    def spread(values: Any, gap: float) -> Any:
        whole = np.full((len(table), *np.shape(values)[1:]), gap)
        whole[rows] = values
        return whole

    return Predictions(
        fitted.schema.classes,
        spread(answers.predicted, BLANK),
        spread(np.nan if scores is None else scores, np.nan),
        None if answers.probabilities is None else spread(answers.probabilities, np.nan),
        notes,
    )
