"""Ranks, tests, the winner and the verdict, through `bakeoff.compare`."""

import numpy as np
import pytest
from scipy import stats
from support.report_documents import result
from support.running import row

import bakeoff
from bakeoff.core.results.document import Spread
from bakeoff.core.stats.criterion import choose
from bakeoff.core.study.overall import across_datasets


def pair(result, *names):
    (found,) = (c for c in result.document.comparisons if {c.a, c.b} == set(names))
    return found


def accuracies(result, learner):
    return np.array([run["metrics"]["accuracy"] for run in row(result, learner)["runs"]])


@pytest.mark.parametrize(
    ("options", "overlap"),
    [({}, 1 / 4), ({"cv": 10, "repeats": 1}, 1 / 9), ({"test_size": 0.3, "repeats": 8}, 30 / 70)],
)
def test_corrected_t(options, overlap):
    result = bakeoff.compare("linear:noise=0.15", epochs=5, significance="corrected-t", **options)
    gaps = accuracies(result, "perceptron") - accuracies(result, "adaline")
    error = np.sqrt((1 / len(gaps) + overlap) * gaps.var(ddof=1))
    found = pair(result, "perceptron", "adaline")
    assert found.p == pytest.approx(2 * stats.t.sf(abs(gaps.mean()) / error, len(gaps) - 1))
    assert found.interval == pytest.approx(
        stats.t.interval(0.95, len(gaps) - 1, gaps.mean(), error)
    )


def test_new_draws_get_the_plain_paired_test():
    result = bakeoff.compare("linear:noise=0.1,test=50", repeats=12, redraw=True, epochs=5)
    expected = stats.ttest_rel(accuracies(result, "perceptron"), accuracies(result, "adaline"))
    assert pair(result, "perceptron", "adaline").p == pytest.approx(expected.pvalue)


def test_repeats_over_one_test_set_add_no_evidence():
    once, often = (
        bakeoff.compare("linear:noise=0.2,test=30", learners="least-squares", repeats=repeats)
        for repeats in (1, 200)
    )
    assert often.document.comparisons[0].p >= once.document.comparisons[0].p > 0.001


def test_identical_scores_give_p_of_1():
    result = bakeoff.compare("iris-subset", learners=["perceptron", "perceptron:eta=0.02"])
    found = pair(result, "perceptron", "perceptron:eta=0.02")
    assert (found.p, found.p_adjusted, found.better) == (1, 1, None)


def test_training_scores_get_no_verdict():
    document = bakeoff.compare("iris", train_only=True).document
    assert document.comparisons == [] and document.verdicts["iris"].startswith("No verdict")


def test_the_verdict_names_the_best_the_close_and_the_weak():
    learners = ["kernel-perceptron:gamma=3", "perceptron:eta=1e-9,init=1 0 0"]
    verdicts = bakeoff.compare("double-moon:rows=200,gap=-5", learners=learners).document.verdicts
    (text,) = verdicts.values()
    assert text.startswith("kernel-perceptron:gamma=3 is best")
    assert "perceptron:eta=1e-9,init=1 0 0 does not clearly beat the baseline" in text


def test_several_datasets():
    names = [f"linear:rows={60 + i},noise=0.1,features={2 + i}" for i in range(8)]
    result = bakeoff.compare(
        names, learners=["perceptron", "adaline"], repeats=1, epochs=5, metric="accuracy"
    )
    table = result.to_frame().pivot(index="dataset", columns="learner", values="accuracy").round(12)
    overall = result.document.overall
    assert overall.mean_ranks == pytest.approx(table.rank(axis=1, ascending=False).mean().to_dict())
    assert overall.friedman_p == pytest.approx(stats.friedmanchisquare(*table.T.to_numpy()).pvalue)
    for found in overall.pairs:
        gaps = (table[found.a] - table[found.b]).round(12)
        assert found.p == pytest.approx(stats.wilcoxon(gaps).pvalue)
    few = bakeoff.compare(names[:2], epochs=2).document.overall
    assert few.pairs == [] and "too few datasets" in few.verdict


def right_on(count):
    """A learner that gets the first `count` rows of `numbered_rows` right, and no other."""

    @bakeoff.learner
    def scripted(X, y, epochs):
        yield lambda rows: rows[:, 1] * np.where(rows[:, 0] < count, 1, -1)

    return scripted


def numbered_rows(rows, first=0):
    signs = np.resize([1.0, -1.0], rows)
    table = np.column_stack((first + np.arange(rows) + 0.5, signs * np.linspace(1, 2, rows), signs))
    np.savetxt(name := f"from-{first}.csv", table, delimiter=",")
    return name


def test_the_verdict_goes_by_the_adjusted_p():
    learners = {"a": right_on(20), "b": right_on(14), "c": right_on(15)}
    train, test = numbered_rows(20, first=100), numbered_rows(20)
    result = bakeoff.compare(train, test=test, learners=learners, scale="none")
    found = pair(result, "a", "b")
    assert found.p == pytest.approx(2 / 2**6) and found.p_adjusted > 0.05 and found.better is None
    assert "reliably" not in result.document.verdicts[train]


def test_no_pair_differs_unless_friedmans_test_passes():
    # a is a little ahead of b everywhere; the others swing, which hides that from the ranks.
    swings = [(-1) ** n * 0.3 for n in range(12)]
    scores = {
        "a": [0.5 + 0.001 * n for n in range(1, 13)],
        "b": [0.5] * 12,
        "c": [0.5 + swing for swing in swings],
        "d": [0.5 - swing for swing in swings],
    }
    results = [
        result(name, dataset=str(n), metrics={"accuracy": Spread(score, None)})
        for name, values in scores.items()
        for n, score in enumerate(values)
    ]
    overall = across_datasets(results, choose("accuracy", "ab"), tested=True)
    assert overall.friedman_p > 0.05 > overall.pairs[0].p_adjusted
    assert [found.better for found in overall.pairs] == [None] * 6
