"""What the result says about a dataset."""

import numpy as np

from bakeoff.core.data.dataset import Dataset
from bakeoff.core.fit.preparation import input_names
from bakeoff.core.numeric.arrays import finite
from bakeoff.core.numeric.columns import column_means, column_range, gap_counts
from bakeoff.core.results.document import ColumnSummary, DataSummary

IMBALANCED = 2.25  # the largest class over the smallest


def summarise(data: Dataset) -> DataSummary:
    schema = data.schema
    sizes = np.bincount(data.y, minlength=len(schema.classes))
    return DataSummary(
        name=data.name,
        rows=len(data.y),
        target=schema.target,
        features=[feature.name for feature in schema.features],
        classes=dict(zip(schema.classes, sizes.tolist(), strict=True)),
        dropped=data.dropped,
        inputs=input_names(schema.features),
        columns=_columns(data),
        reading=data.reading,
        notes=list(data.notes),
        sha256=data.digest,
        imbalanced=bool(sizes.max() >= IMBALANCED * sizes.min()),
    )


def _columns(data: Dataset) -> list[ColumnSummary]:
    figures = np.array([*column_range(data.X), column_means(data.X)])
    columns = []
    for feature, missing, (low, high, mean) in zip(
        data.schema.features, gap_counts(data.X).tolist(), figures.T, strict=True
    ):
        numeric = feature.categories is None
        columns.append(
            ColumnSummary(
                name=feature.name,
                missing=missing,
                categories=None if feature.categories is None else list(feature.categories),
                minimum=finite(low) if numeric else None,
                mean=finite(mean) if numeric else None,
                maximum=finite(high) if numeric else None,
            )
        )
    return columns
