"""Turns runs into the curves and histograms that the terminal and the figures both draw."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bakeoff.core.results.document import LearnerResult
from bakeoff.plugins.reports.section import Quantity, Section, values_of

Values: TypeAlias = NDArray[np.float64]
CurveName: TypeAlias = Literal["train_error", "test_error", "updates", "loss"]

CURVE_TITLES: dict[CurveName, str] = {
    "train_error": "Rows wrong at the end of each epoch",
    "updates": "Updates made during each epoch",
    "loss": "Loss at the end of each epoch",
}
PER_UPDATE_TITLE = "Training rows wrong after each update"
SHORT_RUN = 15  # epochs whose numbers are printed one by one
LEAST_SPAN = 0.15  # of an axis's top, so that jitter does not fill the plot
MOST_POINTS = 2000  # no drawing resolves more


class Curve(NamedTuple):
    steps: Values  # epochs or updates, from 1; 0 is the untrained model
    runs: Values  # [run][step]; NaN where a value was not finite

    @property
    def mean(self) -> Values:
        # Dividing first keeps the sum of diverged losses finite.
        mean: Values = (self.runs / len(self.runs)).sum(axis=0)
        return mean


class Distribution(NamedTuple):
    """One quantity of one learner, a value a run."""

    learner: str
    values: Values

    def histogram(self, most_bins: int) -> tuple[NDArray[np.intp], Values]:
        """Counts and edges. Counts of rows lie on a grid, so each bin spans whole steps of it."""
        gaps = np.diff(np.sort(self.values))
        step = min(gaps[gaps > 1e-12], default=1.0 if self.values[0] >= 1 else 0.01)
        places = np.rint((self.values - self.values.min()) / step).astype(np.int64)
        steps_a_bin = places.max() // most_bins + 1
        counts = np.bincount(places // steps_a_bin)
        return counts, self.values.min() + step * (np.arange(len(counts) + 1) * steps_a_bin - 0.5)


def epoch_curve(result: LearnerResult, name: CurveName) -> Curve | None:
    """None where there is only one point, as for a learner that fits in one go."""
    curves = [getattr(run.curves, name) for run in result.runs]
    curve = _aligned(curves, ends_at_zero=name == "updates")
    if curve is None or (len(curve.steps) == 1 and result.runs[0].stop == "fitted"):
        return None
    starts = [run.curves.untrained for run, own in zip(result.runs, curves, strict=True) if own]
    if name == "train_error" and None not in starts:
        curve = Curve(np.append(0, curve.steps), np.column_stack([np.array(starts), curve.runs]))
    return curve if len(curve.steps) > 1 else None


def fitted_range(steps: Values, values: Values) -> tuple[float, float]:
    """The span of the values. A long run's start is left out where it would flatten the rest."""
    trained = values[steps > 0]
    low, high = np.nanmin(trained), np.nanmax(trained)
    is_start_far = 0 < high - low < np.nanmax(values) - high
    if not (is_start_far and steps.max() > SHORT_RUN):
        low, high = np.nanmin(values), np.nanmax(values)
    if low == high:
        return min(low, 0), max(high, 0)
    return min(low, high - LEAST_SPAN * abs(high)), high


def counted_curves(section: Section, name: CurveName) -> list[tuple[LearnerResult, Curve]]:
    """Each learner's curve. On one split the training error is a count of rows, not a share."""
    curves = [
        (result, curve) for result in section.learners if (curve := epoch_curve(result, name))
    ]
    if name == "train_error" and section.splits == 1 and (protocol := section.data.protocol):
        return [(r, c._replace(runs=np.rint(c.runs * protocol.train_rows))) for r, c in curves]
    return curves


def needs_own_scale(name: CurveName, result: LearnerResult, curve: Curve) -> bool:
    """A diverged loss, or an update on every row, would flatten the others on a shared scale."""
    if name == "loss":
        return result.status == "diverged" and bool((curve.mean > 0).any())
    return name == "updates" and len(curve.steps) > 1 and bool(np.ptp(curve.mean) == 0)


def update_curves(result: LearnerResult) -> dict[str, Curve]:
    recorded = [run.per_update for run in result.runs if run.per_update]
    curves = {
        "current": _aligned([each.current for each in recorded]),
        "kept": _aligned([each.kept for each in recorded]),
    }
    return {name: curve for name, curve in curves.items() if curve and len(curve.steps) > 1}


def distributions(section: Section) -> dict[Quantity, list[Distribution]]:
    """The updates and the error of each run, where there are runs enough for a histogram."""
    if not section.is_repeated:
        return {}
    quantities: list[Quantity] = ["updates", "test_error" if section.is_tested else "train_error"]
    found: dict[Quantity, list[Distribution]] = {}
    for quantity in quantities:
        for result in section.finished:
            if len(values := values_of(result, quantity)) > 1:
                distribution = Distribution(result.learner, np.array(values, dtype=float))
                found.setdefault(quantity, []).append(distribution)
    return found


def quantity_name(quantity: Quantity) -> str:
    return quantity.replace("train_", "training ").replace("_", " ")


def _aligned(
    curves: Sequence[Sequence[float | None] | None], ends_at_zero: bool = False
) -> Curve | None:
    """Stretch runs to one length: a finished run keeps its last value, or makes no updates."""
    present = [np.array(curve, dtype=float) for curve in curves if curve]
    if not present:
        return None
    longest = max(map(len, present))
    places = np.linspace(0, longest - 1, min(longest, MOST_POINTS)).round().astype(int)
    runs = [
        np.append(curve, 0 if ends_at_zero else curve[-1]).take(places, mode="clip")
        for curve in present
    ]
    curve = Curve(places + 1.0, np.array(runs))
    return curve if np.isfinite(curve.mean).any() else None
