"""`--explain`: what the model loses on test rows when one source column is shuffled."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from bakeoff.core.data.dataset import Dataset
from bakeoff.core.fit.fitted import Fitted
from bakeoff.core.numeric.arrays import Ints
from bakeoff.core.stats.criterion import Criterion
from bakeoff.core.study.scoring import merit

MOST_COLUMNS = 100
MOST_ROWS = 4_000
ROWS_WANTED, MOST_SHUFFLES = 1_000, 10  # few test rows are shuffled several times over


def columns_worth_trying(data: Dataset) -> list[int]:
    """All or, of very many, those whose means differ most between the classes."""
    X: Any = data.X
    if X.shape[1] <= MOST_COLUMNS:
        return list(range(X.shape[1]))
    some = data.take(_some(len(data.y), MOST_ROWS, np.random.default_rng(0)))
    X = np.nan_to_num(some.X) if isinstance(some.X, np.ndarray) else some.X
    mean = X.mean(axis=0)
    gaps = [np.mean(some.y == c) * (X[some.y == c].mean(axis=0) - mean) ** 2 for c in set(some.y)]
    apart = np.nan_to_num(sum(gaps) / ((X * X).mean(axis=0) - mean**2), posinf=0.0)
    # The codes of categories and texts have no mean, so such columns are always tried.
    apart[[f.text or f.categories is not None for f in data.schema.features]] = np.inf
    return sorted(np.argsort(-apart, kind="stable")[:MOST_COLUMNS].tolist())


def importance(
    fitted: Fitted, test: Dataset, columns: list[int], criterion: Criterion, seed: tuple[int, ...]
) -> dict[str, float]:
    """Empty if the metric is undefined on these rows."""
    random = np.random.default_rng(seed)
    test = test.take(_some(len(test.y), MOST_ROWS, random))
    rows = len(test.y)
    copies = min(MOST_SHUFFLES, math.ceil(ROWS_WANTED / rows))
    # The shuffles go to the model as one table: many models cost as much for one row as for many.
    stacked = test.take(np.tile(np.arange(rows), copies))
    order = np.concatenate([random.permutation(rows) for _ in range(copies)])

    def merit_on(X: Any) -> float:
        return merit(criterion, fitted, fitted.preparation.apply(replace(stacked, X=X)), stacked.y)

    if math.isnan(intact := merit_on(stacked.X)):
        return {}
    names = [feature.name for feature in test.schema.features]
    return {names[at]: intact - merit_on(_shuffled(stacked.X, at, order)) for at in columns}


def _shuffled(X: Any, column: int, order: Ints) -> Any:
    if isinstance(X, np.ndarray):
        changed = X.copy()
        changed[:, column] = X[order, column]
        return changed
    values = X[:, [column]].toarray().ravel()
    places = (np.arange(len(order)), np.full(len(order), column))
    return X + type(X)((values[order] - values, places), X.shape)


def _some(rows: int, most: int, random: np.random.Generator) -> Ints:
    return np.arange(rows) if rows <= most else np.sort(random.choice(rows, most, replace=False))
