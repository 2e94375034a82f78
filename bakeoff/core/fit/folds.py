"""One split's rows, prepared for training."""

import numpy as np
from msgspec import Struct

from bakeoff.core.data.dataset import Dataset
from bakeoff.core.fit.preparation import Preparation, category_counts, prepare
from bakeoff.core.numeric.arrays import Floats, Ints, read_only
from bakeoff.core.results.options import Scale


class Fold(Struct):
    X: Floats
    y: Ints
    X_test: Floats
    y_test: Ints
    classes: int
    preparation: Preparation


def make_fold(
    data: Dataset, scale: Scale, train: Ints, test: Ints, given: tuple[Floats, Ints] | None = None
) -> Fold:
    categories = category_counts(data.schema.features)
    preparation, inputs = prepare(data.X.take(train, axis=0), categories, scale)
    X_test, y_test = given or (data.X.take(test, axis=0), data.y[test])
    return Fold(
        read_only(preparation.scale(inputs, in_place=True)),
        data.y[train],
        read_only(preparation.apply(X_test)),
        y_test,
        len(data.schema.classes),
        preparation,
    )


def whole_fold(data: Dataset, scale: Scale) -> Fold:
    """All rows train."""
    return make_fold(data, scale, np.arange(len(data.y)), np.arange(0))
