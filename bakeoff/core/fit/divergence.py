"""Reads a loss curve: training has settled, or is running away long before any overflow."""

import math
from collections.abc import Sequence
from itertools import pairwise

EXPLODED = 1000  # times the untrained loss, at any epoch
RUINED = 10  # times the untrained loss, at the end
STREAK = 6  # epochs that must rise ever faster; noise almost never does


def has_exploded(losses: Sequence[float], untrained: float | None) -> bool:
    """Whether training should stop now."""
    if not math.isfinite(losses[-1]):
        return True
    if untrained is not None:
        return losses[-1] > EXPLODED * untrained
    # With no untrained loss to go by, one jump may be noise: ask for steady growth too.
    return losses[-1] > EXPLODED * losses[0] > 0 and _accelerates(losses[-4:])


def ended_diverging(losses: Sequence[float], untrained: float | None) -> bool:
    """Whether training that ran to its end was on its way up."""
    if has_exploded(losses, untrained) or (untrained and losses[-1] > RUINED * untrained):
        return True
    start = losses[0] if untrained is None else untrained
    return losses[-1] > start and _accelerates(losses[-STREAK:])


def has_settled(losses: Sequence[float], tol: float | None) -> bool:
    return tol is not None and len(losses) > 1 and abs(losses[-1] - losses[-2]) <= tol


def _accelerates(losses: Sequence[float]) -> bool:
    rises = [after - before for before, after in pairwise(losses)]
    steady = all(later >= 0.999 * earlier for earlier, later in pairwise(rises))
    return len(rises) >= 3 and rises[0] > 0 and steady


def describe(losses: Sequence[float], untrained: float | None, epoch: int) -> str:
    if not losses or not math.isfinite(losses[-1]):
        return f"diverged at epoch {epoch}: its numbers are no longer finite (NaN or overflow)"
    start = losses[0] if untrained is None else untrained
    return f"diverged at epoch {epoch}: the loss rose from {start:.3g} to {losses[-1]:.3g}"
