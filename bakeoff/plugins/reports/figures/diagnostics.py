"""How well the scores rank the test rows, and whether the probabilities can be believed."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from bakeoff.plugins.reports.figures.chart import Chart, leaders_caption
from bakeoff.plugins.reports.figures.style import COLOURS, colour, label, percent_tick
from bakeoff.plugins.reports.notation import class_name
from bakeoff.plugins.reports.section import Section, positive_of

Line = list[tuple[float, float]]

MOST_LINES = len(COLOURS) - 1  # the last colour is too near the guide's
DASHES = ("-", "--", "-.")  # so that lines which coincide both show
SIZE = (6.4, 4.6)


def charts(section: Section) -> Iterator[Chart]:
    data = section.data
    if not (positive := positive_of(data)):
        return
    share = data.classes[positive] / data.rows
    positive = class_name(positive)
    diagonal: Line = [(0, 0), (1, 1)]
    # By the field that holds its points: title, axes, and a line to judge by.
    kinds: dict[str, tuple[str, tuple[str, str], tuple[str, Line]]] = {
        "roc": (
            "ROC curves",
            ("other rows wrongly flagged", f"rows of {positive} found"),
            ("guessing", diagonal),
        ),
        "precision_recall": (
            "precision against recall",
            (f"recall: rows of {positive} found", "precision: flagged rows that are right"),
            ("guessing", [(0, share), (1, share)]),
        ),
        "calibration": (
            "calibration",
            (f"predicted probability of {positive}", f"rows that are {positive}"),
            ("perfect", diagonal),
        ),
    }
    for field, (title, axis_names, (guide_name, guide)) in kinds.items():
        found = [(r.learner, getattr(r.diagnostics, field, None)) for r in section.finished]
        every = [(learner, line) for learner, line in found if line]
        if lines := dict(every[:MOST_LINES]):
            pens = [_pen(place, field) for place in range(len(lines))]
            legend: list[tuple[Artist, str]] = [*zip(pens, lines, strict=True)]
            legend.append((Line2D([], [], color="grey", linestyle=":"), guide_name))
            panel = partial(_panel, list(lines.values()), pens, guide, axis_names)
            cut = leaders_caption(len(lines), len(every))
            heading = f"{title} ({section.scored_on} rows)"
            yield Chart(field.replace("_", "-"), heading, [panel], SIZE, legend, cut)


def _pen(place: int, field: str) -> Line2D:
    marker = "o" if field == "calibration" else ""
    return Line2D([], [], color=colour(place), ls=DASHES[place % len(DASHES)], marker=marker)


def _panel(
    lines: list[Line], pens: list[Line2D], guide: Line, axis_names: tuple[str, str], axes: Axes
) -> None:
    axes.plot(*np.transpose(guide), color="grey", linestyle=":")
    for line, pen in zip(lines, pens, strict=True):
        x, y = np.transpose(line)
        axes.plot(x, y, color=pen.get_color(), ls=pen.get_linestyle(), marker=pen.get_marker())
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    axes.set(xlabel=label(axis_names[0], 60), ylabel=label(axis_names[1], 50))
    axes.xaxis.set_major_formatter(percent_tick)
    axes.yaxis.set_major_formatter(percent_tick)
    axes.grid(alpha=0.25)
