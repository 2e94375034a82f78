"""The learners across several datasets: mean ranks, Friedman's test, Wilcoxon's tests."""

import itertools
from collections.abc import Sequence

import numpy as np

from bakeoff.core.contract.errors import joined
from bakeoff.core.numeric.arrays import Floats
from bakeoff.core.results.document import LearnerResult, Overall, OverallPair
from bakeoff.core.stats.criterion import Criterion
from bakeoff.core.stats.significance import ALPHA, holm, wilcoxon
from bakeoff.core.study.standings import DIGITS_RANKED, mean_score

FEWEST_DATASETS = 5


def across_datasets(
    results: Sequence[LearnerResult], criterion: Criterion, tested: bool
) -> Overall | None:
    datasets = list(dict.fromkeys(result.dataset for result in results))
    scores: dict[str, list[float]] = {result.learner: [] for result in results}
    for result in results:
        if (score := mean_score(result, criterion.name)) is not None:
            scores[result.learner].append(criterion.sign * score)
    names = [name for name, values in scores.items() if len(values) == len(datasets)]
    if len(datasets) < 2 or len(names) < 2:
        return None
    from scipy import stats

    table = np.array([scores[name] for name in names])
    means = stats.rankdata(-table, axis=0).mean(axis=1).tolist()
    ranks = dict(sorted(zip(names, means, strict=True), key=lambda pair: pair[1]))
    overall = Overall(mean_ranks=ranks, friedman_p=None, pairs=[], verdict="")
    best = next(iter(ranks))
    said = [f"{best} has the best mean rank over {len(datasets)} datasets."]
    if not tested:
        said.append("These are training scores, so no test is made.")
    elif len(datasets) < FEWEST_DATASETS:
        said.append(f"That is too few datasets to test the ranks: it takes {FEWEST_DATASETS}.")
    else:
        if len(names) > 2:
            differ = (table != table[0]).any()
            overall.friedman_p = float(stats.friedmanchisquare(*table).pvalue) if differ else 1.0
            said.append(f"Friedman's test gives p = {overall.friedman_p:.2g}.")
        overall.pairs = _pairs(dict(zip(names, table, strict=True)), overall.friedman_p or 0.0)
        beaten = [p.b if p.a == best else p.a for p in overall.pairs if p.better == best]
        close = [name for name in ranks if name != best and name not in beaten]
        findings = [f"it beats {joined(beaten)}"] if beaten else []
        findings += [f"{joined(close)} cannot be told apart from it"] if close else []
        said.append(f"By Wilcoxon's test with Holm's adjustment, {', and '.join(findings)}.")
        if overall.pairs and len(overall.pairs) * 2.0 ** (1 - len(datasets)) >= ALPHA:
            said.append("With so many pairs, these are too few datasets for any gap to show.")
    if left_out := [name for name in scores if name not in names]:
        said.append(f"Left out, for lack of a score on every dataset: {joined(left_out)}.")
    overall.verdict = " ".join(said)
    return overall


def _pairs(scores: dict[str, Floats], friedman_p: float) -> list[OverallPair]:
    pairs = list(itertools.combinations(scores, 2))
    tests = [wilcoxon(np.round(scores[a] - scores[b], DIGITS_RANKED)) for a, b in pairs]
    found = []
    for (a, b), (lead, p), adjusted in zip(pairs, tests, holm([p for _, p in tests]), strict=True):
        leader = a if lead > 0 else b
        better = leader if max(adjusted, friedman_p) < ALPHA else None
        found.append(OverallPair(a=a, b=b, p=p, p_adjusted=adjusted, better=better))
    return found
