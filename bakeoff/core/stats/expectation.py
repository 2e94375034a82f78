"""What the winner will score on new data, once the luck of being chosen is taken out."""

import math

import numpy as np

from bakeoff.core.numeric.arrays import Floats, Ints
from bakeoff.core.stats import student
from bakeoff.core.stats.evidence import Evidence
from bakeoff.core.stats.significance import ALPHA, NO_GAP

DRAWS = 2_000


def expected(
    evidence: Evidence, candidates: Ints, score: float
) -> tuple[float, tuple[float, float]]:
    """A fair score, and a 95% interval for one new fit. The first candidate won, with `score`."""
    sign, winner = evidence.criterion.sign, candidates[0]
    gaps = evidence.of_gaps().measured[np.ix_(candidates, candidates)]
    variance, freedom, measured, between_fits = evidence.of_scores()
    # However erratic its rivals, a steady winner cannot have been very lucky.
    most = math.sqrt(2 * math.log(len(candidates)) * measured[winner])
    score -= sign * min(_luck(sign * evidence.means[candidates], gaps), most)
    t = float(student.critical(freedom[[winner]], ALPHA)[0])
    return _interval(score, float(variance[winner] + between_fits[winner]), t, evidence)


def _luck(scores: Floats, gap_variances: Floats) -> float:
    """How far the best of the scores flatters the learner that has it.

    Noise as large as the scores' own is added to choose a winner, and taken away to score it: the
    two results are independent, like a bootstrap sample and the rows that it leaves out.
    """
    centring = np.eye(len(scores)) - 1 / len(scores)
    sizes, axes = np.linalg.eigh(-centring @ gap_variances @ centring / 2)
    root = axes * np.sqrt(np.maximum(sizes, 0.0)) @ axes.T
    noise = np.random.RandomState(0).standard_normal((DRAWS, len(scores))) @ root
    noise = np.vstack((noise, -noise))
    chosen = (scores + noise).argmax(axis=1)
    luck = float((scores.max() - scores + noise)[np.arange(len(noise)), chosen].mean())
    return luck if luck > NO_GAP else 0.0


def _interval(
    score: float, variance: float, t: float, evidence: Evidence
) -> tuple[float, tuple[float, float]]:
    """Wilson's interval, which leans away from a metric's bounds and has width even on them."""
    low, high = evidence.criterion.bounds
    # As if one more row had gone wrong: a perfect score then has as much doubt as its units leave.
    variance += evidence.step * evidence.criterion.span * evidence.sampling.unit_share
    if math.isinf(low) or not low <= evidence.means.min() <= evidence.means.max() <= high:
        return score, (score - t * math.sqrt(variance), score + t * math.sqrt(variance))
    score = min(max(score, low), high)
    # The variance at a true score of low + x is taken as proportional to x (1 - x / width).
    x, width = score - low, high - low
    shape = x * (1 - x / width)
    k = t**2 * variance / (shape + evidence.step)
    centre, reach = x + k / 2, math.sqrt(k * shape + k**2 / 4)
    start, end = (low + edge / (1 + k / width) for edge in (centre - reach, centre + reach))
    return score, (min(max(start, low), score), max(min(end, high), score))
