"""What was read, and what was made of it."""

from collections.abc import Iterator

from bakeoff.core.contract.errors import counted, listed
from bakeoff.core.results.document import ColumnSummary, DataSummary
from bakeoff.plugins.reports.blocks import Block, Heading, Paragraph, TextTable
from bakeoff.plugins.reports.notation import count, digits_to_tell_apart, number, percent
from bakeoff.plugins.reports.section import Section


def headline(section: Section) -> Heading:
    data = section.data
    sizes = {"row": data.rows, "feature": len(data.features), "class": len(data.classes)}
    text = f"{data.name}: " + ", ".join(counted(size, noun) for noun, size in sizes.items())
    return Heading(f"{text}; {data.protocol.description}" if data.protocol else text)


def choices(data: DataSummary) -> Iterator[Block]:
    """Each guess that the reader made, so that none is silent."""
    if len(data.classes) == 2:
        negative, positive = data.classes
        classes = f"+1 is {positive}, -1 is {negative}"
    else:
        classes = listed(data.classes)
    yield Paragraph(f"Label: {data.target} ({classes})")
    by_reason: dict[str, list[str]] = {}
    for column, reason in data.dropped.items():
        by_reason.setdefault(reason, []).append(column)
    for reason, columns in by_reason.items():
        yield Paragraph(f"Dropped {', '.join(columns)}: {reason}", "note")
    yield from (Paragraph(note, "note") for note in data.notes)


def inspection(data: DataSummary) -> Iterator[Block]:
    yield Paragraph(f"Source: {data.reading}")
    yield from choices(data)
    yield Heading("Columns", 2)
    header = ["column", "missing", "min", "mean", "max", "values"]
    yield TextTable(header, [_column_row(column) for column in data.columns])
    yield Heading("Classes", 2)
    rows = [[name, count(size), percent(size / data.rows)] for name, size in data.classes.items()]
    yield TextTable(["class", "rows", "share"], rows)
    if data.imbalanced:
        yield Paragraph("The classes are imbalanced: accuracy alone flatters a majority guesser.")
    if data.separability:
        yield Paragraph(data.separability, "verdict")


def _column_row(column: ColumnSummary) -> list[str]:
    digits = digits_to_tell_apart([column.minimum], [column.maximum])
    return [
        column.name,
        count(column.missing),
        *(number(value, digits) for value in (column.minimum, column.mean, column.maximum)),
        "numbers" if column.categories is None else listed(column.categories),
    ]
