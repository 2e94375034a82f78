"""Finds the first step at which a submission parts from the reference, on one dataset."""

import bisect
from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np
from msgspec import Struct

from bakeoff.core.contract.models import lines_of
from bakeoff.core.contract.parameters import RATE_NAMES
from bakeoff.core.fit.job import Job
from bakeoff.core.grade.observing import Observation, Observer
from bakeoff.core.numeric.arrays import Floats, Ints
from bakeoff.core.results.grades import Position

ROWS_SCANNED = 300  # one by one; beyond them, by bisection
NEAR_ZERO = 1e-10  # of the sizes of the terms in a score

Replay = Callable[[Sequence[Ints]], Observation]


class Mark(Struct):
    compared: str
    difference: Position | None = None
    expected: Floats | None = None
    actual: Floats | None = None
    excused: bool = False  # the difference began at a tie that rounding may break either way
    visited: list[Ints] = []  # the epochs up to the row that differs


class Marker:
    def __init__(self, submission: Job, reference: Job) -> None:
        self.student, self.teacher = Observer(submission), Observer(reference)
        self.reference, self.X, self.orders = reference, reference.fold.X, list(reference.orders())

    def mark(self, *, locate: bool) -> Mark:
        """Without `locate`, the student's limit is not in epochs, so only the end is compared."""
        student = self.student
        seen = student.path(list(student.job.orders()))
        self._follow_reference()
        last = max(seen)
        exposed = "weights" if seen[last].weights is not None else "predictions"
        found = Mark(f"{exposed} {'after fit' if student.runs_own_epochs else 'after each epoch'}")
        if student.runs_own_epochs:
            seen = {len(self.orders): seen[last]}
        else:  # a submission that has stopped keeps its last weights
            seen |= dict.fromkeys(range(last + 1, len(self.orders) + 1), seen[last])
        epoch = next((e for e in sorted(seen) if not self._agrees(seen[e], e)), 0)
        if not epoch:
            return found
        for earlier in range(1, epoch) if student.runs_own_epochs and locate else ():
            seen[earlier] = student.after(self.orders[:earlier])
            if not self._agrees(seen[earlier], earlier):
                epoch = earlier
                break
        # A slip may show within the first epoch, and happen to be undone by its end.
        can_locate = locate and exposed == "weights"
        if can_locate and epoch > 1 and 1 in seen and self._locate(found, 1, seen[1]):
            return found
        found.difference = Position(epoch if locate else min(epoch, len(self.path)), None)
        found.expected, found.actual = self._expected(epoch), seen[epoch].weights
        if not can_locate or not self._locate(found, epoch, seen[epoch]):
            found.excused = self._had_tie(epoch)
        return found

    def _follow_reference(self) -> None:
        self.path: list[Floats] = []
        for model in self.reference.training(self.orders):
            lines = lines_of(model)
            assert lines is not None
            self.path.append(lines[0])

    def _expected(self, epoch: int) -> Floats:
        return self.path[min(epoch, len(self.path)) - 1]

    def _size(self, epoch: int) -> float:
        return float(np.abs(self.path[:epoch]).max())

    def _agrees(self, observed: Observation, epoch: int) -> bool:
        return observed.agrees(self._expected(epoch), self._size(epoch))

    def _locate(self, found: Mark, epoch: int, at_end: Observation) -> bool:
        """Replay both on ever longer prefixes of the epoch. False if that is not possible."""
        done, rows = self.orders[: epoch - 1], self.orders[epoch - 1]
        replay = self._faithful_replay(done, rows, at_end)
        if replay is None:
            return False
        # A pocket counts its errors on the rows that it is given, so both must get the same.
        teach = self.teacher.after if replay == self.student.after else self.teacher.after_visits
        size = self._size(epoch - 1) if done else 0.0

        def both(length: int) -> tuple[Floats | None, Observation]:
            orders = [*done, rows[:length]]
            expected = teach(orders).weights
            try:
                return expected, replay(orders)
            except Exception:  # such as returning from a clean first epoch with nothing yielded
                return expected, Observation(np.zeros_like(self.path[0]))

        def differ(length: int) -> bool:
            expected, observed = both(length)
            return not observed.agrees(expected, size)

        scanned = min(len(rows), ROWS_SCANNED)
        length = next(filter(differ, range(1, scanned + 1)), None) or bisect.bisect_left(
            range(len(rows) + 1), True, lo=scanned + 1, key=differ
        )
        if length > len(rows):
            return False
        found.expected, observed = both(length)
        found.difference, found.actual = (
            Position(epoch, int(rows[length - 1]) + 1),
            observed.weights,
        )
        found.visited, before = (
            [*done, rows[:length]],
            self.teacher.after([*done, rows[: length - 1]]).weights,
        )
        assert before is not None and found.expected is not None
        # At a tie one side updates and the other does not.
        one_stood = np.array_equal(before, found.expected) or observed.agrees(
            before, self._size(epoch)
        )
        row = rows[length - 1 : length]
        found.excused = self._had_tie(
            epoch, [*done, rows[: length - 1]], row if one_stood else row[:0]
        )
        return True

    def _faithful_replay(self, done: list[Ints], rows: Ints, at_end: Observation) -> Replay | None:
        student = self.student
        if not student.runs_own_epochs:
            ignores_order = False
            with suppress(Exception):
                stood_still = bool(done) and student.after(done).same_as(at_end)
                ignores_order = student.after([*done, rows[:0]]).same_as(at_end) and not stood_still
            if not ignores_order:
                return student.after
        with suppress(Exception):
            if student.after_visits([*done, rows]).same_as(at_end):
                return student.after_visits
        return None

    def _had_tie(self, epoch: int, orders: Sequence[Ints] = (), rows: Ints | None = None) -> bool:
        """Whether the reference met a score within rounding of 0, in inexact arithmetic.

        Given `rows`, only their scores under the latest weights count, unless the learner hides
        those weights as the pocket does: then a tie at any row and time may be the cause.
        """
        training = self.reference.training(orders or self.orders[:epoch])
        walked, hidden = [], False
        for model in training:
            if (trace := training.steps[0].trace) is None:
                walked += list(lines if (lines := lines_of(model)) is not None else ())
            for update in trace or ():
                walked.append(update.model.packed)
                hidden = hidden or update.kept is not None
        if not np.any(walked) or self._is_exact(walked):
            return False
        X, size = self.X, np.abs(walked).max()
        if rows is not None and not hidden:
            X, walked = X[rows], walked[-1:]
        slack = NEAR_ZERO * size * (np.abs(X).sum(axis=1) + 1)
        return any((np.abs(X @ w[:-1] + w[-1]) <= slack).any() for w in walked)

    def _is_exact(self, walked: list[Floats]) -> bool:
        """Short binary fractions add and multiply without rounding, in any order."""
        rates = [self.reference.arguments.get(name, 1.0) for name in RATE_NAMES]
        numbers = np.concatenate(
            (self.X, walked, [r for r in rates if isinstance(r, float)]), axis=None
        )
        return bool((numbers * 2**10 % 1 == 0).all() and np.abs(numbers).max() < 2**14)
