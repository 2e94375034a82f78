"""Shifts and scales inputs, dense or sparse: `(input - offset) * factor`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bakeoff.core.numeric import kernels
from bakeoff.core.numeric.arrays import Floats
from bakeoff.core.numeric.columns import scaling

Numbers = Sequence[float] | Floats


def scaling_of(inputs: Any, scale: str) -> tuple[Floats, Floats]:
    """Sparse inputs go by their largest magnitude: a standard deviation would inflate rare ones."""
    if isinstance(inputs, np.ndarray):
        return scaling(inputs, scale)
    width = inputs.shape[1]
    if scale == "none":
        return np.zeros(width), np.ones(width)
    largest = np.zeros(width)
    np.maximum.at(largest, inputs.indices, np.abs(inputs.data))
    usable = largest > np.finfo(np.float64).tiny
    return np.zeros(width), np.divide(1.0, largest, out=np.zeros(width), where=usable)


def rescales(offset: Numbers, factor: Numbers) -> bool:
    return any(offset) or list(factor).count(1.0) < len(factor)


def scaled(inputs: Any, offset: Numbers, factor: Numbers, *, in_place: bool = False) -> Any:
    if not rescales(offset, factor):
        return inputs
    offset, factor = np.asarray(offset), np.asarray(factor)
    if isinstance(inputs, np.ndarray):
        return kernels.rescale(
            inputs, offset, factor, inputs if in_place else np.empty(inputs.shape)
        )
    values = (inputs.data - offset[inputs.indices]) * factor[inputs.indices]
    return type(inputs)((values, inputs.indices, inputs.indptr), inputs.shape)
