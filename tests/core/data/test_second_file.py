"""A test file, or one to predict, is read with the training file's columns."""

from pathlib import Path

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.loading import read_file

from bakeoff.core.contract.errors import InputError
from bakeoff.core.data.building import build_dataset
from bakeoff.core.data.conforming import cells_as_written, conform
from bakeoff.core.data.dataset import Schema
from bakeoff.core.data.in_memory import table_from
from bakeoff.core.data.ranges import rough_range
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
    assert (X[:, 0].tolist(), y.tolist()) == ([1, 3], [0, 1]) and "fox" in notes[-1]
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


INCOMES = "age,income,label\n" + "".join(
    f"{21 + n * 7 % 47},{1811 + n * 613 % 4000}.5,{'ab'[n % 2]}\n" for n in range(40)
)
SEMICOLONS = INCOMES.replace(",", ";")


@pytest.mark.parametrize(
    ("training", "content", "income"),
    [
        (INCOMES, "age;income\n30;5.000\n", None),
        (INCOMES, "age,income\n30,5.000\n", 5),
        (INCOMES.replace(".5", ""), 'age,income\n30,"5,000"\n', None),
        (SEMICOLONS, "age;income\n30;5.000\n", 5),
        (SEMICOLONS.replace(".5", ""), "age;income\n30;5.000\n", None),
        (SEMICOLONS.replace(".", ","), "age;income\n30;5.000\n", 5000),
        (SEMICOLONS.replace(".", ","), "age,income\n30,5.000\n", 5),
    ],
)
def test_the_training_mark_settles_doubts_only_in_a_file_of_its_kind(training, content, income):
    if income is None:
        with pytest.raises(InputError, match=r"line 2: 'income' has '5.000'.*--decimal"):
            second(content, training=training)
    else:
        assert second(content, training=training)[0].tolist() == [[30, income]]


def test_matching_by_place_and_values_out_of_range_are_told_by_column():
    assert second("age,income\n30,2900\n", training=INCOMES)[2] == []
    matched, outside = second("30,90000\n40,80000\n50,2900\n", training=INCOMES)[2]
    assert "'age' is column 1, 'income' is column 2" in matched
    assert (
        outside.startswith("'income' in test lies mostly outside") and "1,000 to 7,000" in outside
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("2900,30\n", "column 2 fits 'age', column 1 fits 'income'"),
        ("age,income\n" + "".join(f"{n}000,{n}5\n" for n in range(2, 7)), "'income' fits 'age'"),
    ],
)
def test_columns_in_another_order_are_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        second(content, training=INCOMES)


def test_one_odd_row_does_not_outweigh_its_header():
    X, _, notes = second("age,income\n3000,30\n", training=INCOMES)
    assert X.tolist() == [[3000, 30]] and "'age'" in notes[0]


def test_swapped_categories_are_refused():
    training = "colour,size,ok\nred,big,yes\nblue,small,no\nred,small,no\n"
    with pytest.raises(InputError, match="column 2 fits 'colour'"):
        second("big,red\nsmall,red\n", training=training)


@given(st.lists(st.floats(-1e12, 1e12), min_size=2, max_size=5))
def test_a_rough_range_encloses_the_numbers(numbers):
    span = rough_range(np.array([*numbers, np.nan]))
    if max(numbers) - min(numbers) > 0.01:
        assert span[0] < min(numbers) and max(numbers) < span[1]
        assert span[1] - span[0] <= 2.6 * (max(numbers) - min(numbers))


def test_rows_that_only_keep_their_place_trip_no_check():
    schema = build_dataset(
        table_from("t", {"n": [1, 5, 2, 9], "label": list("abab")}), Options()
    ).schema
    table = table_from("new", {"id": ["007", "", "1.50", ""], "n": ["2", "Total", "3", "1,234"]})
    table.blank = [1, 3]
    data = conform(table, schema, Options(), labelled=False)
    np.testing.assert_array_equal(data.X[:, 0], [2, np.nan, 3, np.nan])
    assert data.notes == []
    assert cells_as_written(table, "ID") == ("id", ["007", "", "1.50", ""])


def test_a_class_is_found_as_written_or_else_by_its_number():
    training = "size,label\n" + "".join(
        f"{n}.5,{c}\n" for n, c in enumerate(["1.1", "1.10", "07"] * 3)
    )
    content = "size,label\n1,1.10\n2,1.1\n3,7\n"
    assert second(content, labelled=True, training=training)[1].tolist() == [1, 0, 2]


def test_a_test_table_keeps_its_other_columns_aside():
    columns = {"size": [1.5, 2.5, 4, 2], "label": ["a", "b", None, "b"]}
    schema = build_dataset(table_from("t", columns), Options()).schema
    data = conform(
        table_from("u", {"who": [7, 8, 9, 7]} | columns), schema, Options(), labelled=True
    )
    assert {name: cells.tolist() for name, cells in data.aside.items()} == {"who": [7, 8, 7]}
    assert data.rows.tolist() == [0, 1, 3]


def test_a_dash_among_numbered_classes_is_no_label_in_a_test_file_either():
    training = "size,label\n1.5,1\n2.5,2\n2,-\n4,1\n"
    assert second(training, labelled=True, training=training)[1].tolist() == [0, 1, 0]


def test_redrawn_rows_may_lie_anywhere():
    first, moved = ([[a, b], [a + 1, b + 1]] for a, b in ((0, 10), (10, 0)))
    schema = build_dataset(table_from("t", first, [0, 1]), Options()).schema
    table = table_from("t", moved, [0, 1])
    assert conform(table, schema, Options(), labelled=True, redrawn=True).X.tolist() == moved
    with pytest.raises(InputError, match="another order"):
        conform(table, schema, Options(), labelled=True)
