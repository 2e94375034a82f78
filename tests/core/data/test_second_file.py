"""A test file, or one to predict, is read with the training file's columns."""

from pathlib import Path

import msgspec
import numpy as np
import pytest
from support.loading import read_file

from bakeoff.core.contract.errors import InputError
from bakeoff.core.data.building import build_dataset
from bakeoff.core.data.conforming import conform
from bakeoff.core.data.dataset import Schema
from bakeoff.core.results.options import Options

TRAINING = "bias;size;colour;kind\n" + "1;1,5;red;cat\n1;2,5;blue;dog\n1;4;red;fox\n" * 2


def second(content, *, labelled=False, training=TRAINING, **settings):
    Path("train").write_text(training)
    Path("test").write_text(content)
    options = Options(**settings)
    schema = build_dataset(read_file("train", options), options).schema
    saved = msgspec.json.decode(msgspec.json.encode(schema), type=Schema)
    data = conform(read_file("test", Options(), saved), saved, Options(), labelled=labelled)
    return data.X, data.y if labelled else None, data.notes


@pytest.mark.parametrize(
    "content",
    [
        "COLOUR,extra,Size\nRed,x,1.25\n",
        "1;1,250;red;cat",
        "1;1,250;red",
        "1.25 red",
        "1,1.25,red,",
    ],
)
def test_one_row_by_name_or_position(content):
    X, y, _ = second(content)
    assert X.tolist() == [[1.25, 1]] and y is None


def test_one_row_of_words_is_not_a_header():
    training = "colour,size,ok\nred,big,yes\nblue,small,no\nred,small,no\n"
    assert second("red,big\n", training=training)[0].tolist() == [[1, 0]]


def test_unseen_and_missing_values():
    X, _, notes = second("size,colour\n-9,pink\n2,\n", missing=("-9",))
    np.testing.assert_array_equal(X, [[np.nan, -1], [2, np.nan]])
    assert "pink" in notes[0]


def test_classes_follow_the_training_options():
    content = "size,colour,kind\n1,red,cat\n2,red,fox\n3,red,Dog.\n"
    X, y, notes = second(content, labelled=True, classes=("cat", "dog"))
    assert (X[:, 0].tolist(), y.tolist()) == ([1, 3], [0, 1]) and "fox" in notes[0]
    assert second(content, labelled=True, positive="dog")[1].tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("size,kind\n1,cat\n", "no column 'colour'"),
        ("size,colour\n1,red\n", "no label column 'kind'"),
        ("size,colour,kind\n1,red,cat\n2,red,owl\n", "line 3: .*'owl'"),
        ("size,colour,kind\n1,red,cat\nbig,red,dog\n", "line 3: .*'big'"),
        ("1,2,3,4,5\n", "5 columns"),
    ],
)
def test_a_file_that_does_not_fit_is_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        second(content, labelled=True)
