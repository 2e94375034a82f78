"""LIBSVM files, against those that scikit-learn writes."""

from pathlib import Path

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import dump_svmlight_file
from support.loading import load, read_file

from bakeoff.core.contract.errors import InputError
from bakeoff.core.data import limits, reading
from bakeoff.core.data.building import build_dataset
from bakeoff.core.data.conforming import conform
from bakeoff.core.results.options import Options
from bakeoff.plugins.formats import FORMATS, libsvm

RNG = np.random.default_rng(0)


def written(X, y, **settings):
    dump_svmlight_file(X, y, "train", **settings)
    return build_dataset(read_file("train", Options()), Options())


@pytest.mark.parametrize("zero_based", [True, False])
def test_a_small_file_is_dense(zero_based):
    X = RNG.normal(size=(30, 3)).clip(0)
    data = written(X, [-1, 1] * 15, zero_based=zero_based, comment="about", query_id=range(30))
    np.testing.assert_allclose(data.X, X, rtol=1e-15)
    assert data.schema.classes == ("-1", "1")

    dump_svmlight_file([[0, 2, 0]], [1], "test", zero_based=zero_based)
    table = read_file("test", Options(), data.schema)
    assert conform(table, data.schema, Options(), labelled=True).X.tolist() == [[0, 2, 0]]


def test_a_wide_file_stays_sparse_and_so_does_its_test_file(monkeypatch):
    monkeypatch.setattr(libsvm, "BLOCK_BYTES", 500)
    places = (RNG.integers(2_000, size=3_000), RNG.integers(120_000, size=3_000))
    X = sparse.csr_matrix((RNG.integers(1, 9, 3_000) / 4, places), (2_000, 120_000))
    data = written(X, [0, 1] * 1_000, zero_based=False)
    used = np.unique(places[1])
    assert [feature.name for feature in data.schema.features] == [f"x{at + 1}" for at in used]
    assert (data.X - X[:, used]).nnz == 0 and list(data.dropped.values()) == ["constant"]

    Path("test").write_text(f"1 130000:7 {used[5] + 1}:2\n0\n")
    test = conform(read_file("test", Options(), data.schema), data.schema, Options(), labelled=True)
    assert test.X.shape == (2, len(used)) and dict(test.X.todok()) == {(0, 5): 2}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1 1000000000:1", "limit"),
        ("1 1:x", "pairs"),
        ("1 1:1\u00a02:1", "pairs"),
        ("1 2:1 1:1 2:2", "twice"),
        ("1,2 1:1", "several labels"),
    ],
)
def test_a_bad_line_is_refused_by_its_number(line, cause):
    with pytest.raises(InputError, match=f"line 4: .*{cause}"):
        load(f"1 1:2\n# a remark\n-1 1:1\n{line}\n1 2:1\n")


def test_a_file_in_which_every_row_has_several_labels_is_known_for_what_it_is():
    with pytest.raises(InputError, match="several labels"):
        load("1,2 1:1 2:3\n2,3 1:2\n")


def test_non_zeros_are_limited(monkeypatch):
    monkeypatch.setattr(limits, "MAX_NON_ZEROS", 2)
    with pytest.raises(InputError, match="3 values that are not 0"):
        load("1 1:2 2:1\n-1 2:1\n")


def test_an_empty_line_keeps_its_place_among_rows_to_predict():
    schema = load("1 1:2\n-1 1:4\n").schema
    Path("new").write_text("# new\n1 1:3\n\n1 1:4\n\n")
    table = reading.read_file("new", lambda _: FORMATS, Options(), schema, every_row=True)
    data = conform(table, schema, Options(), labelled=False)
    np.testing.assert_array_equal(data.X[:, 0], [3, np.nan, 4])
    assert table.blank == [1]
