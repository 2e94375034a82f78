"""`online` against the loop that it stands for."""

import functools
import math

import numpy as np
import pytest

from bakeoff import Linear, learner, online
from bakeoff.core.contract.learner import PAUSE
from bakeoff.core.contract.models import ContractError
from bakeoff.core.contract.walk import NOT_COMPILED
from bakeoff.core.numeric import kernels

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(30, 11))
Y = np.sign(X[:, 0] + RANDOM.normal(size=30))
EPOCHS = [RANDOM.permutation(30) for _ in range(3)]


def narrow(score: float, label: float, eta: float, margin: float) -> float:
    return eta * label if label * score <= margin else 0.0


def by_hand(rule, *arguments, X=X):
    w, updates = np.zeros(X.shape[1] + 1), []
    for i in np.concatenate(EPOCHS):
        x = np.append(X[i], 1.0)
        if step := rule(x @ w, Y[i], *arguments):
            w = w + step * x
            updates.append([i, *w])
    return np.array(updates)


def traced(steps):
    return np.array([[update.row, *update.model.packed] for s in steps for update in s.trace])


def with_rate(eta):
    return lambda score, label: eta * math.tanh(label - score)


def with_a_dictionary(score, label, settings):
    return settings["eta"] * (label - score)


def in_parts(score, label, parts):
    total = 0.0
    for _ in range(parts):
        total += 0.01 * (label - score)
    return total


@pytest.mark.parametrize("compiling", [False, True])
@pytest.mark.parametrize(
    ("rule", "arguments", "compiles"),
    [
        (narrow, (0.1, 1), True),
        (with_rate(0.1), (), True),
        (with_rate(0.2), (), True),
        (lambda s, y, digits, on: 10**-digits * y if on and y * s <= 0 else 0, (2, True), True),
        (in_parts, (3,), True),
        (with_a_dictionary, ({"eta": 0.01},), False),
        (functools.partial(narrow, eta=0.5, margin=0.0), (), False),
    ],
)
def test_any_rule_gives_the_plain_loop(rule, arguments, compiles, compiling):
    with kernels.compiling(compiling):
        steps = list(online(rule, X, Y, EPOCHS, *arguments))
    expected = by_hand(rule, *arguments)
    assert traced(steps) == pytest.approx(expected)
    assert steps[-1].model.packed.tolist() == traced(steps)[-1, 1:].tolist()
    assert sum(step.updates for step in steps) == len(expected)
    assert (steps[0].notes == NOT_COMPILED) == (compiling and not compiles)


def test_an_epoch_without_an_update_is_the_last():
    def summary(**options):
        steps = online(lambda score, label: 0.0, X, Y, EPOCHS, **options)
        return [(step.updates, len(list(step.trace)), step.stop) for step in steps]

    assert summary() == summary(pick="random", rng=RANDOM) == [(0, 0, "converged")]
    assert summary(always=True) == [(30, 30, None)] * 3
    assert summary(always=True, max_updates=31) == [(30, 30, None), (1, 1, "budget")]


@pytest.mark.parametrize("compiling", [False, True])
def test_bad_input_raises(compiling):
    def run(X=X, y=Y, epochs=EPOCHS, **options):
        with kernels.compiling(compiling):
            list(online(narrow, X, y, epochs, 0.1, 1.0, **options))

    with pytest.raises(IndexError, match="no such row"):
        run(X[:9], Y[:9])
    with pytest.raises(ContractError, match="does not match"):
        run(y=Y[:9])
    with pytest.raises(ContractError, match="needs rng"):
        run(pick="random")
    with pytest.raises(ContractError, match="init is zeros"):
        run(init="ones", rng=RANDOM)


def test_rows_of_any_layout_and_epochs_of_any_sequence():
    whole = np.asfortranarray((X * 3).astype(np.int32))
    with kernels.compiling():
        steps = online(narrow, whole, Y.astype(int), [e.tolist() for e in EPOCHS], 0.25, 1.0)
        assert traced(steps).tolist() == by_hand(narrow, 0.25, 1.0, X=whole).tolist()


@pytest.mark.parametrize("max_updates", [None, 9])
def test_it_pauses_between_blocks_only_where_the_epochs_are_shared(monkeypatch, max_updates):
    class Shared(list):
        shared = True

    monkeypatch.setattr("bakeoff.core.contract.walk.blocks", lambda *_: kernels.blocks(30, 1 << 16))
    alone, shared = (
        list(online(narrow, X, Y, epochs, 0.1, 1.0, max_updates=max_updates))
        for epochs in (EPOCHS, Shared(EPOCHS))
    )
    assert PAUSE in shared and PAUSE not in alone
    assert traced(s for s in shared if s is not PAUSE).tolist() == traced(alone).tolist()


def test_only_a_learner_that_sees_no_step_may_be_paused():
    @learner
    def passes_on(X, y, epochs):
        yield from online(narrow, X, y, epochs, 0.1, 1.0)

    @learner
    def looks(X, y, epochs):
        for step in online(narrow, X, y, epochs, 0.1, 1.0):
            yield Linear(step.model.weights)

    @learner
    def unpacks(X, y, epochs):
        yield from (step.model for step in online(narrow, X, y, epochs, 0.1, 1.0))

    assert [each.pauses for each in (passes_on, looks, unpacks)] == [True, False, False]


def test_a_learner_that_only_hands_on_its_rows_takes_sparse_ones():
    @learner
    def hands_on(X, y, epochs):
        for step in online(narrow, X, y, epochs, 0.1, 1.0):
            yield step.model

    @learner
    def measures(X, y, epochs):
        yield from online(narrow, X, y, epochs, 1 / len(X), 1.0)

    @learner
    def changes(X, y, epochs):
        yield from online(narrow, X + 1, y, epochs, 0.1, 1.0)

    inputs = [each.profile.input for each in (hands_on, measures, changes)]
    assert inputs == ["sparse", "dense", "dense"]


def test_a_rule_may_count_its_calls():
    def counting():
        calls = 0

        def rule(score, label):
            nonlocal calls
            calls += 1
            return (label - score) / (10 + calls)

        return rule

    with kernels.compiling():
        assert traced(online(counting(), X, Y, EPOCHS)) == pytest.approx(by_hand(counting()))


def test_what_a_rule_reads_may_change_between_epochs():
    rate, steps = 1.0, []

    def rule(score, label):
        return rate

    with kernels.compiling():
        for step in online(rule, X, Y, EPOCHS[:2]):
            steps.append((set(step.trace.steps), step.notes))
            rate /= 2
    assert steps == [({1.0}, ()), ({0.5}, ())]
