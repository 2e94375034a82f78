"""What the linear learners share: their first weights and the range of a learning rate."""

from typing import Annotated, Literal, TypeAlias

import numpy as np

from bakeoff.core.contract.errors import InputError
from bakeoff.core.contract.parameters import Allowed
from bakeoff.core.numeric.arrays import Floats

Rate: TypeAlias = Annotated[float, Allowed("number", above=0)]
RateOrAuto: TypeAlias = Annotated[float | Literal["auto"], Allowed("number", ("auto",), above=0)]
Init: TypeAlias = Annotated[
    str | tuple[float, ...], Allowed("numbers", ("zeros", "uniform", "normal"))
]


def first_weights(init: Init, X: Floats, rng: np.random.Generator) -> Floats:
    """A weight a column, then the bias. `uniform` is on [0, 1); `normal` has s.d. 0.01."""
    size = X.shape[1] + 1
    if init == "zeros":
        return np.zeros(size)
    if isinstance(init, str):
        return np.array(rng.random(size) if init == "uniform" else rng.normal(0.0, 0.01, size))
    if len(init) != size:
        raise InputError(
            f"init has {len(init)} numbers, but the data needs {size}: the bias, then the weights"
        )
    return np.array([*init[1:], init[0]])


def squared_lengths(X: Floats) -> Floats:
    """|x|^2 of each row, with the bias's input of 1."""
    lengths: Floats = np.einsum("ij,ij->i", X, X) + 1.0
    return lengths
