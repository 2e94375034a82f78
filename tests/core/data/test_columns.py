"""What cells mean, and which columns are dropped."""

import numpy as np
import pandas as pd
import pytest

from bakeoff.core.contract.errors import InputError
from bakeoff.core.data import limits
from bakeoff.core.data.building import build_dataset
from bakeoff.core.data.in_memory import table_from
from bakeoff.core.data.table import Texts
from bakeoff.core.results.options import Options

N = 60
RNG = np.random.default_rng(0)
SIZE = RNG.normal(size=N)
TWO = np.arange(N) % 2
THREE = np.arange(N) // 20
COLOUR = np.array(["red", "green", "blue"])[THREE]


def build(columns, y=None, **settings):
    return build_dataset(table_from("t", columns, y), Options(**settings))


def feature(cells, **settings):
    """How one column is read: its feature, and its first values."""
    dataset = build({"v": (cells * N)[:N]}, TWO, **settings)
    return dataset.schema.features[0], dataset.X[: len(cells), 0].tolist()


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,5", "-2,25e1"], [1.5, -22.5]),
        (["1,234.5", "1,234", "12,34,567"], [1234.5, 1234, 1234567]),
        (["1.234,5", "1.234"], [1234.5, 1234]),
        (["1 234,5", "1\u202f000"], [1234.5, 1000]),
        (["1.234", "2.345"], [1.234, 2.345]),
        (["−1.5", "１２", "(3.5)", "4-"], [-1.5, 12, -3.5, -4]),
        (["$1,200.50", "-$3"], [1200.5, -3]),
        (["5 kg", "6.5kg"], [5, 6.5]),
        (["1", "2", "?", "n/a", "-", ""], [1, 2, *[np.nan] * 4]),
        (["1.5", "2", "3", "4", "None"], [1.5, 2, 3, 4, np.nan]),
    ],
)
def test_numbers_as_people_write_them(cells, numbers):
    found, values = feature(cells)
    assert found.categories is None
    np.testing.assert_array_equal(values, numbers)


def test_an_ambiguous_mark_is_refused_until_named():
    with pytest.raises(InputError, match=r"row 2: 'v' has '1,234'.*--decimal"):
        feature(["950", "1,234"])
    assert feature(["950", "1,234"], decimal=",")[1] == [950, 1.234]
    assert feature(["950", "1,234"], decimal=".")[1] == [950, 1234]


@pytest.mark.parametrize(
    ("cells", "categories"),
    [
        (["2", "3", "10", "5more"], ("2", "3", "10", "5more")),
        (["Yes", "yes", "Yes ", "ｙｅｓ", "No", "no"], ("No", "Yes")),
        (["AA", "Aa", "aa"], ("AA", "Aa", "aa")),
        (["EU", "AS", "AF", "OC", "NA"], ("AF", "AS", "EU", "NA", "OC")),
        (["male", "female"] * 4 + ["NA"], ("female", "male")),
        (["None", "1", "2"], ("1", "2", "None")),
        (["+", "-"], ("+", "-")),
        ([True, False], ("False", "True")),
    ],
)
def test_categories(cells, categories):
    assert feature(cells)[0].categories == categories


def test_options_override_what_cells_mean():
    assert feature(["Yes", "yes"], exact_text=True)[0].categories == ("Yes", "yes")
    assert feature([10, 2], categorical=("v",))[0].categories == ("2", "10")
    assert feature(["?", "b", "gone"], missing=("gone",))[0].categories == ("?", "b")
    np.testing.assert_array_equal(feature([1, 2, -999], missing=("-999",))[1], [1, 2, np.nan])


@pytest.mark.parametrize("strays", [1, 20])
def test_words_in_a_measurement_are_refused_by_row(strays):
    cells = [*map(str, SIZE[: N - strays]), *["low"] * strays]
    with pytest.raises(InputError, match=f"row {N - strays + 1}: 'v' has 'low'"):
        feature(cells)
    assert build({"v": cells, "size": SIZE}, TWO, drop=("V",)).X.shape == (N, 1)


def test_columns_that_leak_or_teach_nothing_are_dropped():
    codes = RNG.choice(np.arange(20_000, 90_000), N, replace=False)
    columns = {
        "n": RNG.permutation(N),
        "CustomerID": codes,
        "income": codes,
        "ticket": [f"PC {code}" if i % 4 == 0 else str(code) for i, code in enumerate(codes)],
        "remark": [f"seen on day {i}" for i in range(N)],
        "day": [f"2024-01-0{1 + i % 3}" for i in range(N)],
        "bias": -np.ones(N),
        "blank": [None] * N,
    }
    assert build(columns, TWO).dropped == {
        "n": "row number",
        "CustomerID": "identifier",
        "ticket": "identifier",
        "remark": "free text",
        "day": "date or time",
        "bias": "constant",
        "blank": "empty",
    }
    assert build(columns, TWO, features=("BIAS", "3")).X[0].tolist() == [-1, codes[0]]


def test_one_number_is_one_class():
    labels = ["1", "1.0", "+1", "10", "2", "?"] * 10
    dataset = build({"size": SIZE}, labels)
    assert dataset.schema.classes == ("1", "2", "10")
    assert dataset.y[:5].tolist() == [0, 0, 0, 2, 1]
    assert "10 rows with no label: rows 6, 12" in dataset.notes[0]


def test_classes_and_the_positive_class():
    columns = {"size": SIZE, "tall": THREE == 1, "kind": COLOUR}
    two = build(columns, classes=("RED", "blue"), positive="blue")
    assert two.schema.classes == ("red", "blue") and two.dropped == {"tall": "constant"}
    np.testing.assert_array_equal(two.X[:, 0], SIZE[THREE != 1])
    rest = build(columns, positive="green")
    assert rest.schema.merged_classes and rest.y.tolist() == (THREE == 1).tolist()
    with pytest.raises(InputError, match="did you mean 'green'"):
        build(columns, positive="gren")


def test_a_data_frame_is_read_and_left_alone():
    frame = pd.DataFrame(
        {
            "count": pd.array([1, None, 3, 4], dtype="Int64"),
            "grade": pd.Categorical([2, 1, None, 1]),
            "ok": pd.array([True, False, None, True], dtype="boolean"),
            "when": pd.date_range("2024-01-01", periods=4, tz="UTC"),
        }
    )
    before = frame.copy()
    dataset = build(frame, pd.Series(["a", "b", "a", "b"], name="kind"))
    nan = np.nan
    np.testing.assert_array_equal(dataset.X, [[1, 1, 1], [nan, 0, 0], [3, nan, nan], [4, 0, 1]])
    assert dataset.X.flags.c_contiguous and dataset.y.dtype == np.int64
    assert (dataset.schema.target, dataset.dropped) == ("kind", {"when": "date or time"})
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize(
    ("data", "y"),
    [
        ([1, 2], [0, 1]),
        ([[1], [2, 3]], [0, 1]),
        ([[1], [2]], [0]),
        ([[1], [np.inf]], [0, 1]),
        ({}, None),
    ],
)
def test_bad_arrays_are_refused(data, y):
    with pytest.raises(InputError):
        table_from("t", data, y)


def test_cells_are_limited_but_not_their_encoding(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 2 * N)
    assert build({"colour": COLOUR, "size": SIZE}, TWO).X.shape == (N, 2)
    with pytest.raises(InputError, match="limit of 120 cells"):
        build({"colour": COLOUR, "size": SIZE, "half": SIZE / 2}, TWO)


@pytest.mark.parametrize(
    "classes",
    [
        ("1.1", "1.10", "1.2"),
        ("007", "7", "012"),
        ("12345678901234567890", "12345678901234567891"),
        ("ANZ", "APAC", "CEE", "EMEA", "LATAM", "NA"),
        ("Africa", "Asia", "Europe", "NA", "Oceania"),
        ("2D", "3D"),
    ],
)
def test_classes_keep_their_spelling(classes):
    dataset = build({"size": SIZE}, (classes * N)[:N])
    assert dataset.schema.classes == classes
    assert dataset.y[: len(classes)].tolist() == list(range(len(classes)))


def test_na_among_other_classes_is_missing_and_the_note_says_so():
    labels = ["HIGH", "LOW", "MID", "TOP", "NA"] * 12
    dataset = build({"size": SIZE}, labels)
    assert len(dataset.y) == 48 and "--missing '?'" in dataset.notes[1]
    assert len(build({"size": SIZE}, labels, missing=("?",)).y) == N
    assert build({"size": SIZE}, ["1", "2", "NA", "-"] * 15).schema.classes == ("1", "2")


def test_declared_spellings_are_kept_exactly():
    declared = ["1", "1.0", "NA", "Yes", "yes"]
    table = table_from("t", {"size": SIZE, "label": TWO})
    table.columns = [SIZE, Texts([*declared, ""], np.arange(N) % 6, exact=True)]
    dataset = build_dataset(table, Options())
    assert list(dataset.schema.classes) == declared and len(dataset.y) == 50


def test_a_note_on_units_quotes_no_cell():
    assert build({"pay": ["$1,200.50", "$3"] * 30}, TWO).notes == ["Read 'pay' as numbers in $."]


def test_many_dropped_columns_and_notes_are_counted():
    columns = {f"c{n}": np.ones(N) for n in range(300)}
    dataset = build(columns | {f"w{n}": ["1 kg", "2 kg"] * 30 for n in range(50)}, TWO)
    assert dataset.dropped == {"c0 and 299 other columns": "constant"}
    assert dataset.notes[3:] == ["There are 47 more notes on single columns."]


@pytest.mark.parametrize("kind", ["polars", "lazy", "arrow"])
def test_any_frame_reads_as_a_dict_of_its_columns(kind):
    polars = pytest.importorskip("polars")
    columns = {
        "n": [1, None, 3, 3],
        "town": ["b", "a", None, "a"],
        "ok": [True, None, False, True],
        "label": ["p", "q", "p", "q"],
    }
    frame = polars.DataFrame(columns)
    given = {"polars": frame, "lazy": frame.lazy(), "arrow": frame.to_arrow()}[kind]
    found, expected = build(given), build(columns)
    assert (found.schema, found.digest) == (expected.schema, expected.digest)
    grades = frame.select(polars.col("n").cast(str).cast(polars.Categorical))
    apart = build(grades, frame["label"].alias("kind")).schema
    assert (apart.features[0].categories, apart.target) == (("1", "3"), "kind")
