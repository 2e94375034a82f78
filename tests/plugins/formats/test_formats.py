"""Workbooks, ARFF and Parquet, each written by another library."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from support.loading import read_file

from bakeoff.core.contract.errors import InputError
from bakeoff.core.data.building import build_dataset
from bakeoff.core.results.options import Options

X = np.random.default_rng(0).uniform(1, 9, size=(20, 3)).round(3)
Y = np.arange(20) % 2
FRAME = pd.DataFrame(X, columns=["p", "q", "r"]).assign(kind=np.where(Y, "yes", "no"))
ARFF = """% about
@RELATION test
@attribute 'leaf size'\tinteger
@attribute seen date "yyyy-MM-dd"
@attribute grade {1, 2}
@attribute play {yes, no}
@data
1.5,2024-01-01,1,yes
% between
?,2024-01-02,2,no
3,2024-01-03,2,no
"""


def load(path, **settings):
    options = Options(**settings)
    return build_dataset(read_file(path, options), options)


def test_the_fullest_sheet_is_read_unless_one_is_named():
    with pd.ExcelWriter("book.xlsx") as book:
        FRAME[:4].to_excel(book, sheet_name="Few", index=False)
        FRAME.to_excel(book, sheet_name="All", index=False, startrow=2, startcol=1)
    Path("book.xlsx").rename("book.csv")
    dataset = load("book.csv")
    np.testing.assert_array_equal(dataset.X, X)
    assert "'All'" in dataset.notes[0]
    assert len(load("book.csv", sheet="few").y) == len(load("book.csv", sheet="1").y) == 4
    with pytest.raises(InputError, match="did you mean 'All'"):
        load("book.csv", sheet="Alll")


def test_an_error_in_a_sheet_is_refused_by_row():
    FRAME.to_excel("book.xlsx", index=False, startrow=2)
    book = openpyxl.load_workbook("book.xlsx")
    book.active["B7"] = "#DIV/0!"
    book.save("book.xlsx")
    with pytest.raises(InputError, match="row 7: 'q' has '#DIV/0!'"):
        load("book.xlsx")


def test_parquet(monkeypatch):
    FRAME.to_parquet("table")
    np.testing.assert_array_equal(load("table").X, X)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(InputError, match="pip install pyarrow"):
        load("table")


def test_arff():
    Path("table").write_text(ARFF)
    dataset = load("table")
    np.testing.assert_array_equal(dataset.X, [[1.5, 0], [np.nan, 1], [3, 1]])
    assert dataset.dropped == {"seen": "date or time"}
    Path("table").write_text(ARFF + "4,2024-01-04,2,100%\n5,2024-01-05,1,no\n")
    with pytest.raises(InputError, match="line 12"):
        load("table")


def test_small_tables_import_nothing_heavy():
    FRAME.to_csv("table.csv", index=False)
    program = """
import sys
from bakeoff.core.results.options import Options
from bakeoff.core.data.building import build_dataset
from bakeoff.core.data.in_memory import table_from
from bakeoff.core.data.reading import read_file
from bakeoff.plugins.formats import FORMATS
build_dataset(table_from("t", [[1], [2]], [0, 1]), Options())
assert "chardet" not in sys.modules
build_dataset(read_file("table.csv", lambda _: FORMATS, Options()), Options())
assert not {"pandas", "scipy", "pyarrow"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)
