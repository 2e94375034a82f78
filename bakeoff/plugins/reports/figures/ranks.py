"""The critical-difference diagram of mean ranks over several datasets."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations, islice
from math import ceil

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from msgspec.structs import replace

from bakeoff.core.results.document import Overall
from bakeoff.plugins.reports.figures.chart import Chart, leaders_caption
from bakeoff.plugins.reports.figures.style import BLUE, GREY, label

MOST_NAMES = 24
BAR_SPACING = 0.4  # of the distance between two names


def charts(overall: Overall) -> Iterator[Chart]:
    if overall.pairs:
        every = len(overall.mean_ranks)
        overall = replace(overall, mean_ranks=dict(islice(overall.mean_ranks.items(), MOST_NAMES)))
        depth = ceil(len(overall.mean_ranks) / 2) + BAR_SPACING * len(alike(overall))
        caption = (
            "A bar joins learners that Wilcoxon's test, with Holm's method, cannot tell apart."
        )
        panels = [partial(_diagram, overall, depth)]
        title = "Mean rank across the datasets (1 is best)"
        if cut := leaders_caption(len(overall.mean_ranks), every):
            title += f": {cut}"
        yield Chart("ranks", title, panels, (9, 0.8 + 0.36 * depth), caption=caption)


def alike(overall: Overall) -> list[list[str]]:
    """The longest stretches of the ranking in which no two learners differ."""
    different = {frozenset((pair.a, pair.b)) for pair in overall.pairs if pair.better}
    names = list(overall.mean_ranks)
    groups: list[list[str]] = []
    for start in range(len(names)):
        group = names[start:]
        while any(frozenset(two) in different for two in combinations(group, 2)):
            group.pop()
        if len(group) > 1 and not (groups and group[-1] in groups[-1]):
            groups.append(group)
    return groups


def _diagram(overall: Overall, depth: float, axes: Axes) -> None:
    ranks = overall.mean_ranks
    worst = max(len(ranks), *ranks.values())
    groups = alike(overall)
    for level, group in enumerate(groups, 1):
        ends = [ranks[group[0]], ranks[group[-1]]]
        axes.plot(
            ends, [level * BAR_SPACING] * 2, color=BLUE, lw=4, solid_capstyle="round", zorder=3
        )
    for place, (name, rank) in enumerate(ranks.items()):
        is_left = place < len(ranks) / 2
        y = BAR_SPACING * len(groups) + (place + 1 if is_left else len(ranks) - place)
        edge = 1 - worst / 30 if is_left else worst + worst / 30
        axes.plot([rank, rank, edge], [0, y, y], color=GREY, linewidth=1, clip_on=False)
        text = f" {label(name, 32, 2)} ({rank:.2f}) "
        axes.text(edge, y, text, ha="right" if is_left else "left", va="center")
    axes.set(xlim=(1, worst), ylim=(depth + 0.5, 0), yticks=[])
    axes.xaxis.tick_top()
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.spines[:].set_visible(False)
    axes.spines["top"].set_visible(True)
