"""What training saw of each feature, and whether a second table's columns fit it."""

import math

import numpy as np

from bakeoff.core.data.dataset import UNSEEN, Feature
from bakeoff.core.numeric.arrays import Floats

SAMPLE_ROWS = 10_000


def rough_range(numbers: Floats) -> tuple[float, float] | None:
    """Round figures on either side of the numbers. Neither is any row's value."""
    sample = numbers[:: 1 + len(numbers) // SAMPLE_ROWS]
    low, high = float(np.fmin.reduce(sample)), float(np.fmax.reduce(sample))
    if not 1e-300 < high - low < 1e300:
        return None
    digits = -math.floor(math.log10((high - low) / 2))
    step = 10.0**-digits
    return round(round(low, digits) - step, digits), round(round(high, digits) + step, digits)


def share_outside(feature: Feature, data: Floats) -> float:
    """Of the values that are not missing, the share unlike any in training; NaN if all are."""
    present = data[~np.isnan(data)]
    if not len(present):
        return math.nan
    if feature.span:
        return float(np.mean((present < feature.span[0]) | (present > feature.span[1])))
    return float(np.mean(present == UNSEEN)) if feature.categories else 0.0
