"""What a report says, and in which order, for each kind of document."""

from collections.abc import Iterator

from msgspec.structs import asdict

from bakeoff.core.results.document import Document
from bakeoff.plugins.reports.blocks import Block, Command, Heading, Paragraph, Plots, TextTable
from bakeoff.plugins.reports.outline import data, details, grades, models, ranking
from bakeoff.plugins.reports.section import Section, sections


def outline(document: Document, *, detailed: bool) -> Iterator[Block]:
    """`detailed` adds every metric, pairwise test and confusion matrix, and the settings."""
    if document.kind == "grade":
        yield from grades.sheet(document)
    else:
        for section in sections(document):
            yield from _of_dataset(section, detailed)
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
    for section in sections(document):
        yield data.headline(section)
        yield from ranking.standings(section)
    if document.overall:
        yield from ranking.overall(document.overall)


def title(document: Document) -> str:
    names = [each.name for each in document.datasets]
    subject = ", ".join(names) if len(names) <= 3 else f"{len(names)} datasets"
    return f"bakeoff {document.kind}" + (f": {subject}" if subject else "")


def _of_dataset(section: Section, detailed: bool) -> Iterator[Block]:
    yield data.headline(section)
    if section.document.kind == "inspect":
        yield from data.inspection(section.data)
        yield Plots(section)
        return
    yield from data.choices(section.data)
    yield from ranking.standings(section)
    if section.data.separability:
        yield Paragraph(section.data.separability)
    yield from ranking.repeats(section)
    if section.document.kind == "train":
        yield from models.trained(section)
    else:
        yield from models.boundaries(section)
    yield Plots(section)
    yield from models.traces(section)
    if detailed:
        yield from details.short_curves(section)
        yield from details.metrics(section)
        yield from details.pairs(section)
        yield from details.confusions(section)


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
        yield TextTable(["dataset", "SHA-256"], hashes)
