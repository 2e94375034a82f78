"""`bakeoff.compare` and `bakeoff.Classifier`."""

import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks
from support.running import TEXTBOOK, document, row

import bakeoff
from bakeoff import Classifier, InputError

X, y = load_iris(return_X_y=True)


@parametrize_with_checks([Classifier(name, epochs=20) for name in ("pocket", "adaline")])
def test_estimator_conventions(estimator, check):
    check(estimator)


def test_python_and_the_command_agree():
    ours, theirs = bakeoff.compare("iris", epochs=5).to_dict(), document("compare iris --epochs 5")
    assert ours["comparisons"] == theirs["comparisons"] and ours["datasets"] == theirs["datasets"]


def test_classifier_trains_as_the_command_does():
    run = row(document("train iris -l pocket --seed 3"), "pocket")["runs"][0]
    model = Classifier("pocket", seed=3).fit(X, y)
    assert model.coef_.tolist() == run["weights"] and model.intercept_.tolist() == run["bias"]
    assert np.mean(pickle.loads(pickle.dumps(model)).predict(X) != y) == run["train_error"]


@pytest.mark.parametrize("key", ["classifier__eta", "classifier__learner__eta"])
def test_grid_search_over_the_learners_parameters(key):
    pipeline = make_pipeline(StandardScaler(), Classifier("logistic", epochs=5))
    assert GridSearchCV(pipeline, {key: [1e-9, 0.1]}).fit(X, y).best_params_ == {key: 0.1}


def test_classifier_refuses_what_it_cannot_fit():
    with pytest.raises(InputError, match="did you mean 'eta'"):
        Classifier("pocket", etta=1).fit(X, y)
    with pytest.raises(ValueError, match="diverged"):
        Classifier("adaline:eta=0.1", scale="none").fit(X, y)
    with pytest.raises(ValueError, match="NaN"):
        Classifier().fit(X, y).predict(np.full((1, 4), np.nan))


def test_estimator_instances_are_seeded_and_left_unfitted():
    forest = RandomForestClassifier(3)
    learners = [forest, LogisticRegression(), LogisticRegression(C=0.01)]
    first, second = (bakeoff.compare(X, y, learners=learners, repeats=1).to_frame() for _ in "12")
    assert first["learner"].tolist()[:3] == [
        "RandomForestClassifier",
        "LogisticRegression",
        "LogisticRegression (2)",
    ]
    assert first["roc_auc"].equals(second["roc_auc"]) and not hasattr(forest, "classes_")


def test_a_class_written_for_labels_0_and_1():
    class Threshold:
        def fit(self, X, y):
            self.cut = (X[y == 0, 1].max() + X[y == 1, 1].min()) / 2 if 0 in y else 99

        def predict(self, X):
            return (X[:, 1] > self.cut).astype(int)

    found = row(bakeoff.compare(learners=Threshold), "threshold")
    assert found["metrics"]["accuracy"]["mean"] == 1 and "0 or 1" in found["notes"][0]


@pytest.mark.parametrize("timeout", [None, 30])
def test_a_script_needs_no_main_guard(timeout):
    call = f"bakeoff.compare(learners=mine, timeout={timeout})"
    script = f"import bakeoff\nprint({call}.to_frame().status[0])"
    Path("script.py").write_text(TEXTBOOK + script)
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("ok\n", "")


def test_ctrl_c_reaches_the_caller():
    @bakeoff.learner
    def interrupted(X, y, epochs):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        bakeoff.compare(learners=interrupted)


def test_a_result_shows_plots_and_saves():
    result = bakeoff.compare(load_iris(as_frame=True).frame, epochs=2, repeats=1)
    assert "<table" in result._repr_html_() and "perceptron" in repr(result)
    assert result.plot().axes
    result.save("result.json")
    assert document("report result.json") == result.to_dict()
