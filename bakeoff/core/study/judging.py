"""From a finished race to the document: ranks, tests, the winner and the verdict."""

from bakeoff.core.results.document import Document, LearnerResult
from bakeoff.core.study import verdict
from bakeoff.core.study.findings import findings_of
from bakeoff.core.study.overall import across_datasets
from bakeoff.core.study.race import Race
from bakeoff.core.study.standings import results_of


def judge(race: Race, document: Document) -> list[LearnerResult]:
    """Add one dataset's findings. Returns its results, one for each of the race's tallies."""
    criterion = race.criterion
    results = results_of(race, criterion)
    document.results += results
    if document.kind == "compare":
        name, tested = race.splitter.data.name, race.splitter.kind != "train-only"
        pairs, best = findings_of(results, race, criterion)
        document.comparisons += pairs
        document.verdicts[name] = verdict.sentences(results, pairs, best, criterion, tested)
        if best:
            document.best[name] = best
    return results


def judge_overall(race: Race, document: Document) -> None:
    """After the last race."""
    criterion = race.criterion
    tested = race.splitter.kind != "train-only"
    document.overall = across_datasets(document.results, criterion, tested)
