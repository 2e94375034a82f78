"""Scores of predictions: with two classes the positive one's, with more the classes' mean."""

from collections.abc import Iterator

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
    "average_precision": "average precision",
    "log_loss": "log loss",
}
OF_SCORES = ("roc_auc", "average_precision", "log_loss")  # the rest need only predicted classes
ROW_BY_ROW = ("accuracy", "log_loss")  # means over the rows, whatever their classes
SHARES = ("accuracy", "balanced_accuracy", "precision", "recall", "f1")
LEAST_PROBABILITY = float(np.finfo(np.float64).eps)


def title(name: str) -> str:
    """A caller's own metric goes by its name."""
    return TITLES.get(name, name)


def is_share(name: str) -> bool:
    """Whether it reads as a percentage."""
    return name in SHARES


def percent(share: float) -> str:
    """One decimal, or as many as keep a few wrong rows from reading as none."""
    decimals = 1
    while 1e-9 < min(share, 1 - share) < 0.005 / 10**decimals:
        decimals += 1
    return f"{share:.{decimals}%}"


def confusion(y: Ints, predicted: Ints, classes: int) -> Ints:
    """Counts by [true class, predicted class]."""
    cells = y.astype(np.int64, copy=False) * classes + predicted
    return np.bincount(cells, minlength=classes**2).reshape(classes, classes)


def rows_of(table: Ints) -> tuple[Ints, Ints]:
    """True and predicted classes that give this confusion matrix."""
    return np.divmod(np.repeat(np.arange(table.size), table.ravel()), len(table))


def from_confusions(
    tables: Ints, always: Bools | bool = False, positive: int = 1
) -> dict[str, Floats]:
    """The metrics of predicted classes, for a stack of confusion matrices at once.

    A class that a matrix lacks is left out of the means, unless it is marked in `always`.
    """
    right, true, said = (
        counts.astype(np.float64)
        for counts in (np.einsum("...ii->...i", tables), tables.sum(-1), tables.sum(-2))
    )
    total = true.sum(-1)
    recall = ratio(right, true)
    present = (true > 0) | always

    def overall(by_class: Floats) -> Floats:
        if by_class.shape[-1] == 2:
            return by_class[..., positive]
        return ratio(by_class.sum(-1), (present | (said > 0)).sum(-1))

    covariance = right.sum(-1) * total - (true * said).sum(-1)
    variances = (total**2 - (said**2).sum(-1)) * (total**2 - (true**2).sum(-1))
    return {
        "accuracy": ratio(right.sum(-1), total),
        "balanced_accuracy": ratio(recall.sum(-1), present.sum(-1)),
        "precision": overall(ratio(right, said)),
        "recall": overall(recall),
        "f1": overall(ratio(2 * right, true + said)),
        "mcc": ratio(covariance, np.sqrt(variances)),
    }


def ratio(top: Floats, bottom: Floats | NDArray[np.integer]) -> Floats:
    """A quotient that is 0 where there is nothing to divide by."""
    quotient: Floats = np.divide(top, bottom, out=np.zeros(np.shape(top)), where=bottom != 0)
    return quotient


def of_scores(
    y: Ints, scores: Floats | None, probabilities: Floats | None, positive: int = 1
) -> dict[str, float | None]:
    """The metrics that need more than the predicted classes; None where one is not defined."""
    areas = [] if scores is None else [_areas(*one) for one in one_vs_rest(y, scores, positive)]
    means = [sum(each) / len(areas) for each in zip(*areas, strict=True)]
    roc_auc, average_precision = means or (None, None)
    return {
        "roc_auc": roc_auc,
        "average_precision": average_precision,
        "log_loss": None if probabilities is None else float(losses(y, probabilities).mean()),
    }


def one_vs_rest(y: Ints, scores: Floats, positive: int) -> Iterator[tuple[Bools, Floats]]:
    """Membership and scores of each scored class that has rows both in it and outside it."""
    if scores.ndim == 1:
        columns = {positive: scores if positive else -scores}
    else:
        columns = dict(enumerate(scores.T))
    for label, column in columns.items():
        if 0 < np.count_nonzero(inside := y == label) < len(y):
            yield inside, column


def _areas(inside: Bools, scores: Floats) -> tuple[float, float]:
    """ROC AUC and average precision, from where each positive stands among all the rows."""
    positives, negatives = np.sort(scores[inside]), np.sort(scores[~inside])
    below, not_above = negatives.searchsorted(positives), negatives.searchsorted(positives, "right")
    found = len(positives) - positives.searchsorted(positives)
    return (
        float((below + not_above).sum()) / (2 * len(negatives) * len(positives)),
        float((found / (found + len(negatives) - below)).sum()) / len(positives),
    )


def losses(y: Ints, probabilities: Floats) -> Floats:
    """Each row's log loss. A sure mistake costs 36, not infinity, as in scikit-learn."""
    given = probabilities[np.arange(len(y)), y].astype(np.float64, copy=False)
    return 0.0 - np.log(np.maximum(given, LEAST_PROBABILITY))
