"""Models: callables from rows to scores, and how scores become classes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from bakeoff.core.numeric import kernels
from bakeoff.core.numeric.arrays import Floats, Ints, Matrix, is_sparse

Model: TypeAlias = Callable[[Any], Any]


class ContractError(Exception):
    """A learner broke the contract."""


class Linear:
    """The model `X @ weights + bias`. It copies its weights, so training may go on.

    For more than two classes, `weights` has a row a class and `bias` a number a class.
    """

    __slots__ = ("packed",)

    def __init__(self, weights: ArrayLike, bias: ArrayLike = 0.0) -> None:
        shape, biases = np.shape(weights), np.size(bias)
        self.packed: Floats  # the weights and then the bias: one line, or a line a class
        if len(shape) == 2 and (min(shape) > 1 or biases == shape[0] > 1):
            if biases not in (1, shape[0]):
                raise ContractError(f"Linear has {shape[0]} rows of weights, but {biases} biases")
            self.packed = np.empty((shape[0], shape[1] + 1))
            self.packed[:, :-1], self.packed[:, -1] = weights, np.ravel(bias)
        elif biases == 1:
            self.packed = np.concatenate((weights, bias), axis=None, dtype=np.float64)
        else:
            raise ContractError(f"one row of weights has one bias, not {biases}")

    @classmethod
    def of(cls, lines: Floats) -> "Linear":
        """From lines that each hold the weights and then the bias."""
        model = cls.__new__(cls)
        model.packed = (lines[0] if lines.shape[:-1] == (1,) else lines).copy()
        return model

    @property
    def weights(self) -> Floats:
        return self.packed[..., :-1]

    @property
    def bias(self) -> Any:
        return float(self.packed[-1]) if self.packed.ndim == 1 else self.packed[:, -1]

    def __call__(self, X: "ArrayLike | Matrix") -> Floats:
        sparse, width = is_sparse(X), self.packed.shape[-1] - 1
        rows: Any = X if sparse else np.array(X, dtype=np.float64, copy=None, order="C", ndmin=2)
        if rows.shape[1:] != (width,):
            raise ContractError(f"Linear has {width} weights, but X has {rows.shape[-1]} columns")
        if self.packed.ndim == 1:
            return kernels.score(rows, self.packed)
        if sparse:
            return np.asarray(rows @ self.weights.T + self.bias)
        scores = np.empty((len(self.packed), rows.shape[0]))
        for block in kernels.blocks(*rows.shape):  # the classes share a block while it is in cache
            for column, line in zip(scores, self.packed, strict=True):
                column[block] = kernels.score(rows[block], line)
        return scores.T

    def __repr__(self) -> str:
        return f"Linear({self.weights.tolist()}, {self.packed[..., -1].tolist()})"


class OneVsRest:
    """A model a class. The highest score wins."""

    def __init__(self, members: Sequence[Model]) -> None:
        self.members = members

    def __call__(self, X: Floats) -> Floats:
        return np.column_stack([scores_of(member, X, 2) for member in self.members])


def one_vs_rest(members: Sequence[Model]) -> Model:
    lines = [member.packed for member in members if type(member) is Linear]
    if len(lines) == len(members) and {line.shape for line in lines} == {lines[0].shape[-1:]}:
        return Linear.of(np.array(lines))
    return OneVsRest(members)


class OneVsOne:
    """A model a pair of classes (low, high). The most votes win."""

    def __init__(self, members: dict[tuple[int, int], Model], classes: int) -> None:
        self.members, self.classes = members, classes

    def __call__(self, X: Floats) -> Floats:
        votes = np.zeros((X.shape[0], self.classes))
        for (low, high), member in self.members.items():
            for_high = decide(member, X, 2)[0]
            votes[:, high] += for_high
            votes[:, low] += 1 - for_high
        return votes


class Predictor(ABC):
    """A model that names classes itself, as `predict` methods do, with or without scores."""

    has_scores = False
    lines: Floats | None = None  # its weights and bias, if they explain its answers

    @abstractmethod
    def classes_of(self, X: Floats) -> Ints: ...

    def probabilities(self, X: Floats) -> Floats | None:
        """A column a class, if the model has any."""
        return None

    def __call__(self, X: Floats) -> Any:
        return 2.0 * self.classes_of(X) - 1.0


class Widened(Predictor):
    """A model that was trained on some of the classes, as one that never picks the others."""

    def __init__(self, model: Model, present: Ints, classes: int) -> None:
        self.model, self.present, self.classes = model, present, classes
        self.has_scores = not isinstance(model, Predictor) or model.has_scores

    def classes_of(self, X: Floats) -> Ints:
        if len(self.present) == 1:
            return self.present.repeat(X.shape[0])
        return self.present[decide(self.model, X, len(self.present))[0]]

    def probabilities(self, X: Floats) -> Floats | None:
        known = self.model.probabilities(X) if isinstance(self.model, Predictor) else None
        if known is None:
            return None
        wide = np.zeros((X.shape[0], self.classes))
        wide[:, self.present] = known
        return wide

    def __call__(self, X: Floats) -> Floats:
        wide = np.full((X.shape[0], self.classes), -1e300)
        if len(self.present) > 1:
            known = scores_of(self.model, X, len(self.present))
            wide[:, self.present] = known if known.ndim == 2 else np.column_stack((-known, known))
        return wide


def scores_of(model: Model, X: Any, classes: int) -> Floats:
    """Checked scores: one a row for two classes, else a column a class."""
    if type(model) is Linear and classes == 2 and model.packed.ndim == 1:
        return model(X)
    answer = model(X)
    scores = np.asarray(answer)
    if scores.dtype.kind not in "fiu":
        found = "True/False" if scores.dtype.kind == "b" else type(answer).__name__
        raise ContractError(f"the model must return numbers (>= 0 is +1), not {found}")
    if classes == 2 and scores.shape == (X.shape[0], 2):
        # Between two columns a tie goes to the first, as it does between more.
        gap = scores[:, 1].astype(np.float64) - scores[:, 0]
        return np.where(gap == 0, -np.finfo(np.float64).tiny, gap)
    wanted = (X.shape[0],) if classes == 2 else (X.shape[0], classes)
    if scores.shape not in (wanted, (*wanted, 1)):
        raise ContractError(f"the model returned scores of shape {scores.shape}, not {wanted}")
    return scores.reshape(wanted).astype(np.float64, copy=False)


def decide(model: Model, X: Any, classes: int) -> tuple[Ints, Floats | None]:
    """Each row's class, and the scores where the model has any."""
    if isinstance(model, Predictor):
        return model.classes_of(X), scores_of(model, X, classes) if model.has_scores else None
    scores = scores_of(model, X, classes)
    predicted = (scores >= 0.0).astype(np.int64) if scores.ndim == 1 else scores.argmax(axis=1)
    return predicted, None if isinstance(model, OneVsOne) else scores


def lines_of(model: Model) -> Floats | None:
    """A linear model's weights and bias: one row, or a row a class. None for other models."""
    if isinstance(model, Linear):
        return np.atleast_2d(model.packed)
    if isinstance(model, Predictor):
        return model.lines
    if isinstance(model, OneVsRest):
        lines = [line for member in model.members if (line := lines_of(member)) is not None]
        return np.concatenate(lines) if len(lines) == len(model.members) else None
    return None
