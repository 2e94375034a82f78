"""From a finished race to the document: ranks, tests and the verdict."""

from bakeoff.core.results.document import Document, LearnerResult
from bakeoff.core.study import verdict
from bakeoff.core.study.overall import across_datasets
from bakeoff.core.study.race import Race
from bakeoff.core.study.standings import rank, result_of


def judge(race: Race, document: Document) -> list[LearnerResult]:
    """Add one dataset's findings. Returns its results, one for each of the race's tallies."""
    results, metric = [result_of(tally, race) for tally in race.tallies], document.metric
    rank(results, metric)
    document.results += results
    if document.kind == "compare":
        pairs = verdict.compare_pairs(results, race, metric)
        document.comparisons += pairs
        said = verdict.sentences(results, pairs, race.splitter, metric)
        document.verdicts[race.splitter.data.name] = said
    return results


def judge_overall(race: Race, document: Document) -> None:
    """After the last race."""
    tested = race.splitter.kind != "train-only"
    document.overall = across_datasets(document.results, document.metric, tested)
