"""A saved model answers exactly as the fitted one did, and a bad file gets one line."""

import base64
import json
import pickle
import warnings
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import skops.io
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.compose import make_column_transformer
from sklearn.ensemble import StackingClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Perceptron
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from support.running import run

import bakeoff
from bakeoff import InputError
from bakeoff.core.commands.predict import predictions_for
from bakeoff.core.data.in_memory import table_from
from bakeoff.core.fit.saving import HOLDS_ROWS, NEEDS_TRUST, read_model
from bakeoff.core.results.options import Options
from bakeoff.plugins.learners import LEARNERS

PLAIN = [
    *(learner.profile.name for learner in LEARNERS),
    "logistic-regression",
    "sklearn.SGDClassifier:loss=log_loss",
    "sklearn.Perceptron",
]
SKOPS = [
    "naive-bayes",
    "knn",
    "tree",
    "svm",
    "random-forest:n_estimators=3",
    "gradient-boosting:max_iter=3",
    "sklearn.GradientBoostingClassifier:n_estimators=3",
]
PLUGIN = """
import numpy as np
from bakeoff import Linear, compiled, dot, learner
from beside import squared

@compiled
def first(X, w):
    return dot(X, 0, w)

@learner
def disc(X, y, epochs):
    line = Linear(np.ones(X.shape[1]), -2.0)
    yield lambda rows: line(squared(rows)) + 0 * first(rows, line.packed)

class Nearest:
    def fit(self, X, y):
        self.X, self.y = X, y
    def predict(self, X):
        return self.y[squared(X[:, None] - self.X).sum(axis=2).argmin(axis=1)]
"""


def rows(classes=2, seed=0, count=60):
    """Small whole numbers, so that many rows lie on a boundary."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.integers(-2, 3, (count, 3)), columns=["a", "b", "c"])
    return frame.assign(label=rng.choice(["p", "q", "r"][:classes], count))


def saved(learner, data=None, **options):
    with warnings.catch_warnings(action="ignore"):
        model = bakeoff.train(
            rows() if data is None else data, learner=learner, epochs=4, **options
        )
        model.save("m.model")
    return model, json.loads(Path("m.model").read_text())


def assert_same_answers(model, trust=False):
    table = table_from("new", rows(seed=1, count=300).drop(columns="label"))
    both = (model._fitted, read_model("m.model", trust))
    before, after = (predictions_for(table, fitted, Options()) for fitted in both)
    for field in ("predicted", "scores", "probabilities"):
        np.testing.assert_array_equal(getattr(before, field), getattr(after, field))


def refusal_of(content, trust=False):
    Path("m.model").write_text(json.dumps(content))
    with pytest.raises(InputError) as caught:
        bakeoff.load("m.model", trust=trust)
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize(
    "options", [{"classes": 2}, {"classes": 3}, {"classes": 2, "positive": "p"}]
)
@pytest.mark.parametrize("learner", PLAIN + SKOPS)
def test_it_answers_as_before_without_a_flag(learner, options):
    model, content = saved(learner, rows(options["classes"]), positive=options.get("positive"))
    assert_same_answers(model)
    assert list(content)[:2] == ["format", "kind"]
    assert (content["objects"] is None) == (learner in PLAIN)
    assert content["notes"] == [HOLDS_ROWS] * (learner in ("kernel-perceptron", "knn", "svm"))


@pytest.mark.parametrize("transform", ["polynomial:degree=2", "pca:n_components=2"])
def test_transforms_and_balancing_are_kept(transform):
    model, _ = saved("logistic", transform=[transform], balance="on")
    assert model._fitted.prior_shift
    assert_same_answers(model)


def test_a_pipeline_on_the_users_table():
    columns = make_column_transformer((OneHotEncoder(), ["a"]), remainder="passthrough")
    assert_same_answers(saved(make_pipeline(columns, DecisionTreeClassifier()))[0])


def test_a_tie_goes_where_scikit_learn_sends_it():
    X, y = rows().drop(columns="label"), rows()["label"]
    alone = Perceptron(shuffle=False).fit(X, y)
    saved("sklearn.Perceptron:shuffle=False", scale="none", order="fixed")
    assert (alone.decision_function(X) == 0).any()
    assert list(bakeoff.load("m.model").predict(X)) == list(alone.predict(X))


class Strict:
    def fit(self, X, y):
        self.w_, self.b_ = np.array([1.0, -2.0, 0.0]), 1.0

    def net_input(self, X):
        return X @ self.w_ + self.b_

    def predict(self, X):
        return np.where(self.net_input(X) > 0, 1, -1)


class Nearly(Strict):
    def predict(self, X):
        return np.where(self.net_input(X) > 0.01, 1, -1)


@pytest.mark.parametrize(("kind", "is_plain"), [(Strict, True), (Nearly, False)])
def test_a_plain_class_is_its_weights_only_if_they_are_all_of_it(kind, is_plain):
    model, content = saved(kind, scale="none")
    assert (content["objects"] is None) == is_plain
    assert_same_answers(model, trust=not is_plain)


@pytest.mark.parametrize("path", ["xgboost.XGBClassifier", "lightgbm.LGBMClassifier"])
def test_other_libraries_need_trust(path):
    pytest.importorskip(library := path.partition(".")[0])
    model, content = saved(f"{path}:n_estimators=3", rows(3))
    assert_same_answers(model, trust=True)
    assert library in content["objects"]["versions"] and "--trust" in refusal_of(content)


@pytest.mark.parametrize("learner", ["disc", "nearest"])
def test_a_plugins_model_needs_trust_but_not_its_files(learner):
    Path("mine.py").write_text(PLUGIN)
    Path("beside.py").write_text("def squared(X):\n    return X * X\n")
    rows(3).to_csv("data.csv", index=False)
    command = f"train data.csv --plugin mine.py -l {learner} --save m.model"
    assert "--trust" in run(command, env={"HOME": str(Path.cwd())}).stdout
    Path("mine.py").unlink()
    Path("beside.py").unlink()
    assert len(bakeoff.load("m.model", trust=True).predict("data.csv")) == 60
    content = json.loads(Path("m.model").read_text())
    pickled = zlib.decompress(base64.b64decode(content["objects"]["content"]))
    assert b"bakeoff.core" not in pickled and bytes(Path.cwd()) not in pickled
    assert str(Path.cwd()) not in json.dumps(content)


class Marks:
    def __reduce__(self):
        return Path.touch, (Path("ran"),)


def test_nothing_runs_before_trust():
    _, content = saved(make_pipeline(FunctionTransformer(lambda X: X), DecisionTreeClassifier()))
    assert NEEDS_TRUST in content["notes"]
    pickled = base64.b64encode(zlib.compress(pickle.dumps([Marks()]))).decode()
    content["objects"] |= {"content": pickled, "needs_trust": False}
    assert "--trust" in refusal_of(content)
    content["objects"] |= {"encoding": "skops", "versions": {"sklearn": sklearn_version()}}
    assert "damaged" in refusal_of(content) and not Path("ran").exists()


def sklearn_version():
    import sklearn

    return sklearn.__version__


def test_types_beyond_the_list_need_trust_whatever_the_file_says():
    model, content = saved("knn:algorithm=kd_tree")
    assert_same_answers(model, trust=True)
    content["objects"]["needs_trust"] = False
    assert "KDTree" in refusal_of(content)


def test_another_version_is_named():
    _, content = saved("tree")
    content["objects"]["versions"]["sklearn"] = "0.20.1"
    assert "pip install scikit-learn==0.20.1" in refusal_of(content)


@pytest.mark.parametrize(
    ("learner", "array"),
    [
        ("tree", lambda tree: tree.tree_.children_left),
        ("random-forest:n_estimators=2", lambda forest: forest[1].tree_.feature),
        ("gradient-boosting:max_iter=2", lambda boosted: boosted._predictors[1][0].nodes["right"]),
        ("svm", lambda machine: machine._n_support),
        ("knn", lambda neighbours: neighbours._y),
    ],
)
def test_an_index_that_leads_nowhere_is_caught(learner, array):
    model, content = saved(learner)
    estimator = model._fitted.model.estimator
    array(estimator)[0] = 1_000_000
    content["objects"]["content"] = base64.b64encode(skops.io.dumps([estimator])).decode()
    assert "do not fit each other" in refusal_of(content)


def places(value, path=()):
    inner = value.items() if isinstance(value, dict) else enumerate(value[:2])
    for key, each in inner:
        if key != "settings":
            yield (*path, key)
            yield from places(each, (*path, key)) if isinstance(each, dict | list) else ()


@pytest.mark.parametrize(
    "learner", ["adaline", "kernel-perceptron", "voted-perceptron", "logistic-regression", "tree"]
)
def test_any_edit_gives_answers_or_one_line(learner):
    data = rows(3).assign(c=["u", "v", "w"] * 20)
    text = json.dumps(saved(learner, data, balance="on")[1])

    @settings(max_examples=80, deadline=None, derandomize=True, database=None)
    @given(
        st.sampled_from(list(places(json.loads(text)))),
        st.sampled_from([None, -1, 0, 99, 1e308, "x", [], [[]], {}, True, "delete"]),
    )
    def check(path, value):
        content = holder = json.loads(text)
        for key in path[:-1]:
            holder = holder[key]
        holder[path[-1]] = value
        if value == "delete":
            del holder[path[-1]]
        Path("m.model").write_text(json.dumps(content))
        try:
            with warnings.catch_warnings(action="ignore"):
                assert len(bakeoff.load("m.model").predict(data)) == len(data)
        except InputError as error:
            assert "\n" not in str(error)

    check()


def messages():
    words = np.random.default_rng(0).choice(
        ["tea", "milk", "bread", "rain", "sun", "moon"], (60, 8)
    )
    texts = [" ".join(row) + (" win cash" if n % 2 else " hello") for n, row in enumerate(words)]
    return pd.DataFrame({"text": texts, "label": ["ham", "spam"] * 30})


@pytest.mark.parametrize(
    "learner", ["adaline", "svm", "knn", make_pipeline(TfidfVectorizer(), MultinomialNB())]
)
def test_a_model_of_text_loads_without_a_flag(learner):
    saved(learner, messages())
    assert list(bakeoff.load("m.model").predict(messages())) == list(messages()["label"])


def test_saving_from_python_warns_of_training_rows():
    model = bakeoff.train(rows(), learner=StackingClassifier([("svc", SVC())], cv=2))
    with pytest.warns(UserWarning, match="holds rows"):
        model.save("m.model")
