"""One dataset's share of a document, as every report needs it."""

from collections import Counter
from math import fsum, inf
from typing import Literal, NamedTuple, TypeAlias

from bakeoff.core.results.document import BASELINE, DataSummary, Document, LearnerResult, Spread
from bakeoff.core.stats.metrics import TITLES

MANY_REPEATS = 20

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
        return f"{self.scored_on} {TITLES[self.document.metric]}"


def sections(document: Document) -> list[Section]:
    ranked = sorted(document.results, key=lambda result: result.rank or inf)
    return [
        Section(document, data, [result for result in ranked if result.dataset == data.name])
        for data in document.datasets
    ]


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


def confusion_of(result: LearnerResult) -> list[list[int]]:
    """Summed over the splits; empty if there is none."""
    matrices = [run.confusion for run in result.runs if run.confusion]
    return [list(map(sum, zip(*rows, strict=True))) for rows in zip(*matrices, strict=True)]
