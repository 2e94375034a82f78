"""One split's rows, prepared for a learner."""

from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from bakeoff.core.data.dataset import Dataset, Schema
from bakeoff.core.fit.balancing import balanced_rows
from bakeoff.core.fit.preparation import Needs, Preparation, prepare
from bakeoff.core.numeric.arrays import Ints, read_only
from bakeoff.core.results.options import Options


class Fold(Struct):
    schema: Schema
    preparation: Preparation
    X: Any  # an array, a sparse matrix or a DataFrame, as the learner needs
    y: Ints
    X_test: Any
    y_test: Ints
    distinct: int | None = None  # where rows are repeated: how many come before the repeats

    @property
    def classes(self) -> int:
        return len(self.schema.classes)

    def balanced(self, most: int | None, seed: int) -> "Fold":
        """With rare training rows repeated."""
        rows, distinct = balanced_rows(self.y, self.X.size / len(self.y), most, seed)
        X = self.X.take(rows, axis=0) if hasattr(self.X, "take") else self.X[rows]
        return replace(self, X=_frozen(X), y=self.y[rows], distinct=distinct)


def make_fold(
    train: Dataset, test: Dataset | None, options: Options, needs: Needs, *, spare: bool
) -> Fold:
    """`spare` says that `train` is a copy, which may be scaled in place."""
    preparation, X = prepare(train, options, needs, spare=spare)
    if X is train.X and isinstance(X, np.ndarray) and not spare:
        X = X.view()  # the caller's own array stays writable
    X_test, y_test = (_frozen(preparation.apply(test)), test.y) if test else (None, train.y[:0])
    return Fold(train.schema, preparation, _frozen(X), train.y, X_test, y_test)


def whole_fold(data: Dataset, options: Options) -> Fold:
    """All rows train, as a dense array."""
    return make_fold(data, None, options, Needs(), spare=False)


def _frozen(X: Any) -> Any:
    return read_only(X) if isinstance(X, np.ndarray) else X
