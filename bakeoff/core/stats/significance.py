"""Two-sided tests of the gaps between learners. Pairs come in `itertools.combinations` order."""

import itertools
import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from bakeoff.core.numeric.arrays import Bools, Floats
from bakeoff.core.stats import student
from bakeoff.core.stats.evidence import Evidence

ALPHA = 0.05
Z_95 = 1.959963984540054
NO_GAP = 1e-12  # less than this is rounding


class Finding(NamedTuple):
    test: str
    gap: float
    interval: tuple[float, float]
    p: float


def on_predictions(evidence: Evidence, name: str) -> list[Finding]:
    """The default test: each gap against its standard error."""
    pairs = np.triu_indices(len(evidence.means), 1)
    gaps = evidence.means[pairs[0]] - evidence.means[pairs[1]]
    variance, freedom, *_ = evidence.of_gaps()
    # Allow for one more row or unit that goes the other way, so that a few never look certain.
    steps = np.maximum(evidence.step, 2 * np.abs(gaps) * evidence.sampling.unit_share)
    errors = np.sqrt(variance[pairs] + steps**2)
    # On one test set a gap moves in whole steps, which a continuity correction allows for.
    slack = steps if evidence.sampling.same_rows else 0.0
    return _t_tests(name, gaps, errors, np.floor(freedom[pairs] + 1e-6), evidence, slack)


def corrected_t(evidence: Evidence) -> list[Finding]:
    """Nadeau and Bengio's t-test on the splits' scores; on new draws it is the plain paired one."""
    splits, overlap = evidence.sampling.splits, evidence.sampling.overlap
    scores = evidence.by_split
    first, second = np.triu_indices(len(scores), 1)
    means = evidence.means[first] - evidence.means[second]
    spreads = np.concatenate(
        [(own - scores[a + 1 :]).var(axis=1, ddof=1) for a, own in enumerate(scores)]
    )
    errors = np.sqrt((1 / splits + overlap) * spreads)
    # One gap on every split would make t infinite. Count the rows that the gap stands for.
    counted = np.sqrt((np.abs(means) + evidence.step) * evidence.step)
    errors = np.where(errors < NO_GAP, counted, errors)
    name = "corrected resampled t-test" if overlap else "paired t-test"
    return _t_tests(name, means, errors, np.full(len(means), splits - 1.0), evidence)


def _t_tests(
    name: str,
    gaps: Floats,
    errors: Floats,
    freedom: Floats,
    evidence: Evidence,
    slack: Floats | float = 0.0,
) -> list[Finding]:
    gaps = np.where(np.abs(gaps) < NO_GAP, 0.0, gaps)
    low, high = evidence.criterion.bounds
    widest = np.maximum(high - low, np.abs(gaps))
    reach = student.critical(freedom, ALPHA) * errors + slack
    ends = np.maximum(gaps - reach, -widest), np.minimum(gaps + reach, widest)
    chances = student.tails(np.maximum(np.abs(gaps) - slack, 0.0) / errors, freedom)
    rows = np.column_stack((gaps, *ends, chances)).tolist()
    return [Finding(name, gap, (start, end), p) for gap, start, end, p in rows]


def mcnemar(rights: Iterable[Bools], rows: int) -> list[Finding]:
    """The exact test on the rows that one learner alone got right; Agresti and Min's interval."""
    found = []
    for a, b in itertools.combinations(map(np.packbits, rights), 2):
        only_a, only_b = (int(np.bitwise_count(bits).sum()) for bits in (a & ~b, b & ~a))
        padded, lead = rows + 2, only_a - only_b
        reach = Z_95 * math.sqrt(only_a + only_b + 1 - lead**2 / padded) / padded
        interval = (max(lead / padded - reach, -1.0), min(lead / padded + reach, 1.0))
        p = _sign_test(only_a, only_b)
        found.append(Finding("exact McNemar test", lead / rows, interval, p))
    return found


def _sign_test(wins: int, losses: int) -> float:
    fewer, more = sorted((wins, losses))
    if more - fewer <= 1:
        return 1.0
    ways = math.lgamma(fewer + more + 1) - math.lgamma(fewer + 1) - math.lgamma(more + 1)
    just_so = math.exp(ways - (fewer + more) * math.log(2))
    steps = np.arange(fewer)
    return 2 * just_so * float(1 + np.cumprod((fewer - steps) / (more + 1 + steps)).sum())


def wilcoxon(gaps: Floats) -> tuple[float, float]:
    """The sum of the signed ranks, and its exact p. Zeros are left out; ties share their rank."""
    gaps = gaps[gaps != 0]
    sizes, ordered = np.abs(gaps), np.sort(np.abs(gaps))
    doubled = ordered.searchsorted(sizes) + ordered.searchsorted(sizes, "right") + 1  # the ranks
    smaller = min(doubled[gaps > 0].sum(), doubled[gaps < 0].sum())
    chances = np.eye(1, smaller + 1)[0]  # of each sum, up to that, of the ranks a coin picks
    for rank in doubled:
        chances[rank:] += chances[:-rank]
        chances /= 2
    return float(np.sign(gaps) @ doubled / 2), min(1.0, 2 * float(chances.sum()))


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjust so that the chance of any false finding stays at most alpha."""
    adjusted, highest = [1.0] * len(p_values), 0.0
    for place, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min(1.0, (len(p_values) - place) * p_values[index]))
        adjusted[index] = highest
    return adjusted
