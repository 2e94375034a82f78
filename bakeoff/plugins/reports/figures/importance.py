"""What it costs the winner when a column is shuffled."""

from collections.abc import Iterator
from functools import partial

from matplotlib.axes import Axes

from bakeoff.core.stats import metrics
from bakeoff.plugins.reports import notation
from bakeoff.plugins.reports.figures.chart import Chart
from bakeoff.plugins.reports.figures.style import BLUE, label
from bakeoff.plugins.reports.section import Section

MOST_COLUMNS = 20


def charts(section: Section) -> Iterator[Chart]:
    for learner, costs in section.importances.items():
        shown = dict(list(costs.items())[:MOST_COLUMNS])
        cut = f"the first {len(shown)} of {len(costs):,} columns" if shown != costs else None
        panel = partial(_bars, shown, section.document.metric)
        size = (6.4, 0.8 + 0.28 * len(shown))
        yield Chart("importance", f"what matters to {learner}", [panel], size, caption=cut)


def _bars(costs: dict[str, float], metric: str, axes: Axes) -> None:
    unit = 100 if metrics.is_share(metric) else 1
    bars = axes.barh(range(len(costs)), [cost * unit for cost in costs.values()], color=BLUE)
    axes.bar_label(bars, [notation.cost(metric, cost) for cost in costs.values()], padding=3)
    axes.set_yticks(range(len(costs)), [label(name, 36, 1) for name in costs])
    axes.set(ylim=(len(costs) - 0.4, -0.6), xlabel=label(notation.cost_meaning(metric), 70))
    axes.margins(x=0.12)
