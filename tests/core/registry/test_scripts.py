"""Code that was not written for bakeoff, in `compare --plugin` and in `grade`."""

import cloudpickle
import numpy as np
import pytest
from support.submissions import CLASS, FUNCTION, edited, graded, notebook, write

import bakeoff
from bakeoff.core.fit.training import Training
from bakeoff.core.registry.address import file_address
from bakeoff.core.registry.loading import load
from bakeoff.core.registry.names import means

AROUND = "import absent\nrows = open('absent.csv')\n{}\nUnit().fit(rows, input())\nexit()"
PAIRS = edited(FUNCTION, "X, y, lr", "data, lr", "X[0]", "data[0][0]", "zip(X, y)", "data")
LEARN = {
    "script.py": AROUND.format(CLASS),
    "cells.ipynb": notebook("%matplotlib inline", "def (", CLASS, "Unit().fit(X, y)"),
    "names.py": edited(CLASS, "def fit", "def learn", "predict", "classify", "rate", "learn_rate"),
    "one_row.py": edited(CLASS, "np.where(", "(1 if ", ", 1, -1)", " else -1)"),
    "zero_one.py": edited(CLASS, "1, -1)", "1, 0)"),
    "data_first.py": edited(
        CLASS,
        *("self, rate", "self, inputs, targets, n_inputs, rate", "rate, epochs\n"),
        "rate, epochs\n        self.data = inputs, targets\n",
        *("(self, X, y):", "(self):\n        X, y = self.data"),
    ),
    "function.py": FUNCTION,
    "pairs.py": PAIRS,
    "table.py": edited(
        PAIRS, "data[0][0]", "data[0, 1:]", " in data", " in zip(data[:, :-1], data[:, -1])"
    ),
    "rows_with_labels.py": """
def predict(row, weights):
    return int(weights[0] + sum(weights[i + 1] * row[i] for i in range(len(row) - 1)) >= 0)
def train_weights(train, l_rate, n_epoch):
    weights = [0.0] * len(train[0])
    for row in list(train) * n_epoch:
        step = l_rate * (row[-1] - predict(row, weights))
        weights = [w + step * x for w, x in zip(weights, [1, *row[:-1]])]
    return weights
""",
    "frame.py": edited(CLASS, "zip(X, y)", "zip(X.values, y.to_numpy())"),
    "transposed.py": """
import numpy as np
def perceptron(X, y, w_init, epochs):
    w = [w_init]
    for i in list(range(X.shape[1])) * epochs:
        if y[0, i] * (X[:, i] @ w[-1]) <= 0:
            w.append(w[-1] + y[0, i] * X[:, [i]])
    return w
""",
    "waits.py": """
def perceptron(rows, labels, weights, bias, rate):
    while wrong := [(x, t) for x, t in zip(rows, labels) if predict(x, weights, bias) != t]:
        x, t = wrong[0]
        error = t - predict(x, weights, bias)
        weights, bias = weights + rate * error * x, bias + rate * error
    return weights, bias
def predict(x, w, b):
    return int(x @ w + b > 0)
""",
}


@pytest.mark.parametrize("name", LEARN)
def test_it_learns_as_a_plugin_and_passes_as_a_submission(name):
    assert graded(LEARN[name], name)["points"] == 100
    (learner,) = load(file_address(name)).learners
    X = np.array([[1.0, 0.5], [3.0, 0.0], [0.0, -0.5], [4.0, 0.5]])  # no line through 0 does
    y, orders = np.array([0, 1, 0, 1]), [np.arange(4)]
    limit = {"epochs": 50} if "epochs" in learner.profile.parameters else {}
    (model,) = Training(learner, limit, X, y, 2, orders, (0,))
    assert cloudpickle.loads(cloudpickle.dumps(model)).classes_of(X).tolist() == [0, 1, 0, 1]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("print 'hello'", "written in Python 2"),
        (edited(CLASS, "range", "xrange"), "xrange is Python 2"),
        (edited(CLASS, "0.0", "np.float(0)"), "np.float has been removed from NumPy"),
        (edited(CLASS, "0.0", "np.mat(0)"), "write np.asmatrix (hw.py, line 9)"),
        ("import absent\n" + edited(CLASS, "0.0", "absent.zero"), "'absent' (hw.py, line 1)"),
        (
            "import absent\n" + edited(CLASS, "Unit:", "Unit(absent.Base):"),
            "'absent' (hw.py, line 1)",
        ),
    ],
)
def test_the_cause_of_a_failure_is_named(source, message):
    assert message in graded(source, debug=False)["reason"]
    results = bakeoff.compare("and", plugins="hw.py", train_only=True, timeout=20).to_dict()[
        "results"
    ]
    assert any(message in (result["reason"] or "") for result in results)


def test_a_submission_is_spared_what_its_definitions_do_not_need():
    uses = (
        "        assert START == [0.0] and 'seaborn' not in sys.modules; sns.plot()\n        for _"
    )
    source = "import sys, seaborn as sns\nfrom torch import absent\nSTART = []\nSTART.append(0.0)\n"
    assert (
        graded(source + edited(CLASS, "        for _", uses) + "while True: pass")["points"] == 100
    )


def test_a_file_written_for_bakeoff_fails_at_its_first_failure():
    write({"mine.py": "import bakeoff\n1 / 0\n" + CLASS})
    with pytest.raises(ZeroDivisionError):
        load(file_address("mine.py"))


def test_a_name_means_what_it_says():
    assert means("numEpochs", "epochs") and means("X_train", "rows") and means("best_w", "kept")
    assert not means("train_test_split", "fit") and not means("weights", "width")
