"""Each update rule against an independent implementation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import linear_model
from sklearn.dummy import DummyClassifier
from sklearn.metrics.pairwise import pairwise_kernels
from support.running import row, weights

import bakeoff
from bakeoff import Classifier
from bakeoff.core.contract.models import decide
from bakeoff.core.numeric import kernels
from bakeoff.plugins.learners import LEARNERS, adaline, baseline, logistic, perceptron, pocket

RAW = {"order": "fixed", "scale": "none"}


def noisy(rows=60, width=3, seed=0, classes=2):
    random = np.random.RandomState(seed)
    X = random.normal(size=(rows, width))
    scores = X @ random.normal(size=(width, classes)) + random.normal(size=(rows, classes))
    y = scores.argmax(axis=1)
    y[:classes] = np.arange(classes)
    return X, 2 * y - 1 if classes == 2 else y


def line(model):
    return np.column_stack((np.atleast_2d(model.coef_), model.intercept_))


def textbook_path(X, y, epochs, eta):
    """The perceptron's weights, bias last, after each row it visits."""
    w, path = np.zeros(X.shape[1] + 1), []
    for x, label in list(zip(np.column_stack((X, np.ones(len(X)))), y, strict=True)) * epochs:
        w = w + eta * (label - (1 if x @ w >= 0 else -1)) * x
        path.append(w)
    return np.array(path)


def sgd(loss, eta, epochs, **more):
    fixed = {"penalty": None, "learning_rate": "constant", "shuffle": False, "tol": None}
    return linear_model.SGDClassifier(loss, eta0=eta, max_iter=epochs, **fixed, **more)


@given(st.integers(0, 999), st.integers(1, 20))
def test_perceptron_follows_the_textbook_loop(seed, width):
    X, y = noisy(width=width, seed=seed)
    ours = Classifier("perceptron:eta=0.5", epochs=4, **RAW).fit(X, y)
    assert line(ours)[0] == pytest.approx(textbook_path(X, y, 4, 0.5)[-1])


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    ("spec", "oracle"),
    [
        ("perceptron:rule=sign,eta=1", sgd("perceptron", 1, 5)),
        ("averaged-perceptron:rule=sign,eta=1", sgd("perceptron", 1, 5, average=True)),
        ("margin-perceptron:eta=0.07", sgd("hinge", 0.07, 5)),
        ("adaline:eta=0.01", sgd("squared_error", 0.01, 5)),
        ("logistic:eta=0.1", sgd("log_loss", 0.1, 5)),
        ("least-squares", linear_model.RidgeClassifier(alpha=1e-12)),
        ("kernel-perceptron:kernel=linear", sgd("perceptron", 1, 5)),
    ],
)
def test_equal_to_scikit_learn(spec, oracle, classes):
    X, y = noisy(rows=150, classes=classes)
    ours = Classifier(spec, epochs=5, **RAW).fit(X, y)
    assert line(ours) == pytest.approx(line(oracle.fit(X, y)), abs=1e-9)


def test_classes_that_share_blocks_of_rows_learn_as_if_alone():
    X, y = noisy(rows=900, width=400, classes=3)
    ours = Classifier("perceptron:rule=sign,eta=1", epochs=2, **RAW).fit(X, y)
    assert line(ours) == pytest.approx(line(sgd("perceptron", 1, 2).fit(X, y)), abs=1e-8)


@pytest.mark.parametrize("gradient", ["mean", "sum"])
@pytest.mark.parametrize("batch", [7, 60])
def test_adaline_in_batches(batch, gradient):
    X, y = noisy()
    inputs, w = np.column_stack((X, np.ones(len(X)))), np.zeros(4)
    for start in list(range(0, 60, batch)) * 6:
        some, labels = inputs[start : start + batch], y[start : start + batch]
        w += 0.004 * getattr(np, gradient)((labels - some @ w)[:, None] * some, axis=0)
    ours = Classifier("adaline", eta=0.004, batch=batch, gradient=gradient, epochs=6, **RAW)
    assert line(ours.fit(X, y))[0] == pytest.approx(w)


@given(st.integers(0, 999), st.sampled_from([1, 2, 7, 59, "all"]), st.sampled_from(["mean", "sum"]))
def test_the_automatic_rate_never_diverges(seed, batch, gradient):
    X, y = noisy(seed=seed)
    X = X * 10.0 ** np.random.RandomState(seed).uniform(-3, 5, 3) + seed
    X[seed % 60] *= 50
    spec = f"adaline:batch={batch},gradient={gradient}"
    result = bakeoff.compare(X, y, learners=spec, scale="none", train_only=True, epochs=15)
    assert row(result, "adaline")["status"] == "ok"


def test_the_automatic_rate_nears_least_squares_on_many_rows():
    X, y = noisy(rows=100_000, width=20)
    best = linear_model.RidgeClassifier().fit(X, y).score(X, y)
    assert Classifier("adaline", epochs=3).fit(X, y).score(X, y) > best - 0.01


@given(st.integers(0, 999))
def test_pocket_keeps_the_first_weights_of_fewest_errors(seed):
    X, y = noisy(seed=seed)
    path = np.vstack((np.zeros(4), textbook_path(X, y, 12, 1.0)))
    errors = ((path[:, :-1] @ X.T + path[:, -1:] >= 0) != (y > 0)).sum(axis=1)
    ours = Classifier("pocket:eta=1", epochs=12, **RAW).fit(X, y)
    assert line(ours)[0] == pytest.approx(path[errors.argmin()])


@pytest.mark.parametrize("whole_numbers", [False, True])
def test_the_sieve_never_rules_out_a_winner(whole_numbers):
    X, y = noisy(rows=1500, width=9)
    X = X.round() if whole_numbers else X
    path = np.unique(np.vstack((np.zeros(10), textbook_path(X, y, 3, 1.0))), axis=0)
    fewest = ((path[:, :-1] @ X.T + path[:, -1:] >= 0) != (y > 0)).sum(axis=1).min()
    assert np.sum(Classifier("pocket:eta=1", epochs=3, **RAW).fit(X, y).predict(X) != y) == fewest


def test_pocket_checks_once_an_epoch_on_large_data():
    result = bakeoff.compare("linear:rows=2001,noise=0.1", train_only=True, epochs=2)
    assert row(result, "pocket")["notes"] == ["checked its pocket after every epoch"]


def test_every_past_weight_vector_votes():
    X, y = noisy()
    path = textbook_path(X, y, 3, 1.0)
    votes = np.where(X @ path[:, :-1].T + path[:, -1] >= 0, 1, -1).sum(axis=1)
    ours = Classifier("voted-perceptron:eta=1", epochs=3, **RAW).fit(X, y)
    assert ours.decision_function(X).tolist() == votes.tolist()
    curve = bakeoff.compare(X, y, learners="voted-perceptron", train_only=True, epochs=3, **RAW)
    assert row(curve, "voted-perceptron")["runs"][0]["train_error"] == np.mean(
        (votes >= 0) != (y > 0)
    )


@pytest.mark.parametrize(
    ("kernel", "settings"),
    [("rbf", {"gamma": 1 / 3}), ("polynomial", {"gamma": 1, "degree": 2, "coef0": 1})],
)
def test_kernel_perceptron_follows_the_dual_form(kernel, settings):
    (X, y), new = noisy(), noisy(seed=1)[0]
    gram, alpha = pairwise_kernels(X, metric=kernel, **settings), np.zeros(60)
    for i in list(range(60)) * 4:
        alpha[i] += y[i] * ((alpha * y) @ gram[i] + alpha @ y) <= 0
    expected = pairwise_kernels(new, X, metric=kernel, **settings) @ (alpha * y) + alpha @ y
    ours = Classifier("kernel-perceptron", kernel=kernel, epochs=4, **RAW).fit(X, y)
    assert ours.decision_function(new) == pytest.approx(expected)


def test_a_random_pick_is_uniform_among_the_mistakes():
    X, y = np.array([[1.0], [2], [3], [4], [5]]), [1, -1, -1, 1, -1]
    spec = "perceptron:pick=random,max_updates=1"
    result = bakeoff.compare(X, y, learners=spec, train_only=True, repeats=600, trace=True, **RAW)
    picked = [run["trace"][0]["row"] for run in row(result, "perceptron")["runs"]]
    assert np.bincount(picked, minlength=6)[1:] == pytest.approx([0, 200, 200, 0, 200], abs=40)


def test_init_gives_the_bias_first():
    result = bakeoff.compare("and", learners="perceptron:init=-1.5 1 1", train_only=True, **RAW)
    assert weights(row(result, "perceptron")["runs"][0]) == [-1.5, 1, 1]


@pytest.mark.parametrize("width", [3, 8, 21])
@pytest.mark.parametrize(
    ("learner", "settings"),
    [
        (perceptron, {"eta": 0.1}),
        (pocket, {}),
        (adaline, {}),
        (adaline, {"batch": 4}),
        (logistic, {}),
    ],
)
def test_compiled_and_plain_loops_give_the_same_bits(learner, settings, width):
    X, y = noisy(rows=40, width=width)
    runs = []
    for wanted in (True, False):
        with kernels.compiling(wanted):
            steps = learner((X > 0) * 1.0, y * 1.0, [np.arange(40)] * 6, rng=None, **settings)
            runs.append([(step.model.packed.tolist(), step.notes) for step in steps])
    assert runs[0] == runs[1]


@pytest.mark.parametrize("learner", LEARNERS, ids=repr)
def test_built_ins_pass_their_own_checks(learner):
    found = bakeoff.checks(learner)
    assert len(found) >= 6
    for check in found:
        check()


@pytest.mark.parametrize("check", ["update", "epoch"])
def test_the_pocket_keeps_its_weights_on_a_tie(check):
    # No weights get fewer than one of these rows wrong, and the first weights do that.
    X, y = np.array([[1.0], [1.0], [1.0]]), np.array([1, -1, 1])
    model = Classifier("pocket:init=0.5 0.25,eta=1", check=check, epochs=3, **RAW).fit(X * 2, y)
    assert line(model).tolist() == [[0.25, 0.5]]
    X = np.array([[1.0], [1.0], [3.0]])
    model = Classifier("pocket:init=0.5 0.25,eta=1", check=check, epochs=1, **RAW).fit(X, y)
    assert line(model).tolist() == [[0.25, 0.5]]


@pytest.mark.parametrize("same", [("auto*10", 2.5), ("auto/10", 0.025)])
def test_a_multiple_of_auto(same):
    X, y = noisy(width=4)
    as_multiple, as_number = (
        Classifier(f"kernel-perceptron:gamma={gamma}", epochs=2).fit(X, y).decision_function(X)
        for gamma in same
    )
    assert as_multiple.tolist() == as_number.tolist()
    with pytest.raises(bakeoff.InputError, match="above 0"):
        Classifier("adaline:eta=auto/0").fit(X, y)


@pytest.mark.parametrize("learner", LEARNERS, ids=repr)
def test_a_space_starts_with_the_default(learner):
    space, parameters = learner.profile.space, learner.profile.parameters
    assert [values[0] for values in space.values()] == [parameters[key].default for key in space]


@pytest.mark.parametrize(("y", "answer"), [([0, 0, 1], 0), ([0, 1], 1), ([0, 1, 1, 2], 1)])
def test_the_baseline_gives_the_commonest_class_and_the_shares(y, answer):
    X = np.ones((len(y), 2))
    (step,) = baseline(X, np.array(y), [])
    classes, scores = decide(step.model, X, max(y) + 1)
    assert classes.tolist() == [answer] * len(y)
    assert scores.tolist() == bakeoff.Linear.of(step.model.lines)(X).tolist()
    assert decide(lambda _: scores, X, max(y) + 1)[0].tolist() == classes.tolist()
    assert step.model.probabilities(X) == pytest.approx(
        DummyClassifier().fit(X, y).predict_proba(X)
    )


def test_the_default_learners_let_classes_take_turns():
    assert perceptron.pauses and adaline.pauses and pocket.pauses
