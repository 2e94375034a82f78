"""The learning rate that `eta=auto` stands for."""

import math
from collections.abc import Callable
from typing import Annotated, TypeAlias

import numpy as np

from bakeoff import Allowed, Floats, Matrix

RateOrAuto: TypeAlias = Annotated[
    float | str, Allowed("number", ("auto",), above=0, multiples=True)
]


def resolved(value: RateOrAuto, auto: Callable[[], float]) -> float:
    """A number as it is, and `auto`, `auto*10` or `auto/10` by what that function gives."""
    if not isinstance(value, str):
        return float(value)
    sign, number = value[4:5], float(value[5:] or 1)
    return auto() / number if sign == "/" else auto() * number


def safe_rate(X: Matrix, batch: int) -> float:
    """A rate at which no update of Adaline's, as a mean over `batch` rows, can overshoot."""
    lengths, (rows, width) = squared_lengths(X), X.shape
    if math.isinf(lengths.mean()):
        return math.nan  # reported as an overflow; a rate of 0 would learn nothing in silence
    if batch == rows > 1:
        return float(1 / lengths.mean())
    # Each update shakes the weights. With many rows, smaller steps get as far and shake less.
    share = min(0.1, max(500, 10 * width) / rows)
    return float(min(share * batch / lengths.mean(), 1 / lengths.max()))


def squared_lengths(X: Matrix) -> Floats:
    """|x|^2 of each row, with the bias's input of 1."""
    squares = np.einsum("ij,ij->i", X, X) if isinstance(X, np.ndarray) else X.power(2).sum(axis=1)
    return np.ravel(squares) + 1.0
