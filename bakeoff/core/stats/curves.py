"""The points of ROC, precision-recall and calibration curves, from pooled test predictions.

With more than two classes, each row counts once for each class, as in it or not.
"""

from typing import TypeAlias

import numpy as np

from bakeoff.core.numeric.arrays import Bools, Floats, Ints

Polyline: TypeAlias = list[tuple[float, float]]

POINTS = 100
BINS, ROWS_A_BIN = 10, 10
DIGITS = 4


def roc_and_precision_recall(y: Ints, scores: Floats, positive: int) -> tuple[Polyline, Polyline]:
    """(false positive rate, recall) and (recall, precision), as the threshold falls."""
    if scores.ndim == 1:
        inside, scores = y == positive, scores if positive else -scores
    else:
        inside = _membership(y, scores)
    sides = np.sort(scores[inside]), np.sort(scores[~inside])
    if not all(map(len, sides)):
        return [], []
    # Even steps along both axes, so that a rare class is drawn as finely as a common one.
    steps = [side[np.linspace(0, len(side) - 1, POINTS // 2).astype(int)] for side in sides]
    thresholds = np.unique(np.concatenate(steps))[::-1]
    found, false = (len(side) - side.searchsorted(thresholds) for side in sides)
    recall = found / found[-1]
    roc = [(0.0, 0.0), *_points(false / false[-1], recall)]
    return roc, _points(recall[found > 0], (found / (found + false))[found > 0])


def calibration(y: Ints, probabilities: Floats, positive: int) -> Polyline:
    """(mean probability, share that came true), in bins of equal width that hold enough rows."""
    if probabilities.shape[1] == 2:
        inside, said = y == positive, probabilities[:, positive]
    else:
        inside, said = _membership(y, probabilities).ravel(), probabilities.ravel()
    bins = np.clip(said * BINS, 0, BINS - 1).astype(np.int64)
    rows = np.bincount(bins)
    shown = rows >= min(ROWS_A_BIN, max(len(y) // (2 * BINS), 1))
    return _points(*(np.bincount(bins, part)[shown] / rows[shown] for part in (said, inside)))


def _membership(y: Ints, by_class: Floats) -> Bools:
    return np.equal.outer(y, np.arange(by_class.shape[1]))


def _points(x: Floats, y: Floats) -> Polyline:
    return list(zip(x.round(DIGITS).tolist(), y.round(DIGITS).tolist(), strict=True))
