"""Each learner's score, a sweep's score against its values, and a grade sheet's tally."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from math import inf

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from bakeoff.core.results.document import BASELINE, LearnerResult, Submission
from bakeoff.core.stats.metrics import is_share
from bakeoff.plugins.reports import notation
from bakeoff.plugins.reports.figures.chart import Chart, add_legend, leaders_caption
from bakeoff.plugins.reports.figures.style import BLUE, colour, label, marker, percent_tick
from bakeoff.plugins.reports.section import Section, spread_of
from bakeoff.plugins.reports.series import Values

LOG_SCALE_RATIO = 20
MOST_SCORES = 30
MOST_LINES, MOST_TICKS = 10, 16  # of a sweep


def charts(section: Section) -> Iterator[Chart]:
    spread = " (mean ± standard deviation)" if section.splits > 1 else ""
    if section.document.kind == "compare" and any(result.metrics for result in section.results):
        best = section.results[:MOST_SCORES]
        shown = [*best, *(r for r in section.results[MOST_SCORES:] if r.learner == BASELINE)]
        yield Chart(
            "scores",
            section.score_name + spread,
            [partial(_ranking, section._replace(results=shown))],
            (6.4, 0.7 + 0.32 * len(shown)),
            caption=leaders_caption(len(best), len(section.results) - len(shown) + len(best)),
        )
    swept = [result for result in section.document.results if result.dataset == section.data.name]
    if parameters := dict.fromkeys(name for result in swept for name in result.swept):
        panels = [partial(_sweep, section, name, swept) for name in parameters]
        yield Chart("sweep", f"{section.score_name} over the sweep{spread}", panels, (6.4, 3.4))


def verdicts(submissions: list[Submission]) -> Chart:
    def draw(axes: Axes) -> None:
        tally = Counter(submission.verdict for submission in submissions)
        axes.bar_label(axes.bar(list(tally), list(tally.values()), color=BLUE))
        axes.yaxis.set_major_locator(MaxNLocator(integer=True))
        axes.set_ylabel("submissions")

    return Chart("verdicts", "Submissions by verdict", [draw])


def _scores(section: Section, results: list[LearnerResult]) -> tuple[Values, Values]:
    """Means, which are NaN for a learner that failed, and standard deviations."""
    spreads = [spread_of(result, section.document.metric) for result in results]
    means = np.array([spread.mean for spread in spreads], dtype=float)
    return means, np.array([spread.std or 0 for spread in spreads], dtype=float)


def _ranking(section: Section, axes: Axes) -> None:
    metric, results = section.document.metric, section.results
    places = range(len(results))
    means, deviations = _scores(section, results)
    axes.errorbar(means, places, xerr=deviations, fmt="o", color=BLUE)
    axes.set_yticks(places, [label(result.learner, 44, 2) for result in results])
    axes.set(ylim=(len(results) - 0.5, -0.5), xlabel=section.score_name)
    axes.grid(axis="y", alpha=0.25)
    for place, result in enumerate(results):
        mean = spread_of(result, metric).mean
        text = notation.score(metric, mean) if result.metrics else result.status
        axes.text(1.02, place, text, transform=axes.get_yaxis_transform(), va="center")
    if is_share(metric):
        axes.xaxis.set_major_formatter(percent_tick)


def _sweep(section: Section, parameter: str, results: list[LearnerResult], axes: Axes) -> None:
    lines: dict[str, list[LearnerResult]] = {}
    for result in results:
        if parameter in result.swept:
            others = [
                f"{name}={value}" for name, value in result.swept.items() if name != parameter
            ]
            lines.setdefault(" ".join([result.sweep_of or "", *others]), []).append(result)
    places = _places([result.swept[parameter] for line in lines.values() for result in line])
    best = sorted(lines, key=lambda name: min(result.rank or inf for result in lines[name]))
    shown = {name: line for name, line in lines.items() if name in best[:MOST_LINES]}
    keys: list[tuple[Artist, str]] = []
    for pen, (name, line) in enumerate(shown.items()):
        line.sort(key=lambda result: places[result.swept[parameter]])
        xs = np.array([places[result.swept[parameter]] for result in line])
        means, deviations = _scores(section, line)
        style = marker(pen) + ("-", "--", ":")[pen % 3]
        keys.append((axes.plot(xs, means, style, color=colour(pen), fillstyle="none")[0], name))
        axes.vlines(xs, means - deviations, means + deviations, color=colour(pen), linewidth=0.8)
        if len(failed := xs[np.isnan(means)]):
            foot = axes.get_xaxis_transform()
            (cross,) = axes.plot(failed, 0 * failed + 0.03, "x", color=colour(pen), transform=foot)
            keys.append((cross, f"{name}: no score"))
    axes.margins(y=0.15)  # room at the foot for the crosses
    ticks = _ticks(places)
    rotation = 45 if len(ticks) > 8 else 0
    axes.set_xticks([places[v] for v in ticks], [label(v, 14) for v in ticks], rotation=rotation)
    axes.set(xlabel=label(parameter), ylabel=section.score_name)
    axes.grid(axis="y", alpha=0.25)
    if is_share(section.document.metric):
        axes.yaxis.set_major_formatter(percent_tick)
    title = f"the best {len(shown)} of {len(lines):,}" if len(shown) < len(lines) else None
    add_legend(axes, keys, title=title, loc="upper left", bbox_to_anchor=(1, 1), fontsize=8)


def _ticks(places: dict[str, float]) -> list[str]:
    """Every value; or, of many, those nearest to evenly spaced marks."""
    if len(places) <= MOST_TICKS:
        return list(places)
    values, at = list(places), np.array(list(places.values()))
    marks = np.linspace(at.min(), at.max(), MOST_TICKS // 2)
    return list(dict.fromkeys(values[np.abs(at - mark).argmin()] for mark in marks))


def _places(typed: list[str]) -> dict[str, float]:
    """Numbers to scale, logarithmic if they span much; other values evenly, as typed."""
    values = list(dict.fromkeys(typed))
    try:
        places = np.array(values, dtype=float)
    except ValueError:
        places = np.array([np.nan])
    if not np.isfinite(places).all():
        places = np.arange(len(values), dtype=float)
    elif 0 < places.min() * LOG_SCALE_RATIO <= places.max():
        places = np.log10(places)
    return dict(zip(values, places.tolist(), strict=True))
