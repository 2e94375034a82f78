"""Confusion matrices."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from bakeoff.core.results.document import LearnerResult
from bakeoff.plugins.reports.figures.chart import Chart, leaders_caption
from bakeoff.plugins.reports.figures.style import label
from bakeoff.plugins.reports.outline.details import confusion_basis
from bakeoff.plugins.reports.section import Section, confusion_of

MOST_NUMBERED = 12  # classes whose counts fit in the cells
MOST_NAMED = 25


def charts(section: Section) -> Iterator[Chart]:
    classes = list(section.data.classes)
    panels = [
        partial(_panel, result, classes)
        for result in section.leaders().finished
        if any(run.confusion for run in result.runs)
    ]
    side = 3.2 if len(classes) <= 4 else 4.3
    if panels:
        title = f"confusion matrices ({confusion_basis(section)})"
        yield Chart(
            "confusion",
            title,
            panels,
            (side, side - 0.3),
            caption=leaders_caption(len(panels), len(section.finished)),
        )


def _panel(result: LearnerResult, classes: list[str], axes: Axes) -> None:
    counts = np.asarray(confusion_of(result))
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto", interpolation="nearest")
    axes.set(title=label(result.learner, 34), xlabel="predicted", ylabel="true")
    places = range(0, len(classes), (len(classes) - 1) // MOST_NAMED + 1)
    names = [label(classes[place], 14, 2 if len(classes) <= 6 else 1) for place in places]
    is_upright = max(map(len, names)) * len(names) > 30
    axes.set_xticks(places, names, rotation=90 if is_upright else 0, fontsize=8)
    axes.set_yticks(places, names, fontsize=8)
    if len(classes) > MOST_NUMBERED:
        return
    for (true, predicted), times in np.ndenumerate(counts):
        axes.text(
            predicted,
            true,
            f"{times:,}",
            color="white" if shares[true, predicted] > 0.55 else "black" if times else "darkgrey",
            ha="center",
            va="center",
            fontsize=9 if len(classes) <= 4 else 7,
            in_layout=False,
        )
