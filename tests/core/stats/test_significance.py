"""Tests of gaps and the winner's expected score, against scipy, statsmodels and simulation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import confusion_matrix, roc_auc_score
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from bakeoff.core.stats import significance, student
from bakeoff.core.stats.criterion import choose
from bakeoff.core.stats.evidence import Evidence, Sampling
from bakeoff.core.stats.expectation import expected
from bakeoff.core.stats.influence import Batch, influences

SEEDS = st.integers(0, 9999)
ACCURACY = choose("accuracy", "ab")


def evidence_of(rights, units=None, folds=1, dealt=True):
    """`rights` is by [learner, repeat, row]. With several folds it is cross-validation.

    Each repeat's folds hold the same rows. If `dealt`, their order changes, so they pass for new.
    """
    rights = np.asarray(rights, dtype=int)
    _, repeats, rows = rights.shape
    order = np.arange(rows).reshape(folds, -1)
    splits = [(r, np.roll(fold, r * dealt)) for r in range(repeats) for fold in order]
    units = [fold if units is None else units[fold] for _, fold in splits]
    by_split = np.stack([rights[:, repeat, fold] for repeat, fold in splits], axis=1)
    y = np.ones(rows // folds, dtype=int)
    sampling = Sampling([y] * len(units), units, folds > 1 and 1 / (folds - 1), ACCURACY)
    each = (influences(ACCURACY, [Batch(y, said) for said in own], 2) for own in by_split)
    return Evidence(sampling, ACCURACY, rights.mean(axis=(1, 2)), each, by_split.mean(axis=2))


def first_gap(evidence):
    return significance.on_predictions(evidence, "")[0]


def coins(seed, *shape, heads=0.5):
    return np.random.RandomState(seed).rand(*shape) < heads


@given(st.floats(0, 30), st.floats(1, 2000))
def test_students_t(t, freedom):
    degrees = np.array([freedom])
    exact = 2 * stats.t.sf(t, freedom)
    assert student.tails(np.array([t]), degrees) == pytest.approx(exact, 1e-4 if t > 0.5 else 3e-3)
    assert student.critical(degrees, 0.05) == pytest.approx(stats.t.isf(0.025, freedom), 1e-4)


@given(SEEDS, st.integers(5, 3000))
def test_mcnemar(seed, rows):
    a, b, c = coins(seed, 3, rows)
    pairs = significance.mcnemar([a, b, c], rows)
    for found, pair in zip(pairs, [(a, b), (a, c), (b, c)], strict=True):
        table = confusion_matrix(*pair, labels=[False, True])
        assert found.p == pytest.approx(mcnemar(table, exact=True).pvalue)
        assert -1 <= found.interval[0] < found.gap < found.interval[1] <= 1


@given(st.lists(st.floats(0, 1), min_size=1, max_size=8))
def test_holm(p_values):
    assert significance.holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])


@given(st.lists(st.integers(-4, 4).filter(bool), min_size=2, max_size=9), st.integers(0, 12))
def test_wilcoxon_is_exact_with_ties_and_zeros(gaps, zeros):
    signed = np.sign(gaps) * stats.rankdata(np.abs(gaps))
    exact = stats.permutation_test((signed,), np.sum, permutation_type="samples", vectorized=True)
    ours = significance.wilcoxon(np.r_[gaps, np.zeros(zeros)])
    assert ours == pytest.approx((signed.sum(), exact.pvalue))


def test_roc_auc_on_one_test_set_has_delongs_variance():
    y, auc = np.arange(400) % 2, choose("roc_auc", "ab")
    a, b = y + np.random.RandomState(0).normal(size=(2, 400)) * [[0.7], [1.5]]
    evidence = Evidence(
        Sampling([y], [np.arange(400)], 0.0, auc),
        auc,
        np.array([roc_auc_score(y, scores) for scores in (a, b)]),
        (influences(auc, [Batch(y, y, scores)], 2) for scores in (a, b)),
    )
    lead = 1.0 * (a[y == 1, None] > a[y == 0]) - (b[y == 1, None] > b[y == 0])
    variance = (lead.mean(axis=0).var(ddof=1) + lead.mean(axis=1).var(ddof=1)) / 200
    assert evidence.of_gaps().variance[0, 1] == pytest.approx(variance)


def test_two_positives_prove_nothing():
    y, auc = np.r_[1, 1, np.zeros(98, int)], choose("roc_auc", "ab")
    each = (influences(auc, [Batch(y, y, 1.0 * scores)], 2) for scores in (y, 0 * y))
    found = first_gap(Evidence(Sampling([y], [np.arange(100)], 0, auc), auc, np.r_[1, 0.5], each))
    assert found.p > 0.3 and found.interval == (-1, 1)


def test_the_variance_by_its_definition():
    rights = coins(0, 2, 3, 100, heads=np.random.RandomState(1).uniform(0.3, 1, (2, 3, 1)))
    gaps = 1.0 * rights[0] - rights[1]
    sampling, unaveraged = gaps.mean(axis=0).var(ddof=1) / 100, gaps.var() / 99
    between_fits = gaps.reshape(15, 20).mean(axis=1).var(ddof=1) - 5 * unaveraged
    assert between_fits > 0
    variance = evidence_of(rights, folds=5).of_gaps().variance[0, 1]
    assert variance == pytest.approx(sampling + 1.2 * unaveraged + between_fits / 15)


@pytest.mark.parametrize(("repeats", "factor"), [(1, 2.0), (3, 1.5)])
def test_learners_that_never_change_their_answers(repeats, factor):
    rights = np.tile(coins(0, 2, 1, 20), (1, repeats, 5))
    sampling = np.var(1.0 * rights[0, 0] - rights[1, 0], ddof=1) / 100
    assert evidence_of(rights, folds=5).of_gaps().variance[0, 1] == pytest.approx(factor * sampling)


def test_answers_that_change_with_the_training_rows_add_variance():
    rights = np.tile(coins(0, 2, 1, 20) ^ coins(1, 2, 3, 20, heads=0.025), 5)
    gaps = 1.0 * rights[0] - rights[1]
    sampling = gaps.mean(axis=0).var(ddof=1) / 100
    changing = 4 * gaps.var(axis=0, ddof=1).mean() / 99
    assert 0.5 * sampling < changing < gaps.var() / 99
    assert evidence_of(rights, folds=5).of_gaps().variance[0, 1] == pytest.approx(
        sampling + 1.2 * changing
    )


def test_groups_are_given_the_whole_of_the_training_variance():
    rights = np.tile(coins(0, 2, 1, 20), (1, 3, 5))
    sampling = np.var(1.0 * rights[0, 0] - rights[1, 0], ddof=1) / 100
    evidence = evidence_of(rights.repeat(2, axis=2), np.arange(200) // 2, folds=5)
    assert evidence.of_gaps().variance[0, 1] == pytest.approx(2.2 * sampling)


def test_copies_within_a_group_add_no_evidence():
    rights = coins(0, 2, 1, 40)
    copied = evidence_of(rights.repeat(10, axis=2), np.arange(400) // 10, folds=4)
    assert np.allclose(copied.of_gaps(), evidence_of(rights, folds=4).of_gaps())


@pytest.mark.parametrize(("groups", "found"), [(5, False), (6, True)])
def test_one_small_gap_in_every_group_counts_as_in_a_sign_test(groups, found):
    rights = [[np.ones(1000 * groups)], [np.arange(1000 * groups) % 50 > 0]]
    evidence = evidence_of(rights, np.arange(1000 * groups) // 1000, folds=groups)
    assert (first_gap(evidence).p < 0.05) == found


def test_repeats_of_the_same_folds_add_no_evidence():
    rights = coins(0, 2, 1, 500, heads=np.linspace(0, 1, 500) * [[[1]], [[0]]])
    once, often = (
        first_gap(evidence_of(rights.repeat(repeats, axis=1), folds=5, dealt=False))
        for repeats in (1, 50)
    )
    assert often.interval == pytest.approx(once.interval, abs=0.06)


def test_many_rows_in_a_regular_pattern_keep_their_variance():
    rights = np.array([[np.arange(100_000) % 2], [np.ones(100_000)]])
    assert evidence_of(rights).of_gaps().variance[0, 1] == pytest.approx(0.25 / 100_000, rel=0.15)


@given(SEEDS, st.integers(1, 10), st.sampled_from([0.0, 0.5, 1.0]), st.sampled_from([0.0, 1.0]))
def test_an_interval_has_width_and_stays_within_100_points(seed, size, first, second):
    rights = coins(seed, 2, 2, 2 * size, heads=np.array([first, second])[:, None, None])
    evidence = evidence_of(rights, folds=2)
    for found in (first_gap(evidence), *significance.corrected_t(evidence)):
        low, high = found.interval
        assert -1 <= low <= found.gap <= high <= 1 and low < high
        assert (found.p < 0.05) == (low > 0 or high < 0)


def test_one_gap_on_every_split_of_tiny_data_proves_nothing():
    evidence = evidence_of([np.ones((3, 4)), np.tile([0, 1], (3, 2))], folds=2)
    assert first_gap(evidence).p > 0.2 and significance.corrected_t(evidence)[0].p > 0.2


def test_a_clear_winner_keeps_its_score_and_gets_wilsons_interval():
    evidence = evidence_of([[np.arange(500) < 450], [np.arange(500) % 2]])
    score, interval = expected(evidence, np.arange(2), 0.9)
    assert score == pytest.approx(0.9)
    assert interval == pytest.approx(proportion_confint(450, 500, method="wilson"), abs=5e-4)


def test_an_erratic_rival_does_not_make_a_steady_winner_lucky():
    steady = np.arange(5000) % 50 > 0
    evidence = evidence_of([[steady], [steady & (np.arange(5000) >= 500)]], folds=5)
    score, (low, high) = expected(evidence, np.arange(2), 0.98)
    assert low < 0.977 < score < 0.98 < high


@pytest.mark.parametrize("size", [1, 100])
def test_a_perfect_score_on_20_rows_or_groups_leaves_doubt(size):
    evidence = evidence_of(np.ones((3, 1, 20 * size)), np.arange(20).repeat(size))
    score, (low, high) = expected(evidence, np.arange(3), 1.0)
    assert score == high == 1 and 0.8 < low < 0.85


@pytest.mark.parametrize(("folds", "repeats"), [(1, 1), (5, 1), (5, 3)])
def test_the_best_of_30_guessers_is_a_guesser(folds, repeats):
    found = []
    for seed in range(40):
        evidence = evidence_of(coins(seed, 30, 1, 100).repeat(repeats, axis=1), folds=folds)
        score, (low, high) = expected(evidence, np.argsort(-evidence.means), evidence.means.max())
        found.append((evidence.means.max(), score, low < 0.5 < high))
    as_scored, fair, covered = np.mean(found, axis=0)
    assert (as_scored, fair) == pytest.approx((0.6, 0.5), abs=0.02) and covered >= 0.95
