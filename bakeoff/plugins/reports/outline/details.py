"""The tables behind the verdict, for the formats that have room for them."""

from collections.abc import Iterator
from functools import partial
from math import isfinite

from bakeoff.core.results.document import Comparison, Overall, OverallPair
from bakeoff.core.stats.metrics import TITLES
from bakeoff.plugins.reports import notation, series
from bakeoff.plugins.reports.blocks import Block, Heading, Paragraph, TextTable
from bakeoff.plugins.reports.section import Section, confusion_of, spread_of

_OUTCOME = ["p", "adjusted p", "better"]
MOST_CLASSES_TABULATED = 30
MISTAKES_LISTED = 20


def short_curves(section: Section) -> Iterator[Block]:
    """The numbers of one short run, an epoch a column."""
    if section.splits > 1:
        return
    for name, title in series.CURVE_TITLES.items():
        write = partial(notation.number, digits=3) if name == "loss" else notation.count
        curves = series.counted_curves(section, name)
        epochs = max((len(curve.steps) for _, curve in curves), default=0)
        if 1 < epochs <= series.SHORT_RUN:
            rows = []
            for result, curve in curves:
                cells = [write(value if isfinite(value) else None) for value in curve.mean]
                rows.append([result.learner, *cells, *[""] * (epochs - len(cells))])
            yield Heading(title + (" (training rows)" if name == "train_error" else ""), 2)
            yield TextTable(["learner", *map(str, range(1, epochs + 1))], rows)


def metrics(section: Section) -> Iterator[Block]:
    names = TITLES
    rows = [
        [result.learner, *(notation.score_with_spread(n, spread_of(result, n)) for n in names)]
        for result in section.results
        if result.metrics
    ]
    if rows:
        yield Heading(f"All metrics, on the {section.scored_on} rows", 2)
        yield TextTable(["learner", *names.values()], rows)


def pairs(section: Section) -> Iterator[Block]:
    metric = section.document.metric
    found = [pair for pair in section.document.comparisons if pair.dataset == section.data.name]
    if not found:
        return
    unit = ", in percentage points" if metric in notation.SHARES else ""
    yield Heading("Pairwise comparisons", 2)
    yield Paragraph(
        f"By the {' and the '.join(dict.fromkeys(pair.test for pair in found))}. "
        f"The gap is A minus B in {TITLES[metric]}{unit}. "
        "Holm's method adjusts p for the number of pairs; the interval is not adjusted."
    )
    rows = []
    for pair in found:
        interval = " to ".join(notation.gap(metric, end) for end in pair.interval)
        rows.append([pair.a, pair.b, notation.gap(metric, pair.gap), interval, *_outcome(pair)])
    yield TextTable(["A", "B", "gap", "95% interval", *_OUTCOME], rows, keys=2)


def overall_pairs(across: Overall) -> Iterator[Block]:
    if across.pairs:
        yield Heading("Wilcoxon's signed-rank tests, adjusted by Holm's method", 2)
        rows = [[pair.a, pair.b, *_outcome(pair)] for pair in across.pairs]
        yield TextTable(["A", "B", *_OUTCOME], rows, keys=2)


def confusions(section: Section) -> Iterator[Block]:
    classes = list(section.data.classes)
    for result in section.finished:
        if matrix := confusion_of(result):
            yield Heading(f"Confusion matrix of {result.learner} ({confusion_basis(section)})", 2)
            if len(classes) > MOST_CLASSES_TABULATED:
                yield Paragraph(f"The commonest mistakes among {len(classes)} classes.")
                yield _commonest_mistakes(matrix, classes)
            else:
                named = zip(classes, matrix, strict=True)
                rows = [[name, *map(notation.count, counts)] for name, counts in named]
                yield TextTable(["true \\ predicted", *classes], rows)


def confusion_basis(section: Section) -> str:
    summed = f", summed over {section.splits:,} splits" if section.splits > 1 else ""
    return f"{section.scored_on} rows{summed}"


def _commonest_mistakes(matrix: list[list[int]], classes: list[str]) -> TextTable:
    mistakes = [
        (times, classes[true], classes[predicted])
        for true, counts in enumerate(matrix)
        for predicted, times in enumerate(counts)
        if times and true != predicted
    ]
    commonest = sorted(mistakes, key=lambda mistake: -mistake[0])[:MISTAKES_LISTED]
    rows = [[true, predicted, notation.count(times)] for times, true, predicted in commonest]
    return TextTable(["true", "predicted", "rows"], rows)


def _outcome(pair: Comparison | OverallPair) -> list[str]:
    better = {pair.a: "A", pair.b: "B"}.get(pair.better or "", "cannot tell")
    return [notation.p_value(pair.p), notation.p_value(pair.p_adjusted), better]
