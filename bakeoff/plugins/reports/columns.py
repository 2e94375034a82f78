"""Fits a table to a page that is so many characters wide, without cutting a number."""

from collections.abc import Iterator
from typing import NamedTuple

from rich.cells import cell_len

from bakeoff.plugins.reports.blocks import TextTable

GAP = 2
NARROWEST_TEXT = 10
RANK = 4  # a first key this narrow leaves its room to the name after it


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
    every = []
    for place, is_numeric in enumerate(table.numeric_columns()):
        cells = content[place]
        if place < table.keys:
            cells = min(cells, width // (2 if content[0] <= RANK or table.keys == 1 else 3))
        elif not is_numeric:
            word = max(cell_len(word) for row in table.rows for word in row[place].split(" "))
            cells = min(cells, max(NARROWEST_TEXT, min(word, width // 3)))
        heading = min(_on_two_lines(table.header[place]), width // 4)
        every.append(Column(place, max(cells, heading), is_numeric, GAP))
    narrowest = next(
        (way for way in _ways(table, every, tightest_gap) if span(way) <= width), every
    )

    keys = narrowest[: table.keys]
    parts = [narrowest[: table.keys + 1]]
    for column in narrowest[table.keys + 1 :]:
        if span([*parts[-1], column]) > width:
            parts.append(list(keys))
        parts[-1].append(column)

    # Cells have the first claim on spare room. Headers go on one line only if all of them can.
    widened = [_widened(part, content, width) for part in parts]
    roomy = [
        [c._replace(width=max(c.width, cell_len(table.header[c.place]))) for c in part]
        for part in widened
    ]
    return [
        whole if span(whole) <= width else part for part, whole in zip(widened, roomy, strict=True)
    ]


def _ways(table: TextTable, columns: list[Column], tightest_gap: int) -> Iterator[list[Column]]:
    """To keep a table in one part: the fullest first."""
    for dropped in range(len(table.optional) + 1):
        kept = [c for c in columns if table.header[c.place] not in table.optional[:dropped]]
        yield kept
        if dropped == len(table.optional):
            yield [column._replace(gap=tightest_gap) for column in kept]


def _on_two_lines(heading: str) -> int:
    words = heading.split(" ")
    halves = ((" ".join(words[:cut]), " ".join(words[cut:])) for cut in range(len(words)))
    return min(max(map(cell_len, pair)) for pair in halves)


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
