"""Named checks of the learner contract, for `bakeoff check` and for an author's own tests."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
from msgspec import Struct

from bakeoff.core.contract.learner import Learner
from bakeoff.core.contract.models import Model, decide
from bakeoff.core.fit.training import Training
from bakeoff.core.numeric.arrays import Floats, Ints, read_only
from bakeoff.core.numeric.orders import Orders
from bakeoff.core.registry.loading import as_learner
from bakeoff.core.registry.plain_classes import seeded

ROWS, EPOCHS = 80, 30
WIDTHS = (1, 2, 5, 12)
GOOD_ENOUGH = 0.9


class Subject(Struct):
    learner: Learner
    arguments: Mapping[str, Any]

    def models(self, X: Floats, y: Ints, epochs: int = EPOCHS) -> Iterator[Model]:
        orders, classes = Orders(len(X), epochs, "shuffle", (0,)), int(y.max()) + 1
        return iter(Training(self.learner, self.arguments, X, y, classes, orders, (0,)))

    def fitted(self, X: Floats, y: Ints) -> Model:
        with seeded(0):
            *_, last = self.models(X, y)
        return last


def learns_separable_data(subject: Subject) -> None:
    for width in WIDTHS:
        _require_learning(subject, *_clusters(width, 3.0), f"with {width} feature(s)")


def repeats_under_one_seed(subject: Subject) -> None:
    X, y = _clusters(3, 0.5)
    first, second = (_answers(subject.fitted(X, y), X) for _ in range(2))
    _require(
        np.array_equal(first, second, equal_nan=True),
        "two runs with one seed gave different scores; declare a keyword `rng` and draw from it, "
        "and keep nothing from one call to the next",
    )


def leaves_its_inputs_alone(subject: Subject) -> None:
    X, y = _clusters(3, 0.5)
    before = X.copy()
    _answers(subject.fitted(X, y), X)
    _require(np.array_equal(X, before), "it changed X; work on a copy")


def yields_snapshots(subject: Subject) -> None:
    X, y = _clusters(3, 0.5)
    seen = [(model, _answers(model, X).copy()) for model in subject.models(X, y, epochs=5)]
    for epoch, (model, then) in enumerate(seen, 1):
        _require(
            np.allclose(_answers(model, X), then, equal_nan=True),
            f"the model of epoch {epoch} changed as training went on; give each model its own "
            "copy of the weights, as Linear(w, b) does",
        )


def scores_one_row_and_many(subject: Subject) -> None:
    X, y = _clusters(3, 0.5)
    model = subject.fitted(X, y)
    singly = np.concatenate([_answers(model, X[i : i + 1]) for i in range(10)])
    _require(
        np.allclose(singly, _answers(model, X)[:10], equal_nan=True),
        "a row's score depends on the rows beside it; score each row by itself",
    )


def copes_with_a_constant_column(subject: Subject) -> None:
    X, y = _clusters(2, 3.0)
    padded = read_only(np.column_stack((X, np.zeros(len(X)))))
    _require_learning(subject, padded, y, "with a column of zeros")


def learns_three_classes(subject: Subject) -> None:
    y = np.arange(ROWS) % 3
    X = 3.0 * np.eye(3)[y] - 1.0 + np.random.RandomState(0).uniform(-0.5, 0.5, (ROWS, 3))
    _require_learning(subject, read_only(X), y, "with three classes")


CHECKS = (
    learns_separable_data,
    learns_three_classes,
    repeats_under_one_seed,
    leaves_its_inputs_alone,
    yields_snapshots,
    scores_one_row_and_many,
    copes_with_a_constant_column,
)


class Check(Struct):
    """Call it: it raises AssertionError, or the learner's own error, if the check fails."""

    function: Callable[[Subject], None]
    subject: Subject

    def __call__(self) -> None:
        with np.errstate(all="ignore"):
            self.function(self.subject)

    def __str__(self) -> str:
        return self.function.__name__


def checks(learner: Any, /, **parameters: Any) -> list[Check]:
    """Every check, for a `@learner` function, a fit/predict class or an estimator."""
    return [Check(function, Subject(as_learner(learner), parameters)) for function in CHECKS]


def _clusters(width: int, distance: float) -> tuple[Floats, Ints]:
    """Two clouds, each `distance` from the middle; at 3 a line separates them easily."""
    random = np.random.RandomState(width)
    y, direction = np.arange(ROWS) % 2, random.choice((-1.0, 1.0), width) / width**0.5
    X = random.uniform(-1, 1, (ROWS, width)) + np.outer(2 * y - 1, distance * direction)
    return read_only((X - X.mean(axis=0)) / X.std(axis=0)), y


def _answers(model: Model, X: Floats, classes: int = 2) -> Floats:
    predicted, scores = decide(model, X, classes)
    return predicted.astype(np.float64) if scores is None else scores


def _require_learning(subject: Subject, X: Floats, y: Ints, where: str) -> None:
    model, classes = subject.fitted(X, y), int(y.max()) + 1
    _require(
        bool(np.isfinite(_answers(model, X, classes)).all()),
        f"{where}, its scores are NaN or infinite; look for a division by 0 or too large a rate",
    )
    right = float((decide(model, X, classes)[0] == y).mean())
    _require(
        right >= GOOD_ENOUGH or subject.learner.profile.featureless,
        f"{where}, it got {right:.0%} of easily separable rows right after {EPOCHS} epochs; "
        "check the sign and the size of the update",
    )


def _require(holds: bool, complaint: str) -> None:
    if not holds:
        raise AssertionError(complaint)
