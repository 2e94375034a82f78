"""The model that `bakeoff.train` and `bakeoff.load` give to Python callers."""

import os
import warnings
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from bakeoff.core.commands.predict import BLANK, Predictions, predictions_for
from bakeoff.core.commands.session import open_session
from bakeoff.core.commands.settings import make_options, normalised
from bakeoff.core.contract.errors import InputError, listed
from bakeoff.core.data.in_memory import table_from
from bakeoff.core.fit.fitted import Fitted
from bakeoff.core.fit.labels import labels_of
from bakeoff.core.fit.saving import SavedModel, disclosures, model_file, restored
from bakeoff.core.numeric.arrays import Floats
from bakeoff.core.results.options import Options
from bakeoff.core.results.overwriting import check_outputs, check_replaceable
from bakeoff.core.results.storage import read_json, write_atomically
from bakeoff.core.study.sources import open_table


class TrainedModel:
    """It takes new rows as a frame, an array, a sparse matrix or a path, and prepares them itself.

    Keywords such as `decimal=","` say how to read them, as the flags of `predict` do.
    """

    def __init__(self, fitted: Fitted, learner: str, options: Options) -> None:
        self.learner, self._fitted, self._options = learner, fitted, options
        self._inputs = [Path(path).resolve() for path in options.data]

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, trust: bool = False) -> Self:
        """A model that holds code loads only with `trust`."""
        saved = read_json(os.fspath(path), SavedModel, "model")
        return cls(restored(saved, os.fspath(path), trust), saved.learner, saved.settings)

    @property
    def classes(self) -> list[Any]:
        """In the order of the columns of `predict_proba`."""
        return labels_of(self._fitted.schema)

    @property
    def features(self) -> list[str]:
        """The columns that it reads."""
        return [feature.name for feature in self._fitted.schema.features]

    def predict(self, data: Any, **options: Any) -> NDArray[Any]:
        """A label for each row; None for a file's row that holds no data."""
        predicted = self._predictions(data, options).predicted
        labels = [*self.classes, None] if BLANK in predicted else self.classes
        return np.array(labels)[predicted]

    def predict_proba(self, data: Any, **options: Any) -> Floats:
        """A column for each of `classes`."""
        probabilities = self._predictions(data, options).probabilities
        if probabilities is None:
            raise InputError(f"{self.learner} gives no probabilities; logistic, for one, does")
        return probabilities

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Only `force` replaces a file that is no model. It warns of training rows or code."""
        check_outputs([Path(path)], self._inputs)
        check_replaceable(Path(path), "model", force)
        content = model_file(self._fitted, self.learner, self._options)
        write_atomically(Path(path), content)
        for note in disclosures(content):
            warnings.warn(note, stacklevel=2)

    def __repr__(self) -> str:
        schema = self._fitted.schema
        return (
            f"<model {self.learner}: predicts {schema.target} ({listed(schema.classes)}) "
            f"from {listed(self.features)}>"
        )

    def _predictions(self, data: Any, flags: dict[str, Any]) -> Predictions:
        if isinstance(data, str | os.PathLike):
            with open_session(flags) as session:
                name, options, like = str(os.fspath(data)), session.options, self._fitted.schema
                table = open_table(name, options, session.registry, like, every_row=True)
        else:
            table, options = table_from("data", data), make_options(normalised(flags, "option"))
        predictions = predictions_for(table, self._fitted, options)
        for note in predictions.notes:
            warnings.warn(note, stacklevel=3)
        return predictions
