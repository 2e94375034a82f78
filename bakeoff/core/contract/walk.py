"""How `online` moves the weights through an epoch."""

import sys
from collections.abc import Callable, Generator
from typing import Any

import numpy as np

from bakeoff.core.contract.learner import PAUSE
from bakeoff.core.contract.models import ContractError
from bakeoff.core.numeric.arrays import Floats, Ints, Matrix, is_sparse, read_only
from bakeoff.core.numeric.kernels import blocks
from bakeoff.core.numeric.machine import is_compiling, machine_code
from bakeoff.core.numeric.reads import is_ours
from bakeoff.core.numeric.rows import add_row, dot, packed, row_at

MAX_DRAWS_PER_ROW = 100  # in one epoch of pick=random
NOT_COMPILED = "numba cannot compile its rule, which ran as plain Python"


def _loop_of(rule: Callable[..., float]) -> Callable[..., tuple[int, int]]:
    def visit(
        X: Matrix,
        y: Floats,
        rows: Ints,
        w: Floats,
        steps: Floats,
        most: int,
        always: bool,
        given: Any,
    ) -> tuple[int, int]:
        """Stops after `most` updates. Returns how many visits and updates it made."""
        updates = 0
        for position in range(len(rows)):
            i = row_at(rows, position, X, y)
            steps[position] = step = float(rule(dot(X, i, w), y[i], *given))
            if always or step != 0.0:
                add_row(w, step, X, i)
                updates += 1
                if updates == most:
                    return position + 1, updates
        return len(rows), updates

    return visit


class Walk:
    """The weights as a rule moves them."""

    def __init__(
        self,
        rule: Callable[..., float],
        arguments: tuple[Any, ...],
        X: Matrix,
        y: Floats,
        w: Floats,
        updates_left: int,
        always: bool,
    ) -> None:
        self.X, self.y = _sparse_rows(X) if is_sparse(X) else _fixed(X), _fixed(y)
        if self.X.ndim != 2 or self.y.shape != self.X.shape[:1]:
            raise ContractError(f"X of shape {self.X.shape} does not match y of {self.y.shape}")
        self.rows_of_X = packed(self.X) if is_sparse(X) else self.X
        self.w, self.updates_left = w, updates_left
        self.always, self.plain = bool(always), (_loop_of(rule), arguments)
        self.compiling, self.may_change = is_compiling(X), not is_ours(rule)
        self._choose_loop()

    def _choose_loop(self) -> None:
        compiled = self.compiling and self._compiled()
        self.loop, self.arguments = compiled or self.plain
        self.notes = NOT_COMPILED if self.compiling and not compiled else ()

    def _compiled(self) -> tuple[Callable[..., tuple[int, int]], tuple[Any, ...]] | None:
        loop, given = self.plain
        # In numba's whole numbers 2 ** -1 is 0, so they stay whole only if the rule needs that.
        floats = tuple(float(value) if type(value) is int else value for value in given)
        like = (self.rows_of_X, self.y, read_only(np.arange(0)), self.w, self.w, 0, True)
        for arguments in (floats, given):
            if code := machine_code(loop, (*like, arguments)):
                return code, arguments
        return None

    def refresh(self) -> None:
        """Between epochs a learner may change what its rule reads, such as a falling rate."""
        if self.may_change:
            self._choose_loop()

    def _run(self, rows: Ints, w: Floats, steps: Floats, most: int) -> tuple[int, int]:
        return self.loop(self.rows_of_X, self.y, rows, w, steps, most, self.always, self.arguments)

    def _visit(self, rows: Ints, steps: Floats, most: int = sys.maxsize) -> int:
        visits, updates = self._run(rows, self.w, steps, min(most, self.updates_left))
        self.updates_left -= updates
        return visits

    def in_order(self, rows: Ints, shared: bool) -> Generator[Any, None, Floats]:
        """The step of each visit. Shared rows go a block at a time, each class taking its turn."""
        steps, visits = np.empty(len(rows)), 0
        cells_a_row = self.X.size // max(len(self.y), 1)
        for block in blocks(len(rows), cells_a_row) if shared else [slice(None)]:
            if not self.updates_left:
                break
            if visits:
                yield PAUSE
            visits += self._visit(rows[block], steps[block])
        return steps[:visits]

    def at_random(self, rows: Ints, rng: np.random.Generator) -> tuple[Ints, Floats, bool]:
        """Up to one update a row: their rows and steps, and whether no row asks for another.

        The next mistake among random draws is a random mistake.
        """
        room, wanted, settled = np.empty(len(rows)), len(rows), False
        found, steps = [rows[:0]], [room[:0]]
        for _ in range(MAX_DRAWS_PER_ROW):
            if settled or not (wanted and self.updates_left):
                break
            drawn = rows[rng.integers(len(rows), size=len(rows))]
            visits = self._visit(drawn, room, wanted)
            updated = np.flatnonzero((room[:visits] != 0) | self.always)
            found.append(drawn[updated])
            steps.append(room[updated])
            wanted -= len(updated)
            settled = not len(updated) and not self._run(rows, self.w.copy(), room, 1)[1]
        return np.concatenate(found), np.concatenate(steps), settled


def _fixed(values: Any) -> Any:
    """In the one form for which the loop is compiled."""
    return read_only(np.ascontiguousarray(values, dtype=np.float64).view())


def _sparse_rows(X: Any) -> Any:
    return X.tocsr().astype(np.float64, copy=False)
