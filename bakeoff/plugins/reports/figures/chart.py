"""A chart is a title and a grid of panels. It is drawn alone, or stacked with others."""

import io
from collections.abc import Callable, Sequence
from math import ceil
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from bakeoff.plugins.reports.figures.style import house_style, label

PANEL = (3.2, 2.6)  # inches
NARROWEST = 6.4
CHARACTERS_AN_INCH = 11


class Chart(NamedTuple):
    name: str
    title: str
    panels: Sequence[Callable[[Axes], None]]
    panel_size: tuple[float, float] = PANEL
    legend: Sequence[tuple[Artist, str]] = ()
    caption: str | None = None

    @property
    def columns(self) -> int:
        most = max(1, int(13 // self.panel_size[0]))
        return ceil(len(self.panels) / ceil(len(self.panels) / most))

    @property
    def rows(self) -> int:
        return ceil(len(self.panels) / self.columns)

    @property
    def width(self) -> float:
        return round(max(NARROWEST, self.columns * self.panel_size[0]), 2)

    @property
    def legend_columns(self) -> int:
        inches = [0.65 + min(len(label(name, 30)), 30) / 15 for _, name in self.legend]
        return max(1, len(inches) if sum(inches) < self.width else int(self.width / max(inches)))

    @property
    def height(self) -> float:
        lines = ceil(len(self.legend) / self.legend_columns) + (2 if self.caption else 0)
        return self.rows * self.panel_size[1] + 0.5 + 0.22 * lines


class NotebookFigure(Figure):
    """Jupyter shows a plain Figure only once pyplot has been used."""

    def _repr_png_(self) -> bytes:
        file = io.BytesIO()
        with house_style():
            self.savefig(file, format="png", dpi="figure")
        return file.getvalue()


def leaders_caption(drawn: int, every: int) -> str | None:
    return f"the best {drawn} of {every:,} learners" if drawn < every else None


def sheet(charts: list[Chart]) -> Figure:
    heights = [chart.height for chart in charts]
    size = (max(chart.width for chart in charts), sum(heights))
    figure = NotebookFigure(figsize=size, layout=ConstrainedLayoutEngine(h_pad=0.07, w_pad=0.08))
    parts = figure.subfigures(len(charts), squeeze=False, height_ratios=heights)
    for chart, part in zip(charts, parts.flat, strict=True):
        _draw(chart, part)
    return figure


def _draw(chart: Chart, part: SubFigure) -> None:
    characters = int(chart.width * CHARACTERS_AN_INCH)
    heading = label(chart.title, characters, 2)
    if chart.caption:
        heading += "\n" + label(chart.caption, characters)
    part.suptitle(heading, fontsize=10.5)
    grid = part.add_gridspec(chart.rows, chart.columns)
    for place, draw in enumerate(chart.panels):
        draw(part.add_subplot(grid[place]))
    if chart.legend:
        add_legend(part, chart.legend, loc="outside lower center", ncols=chart.legend_columns)


def add_legend(owner: Axes | SubFigure, keys: Sequence[tuple[Artist, str]], **style: Any) -> None:
    """The names go in afterwards, because matplotlib 3.9 drops one that starts with `_`."""
    legend = owner.legend([handle for handle, _ in keys], [""] * len(keys), **style)
    for text, (_, name) in zip(legend.get_texts(), keys, strict=True):
        text.set_text(label(name, 30, 2))
