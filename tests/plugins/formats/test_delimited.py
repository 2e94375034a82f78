"""Delimited text: what is written in any dialect reads back as the same table."""

import contextlib
import csv
import gzip
import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support.loading import HEADER, ROWS, any_fixture, load, load_in_blocks, read_file

from bakeoff.core.contract.errors import InputError
from bakeoff.core.data import source, unpacking
from bakeoff.core.results.options import Options

X = [[i * 7 % 11 + 0.5, i * 3 % 7 + 0.25] for i in range(12)]


def names(dataset):
    return [feature.name for feature in dataset.schema.features]


@st.composite
def written_tables(draw):
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    separator = draw(st.sampled_from(",;\t| "))
    mark = draw(st.sampled_from(".,"))
    numbers = rng.normal(size=(draw(st.integers(12, 60)), draw(st.integers(1, 4))))
    # "1,5 a" is as good a comma-separated row as a blank-separated one.
    assume((separator, mark, numbers.shape[1]) != (" ", ",", 1))
    numbers *= 10.0 ** draw(st.integers(-6, 6))
    numbers[3:][rng.random(numbers[3:].shape) < draw(st.sampled_from([0, 0.1]))] = np.nan
    gap = draw(st.sampled_from(["?", "NA", ""] if separator != " " else ["?", "NA"]))
    classes = draw(st.sampled_from([["0", "1"], ["None", "a, b"], ["não", "sim"], ["x\ny", "z"]]))
    labels = [classes[i % 2] for i in range(len(numbers))]
    rows = [
        [*(gap if np.isnan(v) else repr(v).replace(".", mark) for v in row), label]
        for row, label in zip(numbers.tolist(), labels, strict=True)
    ]
    header = draw(st.booleans())
    if header:
        rows.insert(0, [*(f"size {i}" for i in range(numbers.shape[1])), "kind"])
    text = io.StringIO()
    csv.writer(
        text,
        delimiter=separator,
        quotechar=draw(st.sampled_from("\"'")),
        quoting=csv.QUOTE_ALL if draw(st.booleans()) else csv.QUOTE_MINIMAL,
        lineterminator="\n",
    ).writerows(rows)
    content = text.getvalue().replace("\n", draw(st.sampled_from(["\n", "\r\n", "\r"])))
    data = content.encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])))
    return gzip.compress(data) if draw(st.booleans()) else data, numbers, labels, header


@pytest.mark.parametrize("reader", [load, load_in_blocks])
@any_fixture
@given(written_tables())
def test_any_dialect_reads_back(reader, written):
    content, numbers, labels, header = written
    dataset = reader(content)
    np.testing.assert_array_equal(dataset.X, numbers)
    found = [dataset.schema.classes[number] for number in dataset.y]
    assert [label.split() for label in found] == [label.split() for label in labels]
    assert dataset.schema.named == header


@pytest.mark.parametrize(
    "content",
    [
        "Field survey\n\n" + HEADER + ROWS,
        "Field survey,,\nRows:,12,\nAuthor,Ann,\n,,\n" + HEADER + ROWS,
        "sep=,\n" + HEADER + ROWS,
        "# made by hand\n# p,q,kind\n" + ROWS,
        "size,size,\n" + HEADER + ROWS,
        HEADER + "cm,kg,\n" + ROWS,
        HEADER + "-,-,\n" + ROWS,
        HEADER + ROWS.replace("\n", "\n" + HEADER, 1),
        "```csv\n" + HEADER + ROWS + "```\n",
        HEADER + ROWS + "Total,40.0,\n",
        HEADER + ROWS + "\nSource: field notes\n",
        HEADER + ROWS.replace("\n", ",\n"),
        (HEADER + ROWS).replace("\n", ",,\n"),
        (HEADER + ROWS).replace("\n", "\r\r\n"),
        (HEADER + ROWS).replace(",", " ,  "),
        (HEADER + ROWS).replace(",", " \t "),
        (HEADER + ROWS).replace(",", ",\t"),
        HEADER + "".join(f"{i},{row}\n" for i, row in enumerate(ROWS.split(), 1)),
        "".join(
            f"| {r.replace(',', ' | ')} |\n" for r in [HEADER[:-1], "---,---,---", *ROWS.split()]
        ),
    ],
)
def test_what_surrounds_a_table_is_skipped(content):
    dataset = load(content)
    assert (names(dataset), dataset.schema.target) == (["p", "q"], "kind")
    assert dataset.X.tolist() == X


@pytest.mark.parametrize("header", ["0,1,2", "0,1,label", "2019,2020,group"])
def test_numbers_can_be_names(header):
    dataset = load(header + "\n" + ROWS.replace("a", "0").replace("b", "1"))
    assert names(dataset) == header.split(",")[:2] and dataset.X.tolist() == X


def test_a_counts_line_is_not_a_header():
    dataset = load("12,2,cat,dog\n" + ROWS.replace("a", "0").replace("b", "1"))
    assert not dataset.schema.named and dataset.X.tolist() == X


def test_a_table_of_words_may_have_a_header_or_none():
    rows = "red,big,yes\nblue,big,no\nred,small,no\nblue,small,yes\n"
    assert len(load(rows).y) == len(load("colour,size,ok\n" + rows).y) == 4
    assert len(load(rows, header=True).y) == 3


def test_blanks_and_tabs_mix():
    assert load("3 3\t1\n4 3\t\t1\n1 1\t-1").X.tolist() == [[3, 3], [4, 3], [1, 1]]


def test_an_encoding_can_be_named():
    content = (HEADER + ROWS.replace("a", "é")).encode("cp1252")
    assert load(content, encoding="cp1252").schema.classes == ("b", "é")
    with pytest.raises(InputError, match="line 2: not valid utf-8"):
        load(content, encoding="utf-8")


@pytest.mark.parametrize("reader", [load, load_in_blocks])
def test_a_late_byte_in_another_encoding_is_refused_by_line(reader):
    content = (HEADER + ROWS * 9).encode() + "1,2,é\n".encode("cp1252") + ROWS.encode()
    with pytest.raises(InputError, match="line 110: not valid utf-8"):
        reader(content, encoding="utf-8")


def test_past_the_detected_bytes_utf8_is_read_and_nothing_else_is_guessed(monkeypatch):
    monkeypatch.setattr(source, "DETECTED_BYTES", 256)
    content = HEADER + ROWS * 9 + "1,2,é\n" * 2
    assert load(content).schema.classes == ("a", "b", "é")
    with pytest.raises(InputError, match=r"line 110: not valid utf-8; .* --encoding"):
        load(content.encode("cp1252"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("count", [256, 260, 264])
def test_the_detected_bytes_may_end_inside_a_character(monkeypatch, encoding, count):
    monkeypatch.setattr(source, "DETECTED_BYTES", count)
    content = HEADER + ROWS.replace("a", "🌸山" * 40)
    assert load(content.encode(encoding)).schema.classes == ("b", "🌸山" * 40)


@pytest.mark.parametrize("encoding", ["klingon", "hex", "undefined"])
def test_an_unknown_encoding_is_refused(encoding):
    with pytest.raises(InputError, match="unknown encoding"):
        load(HEADER + ROWS, encoding=encoding)


@pytest.mark.parametrize(
    ("header", "encoding"), [("Größe,Länge,Art", "cp1252"), ("花萼长度,花瓣宽度,类别", "gb18030")]
)
def test_a_legacy_encoding_is_guessed_and_named(header, encoding):
    dataset = load(f"{header}\n{ROWS}".encode(encoding))
    assert [*names(dataset), dataset.schema.target] == header.split(",")
    assert "--encoding" in dataset.notes[0]
    assert not load(f"{header}\n{ROWS}").notes


@pytest.mark.parametrize(
    ("header", "encoding"),
    [
        ("długość,płeć,label", "cp1250"),
        ("возраст,длина,label", "cp1251"),
        ("ηλικία,μήκος,label", "cp1253"),
        ("나이,종류,label", "cp949"),
    ],
)
def test_english_cells_do_not_drown_the_few_other_words(header, encoding):
    jobs = ["clerk", "driver", "teacher", "nurse", "manager"]
    rows = "".join(f"{i}.5,{jobs[i % 5]},{i % 2}\n" for i in range(1_000))
    assert names(load(f"{header}\n{rows}".encode(encoding))) == header.split(",")[:2]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_one_word_that_ends_in_an_accent(encoding):
    assert load((HEADER + ROWS.replace("b", "café")).encode(encoding)).schema.classes[1] == "café"


@pytest.mark.parametrize("reader", [load, load_in_blocks])
@pytest.mark.parametrize("separator", ",;\t ")
@pytest.mark.parametrize(
    "strays", [{5: '"big'}, {5: '"big', 45: 'inch"'}, {0: '"a', 1: '"b'}, {59: '"big'}]
)
def test_stray_quotes_swallow_no_rows(reader, separator, strays):
    rows = "".join(f"{i}.5,{strays.get(i, 'plain')},{'ab'[i % 2]}\n" for i in range(60))
    dataset = reader(f"p,remark,label\n{rows}".replace(",", separator))
    assert dataset.X[:, 0].tolist() == [i + 0.5 for i in range(60)]
    assert "stray quote in line" in dataset.notes[0] and str(min(strays) + 2) in dataset.notes[0]


def test_a_stray_quote_in_a_table_of_words():
    rows = [f"{['ham', 'spam'][i % 2]},word {i}" for i in range(30)]
    rows[4], rows[9] = 'ham,"so', 'spam,it goes"'
    Path("data").write_text("\n".join(["label,text", *rows]))
    assert len(read_file("data", Options())) == 30


@pytest.mark.parametrize("cell", ["one\ntwo, three", "one, two\nthree, four", 'a ""b""\n\nc'])
@pytest.mark.parametrize("row", ["{label},{text}", "{text},{label}", "{n},{text},{label}"])
def test_a_cell_may_have_several_lines(cell, row):
    texts = [f'"{cell}"' if n % 9 == 4 else f"word {n}" for n in range(30)]
    rows = [row.format(n=n, text=text, label="ab"[n % 2]) for n, text in enumerate(texts)]
    Path("data").write_text("\n".join(rows))
    table = read_file("data", Options(header=False))
    assert (len(table), table.notes) == (30, [])


def test_a_header_may_end_in_empty_cells():
    rows = [f"{['ham', 'spam'][i % 2]},word {i},,," for i in range(40)]
    rows[30] = "ham,text that,spills,over,here"
    Path("data").write_text("\n".join(["v1,v2,,,", *rows]))
    table = read_file("data", Options())
    assert (table.names[:2], len(table)) == (["v1", "v2"], 40)


def test_a_header_may_lack_the_name_of_the_class():
    rows = "".join(f"{row[-1]},{row[:-2]}\n" for row in ROWS.split())
    dataset = load(f";;; about\n\np,q\n\n{rows}")
    assert (names(dataset), dataset.schema.classes) == (["p", "q"], ("a", "b"))
    assert dataset.X.tolist() == X


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(ROWS.encode())))
    table = read_file("-", Options())
    assert (table.name, len(table)) == ("stdin", 12)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        (" \r\n\n", "is empty"),
        (",,\n,,\n", "is empty"),
        (HEADER, "no rows"),
        (HEADER + "\n1.5,a\n" + ROWS, "line 3: 2 cells"),
        (HEADER + ROWS + "1,2,3,a\n", "line 14: 4 cells"),
        ("1.5,2.5\n" + ROWS, "line 1: 2 cells"),
        (HEADER + ROWS.replace(".", ","), "line 2: 5 cells"),
        ("O.5,1.25,a\n" + ROWS, "line 1: .*'O.5'"),
        (HEADER + ROWS + "1e999,1,a\n", "line 14: 'p' has an infinite"),
        (HEADER + '1,2,"a\nb\n' + ROWS, "line 2: a quote"),
        (HEADER + ROWS + '1,2,"a', "line 14: a quote"),
        ("kind,p,q\n" + "a,7,1,5\nb,8,2,5\n" * 6, "4 cells, but the header"),
        ("1," * 300_000, "columns exceed the limit"),
        ((HEADER + ROWS * 2 + '5",1,"a\nb\n' + ROWS).replace(",", " "), "line 26: a quote"),
        ("<!DOCTYPE html>\n<html>", "HTML"),
        (np.random.default_rng(0).bytes(4000), "binary"),
        (gzip.compress(ROWS.encode(), mtime=0)[:-9], "damaged gzip"),
        (b"PK\x03\x04" + bytes(50), "not a readable workbook"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_bad_input_is_refused_in_one_line(content, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        load(content)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize("separator", [None, "tab"])
def test_other_separators_inside_a_cell_do_not_count_as_columns(separator):
    rows = [f"{row}\tnone".replace(",", "\t") for row in ROWS.split()]
    rows[5] += ",1" * 100_001
    dataset = load("p\tq\tlabel\tremark\n" + "\n".join(rows), separator=separator, drop=("remark",))
    assert dataset.X.shape == (12, 2)


def test_a_folder_and_a_missing_file_are_refused():
    with pytest.raises(InputError, match="folder"):
        read_file(".", Options())
    with pytest.raises(InputError, match="absent"):
        read_file("absent.csv", Options())


def test_a_gzip_bomb_is_refused(monkeypatch):
    monkeypatch.setattr(unpacking, "HARMLESS_BYTES", 2**16)
    with pytest.raises(InputError, match="unpacks"):
        load(gzip.compress(b"0" * 2**22))


@any_fixture
@given(st.text('12.,;\t \n\n"#a-:', max_size=40), st.sampled_from([None, True, False]))
def test_any_text_is_read_or_refused(content, header):
    with contextlib.suppress(InputError):
        load(content, header=header)


def test_small_tables_import_nothing_heavy():
    Path("table.csv").write_text(HEADER + ROWS)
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
