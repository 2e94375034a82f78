"""Draws points in a framed box of characters."""

import sys
from types import ModuleType
from typing import NamedTuple

import numpy as np

from bakeoff.plugins.reports.columns import padded
from bakeoff.plugins.reports.series import Values
from bakeoff.plugins.reports.terminal.screen import Screen

# uniplot loads numba if it can, and compiles: a second or more, to draw a few hundred dots.
_numba = sys.modules.pop("numba", None)
sys.modules["numba"] = ModuleType("numba")
try:
    from uniplot import plot_to_string
finally:
    del sys.modules["numba"]
    if _numba:
        sys.modules["numba"] = _numba


class Axis(NamedTuple):
    low: float
    high: float
    low_label: str
    high_label: str

    def place(self, values: Values, dots: int) -> Values:
        """From the middle of the first dot to the middle of the last."""
        share = (values / 2 - self.low / 2) / ((self.high / 2 - self.low / 2) or 1)
        return (np.clip(share, 0, 1) * (dots - 1) + 0.5) / dots


def canvas(
    series: list[tuple[Values, Values]],
    x: Axis,
    y: Axis,
    size: tuple[int, int],
    screen: Screen,
    marks: str = "",
) -> list[str]:
    """Joined lines; or, with `marks`, points with a mark a series. NaN lifts the pen."""
    width, height = size
    in_braille = screen.has_unicode and not marks
    across, up = (2, 4) if in_braille else (1, 1)
    drawn: str = plot_to_string(
        xs=[x.place(xs, width * across) for xs, _ in series],
        ys=[y.place(ys, height * up) for _, ys in series],
        lines=not marks,
        character_set="braille" if in_braille else "ascii",
        force_ascii_characters=list(marks or "*"),
        color=False,
        width=width,
        height=height,
        x_min=0,
        x_max=1,
        y_min=0,
        y_max=1,
        x_labels=False,
        y_labels=False,
        x_gridlines=[],
        y_gridlines=[],
    )
    return [row[1 : width + 1] for row in drawn.splitlines()[1 : height + 1]]


def framed(rows: list[str], x: Axis, y: Axis, width: int, margin: int, screen: Screen) -> list[str]:
    """Add the two axes, with the values at their ends. The y labels take `margin` columns."""
    labels = [y.high_label, *[""] * (len(rows) - 2), y.low_label]
    edges = [padded(label, margin, True) + ("┤" if label else "│") for label in labels]
    foot = f"{x.low_label} ".ljust(width - len(x.high_label) - 1, "─") + f" {x.high_label}"
    return [
        screen.paint(screen.clean(edge), "dim") + row
        for edge, row in zip([*edges, f"{' ' * margin}└{foot}"], [*rows, ""], strict=True)
    ]
