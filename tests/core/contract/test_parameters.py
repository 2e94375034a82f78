"""Annotations say what a parameter takes, also when they are postponed."""

from __future__ import annotations

import inspect
from typing import TYPE_CHECKING, Annotated, Literal

import numpy as np
import pytest

from bakeoff import Allowed, InputError, Rate, learner
from bakeoff.core.contract.parameters import Parameter, bind, parameters_of, parse_spec

if TYPE_CHECKING:
    from decimal import Decimal


@learner
def mine(
    X: Decimal,
    y,
    epochs,
    *,
    eta: Rate = 1,
    mode: Literal["a", "b"] = "a",
    other: Decimal = 0,
    rng,
    class_names,
):
    yield


class Mine:
    def __init__(self, depth: Annotated[int, Allowed("integer", at_least=1)] = 3):
        self.depth = depth


@pytest.mark.parametrize(
    ("setting", "message"),
    [({"eta": "-1"}, "above 0"), ({"mode": "c"}, "a or b"), ({"depth": "0"}, "at least 1")],
)
def test_postponed_annotations_are_checked(setting, message):
    known = mine.profile.parameters | parameters_of(Mine, keyword_only=False)
    with pytest.raises(InputError, match=message):
        bind("mine", known, setting)


def test_what_bakeoff_supplies_is_no_parameter():
    assert list(mine.profile.parameters) == ["eta", "mode", "other"]
    assert mine.supplied == {"rng", "class_names"}


def test_a_learner_keeps_its_signature():
    assert list(inspect.signature(mine).parameters)[:4] == ["X", "y", "epochs", "eta"]


def test_values_may_hold_commas():
    spec = "m:weights={1: 50, 'a,)': 1},sizes=(8,[4,2]),name=O'Neil,other=it's,text='a,b'"
    known = dict.fromkeys(["weights", "sizes", "name", "other", "text"], Parameter(None, None))
    assert bind("m", known, parse_spec(spec)[1]) == {
        "weights": {1: 50, "a,)": 1},
        "sizes": (8, [4, 2]),
        "name": "O'Neil",
        "other": "it's",
        "text": "a,b",
    }


def test_a_space_is_checked_and_plain():
    def tuned(**space):
        return learner(space=space)(mine.function).profile.space

    assert repr(tuned(eta=np.logspace(-1, 0, 2), other=np.arange(1))) == repr(
        {"eta": (0.1, 1.0), "other": (0,)}
    )
    for space, message in [
        ({"eta": [0]}, "above 0"),
        ({"mode": "ab"}, "list"),
        ({"et": [1]}, "eta"),
    ]:
        with pytest.raises(InputError, match=message):
            tuned(**space)
