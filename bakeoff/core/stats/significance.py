"""Two-sided tests of the gap between two learners."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bakeoff.core.numeric.arrays import Floats, Ints
from bakeoff.core.stats import metrics

ALPHA = 0.05
Z_95 = 1.959963984540054
DRAWS = 9_999
NO_GAP = 1e-12  # less than this is rounding


class Finding(NamedTuple):
    test: str
    gap: float
    interval: tuple[float, float]
    p: float


def corrected_t(gaps: Floats, overlap: float, rows: int) -> Finding:
    """Nadeau and Bengio's t-test. `overlap` is test rows over training rows, or 0 for new draws.

    `rows` is how many different rows were tested.
    """
    from scipy.special import stdtr, stdtrit

    name = "corrected resampled t-test" if overlap else "paired t-test"
    gap, freedom = float(gaps.mean()), len(gaps) - 1
    error = math.sqrt((1 / len(gaps) + overlap) * gaps.var(ddof=1))
    if error < NO_GAP:
        # One gap on every split makes t infinite, however few the rows. Count the rows instead.
        return Finding(name, gap, (gap, gap), _sign_test(round(abs(gap) * rows), 0))
    reach = float(stdtrit(freedom, 1 - ALPHA / 2)) * error
    return Finding(
        name, gap, (gap - reach, gap + reach), float(2 * stdtr(freedom, -abs(gap) / error))
    )


def mcnemar(y: Ints, a: Ints, b: Ints) -> Finding:
    """The exact test on the rows that one learner alone got right; Agresti and Min's interval."""
    only_a, only_b = int(((a == y) & (b != y)).sum()), int(((a != y) & (b == y)).sum())
    rows, lead = len(y) + 2, only_a - only_b
    reach = Z_95 * math.sqrt(only_a + only_b + 1 - lead**2 / rows) / rows
    interval = (max(lead / rows - reach, -1.0), min(lead / rows + reach, 1.0))
    return Finding("exact McNemar test", lead / len(y), interval, _sign_test(only_a, only_b))


def _sign_test(wins: int, losses: int) -> float:
    tosses = wins + losses
    if abs(wins - losses) <= 1:
        return 1.0
    every = math.lgamma(tosses + 1) - tosses * math.log(2)
    tail = sum(
        math.exp(every - math.lgamma(heads + 1) - math.lgamma(tosses - heads + 1))
        for heads in range(min(wins, losses) + 1)
    )
    return min(1.0, 2 * tail)


def paired_permutation(y: Ints, a: Ints, b: Ints, classes: int, metric: str) -> Finding:
    """McNemar's idea for any metric of the confusion matrix, with a bootstrap interval.

    If the learners are equally good, swapping their answers on any row changes nothing.
    """
    cells, counts = np.unique((y * classes + a) * classes + b, return_counts=True)
    true, by_a, by_b = np.unravel_index(cells, (classes,) * 3)
    one_hot = np.eye(classes)

    def score(as_a: Ints, as_b: Ints) -> Floats:
        right = (as_a * (by_a == true) + as_b * (by_b == true)) @ one_hot[true]
        said = as_a @ one_hot[by_a] + as_b @ one_hot[by_b]
        return metrics.from_counts(right, (as_a + as_b) @ one_hot[true], said)[metric]

    def gaps(kept: Ints, swapped: Ints) -> Floats:
        return score(kept, swapped) - score(swapped, kept)

    random = np.random.RandomState(0)
    gap = float(gaps(counts, 0 * counts))
    swapped = random.binomial(counts, 0.5, size=(DRAWS, len(counts)))
    as_large = np.count_nonzero(np.abs(gaps(counts - swapped, swapped)) >= abs(gap) - NO_GAP)
    resampled = random.multinomial(len(y), counts / len(y), size=DRAWS)
    low, high = np.quantile(gaps(resampled, 0 * resampled), [ALPHA / 2, 1 - ALPHA / 2]).tolist()
    return Finding("paired permutation test", gap, (low, high), (int(as_large) + 1) / (DRAWS + 1))


def delong(y: Ints, a: Floats, b: Floats) -> Finding:
    """DeLong's test of two ROC AUCs on the same rows."""
    influence, gaps = np.zeros(len(y)), []
    problems = zip(metrics.one_vs_rest_scores(y, a), metrics.one_vs_rest_scores(y, b), strict=True)
    for (inside, by_a), (_, by_b) in problems:
        for group, sign in ((~inside, -1), (inside, 1)):
            places = [metrics.share_beaten(s[group], s[~group]) for s in (by_a, by_b)]
            lead, size = sign * (places[0] - places[1]), int(group.sum())
            influence[group] += (lead - lead.mean()) / math.sqrt(size * max(size - 1, 1))
        gaps.append(float(lead.mean()))
    gap, error = sum(gaps) / len(gaps), float(np.linalg.norm(influence)) / len(gaps)
    if error < NO_GAP:
        p = _sign_test(round(abs(gap) * len(y)), 0)
    else:
        p = math.erfc(abs(gap) / error / math.sqrt(2))
    return Finding("DeLong test", gap, (gap - Z_95 * error, gap + Z_95 * error), p)


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjust so that the chance of any false finding stays at most alpha."""
    adjusted, highest = [1.0] * len(p_values), 0.0
    for place, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min(1.0, (len(p_values) - place) * p_values[index]))
        adjusted[index] = highest
    return adjusted
