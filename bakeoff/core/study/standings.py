"""From a learner's outcomes to its row in the result, with a rank."""

from collections.abc import Sequence

import numpy as np

from bakeoff.core.numeric.arrays import finite, finite_list
from bakeoff.core.results.document import Diagnostics, LearnerResult, Spread
from bakeoff.core.stats import curves, metrics
from bakeoff.core.stats.criterion import Criterion
from bakeoff.core.stats.influence import Batch, pooled
from bakeoff.core.study.race import Race
from bakeoff.core.study.tally import Tally

DIGITS_RANKED = 12  # the same scores in another order must tie
NOTES_SHOWN = 3
MOST_SCORES_DRAWN = 200_000
NEEDS = {
    "roc_auc": "scores, and test rows of two classes",
    "average_precision": "scores, and test rows of two classes",
    "log_loss": "probabilities, which it does not give",
}


def results_of(race: Race, criterion: Criterion) -> list[LearnerResult]:
    lacking = splits_lacking_a_class(race)
    results = [_result_of(tally, race, criterion, lacking) for tally in race.tallies]
    _rank(results, criterion)
    return results


def splits_lacking_a_class(race: Race) -> set[int]:
    """Those that miss a class that others test. A class of one row is always missed."""
    classes = race.splitter.sizes
    tested = [race.tested[index].y for index in range(race.splits) if index in race.tested]
    has = np.array([np.bincount(y, minlength=len(classes)) > 0 for y in tested], ndmin=2)
    if not has.size:
        return set()
    return set(np.flatnonzero((~has & has.any(axis=0) & (classes > 1)).any(axis=1)).tolist())


def batches_of(tally: Tally, race: Race) -> list[Batch]:
    """The answers on each split's test rows."""
    batches = []
    for index in range(race.splits):
        if answers := tally.outcomes[index].answers:
            scores = answers.scores
            if scores is not None and tally.spec.profile.featureless:
                # Its guess changes from split to split, which pooling would take for a ranking.
                scores = np.broadcast_to(0.0, scores.shape)
            y = race.tested[index].y
            batches.append(Batch(y, answers.predicted, scores, answers.probabilities))
    return batches


def _result_of(tally: Tally, race: Race, criterion: Criterion, lacking: set[int]) -> LearnerResult:
    spec, failure, splits = tally.spec, tally.failure, race.splits
    outcomes = [] if failure else [tally.outcomes[index] for index in range(splits)]
    runs = [outcome.run for outcome in outcomes]
    result = LearnerResult(
        dataset=race.splitter.data.name,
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
        _score(result, tally, race, criterion, lacking)
        result.region = outcomes[0].region
    return result


def _score(
    result: LearnerResult, tally: Tally, race: Race, criterion: Criterion, lacking: set[int]
) -> None:
    outcomes, batches = [tally.outcomes[i] for i in range(race.splits)], batches_of(tally, race)
    tables = np.array([outcome.confusion for outcome in outcomes])
    never_recalled = (race.splitter.sizes == 1) & (race.splitter.kind == "cv")
    counted = metrics.from_confusions(tables, never_recalled, criterion.positive)
    scores = {name: finite_list(values) for name, values in counted.items()}
    scores |= {name: [o.of_scores[name] for o in outcomes] for name in metrics.OF_SCORES}
    if function := criterion.function:
        rows = [batch[:2] for batch in batches] or map(metrics.rows_of, tables)
        scores[criterion.name] = [
            None if index in lacking else finite(function(*each)) for index, each in enumerate(rows)
        ]
    result.metrics = {name: _spread(values) for name, values in scores.items()}
    if lacking:
        for name, score in _scores_of(pooled(batches), len(never_recalled), criterion).items():
            if name not in metrics.ROW_BY_ROW:
                result.metrics[name] = Spread(score, None)
                scores[name] = [None if i in lacking else s for i, s in enumerate(scores[name])]
    for index, (run, table) in enumerate(zip(result.runs, tables.tolist(), strict=True)):
        run.confusion = table
        run.metrics = {name: values[index] for name, values in scores.items()}
    if batches and not tally.spec.profile.featureless:
        result.diagnostics = _diagnostics(batches, criterion.positive)


def _scores_of(batch: Batch, classes: int, criterion: Criterion) -> dict[str, float | None]:
    y, predicted, scores, _ = batch
    table = metrics.confusion(y, predicted, classes)
    counted = metrics.from_confusions(table, positive=criterion.positive)
    own = {criterion.name: finite(criterion.function(y, predicted))} if criterion.function else {}
    ranked = metrics.of_scores(y, scores, None, criterion.positive)
    return {name: float(value) for name, value in counted.items()} | ranked | own


def _diagnostics(batches: Sequence[Batch], positive: int) -> Diagnostics | None:
    size = sum(batch.scores.size for batch in batches if batch.scores is not None)
    every = 1 + size // MOST_SCORES_DRAWN
    y, _, scores, probabilities = pooled([batch.thinned(every) for batch in batches])
    if scores is None:
        return None
    roc, precision_recall = curves.roc_and_precision_recall(y, scores, positive)
    calibration = [] if probabilities is None else curves.calibration(y, probabilities, positive)
    return Diagnostics(roc=roc, precision_recall=precision_recall, calibration=calibration)


def _notes(by_run: Sequence[list[str]]) -> list[str]:
    distinct = list(dict.fromkeys(note for notes in by_run for note in notes))
    if len(by_run) == 1 or len(distinct) <= NOTES_SHOWN:
        return distinct
    return [f"on the first split, {note}" for note in by_run[0][:NOTES_SHOWN]]


def _spread(values: Sequence[float | None]) -> Spread:
    """No mean unless every split has a score: learners must be compared on the same rows."""
    if None in values:
        return Spread(None, None)
    known = np.array(values)
    return Spread(float(known.mean()), float(known.std(ddof=1)) if len(known) > 1 else None)


def mean_score(result: LearnerResult, metric: str) -> float | None:
    mean = result.metrics[metric].mean if result.metrics else None
    return None if mean is None else round(mean, DIGITS_RANKED)


def _rank(results: Sequence[LearnerResult], criterion: Criterion) -> None:
    name, sign = criterion.name, criterion.sign
    scores = [mean_score(result, name) for result in results]
    for result, own in zip(results, scores, strict=True):
        if own is not None:
            result.rank = 1 + sum(s is not None and sign * s > sign * own for s in scores)
        elif result.status == "ok":
            lack = f"needs {NEEDS[name]}" if name in NEEDS else "is not a number on every split"
            result.notes.append(f"no rank: {metrics.title(name)} {lack}")
