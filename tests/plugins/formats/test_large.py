"""Large files: pandas' blocks agree with Python's float and with the csv module."""

import math
import tracemalloc
from contextlib import nullcontext
from decimal import Decimal, localcontext
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.loading import HEADER, ROWS, any_fixture, in_blocks, load, load_in_blocks, read_file

from bakeoff.core.contract.errors import InputError
from bakeoff.core.data.conforming import conform
from bakeoff.core.results.options import Options
from bakeoff.plugins.formats import gathering
from bakeoff.plugins.formats.blocks import IS_EXACT

ODD_LINES = [
    *("", ",,", "# note", "# a,b,c", "p,q,kind", "Second site", "Second site,,", "1.5,a"),
    *("1.5,2.5", "1,2,a,b", "1.5,oops,a", "inf,1,a", "1.5,2.5,", "−1.5,N/a,A", '1,2,"a'),
    *("1.5,2.5,a,", "True,1,a", '"1,500.5",1,a', "1.5,2.5,NA", " 1.5 , 2.5 , a ", "   "),
    *('"1.5" ,"",  "a" ', '1,2,"a""b"', '1,2,a""b', '1,2,"a"b', '1,2,"a\n\n1,2,b"', ",,---"),
    *("1e,2,a", "1e+,2,a", ".,-,a", "+.5,5.,a", "1e999,1,a", "1 2,3,a", "\ufeff1,2,a", "\r\r"),
]


def outcome(reader, content, **settings):
    try:
        dataset = reader(content, target="kind", **settings)
    except InputError as error:
        return str(error)
    return dataset.X.tobytes(), dataset.y.tolist(), dataset.schema, dataset.notes


@pytest.fixture
def only_blocks(monkeypatch):
    def refuse(*_):
        raise AssertionError("a block went to the csv module")

    monkeypatch.setattr(gathering.Gathering, "add_rows", refuse)


@pytest.mark.parametrize("odd_line", ODD_LINES)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_large_and_small_files_agree(odd_line, line_end):
    for position in (17, 40, 61):
        lines = (HEADER + ROWS * 5).splitlines()
        lines.insert(position, odd_line)
        content = line_end.join(lines)
        assert outcome(load_in_blocks, content) == outcome(load, content)


@any_fixture
@given(st.text('15.,e- "a#', max_size=12), st.sampled_from(",\t "))
def test_they_agree_on_any_line(line, separator):
    content = f"{HEADER}{ROWS * 3}1,{line},a\n{ROWS * 3}".replace(",", separator)
    large = outcome(load_in_blocks, content, separator=separator)
    assert large == outcome(load, content, separator=separator)


@pytest.mark.parametrize("words", [("True", "False"), ("inf", "nan"), ("0x1", "1e")])
def test_words_that_other_parsers_convert_stay_as_in_a_small_file(words):
    rows = "".join(f"{words[i % 3 % 2]},{row}\n" for i, row in enumerate(ROWS.split() * 5))
    content = f"flag,{HEADER}{rows}"
    assert outcome(load_in_blocks, content) == outcome(load, content)


@pytest.mark.parametrize("reader", [load, load_in_blocks])
@pytest.mark.parametrize(
    ("header", "classes"), [("0,1,2", "01"), ("2019,2020,set", "ab"), ("0,1,label", "ab")]
)
def test_a_header_of_numbers_is_skipped_where_files_were_joined(reader, header, classes):
    rows = ROWS.translate(str.maketrans("ab", classes)) * 3
    dataset = reader(f"{header}\n{rows}" * 2)
    assert (dataset.schema.classes, len(dataset.y)) == (tuple(classes), 72)
    assert "line 38 of data: the header again" in dataset.notes[0]


@pytest.mark.parametrize("reader", [load, load_in_blocks])
@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("p,q,kind", ROWS),
        ("p,q,kind", "lo,u,a\nhi,v,b\nlo,v,a\nhi,u,b\n" * 3),
        ("0,1,2", ROWS.replace("a", "0").replace("b", "1")),
    ],
    ids=["numbers", "words", "digits for names"],
)
def test_a_header_may_come_again_with_a_trailing_separator(reader, header, rows):
    rows = rows.replace("\n", ",\n") * 2
    dataset = reader(f"{header}\n{rows}{header},\n{rows}")
    assert (len(dataset.schema.classes), len(dataset.y)) == (2, 48)


@pytest.mark.parametrize("reader", [load, load_in_blocks])
def test_a_header_with_a_number_that_its_column_lacks_is_not_data(reader):
    table = np.random.default_rng(0).integers(0, 3, (40, 4))
    rows = "".join(",".join(map(str, row)) + "\n" for row in table.tolist())
    assert len(reader(f"0,1,2,3\n{rows}" * 2, header=True).y) == 80


@pytest.mark.parametrize("reader", [load, load_in_blocks])
def test_a_row_of_data_may_equal_a_header_that_looks_like_data(reader):
    table = np.random.default_rng(0).integers(0, 3, (80, 3))
    table[::9] = 0, 1, 2
    rows = "".join(f"{p},{q},{kind}\n" for p, q, kind in table.tolist())
    np.testing.assert_array_equal(reader("0,1,2\n" + rows, header=True).X, table[:, :2])


@pytest.mark.parametrize("empty_line", [None, 2, 20, 45, 60])
def test_rows_keep_their_lines_before_and_after_an_empty_one(empty_line):
    lines = (HEADER + ROWS * 5).splitlines()
    if empty_line:
        lines.insert(empty_line - 1, "")
    for number in (5, 30, 55):
        lines[number - 1] = "1.5,2.5,"
    assert "no label: lines 5, 30, 55." in load_in_blocks("\n".join(lines), target="kind").notes[0]


def test_lines_are_counted_through_blocks_that_hold_only_comments():
    content = "# a remark on the data\n" * 9 + HEADER + ROWS * 5 + "1.5,oops,a\n"
    for padding in range(0, 300, 20):
        with pytest.raises(InputError, match="line 71:"):
            load_in_blocks("#" * padding + content)


def test_a_total_in_a_column_of_words_is_skipped():
    dataset = load_in_blocks(HEADER + ROWS * 5 + "300.5,200.5,Total\n")
    assert (dataset.schema.classes, len(dataset.y)) == (("a", "b"), 60)


@pytest.mark.parametrize(
    "rows",
    [
        ROWS.replace("\n", "\r\n\r\n"),
        ROWS.replace("\n", "\r"),
        ROWS.replace(",", " , "),
        ROWS.replace("0.5,0.25", "NA,"),
        "".join('"' + row.replace(",", '","') + '"\n' for row in ROWS.split()),
    ],
)
def test_ordinary_rows_need_no_second_reading(only_blocks, rows):
    content = HEADER + rows * 5
    assert outcome(load_in_blocks, content) == outcome(load, content)


def assert_read_as_float_reads(cells):
    column = [f"{i}.5" for i in range(100_000)] + cells
    Path("data").write_text(HEADER + "".join(f"{cell},1,a\n" for cell in column))
    found = read_file("data", Options(encoding="ascii")).columns[0][-len(cells) :]
    assert [number.hex() for number in found.tolist()] == [float(cell).hex() for cell in cells]


@pytest.mark.parametrize("form", ["%r", "%.18e", "%.6f", "%.25g", "%.3E", "%.15g"])
def test_numbers_are_read_to_the_bit(only_blocks, form):
    rng = np.random.default_rng(0)
    exponents = np.append(rng.integers(-25, 25, 20_000), np.arange(-323, 308))
    numbers = rng.uniform(-1, 1, len(exponents)) * 10.0**exponents
    if form == "%.6f" and not IS_EXACT:  # older pandas may give up on a long run of digits
        numbers = numbers[abs(numbers) < 1e18]
    assert_read_as_float_reads([form % number for number in [0.0, -0.0, *numbers.tolist()]])


def test_numbers_halfway_between_two_floats_are_read_to_the_bit(only_blocks):
    rng = np.random.default_rng(0)
    cells = [str(2**power + step) for power in range(53, 66) for step in (-1, 1, 2 ** (power - 53))]
    with localcontext(prec=200):
        for low in (rng.random(500) * 10.0 ** rng.integers(-30, 30, 500)).tolist():
            half = (Decimal(low) + Decimal(math.nextafter(low, math.inf))) / 2
            cells += [f"{half:.{digits}e}" for digits in (16, 17, 18, 19, 24, 150)]
    assert_read_as_float_reads(cells)


def test_rows_may_get_shorter_down_the_file():
    numbers = np.random.default_rng(0).normal(size=(300, 2))
    numbers[30:] = numbers[30:].round()
    rows = "".join(f"{p!r},{q!r},{'ab'[i % 2]}\n" for i, (p, q) in enumerate(numbers.tolist()))
    np.testing.assert_array_equal(load_in_blocks(HEADER + rows).X, numbers)


def test_a_file_is_not_held_whole():
    row = ",".join(["-1.234567890123456789e-01"] * 20) + ",1\n"
    load(row.replace("1.2", "2.2").replace(",1\n", ",0\n") + row * 2_500)  # loads the libraries
    size = Path("data").write_text(row * 160_000)
    tracemalloc.start()
    try:
        read_file("data", Options())
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 0.8 * size


@pytest.mark.parametrize("separator", ", ")
@pytest.mark.parametrize("row", ["1.5,a", '1.5,"a,b"', "1.5"])
def test_a_short_row_is_not_padded(separator, row):
    rows = "".join(f"{i % 7}.5,{'ab'[i % 2]},{i}\n" for i in range(60))
    content = f"p,kind,q\n{rows}{row}\n{rows}".replace(",", separator)
    with pytest.raises(InputError, match=r"line 62: \d cells? where"):
        load_in_blocks(content, target="kind")


@pytest.mark.parametrize("late", ["5.000", "5,000", "5,5", "5.5"])
def test_a_late_mark_among_whole_numbers_is_judged_as_in_a_small_file(late):
    rows = "".join(f"{i * 37 % 101};{i * 53 % 103};{'ab'[i % 2]}\n" for i in range(60))
    content = f"p;q;kind\n{rows}{late};1;a\n{rows}"
    assert outcome(load_in_blocks, content) == outcome(load, content)


@pytest.mark.parametrize("width", [2, 30])
def test_classes_and_codes_keep_their_spelling(width):
    labels = ["1.1"] * 40 + ["1.10"] * 40
    rows = [f"{i:03},{'0,' * width}{label}\n" for i, label in enumerate(labels)]
    Path("data").write_text("".join(rows))
    with in_blocks():
        codes, *_, label = read_file("data", Options(header=False)).columns
    assert (codes.spellings[7], label.spellings) == ("007", ["1.1", "1.10"])


@pytest.mark.parametrize("way", [nullcontext, in_blocks])
@pytest.mark.parametrize("whole_rows", [0, 60])
def test_thousands_in_a_second_file_are_never_read_as_decimals(way, whole_rows):
    schema = load(HEADER + ROWS).schema
    rows = "".join(f"{i};{i * 7}\n" for i in range(whole_rows))
    Path("new").write_text(f"p;q\n{rows}" + "".join(f"{i};{i}.000\n" for i in range(1, 60)))

    def second(options):
        with way():
            return conform(read_file("new", options, schema), schema, options, labelled=False)

    with pytest.raises(InputError, match="--decimal"):
        second(Options())
    assert second(Options(decimal=",")).X[-1].tolist() == [59, 59_000]
