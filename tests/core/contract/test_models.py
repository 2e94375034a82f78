"""Models hold plain numbers, and no training data that they do not need."""

import json
import pickle

import numpy as np
import pytest

from bakeoff.core.contract.nonlinear import PlainModel
from bakeoff.core.numeric.arrays import read_only
from bakeoff.plugins.learners import LEARNERS

RANDOM = np.random.default_rng(0)
X, NEW = read_only(RANDOM.normal(size=(2_000, 3))), RANDOM.normal(size=(20, 3))


@pytest.mark.parametrize("learner", LEARNERS, ids=repr)
def test_a_built_in_model_survives_pickle_and_json(learner):
    y = (X[:, 0] > 0).astype(int) if learner.profile.strategy == "multiclass" else np.sign(X[:, 0])
    supplied = dict.fromkeys(learner.supplied, RANDOM)
    for step in learner(X, y, [np.arange(len(X))] * 2, **supplied):
        step.model(X)
    model, kept = step.model, pickle.dumps(step.model)
    assert len(kept) < y.nbytes
    copies = [pickle.loads(kept)]
    if isinstance(model, PlainModel):
        text = json.dumps(model.fields(), default=np.ndarray.tolist)
        copies.append(type(model)(**json.loads(text)))
    for copy in copies:
        assert copy(NEW).tolist() == model(NEW).tolist()
        assert copy(X) == pytest.approx(model(X))
