"""The table of learners and the verdict on it."""

from collections.abc import Iterator

import numpy as np

from bakeoff.core.results.document import LearnerResult, Overall
from bakeoff.core.stats.metrics import TITLES
from bakeoff.plugins.reports import notation
from bakeoff.plugins.reports.blocks import Block, Heading, Paragraph, TextTable
from bakeoff.plugins.reports.section import Section, mean_of, spread_of, stop_of, stops_of
from bakeoff.plugins.reports.series import distributions, quantity_name


def standings(section: Section) -> Iterator[Block]:
    rows = [_row(section, result) for result in section.results]
    if rows:
        keys = 2 if "#" in rows[0] else 1
        yield TextTable(list(rows[0]), [list(row.values()) for row in rows], keys)
    if section.splits > 1:
        splits = f"{section.splits:,} {'splits' if section.is_tested else 'runs'}"
        yield Paragraph(f"Means over {splits}; ± is the standard deviation.")
    yield from _remarks(section)
    if verdict := section.document.verdicts.get(section.data.name):
        yield Paragraph(verdict, "verdict")


def repeats(section: Section) -> Iterator[Block]:
    for quantity, found in distributions(section).items():
        write = notation.count if quantity == "updates" else notation.percent
        rows = []
        for learner, values in found:
            centre = [values.mean(), np.median(values), values.std(ddof=1)]
            rows.append([learner, *map(write, [*centre, values.min(), values.max()])])
        yield Heading(f"{quantity_name(quantity).capitalize()} over {section.splits:,} runs", 2)
        yield TextTable(["learner", "mean", "median", "s.d.", "min", "max"], rows)


def overall(across: Overall) -> Iterator[Block]:
    yield Heading("Across the datasets")
    rows = [[learner, f"{rank:.2f}"] for learner, rank in across.mean_ranks.items()]
    yield TextTable(["learner", "mean rank"], rows)
    yield Paragraph(across.verdict, "verdict")


def _row(section: Section, result: LearnerResult) -> dict[str, str]:
    metric = section.document.metric
    row = {"#": notation.count(result.rank)} if section.document.kind == "compare" else {}
    row["learner"] = result.learner
    row[section.score_name] = notation.score_with_spread(metric, spread_of(result, metric))
    if section.data.imbalanced:
        for beside in sorted({"accuracy", "balanced_accuracy"} - {metric}):
            row[TITLES[beside]] = notation.percent(spread_of(result, beside).mean)
    error = mean_of(result, "train_error") if result.status == "ok" else None
    return row | {
        "train error": notation.percent(error),
        "epochs": notation.count(mean_of(result, "epochs")),
        "updates": notation.count(mean_of(result, "updates")),
        "stop": stop_of(result),
        "time": notation.duration(mean_of(result, "seconds")),
    }


def _remarks(section: Section) -> Iterator[Block]:
    authors: dict[str, list[str]] = {}
    for result in section.results:
        if result.reason:
            yield Paragraph(f"{result.learner}: {' '.join(result.reason.split())}", "problem")
        notes = list(result.notes)
        if len(stops := stops_of(result)) > 1:
            tally = ", ".join(f"{stop} on {times:,}" for stop, times in stops.items())
            notes.append(f"mixed stops ({tally})")
        for note in notes:
            authors.setdefault(note, []).append(result.learner)
    for note, learners in authors.items():
        yield Paragraph(f"{', '.join(learners)}: {note}", "note")
