"""Natural student code, right and wrong."""

from pathlib import Path

import numpy as np
import pytest
from support.running import TEXTBOOK, document

CLASS = """
import numpy as np

class Perceptron:
    def __init__(self, learning_rate=0.5, n_iter=3):
        self.rate, self.n_iter = learning_rate, n_iter
    def fit(self, X, y):
        self.w_, self.errors_ = np.zeros(1 + X.shape[1]), []
        for _ in range(self.n_iter):
            self.errors_.append(0)
            for x, label in zip(X, y):
                update = self.rate * (label - self.predict(x))
                self.w_[1:] += update * x
                self.w_[0] += update
                self.errors_[-1] += int(update != 0)
        return self
    def predict(self, X):
        return np.where(np.dot(X, self.w_[1:]) + self.w_[0] >= 0, 1, -1)
"""
LEAVES_EARLY = TEXTBOOK.replace("        yield Linear(w, b)\n", "") + "        yield Linear(w, b)\n"
OWN_ORDER = TEXTBOOK.replace("in rows", "in range(len(X))")
RIGHT = {
    "plain": TEXTBOOK,
    "leaves_early": LEAVES_EARLY,
    "never_stops": TEXTBOOK.replace("mistakes == 0", "False"),
    "sums_backwards": TEXTBOOK.replace("X[i] @ w + b", "sum((X[i] * w)[::-1], b)"),
    "own_order": OWN_ORDER,
    "closure": TEXTBOOK.replace("Linear(w, b)", "lambda X, w=w.copy(), b=b: X @ w + b"),
    "class": CLASS,
    "hidden_weights": CLASS.replace("self.w_", "self.held[0]").replace(
        "(self, X, y):", "(self, X, y):\n        self.held = {}"
    ),
    "fixed_epochs": CLASS.replace(", n_iter=3", "").replace(", n_iter\n", ", 7\n"),
}


def graded(submissions, options="--against perceptron:eta=0.1"):
    for name, source in submissions.items():
        Path(f"{name}.py").write_text(source)
    doc = document(f"grade {' '.join(f'{name}.py' for name in submissions)} {options}")
    return dict(zip(submissions, doc["submissions"], strict=True))


def verdicts(sheet):
    return {name: found["verdict"] for name, found in sheet.items()}


def test_right_answers_match():
    sheet = graded(RIGHT)
    assert verdicts(sheet) == dict.fromkeys(RIGHT, "match")
    assert "predictions" in sheet["hidden_weights"]["compared"]


@pytest.mark.parametrize("seed", range(3))
def test_rounding_never_fails_a_right_answer(seed):
    table = np.random.RandomState(seed).randint(2, size=(60, 13))
    np.savetxt("bits.csv", table, fmt="%d", delimiter=",")
    sheet = graded(RIGHT, "--against perceptron:eta=0.1 --data bits.csv")
    assert verdicts(sheet) == dict.fromkeys(RIGHT, "match")
    assert any("rounding tie" in (found["reason"] or "") for found in sheet.values())


def test_the_first_wrong_step_is_found():
    wrong = {
        "assigns": TEXTBOOK.replace("b += step", "b = step"),
        "assigns_early": LEAVES_EARLY.replace("b += step", "b = step"),
        "assigns_own_order": OWN_ORDER.replace("b += step", "b = step"),
        "assigns_class": CLASS.replace("w_[0] += update", "w_[0] = update or self.w_[0]"),
        "strict": TEXTBOOK.replace(">= 0", "> 0"),
        "stops_short": TEXTBOOK.replace("mistakes == 0", "True"),
    }
    sheet = graded(wrong)
    steps = [tuple(found["first_difference"].values()) for found in sheet.values()]
    assert steps == [(1, 51)] * 4 + [(1, 1), (2, 1)]
    assert sheet["assigns"]["expected"] == pytest.approx([0, 0.38, 0.66])
    assert sheet["assigns"]["actual"] == pytest.approx([0.2, 0.38, 0.66])


def test_a_wrong_tie_after_the_start_is_caught_on_whole_numbers():
    source = TEXTBOOK.replace("X[i] @ w + b >= 0", "X[i] @ w + b > 0 or not (w.any() or b)")
    found = graded({"late_tie": source})["late_tie"]
    assert (found["verdict"], found["dataset"]) == ("differs", "ties")


def test_two_data_files_with_one_name_both_count():
    for folder, first_label in (("a", -1), ("b", 1)):
        Path(folder).mkdir()
        Path(folder, "d.txt").write_text(f"1 2 {first_label}\n-2 -1 {-first_label}\n")
    # It is wrong only where the first label is -1.
    source = TEXTBOOK.replace("if step:", "if step and y[0] > 0:")
    found = graded({"slip": source}, "--against perceptron:eta=1 --data a/d.txt --data b/d.txt")
    assert (found["slip"]["verdict"], found["slip"]["dataset"]) == ("differs", "a/d.txt")


def test_other_references():
    adaline = TEXTBOOK.replace("(1 if X[i] @ w + b >= 0 else -1)", "(X[i] @ w + b)")
    pocket = TEXTBOOK.replace(
        "    for rows",
        "    errors = lambda m: ((m(X) >= 0) != (y > 0)).sum()\n"
        "    best = Linear(w, b)\n    for rows",
    )
    pocket = pocket.replace(
        "mistakes += 1", "mistakes += 1; best = min(best, Linear(w, b), key=errors)"
    )
    submissions = {
        "perceptron": TEXTBOOK,
        "adaline": adaline,
        "pocket": pocket.replace("yield Linear(w, b)", "yield best"),
    }
    for reference in ("adaline", "pocket"):
        sheet = graded(submissions, f"--against {reference}:eta=0.01 --order shuffle")
        assert [name for name, verdict in verdicts(sheet).items() if verdict == "match"] == [
            reference
        ]


def test_broken_submissions_are_findings():
    broken = {
        "syntax": "def (",
        "empty": "",
        "hangs": TEXTBOOK.replace("mistakes = 0", "while 1: pass"),
        "dies": TEXTBOOK.replace("mistakes = 0", "import os; os.abort()"),
    }
    sheet = graded(broken, "--against perceptron --timeout 1")
    assert list(verdicts(sheet).values()) == ["error", "error", "timeout", "crashed"]
