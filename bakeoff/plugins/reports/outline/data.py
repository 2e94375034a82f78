"""What was read, and what was made of it."""

from collections.abc import Iterator

from bakeoff.core.contract.errors import counted, listed
from bakeoff.core.results.document import ColumnSummary, DataSummary
from bakeoff.plugins.reports.blocks import Block, Heading, Paragraph, Plots, TextTable
from bakeoff.plugins.reports.notation import count, digits_to_tell_apart, number, percent
from bakeoff.plugins.reports.outline.notes import by_remark, capped
from bakeoff.plugins.reports.section import Section, positive_of

MOST_ROWS, FIRST_ROWS = 70, 20  # a longer table shows only its first rows


def headline(section: Section) -> Heading:
    data = section.data
    sizes = {"row": data.rows, "feature": len(data.features), "class": len(data.classes)}
    text = f"{data.name}: " + ", ".join(counted(size, noun) for noun, size in sizes.items())
    return Heading(f"{text}; {data.protocol.description}" if data.protocol else text)


def choices(data: DataSummary) -> Iterator[Block]:
    """Each guess that the reader made, so that none is silent."""
    if positive := positive_of(data):
        (other,) = data.classes.keys() - {positive}
        sizes = counted(data.classes[positive], "row"), count(data.classes[other])
        classes = f"Positive class: {positive} ({sizes[0]}); other: {other} ({sizes[1]})."
        yield Paragraph(f"Label: {data.target}. {classes}")
    else:
        yield Paragraph(f"Label: {data.target} ({listed(data.classes)})")
    yield from reading_notes(data)


def reading_notes(data: DataSummary) -> Iterator[Paragraph]:
    reasons = by_remark(data.dropped.items()).items()
    yield from capped(f"Dropped {listed(columns)}: {reason}" for reason, columns in reasons)
    yield from capped(data.notes)


def findings(data: DataSummary) -> Iterator[Paragraph]:
    """What may change how the scores are to be read."""
    yield from capped(data.findings, "finding")
    if data.label_by_place:
        guess = f"{data.target} was taken as the label only because of its place"
        yield Paragraph(f"{guess}; --target COLUMN chooses another.", "finding")


def inspection(section: Section) -> Iterator[Block]:
    data = section.data
    yield headline(section)
    yield Paragraph(f"Source: {data.reading}")
    yield from choices(data)
    columns = data.columns[: FIRST_ROWS if len(data.columns) > MOST_ROWS else None]
    yield Heading("Columns", 2)
    yield TextTable(
        ["column", "missing", "min", "mean", "max", "values"], [*map(_column_row, columns)]
    )
    if rest := data.columns[len(columns) :]:
        gappy = sum(column.missing > 0 for column in rest)
        more = f"And {len(rest):,} more columns, {gappy:,} with missing values"
        yield Paragraph(f"{more}; --format csv lists them all.")
    sizes = list(data.classes.items())
    if len(sizes) > MOST_ROWS:
        sizes = sorted(sizes, key=lambda pair: -pair[1])[:FIRST_ROWS]
    yield Heading("Classes" if len(sizes) == len(data.classes) else "The largest classes", 2)
    rows = [[name, count(size), percent(size / data.rows)] for name, size in sizes]
    yield TextTable(["class", "rows", "share"], rows)
    if data.imbalanced:
        yield Paragraph("The classes are imbalanced: accuracy alone flatters a majority guesser.")
    yield Plots(section)
    if data.separability:
        yield Paragraph(data.separability, "verdict")
    yield from findings(data)


def _column_row(column: ColumnSummary) -> list[str]:
    digits = digits_to_tell_apart([column.minimum], [column.maximum])
    return [
        column.name,
        count(column.missing),
        *(number(value, digits) for value in (column.minimum, column.mean, column.maximum)),
        "numbers" if column.categories is None else listed(column.categories) or "text",
    ]
