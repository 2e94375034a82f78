"""Refusals, saved files, start-up and installation."""

import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from support.running import ROOT, document, refusal, row, run

from bakeoff import cli
from bakeoff.core.results.document import FORMAT

SAVED = ROOT / "tests" / "saved"


@pytest.mark.parametrize(
    ("command", "named"),
    [
        ("compare -l percepton", "did you mean 'perceptron'"),
        ("compare -l pocket:etta=1", "did you mean 'eta'"),
        ("compare -l pocket:eta=0", "above 0"),
        ("compare -l pocket:eta", "key=value"),
        ("compare -l 'pocket:init=1 2'", "needs 3"),
        ("compare -l sklearn.LogisticRegression:C=-1", "'C'"),
        ("compare iris --classes setosa,virginca", "virginica"),
        ("compare iris --features petal_lenght", "petal_length"),
        ("compare iris --cv 1", "--cv"),
        ("compare iris --cv 3 --train-only", "contradict"),
        ("compare iris --features 1,2 --drop 2", "contradict"),
        ("compare --debug --timeout 1", "contradict"),
        ("compare iris --test-size nan", "--test-size"),
        ("compare iris --redraw", "generated"),
        ("compare --order fixd", "did you mean 'fixed'"),
        ("compare --epoch 3", "--epochs"),
        ("compare irs", "did you mean 'iris'"),
        ("compare --sweep etta=1,2", "did you mean 'eta'"),
        ("compare --out missing/r.json", "folder does not exist"),
        ("compare --out r.docx", ".docx"),
        ("compare mising.csv", "no such file: mising.csv"),
        ("train iris --trace", "two classes"),
        ("train iris --classes setosa,virginica --out t.gif", "two numeric features"),
    ],
)
def test_bad_input_gets_one_line(command, named):
    assert named in refusal(command)


def test_the_bare_command_imports_no_heavy_library():
    lines = run("compare", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "numpy" in imported
    assert not imported & {"pandas", "matplotlib", "scipy", "numba", "sklearn"}


def test_the_printed_command_repeats_the_run():
    first = document(
        "compare linear:noise=0.1 -l 'pocket:init=1 0 0' --sweep eta=1,2 --cv 3 --seed 4"
    )
    second = document(" ".join(first["command"]).removeprefix("bakeoff "))
    assert first["settings"] == second["settings"] and first["verdicts"] == second["verdicts"]


def test_an_output_never_replaces_an_input():
    Path("rows.csv").write_text(text := "".join(f"{i % 7},{i % 2}\n" for i in range(20)))
    Path("link.csv").symlink_to("rows.csv")
    for command in ("compare rows.csv --out link.csv", "train rows.csv --save ./rows.csv"):
        assert "is an input" in refusal(command)
    assert Path("rows.csv").read_text() == text and len(os.listdir()) == 2


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_an_output_never_replaces_a_pipe():
    os.mkfifo("model.json")
    assert "pipe" in refusal("train and --save model.json") and Path("model.json").is_fifo()


def within(saved, now):
    """Whether all that was saved is still there; later formats may add keys."""
    if isinstance(saved, dict):
        return all(key in now and within(value, now[key]) for key, value in saved.items())
    if isinstance(saved, list):
        return len(saved) == len(now) and all(map(within, saved, now))
    return saved == now


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_result_of_each_format_opens_whole(version):
    path = shutil.copy(SAVED / f"result-{version}.json", ".")
    saved = json.loads(Path(path).read_text())
    assert saved["format"] == version and within(saved, document(f"report {path}"))
    assert "-0.04 - 0.112 * sepal_length" in run(f"report {path}").stdout


@pytest.mark.parametrize("name", ["model-1", "model-2", "kernel-model-2"])
def test_a_model_of_each_format_predicts(name):
    path = shutil.copy(SAVED / f"{name}.json", ".")
    said = run(f"predict {path} -", stdin="sepal_length,petal_length\n5,1.4\n6,4.5\n").stdout
    assert [line.split(",")[1] for line in said.splitlines()[1:]] == ["setosa", "versicolor"]


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        (lambda doc: doc.update(format=3), "newer"),
        (lambda doc: doc.pop("datasets"), "damaged"),
        (lambda doc: doc["results"][0].update(runs=[]), "damaged"),
        (lambda doc: doc["results"][0]["runs"][0].update(weights=[1]), "damaged"),
        (lambda doc: doc["results"][0]["runs"][0].update(epochs="two"), "damaged"),
    ],
)
def test_a_newer_or_damaged_result_is_refused(damage, named):
    doc = json.loads((SAVED / "result-1.json").read_text())
    damage(doc)
    Path("result.json").write_text(json.dumps(doc))
    assert named in refusal("report result.json")


def test_a_result_does_not_grow_with_the_rows():
    assert len(run("compare linear:rows=200000 --epochs 2 --format json").stdout) < 200_000


def test_a_built_wheel_runs_from_elsewhere_without_a_writable_cache():
    build = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-index"]
    subprocess.run([*build, "--no-build-isolation", "--target", "site", ROOT], check=True)
    assert Path("site/bakeoff/py.typed").exists()
    # A file where each cache folder should be stops even root from writing there.
    for folder in Path("site").rglob("__pycache__"):
        shutil.rmtree(folder)
        folder.touch()
    Path("home").touch()
    env = {"PYTHONPATH": "site", "HOME": "home", "XDG_CACHE_HOME": "home"}
    assert row(document("compare iris -l perceptron", env=env), "perceptron")["rank"] == 1
    assert "Wrote" in run("new fresh", env=env).stdout


def test_beside_a_csv_each_guess_is_said_once():
    rows = "".join(f"{n % 7},{'abcdef'[n % 6]},{'yes' if n % 7 > 3 else 'no'}\n" for n in range(60))
    Path("shops.csv").write_text("visits,shop,label\n" + rows)
    command = "compare shops.csv --groups shop --repeats 1 --format csv"
    guessed, named = run(command).stderr, run(command + " --target label").stderr
    assert "The label is label" in guessed and "The label" not in named
    assert named.replace("shops.csv", "").count("shop") == 1


def test_a_study_names_an_unread_file_once():
    Path("broken.csv").write_bytes(b"\0\1\2")
    assert run("compare iris broken.csv --repeats 1", status=1).stdout.count("! broken.csv is") == 1


def test_the_label_prompt_asks_again_after_a_number_that_it_did_not_offer(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("3\n2\n"))
    doubt = SimpleNamespace(candidates=["a", "b"], descriptions={"a": "", "b": ""})
    assert cli._ask_for_label(doubt) == "b"
