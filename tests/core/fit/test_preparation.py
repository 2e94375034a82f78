"""Text, sparse rows, transforms and balancing, against scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import MaxAbsScaler, StandardScaler
from support.running import row

import bakeoff
from bakeoff.core.data.building import build_dataset
from bakeoff.core.data.in_memory import table_from
from bakeoff.core.fit import encoding, preparation
from bakeoff.core.fit.balancing import balanced_rows
from bakeoff.core.fit.preparation import Needs, prepare
from bakeoff.core.results.options import Options

SPARSE = Needs("sparse")


def dataset(data, y):
    return build_dataset(table_from("t", data, y), Options())


def messages(rows=200):
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("aeioubcdfg"), 5)) for _ in range(300)]
    y = np.arange(rows) % 2
    texts = [
        " ".join([*random.choice(words[20:], 8), *random.choice(words[10 * c :][:10], 2)])
        for c in y
    ]
    return pd.DataFrame({"size": random.normal(5, 2, rows), "message": texts}), y


def test_text_is_scikit_learns_tf_idf_of_the_training_rows_beside_scaled_numbers():
    frame, y = messages()
    data = dataset(frame, y)
    fitted, X = prepare(data.take(np.arange(150)), Options(), SPARSE)
    oracle = TfidfVectorizer(min_df=3, sublinear_tf=True).fit(frame["message"][:150])
    assert fitted.names(data.schema)[1:] == [
        f"message: '{w}'" for w in oracle.get_feature_names_out()
    ]
    everything = fitted.apply(data).toarray()
    assert everything[:, 1:] == pytest.approx(oracle.transform(frame["message"]).toarray())
    assert X.toarray()[:, :1] == pytest.approx(
        StandardScaler().fit_transform(frame[["size"]][:150])
    )


def test_a_result_names_the_telling_words_and_no_address():
    frame, y = messages()
    frame["message"] += np.where(y, " write to sales@corp.example", "")
    found = row(bakeoff.compare(frame, y, learners="adaline", repeats=1), "adaline")
    assert found["metrics"]["accuracy"]["mean"] > 0.95 and found["runs"][0]["weights"] is None
    assert found["heaviest"]["message: 'email_address'"] > 0 and "corp" not in str(found)


def wide(rows=600, width=4_000):
    X = sparse.random_array((rows, width), density=0.004, random_state=0, format="lil") * 7
    y = np.arange(rows) % 2
    X = sparse.lil_array(X)
    X[np.arange(rows), y] = 3
    return sparse.csr_array(X), y


def test_sparse_numbers_are_scaled_by_their_largest_magnitude():
    X, y = wide()
    data = dataset(X, y)
    made = prepare(data, Options(), SPARSE)[1]
    assert sparse.issparse(made) and abs(made - MaxAbsScaler().fit_transform(data.X)).max() < 1e-12


def test_a_learner_of_dense_rows_gets_them_if_they_fit(monkeypatch):
    options = {"learners": ["perceptron", "least-squares"], "test_size": 0.5, "epochs": 2}
    assert row(bakeoff.compare(*wide(), **options), "least-squares")["status"] == "ok"
    monkeypatch.setattr(preparation, "MAX_CELLS", 1_000)
    result = bakeoff.compare(*wide(), **options)
    assert "needs dense rows" in row(result, "least-squares")["reason"]
    assert row(result, "perceptron")["metrics"]["accuracy"]["mean"] > 0.9


def test_wide_indicators_are_the_same_numbers_kept_sparse(monkeypatch):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"a": random.choice(list("pqrstuvwxyzabcd"), 300), "b": random.integers(3, size=300) / 2}
    )
    frame.loc[::9] = None
    data = dataset(frame, np.arange(300) % 2)
    dense = prepare(data, Options(), Needs())[1]
    monkeypatch.setattr(encoding, "WIDE", 1)
    assert (prepare(data, Options(), SPARSE)[1].toarray() == dense).all()


def test_long_indicators_train_sparse_to_the_same_model_and_keep_their_picture(monkeypatch):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"a": random.choice(list("pqrstuvwxyzabcd"), 300), "b": random.random(300)}
    )
    y = (frame["a"] > "s") ^ (frame["b"] > 0.8)
    dense = bakeoff.train(frame, y, learner="adaline")
    monkeypatch.setattr(encoding, "LONG", 1)
    kept = bakeoff.train(frame, y, learner="adaline")
    assert kept._fitted.preparation.sparse and not dense._fitted.preparation.sparse
    assert kept._fitted.own_lines() == pytest.approx(dense._fitted.own_lines())
    assert bakeoff.compare(frame, y, repeats=1).document.datasets[0].plane


def test_polynomial_weights_can_be_read_off_in_the_datas_own_units():
    X = np.random.default_rng(0).uniform(-1, 3, (200, 2))
    y = X[:, 0] ** 2 + X[:, 1] ** 2 > 3
    result = bakeoff.compare(
        X, y, learners="least-squares", transform="polynomial:degree=2", train_only=True
    )
    run, (a, b) = result.document.results[0].runs[0], X.T
    assert result.document.datasets[0].inputs == ["x1", "x2", "x1^2", "x1 x2", "x2^2"]
    by_hand = np.linalg.lstsq(np.column_stack((a**0, a, b, a * a, a * b, b * b)), 2.0 * y - 1)[0]
    assert [run.bias, *run.weights] == pytest.approx(by_hand)


def test_other_transforms_get_scaled_training_rows():
    X = np.random.default_rng(0).normal(size=(50, 4)) * [1, 10, 100, 1000]
    made = prepare(
        dataset(X, np.arange(50) % 2), Options(transform=("pca:n_components=2",)), Needs()
    )[1]
    expected = StandardScaler().fit_transform(
        PCA(2).fit_transform(StandardScaler().fit_transform(X))
    )
    assert made == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("pcaa", "unknown transform"),
        ("pca:n_components=9", "n_components"),
        ("os.mkdir:path=x", "mkdir"),
        ("polynomial:degree=60", "limit"),
    ],
)
def test_a_bad_transform_is_refused(text, cause):
    with pytest.raises(bakeoff.InputError, match=cause):
        bakeoff.compare("iris", transform=text)


@given(st.lists(st.integers(0, 400), min_size=2, max_size=9), st.sampled_from([None, 50]))
def test_balanced_rows_are_even_bounded_and_start_with_each_row_once(sizes, most):
    y = np.repeat(np.arange(len(sizes) + 1), [*sizes, 1])
    rows, distinct = balanced_rows(y, 1e9, most, 0)
    assert len(set(np.bincount(y[rows])) - {0}) == 1 and set(y[rows]) == set(y)
    assert len(rows) <= min(2 * len(y), most or np.inf)
    assert len(set(rows[:distinct])) == distinct == len(set(rows))


def rare(rows=2_000):
    random = np.random.default_rng(0)
    y = np.where(random.random(rows) < 0.05, "fraud", "normal")
    return random.normal(size=(rows, 3)) + 0.8 * (y == "fraud")[:, None], y


def test_a_rare_class_is_learnt_unless_the_run_is_a_textbooks():
    def found(**options):
        result = bakeoff.compare(*rare(), learners="adaline", repeats=1, **options)
        return row(result, "adaline")["metrics"]["recall"]["mean"]

    assert found() > 0.6 and found(metric="accuracy", balance="on") == found()
    for textbook in (
        {"balance": "off"},
        {"order": "fixed"},
        {"train_only": True},
        {"metric": "accuracy"},
    ):
        assert found(**textbook) < 0.1, textbook


def test_an_estimator_is_balanced_by_its_own_weights_and_the_users_are_left_alone():
    X, y = rare()
    learners = {
        "plain": LogisticRegression(),
        "weighted": LogisticRegression(class_weight="balanced"),
        "even": LogisticRegression(class_weight={"fraud": 1, "normal": 1}),
    }
    result = bakeoff.compare(X, y, learners=learners, repeats=1)
    plain, weighted, even = (row(result, name)["metrics"] for name in learners)
    assert plain["recall"] == weighted["recall"] and even["recall"]["mean"] < 0.2
    # Probabilities are put back to the classes' real shares.
    assert plain["log_loss"]["mean"] == pytest.approx(even["log_loss"]["mean"], abs=0.005)
