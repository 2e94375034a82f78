"""Workbooks, Parquet, MATLAB, NumPy and Stata files, each written by another library."""

import sys
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.io import savemat
from scipy.sparse import csc_array
from support.loading import read_file

from bakeoff.core.contract.errors import InputError
from bakeoff.core.data import unpacking
from bakeoff.core.data.building import build_dataset
from bakeoff.core.results.options import Options

X = np.random.default_rng(0).uniform(1, 9, size=(20, 3)).round(3)
Y = np.arange(20) % 2
FRAME = pd.DataFrame(X, columns=["p", "q", "r"]).assign(kind=np.where(Y, "yes", "no"))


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


def workbook(rows, *merged):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save("book.xlsx")
    return "book.xlsx"


def test_merged_cells_fill_the_data_but_not_a_title():
    rows = [["Survey"], ["kind", "size", None, None], [None, "p", "q", "r"]]
    rows += [["pq"[i // 10], *row] for i, row in enumerate(X.tolist())]
    dataset = load(workbook(rows, "A1:D1", "A2:A3", "B2:D2", "A4:A13", "A14:A23", "B5:C6"))
    expected = X.copy()
    expected[1:3, :2] = X[1, 0]
    np.testing.assert_array_equal(dataset.X, expected)
    assert (dataset.schema.target, dataset.y.tolist()) == ("kind", [0] * 10 + [1] * 10)


@pytest.mark.parametrize("decimal", [None, ","])
def test_real_numbers_stand_beside_text_with_a_decimal_comma(decimal):
    rows = FRAME.to_numpy().tolist()
    rows[4][0] = "7,25"
    dataset = load(workbook([list(FRAME), *rows]), decimal=decimal)
    assert dataset.X.ravel().tolist() == [*X.ravel()[:12], 7.25, *X.ravel()[13:]]


@pytest.mark.parametrize("classes", [["no", "yes"], [0, 1]])
def test_an_error_is_no_class(classes):
    labels = ["#REF!" if i in (3, 8) else classes[y] for i, y in enumerate(Y)]
    dataset = load(workbook([["p", "label"], *zip(X[:, 0], labels, strict=True)]))
    assert (len(dataset.schema.classes), len(dataset.y)) == (2, 18)
    assert "#REF! in 'label' as missing: rows 5, 10" in dataset.notes[0]


@pytest.mark.parametrize("name", [None, "visit"])
def test_the_index_of_a_frame_is_no_feature(name):
    FRAME.set_axis(pd.Index(Y * 5 + np.arange(20) % 3, name=name)).to_parquet("table")
    dataset = load("table")
    np.testing.assert_array_equal(dataset.X, X)
    assert list(dataset.dropped.values()) == ["pandas' index"]


def test_an_index_can_be_the_label():
    FRAME.set_index("kind").to_parquet("table")
    assert load("table", target="kind").schema.classes == ("no", "yes")


@pytest.mark.parametrize("y", [Y, Y[:, None], np.array(["no", "yes"], object)[Y]])
def test_matlab_keeps_labels_in_a_row_a_column_or_cells(y):
    savemat("table", {"X": X, "y": y, "Xval": X}, appendmat=False)
    dataset = load("table")
    assert dataset.y.tolist() == Y.tolist() and "not Xval" in dataset.notes[0]


def test_a_sparse_matrix_of_matlab():
    savemat("table", {"X": csc_array(X), "y": Y}, appendmat=False)
    np.testing.assert_array_equal(csc_array(load("table").X).toarray(), X)


def test_only_a_second_file_may_lack_y():
    np.savez("first.npz", X=X, y=Y)
    np.savez("second.npz", X=X[:5])
    assert len(read_file("second.npz", Options(), load("first.npz").schema)) == 5
    with pytest.raises(InputError, match="needs X and y, but holds X"):
        load("second.npz")


def test_nothing_is_unpickled():
    class Marker:
        def __reduce__(self):
            return Path("unpickled").touch, ()

    np.savez("table.npz", X=X, y=np.array([Marker()] * 20))
    with pytest.raises(InputError, match="pickled"):
        load("table.npz")
    assert not Path("unpickled").exists()


def test_a_labelled_code_does_not_make_categories_of_a_measurement():
    ages = [99, *range(21, 58, 2)]
    FRAME.assign(p=ages).to_stata("table", write_index=False, value_labels={"p": {99: "refused"}})
    np.testing.assert_array_equal(load("table", missing=("refused",)).X[:, 0], [np.nan, *ages[1:]])


def test_an_archive_of_other_files_is_refused():
    with zipfile.ZipFile("table.zip", "w") as archive:
        archive.writestr("train.csv", "p,kind")
    with pytest.raises(InputError, match=r"archive of train\.csv; unpack"):
        load("table.zip")


def test_an_archive_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(unpacking, "HARMLESS_BYTES", 2**16)
    np.savez_compressed("table.npz", X=np.zeros((2**10, 2**10)), y=np.zeros(2**10))
    with pytest.raises(InputError, match="unpacks"):
        load("table.npz")
