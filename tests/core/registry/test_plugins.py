"""The four ways in, and what a bad plugin may cost."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support.running import BAKEOFF, ROOT, TEXTBOOK, document, refusal, row, run, weights

FAULTY = """\
import ctypes, os, sys, time
import numpy as np
from bakeoff import Linear, learner

@learner
def faulty(X, y, epochs):
    for rows in epochs:
        {}
        yield Linear(np.zeros(X.shape[1]))
"""

CENTROID = """
import matplotlib.pyplot as plt
import numpy as np
from sibling import distance
plt.plot([1, 2]); plt.show(); print("loaded")

class Centroid:
    def __init__(self, power=2):
        self.power = power
    def fit(self, X, y):
        print("{ not JSON")
        self.low, self.high = X[y == -1].mean(axis=0), X[y == 1].mean(axis=0)
        self.errors_, self.cost_ = [3, 1, 0], [0.9, 0.5, 0.4]
    def predict(self, X):
        nearer = distance(X, self.high, self.power) < distance(X, self.low, self.power)
        return np.where(nearer, 1, -1)
"""


def installed(**modules):
    """Lay out what pip leaves behind, and return the environment that finds it."""
    for name, source in modules.items():
        info = Path("site", f"{name}-1.0.dist-info")
        info.mkdir(parents=True)
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[bakeoff]\n{name} = {name}\n")
        Path("site", f"{name}.py").write_text(source)
    return {"PYTHONPATH": str(Path("site").resolve())}


def pip_install(project):
    command = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-index"]
    subprocess.run([*command, "--no-build-isolation", "--target", "site", project], check=True)
    return {"PYTHONPATH": str(Path("site").resolve())}


def test_a_file_sees_what_a_built_in_sees():
    Path("mine.py").write_text(TEXTBOOK)
    doc = document(
        "compare iris --epochs 3 --repeats 1 --plugin mine.py -l mine -l perceptron:eta=0.1"
    )
    assert row(doc, "mine")["metrics"] == row(doc, "perceptron")["metrics"]


def test_a_plain_class_votes_in_pairs_and_has_curves():
    Path("hw").mkdir()
    Path("hw/sibling.py").write_text("def distance(X, c, p): return (abs(X - c) ** p).sum(axis=1)")
    Path("hw/homework.py").write_text(CENTROID)
    doc = document(
        "compare iris --plugin hw/homework.py -l centroid:power=2 -l sklearn.NearestCentroid"
    )
    ours, oracle = row(doc, "centroid"), row(doc, "sklearn.NearestCentroid")
    assert ours["metrics"]["accuracy"] == oracle["metrics"]["accuracy"]
    assert ours["metrics"]["roc_auc"]["mean"] is None
    assert ours["runs"][0]["curves"]["updates"] == [9, 3, 0]
    assert ours["runs"][0]["curves"]["loss"] == pytest.approx([0.9, 0.5, 0.4])


@pytest.mark.parametrize(
    ("fault", "status", "reason"),
    [
        ("np.ones(2) @ np.ones(3)", "error", "(faulty.py, line 8)"),
        ("X[0, 0] = 1", "error", "read-only; work on a copy (faulty.py, line 8)"),
        ("X.flags.writeable = True", "error", "read-only"),
        ("yield 42", "error", "not int (faulty.py, line 8)"),
        ("yield lambda X: X[:, 0] > 0", "error", "True/False"),
        ("yield lambda X: X[:3, 0]", "error", "shape (3,)"),
        ("return", "error", "without yielding"),
        ("input()", "error", "standard input"),
        ("sys.exit(0)", "error", "sys.exit(0)"),
        ("raise KeyboardInterrupt", "error", "KeyboardInterrupt"),
        ("os._exit(0)", "crashed", "status 0"),
        ("ctypes.string_at(0)", "crashed", "Segmentation fault"),
        ("time.sleep(600)", "timeout", "over 2 s"),
    ],
)
def test_a_fault_costs_one_row(fault, status, reason):
    Path("faulty.py").write_text(FAULTY.format(fault))
    Path("mine.py").write_text(TEXTBOOK)
    plugins = "--plugin faulty.py --plugin mine.py"
    doc = document(f"compare --repeats 70 {plugins} --timeout 2", status=1)
    assert row(doc, "faulty")["status"] == status and reason in row(doc, "faulty")["reason"]
    assert row(doc, "mine")["status"] == row(doc, "perceptron")["status"] == "ok"


@pytest.mark.parametrize(
    ("source", "status"),
    [
        ("def (", "error"),
        ("x = 1", "error"),
        ("while True: pass", "timeout"),
        ("import os; os.abort()", "crashed"),
    ],
)
def test_a_file_that_does_not_load_gets_a_row(source, status):
    Path("bad.py").write_text(source)
    doc = document("compare --plugin bad.py --timeout 1", status=1)
    assert row(doc, "bad.py")["status"] == status and row(doc, "pocket")["rank"] == 1


def test_broken_packages_hide_nothing():
    env = installed(aaa="import no_such_module", bbb="import os; os.abort()", zzz=TEXTBOOK)
    assert row(document("compare -l mine", env=env), "mine")["status"] == "ok"
    listing = " ".join(run("list --strict", status=1, env=env).stdout.split())
    assert "package aaa failed to load: ModuleNotFoundError" in listing
    assert "package bbb failed" in listing and "package zzz loaded" in listing
    assert "zzz" not in run("list --strict", env=env | {"BAKEOFF_NO_PLUGINS": "1"}).stdout


def test_the_same_plugin_twice_is_harmless():
    env = installed(mine=TEXTBOOK)
    Path("again.py").write_text(TEXTBOOK)
    doc = document("compare --plugin again.py --plugin ./again.py", env=env)
    assert [r["learner"] for r in doc["results"]].count("mine") == 1 and doc["notes"] == []


def test_a_clash_names_both_origins_and_replaces_nothing():
    for name, learner in {"a": "mine", "b": "mine", "c": "perceptron"}.items():
        Path(f"{name}.py").write_text(TEXTBOOK.replace("mine", learner) + f"# {name}")
    doc = document("compare --plugin a.py --plugin b.py --plugin c.py")
    assert weights(row(doc, "perceptron")["runs"][0]) == pytest.approx([-0.04, -0.112, 0.216])
    assert {"a.mine", "b.mine", "c.perceptron"} <= {r["learner"] for r in doc["results"]}
    assert "a.mine (a.py), b.mine (b.py)" in refusal("compare --plugin a.py --plugin b.py -l mine")


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_ctrl_c_reports_what_finished_and_leaves_nothing():
    child = "__import__('subprocess').Popen(['sleep', '600']).pid"
    Path("faulty.py").write_text(
        FAULTY.format(
            f"open('p', 'w').write(f\"{{os.getpid()}} {{{child}}}\"); "
            "os.rename('p', 'pids'); time.sleep(600)"
        )
    )
    command = [*BAKEOFF, "compare", "--plugin", "faulty.py", "--format", "json"]
    process = subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    while not Path("pids").exists() and process.poll() is None:
        time.sleep(0.05)
    os.killpg(process.pid, signal.SIGINT)
    out, errors = process.communicate(timeout=30)
    doc = json.loads(out)
    assert (process.returncode, errors) == (130, b"")
    assert row(doc, "faulty")["status"] == "interrupted" and row(doc, "pocket")["rank"] == 1
    for stat in (Path("/proc", pid, "stat") for pid in Path("pids").read_text().split()):
        assert not stat.exists() or stat.read_text().split()[2] == "Z"


def test_a_file_beside_the_plugin_does_not_replace_pythons_own():
    Path("mine.py").write_text(TEXTBOOK)
    Path("random.py").write_text("raise SystemExit")
    command = [Path(sys.executable).with_name("bakeoff"), "compare", "--plugin", "mine.py"]
    assert subprocess.run(command, capture_output=True).returncode == 0


def test_debug_shows_the_traceback():
    Path("faulty.py").write_text(FAULTY.format("1 / 0"))
    done = subprocess.run(
        [*BAKEOFF, "compare", "--plugin", "faulty.py", "--debug"], capture_output=True
    )
    assert done.returncode == 1 and b'faulty.py", line 8' in done.stderr


def test_the_example_package_installs_and_works():
    env = pip_install(ROOT / "examples" / "bakeoff-centroid")
    done = run("compare blobs:spread=0.5 -l centroid --format podium --out r.podium", env=env)
    assert done.stdout == Path("r.podium").read_text() == "1. centroid\n2. baseline\n"
    assert "7 of 7" in run("check centroid", env=env).stdout


def test_a_new_package_installs_and_passes_its_tests():
    run("new my-rule --package")
    assert "my-rule" in run("list", env=pip_install("./my-rule")).stdout
    tests = subprocess.run(
        [sys.executable, "-m", "pytest", "-q"], cwd="my-rule", capture_output=True
    )
    assert b"7 passed" in tests.stdout


def test_new_never_overwrites():
    Path("mine.py").write_text("precious")
    assert "exists" in refusal("new mine") and Path("mine.py").read_text() == "precious"


@pytest.mark.parametrize(
    ("old", "new", "check"),
    [
        ("w += step", "w -= step", "learns separable data"),
        ("np.zeros(X.shape[1])", "np.zeros(2)", "learns separable data"),
        (
            "np.zeros(X.shape[1])",
            "np.random.default_rng().normal(size=X.shape[1])",
            "repeats under",
        ),
        ("mistakes = 0", "mistakes = 0; X *= 1", "leaves its inputs alone"),
        ("Linear(w, b)", "lambda X: X @ w + b", "yields snapshots"),
        ("Linear(w, b)", "lambda X, m=Linear(w, b): m(X) - m(X).mean()", "scores one row"),
        ("    w, b =", "    X = X / X.std(axis=0)\n    w, b =", "copes with a constant column"),
    ],
)
def test_check_names_the_fault(old, new, check):
    Path("mine.py").write_text(TEXTBOOK.replace(old, new))
    assert f"FAIL  {check}" in run("check mine.py", status=1).stdout
