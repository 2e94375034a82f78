"""The tables behind the verdict, for the formats that have room for them."""

from collections.abc import Iterator
from functools import partial
from math import isfinite

from bakeoff.core.results.document import Comparison, Overall, OverallPair
from bakeoff.core.stats.metrics import TITLES
from bakeoff.plugins.reports import notation, series
from bakeoff.plugins.reports.blocks import Block, Heading, Paragraph, Table
from bakeoff.plugins.reports.study import Study, confusion_of, spread_of

_OUTCOME = ["p", "adjusted p", "better"]
MOST_CLASSES_TABULATED = 30
MISTAKES_LISTED = 20


def short_curves(study: Study) -> Iterator[Block]:
    """The numbers of one short run, an epoch a column."""
    if study.splits > 1:
        return
    for name, title in series.CURVE_TITLES.items():
        write = partial(notation.number, digits=3) if name == "loss" else notation.count
        curves = series.counted_curves(study, name)
        epochs = max((len(curve.steps) for _, curve in curves), default=0)
        if 1 < epochs <= series.SHORT_RUN:
            rows = []
            for result, curve in curves:
                cells = [write(value if isfinite(value) else None) for value in curve.mean]
                rows.append([result.learner, *cells, *[""] * (epochs - len(cells))])
            yield Heading(title + (" (training rows)" if name == "train_error" else ""), 2)
            yield Table(["learner", *map(str, range(1, epochs + 1))], rows)


def metrics(study: Study) -> Iterator[Block]:
    names = TITLES
    rows = [
        [result.learner, *(notation.score_with_spread(n, spread_of(result, n)) for n in names)]
        for result in study.results
        if result.metrics
    ]
    if rows:
        yield Heading(f"All metrics, on the {study.scored_on} rows", 2)
        yield Table(["learner", *names.values()], rows)


def pairs(study: Study) -> Iterator[Block]:
    metric = study.document.metric
    found = [pair for pair in study.document.comparisons if pair.dataset == study.data.name]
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
    yield Table(["A", "B", "gap", "95% interval", *_OUTCOME], rows, keys=2)


def overall_pairs(across: Overall) -> Iterator[Block]:
    if across.pairs:
        yield Heading("Wilcoxon's signed-rank tests, adjusted by Holm's method", 2)
        rows = [[pair.a, pair.b, *_outcome(pair)] for pair in across.pairs]
        yield Table(["A", "B", *_OUTCOME], rows, keys=2)


def confusions(study: Study) -> Iterator[Block]:
    classes = list(study.data.classes)
    for result in study.finished:
        if matrix := confusion_of(result):
            yield Heading(f"Confusion matrix of {result.learner} ({confusion_basis(study)})", 2)
            if len(classes) > MOST_CLASSES_TABULATED:
                yield Paragraph(f"The commonest mistakes among {len(classes)} classes.")
                yield _commonest_mistakes(matrix, classes)
            else:
                named = zip(classes, matrix, strict=True)
                rows = [[name, *map(notation.count, counts)] for name, counts in named]
                yield Table(["true \\ predicted", *classes], rows)


def confusion_basis(study: Study) -> str:
    summed = f", summed over {study.splits:,} splits" if study.splits > 1 else ""
    return f"{study.scored_on} rows{summed}"


def _commonest_mistakes(matrix: list[list[int]], classes: list[str]) -> Table:
    mistakes = [
        (times, classes[true], classes[predicted])
        for true, counts in enumerate(matrix)
        for predicted, times in enumerate(counts)
        if times and true != predicted
    ]
    commonest = sorted(mistakes, key=lambda mistake: -mistake[0])[:MISTAKES_LISTED]
    rows = [[true, predicted, notation.count(times)] for times, true, predicted in commonest]
    return Table(["true", "predicted", "rows"], rows)


def _outcome(pair: Comparison | OverallPair) -> list[str]:
    better = {pair.a: "A", pair.b: "B"}.get(pair.better or "", "cannot tell")
    return [notation.p_value(pair.p), notation.p_value(pair.p_adjusted), better]
