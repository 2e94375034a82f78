"""Models: callables from rows to scores, and how scores become classes."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from bakeoff.core.numeric import kernels
from bakeoff.core.numeric.arrays import Floats, Ints

Model: TypeAlias = Callable[[Floats], Any]


class ContractError(Exception):
    """A learner broke the contract."""


class Linear:
    """The model `X @ weights + bias`. It copies its weights, so training may go on."""

    __slots__ = ("packed",)

    def __init__(self, weights: ArrayLike, bias: ArrayLike = 0.0) -> None:
        if np.size(bias) != 1:
            raise ContractError(f"the bias of Linear is one number, not {np.size(bias)}")
        self.packed: Floats = np.concatenate((weights, bias), axis=None, dtype=np.float64)

    @classmethod
    def of(cls, w: Floats) -> "Linear":
        """From one vector that holds the weights and then the bias."""
        model = cls.__new__(cls)
        model.packed = w.copy()
        return model

    @property
    def weights(self) -> Floats:
        return self.packed[:-1]

    @property
    def bias(self) -> float:
        return float(self.packed[-1])

    def __call__(self, X: ArrayLike) -> Floats:
        rows = np.array(X, dtype=np.float64, copy=None, order="C", ndmin=2)
        if rows.shape[1:] != (len(self.packed) - 1,):
            raise ContractError(
                f"Linear has {len(self.weights)} weights, but X has {rows.shape[-1]} columns"
            )
        return kernels.score(rows, self.packed)

    def __repr__(self) -> str:
        return f"Linear({self.weights.tolist()}, {self.bias})"


class OneVsRest:
    """A model a class. The highest score wins."""

    def __init__(self, members: Sequence[Model]) -> None:
        self.members = members

    def __call__(self, X: Floats) -> Floats:
        scores = np.empty((len(self.members), len(X)))
        # Linear members share each block while it is in the cache; others may remember `X`.
        linear = all(isinstance(member, Linear) for member in self.members)
        for block in kernels.blocks(*X.shape) if linear else [slice(None)]:
            for column, member in zip(scores, self.members, strict=True):
                column[block] = member(X[block]) if linear else scores_of(member, X, 2)
        return scores.T


class OneVsOne:
    """A model a pair of classes (low, high). The most votes win."""

    def __init__(self, members: dict[tuple[int, int], Model], classes: int) -> None:
        self.members, self.classes = members, classes

    def __call__(self, X: Floats) -> Floats:
        votes = np.zeros((len(X), self.classes))
        for (low, high), member in self.members.items():
            for_high = decide(member, X, 2)[0]
            votes[:, high] += for_high
            votes[:, low] += 1 - for_high
        return votes


class Predictor:
    """A model that names classes itself, as `predict` methods do, with or without scores."""

    def __init__(
        self, classes_of: Callable[[Floats], Ints], scores: Model | None, lines: Floats | None
    ) -> None:
        self.classes_of, self.scores, self.lines = classes_of, scores, lines

    def __call__(self, X: Floats) -> Any:
        return self.scores(X) if self.scores else 2.0 * self.classes_of(X) - 1.0


def widened(model: Model, present: Ints, classes: int) -> Predictor:
    """A model that was trained on some of the classes, as one that never picks the others."""

    def classes_of(X: Floats) -> Ints:
        return (
            present[decide(model, X, len(present))[0]]
            if len(present) > 1
            else present.repeat(len(X))
        )

    def scores(X: Floats) -> Floats:
        wide = np.full((len(X), classes), -1e300)
        if len(present) > 1:
            known = scores_of(model, X, len(present))
            wide[:, present] = known if known.ndim == 2 else np.column_stack((-known, known))
        return wide

    scoreless = isinstance(model, Predictor) and not model.scores
    return Predictor(classes_of, None if scoreless else scores, None)


def scores_of(model: Model, X: Floats, classes: int) -> Floats:
    """Checked scores: one a row for two classes, else a column a class."""
    if type(model) is Linear and classes == 2:
        return model(X)
    answer = model(X)
    scores = np.asarray(answer)
    if scores.dtype.kind not in "fiu":
        found = "True/False" if scores.dtype.kind == "b" else type(answer).__name__
        raise ContractError(f"the model must return numbers (>= 0 is +1), not {found}")
    if classes == 2 and scores.shape == (len(X), 2):
        # Between two columns a tie goes to the first, as it does between more.
        gap = scores[:, 1].astype(np.float64) - scores[:, 0]
        return np.where(gap == 0, -np.finfo(np.float64).tiny, gap)
    wanted = (len(X),) if classes == 2 else (len(X), classes)
    if scores.shape not in (wanted, (*wanted, 1)):
        raise ContractError(f"the model returned scores of shape {scores.shape}, not {wanted}")
    return scores.reshape(wanted).astype(np.float64, copy=False)


def decide(model: Model, X: Floats, classes: int) -> tuple[Ints, Floats | None]:
    """Each row's class, and the scores where the model has any."""
    if isinstance(model, Predictor):
        return model.classes_of(X), scores_of(model, X, classes) if model.scores else None
    scores = scores_of(model, X, classes)
    predicted = (scores >= 0.0).astype(np.int64) if scores.ndim == 1 else scores.argmax(axis=1)
    return predicted, None if isinstance(model, OneVsOne) else scores


def lines_of(model: Model) -> Floats | None:
    """A linear model's weights and bias: one row, or a row a class. None for other models."""
    if isinstance(model, Linear):
        return model.packed[np.newaxis]
    if isinstance(model, Predictor):
        return model.lines
    if isinstance(model, OneVsRest):
        lines = [line for member in model.members if (line := lines_of(member)) is not None]
        return np.concatenate(lines) if len(lines) == len(model.members) else None
    return None


def model_of(lines: Floats) -> Model:
    """The inverse of `lines_of`."""
    members = [Linear.of(line) for line in lines]
    return members[0] if len(members) == 1 else OneVsRest(members)
