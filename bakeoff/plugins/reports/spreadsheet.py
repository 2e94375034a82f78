"""The CSV report: one table, at full precision."""

import csv
import io
from collections.abc import Iterator, Sequence
from typing import get_args

from bakeoff.core.results.document import Document
from bakeoff.core.stats.metrics import TITLES
from bakeoff.plugins.reports import gradebook
from bakeoff.plugins.reports.outline.models import trace_header, traces_of
from bakeoff.plugins.reports.section import (
    Quantity,
    Section,
    mean_of,
    positive_of,
    sections,
    spread_of,
    stop_of,
)
from bakeoff.plugins.reports.text import printable, spreadsheet_safe

Rows = Iterator[Sequence[object]]


def render(document: Document) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [spreadsheet_safe(printable(cell)) if isinstance(cell, str) else cell for cell in row]
        for row in _table(document)
    )
    return text.getvalue()


def _table(document: Document) -> Rows:
    every = sections(document)
    if document.kind == "grade":
        return gradebook.rows(document)
    if document.kind == "inspect":
        return _columns(document)
    if document.kind == "train" and traces_of(every[0]):
        return _trace(every[0])
    return _results(document)


def _results(document: Document) -> Rows:
    quantities = get_args(Quantity)
    names = list(dict.fromkeys([*TITLES, document.metric]))
    header = [
        *("dataset", "learner", "status", "rank", "scored_on", "splits"),
        *(heading for name in names for heading in (name, f"{name}_std")),
        *(*quantities, "stop", "reason"),
        *("positive", "expected", "expected_low", "expected_high"),
    ]
    yield header
    for section in sections(document):
        best = document.best.get(section.data.name)
        for result in section.results:
            spreads = [spread_of(result, name) for name in names]
            has_won = best and best.learner == result.learner
            yield [
                *(result.dataset, result.learner, result.status, result.rank),
                *(section.scored_on, len(result.runs)),
                *(value for spread in spreads for value in (spread.mean, spread.std)),
                *(mean_of(result, quantity) for quantity in quantities),
                *(stop_of(result), result.reason, positive_of(section.data)),
                *((best.expected, *best.interval) if best and has_won else [None] * 3),
            ]
    for name, reason in document.unread.items():
        cells = {"dataset": name, "status": "unread", "reason": reason}
        yield [cells.get(heading) for heading in header]


def _trace(section: Section) -> Rows:
    yield trace_header(section.data)
    for trace in traces_of(section).values():
        for entry in trace:
            yield [entry.epoch, entry.row, entry.score, entry.label, entry.bias, *entry.weights]


def _columns(document: Document) -> Rows:
    yield ["dataset", "column", "role", "missing", "minimum", "mean", "maximum", "values"]
    for data in document.datasets:
        for column in data.columns:
            numbers = [column.missing, column.minimum, column.mean, column.maximum]
            yield [data.name, column.name, "feature", *numbers, "; ".join(column.categories or [])]
        yield [data.name, data.target, "label", *[None] * 4, "; ".join(data.classes)]
        for name, reason in data.dropped.items():
            yield [data.name, name, f"dropped: {reason}", *[None] * 5]
