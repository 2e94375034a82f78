"""An estimator under bakeoff answers as it does alone."""

import warnings

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.compose import make_column_transformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import (
    BaggingClassifier,
    ExtraTreesClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.linear_model import LogisticRegression, Perceptron, RidgeClassifier, SGDClassifier
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from support.running import row

import bakeoff
from bakeoff.core.contract.models import decide, lines_of
from bakeoff.core.registry.loading import as_learner

NAMES = [["b", "a"], [0, 1], [7, 3, 5], ["w", "z", "x", "y"]]
ESTIMATORS = [
    LogisticRegression(),
    Perceptron(random_state=0),
    RidgeClassifier(),
    SGDClassifier(loss="log_loss", random_state=0),
    SGDClassifier(loss="modified_huber", random_state=0),
    LinearDiscriminantAnalysis(),
    SVC(),
    SVC(kernel="linear", C=0.123),
    make_pipeline(StandardScaler(), SVC(decision_function_shape="ovo")),
    KNeighborsClassifier(4),
    GaussianNB(),
    DecisionTreeClassifier(max_depth=3, random_state=0),
    RandomForestClassifier(4, random_state=0),
    ExtraTreesClassifier(4, random_state=0),
    BaggingClassifier(n_estimators=4, random_state=0),
    HistGradientBoostingClassifier(max_iter=3),
    MLPClassifier(4, max_iter=3, random_state=0),
]


def noise(classes, rows=90):
    """Few values and no pattern, so that ties are common."""
    rng = np.random.default_rng(classes)
    return rng.integers(-2, 3, (rows, 3)).astype(float), rng.integers(classes, size=rows)


def step_of(estimator, X, y, names, **given):
    learner, rng = as_learner(estimator), np.random.default_rng(0)
    return next(learner(X, y, [np.arange(len(y))], rng=rng, class_names=names, **given))


def answers(estimator, X, y, names, **given):
    model = step_of(estimator, X, y, names, **given).model
    return np.array(names)[decide(model, X, len(names))[0]]


@pytest.mark.parametrize("names", NAMES, ids=str)
@pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda each: type(each).__name__)
def test_classes_scores_and_probabilities_are_its_own(estimator, names):
    X, y = noise(len(names))
    with warnings.catch_warnings(action="ignore"):
        alone = clone(estimator).fit(X, np.array(names)[y])
    model = step_of(estimator, X, y, names).model
    predicted, scores = decide(model, X, len(names))
    assert list(np.array(names)[predicted]) == list(alone.predict(X))
    best = scores.argmax(axis=1) if scores.ndim == 2 else scores > 0
    assert (best == predicted).mean() > 0.7
    if hasattr(alone, "predict_proba"):
        columns = alone.classes_.searchsorted(names)
        assert np.allclose(model.probabilities(X), alone.predict_proba(X)[:, columns])
    else:
        assert model.probabilities(X) is None
    if (lines := lines_of(model)) is not None:
        assert np.allclose((X @ lines[:, :-1].T + lines[:, -1]).squeeze(), scores)


@pytest.mark.parametrize("names", [[1, 2], [2, 1], ["in", "out"], ["007", "012"], [0.5, 1.5]])
@pytest.mark.parametrize("kind", [LogisticRegression, RandomForestClassifier])
def test_class_weights_name_the_users_labels(kind, names):
    X, y = noise(2)
    estimator = kind(class_weight={names[0]: 1e6})
    estimator.set_params(
        **({"max_depth": 1, "n_estimators": 3} if kind != LogisticRegression else {})
    )
    assert set(answers(estimator, X, y, names)) == {names[0]}


def test_a_weight_for_no_class_is_refused():
    with pytest.raises(bakeoff.InputError, match="names the class 1; the classes are 'a', 'b'"):
        step_of(LogisticRegression(class_weight={1: 50}), *noise(2), ["a", "b"])


def test_other_parameters_name_them_too():
    always = DummyClassifier(strategy="constant", constant="b")
    assert set(answers(always, *noise(2), ["b", "a"])) == {"b"}


class ZeroOrOne(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.line_ = np.linalg.lstsq(np.c_[X, np.ones(len(X))], y * 1.0)[0]
        return self

    def predict(self, X):
        return (X @ self.line_[:-1] + self.line_[-1] > 0.5) * 1


@pytest.mark.parametrize("names", [["a", "b"], [1, 2], [-1, 1], [1, 0]])
def test_one_that_knows_only_0_and_1_gets_those(names):
    y = np.arange(20) % 2
    assert list(answers(ZeroOrOne(), y[:, np.newaxis] * 1.0, y, names)) == names * 10


@pytest.mark.parametrize(
    ("estimator", "takes", "non_negative"),
    [
        (GaussianNB(), "dense", False),
        (SVC(), "sparse", False),
        (MultinomialNB(), "sparse", True),
        (make_pipeline(StandardScaler(), SVC()), "dense", False),
        (make_pipeline(SelectKBest(chi2, k=1), SVC()), "sparse", True),
        (make_pipeline(make_column_transformer(("passthrough", [0])), SVC()), "table", False),
        (make_pipeline(OneHotEncoder(), MultinomialNB()), "table", False),
        (HistGradientBoostingClassifier(categorical_features=["town"]), "table", False),
    ],
)
def test_the_input_that_it_needs(estimator, takes, non_negative):
    profile = as_learner(estimator).profile
    assert (profile.input, profile.non_negative) == (takes, non_negative)


@pytest.mark.parametrize("form", [np.asarray, csr_array])
def test_a_kernels_width_relative_to_the_default(form):
    X, y = noise(2)
    model = step_of(SVC(), form(X), y, [0, 1], gamma="scale*10").model
    alone = SVC(gamma=10 / (3 * X.var())).fit(X, y)
    assert np.allclose(model(X), alone.decision_function(X))


def test_one_against_one_in_a_pipeline_has_the_right_auc():
    machine = make_pipeline(StandardScaler(), SVC(decision_function_shape="ovo"))
    result = bakeoff.compare("iris", learners={"svc": machine}, repeats=1)
    assert row(result, "svc")["metrics"]["roc_auc"]["mean"] > 0.99


def test_stages_end_at_the_answers():
    X, y = noise(3)
    boosted = make_pipeline(StandardScaler(), HistGradientBoostingClassifier(max_iter=4))
    model = step_of(boosted, X, y, ["c", "a", "b"]).model
    stages = list(model.stages(X))
    assert len(stages) == 4 and list(stages[-1]) == list(model.classes_of(X))
    assert step_of(GaussianNB(), X, y, [0, 1, 2]).model.stages(X) is None


def test_rows_are_predicted_once(monkeypatch):
    X, y = noise(2)
    model, calls = step_of(KNeighborsClassifier(), X, y, [0, 1]).model, []
    for name in ("predict", "predict_proba"):
        method = getattr(model.estimator, name)
        monkeypatch.setattr(model.estimator, name, lambda X, f=method: calls.append(f) or f(X))
    decide(model, X, 2)
    model.probabilities(X)
    assert len(calls) == 1


@pytest.mark.parametrize("path", ["xgboost.XGBClassifier", "lightgbm.LGBMClassifier"])
def test_other_libraries_learn_in_silence(path, capfd):
    pytest.importorskip(path.partition(".")[0])
    with warnings.catch_warnings(action="error", category=UserWarning):
        result = bakeoff.compare("iris", learners=f"{path}:n_estimators=20", repeats=1)
    assert row(result, path)["metrics"]["accuracy"]["mean"] > 0.9 and not row(result, path)["notes"]
    assert capfd.readouterr() == ("", "")
