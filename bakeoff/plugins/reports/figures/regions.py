"""The data's scatter plot, and what each learner predicts over it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from bakeoff.core.results.document import DataSummary, Points, Region
from bakeoff.plugins.reports.figures.chart import Chart, leaders_caption
from bakeoff.plugins.reports.figures.style import COLOURS, GREY, colour, label, marker
from bakeoff.plugins.reports.section import MOST_LEARNERS_DRAWN, Section

RESOLUTION = 400
CLASSES_IN_LEGEND = 24
MANY_POINTS = 400
TINT = 0.2
FURTHEST = 1e305  # matplotlib overflows on an axis that reaches further


def charts(section: Section) -> Iterator[Chart]:
    data = section.data
    if points := _drawable(data.scatter or data.plane):
        panels = [partial(draw_points, points, mark_tested=False)]
        yield Chart("data", "the data", panels, (6.4, 4.4), class_legend(data), points.projection)
    drawn = [(result.learner, result.region) for result in section.finished if result.region]
    if data.plane and _drawable(data.plane) and drawn and len(data.classes) <= CLASSES_IN_LEGEND:
        shown = drawn[:MOST_LEARNERS_DRAWN]
        legend = class_legend(data)
        if any(data.plane.tested):
            legend.append((_key("o", "white", "black"), "test row (outlined)"))
        yield Chart(
            "regions",
            "decision regions" + (" of the first split" if section.splits > 1 else ""),
            [partial(_panel, learner, region, data.plane) for learner, region in shown],
            (3.2, 3.0) if len(drawn) > 1 else (6.4, 4.4),
            legend,
            "; ".join(
                filter(None, [leaders_caption(len(shown), len(drawn)), data.plane.projection])
            ),
        )


def class_legend(data: DataSummary) -> list[tuple[Artist, str]]:
    names = list(data.classes)
    legend: list[tuple[Artist, str]] = [
        (_key(marker(place), colour(place), "none"), name)
        for place, name in enumerate(names[:CLASSES_IN_LEGEND])
    ]
    if len(names) > CLASSES_IN_LEGEND:
        legend.append((_key(".", GREY, "none"), f"and {len(names) - CLASSES_IN_LEGEND} more"))
    return legend


def draw_points(points: Points, axes: Axes, mark_tested: bool = True) -> None:
    x, y = np.array(points.x), np.array(points.y)
    classes = np.minimum(points.classes, CLASSES_IN_LEGEND)  # those past the legend look alike
    tested = np.array(points.tested, dtype=bool) & mark_tested
    is_crowded = len(x) > MANY_POINTS
    for is_tested in (False, True):
        # The rarest class is drawn last, on top.
        for place, _ in Counter(classes[tested == is_tested].tolist()).most_common():
            is_named = place < CLASSES_IN_LEGEND
            chosen = (classes == place) & (tested == is_tested)
            axes.plot(
                x[chosen],
                y[chosen],
                linestyle="",
                marker=marker(place) if is_named else ".",
                markersize=(3 if is_crowded else 8 if len(x) < 20 else 5) + is_tested,
                color=colour(place) if is_named else GREY,
                markeredgecolor="black",
                markeredgewidth=0.8 * is_tested,
                alpha=1 if is_tested else 0.75,
                zorder=2 if is_named else 1.5,
                rasterized=is_crowded,
            )
    axes.set(xlabel=label(points.x_label), ylabel=label(points.y_label))
    axes.set(xlim=points.x_range, ylim=points.y_range)


def draw_region(region: Region, plane: Points, axes: Axes) -> AxesImage:
    extent = (*plane.x_range, *plane.y_range)
    return axes.imshow(
        tints(region, plane), origin="lower", extent=extent, aspect="auto", interpolation="nearest"
    )


def tints(region: Region, plane: Points) -> NDArray[np.uint8]:
    """The colour of the predicted class at each point of the plane, from the bottom row up."""
    palette = (255 - 255 * TINT * (1 - to_rgba_array(COLOURS))).astype(np.uint8)
    return np.asarray(palette.take(_predictions(region, plane), axis=0, mode="wrap"))


def boundary(line: Sequence[float], plane: Points) -> tuple[list[float], list[float]]:
    """Two points between which the line crosses the plane; none if it has no slope."""
    bias, per_x, per_y = line
    (left, right), (bottom, top) = plane.x_range, plane.y_range
    if abs(per_y * (top - bottom)) > abs(per_x * (right - left)):
        return [left, right], [-(bias + per_x * x) / per_y for x in (left, right)]
    if per_x:
        return [-(bias + per_y * y) / per_x for y in (bottom, top)], [bottom, top]
    return [], []


def _drawable(points: Points | None) -> Points | None:
    return points if points and max(map(abs, points.x_range + points.y_range)) < FURTHEST else None


def _panel(learner: str, region: Region, plane: Points, axes: Axes) -> None:
    draw_region(region, plane, axes)
    if region.lines and len(region.lines) == 1:
        axes.plot(*boundary(region.lines[0], plane), color="black", linewidth=1)
    draw_points(plane, axes)
    axes.set_title(label(learner, 34))


def _predictions(region: Region, plane: Points) -> NDArray[np.intp]:
    if not region.lines:
        return np.array([np.repeat(row[::2], row[1::2]) for row in region.runs or []])
    x = np.linspace(*plane.x_range, RESOLUTION)
    y = np.linspace(*plane.y_range, RESOLUTION)[:, None]
    scores = np.array([bias + per_x * x + per_y * y for bias, per_x, per_y in region.lines])
    classes: NDArray[np.intp] = scores.argmax(axis=0) if len(scores) > 1 else (scores[0] >= 0) * 1
    return classes


def _key(mark: str, fill: str, edge: str) -> Line2D:
    return Line2D([], [], linestyle="", marker=mark, color=fill, markeredgecolor=edge)
