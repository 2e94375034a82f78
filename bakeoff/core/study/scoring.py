"""One number for a model on some rows, for choices made inside a task."""

import math
from typing import Any

from bakeoff.core.contract.models import Predictor
from bakeoff.core.fit.fitted import Answers, Fitted
from bakeoff.core.numeric.arrays import Ints
from bakeoff.core.stats.criterion import Criterion
from bakeoff.core.stats.metrics import OF_SCORES


def merit(criterion: Criterion, fitted: Fitted, inputs: Any, y: Ints) -> float:
    """The metric, signed so that higher is better; NaN where it is undefined."""
    if isinstance(fitted.model, Predictor) and criterion.name not in OF_SCORES:
        said = Answers(fitted.model.classes_of(inputs), None)
    else:
        said = fitted.answers_to(inputs)
    classes = len(fitted.schema.classes)
    value = criterion.score(y, said.predicted, said.scores, said.probabilities, classes)
    return math.nan if value is None else criterion.sign * value
