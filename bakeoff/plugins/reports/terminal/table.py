"""Tables in the terminal. rich's own cuts numbers short, and takes minutes over a long trace."""

from collections.abc import Iterator
from itertools import zip_longest

from rich.cells import cell_len

from bakeoff.plugins.reports.blocks import TextTable
from bakeoff.plugins.reports.columns import Column, fitted, padded, span
from bakeoff.plugins.reports.terminal.screen import Screen


def table_lines(table: TextTable, screen: Screen) -> Iterator[str]:
    header, *rows = (list(map(screen.clean, row)) for row in [table.header, *table.rows])
    parts = fitted(TextTable(header, rows, table.keys), screen.width, tightest_gap=1)
    for part, columns in enumerate(parts):
        if part:
            yield ""
        stacks = [screen.wrap(header[column.place], column.width)[::-1] for column in columns]
        for line in reversed(list(_joined(stacks, columns))):
            yield screen.paint(line, "bold")
        yield screen.paint(screen.clean("─" * span(columns)), "dim")
        for row in rows:
            yield from _row_lines(row, columns, table.keys, screen)


def _row_lines(row: list[str], columns: list[Column], keys: int, screen: Screen) -> Iterator[str]:
    cells = [row[column.place] for column in columns]
    name = keys - 1
    if cell_len(cells[name]) > columns[name].width:
        # A long spec or path reads best whole, on a line above the rest of its row.
        room = screen.width - sum(column.width + column.gap for column in columns[:name])
        stacks = [*([cell] for cell in cells[:name]), screen.wrap(cells[name], room)]
        yield from _joined(stacks, columns)
        cells[:keys] = [""] * keys
    stacks = [screen.wrap(cell, column.width) for cell, column in zip(cells, columns, strict=True)]
    yield from _joined(stacks, columns)


def _joined(stacks: list[list[str]], columns: list[Column]) -> Iterator[str]:
    for cells in zip_longest(*stacks, fillvalue=""):
        aligned = zip(cells, columns, strict=False)
        line = "".join(padded(cell, c.width, c.is_numeric) + " " * c.gap for cell, c in aligned)
        yield line.rstrip()
