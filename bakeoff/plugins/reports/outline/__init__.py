"""What a report says, and in which order, for each kind of document."""

from collections.abc import Iterator

from msgspec.structs import asdict

from bakeoff.core.results.document import Document
from bakeoff.plugins.reports.blocks import Block, Command, Heading, Paragraph, Plots, Table
from bakeoff.plugins.reports.outline import data, details, grades, models, ranking
from bakeoff.plugins.reports.study import Study, studies


def outline(document: Document, *, detailed: bool) -> Iterator[Block]:
    """`detailed` adds every metric, pairwise test and confusion matrix, and the settings."""
    if document.kind == "grade":
        yield from grades.sheet(document)
    else:
        for study in studies(document):
            yield from _section(study, detailed)
    if document.overall:
        yield from ranking.overall(document.overall)
        yield Plots(document.overall)
        if detailed:
            yield from details.overall_pairs(document.overall)
    if document.notes:
        yield Heading("Notes")
        yield from (Paragraph(note, "note") for note in document.notes)
    if document.command:
        yield Heading("Repeat this run")
        yield Command(document.command)
    if detailed:
        yield from _provenance(document)


def summary(document: Document) -> Iterator[Block]:
    """The main table and the verdict, and no more."""
    if not document.results:
        yield from outline(document, detailed=False)
        return
    for study in studies(document):
        yield data.headline(study)
        yield from ranking.standings(study)
    if document.overall:
        yield from ranking.overall(document.overall)


def title(document: Document) -> str:
    names = [study.name for study in document.datasets]
    subject = ", ".join(names) if len(names) <= 3 else f"{len(names)} datasets"
    return f"bakeoff {document.kind}" + (f": {subject}" if subject else "")


def _section(study: Study, detailed: bool) -> Iterator[Block]:
    yield data.headline(study)
    if study.document.kind == "inspect":
        yield from data.inspection(study.data)
        yield Plots(study)
        return
    yield from data.choices(study.data)
    yield from ranking.standings(study)
    if study.data.separability:
        yield Paragraph(study.data.separability)
    yield from ranking.repeats(study)
    if study.document.kind == "train":
        yield from models.trained(study)
    else:
        yield from models.boundaries(study)
    yield Plots(study)
    yield from models.traces(study)
    if detailed:
        yield from details.short_curves(study)
        yield from details.metrics(study)
        yield from details.pairs(study)
        yield from details.confusions(study)


def _provenance(document: Document) -> Iterator[Block]:
    yield Heading("Settings and versions")
    settings = [
        f"{name.replace('_', '-')}: {' '.join(value) if isinstance(value, tuple) else value}"
        for name, value in asdict(document.settings).items()
        if value not in (None, ()) and value is not False
    ]
    yield Paragraph("; ".join(settings) + ".")
    yield Paragraph(", ".join(" ".join(pair) for pair in document.versions.items()) + ".")
    if document.datasets:
        hashes = [[each.name, each.sha256] for each in document.datasets]
        yield Table(["dataset", "SHA-256"], hashes)
