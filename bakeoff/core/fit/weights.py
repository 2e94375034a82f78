"""What a result says of a linear model's weights."""

from typing import Any

import numpy as np

from bakeoff.core.contract.models import lines_of
from bakeoff.core.fit.fitted import Fitted
from bakeoff.core.numeric.arrays import finite_list
from bakeoff.core.results.document import Run

HEAVIEST_KEPT = 20
ROWS_SAMPLED = 2_000
MOST_SPARSE_WEIGHTS = 10_000


def record_weights(run: Run, fitted: Fitted) -> None:
    """All of them, unless they are of words, which differ by split, or of very wide sparse rows."""
    preparation = fitted.preparation
    is_wide = preparation.sparse and len(preparation.offset) > MOST_SPARSE_WEIGHTS
    if preparation.vocabularies or is_wide or (lines := fitted.own_lines()) is None:
        return
    biases, weights = finite_list(lines[:, -1]), [finite_list(line) for line in lines[:, :-1]]
    if len(lines) == 1:
        run.bias, run.weights = biases[0], [*weights[0]]
    else:
        run.bias, run.weights = biases, [*weights]


def heaviest(fitted: Fitted, X: Any) -> dict[str, float]:
    """The largest weights: for a step of one standard deviation or, on sparse rows, as they are."""
    if (lines := lines_of(fitted.model)) is None or fitted.preparation.needs.input == "table":
        return {}
    weights = lines[:, :-1]
    if not fitted.preparation.sparse:
        weights = weights * X[:: max(1, len(X) // ROWS_SAMPLED)].std(axis=0)
    flat = np.nan_to_num(weights.ravel(), posinf=0.0, neginf=0.0)
    names, classes = fitted.preparation.names(fitted.schema), fitted.schema.classes
    found = {}
    for place in np.argsort(-np.abs(flat), kind="stable")[:HEAVIEST_KEPT].tolist():
        line, at = divmod(place, len(names))
        if flat[place]:
            found[f"{names[at]} ({classes[line]})" if len(lines) > 1 else names[at]] = flat[
                place
            ].item()
    return found
