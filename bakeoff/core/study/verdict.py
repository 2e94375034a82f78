"""Tests every pair of learners on one dataset, and says what was found in plain words."""

import itertools
from collections.abc import Sequence

import numpy as np

from bakeoff.core.contract.errors import joined
from bakeoff.core.numeric.arrays import Floats
from bakeoff.core.results.document import BASELINE, Comparison, LearnerResult
from bakeoff.core.stats import significance
from bakeoff.core.stats.metrics import TITLES
from bakeoff.core.stats.significance import ALPHA, Finding
from bakeoff.core.study.race import Race
from bakeoff.core.study.splitters import Splitter
from bakeoff.core.study.standings import mean_score


def compare_pairs(results: Sequence[LearnerResult], race: Race, metric: str) -> list[Comparison]:
    splitter = race.splitter
    ranked = [result for result in results if result.rank]
    if splitter.kind == "train-only":
        return []
    found = [
        (a.learner, b.learner, finding)
        for a, b in itertools.combinations(ranked, 2)
        if (finding := _test(a, b, race, metric))
    ]
    adjusted = significance.holm([finding.p for _, _, finding in found])
    return [
        Comparison(
            dataset=splitter.data.name,
            a=a,
            b=b,
            **finding._asdict(),
            p_adjusted=p,
            better=None if p >= ALPHA else a if finding.gap > 0 else b,
        )
        for (a, b, finding), p in zip(found, adjusted, strict=True)
    ]


def _scores(result: LearnerResult, metric: str) -> Floats:
    return np.array([(run.metrics or {})[metric] for run in result.runs], dtype=np.float64)


def _test(a: LearnerResult, b: LearnerResult, race: Race, metric: str) -> Finding | None:
    splitter = race.splitter
    gaps, protocol = _scores(a, metric) - _scores(b, metric), splitter.protocol
    if not splitter.has_one_test_set:
        gaps = gaps[~np.isnan(gaps)]
        if len(gaps) < 2:
            return None
        if splitter.kind == "test-set":
            return significance.corrected_t(gaps, 0.0, protocol.test_rows * len(gaps))
        overlap = (
            1 / (splitter.folds - 1)
            if splitter.kind == "cv"
            else protocol.test_rows / protocol.train_rows
        )
        return significance.corrected_t(
            gaps, overlap, min(len(splitter.data.y), protocol.test_rows * len(gaps))
        )
    # Of repeats over one test set, the one with the median gap stands for all.
    typical = int(np.argsort(gaps, kind="stable")[len(gaps) // 2])
    outcomes = {tally.spec.label: tally.outcomes for tally in race.tallies}
    first, second = (outcomes[result.learner][typical].answers for result in (a, b))
    assert first and second
    y = race.tested[typical].y
    if metric == "roc_auc" and first.scores is not None and second.scores is not None:
        return significance.delong(y, first.scores, second.scores)
    if metric == "accuracy":
        return significance.mcnemar(y, first.predicted, second.predicted)
    classes = len(splitter.sizes)
    return significance.paired_permutation(y, first.predicted, second.predicted, classes, metric)


def sentences(
    results: Sequence[LearnerResult],
    comparisons: Sequence[Comparison],
    splitter: Splitter,
    metric: str,
) -> str:
    if splitter.kind == "train-only":
        return "No verdict: these are training scores, which say nothing about new rows."
    ranked = sorted((r for r in results if r.rank), key=lambda result: result.rank or 0)
    rivals = [result.learner for result in ranked if result.learner != BASELINE]
    if not rivals or not comparisons:
        return "No verdict: there are too few scores to compare."
    pairs = {frozenset((c.a, c.b)): c for c in comparisons}

    def beats(a: str, b: str) -> bool:
        found = pairs.get(frozenset((a, b)))
        return found is not None and found.better == a

    best, others = rivals[0], rivals[1:]
    scores = {result.learner: mean_score(result, metric) for result in ranked}
    weak = [name for name in rivals if not beats(name, BASELINE)] if BASELINE in scores else []
    said = []
    if weak == rivals:
        said.append(
            "No learner is shown to beat the baseline, which always guesses the commonest class."
        )
    if others:
        tied = [name for name in others if scores[name] == scores[best]]
        close = [name for name in others if name not in tied and not beats(best, name)]
        beaten = [name for name in others if beats(best, name) and name not in tied]
        said.append(_ranking(best, tied, close, beaten, TITLES[metric]))
    if weak != rivals and BASELINE in scores:
        everyone = (
            f"{best} beats" if not others else "Both beat" if len(rivals) == 2 else "All beat"
        )
        said.append(
            f"{joined(weak)} {'does' if len(weak) == 1 else 'do'} not clearly beat the baseline."
            if weak
            else f"{everyone} the baseline."
        )
    if splitter.has_one_test_set and splitter.repeats > 1:
        said.append("The repeats share one test set, so one run, of median gap, stands for all.")
    runner_up = next((name for name in others if scores[name] != scores[best]), BASELINE)
    if found := pairs.get(frozenset((best, runner_up))):
        said.append(_gap(found, best, metric))
    if any(result.swept for result in results):
        said.append(
            "The best of a sweep is an optimistic estimate: the same rows chose and scored it."
        )
    return " ".join(said)


def _ranking(best: str, tied: list[str], close: list[str], beaten: list[str], title: str) -> str:
    if not tied and not close:
        return f"{best} is best: its {title} is reliably higher than that of {joined(beaten)}."
    text = f"{joined([best, *tied])} tie for the" if tied else f"{best} has the"
    text += f" best {title}"
    if close:
        text += f", but {joined(close)} cannot be told apart from {'them' if tied else 'it'}"
    elif not beaten:
        text += " and cannot be told apart"
    if beaten:
        text += f"; {joined(beaten)} {'is' if len(beaten) == 1 else 'are'} reliably worse"
    return text + "."


def _gap(found: Comparison, best: str, metric: str) -> str:
    sign, other = (1, found.b) if found.a == best else (-1, found.a)
    unit, digits, name = (1, 3, "") if metric in ("mcc", "roc_auc") else (100, 1, " points")
    gap, *ends = (
        f"{unit * v + 0.0:+.{digits}f}"
        for v in (sign * found.gap, *sorted(sign * e for e in found.interval))
    )
    p = "p < 0.001" if found.p_adjusted < 0.001 else f"p = {found.p_adjusted:.2g}"
    return (
        f"Gap of {best} over {other}: {gap}{name} (95% interval {ends[0]} to {ends[1]}; "
        f"{found.test}, Holm-adjusted {p})."
    )
