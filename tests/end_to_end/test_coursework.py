"""Traces, saved models, separability, generated data and recipes."""

import csv
import io
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import SVC
from support.running import TEXTBOOK, document, refusal, row, run, weights

import bakeoff
from bakeoff.core.registry.registry import built_in
from bakeoff.core.stats import separability
from bakeoff.plugins.datasets import generated

BY_HAND = "--order fixed --scale none"


def test_li_hang():
    doc = document("train --recipe li-hang")
    fit = row(doc, "perceptron")["runs"][0]
    assert [entry["row"] for entry in fit["trace"]] == [1, 3, 3, 3, 1, 3, 3]
    assert [entry["score"] for entry in fit["trace"]] == [0, 7, 4, 1, -2, 5, 2]
    assert weights(fit) == [-3, 1, 1] and fit["margin"] == pytest.approx(0.5**0.5)
    assert doc["datasets"][0]["novikoff_bound"] == pytest.approx(26 / (2 / 9))
    dual = document(f"train li-hang -l kernel-perceptron:kernel=linear {BY_HAND}")
    assert dual["results"][0]["notes"] == ["dual coefficients: 2, 0, 5"]


@pytest.mark.parametrize(
    "spec",
    [
        "perceptron",
        "perceptron:pick=random,init=normal",
        "adaline",
        "adaline:batch=7",
        "adaline:batch=all",
        "logistic",
        "margin-perceptron",
    ],
)
def test_a_trace_ends_where_the_untraced_run_does(spec):
    options = {"learners": spec, "train_only": True, "epochs": 3}
    plain, traced = (
        row(bakeoff.compare("linear:noise=0.1", trace=trace, **options), spec)["runs"][0]
        for trace in (False, True)
    )
    assert weights(traced["trace"][-1]) == weights(traced) == weights(plain)
    assert len(traced["trace"]) == plain["updates"]


def test_a_plugin_is_traced_by_replay():
    Path("mine.py").write_text(TEXTBOOK)
    ours, theirs = (
        document(f"train iris-subset {learner} {BY_HAND} --trace")["results"][0]["runs"][0]["trace"]
        for learner in ("--plugin mine.py", "-l perceptron:eta=0.1")
    )
    assert ours == theirs and len(ours) == 10


def test_the_pocket_is_the_running_best_of_the_current_weights():
    fit = row(bakeoff.compare(recipe="pocket-vs-perceptron", epochs=5), "pocket")["runs"][0]
    current, kept = fit["per_update"]["current"], fit["per_update"]["kept"]
    assert kept == np.minimum.accumulate([0.5, *current])[1:].tolist()
    assert kept[-1] == fit["train_error"]


def test_predict_gives_the_trained_models_answers():
    random = np.random.RandomState(0)
    rows = [
        [
            f"{random.normal(i % 3):.3f}" if i % 11 else "?",
            "rgb"[random.randint(3)],
            ("=y", "x", "z")[i % 3],
        ]
        for i in range(90)
    ]
    Path("train.csv").write_text("size,hue,label\n" + "".join(",".join(r) + "\n" for r in rows))
    Path("new.csv").write_text("HUE;note;size\n" + "".join(f"{r[1]};-;{r[0]}\n" for r in rows))
    fit = document("train train.csv -l adaline --save model.json")["results"][0]["runs"][0]
    labelled, unlabelled = (
        run(f"predict model.json {name}.csv").stdout for name in ("train", "new")
    )
    said = [line["prediction"] for line in csv.DictReader(io.StringIO(unlabelled))]
    assert labelled == unlabelled and "'=y" in said
    assert (
        np.mean([s.lstrip("'") != r[2] for s, r in zip(said, rows, strict=True)])
        == fit["train_error"]
    )


@given(st.integers(0, 999), st.integers(1, 5))
def test_margin_and_bound(seed, features):
    columns, y = generated.linear(features=features, margin=0.05, rng=np.random.default_rng(seed))
    X = np.column_stack(list(columns.values()))
    margin = 1 / np.linalg.norm(SVC(kernel="linear", C=1e9, tol=1e-8).fit(X, y).coef_)
    assert separability.is_separable(X, y) and margin >= 0.0499
    assert separability.largest_margin(X, y) == pytest.approx(margin, rel=1e-3)
    fit = bakeoff.compare(X, y, learners="perceptron", train_only=True, scale="none", epochs=999)
    assert fit.document.results[0].runs[0].updates <= separability.novikoff_bound(X, y)
    assert not separability.is_separable(np.vstack((X, X[:1])), np.append(y, -y[0]))


@pytest.mark.parametrize(
    ("data", "advice"), [("xor", "cannot converge"), ("and --epochs 1", "raise --epochs")]
)
def test_a_perceptron_out_of_epochs_is_told_why(data, advice):
    assert advice in document(f"train {data}")["results"][0]["notes"][0]


@pytest.mark.parametrize(
    ("data", "separable"),
    [
        ("double-moon:gap=1", True),
        ("double-moon:gap=-4", False),
        ("or", True),
        ("linear:noise=0.1", False),
        ("linear:rows=20001", None),
    ],
)
def test_generated_data(data, separable):
    assert document(f"inspect {data}")["datasets"][0]["separable"] is separable


def test_learning_from_data():
    runs = row(bakeoff.compare(recipe="lfd-homework-1", repeats=400), "perceptron")["runs"]
    assert np.mean([fit["test_error"] for fit in runs]) == pytest.approx(0.013, abs=0.002)
    assert 70 < np.mean([fit["updates"] for fit in runs]) < 160


@pytest.mark.parametrize("name", built_in().recipes)
def test_every_recipe_runs(name):
    assert row(bakeoff.compare(recipe=name, repeats=2), "baseline")["status"] == "ok"


def test_a_recipes_paths_are_its_own_and_flags_win():
    Path("hw").mkdir()
    Path("hw/rows.txt").write_text("".join(f"{i % 7} {i % 2}.5 {i % 2}\n" for i in range(20)))
    Path("hw/one.toml").write_text(
        'data = "rows.txt"\ncv = 4\nrepeats = 2\nepochs = 3\nout = "r.md"'
    )
    settings = document("compare --recipe hw/one.toml --train-only --seed 5")["settings"]
    assert [settings[key] for key in ("epochs", "seed", "cv", "repeats")] == [3, 5, None, None]
    assert Path("hw/r.md").exists()


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("epoch = 3", "'epoch'"),
        ('plugin = "x.py"', "never loads code"),
        ("= 1", "not TOML"),
        ('epochs = "many"', "epochs"),
        ('out = "../r.md"', "own folder"),
        ("seed = 1", "name the data"),
    ],
)
def test_a_bad_recipe_is_refused(text, named):
    Path("bad.toml").write_text(text)
    assert named in refusal("compare --recipe bad.toml")
