"""From a finished race to the document: ranks, tests, the winner and the verdict."""

from bakeoff.core.results.document import Document, LearnerResult
from bakeoff.core.stats.metrics import title
from bakeoff.core.study import verdict
from bakeoff.core.study.findings import findings_of
from bakeoff.core.study.overall import across_datasets
from bakeoff.core.study.race import Race
from bakeoff.core.study.standings import results_of

NEED_TWO_CLASSES = ("balanced_accuracy", "precision", "f1", "mcc", "roc_auc", "average_precision")


def judge(race: Race, document: Document) -> list[LearnerResult]:
    """Add one dataset's findings. Returns its results, one for each of the race's tallies."""
    criterion = race.criterion
    results = results_of(race, criterion)
    document.results += results
    if document.kind == "compare":
        name, obstacle = race.splitter.data.name, _obstacle(race)
        pairs, best = ([], None) if obstacle else findings_of(results, race, criterion)
        document.comparisons += pairs
        document.verdicts[name] = verdict.sentences(results, pairs, best, criterion, obstacle)
        if best:
            document.best[name] = best
    return results


def _obstacle(race: Race) -> str | None:
    """Why the scores say nothing about new data."""
    if race.splitter.kind == "train-only":
        return "these are training scores, which say nothing about new rows"
    metric, ys = race.criterion.name, [tested.y for tested in race.tested.values()]
    if metric in NEED_TWO_CLASSES and ys and all((y == ys[0][0]).all() for y in ys):
        return f"the test rows are all of one class, and {title(metric)} needs two"
    return None


def judge_overall(race: Race, document: Document) -> None:
    """After the last race."""
    criterion = race.criterion
    tested = race.splitter.kind != "train-only"
    document.overall = across_datasets(document.results, criterion, tested)
