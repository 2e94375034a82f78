"""No fit inherits another's state, no learner is lost, and no worker outlives the command."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from support.running import BAKEOFF, TEXTBOOK, document, row, run

import bakeoff
from bakeoff import Linear, Step, learner

X = np.random.RandomState(2).normal(size=(60, 40))
y = np.arange(60) % 2
HOARDER = """
import numpy as np
{outside}

class Hoarder:
    {inside}
    def __init__(self, default=[]):
        self.store = {store}
    def fit(self, X, y):
        self.store += zip(X, y)
    def predict(self, X):
        rows, labels = map(np.array, zip(*self.store))
        return labels[((X[:, None] - rows) ** 2).sum(axis=2).argmin(axis=1)]
"""
HOARDS = {
    "default": {"outside": "", "inside": "", "store": "default"},
    "class": {"outside": "", "inside": "seen = []", "store": "self.seen"},
    "global": {"outside": "seen = []", "inside": "", "store": "seen"},
    "sibling": {"outside": "from sibling import seen", "inside": "", "store": "seen"},
}


def accuracy(result, name):
    return row(result, name)["metrics"]["accuracy"]["mean"]


@pytest.mark.parametrize("place", HOARDS)
def test_a_files_code_is_loaded_afresh_for_each_fit(place):
    Path("hoarder.py").write_text(HOARDER.format(**HOARDS[place]))
    Path("sibling.py").write_text("seen = []")
    np.savetxt("noise.csv", np.column_stack((X, y)), "%g", ",")
    assert accuracy(document("compare noise.csv --plugin hoarder.py -l hoarder"), "hoarder") < 0.7


@pytest.mark.parametrize("place", ["default", "class", "global"])
def test_a_callers_class_is_copied_or_found_out(place):
    names = {"__name__": "notebook"}
    exec(HOARDER.format(**HOARDS[place]), names)
    found = row(bakeoff.compare(X, y, learners=names["Hoarder"]), "hoarder")
    if place == "global":
        assert found["status"] == "error" and "remembers earlier fits" in found["reason"]
    else:
        assert found["metrics"]["accuracy"]["mean"] < 0.7 and not names["Hoarder"]().store


def test_the_seed_covers_the_global_generators_and_leaves_them_as_they_were():
    @learner
    def lucky(X, y, epochs):
        yield Linear(np.random.randn(X.shape[1]))

    def weights(seed):
        return row(bakeoff.compare(learners=lucky, seed=seed), "lucky")["runs"][0]["weights"]

    before = np.random.get_state()[1].tolist()
    assert weights(0) == weights(0) != weights(1)
    assert np.random.get_state()[1].tolist() == before


@pytest.mark.parametrize(
    ("answer", "names"),
    [
        ("[SVC(C=1), SVC(gamma=1e9)]", ["SVC", "SVC-2"]),
        ("dict(a=SVC(), b=SVC(gamma=1e9))", ["a", "b"]),
    ],
)
def test_instances_of_one_class_stay_apart(answer, names):
    source = "import bakeoff\nfrom sklearn.svm import SVC\n@bakeoff.hookimpl\n"
    Path("two.py").write_text(f"{source}def bakeoff_learners(): return {answer}")
    result = bakeoff.compare(plugins=["two.py"])
    assert accuracy(result, names[0]) == 1 > accuracy(result, names[1])


def test_a_learner_named_baseline_keeps_its_row():
    @learner
    def baseline(X, y, epochs):
        yield Linear([-1, 2], -1)

    result = bakeoff.compare(learners=baseline)
    assert (accuracy(result, "baseline (2)"), accuracy(result, "baseline")) == (1, 0.5)


def test_a_multiclass_loss_gets_class_numbers():
    @learner(multiclass=True)
    def means(X, y, epochs):
        weights = np.array([X[y == c].mean(axis=0) for c in range(3)])
        yield Step(Linear(weights), loss=lambda y, s: 1 / (9 + s[np.arange(len(y)), y].mean()))

    assert np.shape(
        row(bakeoff.compare("iris", learners=means), "means")["runs"][0]["weights"]
    ) == (3, 4)


def test_regions_are_worked_out_only_for_figures_and_fail_nobody():
    Path("shy.py").write_text(
        "import bakeoff\n@bakeoff.learner\ndef shy(X, y, epochs):\n"
        "    yield lambda rows: rows[:, 1] - 2.5 if len(rows) < 200 else open('grid', 'w') / 0"
    )
    run("compare --plugin shy.py")
    assert not Path("grid").exists()
    found = row(document("compare --plugin shy.py"), "shy")
    assert Path("grid").exists() and (found["status"], found["region"]) == ("ok", None)


@pytest.mark.parametrize("fault", ["1 / 0", "__import__('os').abort()", "pass"])
def test_what_a_plugin_printed_is_not_lost_without_a_word(fault):
    lines = f"[print('step', n) for n in range(5000)]; {fault}"
    Path("mine.py").write_text(TEXTBOOK.replace("mistakes = 0", f"mistakes = 0; {lines}"))
    found = row(document("compare --plugin mine.py", status=int(fault != "pass")), "mine")
    said = found["reason"] or found["notes"][0]
    assert "--debug" in said and ("step 4998 / step 4999" in said or fault == "pass")


def test_a_worker_has_one_thread_for_each_library():
    report = "raise ValueError({i['num_threads'] for i in threadpoolctl.threadpool_info()})"
    source = TEXTBOOK.replace("mistakes = 0", report)
    Path("mine.py").write_text(f"import sklearn.ensemble, threadpoolctl\n{source}")
    assert (
        "ValueError: {1}" in row(document("compare --plugin mine.py", status=1), "mine")["reason"]
    )


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("sent", [signal.SIGTERM, signal.SIGKILL])
def test_a_worker_in_a_long_c_call_ends_with_the_command(sent):
    stall = "open('p', 'w').write(str(os.getpid())); os.rename('p', 'pid')"
    stall += "; ctypes.PyDLL(None).sleep(600)"
    Path("mine.py").write_text("import ctypes, os\n" + TEXTBOOK.replace("mistakes = 0", stall))
    process = subprocess.Popen([*BAKEOFF, "compare", "--plugin", "mine.py"], stdout=subprocess.PIPE)
    while not Path("pid").exists() and process.poll() is None:
        time.sleep(0.05)
    process.send_signal(sent)
    process.wait(60)
    command = Path("/proc", Path("pid").read_text(), "cmdline")
    for _ in range(200):
        if not (lives := command.exists() and command.read_bytes()):
            break
        time.sleep(0.05)
    assert not lives
