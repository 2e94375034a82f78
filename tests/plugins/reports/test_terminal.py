import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from rich.cells import cell_len
from support import report_documents as documents
from support.report_documents import DOCUMENTS, LONG_SPEC, REASON, VERDICT

from bakeoff.core.results.document import ColumnSummary, Curves
from bakeoff.plugins.reports import notation, series, terminal
from bakeoff.plugins.reports.blocks import Bars, TextTable
from bakeoff.plugins.reports.terminal import plain_text, screen
from bakeoff.plugins.reports.text import printable, spreadsheet_safe


class Terminal(io.TextIOWrapper):
    def isatty(self):
        return True


@pytest.fixture
def shown(monkeypatch):
    def show(drawn, width=80, encoding="utf-8", stream=io.TextIOWrapper, **environment):
        for name in ("NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE"):
            monkeypatch.delenv(name, raising=False)
        for name, value in {"COLUMNS": str(width), "TERM": "xterm", **environment}.items():
            monkeypatch.setenv(name, value)
        output = stream(io.BytesIO(), encoding=encoding, write_through=True)
        monkeypatch.setattr(sys, "stdout", output)
        (terminal.show_blocks if isinstance(drawn, list) else terminal.show)(drawn)
        return output.buffer.getvalue().decode(encoding)

    return show


def words(text):
    return " ".join(text.split())


@pytest.mark.parametrize("name", DOCUMENTS)
@pytest.mark.parametrize(
    ("width", "encoding"),
    [(40, "utf-8"), (80, "utf-8"), (140, "utf-8"), (80, "ascii"), (80, "gbk")],
)
def test_no_line_is_too_wide(shown, name, width, encoding):
    text = shown(DOCUMENTS[name], width, encoding)
    assert max(map(cell_len, text.splitlines())) <= width
    assert "\x1b" not in text and "\u202e" not in text


def test_drawing_is_ascii_without_utf_8(shown):
    text = shown(DOCUMENTS["repeated"], encoding="cp1252")
    assert text.isascii() and "\\u" not in text and "97.8% +- 11.2" in text


def test_colour_needs_a_terminal_and_no_objection(shown):
    assert "\x1b[" in shown(DOCUMENTS["one split"], stream=Terminal)
    assert "\x1b" not in shown(DOCUMENTS["one split"], stream=Terminal, NO_COLOR="1")


def test_a_comparison_says_everything():
    text = terminal.render(DOCUMENTS["one split"])
    for part in (
        "Positive class: versicolor (60 rows); other: setosa (60)",
        "Dropped Id: row numbers",
        f"{LONG_SPEC}: {REASON}",
        "pocket: checked each update",
        VERDICT,
        "perceptron: -0.4 - 0.68 * sepal + 1.82 * petal",
        "50 50 50 50 0 0",
        "2 2 3 2 1 0",
        "log scale",
        "pocket, kept weights",
    ):
        assert part in words(text)
    assert text.index("1  perceptron") < text.index("2  pocket") < text.index(f"-  {LONG_SPEC}")
    assert "baseline" not in text.partition(VERDICT)[2]


def test_imbalance_adds_a_column_and_repeats_add_statistics():
    text = words(terminal.render(DOCUMENTS["repeated"]))
    assert "balanced" in text and "balanced" not in terminal.render(DOCUMENTS["one split"])
    assert "mean median s.d." in text and "Number of runs by test error" in text


def test_training_shows_the_trace_and_calls_its_score_a_training_score():
    text = words(terminal.render(DOCUMENTS["train"]))
    assert "training accuracy" in text and "Margin: 0.25" in text
    assert "1 2 0.333333 -1 -1 3 0" in text


def test_a_grade_shows_enough_digits_to_see_the_difference():
    text = words(terminal.render(DOCUMENTS["grade"]))
    assert "expected 0.10000001 0.38 0.66 actual 0.1 0.38 0.66" in text


def test_the_scatter_has_a_mark_a_class():
    text = terminal.render(documents.inspection(classes=("a", "b", "c")))
    drawn = {mark for line in text.splitlines() for mark in line.partition("│")[2]}
    assert drawn == set(" ox+") and "o a   x b   + c" in text


def test_weights_get_more_digits_where_terms_cancel():
    times = ColumnSummary(
        name="t", missing=0, categories=None, minimum=1.7e9, mean=None, maximum=1.7e9 + 100
    )
    weight = 1 / 3
    fit = documents.run(bias=-weight * (1.7e9 + 50), weights=[weight])
    data = replace(documents.dataset(), inputs=["t"], columns=[times])
    text = terminal.render(documents.document("compare", [data], [documents.result("p", 1, [fit])]))
    bias, _, slope, *_ = text.partition("\np: ")[2].split()
    assert float(bias) + float(slope) * (1.7e9 + 51) == pytest.approx(weight, abs=1e-3)


def test_a_finished_run_keeps_its_error_and_makes_no_updates():
    short = documents.run(curves=Curves(updates=[4], train_error=[0.2]))
    long = documents.run(curves=Curves(updates=[2, 2, 2], train_error=[0.4, 0.2, 0.0]))
    result = documents.result("p", 1, [short, long])
    assert series.epoch_curve(result, "updates").mean == pytest.approx([3, 1, 1])
    assert series.epoch_curve(result, "train_error").mean == pytest.approx([0.3, 0.2, 0.1])


def test_a_wide_table_is_split_and_no_number_is_cut(shown):
    numbers = [f"-{place}.2345678e-05" for place in range(20)]
    text = shown([TextTable(["name", *(f"w{n}" for n in range(20))], [["row", *numbers]])])
    assert [word for word in text.split() if word in numbers] == numbers
    assert text.count("row") > 1


def test_the_terminal_report_imports_nothing_heavy():
    script = (
        "import sys; from support import report_documents;"
        "from bakeoff.plugins.reports import terminal;"
        "terminal.render(report_documents.comparison());"
        "print(*{'pandas', 'matplotlib', 'scipy', 'jinja2', 'numba'} & set(sys.modules));"
        "import numba"
    )
    folder = Path(__file__).parents[2]
    assert not subprocess.check_output([sys.executable, "-c", script], cwd=folder).strip()


def test_a_few_wrong_rows_never_read_as_none():
    shares = [0, 1, 0.5, 0.9999, 0.00002]
    assert list(map(notation.percent, shares)) == ["0.0%", "100.0%", "50.0%", "99.99%", "0.002%"]


@given(st.text())
def test_printable_text_is_one_line_and_stays_as_it_is(text):
    once = printable(text)
    assert len(once.splitlines()) <= 1 and "\x1b" not in once and printable(once) == once


def test_only_formulas_are_neutralised():
    for cell in ("=1+1", "+x", "-2+3", "--", "@SUM(A1)", " =1", "\t1"):
        assert spreadsheet_safe(cell) == f"'{cell}"
    for cell in ("-1", "+1", "-1.5e-3", "+", "-", "a=b", ""):
        assert spreadsheet_safe(cell) == cell


def test_stops_that_differ_between_splits_are_counted():
    runs = [documents.run(), documents.run(), documents.run(stop="budget")]
    data, result = documents.dataset(splits=3), documents.result("p", 1, runs)
    text = terminal.render(documents.document("compare", [data], [result]))
    assert "p: mixed stops (converged on 2, budget on 1)" in text


def test_jitter_does_not_fill_a_plot():
    low, high = series.fitted_range(np.arange(1, 51), np.array([100.0, 99.0] * 25))
    assert (low, high) == (85, 100)


def test_a_windows_screen_gets_the_command_on_one_line(shown, monkeypatch):
    monkeypatch.setattr(screen, "is_windows_shell", lambda: True)
    command = f'bakeoff compare flowers -l "{LONG_SPEC}" --order fixed --scale none'
    assert shown(DOCUMENTS["one split"]).splitlines()[-1] == command


def test_a_long_name_beside_a_bar_stays_whole():
    name = "expression_level_of_the_gene_with_the_number_00377"
    assert name in plain_text([Bars(("column", "cost"), [name], [1.0], ["5.7"])])
