import unicodedata

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from bakeoff.plugins.reports.terminal.canvas import Axis, line_rows, mark_rows
from bakeoff.plugins.reports.terminal.screen import Screen

# Braille numbers its dots down the left, down the right, then along the foot.
DOT_NUMBERS = ["14", "25", "36", "78"]


def axis(high):
    return Axis(0, high, "", "")


def drawn(xs, ys, encoding="utf-8", size=(3, 2)):
    xs, ys = np.array(xs, dtype=float), np.array(ys, dtype=float)
    return line_rows(xs, ys, axis(5), axis(7), size, Screen(encoding=encoding))


@given(st.integers(0, 5), st.integers(0, 7))
def test_a_point_is_the_dot_that_unicode_names(x, y):
    rows = drawn([x], [y])
    row, dot = divmod(7 - y, 4)
    assert len("".join(rows).strip()) == 1
    assert unicodedata.name(rows[row][x // 2]) == f"BRAILLE PATTERN DOTS-{DOT_NUMBERS[dot][x % 2]}"


def test_points_are_joined_until_the_pen_lifts():
    assert drawn([0, 0, 5], [7, 0, 0], "ascii", (3, 3)) == ["*  ", "*  ", "***"]
    assert drawn([0, 2, 5], [0, np.nan, 0], "ascii") == ["   ", "* *"]


def test_a_later_mark_covers_an_earlier_one():
    both, first = np.array([0.0, 1.0]), np.array([0.0])
    assert mark_rows({"o": (both, both), "x": (first, first)}, axis(1), axis(1), (2, 2)) == [
        " o",
        "x ",
    ]
