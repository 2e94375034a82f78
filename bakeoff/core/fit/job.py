"""A loaded learner with all that one fit of it needs."""

import threading
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct

from bakeoff.core.contract.learner import Learner
from bakeoff.core.fit.folds import Fold
from bakeoff.core.fit.labels import labels_of
from bakeoff.core.fit.training import Training
from bakeoff.core.numeric.arrays import Ints
from bakeoff.core.numeric.orders import Orders, Seed
from bakeoff.core.results.options import Options


class Job(Struct):
    learner: Learner
    arguments: Mapping[str, Any]
    fold: Fold
    options: Options
    seed: Seed
    cancel: threading.Event | None = None
    prior_shift: list[float] | None = None  # see Fitted

    def orders(self) -> Orders:
        return Orders(len(self.fold.y), self.options.epochs, self.options.order, self.seed)

    def training(self, orders: Sequence[Ints]) -> Training:
        rows = self.fold.X, self.fold.y, self.fold.classes
        names = labels_of(self.fold.schema)
        return Training(self.learner, self.arguments, *rows, orders, self.seed, self.cancel, names)
