"""The table of learners, and the remarks on it."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from bakeoff.core.contract.errors import counted
from bakeoff.core.results.document import LearnerResult
from bakeoff.core.stats import metrics
from bakeoff.plugins.reports import notation
from bakeoff.plugins.reports.blocks import Block, Heading, Paragraph, TextTable
from bakeoff.plugins.reports.outline.notes import attributed, capped
from bakeoff.plugins.reports.section import (
    Section,
    mean_of,
    positive_of,
    spread_of,
    stop_of,
    stops_of,
)
from bakeoff.plugins.reports.series import distributions, quantity_name

OF_ONE_CLASS = ("precision", "recall", "f1", "average_precision")
BALANCED = "Trained as if the classes were of one size; --balance off undoes this."


def standings(section: Section) -> Iterator[Block]:
    if rows := [_row(section, result) for result in section.results]:
        # One run is checked against a textbook. Over many splits the scores matter most.
        optional = ("updates", "epochs", "stop", "train error") if section.splits > 1 else ("time",)
        cells = [list(row.values()) for row in rows]
        yield TextTable(list(rows[0]), cells, 2 if "#" in rows[0] else 1, optional)
    if section.splits > 1:
        splits = f"{section.splits:,} {'splits' if section.is_tested else 'runs'}"
        yield Paragraph(f"Means over {splits}; ± is the standard deviation.")
    if section.document.metric == "log_loss":
        yield Paragraph("A lower log loss is better.")
    yield from _remarks(section)
    if len(section.document.datasets) == 1 and section.results:
        yield from capped(section.document.notes)
    if section.data.balanced:
        yield Paragraph(BALANCED, "note")


def metric_heading(section: Section, metric: str) -> str:
    positive = positive_of(section.data) if metric in OF_ONE_CLASS else None
    return metrics.title(metric) + (f" of {notation.class_name(positive)}" if positive else "")


def tuning(section: Section) -> Iterator[Block]:
    rows = []
    for result in section.results:
        if result.chosen:
            (settings, times), *others = Counter(result.chosen).most_common()
            splits = f"{times:,} of {sum(result.chosen.values()):,}"
            rest = counted(len(others), "other setting") if others else "never changed"
            rows.append([result.learner, settings or "its defaults", splits, rest])
    if rows and section.splits == 1:
        yield Heading("What --tune chose", 2)
        yield TextTable(["learner", "choice"], [row[:2] for row in rows], keys=2)
    elif rows:
        yield Heading("What --tune chose, within each training set", 2)
        yield TextTable(["learner", "commonest choice", "splits", "otherwise"], rows)


def repeats(section: Section) -> Iterator[Block]:
    for quantity, found in distributions(section).items():
        write = notation.count if quantity == "updates" else notation.percent
        rows = []
        for learner, values in found:
            centre = [values.mean(), np.median(values), values.std(ddof=1)]
            rows.append([learner, *map(write, [*centre, values.min(), values.max()])])
        yield Heading(f"{quantity_name(quantity).capitalize()} over {section.splits:,} runs", 2)
        yield TextTable(["learner", "mean", "median", "s.d.", "min", "max"], rows)


def _row(section: Section, result: LearnerResult) -> dict[str, str]:
    metric = section.document.metric
    row = {"#": notation.count(result.rank)} if section.document.kind == "compare" else {}
    row["learner"] = result.learner
    heading = f"{section.scored_on} {metric_heading(section, metric)}"
    row[heading] = notation.score_with_spread(metric, spread_of(result, metric))
    if section.data.imbalanced:
        for beside in sorted({"accuracy", "balanced_accuracy"} - {metric}):
            row[metrics.title(beside)] = notation.percent(spread_of(result, beside).mean)
    error = mean_of(result, "train_error") if result.status == "ok" else None
    return row | {
        "train error": notation.percent(error),
        "epochs": notation.count(mean_of(result, "epochs")),
        "updates": notation.count(mean_of(result, "updates")),
        "stop": stop_of(result),
        "time": notation.duration(mean_of(result, "seconds")),
    }


def _remarks(section: Section) -> Iterator[Block]:
    yield from attributed(((r.learner, r.reason) for r in section.results if r.reason), "problem")
    notes = []
    for result in section.results:
        notes += [(result.learner, note) for note in result.notes]
        if len(stops := stops_of(result)) > 1:
            tally = ", ".join(f"{stop} on {times:,}" for stop, times in stops.items())
            notes.append((result.learner, f"mixed stops ({tally})"))
    yield from attributed(notes)
