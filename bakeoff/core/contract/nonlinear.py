"""The built-in models other than `Linear`. Each is its fields: plain arrays, numbers and words.

`type(model)(**model.fields())` rebuilds one, also with lists in place of the arrays.
"""

import weakref
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from bakeoff.core.contract.models import Predictor
from bakeoff.core.numeric import kernels
from bakeoff.core.numeric.arrays import Floats, Ints

KernelName: TypeAlias = Literal["rbf", "polynomial", "poly", "linear"]

VOTERS_AT_ONCE = 2_048


class PlainModel:
    """Its public attributes are its constructor's arguments; only they are pickled or saved."""

    def fields(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(self.fields().values())


class ConstantModel(PlainModel, Predictor):
    """Answers with the class of the largest share. A tie goes to the last, as a score of 0 does."""

    has_scores = True

    def __init__(self, shares: ArrayLike, inputs: int) -> None:
        self.shares, self.inputs = np.asarray(shares, dtype=np.float64), int(inputs)
        classes = len(self.shares)
        self._answer = classes - 1 - self.shares[::-1].argmax()
        signs = np.where(np.arange(classes) == self._answer, 1.0, -1.0)
        self._scores = signs[1] if classes == 2 else signs

    @property
    def lines(self) -> Floats:  # type: ignore[override]
        return np.column_stack((np.zeros((self._scores.size, self.inputs)), np.ravel(self._scores)))

    def classes_of(self, X: Floats) -> Ints:
        return np.full(X.shape[0], self._answer)

    def probabilities(self, X: Floats) -> Floats:
        return np.tile(self.shares, (X.shape[0], 1))

    def __call__(self, X: Floats) -> Floats:
        return np.full((X.shape[0], *self._scores.shape), self._scores)


class KernelModel(PlainModel):
    """The score of x is `bias` plus the sum of coefficient * K(row, x) over the `support` rows."""

    def __init__(
        self,
        kernel: KernelName,
        gamma: float,
        degree: int,
        support: ArrayLike = (),
        coefficients: ArrayLike = (),
        bias: float = 0.0,
    ) -> None:
        self.kernel, self.gamma, self.degree = kernel, float(gamma), int(degree)
        self.support = np.asarray(support, dtype=np.float64)
        self.coefficients, self.bias = np.asarray(coefficients, dtype=np.float64), float(bias)
        self._known: tuple[weakref.ref[Floats], Floats] | None = None

    def similarity(self, A: Floats, B: Floats) -> Floats:
        """K(a, b) for each row of A and each of B."""
        if self.kernel == "rbf":
            A, B = A - B[0], B - B[0]  # far from 0, the squares below would swamp the distance
            squares = np.einsum("ij,ij->i", A, A)[:, np.newaxis] + np.einsum("ij,ij->i", B, B)
            closeness: Floats = np.exp(-self.gamma * np.maximum(squares - 2 * A @ B.T, 0.0))
            return closeness
        return A @ B.T if self.kernel == "linear" else (A @ B.T + 1.0) ** self.degree

    def fitted(self, X: Floats, coefficients: Floats, scores: Floats) -> Self:
        """This kernel with a coefficient for each row of X, whose scores are already known."""
        used = coefficients != 0
        settings = (self.kernel, self.gamma, self.degree)
        model = type(self)(*settings, X[used], coefficients[used], coefficients.sum())
        model._known = weakref.ref(X), scores.copy()
        return model

    def __call__(self, X: Floats) -> Floats:
        if self._known and self._known[0]() is X:
            return self._known[1]
        scores = np.full(X.shape[0], self.bias)
        for block in kernels.blocks(X.shape[0], len(self.support)) if len(self.support) else ():
            scores[block] += self.similarity(X[block], self.support) @ self.coefficients
        return scores


class VotedModel(PlainModel):
    """Each line of `voters` (weights, then the bias) gives its `votes` to +1 or to -1."""

    def __init__(self, voters: ArrayLike, votes: ArrayLike) -> None:
        self.voters = np.asarray(voters, dtype=np.float64)
        self.votes = np.asarray(votes, dtype=np.float64)
        # The training and test rows are scored after every epoch; only new voters need asking.
        self._tallies: list[tuple[weakref.ref[Floats], int, Floats]] = []

    def joined_by(self, voters: Floats, votes: ArrayLike) -> Self:
        larger = type(self)(np.vstack((self.voters, voters)), np.append(self.votes, votes))
        larger._tallies = self._tallies
        return larger

    def __call__(self, X: Floats) -> Floats:
        asked, tally = 0, np.zeros(X.shape[0])
        for rows, voters_asked, earlier in self._tallies:
            if rows() is X:
                asked, tally = voters_asked, earlier.copy()
        for first in range(asked, len(self.votes), VOTERS_AT_ONCE):
            some = slice(first, first + VOTERS_AT_ONCE)
            voters, votes = self.voters[some], self.votes[some]
            for block in kernels.blocks(X.shape[0], len(voters)):
                in_favour = X[block] @ voters[:, :-1].T >= -voters[:, -1]
                tally[block] += 2 * (in_favour @ votes) - votes.sum()
        if not X.flags.writeable:
            self._tallies = [*self._tallies[-1:], (weakref.ref(X), len(self.votes), tally.copy())]
        return tally
