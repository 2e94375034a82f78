"""Tables in the terminal. rich's own cuts numbers short, and takes minutes over a long trace."""

from collections.abc import Iterator
from itertools import zip_longest

from msgspec.structs import replace
from rich.cells import cell_len

from bakeoff.plugins.reports.blocks import Bars, TextTable
from bakeoff.plugins.reports.columns import GAP, Column, fitted, padded, span
from bakeoff.plugins.reports.terminal.screen import Screen
from bakeoff.plugins.reports.wrapping import wrap

LONGEST_BAR = 30


def table_lines(table: TextTable, screen: Screen) -> Iterator[str]:
    header, *rows = (list(map(screen.clean, row)) for row in [table.header, *table.rows])
    parts = fitted(replace(table, header=header, rows=rows), screen.width, tightest_gap=1)
    for part, columns in enumerate(parts):
        if part:
            yield ""
        stacks = [wrap(header[column.place], column.width)[::-1] for column in columns]
        for line in reversed(list(_joined(stacks, columns))):
            yield screen.paint(line, "bold")
        yield screen.paint(screen.clean("─" * span(columns)), "dim")
        for row in rows:
            yield from _joined([wrap(row[c.place], c.width) for c in columns], columns)


def bar_lines(bars: Bars, screen: Screen) -> Iterator[str]:
    names = [screen.clean(name) for name in bars.names]
    columns = [
        Column(0, min(max(map(cell_len, names)), screen.width * 3 // 4), False, GAP),
        Column(1, max(map(len, bars.texts)), True, GAP),
        Column(2, 0, False, 0),
    ]
    room = min(screen.width - span(columns), LONGEST_BAR)
    for name, text, share in zip(names, bars.texts, bars.shares(), strict=True):
        bar = screen.paint(screen.clean("■" * round(share * room)), "cyan")
        yield from _joined([wrap(name, columns[0].width), [text], [bar]], columns)


def _joined(stacks: list[list[str]], columns: list[Column]) -> Iterator[str]:
    for cells in zip_longest(*stacks, fillvalue=""):
        aligned = zip(cells, columns, strict=False)
        line = "".join(padded(cell, c.width, c.is_numeric) + " " * c.gap for cell, c in aligned)
        yield line.rstrip()
