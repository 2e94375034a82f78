"""One dataset's share of a document, as every report needs it."""

from collections import Counter
from math import fsum, inf
from typing import Literal, NamedTuple, TypeAlias

from bakeoff.core.results import DataSummary, Document, LearnerResult, Spread
from bakeoff.plugins.reports.notation import METRIC_NAMES

BASELINE = "baseline"
MANY_REPEATS = 20

Quantity: TypeAlias = Literal["train_error", "test_error", "epochs", "updates", "seconds"]


class Study(NamedTuple):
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
        return f"{self.scored_on} {METRIC_NAMES[self.document.metric]}"


def studies(document: Document) -> list[Study]:
    ranked = sorted(document.results, key=lambda result: result.rank or inf)
    return [
        Study(document, data, [result for result in ranked if result.dataset == data.name])
        for data in document.datasets
    ]


def spread_of(result: LearnerResult, metric: str) -> Spread:
    return (result.metrics or {}).get(metric, Spread(None, None))


def values_of(result: LearnerResult, quantity: Quantity) -> list[float]:
    return [value for run in result.runs if (value := getattr(run, quantity)) is not None]


def mean_of(result: LearnerResult, quantity: Quantity) -> float | None:
    values = values_of(result, quantity)
    return fsum(values) / len(values) if values else None


def stop_of(result: LearnerResult) -> str:
    """Why it stopped. Where the splits differ, the commonest reason and how often."""
    if result.status != "ok":
        return result.status
    stops = Counter(run.stop for run in result.runs)
    return "".join(
        stop if len(stops) == 1 else f"{stop} {times}/{len(result.runs)}"
        for stop, times in stops.most_common(1)
    )


def confusion_of(result: LearnerResult) -> list[list[int]]:
    """Summed over the splits; empty if there is none."""
    matrices = [run.confusion for run in result.runs if run.confusion]
    return [list(map(sum, zip(*rows, strict=True))) for rows in zip(*matrices, strict=True)]
