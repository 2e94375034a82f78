"""Annotations say what a parameter takes, also when they are postponed."""

from __future__ import annotations

import inspect
from typing import TYPE_CHECKING, Annotated, Literal

import pytest

from bakeoff import Allowed, InputError, Rate, learner
from bakeoff.core.contract.parameters import bind, parameters_of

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
