"""The figures: each as a file, all in a PDF, or the main ones on one sheet."""

import io
import re
from collections.abc import Iterator

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from msgspec.structs import replace

from bakeoff.core.contract.errors import InputError
from bakeoff.core.results.document import Document, Overall
from bakeoff.plugins.reports.figures import (
    confusion,
    curves,
    diagnostics,
    importance,
    ranks,
    regions,
    scores,
)
from bakeoff.plugins.reports.figures.chart import Chart, sheet
from bakeoff.plugins.reports.figures.style import house_style
from bakeoff.plugins.reports.section import MOST_DATASETS_IN_FULL, Section, is_large_study, sections

_MAIN_CHARTS = {
    "scores",
    "importance",
    "sweep",
    "errors",
    "loss",
    "regions",
    "updates-histogram",
    "error-histogram",
}
_MAIN_OF_SEVERAL_DATASETS = {"scores", "ranks"}


def figure_files(document: Document) -> dict[str, bytes]:
    """File name -> PNG."""
    return {f"{stem}.png": image([chart], "png") for stem, chart in _charts(document).items()}


def overview(document: Document) -> Figure:
    with house_style():
        return sheet(_main_charts(document))


def png(document: Document) -> bytes:
    return image(_main_charts(document), "png")


def svg(document: Document) -> bytes:
    return image(_main_charts(document), "svg")


def pdf(document: Document) -> bytes:
    file = io.BytesIO()
    with house_style(), PdfPages(file, metadata={"CreationDate": None}) as pages:
        for chart in _charts(document).values():
            sheet([chart]).savefig(pages, format="pdf")
    return file.getvalue()


def image(charts: list[Chart], extension: str) -> bytes:
    file = io.BytesIO()
    with house_style():
        sheet(charts).savefig(file, format=extension, metadata={"Date": None})
    return file.getvalue()


def charts_of(subject: Section | Overall) -> Iterator[Chart]:
    if isinstance(subject, Overall):
        yield from ranks.charts(subject)
        return
    for module in (scores, importance, curves, diagnostics, regions, confusion):
        for chart in module.charts(subject):
            yield chart._replace(title=f"{subject.data.name}: {chart.title}")


def _charts(document: Document) -> dict[str, Chart]:
    """Every chart, by a file name that is safe and its own on any system."""
    if document.kind == "grade":
        return {"verdicts": scores.verdicts(document.submissions)}
    charts = (
        {chart.name: chart for chart in charts_of(document.overall)} if document.overall else {}
    )
    for place, section in enumerate(sections(document), 1):
        name = re.sub(r"[^A-Za-z0-9]+", "-", section.data.name)[-40:].strip("-") or "data"
        prefix = f"{place}-{name}-" if len(document.datasets) > 1 else ""
        charts |= {prefix + chart.name: chart for chart in charts_of(section)}
    if not charts:
        raise InputError("this result holds nothing to draw as a figure")
    return charts


def _main_charts(document: Document) -> list[Chart]:
    if is_large_study(document):
        ranked = list(charts_of(document.overall)) if document.overall else []
        first = document.datasets[:MOST_DATASETS_IN_FULL]
        return ranked or _main_charts(replace(document, datasets=first))
    every = list(_charts(document).values())
    main = _MAIN_OF_SEVERAL_DATASETS if len(document.datasets) > 1 else _MAIN_CHARTS
    # One learner's loss compares it with nothing.
    compared = [chart for chart in every if chart.name != "loss" or len(chart.panels) > 1]
    return [chart for chart in compared if chart.name in main] or every
