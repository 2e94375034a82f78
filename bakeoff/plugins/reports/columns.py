"""Fits a table to a page that is so many characters wide, without cutting a number."""

from typing import NamedTuple

from rich.cells import cell_len

from bakeoff.plugins.reports.blocks import TextTable

GAP = 2
NARROWEST_TEXT = 10


class Column(NamedTuple):
    place: int
    width: int
    is_numeric: bool
    gap: int  # before the next column


def fitted(table: TextTable, width: int, tightest_gap: int = GAP) -> list[list[Column]]:
    """The table's columns; in several parts, each with the key columns, if they must be."""
    content = [
        max((cell_len(row[place]) for row in table.rows), default=0)
        for place in range(len(table.header))
    ]
    narrowest = []
    for place, is_numeric in enumerate(table.numeric_columns()):
        word = max(map(cell_len, table.header[place].split()), default=1)
        cells = content[place] if is_numeric else min(content[place], NARROWEST_TEXT)
        narrowest.append(Column(place, max(cells, min(word, width // 4)), is_numeric, GAP))
    tight = [column._replace(gap=tightest_gap) for column in narrowest]
    if span(tight) <= width < span(narrowest):
        narrowest = tight

    keys = narrowest[: table.keys]
    parts = [narrowest[: table.keys + 1]]
    for column in narrowest[table.keys + 1 :]:
        if span([*parts[-1], column]) > width:
            parts.append(list(keys))
        parts[-1].append(column)

    # Cells have the first claim on spare room, then headers that would wrap.
    headers = [cell_len(name) for name in table.header]
    return [_widened(_widened(part, content, width), headers, width) for part in parts]


def span(columns: list[Column]) -> int:
    return sum(column.width + column.gap for column in columns) - columns[-1].gap


def _widened(columns: list[Column], wanted: list[int], width: int) -> list[Column]:
    """Share the spare room evenly among the columns that want more."""
    widths = {column.place: column.width for column in columns}
    for _ in range(width - span(columns)):
        if short := [place for place in widths if widths[place] < wanted[place]]:
            widths[min(short, key=widths.__getitem__)] += 1
    return [column._replace(width=widths[column.place]) for column in columns]


def padded(text: str, width: int, flush_right: bool = False) -> str:
    padding = " " * (width - cell_len(text))
    return padding + text if flush_right else text + padding
