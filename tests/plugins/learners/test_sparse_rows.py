"""Sparse rows give what the same rows give when dense."""

import tracemalloc

import numpy as np
import pytest
from scipy.sparse import csr_array

from bakeoff import Linear
from bakeoff.core.contract.models import OneVsOne, OneVsRest, decide, lines_of
from bakeoff.core.numeric import kernels
from bakeoff.core.numeric.machine import machine_code
from bakeoff.core.numeric.orders import permutations
from bakeoff.plugins.learners import LEARNERS, adaline, perceptron, pocket

RANDOM = np.random.default_rng(0)
# Whole numbers, and rates that are powers of two, make ties common and sums exact.
X = RANDOM.integers(-2, 3, (700, 12)) * (RANDOM.random((700, 12)) < 0.3) * 1.0
Y = np.where(X @ RANDOM.normal(size=12) + RANDOM.normal(size=700) > 0, 1.0, -1.0)
EPOCHS = [RANDOM.permutation(700) for _ in range(3)]
TAKE_SPARSE = [each for each in LEARNERS if each.profile.input == "sparse"]


def history(learner, X, compiling, **settings):
    y = (Y > 0) * 1 if learner.profile.strategy == "multiclass" else Y
    settings |= dict.fromkeys(learner.supplied, np.random.default_rng(1))
    if isinstance(getattr(learner.profile.parameters.get("eta"), "default", None), float):
        settings["eta"] = 0.5
    with kernels.compiling(compiling):
        steps = list(learner(X, y, EPOCHS, **settings))
        last = [update.model.packed for update in steps[-1].trace or ()]
    return np.array([lines_of(step.model)[0] for step in steps] + last)


@pytest.mark.parametrize("compiling", [False, True])
@pytest.mark.parametrize(
    ("learner", "settings"),
    [
        *((each, {}) for each in TAKE_SPARSE),
        (pocket, {"check": "epoch"}),
        (pocket, {"pick": "random", "rule": "sign"}),
        (adaline, {"batch": 16}),
        (adaline, {"batch": "all"}),
    ],
    ids=str,
)
def test_the_same_weights(learner, settings, compiling):
    sparse, dense = (history(learner, rows, compiling, **settings) for rows in (csr_array(X), X))
    np.testing.assert_allclose(sparse, dense, atol=1e-12)


def test_every_loop_compiles(monkeypatch):
    made = []

    def noted(*arguments):
        made.append(machine_code(*arguments))
        return made[-1]

    for module in ("numeric.machine", "contract.walk"):
        monkeypatch.setattr(f"bakeoff.core.{module}.machine_code", noted)
    for rows in (X, csr_array(X)):
        for learner in TAKE_SPARSE:
            history(learner, rows, True)
        history(adaline, rows, True, batch=16)
    with kernels.compiling():
        next(permutations(9, (0,), 0))
        kernels.rescale(X, X[0], X[1], np.empty_like(X))
    assert made and None not in made


def test_long_indices_and_short_numbers():
    rows = csr_array(X.astype(np.float32))
    rows.indices, rows.indptr = rows.indices.astype(np.int64), rows.indptr.astype(np.int64)
    assert history(perceptron, rows, True).tolist() == history(perceptron, X, True).tolist()


@pytest.mark.parametrize("learner", TAKE_SPARSE, ids=repr)
def test_memory_follows_the_non_zeros(learner):
    wide = csr_array(X)
    wide.resize((700, 100_000))  # 560 MB if dense
    y = (Y > 0) * 1 if learner.profile.strategy == "multiclass" else Y
    tracemalloc.start()
    with kernels.compiling(False):
        next(learner(wide, y, EPOCHS, **dict.fromkeys(learner.supplied)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6


def test_many_classes_are_scored():
    lines = RANDOM.normal(size=(3, 13))
    members = [Linear.of(line) for line in lines]
    pairs = OneVsOne(dict(zip([(0, 1), (0, 2), (1, 2)], members, strict=True)), 3)
    for model in (Linear.of(lines), OneVsRest(members), pairs):
        assert decide(model, csr_array(X), 3)[0].tolist() == decide(model, X, 3)[0].tolist()
