"""The order in which each epoch visits the rows. Every learner gets the same."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np

from bakeoff.core.arrays import Ints, read_only
from bakeoff.core.options import Order

Seed: TypeAlias = tuple[int, ...]

# Each use of a seed draws from a stream of its own.
FOLDS, ROW_ORDER, LEARNER, DATA, SAMPLE, TEST = range(6)


def shuffler(seed: Seed, stream: int) -> np.random.RandomState:
    """NumPy keeps RandomState's output the same in every release, unlike Generator's."""
    return np.random.RandomState(np.random.PCG64((stream, *seed)))


class Orders(Sequence[Ints]):
    """Made on demand, so that memory does not grow with the epochs."""

    def __init__(self, rows: int, epochs: int, order: Order, seed: Seed) -> None:
        self.rows, self.epochs, self.order, self.seed = rows, epochs, order, seed
        self.epoch = -1
        self.latest = read_only(np.arange(rows))

    def __len__(self) -> int:
        return self.epochs

    def __iter__(self) -> Iterator[Ints]:
        return map(self.__getitem__, range(self.epochs))

    def __getitem__(self, epoch: int) -> Ints:  # type: ignore[override]
        wanted = {"fixed": -1, "shuffle-once": 0, "shuffle": epoch}[self.order]
        if wanted < self.epoch:
            self.epoch = -1
        while self.epoch < wanted:
            if self.epoch == -1:
                self.random = shuffler(self.seed, ROW_ORDER)
            self.latest = read_only(self.random.permutation(self.rows))
            self.epoch += 1
        return self.latest
