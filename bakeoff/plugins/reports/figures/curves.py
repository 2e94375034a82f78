"""How each learner learned: a panel a learner, so that no curve hides another."""

from collections.abc import Iterator
from functools import partial
from typing import Final, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from bakeoff.core.results.document import LearnerResult
from bakeoff.plugins.reports import series
from bakeoff.plugins.reports.figures.chart import Chart, leaders_caption
from bakeoff.plugins.reports.figures.style import BLUE, GREY, ORANGE, VERMILION, label, percent_tick
from bakeoff.plugins.reports.notation import percent
from bakeoff.plugins.reports.section import MOST_LEARNERS_DRAWN, Section
from bakeoff.plugins.reports.series import Curve, CurveName, Distribution

BAND = (10, 90)  # percentiles over the splits
MOST_MARKED_STEPS = 30
BINS = 30
BORDER = 0.05
_PENS: Final = ((BLUE, "-", "o"), (ORANGE, "--", "x"))

Lines = list[Curve | None]  # one for each pen


class Limits(NamedTuple):
    """What the panels of one chart share: the first and last steps, and the span of the values."""

    first: float
    last: float
    low: float
    high: float


def charts(section: Section) -> Iterator[Chart]:
    def by_epoch(*names: CurveName) -> list[tuple[LearnerResult, Lines]]:
        return [(r, [series.epoch_curve(r, name) for name in names]) for r in section.learners]

    titles = series.CURVE_TITLES
    errors = by_epoch("train_error", "test_error")
    pens = ["training rows", "test rows"] if section.is_tested else ["training rows"]
    yield from _chart(section, "errors", titles["train_error"], "train_error", errors, pens)
    for name in ("updates", "loss"):
        yield from _chart(section, name, titles[name], name, by_epoch(name), [])

    recorded = [(result, series.update_curves(result)) for result in section.learners]
    per_update = [(result, [c.get("current"), c.get("kept")]) for result, c in recorded]
    pens = ["current weights", "kept weights"]
    yield from _chart(
        section, "per-update", series.PER_UPDATE_TITLE, "train_error", per_update, pens
    )

    for quantity, distributions in series.distributions(section.leaders()).items():
        name = series.quantity_name(quantity)
        yield Chart(
            "updates-histogram" if quantity == "updates" else "error-histogram",
            f"{name} over {section.splits:,} runs",
            [
                partial(_histogram, distribution, name, distributions)
                for distribution in distributions
            ],
            legend=[(_pen(0, "black"), "mean"), (_pen(1, "black"), "median")],
        )


def _chart(
    section: Section,
    name: str,
    title: str,
    kind: CurveName,
    found: list[tuple[LearnerResult, Lines]],
    pens: list[str],
) -> Iterator[Chart]:
    present = [(result, lines) for result, lines in found if any(lines)]
    present, every = present[:MOST_LEARNERS_DRAWN], len(present)
    shared = [
        curve
        for result, lines in present
        for curve in filter(None, lines)
        if not series.needs_own_scale(kind, result, curve)
    ]
    steps = [step for _, lines in present for c in lines if c for step in c.steps[[0, -1]]]
    limits = Limits(min(steps, default=0), max(steps, default=0), *_range(shared))
    step = "update" if name == "per-update" else "epoch"
    panels = [partial(_panel, result, lines, kind, limits, step) for result, lines in present]
    legend: list[tuple[Artist, str]] = [(_pen(place), pen) for place, pen in enumerate(pens)]
    if section.splits > 1:
        title += f" (mean of {section.splits:,} runs)"
        legend.append((Patch(color=GREY, alpha=0.2), "middle 80% of the runs"))
    if panels:
        yield Chart(
            name,
            title[0].lower() + title[1:],
            panels,
            legend=legend,
            caption=leaders_caption(len(panels), every),
        )


def _panel(
    result: LearnerResult,
    lines: Lines,
    kind: CurveName,
    limits: Limits,
    step: str,
    axes: Axes,
) -> None:
    status = "" if result.status == "ok" else f" ({result.status})"
    axes.set(title=label(result.learner + status, 34), xlabel=step)
    axes.xaxis.set_major_locator(_whole_numbers())
    axes.grid(axis="y", alpha=0.25)
    is_alone = any(series.needs_own_scale(kind, result, curve) for curve in filter(None, lines))
    if is_alone and kind == "loss":
        _exponents(next(filter(None, lines)), axes)
        return
    for curve, (colour, dashes, mark) in zip(lines, _PENS, strict=False):
        if curve:
            marker = mark if len(curve.steps) <= MOST_MARKED_STEPS else ""
            axes.plot(curve.steps, curve.mean, color=colour, ls=dashes, marker=marker, ms=4)
            if len(curve.runs) > 1:
                axes.fill_between(curve.steps, *_band(curve), color=colour, alpha=0.18, lw=0)
    low, high = _range([*filter(None, lines)]) if is_alone else (limits.low, limits.high)
    axes.set(xlim=_with_border(limits.first, limits.last), ylim=_with_border(low, high))
    if (train := lines[0]) and train.steps[0] == 0 and train.mean[0] > high:
        axes.set_xlabel(f"{step} ({percent(train.mean[0])} wrong at 0)")
    axes.set_ylabel("rows wrong" if kind == "train_error" else kind)
    if kind == "train_error":
        axes.yaxis.set_major_formatter(percent_tick)
    elif kind == "updates":
        axes.yaxis.set_major_locator(_whole_numbers())


def _range(curves: list[Curve]) -> tuple[float, float]:
    """That takes in the curves and their bands."""
    if not curves:
        return 0, 1
    lines = [(curve.steps, values) for curve in curves for values in (curve.mean, *_band(curve))]
    low, high = series.fitted_range(*map(np.concatenate, zip(*lines, strict=True)))
    return (low, high) if low < high else (0, 1)


def _with_border(low: float, high: float) -> tuple[float, float]:
    return low - (high - low) * BORDER, high + (high - low) * BORDER


def _exponents(curve: Curve, axes: Axes) -> None:
    """matplotlib's own log scale overflows on a loss near the largest float."""
    exponents = np.log10(np.where(curve.mean > 0, curve.mean, np.nan))
    axes.plot(curve.steps, exponents, color=VERMILION, marker="o", ms=3)
    axes.set_ylim(np.floor(np.nanmin(exponents) - 0.1), np.ceil(np.nanmax(exponents) + 0.1))
    axes.yaxis.set_major_locator(_whole_numbers())
    axes.yaxis.set_major_formatter("1e{x:.0f}")
    axes.set_ylabel("loss (log scale)")


def _whole_numbers() -> MaxNLocator:
    return MaxNLocator(6, steps=[1, 2, 5, 10], integer=True, min_n_ticks=1)


def _band(curve: Curve) -> series.Values:
    band: series.Values = np.percentile(curve.runs, BAND, axis=0)
    return band


def _pen(place: int, colour: str | None = None) -> Line2D:
    return Line2D([], [], color=colour or _PENS[place][0], linestyle=_PENS[place][1])


def _histogram(
    distribution: Distribution, name: str, beside: list[Distribution], axes: Axes
) -> None:
    axes.stairs(*distribution.histogram(BINS), fill=True, color=BLUE, alpha=0.75)
    axes.axvline(distribution.values.mean(), color="black", linewidth=1)
    axes.axvline(float(np.median(distribution.values)), color="black", linewidth=1, linestyle="--")
    axes.set(title=label(distribution.learner, 34), xlabel=name, ylabel="runs")
    if name == "updates":
        axes.xaxis.set_major_locator(_whole_numbers())
    else:
        axes.update_datalim([(end, 0) for other in beside for end in (0, other.values.max())])
        axes.autoscale_view()
        axes.xaxis.set_major_formatter(percent_tick)
