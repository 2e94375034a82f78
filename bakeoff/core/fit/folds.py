"""One split's rows, prepared for a learner."""

import numpy as np
from msgspec import Struct

from bakeoff.core.data.dataset import Dataset, Schema
from bakeoff.core.fit.preparation import Preparation, category_counts, prepare
from bakeoff.core.numeric.arrays import Floats, Ints, read_only
from bakeoff.core.results.options import Options


class Fold(Struct):
    schema: Schema
    preparation: Preparation
    X: Floats
    y: Ints
    X_test: Floats
    y_test: Ints

    @property
    def classes(self) -> int:
        return len(self.schema.classes)


def make_fold(train: Dataset, test: Dataset | None, options: Options, *, spare: bool) -> Fold:
    """`spare` says that `train` is a copy, which may be scaled in place."""
    preparation, inputs = prepare(train.X, category_counts(train.schema.features), options.scale)
    X = preparation.scale(inputs, in_place=spare or inputs is not train.X)
    X = X if spare or X is not train.X else X.view()  # the caller's own array stays writable
    X_test, y_test = (preparation.apply(test.X), test.y) if test else (np.empty(0), train.y[:0])
    return Fold(train.schema, preparation, read_only(X), train.y, read_only(X_test), y_test)


def whole_fold(data: Dataset, options: Options) -> Fold:
    """All rows train."""
    return make_fold(data, None, options, spare=False)
