"""The metric that ranks the learners: a built-in one, a scikit-learn name or a function."""

import math
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from bakeoff.core.contract.errors import InputError
from bakeoff.core.numeric.arrays import Floats, Ints, finite
from bakeoff.core.stats.metrics import OF_SCORES, TITLES, confusion, from_confusions, of_scores

SCORER_NAMES = {
    "matthews_corrcoef": "mcc",
    "neg_log_loss": "log_loss",
    "roc_auc_ovr": "roc_auc",
}
AVERAGED = re.compile(r"(precision|recall|f1|jaccard)_(macro|micro|weighted)")


class Criterion(NamedTuple):
    name: str
    positive: int = 1  # of two classes, the one that precision, recall and F1 are about
    lower_is_better: bool = False
    bounds: tuple[float, float] = (0.0, 1.0)
    span: float = 1.0  # about how far the score moves from all rows wrong to all right
    function: Callable[[Ints, Ints], float] | None = None  # of true and predicted class numbers

    @property
    def sign(self) -> int:
        """Scores times this are better the higher they are."""
        return -1 if self.lower_is_better else 1

    def score(
        self,
        y: Ints,
        predicted: Ints,
        scores: Floats | None,
        probabilities: Floats | None,
        classes: int,
    ) -> float | None:
        """Of one set of answers; None where it is not defined."""
        if self.function:
            return finite(self.function(y, predicted))
        if self.name in OF_SCORES:
            ranked = None if self.name == "log_loss" else scores
            return of_scores(y, ranked, probabilities, self.positive)[self.name]
        table = confusion(y, predicted, classes)
        return float(from_confusions(table, positive=self.positive)[self.name])


def choose(wanted: str | Callable[..., Any], labels: Sequence[Any], positive: int = 1) -> Criterion:
    """`labels` are the classes as the user knows them, which is how a function gets them."""
    if callable(wanted):
        name = getattr(getattr(wanted, "func", wanted), "__name__", "metric").strip("<>")
        return _of_function("custom_" * (name in TITLES) + name, wanted, labels, positive)
    name = SCORER_NAMES.get(wanted, wanted)
    if averaged := AVERAGED.fullmatch(name):
        import sklearn.metrics

        score = getattr(sklearn.metrics, f"{averaged[1]}_score")
        function = partial(score, average=averaged[2], zero_division=0)
        return _of_function(name, function, range(len(labels)), positive)
    if name == "log_loss":
        return Criterion(name, positive, lower_is_better=True, bounds=(0.0, math.inf))
    if name == "mcc":
        return Criterion(name, positive, bounds=(-1.0, 1.0), span=2.0)
    if name not in TITLES:
        raise InputError(f"unknown metric {wanted!r}; choose from {', '.join(TITLES)}")
    return Criterion(name, positive)


def _of_function(
    name: str, function: Callable[..., Any], labels: Sequence[Any], positive: int
) -> Criterion:
    """Its direction and its range are learnt by showing it answers all right and all wrong."""
    named = np.asarray(labels)

    def score(y: Ints, predicted: Ints) -> float:
        value = function(named[y], named[predicted])
        try:
            return float(value)
        except (TypeError, ValueError):
            kind = type(value).__name__
            raise InputError(f"the metric {name} must return one number, not a {kind}") from None

    y = np.arange(2 * len(named)) % len(named)
    right, wrong = score(y, y), score(y, np.roll(y, 1))
    low, high = sorted((right, wrong))
    if high == 1 and low >= -1:
        bounds = (0.0 if low >= 0 else -1.0, 1.0)
    else:
        bounds = (0.0 if right == low == 0 else -math.inf, math.inf)
    span = high - low if 0 < high - low < math.inf else 1.0
    return Criterion(name, positive, right < wrong, bounds, span, score)
