"""Draws points in a framed box of characters."""

from typing import NamedTuple

import numpy as np

from bakeoff.plugins.reports.columns import padded
from bakeoff.plugins.reports.series import Values
from bakeoff.plugins.reports.terminal.screen import Screen

BREAK_ROWS = 2  # above the break of an axis
BLANK_BRAILLE = 0x2800
BRAILLE_BITS = np.array(
    [[1, 8], [2, 16], [4, 32], [64, 128]]
)  # of a character's dots, from the top


class Axis(NamedTuple):
    low: float
    high: float
    low_label: str
    high_label: str
    break_label: str = ""  # the scale breaks above this value, to reach a far higher one

    def place(self, values: Values, dots: int) -> Values:
        """From 0 at the first dot to `dots - 1` at the last."""
        share = (values / 2 - self.low / 2) / ((self.high / 2 - self.low / 2) or 1)
        return np.clip(share, 0, 1) * (dots - 1)


def line_rows(
    xs: Values, ys: Values, x: Axis, y: Axis, size: tuple[int, int], screen: Screen
) -> list[str]:
    """The points joined by lines, in braille dots or else in stars. NaN lifts the pen."""
    width, height = size
    bits = BRAILLE_BITS if screen.has_unicode else np.ones((1, 1), dtype=int)
    up, across = bits.shape
    dots = np.zeros((height * up, width * across), dtype=int)
    ends = np.array([y.place(ys, height * up), x.place(xs, width * across)])
    strokes = np.linspace(ends[:, :-1], ends[:, 1:], max(dots.shape), axis=-1).reshape(2, -1)
    path = np.hstack([ends, strokes])
    rows, columns = np.rint(path[:, np.isfinite(path).all(axis=0)]).astype(int)
    dots[-1 - rows, columns] = 1
    cells = np.einsum("hawb,ab->hw", dots.reshape(height, up, width, across), bits).tolist()
    if not screen.has_unicode:
        return ["".join(" *"[cell] for cell in row) for row in cells]
    return ["".join(chr(BLANK_BRAILLE + cell) if cell else " " for cell in row) for row in cells]


def mark_rows(
    marked: dict[str, tuple[Values, Values]], x: Axis, y: Axis, size: tuple[int, int]
) -> list[str]:
    """A character a point. Later marks cover earlier ones."""
    width, height = size
    cells = np.full((height, width), " ")
    for mark, (xs, ys) in marked.items():
        rows, columns = np.rint([y.place(ys, height), x.place(xs, width)]).astype(int)
        cells[-1 - rows, columns] = mark
    return list(map("".join, cells))


def framed(rows: list[str], x: Axis, y: Axis, width: int, margin: int, screen: Screen) -> list[str]:
    """Add the two axes, with the values at their ends. The y labels take `margin` columns."""
    labels = [y.high_label, *[""] * (len(rows) - 2), y.low_label]
    if y.break_label:
        labels[BREAK_ROWS] = y.break_label
    edges = [padded(label, margin, True) + ("┤" if label else "│") for label in labels]
    if y.break_label:
        edges[1] = edges[1].replace("│", "┊")
    foot = f"{x.low_label} ".ljust(width - len(x.high_label) - 1, "─") + f" {x.high_label}"
    return [
        screen.paint(screen.clean(edge), "dim") + row
        for edge, row in zip([*edges, f"{' ' * margin}└{foot}"], [*rows, ""], strict=True)
    ]
