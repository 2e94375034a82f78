"""From a learner's outcomes to its row in the result, with a rank."""

from collections.abc import Sequence

import numpy as np

from bakeoff.core.results.document import LearnerResult, Spread
from bakeoff.core.stats import metrics
from bakeoff.core.study.race import Race
from bakeoff.core.study.tally import Tally

DIGITS_RANKED = 12  # the same scores in another order must tie
NOTES_SHOWN = 3


def result_of(tally: Tally, race: Race) -> LearnerResult:
    spec, failure, splitter, splits = tally.spec, tally.failure, race.splitter, race.splits
    outcomes = [] if failure else [tally.outcomes[index] for index in range(splits)]
    runs = [outcome.run for outcome in outcomes]
    result = LearnerResult(
        dataset=splitter.data.name,
        learner=spec.label,
        status=failure.status if failure else "ok",
        reason=failure.reason if failure else None,
        rank=None,
        metrics=None,
        runs=runs,
        notes=_notes([run.notes for run in runs]) + tally.notes,
        sweep_of=spec.sweep_of,
        swept=spec.swept,
    )
    if reasons := [outcome.diverged for outcome in outcomes if outcome.diverged]:
        share = f" (on {len(reasons)} of {splits} splits)" if splits > 1 else ""
        result.status, result.reason = "diverged", f"{reasons[0]}{share}{tally.advice}"
    elif outcomes:
        tables = np.array([outcome.confusion for outcome in outcomes])
        never_recalled = (splitter.sizes == 1) & (splitter.kind == "cv")
        scores = {
            name: s.tolist() for name, s in metrics.from_confusions(tables, never_recalled).items()
        }
        scores["roc_auc"] = [outcome.roc_auc for outcome in outcomes]
        for index, (run, table) in enumerate(zip(runs, tables.tolist(), strict=True)):
            run.confusion = table
            run.metrics = {name: values[index] for name, values in scores.items()}
        result.metrics = {name: _spread(values) for name, values in scores.items()}
        result.region = outcomes[0].region
    return result


def _notes(by_run: Sequence[list[str]]) -> list[str]:
    distinct = list(dict.fromkeys(note for notes in by_run for note in notes))
    if len(by_run) == 1 or len(distinct) <= NOTES_SHOWN:
        return distinct
    return [f"on the first split, {note}" for note in by_run[0][:NOTES_SHOWN]]


def _spread(values: Sequence[float | None]) -> Spread:
    known = np.array([value for value in values if value is not None])
    return Spread(
        float(known.mean()) if len(known) else None,
        float(known.std(ddof=1)) if len(known) > 1 else None,
    )


def mean_score(result: LearnerResult, metric: str) -> float | None:
    mean = result.metrics[metric].mean if result.metrics else None
    return None if mean is None else round(mean, DIGITS_RANKED)


def rank(results: Sequence[LearnerResult], metric: str) -> None:
    scores = [mean_score(result, metric) for result in results]
    for result, own in zip(results, scores, strict=True):
        if own is not None:
            result.rank = 1 + sum(other is not None and other > own for other in scores)
        elif result.status == "ok":
            result.notes.append("no rank: ROC AUC needs scores, and test rows of both classes")
