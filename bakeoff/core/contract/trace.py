"""The updates of one epoch of `online`, from which all its weights can be rebuilt."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from bakeoff.core.contract.learner import Update
from bakeoff.core.contract.models import Linear
from bakeoff.core.numeric.arrays import Floats, Ints, Matrix
from bakeoff.core.numeric.machine import compiled
from bakeoff.core.numeric.rows import add_row

UPDATES_AT_ONCE = 512
WEIGHTS_AT_ONCE = 1 << 20


class Trace:
    """Iterate over it for each `Update`. It does no work until it is read."""

    def __init__(self, X: Matrix, before: Linear, visited: Ints, steps: Floats, always: bool):
        self.before = before  # the weights at the start of the epoch
        self.visits = len(visited)
        self._X, self._visited, self._steps, self._always = X, visited, steps, always

    @cached_property
    def positions(self) -> Ints:
        """Which of the visits made an update."""
        return np.arange(self.visits) if self._always else np.flatnonzero(self._steps)

    @cached_property
    def rows(self) -> Ints:
        """Each update's row."""
        return self._visited[self.positions]

    @cached_property
    def steps(self) -> Floats:
        """What the rule returned for each update."""
        return self._steps[self.positions]

    def path(self) -> Iterator[Floats]:
        """The weights and bias after each update, as the lines of one array after another."""
        w = self.before.packed
        size = min(UPDATES_AT_ONCE, 1 + WEIGHTS_AT_ONCE // len(w))
        for start in range(0, len(self.rows), size):
            rows = self._X[self.rows[start : start + size]]
            rows = rows if isinstance(rows, np.ndarray) else rows.toarray()
            changes = np.empty((len(rows), len(w)))
            changes[:, -1] = self.steps[start : start + size]
            changes[:, :-1] = changes[:, -1:] * rows
            changes[0] += w
            lines = changes.cumsum(axis=0)
            w = lines[-1]
            yield lines

    def after(self, updates: int) -> Linear:
        """The weights after the first so many updates, without those between."""
        w = self.before.packed.copy()
        _add_rows(w, self.steps[:updates], self._X, self.rows[:updates])
        return Linear.of(w)

    def lifetimes(self) -> tuple[Floats, Ints]:
        """All the weights of the epoch, and how many of its visits ended with each."""
        weights = np.vstack((self.before.packed, *self.path()))
        return weights, np.diff(self.positions, prepend=0, append=self.visits)

    def __iter__(self) -> Iterator[Update]:
        weights = (w for lines in self.path() for w in lines)
        for i, w in zip(self.rows.tolist(), weights, strict=True):
            yield Update(i, Linear.of(w))


@compiled
def _add_rows(w: Floats, steps: Floats, X: Matrix, rows: Ints) -> None:
    for position in range(len(rows)):
        add_row(w, steps[position], X, rows[position])
