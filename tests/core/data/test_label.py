"""Which column is the label, and when bakeoff asks."""

import numpy as np
import pytest

from bakeoff.core.contract.errors import InputError
from bakeoff.core.data.building import build_dataset
from bakeoff.core.data.in_memory import table_from
from bakeoff.core.data.label import UndecidedLabel
from bakeoff.core.results.options import Options

N = 120
ROWS = np.arange(N)
SIZE = np.random.default_rng(0).normal(size=N)
TWO, THREE = ROWS % 2, ROWS // 40
YES = np.array(["no", "yes"])[TWO]
COLOUR = np.array(["red", "green", "blue"])[THREE]
COUNT = 120 // (ROWS + 4)
NOTES = [f"see {n}" if n < 5 else None for n in ROWS]


def build(columns, name="t.csv"):
    """A list of columns has no header."""
    data = columns if isinstance(columns, dict) else list(zip(*map(list, columns), strict=True))
    return build_dataset(table_from(name, data), Options())


@pytest.mark.parametrize(
    ("columns", "label"),
    [
        ({"Species": COLOUR, "size": SIZE, "year": 2007 + THREE}, "Species"),
        ({"y": TWO, "rooms": THREE, "size": SIZE}, "y"),
        ({"tint": THREE, "size": SIZE}, "tint"),
        ({"size": SIZE, "Attrition": YES, "job": COLOUR, "years": COUNT}, "Attrition"),
        ({"type": YES, "size": SIZE, "quality": THREE}, "quality"),
        ({"default": YES, "job": COLOUR, "income": SIZE}, "default"),
        ({"species": COLOUR, "size": SIZE, "label": TWO}, "label"),
        ({"size": SIZE, "isFraud": TWO, "job": COLOUR}, "isFraud"),
        ({"size": SIZE, "tint": COLOUR, "remarks": NOTES}, "tint"),
    ],
)
def test_a_name_or_a_shape_finds_the_label(columns, label):
    data = build(columns)
    assert (data.schema.target, data.label_by_place) == (label, False)


@pytest.mark.parametrize(
    ("columns", "label"),
    [
        ({"colour": COLOUR, "size": SIZE, "sold": TWO}, "sold"),
        ({"x": THREE, "y": TWO, "colour": COLOUR}, "colour"),
        ({"sex": YES, "size": SIZE, "drug": COLOUR}, "drug"),
        ({"size": SIZE, "default": YES, "deposit": TWO}, "deposit"),
        ({"sex": TWO, "size": SIZE, "vowel": ROWS % 12}, "vowel"),
        ([COLOUR, SIZE, TWO], "x3"),
        ([SIZE, TWO, COUNT], "x3"),
        ([YES, SIZE, COLOUR], "x3"),
    ],
)
def test_place_alone_is_owned_up_to(columns, label):
    data = build(columns)
    assert (data.schema.target, data.label_by_place) == (label, True)


def test_the_files_name_counts():
    columns = {"size": SIZE, "HeartDisease": TWO, "sex": YES, "price": -SIZE}
    assert build(columns, "heart_disease_2020.csv").schema.target == "HeartDisease"
    with pytest.raises(UndecidedLabel):
        build(columns)


@pytest.mark.parametrize(
    ("columns", "candidates"),
    [
        ({"age": SIZE, "class": THREE, "lived": TWO}, ["class", "lived"]),
        ({"age": SIZE, "class": THREE, "survived": TWO}, ["survived", "class"]),
        ({"type": YES, "cap": THREE, "habitat": COLOUR}, ["type", "habitat", "cap"]),
        ({"size": SIZE, "default": TWO, "job": COLOUR}, ["default", "job"]),
        ({"size": SIZE, "left": YES, "years": COUNT}, ["left", "years"]),
        ({"breed": COLOUR, "size": SIZE, "Year": 2007 + THREE}, ["breed", "Year"]),
        ({"size": SIZE, "ill": TWO, "fold": ROWS % 5}, ["ill", "fold"]),
        ({"sex": TWO, "size": SIZE, "tint": [*COLOUR[1:], None]}, ["sex", "tint"]),
        ({"sex": TWO, "rooms": THREE, "price": SIZE}, ["sex", "rooms"]),
        ({"sex": TWO, "size": SIZE, "sold": np.ones(N)}, ["sex", "sold"]),
        ({"rooms": THREE, "sex": TWO, "sold": [None] * N}, ["sex", "rooms"]),
        ({"tint": COLOUR, "x": SIZE, "y": TWO}, ["y", "tint"]),
        ({"size": SIZE[:6], "who": list("abcdab")}, ["who"]),
        ([YES, COLOUR, COLOUR[::-1]], ["x3", "x1", "x2"]),
        ([COLOUR, SIZE, THREE], ["x3", "x1"]),
    ],
)
def test_it_asks_when_no_column_stands_out(columns, candidates):
    with pytest.raises(UndecidedLabel, match="--target") as asked:
        build(columns)
    assert asked.value.candidates == candidates
    assert str(asked.value).endswith(", ".join(f"'{name}'" for name in candidates))


def test_each_candidate_is_described():
    with pytest.raises(UndecidedLabel) as asked:
        build({"size": SIZE, "left": YES, "years": COUNT})
    assert asked.value.descriptions == {
        "left": "2 values: no, yes",
        "years": "18 values: 0, 1, 2, ...",
    }


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"sex": TWO, "target": SIZE}, "'target' .* measurement"),
        ({"size": SIZE, "tint": ["red"] * N}, "only the class 'red'"),
        ({"size": SIZE, "price": -SIZE}, "none looks like classes"),
        ({"sex": TWO, "label": [None] * N}, "'label' is empty"),
    ],
)
def test_what_cannot_be_a_label_is_refused(columns, cause):
    with pytest.raises(InputError, match=cause):
        build(columns)


def test_side_notes_and_spill_over_are_no_features_but_a_rare_measurement_is():
    rare = np.where(ROWS < 5, SIZE, np.nan)
    checked = ["ok", "no", "ok", "no"] + [None] * (N - 4)
    data = build({"dose": rare, "tint": COLOUR, "Unnamed: 2": rare, "n": NOTES, "seen": checked})
    assert data.schema.target == "tint"
    assert data.dropped == dict.fromkeys(["Unnamed: 2", "n", "seen"], "nearly empty")
