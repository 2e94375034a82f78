"""`bakeoff.compare` and `bakeoff.Classifier`."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from scipy import sparse
from scipy.special import expit
from sklearn.datasets import load_iris
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import (
    average_precision_score,
    brier_score_loss,
    cohen_kappa_score,
    log_loss,
    make_scorer,
    roc_auc_score,
)
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    cross_val_predict,
    cross_val_score,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks
from support.running import ROOT, TEXTBOOK, document, row

import bakeoff
from bakeoff import Classifier, InputError
from bakeoff.core.commands.keywords import CompareKeywords, GradeKeywords
from bakeoff.core.commands.settings import OPTIONS

X, y = load_iris(return_X_y=True)


@parametrize_with_checks([Classifier(name, epochs=20) for name in ("pocket", "logistic")])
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


def test_classifier_keeps_sparse_rows_sparse_and_gives_the_dense_weights():
    rows = sparse.csr_matrix(np.where(X > 2, X, 0))
    thin, full = (
        Classifier("adaline", scale="none").fit(each, y) for each in (rows, rows.toarray())
    )
    assert (
        thin.coef_ == pytest.approx(full.coef_) and (thin.predict(rows) == full.predict(rows)).all()
    )


def test_logistic_gives_probabilities_and_the_perceptron_none():
    model = Classifier("logistic").fit(X, y == 2)
    assert model.predict_proba(X)[:, 1] == pytest.approx(expit(model.decision_function(X)))
    assert not hasattr(Classifier("perceptron"), "predict_proba")


@pytest.mark.parametrize("metric", [roc_auc_score, average_precision_score, log_loss])
def test_a_metric_of_scores_is_not_given_labels(metric):
    rows, labels = load_iris(return_X_y=True)
    rows, labels, folds = rows[50:, :2], labels[50:] - 1, KFold(2, shuffle=True, random_state=1)
    result = bakeoff.compare(rows, labels, learners=GaussianNB(), cv=folds, metric=metric)
    scorer = make_scorer(metric, response_method="predict_proba")
    expected = cross_val_score(GaussianNB(), rows, labels, cv=folds, scoring=scorer).mean()
    found = row(result, "GaussianNB")["metrics"][result.document.metric]["mean"]
    assert found == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("metric", [brier_score_loss, make_scorer(cohen_kappa_score)])
def test_a_metric_that_cannot_take_labels_is_refused(metric):
    with pytest.raises(bakeoff.InputError, match="true and the predicted labels"):
        bakeoff.compare(X, y, metric=metric)


def test_a_refusal_does_not_print_a_long_value_whole():
    with pytest.raises(bakeoff.InputError, match=r"^--cv must be .{,80}$"):
        bakeoff.compare(X, y, cv=list(range(1000)))


def test_a_splitter_and_a_metric_are_scikit_learns():
    folds, learner = KFold(4, shuffle=True, random_state=1), GaussianNB()
    result = bakeoff.compare(
        X, y, learners=learner, cv=folds, metric=cohen_kappa_score, scale="none"
    )
    found = [run["metrics"]["cohen_kappa_score"] for run in row(result, "GaussianNB")["runs"]]
    assert found == pytest.approx(
        cross_val_score(learner, X, y, cv=folds, scoring=make_scorer(cohen_kappa_score))
    )
    said = result.predictions().query("learner == 'GaussianNB'").sort_values("row")
    assert said["prediction"].tolist() == cross_val_predict(learner, X, y, cv=folds).tolist()


def test_predictions_name_the_callers_rows_even_where_some_were_left_out():
    frame = load_iris(as_frame=True).frame
    said = bakeoff.compare(frame, classes=[1, 2], repeats=1, epochs=2).predictions()
    assert (frame["target"].to_numpy()[said["row"] - 1] == said["truth"]).all() and len(said) == 400


def test_groups_and_test_rows_may_be_objects():
    groups = np.arange(150) % 10
    said = bakeoff.compare(X, y, groups=groups, cv=GroupKFold(5), epochs=2).predictions()
    assert said.groupby(groups[said["row"] - 1])["split"].nunique().max() == 1
    frame = load_iris(as_frame=True).frame.sample(frac=1, random_state=0)
    protocol = (
        bakeoff.compare(frame[:110], test=frame[110:140], epochs=2).document.datasets[0].protocol
    )
    assert (protocol.kind, protocol.train_rows) == ("test-set", 110)


def test_the_winner_trains_again_even_if_it_is_a_swept_object():
    result = bakeoff.compare(
        X, y, learners=LogisticRegression(), sweep={"C": [1e-9, 10]}, repeats=1
    )
    assert result.best == "LogisticRegression:C=10"
    assert np.mean(bakeoff.train(X, y, learner=result.best).predict(X) == y) > 0.97


def test_the_saved_winner_is_the_model_that_train_gives():
    labels = (y == 2) & (X[:, 0] > 6.5)
    result = bakeoff.compare(X, labels, learners="adaline", tune=True, repeats=1, save="w.model")
    bakeoff.train(X, labels, learner=result.best, tune=True).save("t.model")
    kept, trained = (json.loads(Path(name).read_text()) for name in ("w.model", "t.model"))
    assert result.document.datasets[0].balanced and kept["lines"] == trained["lines"]


def test_a_curved_boundary_is_worked_out_when_it_is_first_drawn():
    result = bakeoff.compare(learners="kernel-perceptron")
    assert result.document.results[0].region is None
    result.save("result.json")
    assert bakeoff.load("result.json").document.results[0].region.runs


def test_every_option_has_a_typed_keyword():
    typed = CompareKeywords.__annotations__.keys() | GradeKeywords.__annotations__.keys()
    assert typed ^ OPTIONS.keys() == {"learners", "recipe", "executor"}


def test_the_example_notebook_runs_in_a_fresh_kernel_and_shows_its_figure():
    notebook = nbformat.read(ROOT / "examples" / "tour.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300).execute()
    shown = {
        cell.source.splitlines()[-1]: cell.outputs for cell in notebook.cells if "outputs" in cell
    }
    assert (
        "image/png" in shown["result.plot()"][-1].data and "text/html" in shown["result"][-1].data
    )
