"""Student's t distribution, since importing scipy would take a third of a small run."""

import numpy as np

from bakeoff.core.numeric.arrays import Floats

NODES = 256
SINES = np.sin((np.arange(NODES) + 0.5) * np.pi / (2 * NODES))


def tails(t: Floats, freedom: Floats) -> Floats:
    """The chance of a value beyond -t or t: Craig's integral, by the midpoint rule."""
    degrees = freedom[..., None]
    heights = np.exp(-degrees / 2 * np.log1p((t[..., None] / SINES) ** 2 / degrees))
    return np.asarray(heights.mean(axis=-1))


def critical(freedom: Floats, alpha: float) -> Floats:
    """The t whose tails hold `alpha`, by bisection. Degrees of freedom are 1 or more."""
    distinct, place = np.unique(freedom, return_inverse=True)
    t, stride = np.zeros(len(distinct)), 1 / alpha
    while (stride := stride / 2) > 1e-9:
        t += stride * (tails(t + stride, distinct) > alpha)
    return t[place]
