"""The tables behind the verdict, for the formats that have room for them."""

from collections.abc import Iterator
from functools import partial
from math import isfinite
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from bakeoff.core.results.document import Comparison, Overall, OverallPair
from bakeoff.core.stats.metrics import is_share, title
from bakeoff.plugins.reports import notation, series
from bakeoff.plugins.reports.blocks import Block, Heading, Paragraph, TextTable
from bakeoff.plugins.reports.outline.ranking import metric_heading
from bakeoff.plugins.reports.section import Section, confusion_of, metrics_of, spread_of

_OUTCOME = ["p", "adjusted p", "better"]
METRICS_A_TABLE = 5
MOST_PAIRS = 66  # of twelve learners
MOST_CLASSES_TABULATED = 30
MISTAKES_LISTED = 20

Pair = TypeVar("Pair", Comparison, OverallPair)


def tables(section: Section) -> Iterator[Block]:
    yield from _short_curves(section)
    yield from _metrics(section)
    yield from _pairs(section)
    yield from _confusions(section.leaders())


def overall_pairs(across: Overall) -> Iterator[Block]:
    if across.pairs:
        yield Heading("Wilcoxon's signed-rank tests, adjusted by Holm's method", 2)
        shown = _readable(across.pairs, list(across.mean_ranks))
        yield TextTable(["A", "B", *_OUTCOME], [[p.a, p.b, *_outcome(p)] for p in shown], keys=2)
        yield from _pairs_left_out(len(shown), len(across.pairs))


def confusion_basis(section: Section) -> str:
    summed = f", summed over {section.splits:,} splits" if section.splits > 1 else ""
    return f"{section.scored_on} rows{summed}"


def _short_curves(section: Section) -> Iterator[Block]:
    """The numbers of one short run, an epoch a column."""
    if section.splits > 1:
        return
    for name, heading in series.CURVE_TITLES.items():
        write = partial(notation.number, digits=3) if name == "loss" else notation.count
        curves = series.counted_curves(section, name)
        epochs = sorted({int(step) for _, curve in curves for step in curve.steps})
        if epochs and epochs[-1] <= series.SHORT_RUN:
            rows = []
            for result, curve in curves:
                values = zip(curve.steps, curve.mean, strict=True)
                cells = {step: write(value if isfinite(value) else None) for step, value in values}
                rows.append([result.learner, *(cells.get(epoch, "") for epoch in epochs)])
            yield Heading(heading + (" (training rows)" if name == "train_error" else ""), 2)
            yield TextTable(["learner", *(str(epoch or "untrained") for epoch in epochs)], rows)


def _metrics(section: Section) -> Iterator[Block]:
    every = metrics_of(section.results)
    scored = [result for result in section.results if result.metrics]
    if every:
        yield Heading(f"All metrics, on the {section.scored_on} rows", 2)
    for start in range(0, len(every), METRICS_A_TABLE):
        names = every[start : start + METRICS_A_TABLE]
        rows = [
            [result.learner, *(notation.score_with_spread(n, spread_of(result, n)) for n in names)]
            for result in scored
        ]
        yield TextTable(["learner", *(metric_heading(section, name) for name in names)], rows)
    if every and len(section.data.classes) > 2:
        yield Paragraph("Precision, recall and F1 are means over the classes.", "note")


def _pairs(section: Section) -> Iterator[Block]:
    metric = section.document.metric
    found = [pair for pair in section.document.comparisons if pair.dataset == section.data.name]
    if not found:
        return
    unit = ", in percentage points" if is_share(metric) else ""
    yield Heading("Pairwise comparisons", 2)
    yield Paragraph(
        f"By the {' and the '.join(dict.fromkeys(pair.test for pair in found))}. "
        f"The gap is A minus B in {title(metric)}{unit}. "
        "Holm's method adjusts p for the number of pairs; the interval is not adjusted."
    )
    rows = []
    for pair in _readable(found, [result.learner for result in section.results]):
        interval = " to ".join(notation.gap(metric, end) for end in pair.interval)
        rows.append([pair.a, pair.b, notation.gap(metric, pair.gap), interval, *_outcome(pair)])
    yield TextTable(["A", "B", "gap", "95% interval", *_OUTCOME], rows, keys=2)
    yield from _pairs_left_out(len(rows), len(found))


def _readable(pairs: list[Pair], ranking: list[str]) -> list[Pair]:
    """The leader's pairs first; of many, those alone."""
    places = {learner: place for place, learner in enumerate(ranking)}
    shown = pairs if len(pairs) <= MOST_PAIRS else [p for p in pairs if ranking[0] in (p.a, p.b)]
    return sorted(shown, key=lambda pair: sorted([places[pair.a], places[pair.b]]))


def _pairs_left_out(shown: int, every: int) -> Iterator[Block]:
    if shown < every:
        yield Paragraph(f"These are the leader's pairs; the JSON has all {every:,}.", "note")


def _confusions(section: Section) -> Iterator[Block]:
    classes = list(section.data.classes)
    for result in section.finished:
        if (matrix := confusion_of(result)) is not None:
            yield Heading(f"Confusion matrix of {result.learner} ({confusion_basis(section)})", 2)
            if len(classes) > MOST_CLASSES_TABULATED:
                yield Paragraph(f"The commonest mistakes among {len(classes):,} classes.")
                yield _commonest_mistakes(matrix, classes)
            else:
                named = zip(classes, matrix.tolist(), strict=True)
                rows = [[name, *map(notation.count, counts)] for name, counts in named]
                yield TextTable(["true \\ predicted", *classes], rows)


def _commonest_mistakes(matrix: NDArray[np.int64], classes: list[str]) -> TextTable:
    mistakes = matrix - np.diag(matrix.diagonal())
    places = np.argwhere(mistakes)
    commonest = places[np.argsort(-mistakes[mistakes > 0], kind="stable")[:MISTAKES_LISTED]]
    rows = [[classes[true], classes[said], f"{mistakes[true, said]:,}"] for true, said in commonest]
    return TextTable(["true", "predicted", "rows"], rows)


def _outcome(pair: Comparison | OverallPair) -> list[str]:
    better = {pair.a: "A", pair.b: "B"}.get(pair.better or "", "cannot tell")
    return [notation.p_value(pair.p), notation.p_value(pair.p_adjusted), better]
