"""Scores of predictions. With two classes they are the +1 class's; with more, the classes' mean."""

import numpy as np
from numpy.typing import NDArray

from bakeoff.core.numeric.arrays import Bools, Floats, Ints

TITLES = {
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced accuracy",
    "precision": "precision",
    "recall": "recall",
    "f1": "F1",
    "mcc": "MCC",
    "roc_auc": "ROC AUC",
}


def confusion(y: Ints, predicted: Ints, classes: int) -> Ints:
    """Counts by [true class, predicted class]."""
    return np.bincount(y * classes + predicted, minlength=classes**2).reshape(classes, classes)


def from_confusions(tables: Ints, always: Bools | bool = False) -> dict[str, Floats]:
    """Every metric but ROC AUC, for a stack of confusion matrices at once.

    A class that a matrix lacks is left out of the means, unless it is marked in `always`.
    """
    counts = tables.astype(np.float64)
    return from_counts(np.einsum("...ii->...i", counts), counts.sum(-1), counts.sum(-2), always)


def from_counts(
    right: Floats, true: Floats, said: Floats, always: Bools | bool = False
) -> dict[str, Floats]:
    """The same from each class's rows predicted right, rows in it, and rows predicted in it."""
    total = true.sum(-1)
    recall = _ratio(right, true)
    present = (true > 0) | always

    def overall(by_class: Floats) -> Floats:
        if by_class.shape[-1] == 2:
            return by_class[..., 1]
        return _ratio(by_class.sum(-1), (present | (said > 0)).sum(-1))

    covariance = right.sum(-1) * total - (true * said).sum(-1)
    variances = (total**2 - (said**2).sum(-1)) * (total**2 - (true**2).sum(-1))
    return {
        "accuracy": _ratio(right.sum(-1), total),
        "balanced_accuracy": _ratio(recall.sum(-1), present.sum(-1)),
        "precision": overall(_ratio(right, said)),
        "recall": overall(recall),
        "f1": overall(_ratio(2 * right, true + said)),
        "mcc": _ratio(covariance, np.sqrt(variances)),
    }


def _ratio(top: Floats, bottom: Floats | NDArray[np.integer]) -> Floats:
    quotient: Floats = np.divide(top, bottom, out=np.zeros(np.shape(top)), where=bottom != 0)
    return quotient


def one_vs_rest_scores(y: Ints, scores: Floats) -> list[tuple[Bools, Floats]]:
    """Membership and scores of each class that has rows both in it and outside it."""
    columns = {1: scores} if scores.ndim == 1 else dict(enumerate(scores.T))
    members = {positive: y == positive for positive in columns}
    return [
        (inside, columns[positive])
        for positive, inside in members.items()
        if 0 < np.count_nonzero(inside) < len(y)
    ]


def share_beaten(scores: Floats, rivals: Floats) -> Floats:
    """The share of rivals that each score is above; a tie counts half."""
    rivals = np.sort(rivals)
    places = rivals.searchsorted(scores, "left") + rivals.searchsorted(scores, "right")
    return places / (2 * len(rivals))


def roc_auc(y: Ints, scores: Floats) -> float | None:
    areas = [
        float(share_beaten(np.sort(column[inside]), column[~inside]).mean())
        for inside, column in one_vs_rest_scores(y, scores)
    ]
    return sum(areas) / len(areas) if areas else None
