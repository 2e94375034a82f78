"""What a report says, and in which order, for each kind of document."""

from collections.abc import Iterator

from msgspec.structs import asdict

from bakeoff.core.results.document import Document
from bakeoff.plugins.reports.blocks import Block, Command, Heading, Paragraph, Plots, TextTable
from bakeoff.plugins.reports.outline import across, data, details, grades, models, ranking, verdict
from bakeoff.plugins.reports.section import Section, is_large_study, sections


def outline(document: Document, *, detailed: bool) -> Iterator[Block]:
    """`detailed` is for a page, which is read from its top. A terminal shows what came last."""
    if document.kind == "compare" and detailed:
        yield from _page(document)
    elif document.kind == "compare" and any(each.own for each in document.datasets):
        yield from _verdict_last(document)
    else:
        yield from _in_order_of_work(document, detailed)
    if detailed:
        yield from _provenance(document)


def summary(document: Document) -> Iterator[Block]:
    """The main table and the verdict, and no more."""
    if not document.results:
        yield from outline(document, detailed=False)
        return
    for section in _shown_in_full(document):
        yield data.headline(section)
        yield from _outcome(section)
    yield from _ending(document)


def title(document: Document) -> str:
    names = [each.name for each in document.datasets]
    subject = ", ".join(names) if len(names) <= 3 else f"{len(names)} datasets"
    return f"bakeoff {document.kind}" + (f": {subject}" if subject else "")


def _verdict_last(document: Document) -> Iterator[Block]:
    shown = _shown_in_full(document)
    for section in shown:
        if len(shown) > 1:
            yield Heading(f"{section.data.name}: what was learned")
        yield from _learning(section, detailed=False)
    yield from _command(document)
    for section in shown:
        yield data.headline(section)
        yield from data.choices(section.data)
        yield from _outcome(section)
    yield from _ending(document)


def _in_order_of_work(document: Document, detailed: bool) -> Iterator[Block]:
    if document.kind == "grade":
        yield from grades.sheet(document)
    elif document.kind == "inspect":
        for section in sections(document):
            yield from data.inspection(section)
    else:
        for section in _shown_in_full(document):
            yield data.headline(section)
            yield from data.choices(section.data)
            yield from _outcome(section)
            yield from _learning(section, detailed)
            if detailed:
                yield from details.tables(section)
    yield from _ending(document)
    yield from _command(document)


def _page(document: Document) -> Iterator[Block]:
    if document.overall:
        yield from across.ranks(document.overall, verdict_first=True)
    yield from across.datasets(document, detailed=True)
    for section in _shown_in_full(document):
        yield data.headline(section)
        yield from verdict.conclusion(section)
        yield from verdict.importance(section)
        yield Heading("The learners", 2)
        yield from data.choices(section.data)
        yield from ranking.standings(section)
        yield from _learning(section, detailed=True)
        yield from details.tables(section)
    if document.overall:
        yield from details.overall_pairs(document.overall)
    if document.advice:
        yield Heading("What to do next")
        yield from _advice(document)
    yield from _command(document)


def _shown_in_full(document: Document) -> list[Section]:
    return [] if is_large_study(document) else sections(document)


def _outcome(section: Section) -> Iterator[Block]:
    yield from ranking.standings(section)
    yield from verdict.importance(section)
    yield from verdict.conclusion(section)


def _learning(section: Section, detailed: bool) -> Iterator[Block]:
    if section.data.separability:
        yield Paragraph(section.data.separability)
    yield from ranking.repeats(section)
    yield from ranking.tuning(section)
    yield from models.learned(section, detailed)
    yield Plots(section)
    yield from models.traces(section)


def _ending(document: Document) -> Iterator[Block]:
    yield from across.datasets(document, detailed=False)
    if document.overall:
        yield from across.ranks(document.overall, verdict_first=False)
    yield from _advice(document)


def _advice(document: Document) -> Iterator[Block]:
    return (Paragraph(line, "advice") for line in document.advice)


def _command(document: Document) -> Iterator[Block]:
    if document.command:
        yield Heading("Repeat this run")
        yield Command(document.command)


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
