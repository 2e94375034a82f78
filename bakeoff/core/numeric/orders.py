"""The order in which each epoch visits the rows. Every learner gets the same."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from typing import Literal, TypeAlias

import numpy as np

from bakeoff.core.numeric.arrays import Ints, read_only
from bakeoff.core.numeric.machine import compiled, compiling

Order: TypeAlias = Literal["shuffle", "shuffle-once", "fixed"]
Seed: TypeAlias = tuple[int, ...]

# Each use of a seed draws from a stream of its own.
FOLDS, ROW_ORDER, LEARNER, DATA = range(4)
ROWS_WORTH_COMPILING = 100_000


def permutations(rows: int, seed: Seed, stream: int) -> Iterator[Ints]:
    """Random orders without end.

    NumPy's shuffle is five times slower, and may change between releases; PCG64's bits may not.
    """
    bits = np.random.PCG64((stream, *seed))
    while True:
        order = np.empty(rows, dtype=np.int64)
        with compiling() if rows >= ROWS_WORTH_COMPILING else nullcontext():
            _fisher_yates(bits.random_raw((rows + 1) // 2).view(np.int64), order)
        yield order


@compiled
def _fisher_yates(draws: Ints, order: Ints) -> None:
    for i in range(len(order)):
        half = (draws[i >> 1] >> (32 * (i & 1))) & 0xFFFFFFFF
        j = (half * (i + 1)) >> 32
        order[i] = order[j]
        order[j] = i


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
                self.random = permutations(self.rows, self.seed, ROW_ORDER)
            self.latest = read_only(next(self.random))
            self.epoch += 1
        return self.latest
