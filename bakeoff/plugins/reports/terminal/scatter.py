"""The terminal's scatter plot, with a mark a class."""

from collections.abc import Iterator

import numpy as np

from bakeoff.core.results.document import DataSummary
from bakeoff.plugins.reports.notation import digits_to_tell_apart, number
from bakeoff.plugins.reports.terminal.canvas import Axis, framed, mark_rows
from bakeoff.plugins.reports.terminal.screen import WIDEST_PROSE, Screen

HEIGHT = 16
MARKS = "ox+*#@%&=^abcdefghkmnpqrstuvwyz"
OTHERS = "."  # the classes for which no mark is left
COLOURS = ("blue", "yellow", "green", "magenta", "cyan", "red")


def scatter_lines(data: DataSummary, screen: Screen) -> Iterator[str]:
    points = data.scatter or data.plane
    if points is None or not points.x:
        return
    xs, ys = np.array(points.x, dtype=float), np.array(points.y, dtype=float)
    x, y = _axis(min(points.x), max(points.x)), _axis(min(points.y), max(points.y))
    margin = max(len(y.low_label), len(y.high_label))
    width = min(screen.width, WIDEST_PROSE) - margin - 1

    # Later series cover earlier ones, so the rarest class is drawn last.
    places = np.minimum(points.classes, len(MARKS))
    order = sorted(set(places.tolist()), key=lambda place: -np.count_nonzero(places == place))
    marked = {(MARKS + OTHERS)[p]: (xs[places == p], ys[places == p]) for p in order}
    rows = mark_rows(marked, x, y, (width, HEIGHT))
    painted = {
        ord(mark): screen.paint(mark, COLOURS[place % len(COLOURS)])
        for place, mark in enumerate(MARKS)
    }

    yield from screen.prose(f"{points.y_label} (up) against {points.x_label}", style="bold")
    yield from framed([row.translate(painted) for row in rows], x, y, width, margin, screen)
    legend = [f"{mark} {name}" for mark, name in zip(MARKS, data.classes, strict=False)]
    if len(data.classes) > len(MARKS):
        legend.append(f"{OTHERS} the others")
    yield from screen.prose("   ".join(legend))
    if points.projection:
        yield from screen.prose(f"Axes: {points.projection}")


def _axis(low: float, high: float) -> Axis:
    digits = digits_to_tell_apart([low], [high], fewest=4)
    return Axis(low, high, number(low, digits), number(high, digits))
