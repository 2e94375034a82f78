"""A large sparse matrix stays sparse, and holds what its dense form would."""

import numpy as np
import pytest
from scipy import sparse

from bakeoff.core.contract.errors import InputError
from bakeoff.core.data import sparse_rows
from bakeoff.core.data.building import build_dataset
from bakeoff.core.data.conforming import conform
from bakeoff.core.data.in_memory import table_from
from bakeoff.core.results.options import Options

RNG = np.random.default_rng(0)
X = np.where(RNG.random((30, 40)) < 0.05, RNG.normal(size=(30, 40)), 0)
Y = np.arange(30) % 3


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(sparse_rows, "SMALL_CELLS", 0)


def build(matrix, **settings):
    return build_dataset(table_from("t", matrix, Y), Options(**settings))


def test_a_small_matrix_is_read_as_a_dense_one():
    assert build(sparse.coo_matrix(X)).fingerprint == build(X).fingerprint


def test_so_is_a_full_one(large):
    assert build(sparse.csr_array(X + 1)).fingerprint == build(X + 1).fingerprint


@pytest.mark.parametrize(
    "settings",
    [{}, {"classes": ("0", "2")}, {"drop": ("x3",), "groups": "5"}, {"features": ("9", "2", "4")}],
)
def test_a_large_one_holds_what_the_dense_one_does(large, settings):
    thin, dense = build(sparse.csc_matrix(X), **settings), build(X, **settings)
    assert isinstance(thin.X, sparse.csr_array) and thin.X.has_canonical_format
    np.testing.assert_array_equal(thin.X.toarray(), dense.X)
    assert (thin.dropped, thin.y.tolist()) == (dense.dropped, dense.y.tolist())
    for second in X, sparse.csr_array(X):
        data = conform(table_from("u", second, Y), thin.schema, Options(), labelled=True)
        assert (data.X != thin.X).nnz == 0


def test_gaps_are_zeros_and_the_users_matrix_is_left_alone(large):
    matrix = sparse.csr_array(X)
    matrix.data[0] = np.nan
    data = build(matrix)
    assert data.notes == ["Read 1 missing value in t as 0."] and data.X.nnz == matrix.nnz - 1
    assert np.isnan(matrix.data[0])


def test_what_sparse_rows_cannot_hold_is_refused(large):
    with pytest.raises(InputError, match="--categorical"):
        build(sparse.csr_array(X), categorical=("x1",))
    with pytest.raises(InputError, match=r"row 8: .*infinite"):
        build(sparse.csr_array(X) + sparse.csr_array(([np.inf], ([7], [0])), X.shape))
    with pytest.raises(InputError, match="29 rows, but there are 30 labels"):
        build(sparse.csr_array(X[1:]))
