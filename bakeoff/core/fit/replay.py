"""Shows a learner's weights within an epoch, by training it again on a part of that epoch."""

from collections.abc import Sequence

import numpy as np

from bakeoff.core.contract.models import Model, lines_of
from bakeoff.core.fit.job import Job
from bakeoff.core.numeric.arrays import Floats, Ints


def model_after(job: Job, orders: Sequence[Ints]) -> Model:
    *_, last = job.training(orders)
    return last


def weights_after(job: Job, orders: Sequence[Ints]) -> Floats | None:
    """The learner's weights and bias when given just these epochs; None if it has none."""
    lines = lines_of(model_after(job, orders))
    return None if lines is None else lines[0]


def first_weights(job: Job) -> Floats:
    """The weights after no row at all; zero for a learner that cannot cope with none."""
    try:
        weights = weights_after(job, [np.arange(0)])
    except Exception:
        weights = None
    is_usable = weights is not None and np.isfinite(weights).all()
    return weights if weights is not None and is_usable else np.zeros(job.fold.X.shape[1] + 1)
