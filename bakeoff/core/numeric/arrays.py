"""The array types that the project passes around, and small helpers for them."""

import math
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Lines: TypeAlias = NDArray[np.int32 | np.int64] | range  # numbers of lines in a file
Bools: TypeAlias = NDArray[np.bool_]

Array = TypeVar("Array", bound=NDArray[Any])


def read_only(array: Array) -> Array:
    """Freeze an array, and return a view whose flag cannot be switched back."""
    array.flags.writeable = False
    return array.view()


def finite(value: float | np.floating[Any]) -> float | None:
    """The number, or None where JSON has none."""
    return float(value) if math.isfinite(value) else None


def finite_list(values: Floats) -> list[float | None]:
    return [value if math.isfinite(value) else None for value in values.tolist()]
