"""Which curves and histograms the terminal shows for a dataset."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from bakeoff.plugins.reports import notation, series
from bakeoff.plugins.reports.section import Section
from bakeoff.plugins.reports.series import Curve, CurveName, Distribution
from bakeoff.plugins.reports.terminal.canvas import BREAK_ROWS, Axis
from bakeoff.plugins.reports.terminal.panels import Panel, panel_rows
from bakeoff.plugins.reports.terminal.scatter import scatter_lines
from bakeoff.plugins.reports.terminal.screen import Screen

MOST_LEARNERS = 9
MOST_DATASETS = 3
BINS = 18
TALL, LOW = 8, 5  # rows of a plot of errors, and of any other

Writer = Callable[[float], str]


def plot_lines(section: Section, screen: Screen) -> Iterator[str]:
    if len(section.document.datasets) > MOST_DATASETS:
        return
    if section.document.kind == "inspect":
        yield from scatter_lines(section.data, screen)
        return
    with_curves = [
        r
        for r in section.learners
        if any(series.epoch_curve(r, name) for name in series.CURVE_TITLES)
    ]
    shown = section._replace(results=with_curves).leaders(MOST_LEARNERS)
    rows = {title: panels for title, panels in _rows(shown) if panels}
    for place, (title, panels) in enumerate(rows.items()):
        if place:
            yield ""
        yield from panel_rows(title, panels, max(map(len, rows.values())), screen)
    if len(with_curves) > MOST_LEARNERS:
        yield from screen.prose(f"These are the first {MOST_LEARNERS} of {len(with_curves):,}.")


def _rows(section: Section) -> Iterator[tuple[str, list[Panel]]]:
    for quantity, distributions in series.distributions(section).items():
        write = notation.count if quantity == "updates" else notation.percent
        title = f"Number of runs by {series.quantity_name(quantity)}"
        varied = [distribution for distribution in distributions if np.ptp(distribution.values)]
        # Errors share a range. Counts of updates differ too much between learners for that.
        yield (
            title,
            [_histogram(s, [s] if quantity == "updates" else varied, write) for s in varied],
        )
    mean = [f"mean of {section.splits:,} runs"] if section.splits > 1 else []
    for name, title in series.CURVE_TITLES.items():
        if name != "train_error" and section.data.own and section.splits > 1:
            continue  # here the reader wants a winner, and the figures have the rest
        basis = ", ".join(["training rows"] * (name == "train_error") + mean)
        yield (f"{title} ({basis})" if basis else title), _epoch_panels(section, name)
    per_update = [
        (f"{result.learner}, {name} weights", curve)
        for result in section.learners
        for name, curve in series.update_curves(result).items()
    ]
    shared = [curve for _, curve in per_update]
    yield (
        series.PER_UPDATE_TITLE + "".join(f" ({text})" for text in mean),
        [_curve(name, curve, shared, notation.percent, TALL) for name, curve in per_update],
    )


def _epoch_panels(section: Section, name: CurveName) -> list[Panel]:
    write: Writer = partial(notation.number, digits=3) if name == "loss" else notation.count
    if name == "train_error" and section.splits > 1:
        write = notation.percent
    height = TALL if name == "train_error" else LOW
    curves = series.counted_curves(section, name)
    shared = [curve for result, curve in curves if not series.needs_own_scale(name, result, curve)]
    panels = []
    for result, curve in curves:
        is_alone = series.needs_own_scale(name, result, curve)
        panel = _curve(result.learner, curve, [curve] if is_alone else shared, write, height)
        if is_alone and name == "loss":
            panels.append(_on_log_scale(panel, write))
            continue
        panel = panel._replace(x=_steps_axis([each for _, each in curves]))
        if is_alone:
            panel = panel._replace(caption=f"{write(curve.mean[0])} each epoch")
        elif section.splits == 1 and name != "loss" and curve.steps[-1] <= series.SHORT_RUN:
            panel = panel._replace(caption=" ".join(map(write, curve.mean[curve.steps > 0])))
        panels.append(panel)
    return panels


def _curve(name: str, curve: Curve, scale: list[Curve], write: Writer, height: int) -> Panel:
    values = np.concatenate([each.mean for each in scale])
    low, high = series.fitted_range(np.concatenate([each.steps for each in scale]), values)
    y = Axis(low, high, write(low), write(high) if high > low else "")
    if (start := np.nanmax(values)) > high:
        # The start is drawn at the top, and `high` in the middle of the row below the break.
        top = low + (high - low) * height / (height - BREAK_ROWS - 0.5)
        y = Axis(low, top, y.low_label, write(start), y.high_label)
    ys = np.where(curve.mean > high, y.high, curve.mean)
    caption = f"ends at {write(curve.mean[np.isfinite(curve.mean)][-1])}"
    return Panel(name, curve.steps, ys, _steps_axis(scale), y, caption, "cyan", height)


def _steps_axis(curves: list[Curve]) -> Axis:
    first, last = min(c.steps[0] for c in curves), max(c.steps[-1] for c in curves)
    return Axis(first, last, notation.count(first), notation.count(last))


def _on_log_scale(panel: Panel, write: Writer) -> Panel:
    positive = np.where(panel.ys > 0, panel.ys, np.nan)
    low, high = np.nanmin(positive), np.nanmax(positive)
    y = Axis(np.log10(low), np.log10(high), write(low), write(high))
    return panel._replace(ys=np.log10(positive), y=y, caption="log scale", colour="red")


def _histogram(distribution: Distribution, scale: list[Distribution], write: Writer) -> Panel:
    counts, edges = distribution.histogram(BINS)
    every = np.concatenate([each.values for each in scale])
    # A pen stroke up each column of dots fills the bars.
    columns = np.linspace(edges[0], edges[-1], 200, endpoint=False)
    heights = counts[np.searchsorted(edges, columns, side="right") - 1]
    strokes = np.column_stack([0 * columns, heights, np.nan * columns])
    strokes[heights == 0] = np.nan
    low, high = min(every.min(), edges[0]), max(every.max(), edges[-1])
    x = Axis(low, high, write(every.min()), write(every.max()))
    y = Axis(0, int(counts.max()), "0", notation.count(int(counts.max())))
    return Panel(distribution.learner, columns.repeat(3), strokes.ravel(), x, y, "", "cyan", LOW)
