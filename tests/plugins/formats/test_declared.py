"""Text formats that declare their columns: ARFF, KEEL, Orange and JSON."""

import json

import numpy as np
import pytest
from support.loading import ROWS, load, load_in_blocks

from bakeoff.core.contract.errors import InputError

ARFF = """% about
@RELATION test
@attribute 'leaf size'\tinteger
@attribute seen date "yyyy-MM-dd"
@attribute grade {1, 2}
@attribute play{yes,
   no} % the label
@data
1.5,2024-01-01,1,yes
% between
?,2024-01-02,2,no
"""
KEEL = """@relation r
@attribute kind {very low, high}
@attribute size real[0.0, 9.0]
@attribute tint {u, v}
@attribute spare integer [0, 9]
@inputs size, tint
@outputs kind
@data
very low, 1.5, u, 3
high, <null>, v, 4
high, 2.5, <null>, 7
"""
RECORDS = [{"size": {"p": i * 7 % 11 + 0.5}, "label": "ab"[i % 2]} for i in range(6)]
COLUMNS = {"size.p": [record["size"]["p"] for record in RECORDS], "label": list("ababab")}


@pytest.mark.parametrize(
    "row",
    [
        "3,2024-01-03,2,no",
        "3\t2024-01-03  2 , no % seen twice",
        "3,'2024-01-03',\"2\",'no',",
        "3,2024-01-03,2,no,{1}",
        "{0 3, 1 '2024-01-03', 2 2, 3 no}",
    ],
)
def test_arff_as_weka_reads_it(row):
    dataset = load(ARFF + row)
    np.testing.assert_array_equal(dataset.X, [[1.5, 0], [np.nan, 1], [3, 1]])
    assert (dataset.dropped, dataset.y.tolist()) == ({"seen": "date or time"}, [1, 0, 0])


def test_a_sparse_row_leaves_out_zero_and_the_first_value():
    dataset = load(ARFF + "{}")
    assert (dataset.X[-1].tolist(), dataset.y[-1]) == ([0, 0], 1)


def test_declared_values_are_kept_exactly():
    values = ["1.1", "1.10", "NA", "na", r"'5%, it\'s'", "'?'"]
    head = f"@relation r\n@attribute a real\n@attribute class {{{','.join(values)}}}\n@data\n"
    dataset = load(head + "".join(f"{i}.5,{value}\n" for i, value in enumerate(values * 2)))
    assert set(dataset.schema.classes) == {"1.1", "1.10", "NA", "na", "5%, it's", "?"}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("4,2024-01-04,2,maybe", "'play' has 'maybe'"),
        ("four,2024-01-04,2,no", "not a number"),
        ("4,2024-01-04,2", "3 values for 4 attributes"),
        ("4,2024-01-04,2,no,{2.5}", "instance weights"),
        ("{0 4}, {2}", "instance weights"),
        ("{7 4}", "indexes below 4"),
    ],
)
def test_bad_arff_is_refused_by_line(row, cause):
    with pytest.raises(InputError, match=f"line 12: .*{cause}"):
        load(ARFF + row)


def test_an_open_list_of_values_is_refused():
    with pytest.raises(InputError, match="line 5: a list of values is never closed"):
        load(ARFF.replace("{1, 2}", "{1, 2"))


def test_keel():
    dataset = load(KEEL)
    np.testing.assert_array_equal(dataset.X, [[1.5, 0], [np.nan, 1], [2.5, np.nan]])
    assert (dataset.schema.classes, list(dataset.dropped)) == (("high", "very low"), ["spare"])
    several = KEEL.replace("@outputs kind", "@outputs kind, spare")
    with pytest.raises(InputError, match="outputs kind, spare; pick one with --target"):
        load(several)
    assert list(load(several, target="kind").dropped) == ["spare"]


@pytest.mark.parametrize("reader", [load, load_in_blocks])
@pytest.mark.parametrize("separator", "\t,")
def test_orange(reader, separator):
    head = "p,q,kind,grade,site\nc,continuous,a b,d,d\n,meta,class,,i\n"
    rows = "".join(f"{row},{i % 3},{'uv'[i % 4 > 1]}\n" for i, row in enumerate(ROWS.split()))
    dataset = reader((head + rows).replace(",", separator))
    features = {feature.name: feature.categories for feature in dataset.schema.features}
    assert features == {"p": None, "grade": ("0", "1", "2")}
    assert (dataset.schema.target, len(dataset.y)) == ("kind", 12)
    with pytest.raises(InputError, match="line 16: 2 cells"):
        reader((head + rows + "1,2\n").replace(",", separator))


def test_rows_of_single_letters_are_not_orange_s_header():
    assert len(load("p,label\nc,d\nm,c\n" + "c,c\nm,d\n" * 3).y) == 8


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS, indent=2),
        "\n\n".join(map(json.dumps, RECORDS)),
        json.dumps({"count": 6, "tags": ["x"], "rows": RECORDS}),
        json.dumps({f"id{i}": record for i, record in enumerate(RECORDS)}),
        json.dumps(COLUMNS),
        json.dumps({name: dict(enumerate(cells)) for name, cells in COLUMNS.items()}),
    ],
)
def test_json(content):
    dataset = load(content)
    assert (dataset.X[:, 0].tolist(), dataset.y.tolist()) == (COLUMNS["size.p"], [0, 1] * 3)
    assert dataset.schema.features[0].name == "size.p"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"p": 1}\n{"p": 2,}\n', "line 2: not valid JSON"),
        ("[[1, 2], [3, 4]]", "not a list of records"),
        ('{"train": [{"p": 1}], "test": [{"p": 2}]}', "several lists"),
        ('{"p": [1, 2], "q": [1]}', "different lengths"),
        ("[]", "no rows"),
        ('// export\n{"p": 1, "q": 2}\n', "line 1: not valid JSON"),
        ("[" * 100_000, "not a readable JSON"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_json_is_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        load(content)
