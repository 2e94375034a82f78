"""`--tune` and `--explain`."""

import numpy as np
import pandas as pd
import pytest
from sklearn.inspection import permutation_importance
from sklearn.linear_model import RidgeClassifier
from support.running import row

import bakeoff
from bakeoff import Linear, learner

X = np.random.default_rng(0).normal(size=(300, 4))
y = X[:, 2] + 0.5 * X[:, 0] > 0


def on_column(seen):
    @learner(space={"column": [0, 1, 2, 3]})
    def one(X, y, epochs, *, column=1):
        seen.append((column, set(X[:, 3].tolist())))
        yield Linear(np.eye(X.shape[1])[column])

    return one


def test_tuning_chooses_on_training_rows_alone_and_drops_the_hopeless():
    seen = []
    found = row(
        bakeoff.compare(X, y, learners=on_column(seen), tune=True, test_size=0.3, scale="none"),
        "one",
    )
    assert found["chosen"] == {"column=2": 1} and seen[-1][0] == 2 and len(seen) < 4 * 5 / 2
    assert len(seen[-1][1]) == 210 and all(rows < seen[-1][1] for _, rows in seen[:-1])


def test_a_sweep_replaces_the_space_and_a_given_value_is_left_alone():
    result = bakeoff.compare(X, y, learners=on_column([]), tune=True, sweep={"column": [3, 0]})
    assert row(result, "one")["chosen"] == {"column=0": 15}
    assert not row(bakeoff.compare(X, y, learners="adaline:eta=0.01", tune=True), "adaline")[
        "chosen"
    ]


def test_inner_splits_keep_groups_together():
    seen, groups = [], np.arange(300) // 10
    bakeoff.compare(
        X, y, learners=on_column(seen), tune=True, groups=groups, repeats=1, scale="none"
    )
    for _, rows in seen:
        assert set(np.bincount(groups[np.isin(X[:, 3], list(rows))])) <= {0, 10}


def test_importance_is_scikit_learns_by_source_column():
    frame = pd.DataFrame(X, columns=list("abcd")).assign(
        hue=np.resize(["red", "blue", "green"], 300)
    )
    result = bakeoff.compare(frame, y, learners="least-squares", explain=True)
    found = row(result, "least-squares")["importance"]
    oracle = permutation_importance(RidgeClassifier().fit(X, y), X, y, n_repeats=30, random_state=0)
    assert [found[name] for name in "abcd"] == pytest.approx(oracle.importances_mean, abs=0.04)
    assert list(found)[:2] == ["c", "a"] and abs(found["hue"]) < 0.02
