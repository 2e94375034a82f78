"""Right in its own way, wrong in a known way, and never a pass for what is wrong."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.running import TEXTBOOK
from support.submissions import ADALINE, CLASS, FUNCTION, POCKET, edited, graded

import bakeoff
from bakeoff.core.grade.rules import Rule, Stepper
from bakeoff.plugins.learners import adaline, perceptron, pocket

AGAINST = {
    "perceptron": "perceptron:eta=0.1",
    "adaline": "adaline:eta=0.01",
    "batch": "adaline:eta=0.0001,batch=all,gradient=sum",
    "pocket": "pocket:eta=0.1",
}
ROWS = "for x, label in zip(X, y):"
SHUFFLED = (ROWS, "for x, label in ((X[i], y[i]) for i in np.random.permutation(len(y))):")
RANDOM_START = ("np.zeros(X.shape[1]), 0.0", "np.random.default_rng().random(X.shape[1]), 0.3")
ZERO_ONE = ("1, -1)", "1, 0)")
NO_RATE = ("rate=0.5, ", "", "self.rate, self.epochs = rate,", "self.epochs =", "self.rate * ", "")
BATCH = edited(
    CLASS,
    CLASS[CLASS.index(ROWS) : CLASS.index("\n\n    def predict")],
    "errors = y - X @ self.w - self.b\n"
    "            self.w += self.rate * X.T @ errors\n"
    "            self.b += self.rate * errors.sum()",
)
RANDOM_POCKET = edited(POCKET, "in range(len(X))", "in np.random.permutation(len(X))")
FROM_POCKET = ("# no better", "w = best.copy()")
UNTIL_RIGHT = """
import numpy as np
def pla(X, y):
    w, updates = np.zeros(X.shape[1]), 0
    while len(wrong := np.flatnonzero(y * (X @ w) <= 0)):
        i = wrong[0]
        w, updates = w + y[i] * X[i], updates + 1
    return w, updates
"""
UNTIL_SETTLED = """
import numpy as np
def adaline(X, d, eta, precision):
    X, before = np.c_[-np.ones(len(X)), X], np.inf
    w = np.zeros(X.shape[1])
    while abs(before - (loss := np.mean((d - X @ w) ** 2))) > precision:
        before = loss
        for x, t in zip(X, d):
            w += eta * (t - w @ x) * x
    return w
"""
ONE_ROW = """
class Neuron:
    def __init__(self, n_inputs):
        self.weights, self.bias, self.lr = [0] * n_inputs, 0, 0.3
    def guess(self, inputs):
        return 1 if sum(w * x for w, x in zip(self.weights, inputs)) + self.bias >= 0 else -1
    def train(self, inputs, target):
        error = target - self.guess(inputs)
        self.weights = [w + self.lr * error * x for w, x in zip(self.weights, inputs)]
        self.bias += self.lr * error
"""

RIGHT = [
    ("perceptron", CLASS, []),
    ("perceptron", edited(CLASS, *RANDOM_START), ["start"]),
    ("perceptron", edited(TEXTBOOK, "np.zeros", "np.random.rand"), ["start"]),
    ("perceptron", edited(CLASS, *ZERO_ONE), ["0 and 1"]),
    ("perceptron", edited(CLASS, ">= 0", "> 0"), ["tie"]),
    ("perceptron", edited(CLASS, "self.rate *", "self.rate / 2 *"), ["factor 2"]),
    ("perceptron", edited(CLASS, "+ self.b >= 0", ">= self.b", "b +=", "b -="), ["threshold"]),
    ("perceptron", edited(CLASS, *NO_RATE), ["no rate"]),
    ("perceptron", edited(CLASS, "self.epochs):", "7):", "epochs", "name"), []),
    ("perceptron", FUNCTION, ["column", "sign rule"]),
    (
        "perceptron",
        edited(FUNCTION, "iter):\n    w = np.zeros(len(X[0]))", "iter, w):"),
        ["column", "sign rule"],
    ),
    ("perceptron", UNTIL_RIGHT, ["column", "no limit", "sign rule", "no rate", "first row"]),
    (
        "perceptron",
        edited(UNTIL_RIGHT, "wrong[0]", "np.random.choice(wrong)"),
        ["column", "no limit", "random", "factor 2", "no rate"],
    ),
    ("perceptron", ONE_ROW, ["one row a call"]),
    ("perceptron", edited(CLASS, *SHUFFLED, *RANDOM_START), ["start", "random order"]),
    ("adaline", ADALINE, []),
    ("adaline", edited(ADALINE, ">= 0, 1, -1", ">= 0.5, 1, 0"), ["0 and 1"]),
    ("adaline", edited(ADALINE, *SHUFFLED), ["random order"]),
    ("adaline", UNTIL_SETTLED, ["threshold", "settles"]),
    ("batch", BATCH, []),
    ("batch", edited(BATCH, "self.rate *", "2 * self.rate / len(y) *"), ["factor 2", "mean"]),
    ("pocket", POCKET, []),
    ("pocket", edited(POCKET, "< fewest", "<= fewest"), ["later"]),
    ("pocket", RANDOM_POCKET, ["random order"]),
    (
        "perceptron",
        edited(CLASS, "np.zeros", "rng.random") + "rng = np.random.default_rng()",
        ["start"],
    ),
]
WRONG = [
    ("perceptron", edited(CLASS, "b += step", "b = step"), "bias is assigned"),
    ("perceptron", edited(CLASS, "self.b += step", "pass", *ZERO_ONE), "bias is forgotten"),
    ("perceptron", edited(CLASS, "b += step", "b += step * len(x)"), "once for each feature"),
    ("perceptron", edited(CLASS, "b += step", "b -= step", *RANDOM_START), "bias moves the wrong"),
    ("perceptron", edited(CLASS, "+= step", "-= step"), "sign of the update"),
    ("perceptron", edited(CLASS, "self.rate * ", ""), "rate is ignored"),
    ("perceptron", edited(CLASS, "range(self", "range(1, self"), "one epoch short"),
    ("perceptron", edited(CLASS, "epochs):", "epochs + 1):"), "past its limit"),
    ("perceptron", edited(CLASS, "(X, y):", "(X[1:], y[1:]):"), "first row is skipped"),
    ("perceptron", edited(FUNCTION, "<= 0", "< 0"), "never move"),
    ("perceptron", edited(FUNCTION, "return w", "b = 0\n    return w, b"), "bias is forgotten"),
    ("perceptron", ADALINE, "before the step"),
    ("perceptron", POCKET, "a pocket"),
    (
        "perceptron",
        edited(
            CLASS,
            "self.predict(x)",
            "(1 if x @ self.w + self.b >= 0 else -1)",
            "X @ self.w + self.b",
            "X @ self.w",
        ),
        "predict does not",
    ),
    ("perceptron", edited(CLASS, *SHUFFLED, "self.b += step", "pass"), "bias is forgotten"),
    (
        "perceptron",
        edited(CLASS, "        for _", "        np.random.shuffle(X)\n        for _"),
        "No known slip",
    ),
    ("perceptron", edited(CLASS, *SHUFFLED, "range(self.epochs)", "range(1)"), "does not converge"),
    (
        "perceptron",
        edited(
            FUNCTION,
            "zip(X, y)",
            "np.random.permutation(np.array([*zip(X, y)], object))",
            "<= 0",
            "<= 1",
        ),
        "Every row",
    ),
    ("perceptron", edited(CLASS, *SHUFFLED, "b += step", "b += step; break"), "at most one"),
    ("adaline", CLASS, "after the step"),
    ("adaline", edited(ADALINE, "1, -1)", "1, 0)"), "predict does not"),
    ("adaline", edited(ADALINE, *SHUFFLED, "len(y))", "len(y))[1:]"), "No known slip"),
    ("adaline", BATCH, "one update an epoch"),
    ("pocket", edited(POCKET, "w.copy()", "w"), "aliases"),
    ("pocket", edited(POCKET, *FROM_POCKET), "walks from the pocket"),
    ("pocket", edited(RANDOM_POCKET, "w.copy()", "w"), "aliases"),
    ("pocket", edited(RANDOM_POCKET, *FROM_POCKET), "from the pocket"),
    ("pocket", edited(RANDOM_POCKET, "< fewest", "== 0"), "better weights"),
]


@pytest.mark.parametrize(("kind", "source", "words"), RIGHT, ids=range(len(RIGHT)))
def test_a_convention_is_named_and_costs_nothing(kind, source, words):
    found = graded(source, against=AGAINST[kind])
    assert (found["verdict"], found["points"]) == ("variant" if words else "match", 100), found
    assert len(found["differences"]) == len(words), found["differences"]
    assert all(word in text for word, text in zip(words, found["differences"], strict=True))
    assert ("any order" in found["compared"]) == any("random" in word for word in words)


@pytest.mark.parametrize(("kind", "source", "words"), WRONG, ids=range(len(WRONG)))
def test_a_slip_is_named_and_fails(kind, source, words):
    found = graded(source, against=AGAINST[kind])
    assert found["verdict"] == "differs" and found["points"] < 100
    assert words in found["diagnosis"]


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (edited(CLASS, "self.rate * ", ""), {"against": "perceptron:eta=1"}),
        (CLASS, {"against": "pocket:eta=0.1", "data": "iris-subset"}),
    ],
)
def test_a_bug_that_the_assignment_hides_is_found_on_made_up_rows(source, options):
    found = graded(source, **options)
    assert (found["verdict"], found["dataset"]) == ("differs", "made-up rows")
    assert 0 < found["points"] < 100


def test_the_first_difference_is_a_sum_to_check_by_hand():
    found = graded(edited(TEXTBOOK, "b += step", "b = step"))
    assert found["working"] == {
        "label": "+1, of row 51",
        "score": "(-0.2) + (-1.02) * 7 + (-0.28) * 4.7 = -8.656",
        "step": "rate * (label - prediction) = 0.1 * (1 - (-1)) = 0.2",
        "bias": "(-0.2) + 0.2 = 0",
        "w1": "(-1.02) + 0.2 * 7 = 0.38",
        "w2": "(-0.28) + 0.2 * 4.7 = 0.66",
    }


@pytest.mark.parametrize(
    ("kind", "source"),
    [
        ("perceptron", edited(CLASS, ">= 0", "> 0")),
        ("batch", edited(BATCH, "self.rate *", "self.rate / len(y) *")),
        ("adaline", CLASS),
        ("pocket", edited(POCKET, "w.copy()", "w")),
    ],
    ids=range(4),
)
def test_every_sum_adds_up(kind, source):
    sums = graded(source, against=AGAINST[kind])["working"]
    checked = [text.split(" = ")[-2:] for text in sums.values() if " = " in text]
    assert len(checked) >= 3
    for terms, total in checked:
        assert eval(terms) == pytest.approx(float(total), rel=1e-4)


def test_a_slip_is_shown_in_the_students_own_convention():
    found = graded(edited(TEXTBOOK, ">= 0", "> 0", "b += step", "b = step"))
    assert found["first_difference"] == {"epoch": 2, "row": 1}


@pytest.mark.parametrize(
    "call",
    [
        "from sklearn.linear_model import Perceptron as P; m = P().fit(X, y)",
        "import bakeoff; m = bakeoff.Classifier('perceptron').fit(X, y)",
    ],
)
def test_a_librarys_learner_earns_nothing(call):
    found = graded(edited(CLASS, "        for _", f"        {call}\n        for _"), debug=False)
    assert found["points"] == 0 and re.match("it calls (bakeoff|scikit-learn)'s", found["reason"])


def test_a_built_in_rule_earns_nothing_but_ones_own_rule_does():
    source = """
from bakeoff import learner, online
from bakeoff.plugins.learners.perceptron import by_error
@learner
def mine(X, y, epochs, *, eta=1.0):
    yield from online(by_error, X, y, epochs, eta)
"""
    assert "calls bakeoff's" in graded(source, debug=False)["reason"]
    own = edited(source, "(by_error", "(lambda s, y, eta: eta * (y - (1 if s >= 0 else -1))")
    assert graded(own)["verdict"] == "match"


def test_a_random_pocket_may_share_the_references_limit_on_updates():
    source = edited(RANDOM_POCKET, "epochs", "max_updates", "# no better", "break")
    assert graded(source, against="pocket:eta=1,max_updates=50")["points"] == 100


def test_a_diverging_reference_is_refused():
    with pytest.raises(bakeoff.InputError, match="diverged"):
        graded(CLASS, against="adaline:eta=0.01,batch=all,gradient=sum")


def test_a_reference_outside_the_catalogue_still_starts_where_the_student_does():
    step = ("(label - self.predict(x))", "label / (1 + np.exp(label * (x @ self.w + self.b)))")
    found = graded(edited(CLASS, *step, *RANDOM_START), against="logistic:eta=0.1")
    assert found["verdict"] == "variant"
    assert graded(CLASS, against="logistic:eta=0.1")["points"] == 0


@given(
    st.integers(0, 999),
    st.sampled_from(
        [
            (Rule("perceptron"), perceptron, {}),
            (Rule("perceptron", "mistake", 0.5), perceptron, {"rule": "sign"}),
            (Rule("perceptron", most_updates=5), perceptron, {"max_updates": 5}),
            (Rule("adaline"), adaline, {}),
            (Rule("adaline", batch=4), adaline, {"batch": 4}),
            (Rule("adaline", batch=0, mean=False), adaline, {"batch": "all", "gradient": "sum"}),
            (Rule("pocket"), pocket, {}),
            (Rule("pocket", each_update=False), pocket, {"check": "epoch"}),
        ]
    ),
)
def test_the_catalogues_rules_are_the_built_in_learners(seed, case):
    (rule, learner, arguments), rng = case, np.random.default_rng(seed)
    X, y = rng.integers(-2, 3, (11, 2)) * 1.0, rng.choice([-1.0, 1.0], 11)
    orders = [rng.permutation(11) for _ in range(4)]
    *_, last = learner(X, y, orders, eta=1 / 32, rng=rng, **arguments)
    ours = Stepper(rule, X, y, np.zeros(3), 1 / 32).through(orders)
    assert ours == pytest.approx(last.model.packed)
