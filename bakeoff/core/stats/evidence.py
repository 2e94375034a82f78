"""How uncertain the learners' mean scores are, and the gaps between them.

A score varies with the rows that were tested, with the rows that were trained on, and from fit to
fit. All three are read from the test predictions; docs/comparing.md gives the formula.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from bakeoff.core.numeric.arrays import Floats, Ints
from bakeoff.core.stats.criterion import Criterion
from bakeoff.core.stats.metrics import ROW_BY_ROW, ratio

MOST_BUNDLES, FEWEST_BUNDLES, MOST_CELLS = 1_000, 50, 500_000
# Set by simulation, to keep false findings under 5%: see benchmarks/false_findings.py.
LEAST_TRAINING_SHARE, MARGIN = 0.5, 1.2
HANG_ON_THE_RARER = ("precision", "recall", "f1", "mcc", "roc_auc", "average_precision")


class Sampling:
    """Which independent unit (row, group or block) each prediction of each split was about.

    `overlap` is a split's test rows over its training rows, or 0 if no test row ever trains.
    """

    def __init__(
        self, truths: Sequence[Ints], units: Sequence[Ints], overlap: float, criterion: Criterion
    ) -> None:
        self.splits, self.overlap = len(truths), overlap
        unit = np.concatenate(units)
        times = np.bincount(np.concatenate([_each_once(u) for u in units]))
        tested = np.flatnonzero(times)
        self.grouped = bool(times.sum() < len(unit))
        self.times_tested = float(times @ times / times.sum())
        self.same_rows = self.times_tested == self.splits and not overlap
        # Repeats of the very same folds, as of periods in time, show no more of them.
        self.distinct = self.splits if self.same_rows else len({hash(u.tobytes()) for u in units})
        y = np.concatenate(truths)
        weights = _class_weights(np.bincount(y), self.times_tested * bool(overlap), criterion)[y]
        self.unit_share = _share_of_one(np.bincount(unit, weights).astype(np.float64))
        self.row_share = min(_share_of_one(weights) * self.times_tested, self.unit_share)
        # Sums of independent units are independent, so a million rows can be 1,000 random bundles.
        most = np.clip(MOST_CELLS // self.splits, FEWEST_BUNDLES, MOST_BUNDLES)
        self.bundles = min(len(tested), int(most))
        bundle = np.zeros(len(times), dtype=np.int64)
        bundle[tested] = np.random.RandomState(0).permutation(len(tested)) % self.bundles
        split = np.repeat(np.arange(self.splits), [len(u) for u in units])
        self._cells = split * self.bundles + bundle[unit]

    def summed(self, influences: Floats) -> Floats:
        """By [split, bundle]."""
        sums = np.bincount(self._cells, influences, minlength=self.splits * self.bundles)
        return sums.astype(np.float64, copy=False).reshape(self.splits, self.bundles)


def _each_once(units: Ints) -> Ints:
    """As np.unique, without sorting or hashing a million rows."""
    first = int(units.min())
    return np.flatnonzero(np.bincount(units - first)) + first


def _share_of_one(weights: Floats) -> float:
    """How much of a score hangs on one of the weightier parts: 1 / parts, if all weigh the same."""
    squares = weights * weights
    return float(squares @ weights / squares.sum() / weights.sum())


def _class_weights(sizes: Ints, lone: float, criterion: Criterion) -> Floats:
    """How much a row of each class counts. A class of one row has up to `lone` predictions."""
    if criterion.name in ROW_BY_ROW or (criterion.name == "mcc" and len(sizes) > 2):
        return np.ones(len(sizes))
    if len(sizes) == 2 and sizes.all() and criterion.name in HANG_ON_THE_RARER:
        return np.where(np.arange(2) == sizes.argmin(), 1.0, 0.0)
    # No learner can get a lone row right, so it leaves no doubt.
    return ratio(np.where((sizes > lone) | (sizes == sizes.max()), 1.0, 0.0), sizes)


class Uncertainty(NamedTuple):
    variance: Floats  # of a mean over the splits; where in doubt, the larger
    freedom: Floats  # degrees, for Student's t
    measured: Floats  # the same variance, with nothing added for doubt
    between_fits: Floats  # variance of one fit's true score


class Evidence:
    """What the predictions of several learners, on the same splits, show."""

    def __init__(
        self,
        sampling: Sampling,
        criterion: Criterion,
        means: Floats,
        influences: Iterable[Floats],
        by_split: Floats | None = None,
    ) -> None:
        """`by_split` holds the scores by [learner, split], unless they were pooled."""
        self.sampling, self.criterion, self.means = sampling, criterion, means
        self.step = sampling.row_share * criterion.span  # the most that one row moves a score
        cells = np.array([sampling.summed(each) for each in influences])
        if by_split is None:
            by_split = means[:, None] + sampling.splits * cells.sum(axis=2)
        self.by_split = by_split
        # Products of learner with learner, from which every pair's sums of squares follow.
        parts = cells.sum(axis=1), cells.reshape(len(cells), -1), by_split - means[:, None]
        self._products = np.array([part @ part.T for part in parts])

    def of_scores(self) -> Uncertainty:
        return self._uncertainty(np.einsum("kii->ki", self._products))

    def of_gaps(self) -> Uncertainty:
        """By [learner, learner]."""
        own = np.einsum("kii->ki", self._products)
        squares = own[:, :, None] + own[:, None, :] - 2 * self._products
        return self._uncertainty(np.maximum(squares, 0.0))

    def _uncertainty(self, squares: Floats) -> Uncertainty:
        """From sums of squares over the units, over each unit in each split, and over splits."""
        sampling = self.sampling
        splits, times, overlap = sampling.splits, sampling.times_tested, sampling.overlap
        units = max(min(sampling.bundles, 1 / sampling.unit_share), 2)
        of_rows, single = squares[:2] * units / (units - 1)
        fits, spread = sampling.distinct, squares[2] / max(splits - 1, 1)
        degrees = max(fits - 1, 1)
        # The splits' scores differ by their test rows; whatever is left over is the fits' doing.
        explained = 0.0 if sampling.same_rows else splits * single
        between_fits = np.maximum(spread - explained, 0.0)
        beyond_chance = np.maximum(between_fits - explained * (2 / degrees) ** 0.5, 0.0)
        # Each row also trains the models that other rows test. That can add as much again as one
        # repeat's variance. How much shows in how a row's result changes from repeat to repeat.
        seen = np.zeros_like(of_rows)
        assumed = of_rows if overlap else seen
        if overlap and times * fits / splits >= 2:
            unaveraged = times * single
            changing = (unaveraged - of_rows) * times / (times - 1)
            seen = np.clip(changing / overlap, 0.0, unaveraged)
            likely = unaveraged if sampling.grouped else seen  # groups hide much of the change
            assumed = np.maximum(MARGIN * likely, LEAST_TRAINING_SHARE * of_rows)
        variance = of_rows + assumed + between_fits / fits
        # Welch and Satterthwaite's degrees of freedom.
        doubt = (of_rows + assumed) ** 2 / (units - 1) + (spread / fits) ** 2 / degrees
        freedom = np.divide(variance**2, doubt, out=np.full_like(doubt, np.inf), where=doubt > 0)
        freedom = np.clip(freedom, 1, units - 1)
        return Uncertainty(variance, freedom, of_rows + seen + beyond_chance / fits, between_fits)
