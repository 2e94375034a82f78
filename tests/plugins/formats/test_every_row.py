"""For predictions, row N of the table is row N of the file."""

from contextlib import nullcontext
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.loading import any_fixture, in_blocks, read_file

from bakeoff.core.data.table import as_texts
from bakeoff.core.results.options import Options

NOT_DATA = ["", ",,", "# a remark", "p,q,kind", "Second site,,", "---,---,---"]


def cells(table, column):
    texts = as_texts(table.columns[column])
    return [texts.spellings[code] for code in texts.codes]


def read(path):
    return read_file(path, Options(), every_row=True)


@pytest.mark.parametrize("way", [nullcontext, in_blocks])
@any_fixture
@given(st.dictionaries(st.integers(0, 58), st.sampled_from(NOT_DATA), max_size=4), st.booleans())
def test_rows_that_hold_no_data_keep_their_place(way, odd, has_total):
    if has_total:
        odd[59] = "Total,99.5,"
    lines = [odd.get(i, f"{i}.5,{i * 3 % 7}.25,{'ab'[i % 2]}") for i in range(60)]
    Path("new.csv").write_text("p,q,kind\n" + "\n".join(lines) + "\n\n\n")
    with way():
        table = read("new.csv")
    assert table.blank == sorted(odd)
    assert cells(table, 0) == ["" if i in odd else f"{i}.5" for i in range(60)]


def test_a_total_keeps_the_cells_that_spoil_no_numbers():
    Path("new.csv").write_text("name,age,pay\nAnn,20,10\nBob,70,50\nTotal,both,60\n")
    table = read("new.csv")
    assert (table.blank, [cells(table, at)[2] for at in range(3)]) == ([2], ["Total", "", "60"])


def test_empty_rows_at_either_end_of_a_file_without_a_header():
    Path("new.csv").write_text("\n,\n20,1000\n70,5000\n,\n\n")
    table = read("new.csv")
    assert (cells(table, 0), table.blank) == (["", "20", "70", ""], [0, 3])


def test_a_sheet():
    book = openpyxl.Workbook()
    for row in [["age", "pay"], [], [20, 10], [], [70, 50], ["Total", 60]]:
        book.active.append(row)
    book.save("new.xlsx")
    table = read("new.xlsx")
    assert (cells(table, 0), table.blank) == (["", "20", "", "70", ""], [0, 2, 4])
