"""What the result says about a dataset."""

import math
from typing import Any

import numpy as np
from msgspec.structs import replace

from bakeoff.core.data.dataset import Dataset
from bakeoff.core.fit.encoding import input_names, stays_sparse
from bakeoff.core.fit.folds import whole_fold
from bakeoff.core.numeric.arrays import Floats, finite
from bakeoff.core.numeric.columns import column_means, column_range, gap_counts
from bakeoff.core.results.document import ColumnSummary, DataSummary
from bakeoff.core.results.options import Options
from bakeoff.core.stats import separability

IMBALANCED = 2.25  # the largest class over the smallest


def summarise(data: Dataset, own: bool = False) -> DataSummary:
    schema = data.schema
    sizes = np.bincount(data.y, minlength=len(schema.classes))
    return DataSummary(
        name=data.name,
        rows=len(data.y),
        target=schema.target,
        features=[feature.name for feature in schema.features],
        classes=dict(zip(schema.classes, sizes.tolist(), strict=True)),
        dropped=data.dropped,
        inputs=input_names(schema.features) + [f.name for f in schema.features if f.text],
        columns=[_rounded(column) if own else column for column in exact_columns(data)],
        reading=data.reading,
        notes=list(data.notes),
        own=own,
        label_by_place=data.label_by_place,
        sha256=data.digest,
        imbalanced=bool(sizes.max() >= IMBALANCED * sizes.min()),
    )


def exact_columns(data: Dataset) -> list[ColumnSummary]:
    X = data.X
    if isinstance(X, np.ndarray):
        figures, gaps = np.array([*column_range(X), column_means(X)]), gap_counts(X).tolist()
    else:
        figures = np.vstack([X.min(axis=0).toarray(), X.max(axis=0).toarray(), X.mean(axis=0)])
        gaps = [0] * X.shape[1]
    columns = []
    for feature, missing, numbers in zip(
        data.schema.features, gaps, figures.T.tolist(), strict=True
    ):
        is_numeric = feature.categories is None and not feature.text
        low, high, mean = (finite(number) if is_numeric else None for number in numbers)
        columns.append(
            ColumnSummary(
                name=feature.name,
                missing=missing,
                categories=None if is_numeric else list(feature.categories or ()),
                minimum=low,
                mean=mean,
                maximum=high,
            )
        )
    return columns


def _rounded(column: ColumnSummary) -> ColumnSummary:
    """Outwards, to about a tenth of its range: the largest value is some row's own."""
    low, high = column.minimum, column.maximum
    if low is None or high is None or not 1e-300 < high - low < 1e300:
        return column
    digits = -math.floor(math.log10(high - low)) + 1
    step = 10.0**-digits
    low, high = (
        round(pick(round(end / step, 9)) * step, digits)
        for pick, end in ((math.floor, low), (math.ceil, high))
    )
    return replace(column, minimum=low, maximum=high)


def add_separability(summary: DataSummary, data: Dataset, options: Options | None) -> Floats | None:
    """With `options`, for the rows as they are trained on. Returns dense, unscaled inputs."""
    if len(summary.classes) != 2 or stays_sparse(data):
        return None
    inputs: Any = data.X
    trained_on = inputs
    if options or not separability.is_too_large(inputs):
        fold = whole_fold(data, options or Options(scale="none"))
        inputs, trained_on = fold.preparation.unscaled(data), fold.X
    separability.examine(summary, inputs, trained_on, data.y)
    found: Floats = inputs
    return found
