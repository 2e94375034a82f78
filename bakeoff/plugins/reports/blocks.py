"""The parts of a report, free of any format. Their text is raw: each renderer escapes it."""

import re
from typing import Literal, TypeAlias

from msgspec import Struct

from bakeoff.core.results.document import Overall
from bakeoff.plugins.reports.section import Section

_NUMERIC = re.compile(r"[-+<\d.,e%± ]*( m?s)?|[-+\d.%]+ to [-+\d.%]+")

Tone: TypeAlias = Literal["plain", "evidence", "verdict", "finding", "advice", "note", "problem"]


class Heading(Struct, frozen=True):
    text: str
    level: Literal[1, 2] = 1


class Paragraph(Struct, frozen=True):
    text: str
    tone: Tone = "plain"


class TextTable(Struct, frozen=True):
    header: list[str]
    rows: list[list[str]]
    keys: int = 1  # the leading columns that name a row
    optional: tuple[str, ...] = ()  # columns to leave out, in this order, before it is split

    def numeric_columns(self) -> list[bool]:
        """These are set flush right and never broken."""
        return [
            all(_NUMERIC.fullmatch(row[column]) for row in self.rows)
            for column in range(len(self.header))
        ]


class Bars(Struct, frozen=True):
    """Named sizes, none below 0, each with the text that stands for it."""

    header: tuple[str, str]
    names: list[str]
    sizes: list[float]
    texts: list[str]

    def shares(self) -> list[float]:
        """Of the longest bar."""
        return [size / (max(self.sizes) or 1) for size in self.sizes]

    def table(self) -> TextTable:
        return TextTable([*self.header], [*map(list, zip(self.names, self.texts, strict=True))])


class Equations(Struct, frozen=True):
    """Named sums, which may break only between their terms."""

    sums: list[tuple[str, list[str]]]


class Command(Struct, frozen=True):
    items: list[str]  # shell-quoted


class Plots(Struct, frozen=True):
    """Where a format that can draw puts the plots of a dataset, or of the ranks across all."""

    subject: Section | Overall


Block: TypeAlias = Heading | Paragraph | TextTable | Bars | Equations | Command | Plots
