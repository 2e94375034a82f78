"""Metrics, their influences and their curves, against scikit-learn."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as oracle
from sklearn.calibration import calibration_curve

from bakeoff.core.contract.errors import InputError
from bakeoff.core.stats import curves, metrics
from bakeoff.core.stats.criterion import choose
from bakeoff.core.stats.influence import Batch, influences

SEEDS = st.integers(0, 9999)


def answers(seed, classes, rows):
    """Scores with many ties, and probabilities that follow them."""
    random = np.random.RandomState(seed)
    y = np.r_[np.arange(classes), random.randint(classes, size=rows - classes)]
    scores = random.randint(5, size=(rows, classes)) + 2.0 * np.eye(classes)[y]
    probabilities = np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)
    said = scores.argmax(axis=1)
    return Batch(y, said, scores @ [-1, 1] if classes == 2 else scores, probabilities)


def by_oracle(name, batch, positive, weights=None):
    y, said, scores, probabilities = batch
    if scores.ndim == 1:
        how, ranked = {"pos_label": positive}, (y == positive, scores if positive else -scores)
    else:
        how, ranked = {"average": "macro"}, (np.eye(scores.shape[1])[y], scores)
    return {
        "accuracy": partial(oracle.accuracy_score, y, said),
        "balanced_accuracy": partial(oracle.balanced_accuracy_score, y, said),
        "precision": partial(oracle.precision_score, y, said, zero_division=0, **how),
        "recall": partial(oracle.recall_score, y, said, zero_division=0, **how),
        "f1": partial(oracle.f1_score, y, said, zero_division=0, **how),
        "mcc": partial(oracle.matthews_corrcoef, y, said),
        "roc_auc": partial(oracle.roc_auc_score, *ranked),
        "average_precision": partial(oracle.average_precision_score, *ranked),
        "log_loss": partial(oracle.log_loss, y, probabilities),
    }[name](sample_weight=weights)


@given(SEEDS, st.integers(2, 5), st.integers(6, 40), st.integers(0, 1))
def test_every_metric(seed, classes, rows, positive):
    batch = answers(seed, classes, rows)
    table = metrics.confusion(batch.truth, batch.predicted, classes)
    assert (table == oracle.confusion_matrix(batch.truth, batch.predicted)).all()
    ours = {name: float(v) for name, v in metrics.from_confusions(table, False, positive).items()}
    ours |= metrics.of_scores(batch.truth, batch.scores, batch.probabilities, positive)
    assert ours == pytest.approx(
        {name: by_oracle(name, batch, positive) for name in metrics.TITLES}
    )


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_class_that_the_rows_lack_is_left_out_of_the_means():
    y, said = np.array([0, 0, 1, 1]), np.array([0, 2, 1, 1])
    ours = metrics.from_confusions(metrics.confusion(y, said, 4))
    assert ours["balanced_accuracy"] == oracle.balanced_accuracy_score(y, said)
    assert ours["f1"] == pytest.approx(oracle.f1_score(y, said, average="macro"))


def test_what_is_not_defined_is_none():
    y = np.zeros(4, dtype=int)
    assert set(metrics.of_scores(y, np.arange(4.0), None).values()) == {None}


def test_a_sure_mistake_has_a_finite_loss():
    y, sure = np.array([0, 1]), np.array([[0.0, 1.0], [0.0, 1.0]])
    assert metrics.of_scores(y, None, sure)["log_loss"] == pytest.approx(oracle.log_loss(y, sure))


@pytest.mark.parametrize("name", metrics.TITLES)
@pytest.mark.parametrize(("classes", "positive"), [(2, 0), (2, 1), (3, 1)])
def test_an_influence_is_the_slope_in_a_rows_weight(name, classes, positive):
    batch, nudge = answers(1, classes, 30), 1e-6
    score = by_oracle(name, batch, positive)
    nudged = [by_oracle(name, batch, positive, 1 + nudge * row) for row in np.eye(30)[:12]]
    ours = influences(choose(name, range(classes), positive), [batch], classes)
    assert ours[:12] == pytest.approx((np.array(nudged) - score) / nudge, abs=1e-6)


def test_a_row_of_a_small_fold_counts_for_more():
    small, large = Batch(np.array([0]), np.array([1])), Batch(np.zeros(4, int), np.zeros(4, int))
    ours = influences(choose("accuracy", "ab"), [small, large], 2)
    assert ours == pytest.approx([-0.5 / 2, *[0.5 / 8] * 4])


def test_a_lone_positive_carries_its_folds_luck():
    y = np.r_[1, np.zeros(99, int)]
    folds = [Batch(y, y, np.r_[place, np.arange(99.0)]) for place in (-1, 100)]
    ours = influences(choose("roc_auc", "ab"), folds, 2)
    assert ours[[0, 100]] == pytest.approx([-0.25, 0.25], abs=0.005)


@pytest.mark.parametrize("classes", [2, 12])
def test_a_function_has_the_influence_of_the_built_in_that_it_equals(classes):
    batches = [answers(seed, classes, 1200) for seed in (0, 1)]
    own, built_in = (
        influences(choose(metric, range(classes)), batches, classes)
        for metric in (oracle.matthews_corrcoef, "mcc")
    )
    assert np.linalg.norm(own - built_in) < 0.05 * np.linalg.norm(built_in)


def test_a_function_sees_the_users_labels_and_shows_its_direction():
    def missed_frauds(y, said):
        return ((y == "fraud") & (said != y)).sum()

    cost = choose(missed_frauds, ["fraud", "normal"])
    assert (cost.name, cost.lower_is_better, cost.bounds) == ("missed_frauds", True, (0, np.inf))
    assert cost.function(np.array([0, 0, 1]), np.array([1, 0, 0])) == 1
    kappa = choose(oracle.cohen_kappa_score, [3, 7])
    assert (kappa.lower_is_better, kappa.bounds) == (False, (-1, 1))


def test_a_function_does_not_take_a_built_ins_name():
    def accuracy(y, said):
        return np.mean(y == said)

    assert choose(accuracy, [0, 1]).name == "custom_accuracy"


def test_scorer_names():
    assert choose("neg_log_loss", "ab") == choose("log_loss", "ab")
    y, said, *_ = answers(0, 2, 30)
    ours = choose("f1_weighted", "ab").function(y, said)
    assert ours == oracle.f1_score(y, said, average="weighted")


@pytest.mark.parametrize("metric", ["speed", oracle.confusion_matrix])
def test_a_bad_metric_is_refused(metric):
    with pytest.raises(InputError, match="metric"):
        choose(metric, ["a", "b"])


@pytest.mark.parametrize(("classes", "positive"), [(2, 0), (2, 1), (4, 1)])
def test_curves_pass_through_scikit_learns_points(classes, positive):
    y, _, scores, probabilities = answers(0, classes, 3000)
    scores = scores + np.random.RandomState(0).rand(*scores.shape)
    if classes == 2:
        inside, flat, said = y == positive, scores * (2 * positive - 1), probabilities[:, positive]
    else:
        inside, flat, said = np.eye(classes)[y].ravel(), scores.ravel(), probabilities.ravel()
    roc, precision_recall = curves.roc_and_precision_recall(y, scores, positive)
    false, found, _ = oracle.roc_curve(inside, flat, drop_intermediate=False)
    precision, recall, _ = oracle.precision_recall_curve(inside, flat)
    for ours, theirs in ((roc, (false, found)), (precision_recall, (recall, precision))):
        assert 50 < len(ours) <= 101
        assert set(ours) <= set(zip(*np.round(theirs, 4), strict=True))
    assert (roc[0], roc[-1]) == ((0, 0), (1, 1))
    came_true, mean = calibration_curve(inside, said + 1e-12, n_bins=10)
    ours = curves.calibration(y, probabilities, positive)
    assert ours == pytest.approx(np.column_stack((mean, came_true)), abs=1e-4)
