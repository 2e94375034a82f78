"""Splits, preparation, divergence and the result, through the Python interface."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.datasets import load_iris
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from support.running import row, weights

import bakeoff
from bakeoff import InputError, Linear, Step, learner
from bakeoff.core.data.dataset import Dataset, Feature, Schema
from bakeoff.core.fit.preparation import Needs, prepare
from bakeoff.core.numeric.orders import permutations
from bakeoff.core.results.options import Options


def prepared(X, scale):
    schema = Schema(tuple(Feature(f"x{at}", at) for at in range(4)), "y", 4, ("a",), 5, False)
    return prepare(Dataset("t", schema, X, np.zeros(len(X), int)), Options(scale=scale), Needs())


def spy():
    """A learner, and what it was given on each split."""
    seen = []

    @learner(multiclass=True)
    def watcher(X, y, epochs):
        seen.append((X.copy(), y.copy(), [rows.tolist() for rows in epochs]))
        yield lambda rows: np.zeros((len(rows), y.max() + 1))

    return watcher, seen


def test_the_tutorial():
    result = bakeoff.compare()
    assert weights(row(result, "perceptron")["runs"][0]) == pytest.approx([-0.04, -0.112, 0.216])
    assert result.to_frame().set_index("learner")["accuracy"].tolist() == [1, 1, 1, 0.5]


def test_updates_and_errors_are_two_curves():
    curves = row(bakeoff.compare(recipe="iris-file-order"), "perceptron")["runs"][0]["curves"]
    assert curves["updates"] == [2, 2, 3, 2, 1, 0]
    assert curves["train_error"] == [0.5, 0.5, 0.5, 0.5, 0, 0]


def test_bundled_iris_is_scikit_learns():
    watcher, seen = spy()
    bakeoff.compare("iris", learners=watcher, train_only=True, scale="none")
    X, y = load_iris(return_X_y=True)
    assert (seen[0][0] == X).all() and (seen[0][1] == y).all()


@given(st.integers(0, 2**32 - 1), st.floats(0.05, 0.6))
def test_a_holdout_is_scikit_learns(seed, share):
    X, y = load_iris(return_X_y=True)
    watcher, seen = spy()
    bakeoff.compare("iris", learners=watcher, test_size=share, seed=seed, scale="none", epochs=1)
    assert (seen[0][0] == train_test_split(X, y, test_size=share, random_state=seed)[0]).all()


def test_folds_are_stratified_and_test_each_row_once():
    X, y = np.arange(53.0)[:, None] + 0.5, np.arange(53) % 5 == 0
    watcher, seen = spy()
    bakeoff.compare(X, y, learners=watcher, repeats=1, scale="none")
    held_out = [set(X.ravel()) - set(train.ravel()) for train, _, _ in seen]
    assert sorted(value for fold in held_out for value in fold) == X.ravel().tolist()
    assert {int(labels.sum()) for _, labels, _ in seen} == {8, 9}


@pytest.mark.parametrize(("order", "distinct"), [("fixed", 1), ("shuffle-once", 1), ("shuffle", 4)])
def test_learners_see_the_same_order(order, distinct):
    (first, one), (second, other) = spy(), spy()
    bakeoff.compare("iris", learners=[first, second], order=order, epochs=4, repeats=1)
    assert [orders for *_, orders in one] == [orders for *_, orders in other]
    assert len(set(map(tuple, one[0][2]))) == distinct
    assert (one[0][2][0] == list(range(120))) == (order == "fixed")


@given(st.integers(0, 999), st.integers(2, 300))
def test_scaling_is_scikit_learns(seed, rows):
    X = np.random.RandomState(seed).normal(5, 3, (rows, 4))
    for name, oracle in {"standard": StandardScaler(), "minmax": MinMaxScaler()}.items():
        assert prepared(X, name)[1] == pytest.approx(oracle.fit_transform(X))


def test_extreme_and_nearly_constant_columns_scale():
    base = np.linspace(1, 2, 10)
    X = np.column_stack((base, base * 1e200, base * 1e-200, np.resize([0.3, 0.1 + 0.2], 10)))
    scaled = prepared(X, "standard")[1]
    assert scaled[:, 1] == pytest.approx(scaled[:, 0]) and scaled[:, 2] == pytest.approx(
        scaled[:, 0]
    )
    assert not scaled[:, 3].any()


def test_test_rows_leave_no_mark_on_training():
    random = np.random.RandomState(0)
    frame = pd.DataFrame(
        {"size": random.normal(size=50), "colour": random.choice(["red", "blue"], 50)}
    )
    frame["label"] = np.where(frame["size"] > 0, "big", "small")
    frame.loc[::7, "size"] = np.nan
    changed, held_out = frame.copy(), np.random.RandomState(0).permutation(50)[:10]
    changed.loc[held_out, ["size", "colour"]] = 1e6, "violet"
    before, after = (
        row(bakeoff.compare(f, test_size=0.2), "adaline")["runs"][0] for f in (frame, changed)
    )
    assert weights(after) == pytest.approx([*weights(before), 0])


def test_weights_reproduce_predictions_for_many_classes():
    X, y = load_iris(return_X_y=True)
    run = row(bakeoff.compare("iris", train_only=True), "adaline")["runs"][0]
    predicted = (X @ np.array(run["weights"]).T + run["bias"]).argmax(axis=1)
    assert np.mean(predicted != y) == run["train_error"]


def test_no_class_vanishes_from_the_regions():
    random, y = np.random.RandomState(0), np.arange(150) % 3
    # Most of the variance lies in two directions that say nothing about the class.
    noise = random.normal(size=(150, 2)).repeat(4, axis=1) + random.normal(0, 0.1, (150, 8))
    X = np.column_stack((noise, np.eye(3)[y, :2] + random.normal(0, 0.1, (150, 2))))
    document = bakeoff.compare(X, y, learners="adaline").document
    plane, lines = document.datasets[0].plane, np.array(document.results[0].region.lines)
    shown = (lines @ [np.ones(150), plane.x, plane.y]).argmax(axis=0)
    assert np.mean(shown == plane.classes) > 0.95


def test_row_orders_are_uniform():
    orders = permutations(4, (0,), 0)
    counts = Counter(tuple(next(orders)) for _ in range(4800))
    assert len(counts) == 24 and stats.chisquare(list(counts.values())).pvalue > 0.01


def test_row_orders_stay_the_same_in_every_release():
    assert next(permutations(8, (0, 0), 1)).tolist() == [5, 1, 2, 3, 0, 6, 4, 7]


def test_a_small_class_lowers_the_folds_and_is_named():
    X = np.random.RandomState(0).normal(size=(43, 2))
    data = bakeoff.compare(X, ["a"] * 20 + ["b"] * 20 + ["rare"] * 3).document.datasets[0]
    assert data.protocol.splits == 9 and "rare (3 rows)" in " ".join(data.notes)


def test_a_class_of_one_row_counts_as_never_recalled():
    X = np.repeat([[0.0, 1], [1, 0], [5, 5]], [20, 20, 1], axis=0)
    result = bakeoff.compare(X, ["a"] * 20 + ["b"] * 20 + ["lone"], learners="sklearn.GaussianNB")
    found = row(result, "sklearn.GaussianNB")["metrics"]
    assert found["balanced_accuracy"]["mean"] == pytest.approx(2 / 3)


def test_a_majority_guesser_does_not_look_good():
    X = np.random.RandomState(0).normal(size=(200, 2))
    result = bakeoff.compare(X, X[:, 0] > 1.5)
    assert result.document.metric == "balanced_accuracy" and row(result, "baseline")["rank"] == 4


@pytest.mark.parametrize("epochs", [1, 15])
def test_divergence_suggests_a_rate_that_works(epochs):
    options = {"train_only": True, "scale": "none", "epochs": epochs}
    spec = "adaline:batch=all,gradient=sum,eta="
    found = row(bakeoff.compare("iris-subset", learners=f"{spec}0.01", **options), "adaline")
    assert (found["status"], found["rank"], found["metrics"]) == ("diverged", None, None)
    assert "try eta=0.0001 or --scale standard" in found["reason"]
    assert row(bakeoff.compare("iris-subset", learners=f"{spec}0.0001", **options), "adaline")[
        "rank"
    ]


def test_a_slowly_rising_loss_points_at_the_sign():
    @learner
    def uphill(X, y, epochs, *, eta=0.001):
        w = np.zeros(X.shape[1])
        for _ in epochs:
            w -= eta * (y - X @ w) @ X / len(X)
            yield Step(Linear(w), loss=np.mean((y - X @ w) ** 2))

    found = row(bakeoff.compare(learners=uphill), "uphill")
    assert found["status"] == "diverged" and "sign" in found["reason"]


def test_a_noisy_loss_is_no_divergence():
    result = bakeoff.compare("linear:noise=0.4", learners="adaline:eta=0.2", repeats=20)
    assert row(result, "adaline")["status"] == "ok"


def test_nan_from_a_plugin_is_divergence():
    @learner
    def broken(X, y, epochs):
        for epoch, _ in enumerate(epochs, 1):
            yield Linear(np.full(X.shape[1], np.nan if epoch == 3 else 1.0))

    assert "diverged at epoch 3" in row(bakeoff.compare(learners=broken), "broken")["reason"]


def test_jobs_and_company_change_nothing():
    def runs(**options):
        found = row(bakeoff.compare("iris", epochs=5, repeats=1, **options), "pocket")
        return [run | {"seconds": 0} for run in found["runs"]]

    assert runs(jobs=1, learners="pocket") == runs(jobs=3, learners="all")


def test_a_sweep_reaches_the_learners_with_that_parameter():
    sweep = {"eta": [0.01, 0.1], "rule": ["sign"]}
    result = bakeoff.compare(learners=["perceptron", "adaline", "least-squares"], sweep=sweep)
    assert result.to_frame()["learner"].tolist() == [
        "perceptron:eta=0.01,rule=sign",
        "perceptron:eta=0.1,rule=sign",
        "adaline:eta=0.01",
        "adaline:eta=0.1",
        "least-squares",
        "baseline",
    ]
    assert "On new data" in result.document.verdicts["iris-subset"]


def test_a_row_limit_refuses_one_learner_but_not_all():
    options = {"epochs": 1, "train_only": True}
    with pytest.raises(InputError, match="at most 5,000"):
        bakeoff.compare("linear:rows=5001", learners="kernel-perceptron", **options)
    notes = (
        bakeoff.compare("linear:rows=5001", learners="all", **options).document.datasets[0].notes
    )
    assert "Left out: kernel-perceptron" in " ".join(notes)


def test_the_callers_arrays_stay_as_they_were():
    X, y = load_iris(return_X_y=True)
    before = X.copy()
    bakeoff.compare(X, y, train_only=True, scale="none")
    bakeoff.Classifier(scale="none").fit(X, y).predict(X)
    assert X.flags.writeable and y.flags.writeable and (before == X).all()


def test_gaps_are_filled_with_the_mean_of_the_rest_at_any_size():
    rng = np.random.default_rng(0)
    X = rng.uniform(-1, 1.5, size=(100_000, 4))
    X[rng.random(X.shape) < 0.1] = np.nan
    means = np.nanmean(X[:, :3], axis=0) * [1, 1e308, 1e-200]
    X *= [1, 1e308, 1e-200, np.nan]
    assert prepared(X, "none")[0].fill == pytest.approx([*means, 0], rel=1e-9, abs=0)


@pytest.mark.parametrize("protocol", [{"cv": 3}, {"test_size": 0.3}])
def test_each_repeat_draws_new_splits(protocol):
    X, y = np.random.RandomState(0).normal(size=(60, 1)), np.arange(60) % 2
    watcher, seen = spy()
    result = bakeoff.compare(X, y, learners=watcher, repeats=4, scale="none", **protocol)
    trained_on = {frozenset(train.ravel()) for train, _, _ in seen}
    assert len(trained_on) == result.document.datasets[0].protocol.splits >= 4


def test_a_score_of_zero_predicts_the_second_class():
    @learner
    def undecided(X, y, epochs):
        yield Linear(np.zeros(X.shape[1]))

    found = row(bakeoff.compare("and", learners=undecided, train_only=True), "undecided")
    assert found["runs"][0]["confusion"] == [[0, 3], [0, 1]]
