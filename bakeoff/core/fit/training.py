"""Drives a learner through its epochs, for two classes or many."""

import inspect
import itertools
import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from bakeoff.core.contract.learner import PAUSE, Learner, Step, Stop
from bakeoff.core.contract.models import ContractError, Model, OneVsOne, Widened, one_vs_rest
from bakeoff.core.numeric import kernels
from bakeoff.core.numeric.arrays import Floats, Ints, read_only
from bakeoff.core.numeric.orders import LEARNER, Seed

SPARE_YIELDS = 2  # a model before the first epoch, and one after the last


class Cancelled(BaseException):
    """The comparison was interrupted."""


class Feed:
    """The `epochs` that a learner iterates over. It counts how many were taken."""

    def __init__(self, orders: Sequence[Ints], subset: Ints | None) -> None:
        self.orders, self.subset, self.budget = orders, subset, len(orders)
        self.taken, self.ran_out = 0, False
        self.shared = False  # other classes' learners want each block of rows while it is in cache

    def __iter__(self) -> "Feed":
        return self

    def __next__(self) -> Ints:
        if self.taken == self.budget:
            self.ran_out = True
            raise StopIteration
        rows, self.taken = self.orders[self.taken], self.taken + 1
        if self.subset is None:
            return rows
        return np.searchsorted(self.subset, rows[np.isin(rows, self.subset)])


class Unit:
    """One call of a learner function: the whole job, or one class's share of it."""

    def __init__(
        self, training: "Training", X: Floats, y: Floats | Ints, subset: Ints | None = None
    ) -> None:
        self.y: Any = read_only(y)
        self.feed = Feed(training.orders, subset)
        self.step: Step | None = None
        self.stop: Stop | None = None
        self.fresh = False  # the step is from the latest epoch
        self.yields = 0
        learner, arguments = training.learner, dict(training.arguments)
        is_large = len(y) * X.shape[1] > kernels.BLOCK_CELLS
        self.feed.shared = training.classes > 2 and is_large and learner.pauses
        for name, parameter in learner.profile.parameters.items():
            if parameter.required and name not in arguments:
                raise ContractError(
                    f"{name} has no default; give it one, or set it as NAME:{name}=..."
                )
        if "rng" in learner.supplied:
            arguments["rng"] = np.random.default_rng((LEARNER, *training.seed))
        if "class_names" in learner.supplied:
            arguments["class_names"] = [training.names[c] for c in training.present.tolist()]
        self.source = learner.source
        made = learner.function(X, self.y, self.feed, **arguments)
        self.made: Iterator[Any] = made if isinstance(made, Iterator) else iter([made])

    def advance(self) -> bool:
        """Run on to the next yield. True means a pause: the epoch is not over."""
        self.fresh = False
        try:
            made = next(self.made)
        except StopIteration:
            if self.step is None:
                raise self._breach("the learner ended without yielding a model") from None
            one_shot = not self.feed.taken and self.yields == 1
            self.stop = "budget" if self.feed.ran_out else "fitted" if one_shot else "converged"
            return False
        if made is PAUSE:
            return True
        self.step, self.fresh = self._checked(made), True
        self.yields += 1
        self.stop = self.step.stop
        if self.yields > self.feed.budget + SPARE_YIELDS:
            raise self._breach("the learner yields more than once an epoch")
        if not self.feed.taken and self.yields == self.feed.budget > 1:
            self.stop = self.stop or "budget"
        return False

    def _checked(self, made: Any) -> Step:
        step = made if isinstance(made, Step) else Step(made)
        if not callable(step.model):
            found = type(step.model).__name__
            raise self._breach(f"yield a model such as Linear(w, b), or a Step, not {found}")
        if step.stop not in (None, "converged", "budget", "diverged", "fitted"):
            raise self._breach(f"stop is converged, budget, diverged or fitted, not {step.stop!r}")
        return step

    def _breach(self, message: str) -> ContractError:
        """Point at the line where the learner stands, or else at its definition."""
        frame = getattr(self.made, "gi_frame", None)
        if not inspect.isfunction(self.source):
            return ContractError(message)
        code = self.source.__code__
        line = frame.f_lineno if frame else code.co_firstlineno
        return ContractError(f"{message} ({os.path.basename(code.co_filename)}, line {line})")


class Training:
    """Iterate over it to train: it yields the model after each epoch."""

    def __init__(
        self,
        learner: Learner,
        arguments: Mapping[str, Any],
        X: Floats,
        y: Ints,
        classes: int,
        orders: Sequence[Ints],
        seed: Seed,
        cancel: threading.Event | None = None,
        names: Sequence[Any] = (),
    ) -> None:
        self.learner, self.arguments, self.orders, self.seed = learner, arguments, orders, seed
        self.X, self.y, self.classes, self.cancel = X, y, classes, cancel
        self.names = names or range(classes)  # the user's labels
        self.pairs: list[tuple[int, int]] = []
        self.present = np.arange(classes)  # the classes that a multiclass learner has seen
        self.units: list[Unit] = []
        self.steps: list[Step] = []  # each unit's latest
        self.seconds = 0.0  # in the learner; the clock stops between epochs

    def __iter__(self) -> Iterator[Model]:
        started = kernels.clock()
        self.units = self._divide()
        while running := [unit for unit in self.units if unit.stop is None]:
            for unit in self.units:
                unit.fresh = False
            while running:
                if self.cancel and self.cancel.is_set():
                    raise Cancelled
                running = [unit for unit in running if unit.advance()]
            self.seconds += kernels.clock() - started
            if any(unit.fresh for unit in self.units):
                yield self._model()
            started = kernels.clock()

    def _divide(self) -> list[Unit]:
        X, y, strategy = self.X, self.y, self.learner.profile.strategy
        if strategy == "multiclass":
            self.present = np.flatnonzero(np.bincount(y))
            return [Unit(self, X, self.present.searchsorted(y))]
        if self.classes == 2 or strategy == "one-vs-rest":
            positives = [1] if self.classes == 2 else range(self.classes)
            return [Unit(self, X, _signs(y, positive)) for positive in positives]
        self.pairs = list(itertools.combinations(np.unique(y).tolist(), 2))
        subsets = [np.flatnonzero(np.isin(y, pair)) for pair in self.pairs]
        return [
            Unit(self, _rows_of(X, rows), _signs(y[rows], high), rows)
            for rows, (_, high) in zip(subsets, self.pairs, strict=True)
        ]

    def _model(self) -> Model:
        self.steps = [unit.step for unit in self.units if unit.step]
        models = [step.model for step in self.steps]
        if self.pairs:
            return OneVsOne(dict(zip(self.pairs, models, strict=True)), self.classes)
        if len(self.present) < self.classes:
            return Widened(models[0], self.present, self.classes)
        return models[0] if len(models) == 1 else one_vs_rest(models)

    @property
    def epochs(self) -> int:
        return max(unit.feed.taken or unit.yields for unit in self.units)

    @property
    def stop(self) -> Stop:
        """Of several units' reasons, the least happy."""
        reasons = {unit.stop for unit in self.units}
        worst_first: tuple[Stop, ...] = ("diverged", "budget", "converged", "fitted")
        return next((reason for reason in worst_first if reason in reasons), "budget")

    def updates(self) -> int | None:
        """Made in the latest epoch."""
        counts = [unit.step.updates for unit in self.units if unit.step and unit.fresh]
        return None if None in counts else sum(int(count or 0) for count in counts)

    def loss(self, scores: Floats | None) -> float | None:
        """The mean of the units' losses, given the training rows' scores."""
        losses = []
        for column, (unit, step) in enumerate(zip(self.units, self.steps, strict=True)):
            if not callable(step.loss):
                losses.append(step.loss)
            elif scores is not None:
                own = scores if len(self.units) == 1 else scores[:, column]
                losses.append(step.loss(unit.y, own))
        if not losses or None in losses:
            return None
        return sum(float(loss or 0.0) for loss in losses) / len(losses)

    def untrained_loss(self) -> float | None:
        """The loss before training, which is known only where the loss is a function."""
        if not all(callable(step.loss) for step in self.steps):
            return None
        shape = len(self.y) if self.classes == 2 else (len(self.y), self.classes)
        candidates = [self.loss(np.zeros(shape))]
        if start := self.start():
            candidates.append(self.loss(start(self.X)))
        return max(loss or 0.0 for loss in candidates) or None

    def start(self) -> Model | None:
        """The model before training; None if its weights are zero, or unknown."""
        starts = [step.start for step in self.steps if step.start]
        if len(starts) < len(self.units) or not any(start.packed.any() for start in starts):
            return None
        return starts[0] if len(starts) == 1 else one_vs_rest(starts)

    def notes(self) -> list[str]:
        said = [[step.notes] if isinstance(step.notes, str) else step.notes for step in self.steps]
        shared = [str(note) for note in said[0] if all(note in notes for notes in said)]
        return [note for note in shared if note] + [
            f"model {number} of {len(said)}: {note}"
            for number, notes in enumerate(said, 1)
            for note in notes
            if str(note) not in shared
        ]

    def history(self, curve: str) -> Floats | None:
        """A curve that the units recorded themselves: updates add up, and losses average."""
        lists = [(step.history or {}).get(curve, ()) for step in self.steps]
        if not all(len(values) for values in lists):
            return None
        longest = max(map(len, lists))
        table = np.zeros((len(lists), longest))
        for row, values in zip(table, lists, strict=True):
            row[:] = 0 if curve == "updates" else values[-1]
            row[: len(values)] = values
        whole: Floats = table.sum(axis=0) if curve == "updates" else table.mean(axis=0)
        return whole


def _rows_of(X: Any, rows: Ints) -> Any:
    return read_only(X[rows]) if isinstance(X, np.ndarray) else X[rows]


def _signs(y: Ints, positive: int) -> Floats:
    signs: Floats = (y == positive) * 2.0
    signs -= 1.0
    return signs
