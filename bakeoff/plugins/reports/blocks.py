"""The parts of a report, free of any format. Their text is raw: each renderer escapes it."""

import re
from typing import Literal, TypeAlias

from msgspec import Struct

from bakeoff.core.results.document import Overall
from bakeoff.plugins.reports.section import Section

_NUMERIC = re.compile(r"[-+<\d.,e%± ]*( m?s)?|[-+\d.]+ to [-+\d.]+")


class Heading(Struct, frozen=True):
    text: str
    level: Literal[1, 2] = 1


class Paragraph(Struct, frozen=True):
    text: str
    tone: Literal["plain", "verdict", "note", "problem"] = "plain"


class TextTable(Struct, frozen=True):
    header: list[str]
    rows: list[list[str]]
    keys: int = 1  # the leading columns that name a row

    def numeric_columns(self) -> list[bool]:
        """These are set flush right and never broken."""
        return [
            all(_NUMERIC.fullmatch(row[column]) for row in self.rows)
            for column in range(len(self.header))
        ]


class Equations(Struct, frozen=True):
    """Named sums, which may break only between their terms."""

    sums: list[tuple[str, list[str]]]


class Command(Struct, frozen=True):
    items: list[str]  # shell-quoted


class Plots(Struct, frozen=True):
    """Where a format that can draw puts the plots of a dataset, or of the ranks across all."""

    subject: Section | Overall


Block: TypeAlias = Heading | Paragraph | TextTable | Equations | Command | Plots
