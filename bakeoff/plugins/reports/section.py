"""One dataset's share of a document, as every report needs it."""

from collections import Counter
from math import fsum, inf
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bakeoff.core.results.document import BASELINE, DataSummary, Document, LearnerResult, Spread
from bakeoff.core.stats import metrics

MANY_REPEATS = 20
MOST_DATASETS_IN_FULL = 5
MOST_LEARNERS_DRAWN = 12

Quantity: TypeAlias = Literal["train_error", "test_error", "epochs", "updates", "seconds"]


class Section(NamedTuple):
    document: Document
    data: DataSummary
    results: list[LearnerResult]  # in rank order, those without a rank last

    @property
    def learners(self) -> list[LearnerResult]:
        """Those with something to draw."""
        return [result for result in self.results if result.runs and result.learner != BASELINE]

    @property
    def finished(self) -> list[LearnerResult]:
        return [result for result in self.learners if result.status == "ok"]

    def leaders(self, most: int = MOST_LEARNERS_DRAWN) -> "Section":
        """The same with only the first learners, for what takes a panel or a table each."""
        return self._replace(results=self.learners[:most])

    @property
    def splits(self) -> int:
        return self.data.protocol.splits if self.data.protocol else 1

    @property
    def is_tested(self) -> bool:
        return self.data.protocol is not None and self.data.protocol.kind != "train-only"

    @property
    def is_repeated(self) -> bool:
        return (self.document.settings.repeats or 1) >= MANY_REPEATS

    @property
    def scored_on(self) -> str:
        return "test" if self.is_tested else "training"

    @property
    def score_name(self) -> str:
        return f"{self.scored_on} {metrics.title(self.document.metric)}"

    @property
    def importances(self) -> dict[str, dict[str, float]]:
        """Learner -> each column's cost when shuffled, the greatest first."""
        return {
            result.learner: dict(sorted(result.importance.items(), key=lambda pair: -pair[1]))
            for result in self.results
            if result.importance
        }


def sections(document: Document) -> list[Section]:
    ranked = sorted(document.results, key=lambda result: result.rank or inf)
    return [
        Section(document, data, [result for result in ranked if result.dataset == data.name])
        for data in document.datasets
    ]


def is_large_study(document: Document) -> bool:
    """Then each dataset gets a row, in place of a section."""
    return document.kind == "compare" and len(document.datasets) > MOST_DATASETS_IN_FULL


def metrics_of(results: list[LearnerResult]) -> list[str]:
    """Those that any learner has a value for."""
    held = (
        name
        for result in results
        for name, spread in (result.metrics or {}).items()
        if spread.mean is not None
    )
    return list(dict.fromkeys(held))


def positive_of(data: DataSummary) -> str | None:
    """The class whose precision, recall and F1 are given. With more than two, they are means."""
    return (data.positive or list(data.classes)[1]) if len(data.classes) == 2 else None


def spread_of(result: LearnerResult, metric: str) -> Spread:
    return (result.metrics or {}).get(metric, Spread(None, None))


def values_of(result: LearnerResult, quantity: Quantity) -> list[float]:
    return [value for run in result.runs if (value := getattr(run, quantity)) is not None]


def mean_of(result: LearnerResult, quantity: Quantity) -> float | None:
    values = values_of(result, quantity)
    return fsum(values) / len(values) if values else None


def stops_of(result: LearnerResult) -> dict[str, int]:
    """Why it stopped, and on how many splits; the commonest reason first."""
    if result.status != "ok":
        return {result.status: len(result.runs)}
    return dict(Counter(run.stop for run in result.runs).most_common())


def stop_of(result: LearnerResult) -> str:
    stops = stops_of(result)
    return "mixed" if len(stops) > 1 else "".join(stops)


def confusion_of(result: LearnerResult) -> NDArray[np.int64] | None:
    """Summed over the splits."""
    matrices = (np.array(run.confusion) for run in result.runs if run.confusion)
    total = sum(matrices)
    return total if isinstance(total, np.ndarray) else None
