"""Column statistics against NumPy's, and at the edges of double precision."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bakeoff.core.numeric.columns import column_means, column_range, scaling


@given(st.integers(2, 300), st.integers(1, 9))
def test_they_agree_with_numpy(rows, width):
    X = np.random.default_rng(rows).normal(3, 2, (rows, width))
    assert scaling(X, "standard")[0] == pytest.approx(X.mean(axis=0))
    assert scaling(X, "standard")[1] == pytest.approx(1 / X.std(axis=0))
    X[0, 0] = np.nan
    assert column_means(X) == pytest.approx(np.nanmean(X, axis=0))
    assert np.array_equal(column_range(X), (np.nanmin(X, axis=0), np.nanmax(X, axis=0)))


@pytest.mark.parametrize(("centre", "spread"), [(1.7e18, 3_000), (-1.7e18, 900), (1.7e15, 1)])
def test_large_whole_numbers_that_differ_little_keep_their_differences(centre, spread):
    X = centre + np.random.default_rng(0).integers(-spread, spread + 1, (100_000, 2))
    offset, factor = scaling(X, "standard")
    scaled = (X - offset) * factor
    assert scaled.std(axis=0) == pytest.approx(1, abs=0.02)
    assert scaled.mean(axis=0) == pytest.approx(0, abs=0.2)
    X[:10] = np.nan
    assert np.abs(column_means(X) - centre).max() < spread


@pytest.mark.parametrize("scale", ["standard", "minmax"])
@pytest.mark.parametrize("size", [1e-9, 1, 1e9, 1e200])
def test_rounding_is_not_variation(scale, size):
    assert scaling(np.array([[0.3], [0.1 + 0.2]]) * size, scale)[1] == 0
