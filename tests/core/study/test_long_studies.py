"""Checkpoints, clusters, interruptions, and files that cannot be read."""

import json
import os
import signal
import socket
import subprocess
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pytest
from support.running import BAKEOFF, TEXTBOOK, document, refusal, row

import bakeoff

LOGGED = """
import os, time
from bakeoff import Linear, learner
from helper import SIGN

@learner
def logged(X, y, epochs, *, log="fits.log", pause=0.0):
    with open(log, "a") as file:
        file.write("fit\\n")
    time.sleep(pause if len(X) != 80 else 0)
    yield Linear(SIGN * y @ X / len(y))
"""


@pytest.fixture
def fits():
    """How many fits the plugin has made since this was last asked."""
    Path("logged.py").write_text(LOGGED)
    Path("helper.py").write_text("SIGN = 1")

    def count():
        log = Path("fits.log")
        made = len(log.read_text().split()) if log.exists() else 0
        log.unlink(missing_ok=True)
        return made

    return count


def timeless(doc):
    doc = doc if isinstance(doc, dict) else doc.to_dict()
    runs = [[run | {"seconds": 0} for run in result["runs"]] for result in doc["results"]]
    return runs, doc["comparisons"], doc["best"]


def test_a_checkpoint_reruns_just_what_changed(fits):
    def study(data="iris-subset", learners=("logged", "adaline"), **options):
        options = {"plugins": ["logged.py"], "repeats": 1, "checkpoint": "kept"} | options
        return bakeoff.compare(data, learners=learners, **options)

    first = study()
    assert fits() == 5 and timeless(first) == timeless(study(checkpoint=None)) and fits() == 5
    assert study().to_dict()["results"] == first.to_dict()["results"] and fits() == 0
    study(learners=["pocket", "logged"], jobs=2, metric="mcc", significance="corrected-t")
    assert fits() == 0
    for change in ({"epochs": 3}, {"seed": 1}, {"data": "linear"}, {"learners": "logged:pause=0"}):
        study(**change)
        assert fits() == 5, change
    Path("helper.py").write_text("SIGN = -1  # a file that the plugin imports")
    assert row(study(), "logged")["metrics"]["accuracy"]["mean"] < 0.5 and fits() == 5


def test_a_damaged_entry_is_rerun(fits):
    options = {"plugins": ["logged.py"], "learners": "logged", "checkpoint": "kept"}
    first = bakeoff.compare("iris-subset", **options)
    entries = sorted(Path("kept").iterdir())
    for number, entry in enumerate(entries):
        content = entry.read_bytes()
        entry.write_bytes(
            [b"", content[:-9], content[:-1] + b"?", entries[0].read_bytes()][number % 4]
        )
    assert fits() == 15 and timeless(bakeoff.compare("iris-subset", **options)) == timeless(first)
    assert fits() == 15


def test_a_callers_learner_is_known_by_its_code():
    def accuracy(sign):
        names = {"__name__": "notebook", "SIGN": sign}
        exec(LOGGED.replace("from helper import SIGN", ""), names)
        result = bakeoff.compare("iris-subset", learners=names["logged"], checkpoint="kept")
        return row(result, "logged")["metrics"]["accuracy"]["mean"]

    assert accuracy(1) > 0.9 > 0.1 > accuracy(-1) and accuracy(1) > 0.9
    assert len(Path("fits.log").read_text().split()) == 30


def test_an_unreadable_file_costs_its_own_row():
    Path("bad.csv").write_text("a,b\n1\n")
    doc = document("compare iris bad.csv gone.csv linear --epochs 2 --repeats 1", status=1)
    assert list(doc["unread"]) == ["bad.csv", "gone.csv"] and doc["overall"]["mean_ranks"]
    assert [data["name"] for data in doc["datasets"]] == ["iris", "linear"]
    assert "bad.csv" in refusal("compare bad.csv gone.csv")


@pytest.mark.parametrize("sent", ["SIGTERM", "SIGHUP"])
def test_a_signal_leaves_what_had_finished(fits, sent):
    data = ["iris-subset", "linear", "linear:rows=50", "double-moon"]
    command = ["compare", *data, "--plugin", "logged.py", "-l", "logged:pause=60", "-l", "adaline"]
    process = subprocess.Popen(
        [*BAKEOFF, *command, "--repeats", "1", "--out", "r.json", "--out", "r.csv"],
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    )
    while process.poll() is None and (
        not Path("fits.log").exists() or Path("fits.log").stat().st_size < 44
    ):
        time.sleep(0.05)
    process.send_signal(getattr(signal, sent))
    process.communicate(timeout=60)
    doc = json.loads(Path("r.json").read_text())
    assert process.returncode == 130 and Path("r.csv").exists()
    assert len(doc["overall"]["mean_ranks"]) == 3 and "over 2 datasets" in doc["overall"]["verdict"]
    assert "1 dataset not run: double-moon" in " ".join(doc["notes"])


@pytest.mark.parametrize("kind", ["threads", "processes"])
def test_a_callers_executor_gives_the_same_scores(kind):
    @bakeoff.learner
    def lucky(X, y, epochs):
        yield bakeoff.Linear(np.random.randn(X.shape[1]))

    options = {"learners": ["pocket", lucky], "repeats": 1, "epochs": 3}
    pool = (
        ThreadPoolExecutor(2) if kind == "threads" else ProcessPoolExecutor(1, get_context("spawn"))
    )
    with pool:
        there = bakeoff.compare("iris", executor=pool, **options)
    assert timeless(there) == timeless(bakeoff.compare("iris", **options))


def test_a_cluster_survives_bad_plugins_and_a_killed_worker(fits):
    distributed = pytest.importorskip("distributed")
    Path("dies.py").write_text(
        TEXTBOOK.replace("mine", "dies").replace("mistakes = 0", "__import__('os').abort()")
    )
    Path("hangs.py").write_text(
        TEXTBOOK.replace("mine", "hangs").replace("mistakes = 0", "while 1: pass")
    )
    log = Path("fits.log").resolve()
    good = f"compare linear:rows=50 --plugin logged.py -l logged:log={log},pause=0.3"
    good += " -l pocket --repeats 1"
    where = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with (
        distributed.LocalCluster(n_workers=2, **where) as cluster,
        distributed.Client(cluster) as client,
    ):
        victim = min(client.run(os.getpid).values())
        bad = "--plugin dies.py -l dies --plugin hangs.py -l hangs --timeout 6"
        with ThreadPoolExecutor(1) as thread:
            running = thread.submit(
                document, f"{good} {bad} --cluster {cluster.scheduler_address}", status=1
            )
            while not (log.exists() or running.done()):
                time.sleep(0.02)
            os.kill(victim, signal.SIGKILL)
            there = running.result()
    here = document(good)
    assert [row(there, name)["status"] for name in ("dies", "hangs")] == ["crashed", "timeout"]
    for name in ("logged", "pocket"):
        assert row(there, name)["metrics"] == row(here, name)["metrics"], row(there, name)["reason"]


def test_a_scheduler_that_does_not_answer_gets_one_line():
    pytest.importorskip("distributed")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert "cannot reach" in refusal(f"compare --cluster 127.0.0.1:{silent.getsockname()[1]}")
