"""Ranks, tests, the winner and the verdict, through `bakeoff.compare`."""

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import average_precision_score, f1_score, roc_auc_score
from sklearn.model_selection import KFold
from support.report_documents import result
from support.running import row

import bakeoff
from bakeoff.core.results.document import Spread
from bakeoff.core.stats.criterion import choose
from bakeoff.core.study.overall import across_datasets

ERRATIC = ["least-squares", "perceptron"]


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


def test_test_rows_of_one_class_promise_no_balanced_accuracy():
    X, y = np.random.default_rng(0).normal(size=(120, 2)), np.arange(120) < 10
    run = {"learners": ["least-squares"], "test": (X[100:], y[100:])}
    document = bakeoff.compare(X[:100], y[:100], **run).document
    assert not document.best and "all of one class" in document.verdicts["data"]
    assert bakeoff.compare(X[:100], y[:100], metric="accuracy", **run).document.best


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


def test_four_wins_and_ten_ties_are_no_finding():
    results = [
        result(name, dataset=str(n), metrics={"accuracy": Spread(0.5 + lead * (n < 4), None)})
        for name, lead in (("a", 0.1), ("b", 0))
        for n in range(14)
    ]
    (found,) = across_datasets(results, choose("accuracy", "ab"), tested=True).pairs
    assert (found.p, found.better) == (0.125, None)


def blobs(rows, signal=0.8, share=0.5, seed=0):
    random = np.random.default_rng(seed)
    y = random.permutation(np.arange(rows) < share * rows) * 1
    return random.normal(size=(rows, 4)) + signal * y[:, None], y


def test_an_erratic_learners_gap_is_found():
    ours, theirs = (
        bakeoff.compare(*blobs(2000), learners=ERRATIC, epochs=2, significance=test)
        for test in ("auto", "corrected-t")
    )
    assert pair(ours, *ERRATIC).better == "least-squares"
    assert pair(ours, *ERRATIC).p < pair(theirs, *ERRATIC).p / 10


def test_a_narrow_interval_means_equal_for_practical_purposes():
    learners = {"a": "least-squares", "b": "adaline:eta=0.0001"}
    few, many = (
        bakeoff.compare(*blobs(rows), learners=learners, epochs=5).document.verdicts["data"]
        for rows in (100, 5000)
    )
    assert "equal for practical purposes" in many and "told apart" not in many
    assert "equal for practical purposes" not in few and "told apart" in few


def test_lower_log_loss_is_better_everywhere():
    learners = {"slow": "logistic:eta=0.0001", "good": "logistic", "mute": "perceptron"}
    names = ["linear:noise=0.1", "linear:noise=0.05"]
    outcome = bakeoff.compare(names, learners=learners, metric="log_loss", epochs=3)
    document = outcome.document
    assert [r.rank for r in document.results[:4]] == [2, 1, None, 3]
    assert "needs probabilities" in document.results[2].notes[-1]
    found, best = document.comparisons[0], document.best[names[0]]
    assert found.gap > 0 and found.better == best.learner == "good"
    assert 0 < best.interval[0] < best.expected < best.interval[1]
    assert "log loss is reliably lower" in document.verdicts[names[0]]
    assert list(document.overall.mean_ranks) == ["good", "slow", "baseline"]


def test_a_callers_metric_ranks_on_their_labels():
    def missed(truth, predicted):
        return np.mean((truth == "ill") & (predicted != "ill"))

    X, y = blobs(200, signal=2, share=0.4)
    outcome = bakeoff.compare(X, np.where(y, "ill", "well"), learners="adaline", metric=missed)
    ours = row(outcome, "adaline")
    assert ours["metrics"]["missed"]["mean"] == pytest.approx(
        np.mean([run["confusion"][0][1] / 40 for run in ours["runs"]])
    )
    assert ours["rank"] == 1 and pair(outcome, "adaline", "baseline").better == "adaline"


def test_folds_that_lack_a_class_are_pooled():
    X, y = blobs(120, signal=1.5)
    order = np.argsort(y)
    outcome = bakeoff.compare(X[order], y[order], learners="adaline", cv=KFold(5), metric="roc_auc")
    rows = outcome.predictions().query("learner == 'adaline'")
    truth, said = (rows[column].astype(int) for column in ("truth", "prediction"))
    ours = row(outcome, "adaline")
    assert ours["metrics"]["f1"] == {"mean": pytest.approx(f1_score(truth, said)), "std": None}
    assert ours["metrics"]["roc_auc"]["mean"] == pytest.approx(roc_auc_score(truth, rows["score"]))
    assert [run["metrics"]["f1"] is None for run in ours["runs"]] == [True, True, False, True, True]
    assert row(outcome, "baseline")["metrics"]["roc_auc"]["mean"] == 0.5
    assert pair(outcome, "adaline", "baseline").better == "adaline"


def test_groups_are_the_units():
    X, y = blobs(24)
    who = np.arange(24).repeat(20)
    by_group, by_row = (
        bakeoff.compare(X[who], y[who], learners="least-squares", **options).document
        for options in ({"groups": who}, {"split": "random"})
    )
    assert by_group.comparisons[0].test == "t-test over groups"
    wide, narrow = (np.ptp(each.best["data"].interval) for each in (by_group, by_row))
    assert wide > 3 * narrow


def test_a_stray_label_does_not_blind_the_test():
    X, y = blobs(400, signal=2)
    outcome = bakeoff.compare(X, np.r_[2, y[1:]], learners="adaline", metric="balanced_accuracy")
    assert pair(outcome, "adaline", "baseline").p < 1e-6


@bakeoff.learner
def guess(X, y, epochs, *, k=0):
    yield bakeoff.Linear(np.random.default_rng(k).normal(size=X.shape[1]), 0.0)


def test_the_winner_of_a_sweep_on_noise_is_not_oversold():
    sweep = ["k=" + ",".join(map(str, range(20)))]
    outcome = bakeoff.compare(*blobs(100, signal=0), learners=guess, sweep=sweep, repeats=1)
    best, verdict = outcome.document.best["data"], outcome.document.verdicts["data"]
    (winner,) = (r for r in outcome.document.results if r.learner == best.learner)
    assert winner.rank == 1 and best.expected < winner.metrics["accuracy"].mean - 0.02
    assert f"about {best.expected:.1%} from {best.learner}" in verdict.splitlines()[-1]
    assert verdict.endswith("no clear gain on the baseline's 50.0%.")


def test_a_lone_learner_has_no_luck():
    outcome = bakeoff.compare(*blobs(200), learners="perceptron", epochs=2)
    assert (
        outcome.document.best["data"].expected
        == row(outcome, "perceptron")["metrics"]["accuracy"]["mean"]
    )
    assert "luck" not in outcome.document.verdicts["data"]


def test_average_precision_on_few_positives_is_expected_to_be_the_pooled_one():
    data = blobs(200, signal=0, share=0.05)
    outcome = bakeoff.compare(*data, learners="least-squares", metric="average_precision")
    rows = outcome.predictions().query("learner == 'least-squares'")
    pooled = average_precision_score(rows["truth"].astype(int), rows["score"])
    assert outcome.document.best["data"].expected == pytest.approx(pooled)


def test_the_curves_are_the_rare_classs():
    X, y = blobs(500, signal=1, share=0.1)
    outcome = bakeoff.compare(X, np.where(y, "fraud", "normal"), learners="logistic", epochs=5)
    ours = row(outcome, "logistic")
    roc, precision_recall = (np.array(ours["diagnostics"][n]) for n in ("roc", "precision_recall"))
    area = np.trapezoid(roc[:, 1], roc[:, 0])
    assert area == pytest.approx(ours["metrics"]["roc_auc"]["mean"], abs=0.02)
    assert precision_recall[-1] == pytest.approx([1, 0.1]) and ours["diagnostics"]["calibration"]
