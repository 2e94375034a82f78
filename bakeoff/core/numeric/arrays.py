"""The array types that the project passes around, and small helpers for them."""

import math
import sys
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    Sparse: TypeAlias = csr_array
else:
    Sparse = Any  # importing SciPy takes longer than a small comparison

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Matrix: TypeAlias = Floats | Sparse  # a row an example
Lines: TypeAlias = NDArray[np.int32 | np.int64] | range  # numbers of lines in a file
Bools: TypeAlias = NDArray[np.bool_]

Array = TypeVar("Array", bound=NDArray[Any])


def is_sparse(X: object) -> bool:
    """Whether it is one of SciPy's sparse matrices, which none is until SciPy is imported."""
    if isinstance(X, np.ndarray):
        return False
    issparse = getattr(sys.modules.get("scipy.sparse"), "issparse", None)
    return bool(issparse and issparse(X))


def read_only(array: Array) -> Array:
    """Freeze an array, and return a view whose flag cannot be switched back."""
    array.flags.writeable = False
    return array.view()


def finite(value: float | np.floating[Any]) -> float | None:
    """The number, or None where JSON has none."""
    return float(value) if math.isfinite(value) else None


def finite_list(values: Floats) -> list[float | None]:
    return [value if math.isfinite(value) else None for value in values.tolist()]
